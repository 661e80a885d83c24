"""The verifier finds no fault. The value is its confidence that the rewrite is right."""

from collections.abc import Sequence
from typing import ClassVar

from ablate.checks.check import Measurement, Models, ScoringCheck
from ablate.checks.piece import Piece
from ablate.checks.verifier import FAULTS, RIGHT, Question


class Verified(ScoringCheck):
    threshold: float = 0.5
    cost: ClassVar[int] = 4
    success = "the verifier found no fault"

    def score(self, pieces: Sequence[Piece], models: Models) -> list[Measurement]:
        verifier = models.verifier
        if verifier is None:
            return [Measurement.skip("there is no verifier")] * len(pieces)
        if verifier.standing.marks.standing == "ignored":
            return [Measurement.skip(f"{verifier.name} failed its test as a verifier")] * len(pieces)
        questions = [Question(p.original, p.rewrite, tuple(cue.text for cue in p.cues)) for p in pieces]
        scores = []
        for answer in verifier.read(questions, models.kinds):
            if shares := answer.probabilities:
                fault = FAULTS[max(FAULTS, key=shares.__getitem__)]
                confidence = round(verifier.standing.confidence(shares[RIGHT]), 4)
                scores.append(Measurement(confidence, fault, model=verifier.name))
            else:
                scores.append(Measurement.unanswered(verifier.name, answer))
        return scores
