"""What every check is."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from pydantic import ConfigDict

from ablate.checks.piece import Piece
from ablate.checks.revision import Revision
from ablate.checks.verifier import Verifier
from ablate.cues.lexicon import CueKind
from ablate.models.model import Ability, Model
from ablate.models.pool import ModelPool
from ablate.models.protocols import Answer
from ablate.models.settings import ModelSettings
from ablate.schema import Settings

_NAMED_IN_A_REASON = 5


@dataclass(frozen=True)
class Models:
    """Those that checks may ask."""

    pool: ModelPool
    verifier: Verifier | None = None
    kinds: tuple[CueKind, ...] = ()
    """What the verifier is told of the cues that were to go."""
    is_searching: bool = False
    """Whether each rewrite is one of several tries at its sentence."""

    def open(self, name: str, ability: Ability, remedy: str) -> Model:
        model = self.pool.for_rewriting(ModelSettings(model=name))
        model.require(ability, remedy)
        return model


@dataclass(frozen=True)
class Measurement:
    value: float | None
    """None where the check did not run."""
    reason: str
    """What to say if the value fails, or why there is none."""
    skipped: bool = False
    errored: bool = False
    readers: tuple[str, ...] = ()

    @classmethod
    def skip(cls, why: str) -> Measurement:
        return cls(None, f"skipped: {why}", skipped=True)

    @classmethod
    def unanswered(cls, model: str, answer: Answer) -> Measurement:
        if answer.problem == "error":
            return cls(None, answer.text, errored=True)
        return cls(None, f"{model} gave no usable answer ({str(answer.problem).replace('_', ' ')})")


class Check(Settings):
    """Its fields are the keys of its table in a profile."""

    model_config = ConfigDict(allow_inf_nan=False, validate_default=True)

    threshold: float
    cost: ClassVar[int] = 0
    """Checks run in order of cost; 0 needs no model."""
    is_backup: ClassVar[bool] = False
    """Whether it only helps out a verifier that is not trusted to decide alone."""
    success: ClassVar[str]
    """The reason given for a pass."""

    @abstractmethod
    def measure(self, revisions: Sequence[Revision], models: Models) -> list[Measurement]: ...

    def passes(self, value: float) -> bool:
        return value >= self.threshold


class FaultCount(Check):
    """Its value is a number of faults, and its threshold the most that may pass."""

    threshold: float = 0

    def passes(self, value: float) -> bool:
        return value <= self.threshold


class TextCheck(FaultCount):
    """Looks for faults in a whole text, with no model."""

    @abstractmethod
    def faults(self, revision: Revision) -> Iterator[str]: ...

    def measure(self, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        return [count(self.faults(revision)) for revision in revisions]


class PieceCheck(FaultCount):
    """Looks for faults in each changed piece of a text, with no model."""

    @abstractmethod
    def faults(self, piece: Piece) -> Iterator[str]: ...

    def measure(self, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        return [count(f for piece in revision.pieces for f in self.faults(piece)) for revision in revisions]


class ScoringCheck(Check):
    """Has a model score each changed piece of a text. The text's value is that of its worst piece."""

    @abstractmethod
    def score(self, pieces: Sequence[Piece], models: Models) -> Iterable[Measurement]: ...

    def measure(self, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        pieces = [piece for revision in revisions for piece in revision.pieces]
        scores = iter(self.score(pieces, models) if pieces else ())
        return [self._worst([next(scores) for _ in revision.pieces]) for revision in revisions]

    def _worst(self, parts: Sequence[Measurement]) -> Measurement:
        def slack(part: Measurement) -> tuple[bool, bool, float]:
            if part.value is None:
                return part.skipped, part.skipped, -part.errored
            return False, True, abs(part.value - self.threshold) * (1 if self.passes(part.value) else -1)

        return min(parts, key=slack, default=Measurement.skip("nothing changed"))


def count(faults: Iterable[str]) -> Measurement:
    found = list(faults)
    distinct = list(dict.fromkeys(found))
    more = len(distinct) - _NAMED_IN_A_REASON
    named = distinct[:_NAMED_IN_A_REASON] + [f"and {more} more"] * (more > 0)
    return Measurement(len(found), "; ".join(named))
