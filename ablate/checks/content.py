"""Which lost and added words need a stand-in, and how alike two words are."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from ablate.checks.check import Measure, ModelCheck
from ablate.checks.piece import Piece, form, is_content, runs, stem
from ablate.checks.revision import Revision
from ablate.checks.vocabulary import CARRIERS, HEDGING, LIGHT, PERCEIVING, PERSONS, STAGES
from ablate.cues.syntax import SUBJECTS, WEATHER, is_negated, lemma, qualities_of_a_time, subject_of, word_at
from ablate.models.pool import ModelPool
from ablate.models.protocols import TextRequest

if TYPE_CHECKING:
    from spacy.tokens import Token

_MOST_MENDING_WORDS = 3
_GRADERS = ("advmod", "det", "predet", "nummod", "quantmod")


def missing(piece: Piece) -> list["Token"]:
    """The lost words of content, but for those that only served a cue or are still said once."""
    said = {stem(form(token)) for token in piece.new_words}
    has_pronoun = any(form(token) in PERSONS for token in piece.added)
    times = (span for cue, span in piece.removed.items() if cue.category == "temporal.point")
    qualities = [t for span in times for t in qualities_of_a_time(span) if piece.twin(t) is None]
    return qualities + [
        token
        for token in piece.lost
        if is_content(token) and not _served_cue(token, piece)
        if not (stem(form(token)) in said and (has_pronoun or token.dep_ in (*SUBJECTS, "conj")))
    ]


def _served_cue(token: "Token", piece: Piece) -> bool:
    if form(token) in ("abroad", "overseas", "indoors", "outdoors", "underground"):  # "ten years abroad"
        return False
    if token.head.i in piece.cue_at and token.head.pos_ != "VERB" and token.dep_ in _GRADERS:
        return piece.twin(token.head) is None
    if form(token) in ("whole", "entire", "full") and token.head.i in piece.cue_at:  # "the whole ten minutes"
        return piece.twin(token.head) is None
    if form(token) in ("only", "just", "also") and token.head.pos_ in ("VERB", "AUX"):
        holds_cue = any(token.head in (span.root, span.root.head) for span in piece.removed.values())
        return holds_cue and (form(token) == "only" or piece.twin(token.head) is None)
    if lemma(token) in ("day", "time", "moment") and token.i - 1 in piece.cue_at:  # "deadline day"
        return token.nbor(-1).dep_ in ("amod", "compound") and token.nbor(-1).head == token
    if form(token) == "able":
        return any(form(new) in ("can", "could") for new in piece.added)
    if form(token) in ("anyone", "anybody"):  # "before anyone could" -> "and nobody could"
        return token.i - 1 in piece.cue_at and any(form(new) == "nobody" for new in piece.added)
    if form(token) == "every":  # "almost every seat" -> "most seats"
        return token.i - 1 in piece.cue_at and any(form(new) == "most" for new in piece.added)
    if token.dep_ == "prt":
        return piece.twin(token.head) is None and _served_cue(token.head, piece)
    if lemma(token) not in CARRIERS or token.pos_ != "VERB":
        return False
    categories = {cue.category for cue in piece.removed if cue.plain is None}
    if lemma(token) in ("seem", "appear", "feel"):
        return bool(categories & {"temporal.order", "temporal.duration"})
    held = [dependent for dependent in token.children if piece.cue_at.get(dependent.i) in piece.removed]
    if lemma(token) in ("spend", "take", "last"):
        objects = [d for d in token.children if d.dep_ == "dobj" and d not in held]
        return bool(held) and all(lemma(token) == "take" and d.pos_ in ("PRON", "PROPN") for d in objects)
    subject = subject_of(token)
    is_person = subject is not None and (subject.pos_ == "PROPN" or PERSONS.get(form(subject), "it") != "it")
    return bool(held and categories) and not is_person


def novel(piece: Piece) -> list["Token"]:
    """The added words of content, but for the few that a rebuilt sentence may take."""
    allowed: set[str] = set()
    if any(cue.plain is None or (cue.plain and s.root.pos_ == "VERB") for cue, s in piece.removed.items()):
        allowed |= LIGHT
    if piece.hedges or any(form(token) == "never" for token in piece.old_words):
        allowed |= HEDGING
    if any(cue.category.startswith("temporal") and cue.plain is None for cue in piece.removed):
        allowed |= STAGES
    if any(old.i in piece.cue_at and old.pos_ == "ADJ" for old, _ in piece.kept):  # "on a wet Sunday"
        allowed.add("weather")
    if any(lemma(token) in ("seem", "appear") for token in piece.lost):
        allowed |= PERCEIVING
    if any(form(new) in WEATHER and old.i in piece.cue_at for old, new in piece.kept):
        allowed.add("weather")  # "on a rainy day" -> "in rainy weather"
    if any(cue.category == "temporal.frequency" and is_negated(s.root) for cue, s in piece.removed.items()):
        allowed.add("tend")
    if any(lemma(token) == "spend" for token in piece.lost) and any(
        word_at(s[-1], 1) == "on" for s in piece.removed.values()
    ):
        allowed.add("work")  # "spent weeks on it" -> "worked on it"
    may_repeat = piece.is_reworded or any(form(token) in PERSONS for token in piece.lost)
    said = {stem(form(token)) for token in piece.old_words} if may_repeat else set()
    # A word may be said again, but not in a noun's place: "missed the deadline" is not "missed the talks".
    objects = (span for span in piece.removed.values() if len(span) == 1 and span.root.dep_ == "dobj")
    said -= {stem(form(t)) for span in objects for t in piece.filling(span) if t.pos_ == "NOUN"}
    added = [token for token in piece.added if is_content(token)]
    mending = [t for t in added if lemma(t) in allowed or form(t) in allowed or stem(form(t)) in said]
    return [token for token in added if token not in mending[:_MOST_MENDING_WORDS]]


def wordings(tokens: Sequence["Token"]) -> list[str]:
    """Each word, and each phrase that several of them form."""
    phrases = [phrase.text.lower() for phrase in runs(tokens)]
    return list(dict.fromkeys([token.lower_ for token in tokens] + phrases))


@dataclass(frozen=True)
class Likeness:
    """Asks how near any of `these` comes to any of `those`."""

    these: Sequence[str]
    those: Sequence[str]


def similarities(questions: Sequence[Likeness], pool: ModelPool, model: str) -> list[float | None]:
    """The highest cosine for each question: 0 where a side is empty, None where the model gave no answer."""
    import numpy as np

    texts = list(dict.fromkeys(t for q in questions if q.these and q.those for t in (*q.these, *q.those)))
    vectors = {}
    if texts:
        embedder = pool.open(model)
        embedder.require("embed", "Name a sentence embedding model in the check profile.")
        answers = embedder.ask("embed", [TextRequest(text) for text in texts], "Comparing changed words")
        vectors = {text: np.array(a.values) for text, a in zip(texts, answers, strict=True) if not a.problem}

    def highest(question: Likeness) -> float | None:
        if not (question.these and question.those):
            return 0.0
        if any(text not in vectors for text in (*question.these, *question.those)):
            return None
        these, those = (np.stack([vectors[t] for t in side]) for side in (question.these, question.those))
        return round(float((these @ those.T).max()), 4)

    return list(map(highest, questions))


class StandInCheck(ModelCheck):
    """Each changed phrase needs a like one on the other side. The value is the lowest similarity."""

    threshold: float = 0.4
    cost: ClassVar[int] = 1

    @abstractmethod
    def wanted(self, piece: Piece) -> Iterator[tuple[Likeness, str]]:
        """Each question, with the fault if nothing is like enough."""

    def measure(self, revisions: Sequence[Revision], pool: ModelPool) -> list[Measure]:
        asked = [[w for piece in revision.pieces for w in self.wanted(piece)] for revision in revisions]
        values = iter(similarities([question for one in asked for question, _ in one], pool, self.model))
        return [self.worst([Measure(next(values), fault) for _, fault in one], 1.0) for one in asked]
