"""Does my result survive when the give-away words are gone?"""

from ablate.errors import InputError, RunStopped
from ablate.version import __version__ as __version__
lazy from ablate.api.analyses import analyze_confounds, analyze_humans, analyze_thinking, survey
lazy from ablate.api.benchmark import generate
lazy from ablate.api.discovery import discover
lazy from ablate.api.results import ablated_items, compare, read_ratings, report, review
lazy from ablate.api.studies import demo, estimate, judge, rewrite, run
lazy from ablate.api.texts import check, flag

__all__ = [
    "InputError",
    "RunStopped",
    "ablated_items",
    "analyze_confounds",
    "analyze_humans",
    "analyze_thinking",
    "check",
    "compare",
    "demo",
    "discover",
    "estimate",
    "flag",
    "generate",
    "judge",
    "read_ratings",
    "report",
    "review",
    "rewrite",
    "run",
    "survey",
]
