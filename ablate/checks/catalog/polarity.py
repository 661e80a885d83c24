"""Whether it happened: negations, modal verbs, tense, conditions and causes hold."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, governing_verb, is_content
from ablate.checks.vocabulary import CAUSES, CONDITIONS, DENYING, HEDGING, MODALS, NEGATIONS
from ablate.cues.syntax import AUXILIARIES, NOTICING, child, is_negated, lemma, word_at, word_set
from ablate.text.edits import words

if TYPE_CHECKING:
    from spacy.tokens import Token

_PRESENT = ("VBZ", "VBP")
_CONTRASTS = word_set("but yet though although however whereas while despite still until")


class Polarity(PieceCheck):
    success = "what happened and what did not are unchanged"

    def faults(self, piece: Piece) -> Iterator[str]:
        yield from _negations(piece)
        yield from _hedges(piece)
        yield from _modals(piece)
        yield from _links(piece)
        yield from _contradictions(piece)
        yield from _first_times(piece)
        yield from _unprecedented(piece)
        yield from _ended_states(piece)
        for old, new in piece.kept:
            before, after = _tensed(old), _tensed(new)
            tags = {before.tag_, after.tag_}
            # Where the spelling shows no change, only the tagger saw one.
            is_unsure = "'" in before.text + after.text or form(before) == form(after)
            if "VBD" in tags and not tags.isdisjoint(_PRESENT) and not is_unsure:
                yield f"the tense changed: '{before.text}' became '{after.text}'"


def _first_times(piece: Piece) -> Iterator[str]:
    """ "It was the first time that she had flown" says that she flew then, and had not flown."""
    found = re.search(r"(?i)\b(?:it|this|that) was the (?:very )?first time\b", piece.original)
    if found is None or "first time" in piece.rewrite or any(map(_denies, piece.added)):
        return
    had = next(
        (t for t in piece.old_words if t.idx > found.end() and form(t) == "had" and t.dep_ == "aux"), None
    )
    if had is not None and piece.twin(had) is not None:
        yield f"without 'the first time', 'had {had.head.text}' says that it happened earlier"


def _unprecedented(piece: Piece) -> Iterator[str]:
    """ "That has never happened before" says that it has happened now."""
    for before in _removed(piece, "before"):
        verb, twin = before.head, piece.twin(before.head)
        is_bare = not before.n_rights and lemma(verb) in ("happen", "occur")
        if is_bare and twin is not None and is_negated(verb) and is_negated(twin):
            yield f"'not {verb.text} before' says that it did this time, but the rewrite says that it did not"


def _ended_states(piece: Piece) -> Iterator[str]:
    """ "Formerly staffed" and "refused until" say that it is so no longer."""
    for formerly in _removed(piece, "formerly", "once"):
        twin = piece.twin(formerly.head)
        is_tenseless = twin is not None and twin.tag_ == "VBN" and child(twin, *AUXILIARIES) is None
        if is_tenseless and formerly.dep_ == "advmod" and formerly.i + 1 == formerly.head.i:
            yield f"without '{formerly.text}', '{formerly.head.text}' says that it is still so"
    for until in _removed(piece, "until", "till", "til"):
        verb = governing_verb(until)
        refusal = next((t for t in (verb, verb.head) if lemma(t) in ("refuse", "decline")), None)
        if refusal is not None and piece.twin(refusal) is not None and not any(map(is_content, piece.added)):
            yield f"'{refusal.text} ... until' says that the refusal ended, but the rewrite does not"


def _tensed(verb: "Token") -> "Token":
    """The word that shows its tense: "did" in "did not go"."""
    return next((token for token in verb.lefts if token.dep_ == "aux" and lemma(token) == "do"), verb)


def _denies(token: "Token") -> bool:
    return form(token) in NEGATIONS and word_at(token, 1) != "only" and word_at(token, -1) != "neither"


def _denies_in_original(token: "Token", piece: Piece) -> bool:
    """The "no" of "no longer" counts; that of "in no time" does not."""
    cue = piece.cue_at.get(token.i)
    if cue is None or not _denies(token):
        return _denies(token)
    if cue.plain is not None:
        return any(word in NEGATIONS or word.endswith("n't") for word in words(cue.plain))
    if form(token) == "never":
        return word_at(token, 1) not in ("-", "ending")
    if form(token) == "no":
        return word_at(token, 1) in ("longer", "more") or word_at(token, -1) == "at"
    return form(token) == "not" and word_at(token, 1) != "long"


def _negations(piece: Piece) -> Iterator[str]:
    before = [token for token in piece.old_words if _denies_in_original(token, piece)]
    after = [token for token in piece.new_words if _denies(token)]
    implied_after = sum(_implies_negation(token, piece.old_words) for token in piece.added)
    implied_before = sum(_implies_negation(token, piece.new_words) for token in piece.lost)
    untils = [token for token in _removed(piece, "until", "till", "til") if _is_not_until(token)]
    unmet = [token for token in _removed(piece, "before") if _could_not(token)]
    short = [
        span for cue, span in piece.removed.items() if cue.plain == "not" and not any(map(_denies, span))
    ]
    optional = len(short) + len(piece.hedges) + len(_removed(piece, "too", "yet", "no")) + len(unmet)
    if len(after) + implied_after < len(before) - len(untils):
        gone = next((token for token in before if piece.twin(token) is None), before[0])
        denied = _denied(gone, piece)
        phrase = form(gone) if denied is None else f"{form(gone)} {denied.text}"
        yield f"the negation in '{phrase}' is lost"
    elif len(after) > len(before) + implied_before + optional:
        new = next((token for token in after if piece.source(token) is None), after[0])
        yield f"the negation '{form(new)}' was added"
    elif untils and len(after) >= len(before) and not _tells_the_outcome(untils[0], piece):
        yield f"'not ... {untils[0].text}' says that it did happen, but the rewrite says that it did not"
    elif unmet and len(after) + implied_after == len(before):
        yield "this 'before' says that it did not happen, but the rewrite says that it did or could"
    elif len(after) == len(before):
        yield from _moved_negations(before, after, piece)


def _moved_negations(before: Sequence["Token"], after: Sequence["Token"], piece: Piece) -> Iterator[str]:
    old = [_denied(token, piece) for token in before if form(token) in ("not", "never")]
    new = [_denied(token, None) for token in after if form(token) == "not"]
    twins = [None if token is None else piece.twin(token) for token in old]
    was = [token for token in twins if token is not None and token.i not in _places(new)]
    now = [t for t in new if t is not None and piece.source(t) is not None and t.i not in _places(twins)]
    if was and now and was[0].pos_ == now[0].pos_:
        yield f"the negation moved from '{was[0].text}' to '{now[0].text}'"


def _places(tokens: Sequence["Token | None"]) -> set[int]:
    return {token.i for token in tokens if token is not None}


def _denied(negation: "Token", piece: Piece | None) -> "Token | None":
    following = negation.doc[negation.i + 1 : negation.i + 6]
    return next((t for t in following if is_content(t) and not (piece and t.i in piece.cue_at)), None)


def _implies_negation(token: "Token", others: Sequence["Token"]) -> bool:
    negated = {prefix + form(other) for other in others for prefix in ("un", "in", "im", "dis")}
    return lemma(token) in DENYING or form(token) in negated


def _removed(piece: Piece, *forms: str) -> list["Token"]:
    cue_words = (token for span in piece.removed.values() for token in span)
    return [token for token in cue_words if form(token) in forms and piece.twin(token) is None]


def _is_not_until(until: "Token") -> bool:
    return is_negated(governing_verb(until)) or word_at(until, -1) in ("not", "n't")


def _could_not(before: "Token") -> bool:
    """As in "before she could speak" and "before anyone noticed"."""
    is_unseen = word_at(before, 1) in ("anyone", "anybody") and lemma(before.head) in NOTICING
    return before.dep_ == "mark" and (is_unseen or any(form(token) == "could" for token in before.head.lefts))


def _tells_the_outcome(until: "Token", piece: Piece) -> bool:
    """A rewrite that keeps the "not" needs both the event that ended the wait, and new words for the rest."""
    clause = until.head if until.dep_ == "mark" else until
    keeps_event = any(is_content(word) and piece.twin(word) is not None for word in clause.subtree)
    return keeps_event and any(map(is_content, piece.added))


def _hedges(piece: Piece) -> Iterator[str]:
    softening = [token for token in piece.added if lemma(token) in HEDGING or form(token) in HEDGING]
    keeping = sum(form(token) in NEGATIONS or token in softening for token in piece.added)
    added = {form(token) for token in piece.added}
    keeping += {"could", "have"} <= added and "not" not in added and "but" in map(form, piece.new_words)
    # "Hard to read" answers for both words of "almost too faint to read".
    is_hard = any(form(token) in ("hard", "difficult") for token in piece.added)
    hedges = [hedge for hedge in piece.hedges if not (is_hard and word_at(hedge, 1) == "too")]
    for hedge in hedges[:keeping]:
        if not softening and form(hedge) in ("rarely", "seldom", "barely"):
            yield f"'{hedge.text}' does not mean 'not': say that it tends not to be so, or only just is"
    for hedge in hedges[keeping:]:
        phrase = piece.old[hedge.i : hedge.i + 2].text
        yield f"'{phrase}' does not mean that it is so: say in other words that it is not, or only just"


def _contradictions(piece: Piece) -> Iterator[str]:
    """ "Good but not great" can't become "good but not good", nor "not perfect" "not good"."""
    for index, cue in piece.plain_at.items():
        plain = piece.new[index]
        if form(plain) == "good" and cue.text.lower() != "great" and _is_denied(plain):
            yield f"'not {cue.text}' does not mean 'not good'"
        same = [token for token in piece.new_words if form(token) == form(plain) and token.pos_ == "ADJ"]
        if len({word_at(token, -1) in ("not", "n't") for token in same}) == 2:
            yield f"with '{plain.text}' for '{cue.text}', it says both '{plain.text}' and 'not {plain.text}'"


def _is_denied(adjective: "Token") -> bool:
    return word_at(adjective, -2 if word_at(adjective, -1) == "a" else -1) in ("not", "n't")


def _modals(piece: Piece) -> Iterator[str]:
    before, after = (
        {form(token) for token in side if token.tag_ == "MD" and form(token) in MODALS}
        for side in (piece.old_words, piece.new_words)
    )
    outside_cues = {form(token) for token in piece.lost}
    changed_words = {lemma(token) for token in (*piece.lost, *piece.added)}
    is_prevented = piece.hedges or _removed(piece, "no", "enough")  # "had no time to"
    free = {"can", "could"} if is_prevented or changed_words & {"able", "unable"} else set()
    if any(cue.category == "temporal.frequency" for cue in piece.removed):  # "would always go"
        free.add("would")
    if "'d" in {token.lower_ for token in (*piece.old_words, *piece.new_words)}:
        free.add("would")
    for modal in sorted((before - after - free) & outside_cues):
        yield f"'{modal}' is lost"
    for modal in sorted(after - before - free):
        yield f"'{modal}' was added"


def _links(piece: Piece) -> Iterator[str]:
    before, after = ({form(token) for token in side} for side in (piece.old_words, piece.new_words))
    for links, stand_ins, what in (
        (CAUSES, {"as", "too", "such", "enough"}, "cause"),
        (CONDITIONS, set(), "condition"),
    ):
        for token in piece.lost:
            if form(token) in links and after.isdisjoint(links | stand_ins):
                yield f"the {what} given by '{token.text}' is lost"
        for token in piece.added:
            if form(token) in links and before.isdisjoint(links | stand_ins):
                yield f"'{token.text}' adds a {what}"
    is_ordered = any(cue.category == "temporal.order" for cue in piece.removed)
    if is_ordered and "but" in after and before.isdisjoint(_CONTRASTS) and after.isdisjoint(NEGATIONS):
        yield "'but' adds a contrast"
    if ("unless" in before) != ("unless" in after):
        yield "'unless' can't stand for 'if'"
