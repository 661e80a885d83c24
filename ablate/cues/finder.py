"""Finds the cues in texts."""

import copy
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Self

from ablate.cues.cue import Cue
from ablate.cues.extent import aside_around, opens_with_particle
from ablate.cues.lexicon import Lexicon
from ablate.cues.matcher import Match, Matcher
from ablate.cues.removal import can_drop
from ablate.cues.syntax import SUBJECTS, is_negated, neighbour, word_at, word_set
from ablate.text.parser import Parser

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_BATCH = 1024
_OPEN_AN_OBJECT = word_set("the a an his her their my our your its him them me us everyone everybody")
# Words that only say how much of the next word there is, and so can't stay behind when it goes.
_GRADERS = re.compile(
    r"very|so+|too|more|most|less|least|much|far|way|quite|rather|pretty|real|super|just|only|right|even|ever"
    r"|almost|somewhat|(?!not|\w*(?:ing|ful)ly$)\w+ly|(?:amazing|surpris|exceed|shock|agoni[sz]|painful)\w*ly"
)


def protected_spans(text: str, phrases: Sequence[str]) -> list[tuple[int, int]]:
    """Where the phrases stand in `text` as whole words, whatever their case, in order."""
    return sorted(
        {found.span() for phrase in phrases if phrase.strip() for found in _phrase(phrase).finditer(text)}
    )


@lru_cache(maxsize=4096)
def _phrase(phrase: str) -> re.Pattern[str]:
    words = (re.sub("['’]", "['’]", re.escape(word)) for word in phrase.split())
    start, end = (bool(re.match(r"\w", phrase.strip()[index])) for index in (0, -1))
    return re.compile(r"(?<!\w)" * start + r"\s+".join(words) + r"(?!\w)" * end, re.IGNORECASE)


class CueFinder:
    """`categories` are prefixes such as "temporal" or "intensity.degree"; none means all."""

    def __init__(
        self, lexicon: Lexicon, parser: Parser, categories: Sequence[str] = (), protect: Sequence[str] = ()
    ) -> None:
        self.lexicon = lexicon
        self.parser = parser
        self.categories = lexicon.select(categories)
        self.protect = tuple(protect)
        self._matcher = Matcher(lexicon)

    def only(self, categories: Sequence[str]) -> Self:
        """The same finder for other categories of its lexicon."""
        narrowed = copy.copy(self)
        narrowed.categories = self.lexicon.select(categories)
        return narrowed

    def find(
        self, texts: Sequence[str], protected: Sequence[Sequence[str]] | None = None
    ) -> list[tuple[Cue, ...]]:
        """Each text's cues, in order and apart. `protected` adds phrases for each text to `protect`."""
        found = []
        for start in range(0, len(texts), _BATCH):
            for index, doc in enumerate(self.parser.parse(texts[start : start + _BATCH]), start):
                phrases = (*self.protect, *(protected[index] if protected else ()))
                found.append(tuple(self._cues(texts[index], doc, phrases)))
        return found

    def _cues(self, text: str, doc: "Doc", phrases: Sequence[str]) -> Iterator[Cue]:
        protected = _protected_tokens(doc, protected_spans(text, phrases))
        matches = [
            _with_graders(match, doc, protected)
            for match in self._matcher.matches(doc, protected)
            if match.category in self.categories
        ]
        matches = [_without_particle(match, doc) for match in _resolve(matches)]
        matches = _resolve([_with_aside(match, doc, protected) for match in matches])
        in_cue = {index for match in matches if not match.rule.plain for index in match.tokens}
        for match in matches:
            span = doc[match.first : match.last + 1]
            start, end = span.start_char, span.end_char
            yield Cue(start, end, text[start:end], match.category, _plain(match, doc, in_cue))


def _protected_tokens(doc: "Doc", spans: Sequence[tuple[int, int]]) -> list[bool]:
    flags = [False] * len(doc)
    starts = [token.idx for token in doc] if spans else []
    for start, end in spans:
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            flags[index] = True
    return flags


def _with_graders(match: Match, doc: "Doc", protected: Sequence[bool]) -> Match:
    """Takes "very" into "very quickly"."""
    first = match.first
    while first and not protected[first - 1] and _grades(doc[first - 1], match):
        first -= 1
    return replace(match, first=first)


def _with_aside(match: Match, doc: "Doc", protected: Sequence[bool]) -> Match:
    aside = aside_around(doc[match.first : match.last + 1], match.category)
    if aside is None or match.rule.drop != "by_parse" or any(protected[aside.start : aside.end]):
        return match
    return replace(match, first=aside.start, last=aside.end - 1, rule=replace(match.rule, drop="always"))


def _without_particle(match: Match, doc: "Doc") -> Match:
    span = doc[match.first : match.last + 1]
    if match.key == match.first or match.rule.drop != "by_parse" or not opens_with_particle(span):
        return match
    is_free = not is_negated(span.root) and word_at(span[-1], 1) not in ("'s", "of")
    return replace(
        match, first=match.first + 1, rule=replace(match.rule, drop="always" if is_free else "by_parse")
    )


def _grades(token: "Token", match: Match) -> bool:
    if match.rule.plain is not None or token.dep_ != "advmod" or token.head.pos_ in ("VERB", "AUX"):
        return False
    return token.i < token.head.i <= match.last and bool(_GRADERS.fullmatch(token.lower_))


def _resolve(matches: Sequence[Match]) -> list[Match]:
    """Overlapping matches become one cue, named by the longest."""
    resolved: list[Match] = []
    for match in sorted(matches, key=lambda m: (m.first, -m.last, m.rank)):
        if not resolved or match.first > resolved[-1].last:
            resolved.append(match)
        elif match.last > (earlier := resolved[-1]).last:
            longest = max(earlier, match, key=lambda m: m.last - m.first)
            carries_truth = any(m.rule.drop == "never" or m.rule.plain for m in (earlier, match))
            rule = replace(longest.rule, plain=None, drop="never" if carries_truth else "by_parse")
            resolved[-1] = replace(longest, first=earlier.first, last=match.last, rule=rule)
    return resolved


def _plain(match: Match, doc: "Doc", in_cue: set[int]) -> str | None:
    rule = match.rule
    if rule.plain is not None and _is_another_part_of_speech(match, doc, in_cue):
        return None
    if rule.plain is not None and not (rule.plain == "when" and _has_one_clause(doc[match.key])):
        is_participle = any(dependent.dep_ in ("aux", "auxpass") for dependent in doc[match.key].lefts)
        return rule.participle if rule.participle and is_participle else rule.plain
    if rule.drop == "by_parse":
        return "" if can_drop(doc[match.first : match.last + 1], match.category, in_cue) else None
    return "" if rule.drop == "always" else None


def _is_another_part_of_speech(match: Match, doc: "Doc", in_cue: set[int]) -> bool:
    """The plain form of an adjective or noun doesn't fit "was amazing the crowd" or "to perfect it"."""
    word, following = doc[match.key], neighbour(doc[match.key], 1)
    if match.first != match.last or "VERB" in match.rule.tags or not match.category.endswith(".extreme"):
        return False
    if word.tag_ == "VB" and word_at(word, -1) == "to":
        return True
    if following is None or following.i in in_cue or not word.lower_.endswith(("ed", "ing")):
        return False
    has_object = word.pos_ == "VERB" and any(dependent.dep_ == "dobj" for dependent in word.rights)
    opens_object = following.lower_ in _OPEN_AN_OBJECT and following.head.dep_ not in ("nsubj", "npadvmod")
    return has_object or (opens_object and word.lower_.endswith("ing"))


def _has_one_clause(token: "Token") -> bool:
    """ "Next time she will knock" can't become "When she will knock"."""
    has_no_other = sum(word.dep_ in SUBJECTS for word in token.sent) < 2 and token.sent.root.i > token.i + 1
    is_a_command = token.sent.root.tag_ == "VB" and not token.sent.root.n_lefts
    return token.lower_ == "time" and (
        word_at(token, 2) in ("will", "'ll")
        or (has_no_other and not is_a_command and "," not in token.sent.text)
    )
