"""Takes words out or swaps them, and mends the spaces, punctuation, articles and capitals nearby."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import groupby

from ablate.text.edits import Edit, Span, apply_edits, overwrite
from ablate.text.inflect import WORDS, compare, takes_an
from ablate.text.prose import BREAK, fixed_spans, read_markup

_FIXED = "\ufffc"  # stands for each character of code, an address and the like
_REACH = 80  # characters looked at on either side
_SPACE = r"[ \u00a0]*+(?:(?<!\n)\r?\n(?!\s*\n|\s*\Z)[ \u00a0]*+)?"  # a wrapped line goes on
_SEPARATOR = r"[,;:]|[–—]|-{2,}|(?<!\S)-(?!\S)"
_AFTER = re.compile(rf"(?P<near>{_SPACE})(?:(?P<mark>{_SEPARATOR})(?P<far>{_SPACE}))?")
# Read backwards.
_BEFORE = re.compile(_AFTER.pattern.replace(r"\r?\n", r"\n\r?"))
_WORD = re.compile(r"[\s\"'“‘(\[]*([\w\ufffc][\w\ufffc'’-]*)")
_LAST_WORD = re.compile(r"(?<![\w'’-])([\w'’-]+)[\s\"'“‘(]*\Z")
_OPENING = re.compile(r"(?:\A|\t|\n\s*\n|[.!?…][\"'”’)]*\s|[;:(\[“‘]|(?<![^\s(])[\"'])\s*\Z")
_CLOSING = re.compile(r"[.!?…;:)\]”’\t\r\n]|[\"'](?!\w)|\Z")
_STOP = re.compile(rf"[.!?…]+{_SPACE}")
_ENDS_SENTENCE = re.compile(r"[\"'”’)]*(?:\s*\Z|\s+[A-Z]|\s*[\t\n])")
_BRACKETS = ("()", "[]", '""', "“”", "‘’")


def delete(text: str, spans: Iterable[Span]) -> list[Edit]:
    """A span stays if it holds anything fixed, or is all that a link or an HTML element holds."""
    draft = _Draft(text)
    places: list[Span] = []
    for start, end in sorted(place for span in spans if (place := draft.place(*span))):
        if places and not draft.seen[places[-1][1] : start].strip(" ,\n\r\u00a0"):
            first, last = places.pop()
            start, end = first, max(last, end)
        places.append((start, end))
    for start, end in places:
        _delete(draft, start, end)
    return draft.edits()


def substitute(text: str, start: int, end: int, words: str) -> list[Edit]:
    """Puts `words` in place of `text[start:end]`, in its case and after the right article."""
    draft = _Draft(text)
    if not (place := draft.place(start, end)):
        return []
    start, end = place
    before = draft.word_before(start)
    if before and (degree := before[1].lower()) in WORDS["degrees"] and " " not in compare(words, degree):
        start, words = before.start(), compare(words, degree)
    if (old := draft.seen[start:end]).isupper() and len(old) > 1:
        words = words.upper()
    elif old[:1].isupper():
        words = words[:1].upper() + words[1:]
    if draft.replace(start, end, words):
        _mend_article(draft, start, words)
    return draft.edits()


def _delete(draft: _Draft, start: int, end: int) -> None:
    seen = draft.seen
    was_capital = seen[start].isupper()
    if start and seen[start - 1] + seen[end : end + 1] in _BRACKETS:
        start, end = start - 1, end + 1
    elif re.match(r"-\w", seen[end : end + 2]):
        end += 1
    elif re.fullmatch(r"\w-", seen[max(start - 2, 0) : start]):
        start -= 1
    behind = seen[max(start - _REACH, 0) : start]
    opens = bool(_OPENING.search(behind)) or (was_capital and behind.rstrip(" ").endswith("\n"))
    if not opens and seen[end - 1] == "." and _ENDS_SENTENCE.match(seen, end):
        end -= 1  # the stop of "p.m." also ends the sentence
    before, after = _BEFORE.match(behind[::-1]), _AFTER.match(seen, end)
    assert before and after
    if opens:
        first, last, space = start, after.end(), ""
        if (stop := _STOP.match(seen, last)) and not behind.rstrip().endswith((";", ":")):
            last = stop.end()
        if _CLOSING.match(seen, last):
            first -= len(before["near"])
    else:
        drops_before, drops_after = _separators_to_drop(draft, start, before, after)
        first = start - (before.end() if drops_before else before.end("near"))
        last = after.end() if drops_after else after.end("near")
        left = before["far" if drops_before else "near"][::-1]
        right = after["far" if drops_after else "near"]
        space = right if "\n" in right else before["near"][::-1] or left
        if not _WORD.match(seen, last):
            space = right if space else ""
        elif drops_before and drops_after:
            space = space or " "
        if not right and _CLOSING.match(seen, last):
            space = ""
    following = _WORD.match(seen, last)
    if draft.replace(first, last, space) and following:
        word, at = following[1], draft.offsets[following.start(1)]
        if not opens:
            _mend_article(draft, first, draft.text[at : at + _REACH].lstrip("`#@"))
        elif was_capital and word.islower() and word[0] != _FIXED:
            draft.changes.setdefault(at, word[0].upper())


def _separators_to_drop(
    draft: _Draft, start: int, before: re.Match[str], after: re.Match[str]
) -> tuple[bool, bool]:
    """Whether the comma or dash before the deleted words goes with them, and the one after."""
    earlier, later = draft.word_before(start - before.end()), _WORD.match(draft.seen, after.end())
    previous, following = (found[1].lower() if found else "" for found in (earlier, later))
    if not before["mark"]:
        return False, after["mark"] == "," and previous in WORDS["leading"]
    if not after["mark"]:
        return bool(_CLOSING.match(draft.seen, after.end())), False
    if before["mark"] != after["mark"]:
        return after["mark"] != ",", after["mark"] == ","
    binds = previous in WORDS["leading"] or previous in WORDS["before_aside"]
    return True, binds or following not in WORDS["after_comma"]


def _mend_article(draft: _Draft, start: int, word: str) -> None:
    found = draft.word_before(start)
    if not found or found[1].lower() not in WORDS["articles"] or not word[:1].isalnum():
        return
    earlier = draft.seen[max(found.start() - _REACH, 0) : found.start()]
    if found[1] == "A" and not _OPENING.search(earlier) and not earlier.isupper():
        return  # "plan A"
    is_shouted = found[1].isupper() and word.split()[0].isupper() and not word[:2].isdigit() and len(word) > 3
    if (len(found[1]) == 2) != takes_an(word):
        ending = ("N" if is_shouted else "n") * takes_an(word)
        draft.changes.setdefault(draft.offsets[found.start()], found[1][0] + ending)
        if not ending:
            draft.changes[draft.offsets[found.end(1) - 1]] = ""


class _Draft:
    """A text as a reader sees it, without emphasis and link marks, and the changes to its characters."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.changes: dict[int, str] = {}
        markup = read_markup(text)
        self._pairs = markup.pairs
        self._unseen = [mark for mark in markup.marks if not mark.is_seen]
        self._fixed = [mark for mark in markup.marks if mark.is_fixed]
        hidden = {offset for mark in self._unseen for offset in range(mark.start, mark.end)}
        covers = [
            (m.start, (BREAK if m.role == "break" else _FIXED) * (m.end - m.start)) for m in self._fixed
        ]
        covered = overwrite(text, [*((end, BREAK) for end in markup.block_ends), *covers])
        self.offsets = [offset for offset in range(len(text)) if offset not in hidden]
        self.seen = "".join(covered[offset] for offset in self.offsets)

    def place(self, start: int, end: int) -> Span | None:
        """Where a span of the text is in `seen`, less white space at its ends. None if it is fixed."""
        first, last = bisect_left(self.offsets, start), bisect_left(self.offsets, end)
        words = self.seen[first:last]
        if not words.strip() or any(mark.start < end and start < mark.end for mark in self._fixed):
            return None
        return last - len(words.lstrip()), first + len(words.rstrip())

    def word_before(self, position: int) -> re.Match[str] | None:
        return _LAST_WORD.search(self.seen, max(position - _REACH, 0), position)

    def replace(self, first: int, last: int, new: str) -> bool:
        """Replaces `seen[first:last]`. False, and no change, if a link or an element would be left empty."""
        start = self.offsets[first - 1] + 1 if first else 0
        end = self.offsets[last] if last < len(self.offsets) else len(self.text)
        old = self.offsets[first:last]
        is_word = bool(new.strip())
        emptied = [
            mark
            for opening, closing in self._pairs
            if start <= opening.start and closing.end <= end
            if not (is_word and opening.end <= old[0] and old[-1] < closing.start)
            for mark in (opening, closing)
        ]
        if any(mark.is_fixed for mark in emptied):
            return False
        kept = [mark for mark in self._unseen if start <= mark.start < end and mark not in emptied]
        # Marks hug their words: a space goes outside them, and a word inside.
        leading = [mark.end for mark in kept if (mark.role == "opening") == is_word]
        room = [offset for offset in old if offset >= max(leading, default=0)] or old
        gone = [*old, *(offset for mark in emptied for offset in range(mark.start, mark.end))]
        self.changes |= dict.fromkeys(gone, "")
        self.changes[next((offset for offset in room if self.text[offset] == new), room[0])] = new
        return True

    def edits(self) -> list[Edit]:
        """None at all if they would make or unmake markup, as when a line comes to start with a dash."""
        changed = sorted(offset for offset, new in self.changes.items() if new != self.text[offset])
        edits = []
        for _, run in groupby(enumerate(changed), key=lambda counted: counted[1] - counted[0]):
            offsets = [offset for _, offset in run]
            edits.append(Edit(offsets[0], offsets[-1] + 1, "".join(self.changes[i] for i in offsets)))
        result = apply_edits(self.text, edits)
        before = [self.text[mark.start : mark.end] for mark in self._fixed]
        return edits if [result[start:end] for start, end in fixed_spans(result)] == before else []
