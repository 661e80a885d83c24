"""Takes words out or swaps them, and mends the articles, commas and capitals around the place."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ablate.cues.cue import Cue
from ablate.cues.removal import with_conjunction
from ablate.cues.syntax import SUBJECTS, neighbour, opens_sentence, word_at
from ablate.text.edits import Edit
from ablate.text.inflect import compare, takes_an
from ablate.text.parser import MARKUP

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_LOOK_BACK = 80  # characters
_CLAUSE = 40  # tokens
_FILLER = rf"(?:{MARKUP.pattern}|[\s\"'“‘(*_])*"
_ARTICLE = re.compile(rf"(?<![\w'’-])(an?)\s{_FILLER}$", re.IGNORECASE)
_DEGREE = re.compile(r"\b(more|most) $", re.IGNORECASE)
_NEXT_WORD = re.compile(rf"{_FILLER}(?P<word>\w[\w-]*)")
_TOGETHER = re.compile(r"(?:At|In) (?:the|that) (?:very )?same (?:moment|instant|second)\b|Simultaneously")
_LINKS = ("and", "but", "so", "or", "yet", "that", "because", "when", "if", "as", "although", "until")


def substitute(text: str, start: int, end: int, words: str) -> list[Edit]:
    """Puts `words` in place of `text[start:end]`, in its case and after the right article."""
    if (degree := _DEGREE.search(text, max(start - _LOOK_BACK, 0), start)) and words.isalpha():
        start, words = degree.start(), compare(words, degree[1].lower())
    return [*_article(text, start, words), Edit(start, end, in_case_of(text[start:end], words))]


def can_apply(text: str, edits: Sequence[Edit]) -> bool:
    """Whether the edits keep clear of each other and of tags, which a poor parse can prevent."""
    bounds = [bound for edit in sorted(edits) for bound in (edit.start, edit.end)]
    return bounds == sorted(bounds) and not any(MARKUP.search(text, edit.start, edit.end) for edit in edits)


def in_case_of(model: str, words: str) -> str:
    if model.isupper() and len(model) > 1:
        return words.upper()
    return words[:1].upper() + words[1:] if model[:1].isupper() else words


def with_article(words: str) -> str:
    return f"{'an' if takes_an(words) else 'a'} {words}"


def drop(text: str, doc: "Doc", cues: Sequence[Cue]) -> list[Edit]:
    """Cues that touch go as one, so that the place is mended once."""
    spans: list[Span] = []
    for cue in cues:
        span = doc.char_span(cue.start, cue.end, alignment_mode="contract")
        if span is None or (span.start_char, span.end_char) != (cue.start, cue.end):
            continue
        span = with_conjunction(span)
        if spans and _go_as_one(text[spans[-1].end_char : span.start_char], span):
            span = doc[spans.pop().start : span.end]
        spans.append(span)
    edits: list[Edit] = []
    for span in spans:
        new = drop_span(text, span)
        if can_apply(text, [*edits[-1:], *new]):
            edits += new
    return edits


def _go_as_one(gap: str, second: "Span") -> bool:
    """In "shook it briefly, then left", the "then" must become "and" by itself."""
    touch = re.fullmatch(r"[\s,]*", gap) is not None
    return touch and not ("," in gap and _joins_two_events(second, second[0].nbor(-1)))


def drop_span(text: str, span: "Span") -> list[Edit]:
    start, end = span.start_char, span.end_char
    before, after = neighbour(span[0], -1), neighbour(span[-1], 1)
    if text[end : end + 1] == "-" and text[end + 1 : end + 2].isalpha():
        end += 1
    if before is not None and after is not None and before.text + after.text in ("()", "[]", "——", "--"):
        return [_cut(text, before.idx, after.idx + 1)]
    if _starts_clause(span[0]):
        return _drop_opening(text, start, end)
    assert before is not None
    if _joins_two_events(span, before):
        shares_subject = after is not None and after.pos_ in ("VERB", "AUX")
        if before.text == "," and shares_subject and not text[before.idx + 1 : start].strip():
            return [Edit(before.idx, end, " and")]
        return [Edit(start, end + (after is not None and after.text == ","), "and")]
    comma_before = before.text == "," and not text[before.idx + 1 : start].strip()
    if after is not None and after.text == "," and not text[end : after.idx].strip():
        if comma_before:
            start, end = (
                before.idx,
                after.idx + (span[0].lower_ == "which" or _commas_were_the_cues(before, after)),
            )
        elif before.lower_ in _LINKS and before.pos_ in ("CCONJ", "SCONJ", "ADV"):
            end = after.idx + 1
    elif comma_before and (after is None or after.text[0] in ".!?;:)"):
        start = before.idx
    if span[-1].text.endswith(".") and (after is None or after.text in "\"'"):
        end -= 1  # the stop of "p.m." also ended the sentence
    following = _NEXT_WORD.match(text, end)
    return [*(_article(text, start, following["word"]) if following else ()), _cut(text, start, end)]


def _cut(text: str, start: int, end: int) -> Edit:
    """Takes the spaces on one side too: those before it, unless a word follows without a space."""
    first, last = start, end
    while first and text[first - 1] in " \u00a0":
        first -= 1
    if text[end : end + 1].isalnum():
        return Edit(start, end, "")
    while first == start and text[start] != "," and text[last : last + 1] in (" ", "\u00a0"):
        last += 1
    return Edit(first, last, "")


def _starts_clause(token: "Token") -> bool:
    before = neighbour(token, -1)
    if before is None or (token.is_title and opens_sentence(token)):
        return True
    opens = before.text in "\"'([" and not before.whitespace_
    return opens or before.text in ";:" or (before.text in ".!?" and bool(before.whitespace_))


def _drop_opening(text: str, start: int, end: int) -> list[Edit]:
    gap = re.compile(r"[ \u00a0]*(?:,|:|[-–—]+(?= )|—|\.\.\.)?[ \u00a0]*").match(text, end)
    end = gap.end() if gap else end
    if text.startswith("though,", end):
        return [Edit(start, end + len("though"), in_case_of(text[start], "however"))]
    if not start and _TOGETHER.match(text):  # what happens together stays joined
        return [Edit(start, end, "And ")]
    edits = [Edit(start, end, "")]
    following = _NEXT_WORD.match(text, end)
    if following and text[start].isupper() and (word := following["word"]).islower():
        at = following.end() - len(word)
        edits.append(Edit(at, at + 1, word[0].upper()))
    return edits


def _joins_two_events(span: "Span", before: "Token") -> bool:
    """In "She ate, then left" the cue does the work of "and"."""
    earlier, later = (
        span.doc[max(span.start - _CLAUSE, 0) : span.start],
        span.doc[span.end : span.end + _CLAUSE],
    )
    if span[0].lower_ != "then" or not len(later) or not any(t.pos_ in ("VERB", "AUX") for t in earlier):
        return False
    if any(token.lower_ in ("if", "when", "since", "once", "because", "after") for token in earlier):
        return False
    if before.text == ",":
        list_goes_on = any(token.lower_ == "and" and word_at(token, -1) == "," for token in later)
        return not list_goes_on and later[0].pos_ != "ADP"
    ends_a_clause = before.dep_ in ("dobj", "pobj", "prt", "acomp", "advmod") or before.pos_ == "VERB"
    is_in_subject = any(token.dep_ in SUBJECTS for token in before.ancestors)
    return ends_a_clause and not is_in_subject and later[0].pos_ == "VERB" and before.lower_ not in _LINKS


def _commas_were_the_cues(before: "Token", after: "Token") -> bool:
    """Whether both commas only set off the cue, as in "and, for once, smiled"."""
    previous, following = neighbour(before, -1), neighbour(after, 1)
    if previous is None or following is None:
        return False
    return previous.pos_ in ("CCONJ", "SCONJ", "AUX") or previous.dep_ in ("nsubj", "nsubjpass")


def _article(text: str, start: int, word: str) -> list[Edit]:
    found = _ARTICLE.search(text, max(start - _LOOK_BACK, 0), start)
    if not found or word in _LINKS:
        return []
    article = found[1][0] + ("N" if word.isupper() and found[1].isupper() else "n") * takes_an(word)
    return [] if article == found[1] else [Edit(*found.span(1), article)]
