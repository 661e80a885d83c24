"""The checks as an `evaluate` metric: `evaluate.load(ablate.checks.metric.__file__)`, with no network."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from ablate.batching import grouped
from ablate.checks.catalog.metric import NEEDS_EVALUATE
from ablate.checks.checker import stand_alone_checker
from ablate.checks.profile import load_profile
from ablate.checks.result import Candidate
from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.models.settings import ModelSettings
from ablate.schema import as_list
from ablate.text.parser import Parser

try:
    import datasets
    import evaluate
except ImportError as error:
    raise ImportError(f"ablate.checks.metric: {NEEDS_EVALUATE}") from error

_INPUTS = """
Args:
    predictions: the rewrites.
    references: their originals.
    profile: "default", "placebo" or the path of a check profile.
    lexicon: "default" or paths of lexicons.
    cues: the categories that were to go; all of them if empty.
    protect: phrases that must stay.
    verifier: the model that reads the rewrites, if not the default one.
Returns:
    pass_rate, pass_rate_by_check, and for each rewrite passed and reasons.
"""


class CueAblation(evaluate.Metric):  # type: ignore[misc]
    def _info(self) -> Any:
        text = datasets.Value("string")
        return evaluate.MetricInfo(
            description="Whether each rewrite removes its original's cues and nothing else.",
            citation="",
            inputs_description=_INPUTS,
            features=datasets.Features({"predictions": text, "references": text}),
        )

    def _compute(
        self,
        predictions: Sequence[str],
        references: Sequence[str],
        profile: str = "default",
        lexicon: str | Sequence[str] = "default",
        cues: str | Sequence[str] = (),
        protect: str | Sequence[str] = (),
        verifier: str | None = None,
    ) -> dict[str, Any]:
        kinds = as_list(cues)
        finder = CueFinder(load_lexicon(as_list(lexicon), kinds), Parser(), kinds, as_list(protect))
        named = ModelSettings.parse({"model": verifier}, "verifier") if verifier else None
        checker = stand_alone_checker(load_profile(profile), finder, named)
        rows = checker.check([Candidate(*texts) for texts in zip(references, predictions, strict=True)])
        by_check = grouped((r.name, r.passed) for row in rows for r in row if not r.skipped)
        passed = [all(result.passed for result in row) for row in rows]
        return {
            "pass_rate": fmean(passed),
            "pass_rate_by_check": {name: fmean(outcomes) for name, outcomes in by_check.items()},
            "passed": passed,
            "reasons": [[result.reason for result in row if not result.passed] for row in rows],
        }
