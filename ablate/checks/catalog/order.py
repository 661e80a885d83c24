"""Events are told in the order in which they happened, where a removed cue or their order gave it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, is_content
from ablate.checks.vocabulary import CARRIERS
from ablate.cues.syntax import SUBJECTS, child, is_negated, lemma, subject_of, word_at, word_set

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

# Group 1 introduces the event that came first; the others introduce the one that came second.
_LINK = re.compile(
    r"\b(?:(after(?! another| the other)|once|since|following|upon|as soon as"
    r"|the (?:moment|minute|instant|second))|before|until|till?|prior to|ahead of|by the time)\b"
)
_LOOKS_BACK = word_set("earlier previously beforehand before prior")
_STATES = word_set("be have like love hate want need know own seem live feel think")


class Order(PieceCheck):
    success = "events are told in their order"

    def faults(self, piece: Piece) -> Iterator[str]:
        cues = [span for cue, span in piece.removed.items() if cue.category.startswith("temporal")]
        for span in cues:
            yield from _linked_events(span, piece)
        looking_back = [token for span in cues for token in span if _looks_back(token)]
        for token in looking_back:
            yield from _earlier_event(token, piece)
        yield from _finished_events(piece)
        if not looking_back:
            yield from _listed_events(piece)


def _linked_events(cue: "Span", piece: Piece) -> Iterator[str]:
    """ "She left after she ate", "before dinner" and their like."""
    link = _LINK.search(cue.text.lower())
    clause = _introduced(cue)
    if link is None or clause is None or (link[0] == "since" and lemma(cue.root.head) == "know"):
        return
    inner = {token.i for token in clause.subtree} | {token.i for token in cue}
    main = next((token for token in clause.ancestors if token.i not in inner and token.pos_ != "ADP"), None)
    if main is None:
        return
    side = _anchor(clause, list(clause.subtree), piece)
    other = _anchor(main, [token for token in main.sent if token.i not in inner], piece)
    if side is None or other is None:
        return
    came_first = bool(link[1])
    if link[0] == "by the time" and (twin := piece.twin(main)) is not None and _was_over(twin):
        return
    is_a_state = main.i in piece.cue_at and word_at(main, -1) in ("was", "were")  # "was soaking wet"
    is_throughout = word_at(cue[0], -1) == "and" and word_at(cue[0], -2) == "during"
    if (link[0] == "by the time" and is_a_state) or is_throughout:
        return
    if link[0] in ("until", "till", "til") and is_negated(main):
        if any(form(token) == "not" for token in piece.new_words):
            return
        came_first = True
    first, second = (side, other) if came_first else (other, side)
    if first.i > second.i:
        yield _out_of_order(first, second)
    elif link[0] in ("after", "before") and _are_simultaneous(first, second, piece):
        yield f"'as' makes '{first.text}' and '{second.text}' happen together, but one came first"


def _was_over(verb: "Token") -> bool:
    """As in "had left", or in a state such as "was closed"."""
    return _is_pluperfect(verb) or lemma(verb) == "be" or child(verb, "auxpass") is not None


def _is_pluperfect(verb: "Token") -> bool:
    return any(form(token) == "had" for token in verb.lefts)


def _introduced(cue: "Span") -> "Token | None":
    """The head of the clause or phrase that the cue opens."""
    following = cue.doc[cue.end : cue.end + 1]
    if not following or (following[0].is_punct and not following[0].is_quote):
        return None
    for token in reversed(cue):
        if token.dep_ == "mark" and token.head.i >= cue.end:
            return token.head
        for dependent in token.rights:
            if dependent.dep_ in ("pobj", "pcomp", "advcl", "relcl") and dependent.right_edge.i >= cue.end:
                if dependent.dep_ == "pobj" and dependent.i < cue.end:  # "after two days, which ..."
                    continue
                return dependent
    # The parser often misses the clause in "by the time the band came on".
    opens_clause = form(cue[-1]) in ("time", "moment", "minute", "instant", "second", "as")
    rest = cue.doc[cue.end : cue.sent.end] if opens_clause else ()
    return next((token for token in rest if token.pos_ == "VERB"), None)


def _anchor(head: "Token", tokens: Sequence["Token"], piece: Piece) -> "Token | None":
    """The word that shows where the rewrite tells this event. A subject may be shared, so it comes last."""
    kept = [t for t in tokens if is_content(t) and piece.twin(t) is not None and t.i not in piece.cue_at]

    subject = subject_of(head)
    if lemma(head) in CARRIERS and subject is not None and subject.pos_ == "NOUN" and subject in kept:
        return piece.twin(subject)  # in "the bang came", the subject is the event

    def rank(token: "Token") -> tuple[bool, bool, int]:
        is_empty = lemma(token) in CARRIERS and token.pos_ == "VERB"
        return is_empty, token.dep_ in SUBJECTS, abs(token.i - head.i)

    return piece.twin(min(kept, key=rank)) if kept else None


def _are_simultaneous(first: "Token", second: "Token", piece: Piece) -> bool:
    return any(
        form(token) == "as" and token.dep_ == "mark" and token.head.i in (first.i, second.i)
        for token in piece.new_words
        if piece.source(token) is None
    )


def _looks_back(token: "Token") -> bool:
    if form(token) not in _LOOKS_BACK:
        return False
    following = word_at(token, 2 if word_at(token, 1) == "to" else 1)
    return following in ("that", "this", "then") or form(token) not in ("before", "prior")


def _earlier_event(cue: "Token", piece: Piece) -> Iterator[str]:
    """ "He left. Before that, he ate" needs a new order, or "had"."""
    verb = next((token for token in cue.ancestors if token.pos_ == "VERB"), None)
    twin = None if verb is None else piece.twin(verb)
    if verb is None or twin is None or verb.tag_ not in ("VBD", "VBN") or child(twin, "aux") is not None:
        return
    told_first = [new for old, new in piece.kept if old.i < min(cue.i, verb.i) and old.tag_ == "VBD"]
    refers_back = form(cue) not in ("earlier", "previously") or word_at(cue, 1) == ","
    if refers_back and all(new.i < twin.i for new in told_first) and (told_first or cue.is_sent_start):
        yield f"'{verb.text}' happened earlier: tell it first, or use 'had'"


def _finished_events(piece: Piece) -> Iterator[str]:
    """Without its "had" or "having", an earlier event must be told first: "she left; she had paid"."""
    for token in piece.lost:
        verb, first = token.head, piece.twin(token.head)
        if (
            form(token) not in ("had", "having")
            or token.dep_ != "aux"
            or first is None
            or _is_pluperfect(first)
        ):
            continue
        is_later = any(form(t) in ("before", "until") for t in verb.lefts)
        if is_later or is_negated(verb) or verb.dep_ in ("relcl", "ccomp") or lemma(verb) in _STATES:
            continue
        for other in (verb.head, *verb.children):
            second = piece.twin(other)
            if other.tag_ == "VBD" and other.pos_ == "VERB" and second is not None and second.i < first.i:
                yield _out_of_order(first, second)


def _out_of_order(first: "Token", second: "Token") -> str:
    return f"'{first.text}' came before '{second.text}', so it must be told first"


def _listed_events(piece: Piece) -> Iterator[str]:
    """In "she ate and left", the order of mention is the order of events."""
    sequenced = any(cue.category == "temporal.order" and len(s) < 4 for cue, s in piece.removed.items())
    events = [
        (old, new)
        for old, new in piece.kept
        if old.pos_ == "VERB" and lemma(old) not in _STATES and (old.tag_ == "VBD" or sequenced)
        if _is_main_clause(old) and not any(token.is_quote for token in old.children)
    ]
    together = any(form(token) in ("meanwhile", "simultaneously", "same") for token in piece.old_words)
    for (first, first_twin), (second, second_twin) in pairwise(events):
        if first_twin.i > second_twin.i and not together:
            yield _out_of_order(first, second)


def _is_main_clause(verb: "Token") -> bool:
    if child(verb, "mark") is not None:
        return False
    while verb.dep_ in ("conj", "dep"):
        verb = verb.head
    is_spliced = verb.dep_ == "ccomp" and verb.i < verb.head.i
    return verb.dep_ == "ROOT" or (is_spliced and not any(token.is_quote for token in verb.sent))
