"""Finds the cues in texts."""

import copy
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Self

lazy from spacy.tokens import Doc, Token

from ablate.batching import sized_batches
from ablate.cues.cue import Cue
from ablate.cues.english import Place, english, is_in
from ablate.cues.lexicon import Lexicon
from ablate.cues.matcher import Match, Matcher
from ablate.text.names import named_spans
from ablate.text.parser import Parser, parse_size
from ablate.text.prose import fixed_spans

_CHARACTERS_AT_ONCE = 100_000  # since parses take far more memory than their texts


def protected_spans(text: str, phrases: Sequence[str]) -> list[tuple[int, int]]:
    """Where the phrases stand in `text` as whole words, whatever their case, in order."""
    patterns = (_phrase(phrase) for phrase in phrases if phrase.strip())
    return sorted({found.span() for pattern in patterns for found in pattern.finditer(text)})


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
        found: list[tuple[Cue, ...]] = []
        for batch in sized_batches(texts, parse_size, _CHARACTERS_AT_ONCE):
            for text, doc in zip(batch, self.parser.parse(batch), strict=True):
                phrases = (*self.protect, *(protected[len(found)] if protected else ()))
                found.append(tuple(self._cues(text, doc, phrases)))
        return found

    def _cues(self, text: str, doc: Doc, phrases: Sequence[str]) -> Iterator[Cue]:
        protected = _flags(doc, [*protected_spans(text, phrases), *fixed_spans(text)])
        named = _flags(doc, named_spans(doc))
        found = (m for m in self._matcher.matches(doc, protected, named) if m.category in self.categories)
        matches = _resolve([_with_graders(match, doc, protected) for match in found])
        in_cue = {index for m in matches if not m.rule.plain for index in range(m.first, m.last + 1)}
        plain_forms = {match.key: match.rule.plain for match in matches}
        for match in matches:
            place = Place(doc[match.first : match.last + 1], in_cue)
            start, end = place.span.start_char, place.span.end_char
            if match.rule.plain is not None:
                form, is_safe = _plain_form(match, place, plain_forms)
            else:
                form, is_safe = _deletion(match, place, named[match.key])
            plain, suggestion = (form, None) if is_safe else (None, form)
            keep_meaning = match.rule.ablation != "remove"
            yield Cue(start, end, text[start:end], match.category, plain, suggestion, keep_meaning)


def _flags(doc: Doc, spans: Sequence[tuple[int, int]]) -> list[bool]:
    """For each token, whether one of the spans touches it."""
    flags = [False] * len(doc)
    starts = [token.idx for token in doc] if spans else []
    for start, end in spans:
        for index in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            flags[index] = True
    return flags


def _with_graders(match: Match, doc: Doc, protected: Sequence[bool]) -> Match:
    """Takes "very" into "very quickly"."""
    first = match.first
    while first and not protected[first - 1] and _grades(doc[first - 1], match):
        first -= 1
    return replace(match, first=first)


def _grades(token: Token, match: Match) -> bool:
    if match.rule.plain is not None or token.dep_ != "advmod" or token.head.pos_ in ("VERB", "AUX"):
        return False
    return token.i < token.head.i <= match.last and is_in(token, "@grader")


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


def _plain_form(match: Match, place: Place, plain_forms: Mapping[int, str | None]) -> tuple[str | None, bool]:
    """The plain form as it would stand here, and whether it surely fits."""
    rule, key = match.rule, place.span.doc[match.key]
    if not rule.is_verb and place.is_any(english().used_as_verb):
        return rule.plain, False
    is_participle = any(dependent.dep_ in ("aux", "auxpass") for dependent in key.lefts)
    form = rule.participle if rule.participle and is_participle else rule.plain
    # "Good and excellent" would become "good and good".
    conjuncts = (word for word in key.conjuncts if word.pos_ != "VERB")
    is_doubled = any(plain_forms.get(word.i, word.lower_) == form for word in conjuncts)
    if rule.ablation == "replace":  # "his" and "her" would both become "their"
        is_doubled |= any(plain_forms.get(w.i) == form and w.lower_ != key.lower_ for w in key.sent)
    return form, not is_doubled and not place.is_any(english().plain_form_in_doubt)


def _deletion(match: Match, place: Place, is_in_name: bool) -> tuple[str | None, bool]:
    """An empty form if deleting the cue may be tried, and whether that is surely right."""
    rule, span = match.rule, place.span
    is_negation = is_in(span[0], "@negation") or is_in(span[-1], "@negation")
    is_negation |= len(span) == 1 and is_in(span[0], "@reversal")
    must_stay = rule.drop == "never" or rule.ablation != "remove" or is_negation or is_in_name
    if must_stay or place.is_any(english().inside_a_word):
        return None, False
    obstacles = (*english().leaves_a_gap, *english().in_doubt)
    return "", rule.drop == "always" or (place.is_any(english().can_go) and not place.is_any(obstacles))
