"""What every check is."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from pydantic import ConfigDict, field_validator

from ablate.checks.piece import Piece
from ablate.checks.revision import Revision
from ablate.errors import InputError
from ablate.models.pool import ModelPool
from ablate.models.settings import ModelSettings
from ablate.schema import Settings

_NAMED_IN_A_REASON = 5


@dataclass(frozen=True)
class Measure:
    value: float | None
    """None where the check could not run."""
    reason: str
    """What to say if the value fails."""


class Check(Settings):
    """Its fields are the keys of its table in a profile."""

    model_config = ConfigDict(allow_inf_nan=False, validate_default=True)

    threshold: float
    cost: ClassVar[int] = 0
    """Checks run in order of cost: 0 needs no model, 1 embeds words, 2 and up read whole sentences."""
    success: ClassVar[str]
    """The reason given for a pass."""

    @abstractmethod
    def measure(self, revisions: Sequence[Revision], pool: ModelPool) -> list[Measure]: ...

    def passes(self, value: float) -> bool:
        return value >= self.threshold


class ModelCheck(Check):
    """Scores the parts of a text with a model. The text's value is that of its worst part."""

    model: str

    @field_validator("model")
    @classmethod
    def _is_model_name(cls, model: str) -> str:
        try:
            return ModelSettings.parse({"model": model}, "").model
        except InputError as error:
            raise ValueError(str(error).removeprefix("model: ")) from None

    def worst(self, parts: Sequence[Measure], perfect: float) -> Measure:
        """`perfect` is the value of a text in which nothing needed scoring."""
        values = [part.value for part in parts if part.value is not None]
        if len(values) < len(parts):
            return Measure(None, f"{self.model} could not read a changed part, which may be too long for it")
        failed = count(
            part.reason for part, value in zip(parts, values, strict=True) if not self.passes(value)
        )
        return Measure(max(values, key=lambda value: abs(value - perfect), default=perfect), failed.reason)


class FaultCount(Check):
    """Its value is a number of faults, and its threshold the most that may pass."""

    threshold: float = 0

    def passes(self, value: float) -> bool:
        return value <= self.threshold


class TextCheck(FaultCount):
    """Looks for faults in a whole text, with no model."""

    @abstractmethod
    def faults(self, revision: Revision) -> Iterator[str]: ...

    def measure(self, revisions: Sequence[Revision], pool: ModelPool) -> list[Measure]:
        return [count(self.faults(revision)) for revision in revisions]


class PieceCheck(FaultCount):
    """Looks for faults in each changed piece of a text, with no model."""

    @abstractmethod
    def faults(self, piece: Piece) -> Iterator[str]: ...

    def measure(self, revisions: Sequence[Revision], pool: ModelPool) -> list[Measure]:
        return [count(f for piece in revision.pieces for f in self.faults(piece)) for revision in revisions]


def count(faults: Iterable[str]) -> Measure:
    found = list(faults)
    distinct = list(dict.fromkeys(found))
    more = len(distinct) - _NAMED_IN_A_REASON
    return Measure(len(found), "; ".join(distinct[:_NAMED_IN_A_REASON] + [f"and {more} more"] * (more > 0)))
