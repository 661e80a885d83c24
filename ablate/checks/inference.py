"""Asks an entailment model whether one text follows from another."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from ablate.checks.check import Measure, ModelCheck
from ablate.checks.piece import Piece, form
from ablate.checks.revision import Revision
from ablate.errors import InputError
from ablate.models.pool import ModelPool
from ablate.models.protocols import TextRequest
from ablate.text.edits import Edit, apply_edits
from ablate.text.parser import MARKUP

if TYPE_CHECKING:
    from spacy.tokens import Span


@dataclass(frozen=True)
class Claim:
    premises: tuple[str, ...]
    """It is enough that one of them supports the hypothesis; a later one is tried only if needed."""
    hypothesis: str
    fault: str
    is_loose: bool = False
    """Whether it need only not be contradicted."""


def without_cues(piece: Piece) -> str:
    """What the original says apart from its cues. It need not be good English."""
    edits = []
    for cue, span in piece.removed.items():
        if cue.plain is not None:
            text = cue.plain
        elif any(form(token) in ("never", "not", "no") for token in span) or _falls_short(span, piece):
            text = "not"
        elif any(token in piece.hedges for token in span):
            text = cue.text
        else:
            text = "when" if any(token.dep_ == "mark" for token in span) else ""
        edits.append(Edit(cue.start, cue.end, text))
    return " ".join(apply_edits(piece.original, edits).split()).lstrip(", ")


def _falls_short(cue: "Span", piece: Piece) -> bool:
    return any(form(token) in ("almost", "nearly") and token in piece.hedges for token in cue)


def only_drops_cues(piece: Piece) -> bool:
    """Whether the rewrite is the original word for word, but for cues dropped or made plain."""
    places = [new.i for _, new in piece.kept]
    same_words = all(form(old) == form(new) for old, new in piece.kept) and places == sorted(places)
    return same_words and not (piece.lost or piece.added or piece.is_reworded)


class InferenceCheck(ModelCheck):
    """The value is the lowest probability of entailment over a text's changed pieces."""

    threshold: float = 0.5
    cost: ClassVar[int] = 2

    @abstractmethod
    def claim(self, piece: Piece) -> Claim | None:
        """None where the words alone show that it holds."""

    def measure(self, revisions: Sequence[Revision], pool: ModelPool) -> list[Measure]:
        claims = [[c for piece in revision.pieces if (c := self.claim(piece))] for revision in revisions]
        support: dict[Claim, float | None] = dict.fromkeys((c for one in claims for c in one), 0.0)
        for turn in range(max((len(claim.premises) for claim in support), default=0)):
            open_claims = {
                claim: value
                for claim, value in support.items()
                if value is not None and turn < len(claim.premises) and not (turn and self.passes(value))
            }
            for claim, value in zip(open_claims, self._ask(list(open_claims), turn, pool), strict=True):
                support[claim] = None if value is None else max(value, open_claims[claim])
        return [self.worst([Measure(support[claim], claim.fault) for claim in one], 1.0) for one in claims]

    def _ask(self, claims: Sequence[Claim], turn: int, pool: ModelPool) -> list[float | None]:
        remedy = "Name an entailment (NLI) model in the check profile."
        model = pool.open(self.model)
        model.require("classify", remedy)
        requests = [TextRequest(_prose(c.premises[turn]), _prose(c.hypothesis)) for c in claims]
        values: list[float | None] = []
        for claim, answer in zip(claims, model.ask("classify", requests, "Checking meaning"), strict=True):
            found = answer.probabilities
            if found is None:
                values.append(None)
            elif "entailment" not in found:
                raise InputError(f"The model {model.name} has no label 'entailment'. {remedy}")
            else:
                values.append(round(found["entailment"] + claim.is_loose * found.get("neutral", 0.0), 4))
        return values


def _prose(text: str) -> str:
    return " ".join(MARKUP.sub(" ", text).split())
