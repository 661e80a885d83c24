"""A trusted verifier finds no fault. The value is its probability that the rewrite is right."""

from collections.abc import Sequence

from ablate.checks.check import Measurement, Models, ScoringCheck
from ablate.checks.exam import RIGHT
from ablate.checks.piece import Piece
from ablate.checks.verifier import likeliest_fault


class Verified(ScoringCheck):
    threshold: float = 0.5
    cost = 4
    success = "the verifier found no fault"

    def score(self, pieces: Sequence[Piece], models: Models) -> list[Measurement]:
        verifier = models.verifier
        if verifier is None or not verifier.is_trusted:
            return [Measurement.skip("no verifier is trusted to decide alone")] * len(pieces)
        return [
            Measurement(round(shares[RIGHT], 4), likeliest_fault(shares), readers=(verifier.name,))
            if (shares := answer.probabilities)
            else Measurement.unanswered(verifier.name, answer)
            for answer in verifier.read(pieces, models.kinds)
        ]
