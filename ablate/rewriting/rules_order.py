"""Tells events in the order that "after" or "before" gave. A rule gives None where it isn't sure."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    AUXILIARIES,
    SUBJECTS,
    child,
    is_listed,
    is_negated,
    lemma,
    word_at,
    word_set,
)
from ablate.rewriting.rules_clause import (
    conjugate,
    end_of,
    finite_verb,
    lowered,
    phrase_end,
    put,
    retense,
    tense,
)
from ablate.rewriting.rules_link import Link, find_link
from ablate.rewriting.rules_nouns import EVENTS
from ablate.rewriting.rules_repair import drop_span, in_case_of, substitute
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

# "He caught it before it fell": with these, the later event may never have happened.
_FORESTALLS = word_set(
    "catch stop grab save escape prevent die fix rescue flee put remove hide pull kill quit "
    "fall faint collapse crash break give lose"
)
FORESTALLED = word_set(
    "fall hit spread melt explode burn die break spill notice see get become be hurt expire "
    "catch grab stop find say answer"
)
_COMPLETIONS = word_set("finish reach complete make get")
_UNREALISED = word_set("want need try hope plan have decide promise intend ask tell mean wish like")
_TENSE_OF_MODAL = {"would": "VBD", "could": "VBD", "will": "VBZ", "'ll": "VBZ", "can": "VBZ"}
_MOMENTARY = word_set(
    "arrive see hear come get find learn notice realize realise reach die leave return wake"
)


def after(text: str, cue: "Span") -> list[Edit] | None:
    if len(cue) > 1 and cue[-1].lower_ == "after" and not cue.start and word_at(cue[-1], 1) == ",":
        return drop_span(text, cue)  # "Soon after, ..."
    if (link := find_link(text, cue)) is None:
        opens_clause = cue.start == 0 and cue[-1].dep_ == "mark"
        return substitute(text, cue.start_char, cue.end_char, "when") if opens_clause else None
    if link.is_gerund:
        return _gerund_first(link)
    if (clause := _when_clause(link)) is None:
        return None
    if link.fronted:
        return _two_clauses(link) or [
            Edit(cue.start_char, end_of(link.last), in_case_of(text[cue.start_char], clause))
        ]
    if link.main.dep_ == "xcomp" and lemma(link.main.head) in _UNREALISED:
        return [Edit(cue.start_char, end_of(link.last), clause)]  # a plan has no order to keep
    if link.main.dep_ == "conj" and word_at(link.main, -1) in ("and", "but"):
        later = link.words(link.main, word_before(cue[0]))
        return [Edit(end_of(word_before(link.main)), end_of(link.last), f", {clause}, {later}")]
    return fronted(link, clause)


def fronted(link: Link, clause: str, edits: list[Edit] | None = None) -> list[Edit] | None:
    """Puts `clause`, in place of the cue's phrase, ahead of the main clause, which gets the edits."""
    opening = _main_clause_start(link, may_go_on=not link.is_finite)
    if opening is None:
        return None
    main = lowered(opening, link.words(opening, word_before(link.cue[0]), edits))
    return [Edit(opening.idx, end_of(link.last), f"{_at(opening, clause)}, {main}")]


def _when_clause(link: Link) -> str | None:
    """ "when she had eaten", or "when the game was over"."""
    if link.is_finite:
        is_simple_past = (
            link.head.tag_ == "VBD" and link.head.pos_ == "VERB" and not child(link.head, *AUXILIARIES)
        )
        edits = []
        if is_simple_past and lemma(link.head) not in _MOMENTARY and link.cue[-1].lower_ == "after":
            verb, *others = retense(link.head, "VBN")
            edits = [Edit(verb.start, verb.end, f"had {verb.text}"), *others]
        return "when " + link.words(link.first, link.last, edits)
    main = link.main.head if link.main.dep_ == "xcomp" else link.main
    when = tense(main) or _TENSE_OF_MODAL.get(finite_verb(main).lower_)
    is_simple = link.last == link.head or (link.fronted and all(t.dep_ == "prep" for t in link.head.rights))
    if lemma(link.head) not in EVENTS or not is_simple or when is None or link.head.tag_ != "NN":
        return None
    if link.first.lower_ in ("a", "an", "each", "every") or link.cue[-1].lower_ not in ("after", "following"):
        return None
    return f"when {link.words(link.first, link.last)} {conjugate('be', when, link.head)} over"


def _two_clauses(link: Link) -> list[Edit] | None:
    """After Luis cooked, Farah ate -> Luis cooked, and Farah ate"""
    comma, subject = link.last.nbor(), child(link.head, *SUBJECTS)
    if not link.is_finite or subject is None or comma.text != "," or link.main.dep_ != "ROOT":
        return None
    if link.cue[-1].lower_ != "after":
        return None
    points_forward = link.subject.pos_ != "PRON" and any(t.tag_ in ("PRP", "PRP$") for t in link.head.subtree)
    if (
        points_forward
        or link.cue.start
        or not link.head.tag_ == tense(link.head) == tense(link.main) == "VBD"
    ):
        return None
    return [
        Edit(link.cue.start_char, end_of(comma), _at(link.cue[0], link.words(link.first, comma)) + " and")
    ]


def _gerund_first(link: Link) -> list[Edit] | None:
    """After eating, she left -> She ate and left; and the same from "She left after eating"."""
    when = tense(link.main) or ("VBD" if finite_verb(link.main).lower_ == "could" else None)
    predicate = when and link.as_predicate(when)
    return told_first(link, predicate) if predicate else None


def told_first(link: Link, predicate: str) -> list[Edit] | None:
    """Takes the cue's phrase out, and gives the subject `predicate` ahead of its own."""
    start, end = link.subject.left_edge, phrase_end(link.subject)
    if end.nbor().text.startswith("'") or end.nbor().text == ",":
        return None
    if link.fronted:
        if start.i < link.last.i or link.words(link.last.nbor(), start)[: -len(start)].strip(", "):
            return None
        return [
            Edit(
                link.cue.start_char,
                end_of(end),
                f"{_at(link.cue[0], link.words(start, end))} {predicate} and",
            )
        ]
    if _main_clause_start(link) is None or _refers_across(link.first, link.last, end.nbor(), link.cue[0]):
        return None
    rest = link.words(end.nbor(), word_before(link.cue[0]))
    return [Edit(end.nbor().idx, end_of(link.last), f"{predicate} and {rest}")]


def before(text: str, cue: "Span") -> list[Edit] | None:
    link = find_link(text, cue)
    if (
        link is None
        or not happened(link.main)
        or (lemma(link.main) in _FORESTALLS and not link.is_gerund and not _could(link))
    ):
        return None
    if lemma(link.head) in _COMPLETIONS and not _could(link) and not _is_routine(link):
        return None  # "ran out of fuel before reaching the port"
    when = tense(link.main)
    if link.is_gerund and when and finite_verb(link.main) == link.main and lemma(link.main) != "die":
        predicate = link.as_predicate(when)
        later = predicate and f" and {predicate}"
    elif link.is_finite and when == "VBD" and _could(link):
        if link.fronted and link.first.pos_ != "PRON" and link.subject.pos_ == "PRON":
            return None  # the pronoun would come before its name
        is_anyone = link.first.lower_ in ("anyone", "anybody")
        denial = put(link.first, "nobody") if is_anyone else put(finite_verb(link.head), "could not")
        later = ", and " + link.words(link.first, link.last, [denial])
    elif link.is_finite and when == tense(link.head) == "VBD" and not _may_be_forestalled(link):
        is_open = any(token.lower_.startswith("any") or token.lower_ == "even" for token in link.head.subtree)
        later = (
            None
            if is_open or finite_verb(link.head) != link.head
            else ", and " + link.words(link.first, link.last)
        )
    else:
        return None
    if not later:
        return None
    if link.fronted:
        return moved_to_end(link, later)
    if word_before(cue[0]).pos_ == "CCONJ":
        return None  # in "rose and, before he could speak, left", the clause belongs to the next verb
    return [Edit(end_of(word_before(cue[0])), end_of(link.last), later)]


def _may_be_forestalled(link: Link) -> bool:
    comes_home = lemma(link.head) == "get" and word_at(link.head, 1) in ("home", "back")
    return lemma(link.head) in FORESTALLED and not comes_home


def _is_routine(link: Link) -> bool:
    """Whether the later event is another's, or a step such as "getting dressed", and so did happen."""
    own = child(link.head, *SUBJECTS)
    is_anothers = own is not None and own.pos_ != "PRON" and lemma(link.head) == "get"
    is_a_step = lemma(link.head) in ("get", "make") and word_at(link.head, 1) not in (
        "to",
        "it",
        "there",
        "home",
    )
    return is_anothers or is_a_step


def moved_to_end(link: Link, later: str) -> list[Edit] | None:
    """Before Kim left, she ate -> Kim ate and left"""
    start, last = link.subject.left_edge, phrase_end(link.main)
    if (
        link.main.dep_ != "ROOT"
        or not link.last.i < start.i <= link.last.i + 2
        or any(t.is_quote for t in link.main.rights)
    ):
        return None
    if _refers_across(link.main, last, link.head, link.last):
        return None
    main = link.words(start, last)
    own = child(link.head, *SUBJECTS) if link.is_finite else None
    if own is not None and own.pos_ != "PRON" and link.subject.lower_ in ("he", "she", "they", "it"):
        if own.pos_ != "PROPN" or link.subject.lower_ not in ("he", "she"):
            return None
        main = link.words(link.first, phrase_end(own)) + main[len(start) :]
        later = " and " + link.words(phrase_end(own).nbor(), link.last)
    return [Edit(link.cue.start_char, end_of(last), _at(link.cue[0], main) + later)]


def happened(verb: "Token") -> bool:
    is_only_meant = lemma(verb) in _UNREALISED and child(verb, "xcomp", "ccomp") is not None
    return not is_negated(verb) and not is_only_meant and (verb.dep_ in ("ROOT", "conj") or is_listed(verb))


def _could(link: Link) -> bool:
    return finite_verb(link.head).lower_ == "could"


def _main_clause_start(link: Link, may_go_on: bool = False) -> "Token | None":
    """Where a trailing clause can move to; None unless the sentence is just that clause and the main one."""
    doc, start = link.cue.doc, link.subject.left_edge
    if link.main.dep_ != "ROOT" or link.subject.head != link.main or start.i > link.main.i:
        return None
    if (not may_go_on and any(token.is_alpha for token in doc[link.last.i + 1 :])) or "?" in link.text:
        return None
    between = [t for t in doc[start.i : link.cue.start] if t.tag_ != "VBG" or lemma(t.head) != "go"]
    if any(token.is_quote or token.dep_ in ("ccomp", "advcl", "relcl", "mark") for token in between):
        return None
    if any(token.dep_ == "conj" and token.pos_ in ("VERB", "AUX") for token in between):
        return None
    return start if not any(token.pos_ in ("VERB", "AUX") for token in doc[: start.i]) else None


def _refers_across(first: "Token", last: "Token", other_first: "Token", other_last: "Token") -> bool:
    """Whether a pronoun in the first stretch may stand for a noun in the other, so that they can't swap."""
    doc = first.doc
    pronouns = [token for token in doc[first.i : last.i + 1] if token.tag_ == "PRP"]
    has_noun = any(token.pos_ in ("NOUN", "PROPN") for token in doc[other_first.i : other_last.i + 1])
    return has_noun and any(token.lower_ in ("it", "them", "him", "her") for token in pronouns)


def word_before(token: "Token") -> "Token":
    previous = token.nbor(-1)
    while previous.i and (previous.is_space or previous.text == ","):
        previous = previous.nbor(-1)
    return previous


def _at(place: "Token", words: str) -> str:
    """`words` with a capital if they take the place of a sentence's first word."""
    opens = not any(token.is_alpha for token in place.doc[: place.i])
    return in_case_of(place.text[0], words) if opens else words
