"""Any `evaluate` metric of a prediction against a reference, here the rewrite against the original."""

import importlib.util
from collections.abc import Sequence
from functools import cache
from numbers import Real
from typing import Any, Literal

from pydantic import Field, field_validator
lazy import evaluate

from ablate.checks.check import Check, Measurement, Models
from ablate.checks.revision import Revision
from ablate.errors import InputError

NEEDS_EVALUATE = "this needs the evaluate library. Run: pip install 'cue-ablate[evaluate]'"


class Metric(Check):
    metric: str
    """What `evaluate.load` takes: a name on the hub, or a path."""
    score: str
    """The key of the metric's result to use."""
    better: Literal["higher", "lower"] = "higher"
    options: dict[str, Any] = Field(default_factory=dict)
    """Passed to the metric's `compute`."""
    cost = 5
    success = "the metric is within its threshold"

    @field_validator("metric")
    @classmethod
    def _has_evaluate(cls, metric: str) -> str:
        if importlib.util.find_spec("evaluate") is None:
            raise ValueError(NEEDS_EVALUATE)
        return metric

    def passes(self, value: float) -> bool:
        return value >= self.threshold if self.better == "higher" else value <= self.threshold

    def measure(self, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        return [self._measure(revision) for revision in revisions]

    def _measure(self, revision: Revision) -> Measurement:
        metric = _load(self.metric)
        # A metric sums up its whole input, so each rewrite is a call of its own.
        try:
            scores = metric.compute(
                predictions=[revision.rewrite], references=[revision.original], **self.options
            )
        except (ValueError, TypeError, ArithmeticError) as error:
            return Measurement(None, f"the metric {self.metric} could not run: {error}")
        if self.score not in scores:
            raise InputError(
                f"The metric {self.metric} has no score '{self.score}'. Choose from: {', '.join(scores)}."
            )
        value = scores[self.score]
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        if not isinstance(value, Real) or value != value:
            return Measurement(None, f"the metric {self.metric} gave no number for '{self.score}'")
        reason = f"its {self.metric} {self.score} is {value:.3g}, but the limit is {self.threshold:g}"
        return Measurement(float(value), reason)


@cache
def _load(source: str) -> Any:
    try:
        return evaluate.load(source, keep_in_memory=True)
    except (OSError, ImportError, ValueError, TypeError) as error:
        raise InputError(
            f"Can't load the metric '{source}': {error} Correct it in the check profile."
        ) from None
