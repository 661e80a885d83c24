"""Small models read the rewrite together. None is good enough alone, so their evidence is added up.

The value is the probability that the rewrite is right, by a logistic regression.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from ablate.checks import fluency
from ablate.checks.check import Measurement, ModelName, Models, ScoringCheck
from ablate.checks.entailment import UNSUPPORTED, entailments
from ablate.checks.exam import approval, log_odds
from ablate.checks.piece import Piece, form, is_content
from ablate.checks.verifier import Question, likeliest_fault
from ablate.cues.english import Place, english
from ablate.models.protocols import Answer, TextRequest
from ablate.schema import Settings

_MOST_WORDS = 2
_NO_VERDICT = -1.0  # about the doubt that right rewrites meet with
_SURE = 6.0  # log-odds of entailment beyond which nothing more is learnt
_DOUBT = 4.0  # the most that a verifier's doubt counts, in log-odds


class Weights(Settings):
    """Each piece of evidence is 0 at best, and otherwise below 0."""

    intercept: float
    lost_words: float
    needed_rewording: float
    one_of_many_tries: float
    cut_out: float
    entailment: float
    fluency: float
    verdict: float


@dataclass
class Case:
    piece: Piece
    evidence: dict[str, tuple[float, str]] = field(default_factory=dict)
    """By the name of its weight: its size, and the fault that it points to."""
    readers: list[str] = field(default_factory=list)
    unanswered: Measurement | None = None

    def probability(self, weights: Weights) -> float:
        total = sum(getattr(weights, name) * size for name, (size, _) in self.evidence.items())
        return round(1 / (1 + math.exp(-max(weights.intercept + total, -50))), 4)

    def measurement(self, weights: Weights) -> Measurement:
        faults = (
            (getattr(weights, name) * size, fault) for name, (size, fault) in self.evidence.items() if fault
        )
        return self.unanswered or Measurement(
            self.probability(weights), min(faults)[1], readers=tuple(self.readers)
        )


class Panel(ScoringCheck):
    entailment_model: ModelName
    language_model: ModelName
    weights: Weights
    cost: ClassVar[int] = 3
    is_backup: ClassVar[bool] = True
    success = "the checking models find the rewrite right"

    def score(self, pieces: Sequence[Piece], models: Models) -> list[Measurement]:
        return [case.measurement(self.weights) for case in self.hear(pieces, models)]

    def hear(self, pieces: Sequence[Piece], models: Models) -> list[Case]:
        """Evidence can only lower a case's value, so one that has failed is spared the dearer models."""
        cases = [Case(piece, dict(_changed_words(piece))) for piece in pieces]
        for case in cases if models.is_searching else ():
            # Most tries at a hard sentence are wrong, and the search goes on until one passes.
            case.evidence["one_of_many_tries"] = -case.piece.needed_rewording, ""
        for read in (self._entailment, self._fluency, self._verdict):
            if alive := [c for c in cases if not c.unanswered and self.passes(c.probability(self.weights))]:
                read(alive, models)
        return cases

    def _entailment(self, cases: Sequence[Case], models: Models) -> None:
        requests = [TextRequest(case.piece.premise, case.piece.rewrite) for case in cases]
        for case, found in zip(cases, entailments(requests, self.entailment_model, models), strict=True):
            if found.value is None:
                case.unanswered = found
            else:
                case.evidence["entailment"] = min(log_odds(found.value) - _SURE, 0), UNSUPPORTED
                case.readers += found.readers

    def _fluency(self, cases: Sequence[Case], models: Models) -> None:
        model = models.open(
            self.language_model, "likelihood", "Name a local causal language model in the profile."
        )
        requests = [
            fluency.request(text) for case in cases for text in (case.piece.original, case.piece.rewrite)
        ]
        answers = model.ask("likelihood", requests, "Checking fluency")
        for case, original, rewrite in zip(cases, answers[::2], answers[1::2], strict=True):
            if _is_answered(case, model.name, original, rewrite):
                fall, words = fluency.worst_fall(original, rewrite)
                case.evidence["fluency"] = fall, f"'{words}' is not natural English"

    def _verdict(self, cases: Sequence[Case], models: Models) -> None:
        verifier = models.verifier
        if verifier is None or verifier.standing.marks.standing == "ignored":
            for case in cases:
                case.evidence["verdict"] = _NO_VERDICT, ""
            return
        answers = verifier.read([Question.of(case.piece) for case in cases], models.kinds)
        for case, answer in zip(cases, answers, strict=True):
            if _is_answered(case, verifier.name, answer) and (shares := answer.probabilities):
                doubt = verifier.standing.level - approval(answer)
                case.evidence["verdict"] = -min(max(doubt, 0), _DOUBT), likeliest_fault(shares)


def _changed_words(piece: Piece) -> Iterator[tuple[str, tuple[float, str]]]:
    lost = [token.text for token in piece.lost if is_content(form(token))]
    if not piece.added and not piece.has_plain_forms:  # "an enormous pike" is a large one
        lost += [cue.text for cue, span in piece.cues.items() if cue.plain and len(span) == 1]
    yield "lost_words", (-min(len(lost), _MOST_WORDS), f"it loses '{', '.join(lost[:8])}'")
    yield "needed_rewording", (-piece.needed_rewording, "")
    needed = [
        cue.text
        for cue, span in piece.cues.items()
        if cue.needs_words or (cue.plain is None and Place(span, piece.in_cue).is_any(english().leaves_a_gap))
    ]
    if needed and not piece.added and not piece.lost:
        yield "cut_out", (-1, f"'{needed[0]}' can't just be cut out")


def _is_answered(case: Case, model: str, *answers: Answer) -> bool:
    if failed := next((answer for answer in answers if answer.problem), None):
        case.unanswered = Measurement.unanswered(model, failed)
    case.readers.append(model)
    return failed is None
