"""Removes the cues that need no model: first those that can go or have a plain form, then by structure."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ablate.cues.cue import Cue
from ablate.rewriting import (
    rules_duration,
    rules_event,
    rules_near,
    rules_order,
    rules_predicate,
    rules_time,
    rules_truth,
    rules_until,
)
from ablate.rewriting.rules_repair import can_apply, drop, substitute
from ablate.text.edits import Edit, apply_edits, words
from ablate.text.parser import Parser

if TYPE_CHECKING:
    from spacy.tokens import Span

Rewording = Callable[[str, "Span"], list[Edit] | None]

# Tried in this order on each cue that matches. Those that move clauses come last.
_REWORDINGS: tuple[tuple[str, Rewording], ...] = (
    (r"never( ever)?|no longer", rules_truth.negate),
    (r"rarely|seldom|(hardly|barely|scarcely) ever|almost never", rules_truth.against_habit),
    (r"usually|normally|typically|often|ordinarily", rules_truth.not_as_a_habit),
    (r".*", rules_truth.as_a_plain_habit),
    (r"yet to", rules_truth.not_done),
    (r".*", rules_time.as_a_former_habit),
    (r"(just |only )?(barely|hardly|scarcely)", rules_near.with_trouble),
    (r"barely|hardly|scarcely", rules_near.only_a_little),
    (r"almost|nearly", rules_near.near_miss),
    (r"almost|nearly", rules_near.short_of),
    (r"almost|nearly|virtually|practically", rules_near.most_people),
    (r"almost|nearly|virtually|practically", rules_near.most_things),
    (r"(almost|nearly)( too)?", rules_near.hard_to),
    (r"(?!almost|nearly)(.* )?too( much)?", rules_truth.unable),
    (r"(.* )?(so|such)( .*)?", rules_truth.with_result),
    (r"during", rules_time.in_and_after),
    (r"during|throughout", rules_time.as_it_went_on),
    (r".*(morning|afternoon|evening|night)", rules_time.weather_alone),
    (r"one", rules_time.in_the_plural),
    (r"while|whilst", rules_time.at_the_same_time),
    (
        r"during|throughout|\w+way through|.* into|(in|at|by|near|towards?) the \w+ of",
        rules_time.in_the_event,
    ),
    (
        r"(on an?|one) \w+ .+",
        rules_time.in_the_weather,
    ),
    (r"after( .*)?", rules_time.with_effort),
    (r".*", rules_duration.without_duration),
    (r".*", rules_duration.each_doing),
    (r"(?!after|before).*", rules_duration.without_measure),
    (r"since|.* (earlier|before)", rules_time.from_earlier),
    (r".*", rules_predicate.without_predicate),
    (r".*", rules_predicate.time_passed),
    (r"(running )?late", rules_predicate.on_the_way),
    (r".*first (day|time)", rules_predicate.for_the_first_time),
    (r".*first time", rules_predicate.first_time_that),
    (r".*", rules_predicate.because_of),
    (r".*", rules_predicate.only_took_place),
    (r"(no |enough |the )?time", rules_duration.without_time),
    (r"time", rules_duration.time_to),
    (r".*", rules_time.without_date),
    (r"(up )?(until|till|til)", rules_until.until),
    (r"(until|till) .+", rules_until.not_until_a_time),
    (r"that followed", rules_event.that_followed),
    (r"(.* )?after", rules_event.after_a_meal),
    (r"(.* )?after", rules_event.after_noun),
    (r"after .*", rules_event.after_a_stay),
    (r"(.* )?after|after .*|once|as soon as|upon|following", rules_order.after),
    (r"after", rules_event.after_an_event),
    (r"upon|after", rules_event.upon_a_deed),
    (r"before", rules_event.before_anyone_noticed),
    (r"before", rules_event.before_in_a_plan),
    (r"(.* )?before|prior to", rules_order.before),
    (r"(.* )?before", rules_event.before_noun),
    (r"again|today|yesterday|(one|that|this) (day|morning|night)", rules_time.now_free),
)
# Each rewording parses the sentence again, so a run-on with more cues than this is left to the LLM.
_MOST_REWORDINGS = 8


def rewrite_by_rule(sentence: str, cues: Sequence[Cue], parser: Parser) -> str:
    """`sentence` without the cues that can safely go. The others, and every other character, stay."""
    if not cues:
        return sentence
    text, left = _drop_and_substitute(sentence, sorted(cues, key=lambda cue: cue.start), parser)
    if not words(text):
        return sentence
    for pattern, rewording in _REWORDINGS if len(left) <= _MOST_REWORDINGS else ():
        for index in reversed(range(len(left))):
            cue = left[index]
            if cue is None or not re.fullmatch(pattern, " ".join(cue.text.lower().split())):
                continue
            span = parser.parse([text])[0].char_span(cue.start, cue.end)
            if span is not None and (edits := rewording(text, span)) and can_apply(text, edits):
                text, left = apply_edits(text, edits), _moved(left, edits)
    return text


def _drop_and_substitute(sentence: str, cues: Sequence[Cue], parser: Parser) -> tuple[str, list[Cue | None]]:
    doc = parser.parse([sentence])[0]
    edits = drop(sentence, doc, [cue for cue in cues if cue.plain == ""])
    text = apply_edits(sentence, edits)
    kept = [cue for cue in _moved([cue for cue in cues if cue.plain != ""], edits) if cue]
    edits = []
    for cue in kept:
        new = substitute(text, cue.start, cue.end, cue.plain) if cue.plain else []
        if new and cue.text.lower().startswith("so "):
            span = parser.parse([text])[0].char_span(cue.start, cue.end)
            new += [] if span is None else rules_truth.result_of_amount(span)
        if can_apply(text, [*edits[-1:], *new]):
            edits += new
    return apply_edits(text, edits), _moved([cue for cue in kept if cue.plain is None], edits)


def _moved(cues: Sequence[Cue | None], edits: Sequence[Edit]) -> list[Cue | None]:
    """Where the cues stand after the edits; None for one of which they changed more than a capital."""
    waiting, shift = sorted(edits, reverse=True), 0
    moved: list[Cue | None] = []
    for cue in cues:
        while cue and waiting and (waiting[-1].end <= cue.start or _recases(waiting[-1], cue)):
            edit = waiting.pop()
            shift += len(edit.text) - (edit.end - edit.start)
        if cue is None or (waiting and waiting[-1].start < cue.end):
            moved.append(None)
        else:
            moved.append(replace(cue, start=cue.start + shift, end=cue.end + shift))
    return moved


def _recases(edit: Edit, cue: Cue) -> bool:
    return edit.start == cue.start == edit.end - 1 and edit.text.lower() == cue.text[0].lower()
