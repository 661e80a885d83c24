"""Rewords time cues that a clause is built on. Each rule gives its edits, or None where it isn't sure."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import AUXILIARIES, child, is_negated, lemma, neighbour, subject_of, word_at, word_set
from ablate.rewrite.rules_clause import conjugate, end_of, finite_verb, is_animate, retense, tense
from ablate.rewrite.rules_repair import in_case_of, substitute
from ablate.rewrite.rules_truth import as_subject
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span

# The preposition of place that each kind of event takes.
EVENTS = {
    noun: preposition
    for preposition, nouns in {
        "in": "course film movie show scene episode story book play game match race meeting class lesson "
        "lecture exam test quiz interview storm war battle fight argument speech talk session "
        "performance conversation discussion presentation surgery operation round inning half "
        "competition contest tournament rehearsal workout earthquake hurricane blizzard "
        "thunderstorm accident crash struggle song chapter trial audition debate search experiment "
        "parade marathon process pandemic flood fire attack robbery credit drill",
        "on": "trip walk flight drive journey hike tour visit date vacation holiday ride climb break run "
        "cruise shift commute voyage call jog honeymoon expedition crossing descent ascent approach "
        "lap",
        "at": "lunch dinner breakfast supper meal party recess wedding practice concert ceremony funeral "
        "service picnic festival conference reception school work church camp event celebration "
        "appointment graduation",
    }.items()
    for noun in nouns.split()
}
_EFFORTS = word_set("training effort therapy thought research use treatment try attempt persuasion")
_WEATHER = word_set("cold hot warm cool chilly mild humid rainy wet sunny windy snowy stormy foggy cloudy")
_STATES = word_set("be have live own know like want need")
_UNITS = word_set(
    "second minute hour day night week weekend month year decade morning afternoon evening summer winter "
    "time while moment age forever long life tomorrow tonight"
)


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
        weather.lower_ not in _WEATHER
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
    if before is None or after is None or not _names_a_time(cue):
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
    if (
        lemma(verb) != "take"
        or form != "VBD"
        or after.lower_ != "to"
        or action is None
        or action.tag_ != "VB"
    ):
        return None
    if verb == before and is_animate(subject):
        return [Edit(verb.idx, action.idx, ""), *retense(action, form, subject)]
    if verb != before and subject.lower_ == "it" and subject.i == verb.i - 1:
        doer = in_case_of(subject.text, as_subject(text[verb.nbor().idx : end_of(before)]))
        return [Edit(subject.idx, end_of(after), doer), *retense(action, form, before)]
    return None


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


def _names_a_time(cue: "Span") -> bool:
    return any(lemma(token) in _UNITS or token.lower_.endswith("day") for token in cue)


def without_date(text: str, cue: "Span") -> list[Edit] | None:
    """Monday was her birthday -> It was her birthday; yesterday's paper -> the paper"""
    after, root = neighbour(cue[-1], 1), cue.root
    if after is None or not _names_a_time(cue) or root.left_edge.i < cue.start:
        return None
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
