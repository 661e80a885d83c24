"""Who did what to whom, and which thing has which property, hold."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, is_content, stem
from ablate.checks.vocabulary import PERSONS
from ablate.cues.syntax import child, dangles, first_conjunct, lemma, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token

Slot = tuple[str, str]
"""A governing word, and a role under it."""

_ROLES = {
    "nsubj": "doer",
    "nsubjpass": "object",
    "dobj": "object",
    "dative": "to",
    "poss": "of",
    "amod": "kind",
    "compound": "kind",
    "nummod": "number",
}
_RELATIONS = (
    "to into onto toward towards, from, with, for, near beside alongside, under beneath below underneath, "
    "over above, behind, inside within, outside, between among"
)
_RELATION = {word: relation for relation in _RELATIONS.split(", ") for word in relation.split()}


class Roles(PieceCheck):
    success = "who did what to whom is unchanged"

    def faults(self, piece: Piece) -> Iterator[str]:
        yield from _changed_prepositions(piece)
        yield from _wrong_doers(piece)
        places = [new.i for _, new in piece.kept if is_content(new) or form(new) in PERSONS]
        changes_voice = any(token.dep_ in ("agent", "auxpass") for token in (*piece.lost, *piece.added))
        moves_names = any(token.pos_ in ("NOUN", "PROPN", "PRON") for token in (*piece.lost, *piece.added))
        # Where every word keeps its place, two parses can differ only by the parser's errors.
        if places != sorted(places) or changes_voice or moves_names:
            yield from _exchanged_places(piece) or _changed_slots(piece)


def _name(token: "Token") -> str:
    return PERSONS.get(form(token)) or stem(form(token))


def _changed_prepositions(piece: Piece) -> Iterator[str]:
    for old in piece.lost:
        if old.dep_ == "prep" and form(old) in _RELATION and piece.twin(old.head) is not None:
            for new in piece.filling(piece.old[old.i : old.i + 1]):
                if new.dep_ == "prep" and _RELATION.get(form(new)) not in (None, _RELATION[form(old)]):
                    yield f"'{old.text}' became '{new.text}'"


def _wrong_doers(piece: Piece) -> Iterator[str]:
    """ "After barking, the neighbours complained" does not say that the neighbours barked."""
    for old, new in piece.kept:
        is_gerund = (
            old.lower_.endswith("ing") and old.dep_ in ("pcomp", "pobj") and old.head.i in piece.cue_at
        )
        if not is_gerund or form(new) == form(old):
            continue
        subject, doer = subject_of(old.head.head), subject_of(new)
        if subject is not None and doer is not None and dangles(old, subject) and piece.twin(subject) == doer:
            yield f"'{old.text}' was not done by '{subject.text}'"


def _exchanged_places(piece: Piece) -> list[str]:
    """Two words that each took the other's place among words that stayed. This needs no parse."""
    kept = [(old, new) for old, new in piece.kept if is_content(old)]
    in_rewrite = sorted(kept, key=lambda pair: pair[1].i)
    moved = [was[0] for was, now in zip(kept, in_rewrite, strict=True) if was[0].i != now[0].i]
    if len(moved) != 2 or any(cue.category == "temporal.order" for cue in piece.removed):
        return []
    first, second = moved
    twins = [new for old, new in kept if old.i in (first.i, second.i)]
    same_glue = all(_lead(old) == _lead(new) for old, new in zip(moved, reversed(twins), strict=True))
    is_list = first_conjunct(first) == first_conjunct(second)
    if same_glue and not is_list and second.i - first.i > 1 and {first.pos_, second.pos_} <= {"PROPN", "NUM"}:
        return [f"'{first.text}' and '{second.text}' changed places"]
    return []


def _lead(token: "Token") -> str:
    """The preposition before it, if any."""
    return form(token.nbor(-1)) if token.i and token.nbor(-1).pos_ == "ADP" else ""


def _changed_slots(piece: Piece) -> list[str]:
    before = _slots(piece.old_words, lambda token: stem(lemma(token)))
    origins = _origins(piece)
    after = _slots(piece.new_words, lambda token: stem(lemma(origins.get(token.i, token))))
    known = {_name(token) for token in piece.old_words}
    remaining = {_name(token) for token in piece.new_words}
    faults = []
    for slot in sorted(before.keys() & after.keys()):
        was, now = before[slot], after[slot]
        for old, new in ((was[a], now[b]) for a in was.keys() - now.keys() for b in now.keys() - was.keys()):
            if (form(old) in PERSONS) == (form(new) in PERSONS):
                is_fault = _name(new) in known and _name(old) in remaining
            else:  # a pronoun may stand for a name, but not for one that had another role in the same event
                is_fault = _has_other_role(new, slot, before) or _has_other_role(old, slot, after)
            if is_fault:
                faults.append(f"'{new.text}' has taken the role of '{old.text}'")
    return sorted(faults)


def _origins(piece: Piece) -> dict[int, "Token"]:
    """For each word of the rewrite, the word that it is or plainly replaces."""
    origins = {index: piece.spans[cue].root for index, cue in piece.plain_at.items()}
    for old in piece.old_words:
        if (twin := piece.twin(old)) is not None:
            origins[twin.i] = old
        elif is_content(old):
            alike = [new for new in piece.filling(piece.old[old.i : old.i + 1]) if new.pos_ == old.pos_]
            if len(alike) == 1:
                origins[alike[0].i] = old
    return origins


def _has_other_role(token: "Token", slot: Slot, slots: dict[Slot, dict[str, "Token"]]) -> bool:
    return form(token) not in PERSONS and any(
        _name(token) in fillers for other, fillers in slots.items() if other[0] == slot[0] and other != slot
    )


def _slots(tokens: Sequence["Token"], key: Callable[["Token"], str]) -> dict[Slot, dict[str, "Token"]]:
    slots: dict[Slot, dict[str, Token]] = defaultdict(dict)

    def fill(governor: "Token", role: str, filler: "Token") -> None:
        if lemma(governor) == "be" and (said := child(governor, "acomp", "attr")) is not None:
            governor = said
        if is_content(filler) or form(filler) in PERSONS:
            slots[key(governor), role][_name(filler)] = filler

    for token in tokens:
        first = first_conjunct(token)
        if token.pos_ in ("VERB", "AUX") and token.dep_ == "conj":
            if (subject := subject_of(token)) is not None:
                fill(token, "doer" if child(token, "auxpass") is None else "object", subject)
        elif first.dep_ == "pobj":
            fill(first.head.head, "doer" if first.head.dep_ == "agent" else form(first.head), token)
        elif first.dep_ in _ROLES:
            fill(first.head, _ROLES[first.dep_], token)
    return slots
