"""Every place in a parse where a lexicon's rule applies."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

lazy from spacy.tokens import Doc, Token

from ablate.batching import grouped
from ablate.cues.lexicon import Lexicon, Rule
from ablate.cues.pattern import WORD, Word
from ablate.cues.syntax import described


@dataclass(frozen=True)
class Match:
    first: int
    last: int
    """Token indices; both are inside the match."""
    key: int
    category: str
    rule: Rule
    rank: int


class Matcher:
    def __init__(self, lexicon: Lexicon) -> None:
        ranked = list(enumerate(lexicon.rules))
        self._by_word = grouped((w, (rank, rule)) for rank, rule in ranked for w in rule.pattern.key.words)
        self._by_shape = [(rank, rule) for rank, rule in ranked if rule.pattern.key.shapes]
        self._shapes = {shape for _, rule in self._by_shape for shape in rule.pattern.key.shapes}
        self._rules_for = lru_cache(maxsize=1 << 16)(self._look_up)

    def _look_up(self, text: str) -> list[tuple[int, Rule]]:
        found = dict(self._by_word.get(text, ()))
        if shapes := {shape for shape in self._shapes if shape.fullmatch(text)}:
            found |= {rank: r for rank, r in self._by_shape if not shapes.isdisjoint(r.pattern.key.shapes)}
        return sorted(found.items())

    def matches(self, doc: Doc, protected: Sequence[bool], named: Sequence[bool]) -> list[Match]:
        """The flags are by token. A word keeps its longest reading in each family of cues."""
        words, spans = _words(doc, protected)
        best: dict[tuple[int, str], Match] = {}
        excepted: set[tuple[str, int]] = set()
        for index, word in enumerate(words):
            if word.protected:
                continue
            for rank, rule in self._rules_for(word.text):
                has_tag = not rule.tags or not rule.tags.isdisjoint(word.tags)
                if has_tag and (found := rule.pattern.match(words, index)):
                    (first, _, starts, _), (_, last, _, ends) = spans[found[0]], spans[found[1]]
                    key = spans[index][0]
                    if rule.category is None:
                        excepted.update((rule.source, token) for token in range(first, last + 1))
                    elif starts and ends and (rule.in_names or not named[key]) and _applies(rule, doc[key]):
                        place = key, rule.category.partition(".")[0]
                        if place not in best or last - first > best[place].last - best[place].first:
                            best[place] = Match(first, last, key, rule.category, rule, rank)
        return [match for match in best.values() if (match.rule.source, match.key) not in excepted]


def _words(doc: Doc, protected: Sequence[bool]) -> tuple[list[Word], list[tuple[int, int, bool, bool]]]:
    """The words; and for each its first and last token, and whether a cue may start and end with it."""
    text, words, spans = doc.text, [], []
    tokens = [(token.idx, token.idx + len(token), (token.pos_, token.tag_)) for token in doc]
    first = 0
    for start, end in _word_offsets(text):
        while tokens[first][1] <= start:
            first += 1
        last = first
        while tokens[last][1] < end:
            last += 1
        tags = (*tokens[first][2], "WORD") if text[end - 1].isalnum() else tokens[first][2]
        words.append(Word(text[start:end].lower(), tags, protected[first] or protected[last]))
        starts = tokens[first][0] == start and not _is_joined(text, start - 1, -1)
        spans.append((first, last, starts, tokens[last][1] == end and not _is_joined(text, end, 1)))
    return words, spans


def _word_offsets(text: str) -> Iterator[tuple[int, int]]:
    """A blank line or a tag counts as a word, so that no cue reaches across it."""
    end = 0
    for word in WORD.finditer(text):
        if word.start() - end > 2 or text.count("\n", end, word.start()) > 1:
            yield end + 1, word.start()
        yield word.span()
        end = word.end()


def _is_joined(text: str, at: int, step: int) -> bool:
    """Whether a hyphen at `at` joins on another word, as in "long-haired"."""
    return 0 < at < len(text) - 1 and text[at] == "-" and text[at + step].isalpha()


def _applies(rule: Rule, key: Token) -> bool:
    if rule.roles and key.dep_.lower() not in rule.roles:
        return False
    if not (rule.of or rule.not_of):
        return True
    target = described(key)
    forms = [Word(form.lower(), (target.pos_, target.tag_)) for form in (target.text, target.lemma_)]
    is_excluded = rule.not_of and any(map(rule.not_of.accepts, forms))
    return not is_excluded and (not rule.of or any(map(rule.of.accepts, forms)))
