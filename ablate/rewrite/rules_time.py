"""Rewords time cues that a clause is built on. Each rule gives its edits, or None where it isn't sure."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    AUXILIARIES,
    WEATHER,
    child,
    is_negated,
    lemma,
    neighbour,
    subject_of,
    word_at,
    word_set,
)
from ablate.rewrite.rules_clause import as_subject, conjugate, end_of, finite_verb, is_animate, retense, tense
from ablate.rewrite.rules_nouns import EVENTS, names_a_time
from ablate.rewrite.rules_repair import in_case_of, substitute
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_AT_A_TIME = word_set("on in for during")
_CONSUMES = word_set("watch review see hear record play get do have need enjoy endure film shoot practice")
_EFFORTS = word_set("training effort therapy thought research use treatment try attempt persuasion")
_STATES = word_set("be have live own know like want need")
_HAPPENS_BY_ITSELF = word_set("arrive come load dry cool heal pass start boot melt recover grow stop end set")


def at_the_same_time(text: str, cue: "Span") -> list[Edit] | None:
    """while she cooked -> as she cooked; while cooking -> when cooking"""
    verb, following = cue.root.head, neighbour(cue[-1], 1)
    if following is None or cue.root.pos_ == "NOUN":
        return None
    if following.tag_ == "VBG" or following.pos_ == "ADP":
        return substitute(text, cue.start_char, cue.end_char, "when")
    # Taggers often take the past tense after "while" for a participle.
    when = tense(verb) or ("VBD" if verb.i >= cue.end and tense(verb.head) == "VBD" else None)
    if verb.i < cue.end:
        is_past = tense(verb) == "VBD" and any(token.tag_ == "VBN" for token in cue.root.subtree)
        return substitute(text, cue.start_char, cue.end_char, "as") if is_past else None
    before = word_at(cue[0], -1)
    if when is None or (before in ("", ",") and when != "VBD" and verb.tag_ != "VBG"):
        return None  # most likely "whereas"
    is_state = (lemma(verb) in _STATES and verb.tag_ != "VBG") or child(verb, "neg") is not None
    if is_state and (when != "VBD" or lemma(verb) != "be" or before == ","):
        return None  # most likely "although"
    return substitute(text, cue.start_char, cue.end_char, "when" if is_state else "as")


def in_the_weather(text: str, cue: "Span") -> list[Edit] | None:
    """on a rainy Sunday -> in rainy weather"""
    weather = cue[1 if cue[0].lower_ == "one" else 2]
    if (
        weather.lower_ not in WEATHER
        or cue.root.dep_ not in ("prep", "npadvmod")
        or word_at(cue[-1], 1) in ("in", "of")
    ):
        return None
    return substitute(text, cue.start_char, cue.end_char, f"in {weather.text} weather")


def in_the_event(text: str, cue: "Span") -> list[Edit] | None:
    """during the flight -> on the flight"""
    event = child(cue[-1], "pobj")
    if event is None or cue.root.dep_ == "conj" or cue.root.conjuncts or word_at(cue[0], -1) == "during":
        return None
    subject = subject_of(cue.root.head)
    if event.lower_ == "wait" and event.i == cue.end + 1 and subject is not None and is_animate(subject):
        return substitute(text, cue.start_char, end_of(event), "when waiting")
    if event.lower_ == "one" and word_at(event, 1) == "of" and "through" in cue.text:
        return substitute(text, cue.start_char, cue.end_char, "in")
    if event.lower_ in ("home", "time"):  # "the flight home", "lunch time"
        event = event.nbor(-1)
    if lemma(event) not in EVENTS:
        return None
    if "end" in cue.text.split() and (tense(cue.root.head) is None or cue[0].lower_ == "by"):
        return None
    return substitute(text, cue.start_char, cue.end_char, EVENTS[lemma(event)])


def with_effort(text: str, cue: "Span") -> list[Edit] | None:
    """after months of practice -> with practice; after a few tries -> with a few tries"""
    link = cue[-1] if cue[-1].lower_ == "after" else neighbour(cue[-1], 1)
    effort = child(link, "pobj") if link is not None and link.lower_ in ("of", "after") else None
    if link is None or effort is None or child(effort, "poss"):
        return None
    # Alone, "after work" and "after practice" name a time of day.
    is_measured = link.lower_ == "of" or any(t.lower_ in ("much", "some", "hard") for t in effort.lefts)
    if lemma(effort) not in _EFFORTS and not (is_measured and effort.lower_ in ("work", "practice")):
        return None
    return substitute(text, cue.start_char, end_of(link), "with")


def without_duration(text: str, cue: "Span") -> list[Edit] | None:
    """spent an hour cooking -> cooked; it took her an hour to finish -> she finished"""
    before, after = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if before is None or after is None or not names_a_time(cue):
        return None
    verb = before if before.pos_ == "VERB" else before.head
    subject = subject_of(verb)
    if verb.i >= cue.start or subject is None or is_negated(verb) or lemma(verb) not in ("spend", "take"):
        return None
    form = "VBD" if verb.tag_ == "VBN" and not child(verb, *AUXILIARIES) else verb.tag_
    if lemma(verb) == "spend" and verb == before:
        if after.tag_ == "VBG":
            return [Edit(verb.idx, after.idx, ""), *retense(after, form, subject)]
        is_somewhere = after.lower_ in ("at", "in", "with", "outside", "indoors", "outdoors", "there")
        if is_somewhere and tense(verb) == form and not any(t.tag_ == "VBG" for t in verb.subtree):
            return [Edit(verb.idx, cue.end_char, conjugate("be", form, subject))]
        return None
    action = neighbour(after, 1)
    if lemma(verb) != "take" or action is None:
        return None
    if after.lower_ == "for" and subject.lower_ == "it" and form == "VBD":
        return _done_by_another(text, subject, after)
    if after.lower_ != "to" or action.tag_ != "VB":
        return None
    acts = lemma(action) in _HAPPENS_BY_ITSELF or child(action, "dobj") is not None
    if verb == before and (is_animate(subject) or (acts and subject.lower_ not in ("it", "this", "that"))):
        return [Edit(verb.idx, action.idx, ""), *retense(action, form, subject)]
    if verb != before and subject.lower_ == "it" and subject.i == verb.i - 1 and form == "VBD":
        doer = in_case_of(subject.text, as_subject(text[verb.nbor().idx : end_of(before)]))
        return [Edit(subject.idx, end_of(after), doer), *retense(action, form, before)]
    return None


def _done_by_another(text: str, it: "Token", opener: "Token") -> list[Edit] | None:
    """it took an hour for the bus to come -> the bus came"""
    to = next((token for token in it.doc[opener.i + 2 : opener.i + 7] if token.tag_ == "TO"), None)
    action = None if to is None else neighbour(to, 1)
    if to is None or action is None or action.tag_ != "VB" or it.nbor().lower_ != "took":
        return None
    doer = in_case_of(it.text, as_subject(text[opener.nbor().idx : end_of(to.nbor(-1))]))
    return [Edit(it.idx, end_of(to), doer), *retense(action, "VBD", to.nbor(-1))]


def each_doing(text: str, cue: "Span") -> list[Edit] | None:
    """each taking a minute to cross -> each crossing"""
    to = neighbour(cue[-1], 1)
    action = None if to is None or to.lower_ != "to" else neighbour(to, 1)
    if cue.start < 2 or cue.doc[cue.start - 2 : cue.start].text != "each taking" or action is None:
        return None
    if lemma(action) not in _HAPPENS_BY_ITSELF and child(action, "dobj") is None:
        return None
    return [Edit(cue[0].nbor(-1).idx, action.idx, ""), *retense(action, "VBG")]


def without_measure(text: str, cue: "Span") -> list[Edit] | None:
    """watched an hour of television -> watched television; on the last day of the trip -> on the trip"""
    of = neighbour(cue[-1], 1)
    noun = None if of is None or of.lower_ != "of" else child(of, "pobj")
    if of is None or noun is None or not names_a_time(cue) or noun.pos_ != "NOUN":
        return None
    first = cue[0]
    while word_at(first, -1) in ("the", "whole", "entire", "full"):
        first = first.nbor(-1)
    if word_at(first, -1) in _AT_A_TIME:
        first = first.nbor(-1)
    if first.lower_ in _AT_A_TIME:
        place = EVENTS.get(lemma(noun))
        return None if place is None else substitute(text, first.idx, end_of(of), place)
    verb = neighbour(first, -1)
    if verb is None or lemma(verb) not in _CONSUMES or is_negated(verb) or word_at(verb, -1) == "only":
        return None
    is_part = child(noun, "det", "poss") is not None
    return [Edit(first.idx, end_of(of), "some of")] if is_part else [Edit(first.idx, of.nbor().idx, "")]


def from_earlier(text: str, cue: "Span") -> list[Edit] | None:
    """, taped a day earlier -> , which had been taped; known since school -> known from school"""
    verb = neighbour(cue[0], -1)
    if cue.text.lower() == "since":
        knows = lemma(cue.root.head) == "know" and word_at(cue[0], 1) in ("school", "college", "university")
        return [Edit(cue.start_char, cue.end_char, "from")] if knows else None
    if verb is None or verb.tag_ not in ("VBN", "VBD") or word_at(verb, -1) != "," or verb.conjuncts:
        return None
    is_past = tense(cue.sent.root) == "VBD" and verb != cue.sent.root
    if not is_past or word_at(cue[-1], 1) not in (".", ","):
        return None
    return [Edit(verb.idx, cue.end_char, f"which had been {verb.text}")]


def without_time(text: str, cue: "Span") -> list[Edit] | None:
    """had no time to eat, or did not have time to eat -> could not eat"""
    have, to = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if have is None or to is None or lemma(have) != "have" or to.tag_ != "TO" or tense(have) is None:
        return None
    first = finite_verb(have)
    denies_it = first.i == have.i - 2 and lemma(first) == "do" and is_negated(have)
    if not (denies_it or (first == have and cue[0].lower_ == "no")):
        return None
    return [Edit(first.idx, end_of(to), "could not" if tense(have) == "VBD" else "cannot")]


def without_date(text: str, cue: "Span") -> list[Edit] | None:
    """Monday was her birthday -> It was her birthday; yesterday's paper -> the paper"""
    after, root = neighbour(cue[-1], 1), cue.root
    if after is None or not names_a_time(cue) or root.left_edge.i < cue.start:
        return None
    if (
        after.tag_ == "POS"
        and cue[0].pos_ == "ADP"
        and cue[1].lower_ not in ("a", "an")
        and not cue[1].like_num
    ):
        return [Edit(cue[1].idx, end_of(after), "the")]
    if after.tag_ == "POS" and cue[0].lower_ not in ("a", "an") and cue[0].pos_ not in ("ADP", "NUM"):
        return [
            Edit(
                cue.start_char,
                end_of(after),
                in_case_of(text[cue.start_char], "the") if cue.start == 0 else "the",
            )
        ]
    if after.lower_ in ("was", "is") and cue.start == 0 and any(t.pos_ == "NOUN" for t in after.rights):
        return [Edit(cue.start_char, cue.end_char, in_case_of(text[cue.start_char], "it"))]
    return None
