"""Does my result survive when the give-away words are gone?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ablate.errors import InputError, RunStopped

__version__ = "0.1.0"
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

if TYPE_CHECKING:
    from ablate.api.analyses import analyze_confounds, analyze_humans, analyze_thinking, survey
    from ablate.api.benchmark import generate
    from ablate.api.discovery import discover
    from ablate.api.results import ablated_items, compare, read_ratings, report, review
    from ablate.api.studies import demo, estimate, judge, rewrite, run
    from ablate.api.texts import check, flag
else:
    _HOMES = {
        "analyses": ("analyze_confounds", "analyze_humans", "analyze_thinking", "survey"),
        "benchmark": ("generate",),
        "discovery": ("discover",),
        "results": ("ablated_items", "compare", "read_ratings", "report", "review"),
        "studies": ("demo", "estimate", "judge", "rewrite", "run"),
        "texts": ("check", "flag"),
    }

    def __getattr__(name: str) -> Any:
        """Keeps `import ablate`, and so `--help`, free of heavy libraries."""
        if name in __all__:
            module = next(module for module, names in _HOMES.items() if name in names)
            return getattr(import_module(f"ablate.api.{module}"), name)
        raise AttributeError(f"module 'ablate' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
