"""Rewords time cues that a clause is built on. Each rule gives its edits, or None where it isn't sure."""

import re
from typing import TYPE_CHECKING

from ablate.cues.removal import can_drop
from ablate.cues.syntax import (
    SUBJECTS,
    WEATHER,
    child,
    is_lone_gerund,
    lemma,
    neighbour,
    qualities_of_a_time,
    subject_of,
    word_at,
    word_set,
)
from ablate.cues.truth import former_habit
from ablate.rewriting.rules_clause import conjugate, end_of, is_animate, put, tense
from ablate.rewriting.rules_nouns import EVENTS, names_a_time
from ablate.rewriting.rules_repair import drop_span, in_case_of, substitute
from ablate.text.edits import Edit
from ablate.text.inflect import inflect

if TYPE_CHECKING:
    from spacy.tokens import Span

_EFFORTS = word_set("training effort therapy thought research use treatment try attempt persuasion lessons")
_STATES = word_set("be have live own know want need seem think believe feel cost")
# Something done "in" one of these is done out of doors, or on the air.
_IN_THE_BACKGROUND = word_set(
    "forecast broadcast commercial advert credit storm thunderstorm snowstorm rainstorm blizzard downpour "
    "hurricane tornado fire flood"
)
_ATTITUDES = word_set("like love hate enjoy prefer agree appreciate admire dislike")


def at_the_same_time(text: str, cue: "Span") -> list[Edit] | None:
    """while she cooked -> as she cooked; while cooking -> when cooking"""
    verb, following = cue.root.head, neighbour(cue[-1], 1)
    if following is None or cue.root.pos_ == "NOUN":
        return None
    # Taggers take the "parking" of "while parking" for a noun.
    is_gerund = following.tag_ == "VBG" or is_lone_gerund(following)
    if is_gerund or following.pos_ == "ADP":
        return substitute(text, cue.start_char, cue.end_char, "when")
    # Taggers often take the past tense after "while" for a participle.
    when = tense(verb) or ("VBD" if verb.i >= cue.end and tense(verb.head) == "VBD" else None)
    if verb.i < cue.end:
        is_past = tense(verb) == "VBD" and any(token.tag_ == "VBN" for token in cue.root.subtree)
        return substitute(text, cue.start_char, cue.end_char, "as") if is_past else None
    before = word_at(cue[0], -1)
    if lemma(verb) in _ATTITUDES and verb.tag_ != "VBG":  # a contrast, which says nothing of time
        return substitute(
            text, cue.start_char, cue.end_char, "although" if verb.i < verb.head.i else "whereas"
        )
    if when is None or (before in ("", ",") and when != "VBD" and verb.tag_ != "VBG"):
        return None  # most likely "whereas"
    is_state = (lemma(verb) in _STATES and verb.tag_ != "VBG") or child(verb, "neg") is not None
    if is_state and (when != "VBD" or lemma(verb) != "be" or before == ","):
        return None  # most likely "although"
    return substitute(text, cue.start_char, cue.end_char, "when" if is_state else "as")


def in_the_weather(text: str, cue: "Span") -> list[Edit] | None:
    """on a rainy Sunday -> in rainy weather"""
    weather = cue[1 if cue[0].lower_ == "one" else 2]
    is_adverbial = cue.root.dep_ in ("prep", "npadvmod") or word_at(cue[0], -1) in ("down", "out", "up")
    if weather.lower_ not in WEATHER or not is_adverbial or word_at(cue[-1], 1) == "of":
        return None
    if any(quality != weather for quality in qualities_of_a_time(cue)):
        return None
    return substitute(text, cue.start_char, cue.end_char, f"in {weather.text} weather")


def weather_alone(text: str, cue: "Span") -> list[Edit] | None:
    """It was a cold morning -> It was cold"""
    found = re.fullmatch(r"It (?:was|is) (an? (\w+) )", text[: cue.start_char])
    if found is None or found[2] not in WEATHER or word_at(cue[-1], 1) not in (".", ",", "and", "!", "in"):
        return None
    return [Edit(found.start(1), cue.end_char, found[2])]


def in_and_after(text: str, cue: "Span") -> list[Edit] | None:
    """during and after class -> in class and when it was over"""
    rest = cue.doc[cue.end : cue.end + 6]
    event = next((token for token in rest[2:] if token.pos_ == "NOUN"), None)
    if event is None or rest[:2].text != "and after" or lemma(event) not in EVENTS or event.tag_ != "NN":
        return None
    if tense(cue.sent.root) != "VBD" or word_at(event, 1) not in (".", ",", "!"):
        return None
    place = substitute(text, cue.start_char, end_of(rest[1]), EVENTS[lemma(event)])
    return [*place, Edit(end_of(event), end_of(event), " and when it was over")]


def as_it_went_on(text: str, cue: "Span") -> list[Edit] | None:
    """played cards during the storm -> played cards as the storm went on"""
    event = child(cue[-1], "pobj")
    if event is None or lemma(event) not in _IN_THE_BACKGROUND or word_at(cue[-1], 1) != "the":
        return None
    if tense(cue.sent.root) != "VBD" or cue.root.conjuncts or word_at(event, 1) not in (".", ",", "!", ""):
        return None
    return [
        *substitute(text, cue.start_char, cue.end_char, "as"),
        Edit(end_of(event), end_of(event), " went on"),
    ]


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
    if effort.lower_ in ("lots", "lot", "plenty") and word_at(effort, 1) == "of":
        is_effort = word_at(effort, 2) in (*_EFFORTS, "work", "practice", "hard")
        return substitute(text, cue.start_char, end_of(link), "with") if is_effort else None
    # Alone, "after work" and "after practice" name a time of day.
    is_measured = link.lower_ == "of" or any(t.lower_ in ("much", "some", "hard") for t in effort.lefts)
    if _EFFORTS.isdisjoint((lemma(effort), effort.lower_)) and not (
        is_measured and effort.lower_ in ("work", "practice")
    ):
        return None
    return substitute(text, cue.start_char, end_of(link), "with")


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


def as_a_former_habit(text: str, cue: "Span") -> list[Edit] | None:
    """the same dish that he ordered every week -> the same dish that he had ordered"""
    verb = former_habit(cue)
    if verb is None:
        return None
    return sorted([*drop_span(text, cue), put(verb, f"had {conjugate(lemma(verb), 'VBN', None)}")])


def in_the_plural(text: str, cue: "Span") -> list[Edit] | None:
    """one guest (after another) left -> guests left"""
    noun = next((token for token in cue.doc[cue.end : cue.end + 2] if token.tag_ == "NN"), None)
    if noun is None or (noun.dep_ in SUBJECTS and (noun.head.tag_ != "VBD" or lemma(noun.head) == "be")):
        return None
    return substitute(text, cue.start_char, end_of(noun), inflect(cue.doc[cue.end : noun.i + 1].text, "NNS"))


def now_free(text: str, cue: "Span") -> list[Edit] | None:
    """Drops an adverb that only another cue, which has since been reworded, had held in place."""
    return drop_span(text, cue) if can_drop(cue, "temporal.point", range(cue.start, cue.end)) else None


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
    is_said_of_a_day = any(t.pos_ == "NOUN" or t.lower_ in WEATHER for t in after.rights)
    if after.lower_ in ("was", "is") and cue.start == 0 and is_said_of_a_day:
        return [Edit(cue.start_char, cue.end_char, in_case_of(text[cue.start_char], "it"))]
    return None
