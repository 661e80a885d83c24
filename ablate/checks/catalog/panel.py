"""Small models read the rewrite together. None is good enough alone, so their evidence is added up.

The value is the probability that the rewrite is right, by a logistic regression.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from ablate.checks.catalog.entailed import Entailed
from ablate.checks.check import Measurement, Models, ScoringCheck
from ablate.checks.exam import approval, log_odds
from ablate.checks.piece import Piece, form, is_content
from ablate.checks.verifier import likeliest_fault
from ablate.cues.english import Place, english
from ablate.models.protocols import Answer, TextRequest
from ablate.models.settings import ModelName
from ablate.schema import Settings
from ablate.text.edits import kept_places

_MOST_WORDS = 2
_NO_VERDICT = -1.0  # about the doubt that right rewrites meet with
_SURE = 6.0  # log-odds of entailment beyond which nothing more is learnt
_DOUBT = 4.0  # the most that a verifier's doubt counts, in log-odds
_NEW_TOKEN = -6.0
"""The log-probability that a token may have for free where the original has none in its place."""
_LONG_WORD = 0.5
"""How much a fall counts at a word of four letters or more. Bad grammar shows at short words and marks."""
_OPENING = 3
"""A text's first words are hard to predict, so those that it took whole from the original go free."""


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

    def is_answered(self, model: str, *answers: Answer) -> bool:
        if failed := next((answer for answer in answers if answer.problem), None):
            self.unanswered = Measurement.unanswered(model, failed)
        self.readers.append(model)
        return failed is None

    def weighed(self, weights: Weights) -> list[tuple[float, str]]:
        return [(getattr(weights, name) * size, fault) for name, (size, fault) in self.evidence.items()]

    def probability(self, weights: Weights) -> float:
        total = sum(size for size, _ in self.weighed(weights))
        return round(1 / (1 + math.exp(-max(weights.intercept + total, -50))), 4)

    def measurement(self, weights: Weights) -> Measurement:
        _, fault = min((size, fault) for size, fault in self.weighed(weights) if fault)
        return self.unanswered or Measurement(self.probability(weights), fault, readers=tuple(self.readers))


class Panel(ScoringCheck):
    entailment_model: ModelName
    language_model: ModelName
    weights: Weights
    cost = 3
    is_backup = True
    success = "the checking models find the rewrite right"

    def score(self, pieces: Sequence[Piece], models: Models) -> list[Measurement]:
        """Evidence can only lower a case's value, so one that has failed is spared the dearer models."""
        cases = [Case(piece, dict(_changed_words(piece))) for piece in pieces]
        for case in cases if models.is_searching else ():
            # Most tries at a hard sentence are wrong, and the search goes on until one passes.
            case.evidence["one_of_many_tries"] = -case.piece.needed_rewording, ""
        for read in (self._entailment, self._fluency, self._verdict):
            if alive := [c for c in cases if not c.unanswered and self.passes(c.probability(self.weights))]:
                read(alive, models)
        return [case.measurement(self.weights) for case in cases]

    def _entailment(self, cases: Sequence[Case], models: Models) -> None:
        scores = Entailed(model=self.entailment_model).score([case.piece for case in cases], models)
        for case, found in zip(cases, scores, strict=True):
            if found.value is None:
                case.unanswered = found
            else:
                case.evidence["entailment"] = min(log_odds(found.value) - _SURE, 0), found.reason
                case.readers += found.readers

    def _fluency(self, cases: Sequence[Case], models: Models) -> None:
        remedy = "Name a local causal language model in the profile."
        model = models.open(self.language_model, "likelihood", remedy)
        # The line break shows where a sentence stops short.
        requests = [TextRequest(f"{text}\n") for c in cases for text in (c.piece.original, c.piece.rewrite)]
        answers = model.ask("likelihood", requests, "Checking fluency")
        for case, original, rewrite in zip(cases, answers[::2], answers[1::2], strict=True):
            if case.is_answered(model.name, original, rewrite):
                fall, words = _worst_fall(original, rewrite)
                case.evidence["fluency"] = fall, f"'{words}' is not natural English"

    def _verdict(self, cases: Sequence[Case], models: Models) -> None:
        verifier = models.verifier
        if verifier is None or verifier.standing.marks.standing == "ignored":
            for case in cases:
                case.evidence["verdict"] = _NO_VERDICT, ""
            return
        answers = verifier.read([case.piece for case in cases], models.kinds)
        for case, answer in zip(cases, answers, strict=True):
            if case.is_answered(verifier.name, answer) and (shares := answer.probabilities):
                doubt = verifier.standing.level - approval(answer)
                case.evidence["verdict"] = -min(max(doubt, 0), _DOUBT), likeliest_fault(shares)


def _changed_words(piece: Piece) -> Iterator[tuple[str, tuple[float, str]]]:
    lost = [token.text for token in piece.lost if is_content(form(token))]
    if not piece.fresh:  # "an enormous pike" is a large one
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


def _worst_fall(original: Answer, rewrite: Answer) -> tuple[float, str]:
    """The largest loss of log-probability at one token, as a number up to 0, and the words up to that token.

    The whole sentence's likelihood would not do, since shorter text always wins.
    """
    old, new = ([token.strip().lower() for token in answer.tokens] for answer in (original, rewrite))
    rarest = dict(sorted(zip(old, original.values, strict=True), key=lambda pair: -pair[1]))
    expected = [min(_NEW_TOKEN, rarest.get(token, 0)) for token in new]  # a rare word may have moved
    for before, place in kept_places(old, new):
        expected[place] = original.values[before]
    source, shown = ("".join(answer.tokens).split() for answer in (original, rewrite))
    is_taken = f" {' '.join(shown[:_OPENING])} ".lower() in f" {' '.join(source)} ".lower()
    word_numbers = (len(text.split()) for text in accumulate(rewrite.tokens))
    falls = [
        ((value - expected[place]) * (_LONG_WORD if token.isalpha() and len(token) > 3 else 1), number)
        for place, (token, value, number) in enumerate(zip(new, rewrite.values, word_numbers, strict=False))
        if place and not (is_taken and number <= _OPENING)
    ]
    fall, number = min(falls, default=(0.0, 0))
    return min(fall, 0.0), " ".join(shown[max(number - 3, 0) : number + 1])
