"""Tells prose, which may be edited, from the code and markup around it."""

import html
import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

lazy from markdown_it import MarkdownIt
lazy from markdown_it.rules_block import StateBlock

from ablate.text.edits import Span, overwrite
from ablate.text.inline import Mark, Pair, Role, inline_marks

BREAK = "\t"
"""What stands for a mark that ends a sentence."""

_MAY_HOLD_MARKS = re.compile(
    r"[`*_~#@<>&\[\]{|$%\\/•]|\w\.[a-z]|\(\)|--|(?:^|\r)(?:[ \t]|[-+=]|\d+[.)])", re.MULTILINE
)
# These may hold blank lines, so they are taken out before the text is cut into blocks.
_HTML_BLOCK = re.compile(
    r"(?<!`)(?:<!--(?:(?!<!--).)*?-->|<(pre|script|style)\b(?:(?!<\1\b).)*?</\1>)", re.DOTALL | re.IGNORECASE
)
_SOLID = re.compile(r"\S(?:.*\S)?", re.DOTALL)
# What the Markdown parser would take out or change, which would move the offsets.
_ALTERED = re.compile(r"\r\n?|\0|\\\|")
_SAME_LENGTH = {"\r\n": " \n", "\r": "\n", "\0": "?", "\\|": "??"}
_LINES_JUDGED = 50  # at a time, which keeps the time linear
_CODE_SIGN = re.compile(r" [-+*/=!<>:]?= |\w\((?!s\))|[{}] *$|\); *$|^\s*(?:#[ !]|//|\$ |>>> )", re.MULTILINE)
_SENTENCE_SIGN = re.compile(r"\A\W*(?:[A-Z](?![A-Z])|\d+[.)] )|\A\s*[-*+•] |[\w)][.!?…]['\"’”)*]*\s*\Z")


@dataclass(frozen=True)
class Markup:
    marks: tuple[Mark, ...] = ()
    """In order and apart."""
    pairs: tuple[Pair, ...] = ()
    block_ends: tuple[int, ...] = ()


def fixed_spans(text: str) -> list[Span]:
    """What must come through a rewrite byte for byte, in order. `text` may also be a single sentence."""
    return [(mark.start, mark.end) for mark in read_markup(text).marks if mark.is_fixed]


def read_markup(text: str) -> Markup:
    if not _MAY_HOLD_MARKS.search(text):
        return Markup()
    source = _HTML_BLOCK.sub(lambda found: "<p" + " " * (len(found[0]) - 3) + ">", text)
    blocks = _prose_blocks(source)
    between = [(0, 0), *((lines[0][0], lines[-1][1]) for lines in blocks), (len(text), len(text))]
    outer = _marks_between(source, between, "break")
    margins = [mark for lines in blocks for mark in _marks_between(source, lines, "silent")]
    source = overwrite(source, [(mark.start, " " * (mark.end - mark.start)) for mark in margins])
    marks, pairs = [*outer, *margins], []
    for start, end in between[1:-1]:
        inner_marks, inner_pairs = inline_marks(source, start, end)
        marks += inner_marks
        pairs += inner_pairs
    apart: list[Mark] = []
    for mark in sorted(marks):
        if not apart or mark.start >= apart[-1].end:  # code can run over a margin
            apart.append(mark)
    return Markup(tuple(apart), tuple(pairs), tuple(end for _, end in between[1:-2]))


def _marks_between(text: str, spans: list[Span], role: Role) -> list[Mark]:
    gaps = (_SOLID.search(text, end, start) for (_, end), (start, _) in pairwise(spans))
    return [Mark(*gap.span(), role) for gap in gaps if gap]


def without_markup(text: str, markup: Markup) -> str:
    """The same length as `text`, with a made-up word for each noun and white space for other marks."""
    ends = [(end, BREAK) for end in markup.block_ends]
    return overwrite(text, [*ends, *((mark.start, _stand_in(text, mark)) for mark in markup.marks)])


def _stand_in(text: str, mark: Mark) -> str:
    length = mark.end - mark.start
    if mark.role == "entity":
        return html.unescape(text[mark.start : mark.end]).ljust(length)
    return {"noun": "x", "break": BREAK}.get(mark.role, " ") * length


def _prose_blocks(text: str) -> list[list[Span]]:
    """The lines of each paragraph, heading, item or cell. All else is space, code or a mark like a bullet."""
    source = _ALTERED.sub(lambda found: _SAME_LENGTH[found[0]], text)
    line_starts = [0, *(found.end() for found in re.finditer("\n", source))]
    blocks, position = [], 0
    for token in _markdown().parse(source):
        if token.type == "inline" and token.map and token.content.strip():
            position = max(position, line_starts[token.map[0]])
            lines = []
            for line in filter(None, map(str.strip, token.content.split("\n"))):
                start = source.index(line, position)
                position = start + len(line)
                lines.append((start, position))
            blocks.append(lines)
    return blocks


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("table").disable(["code", "html_block", "reference", "inline"])
    parser.block.ruler.before("table", "indented_code", _indented_code)
    return parser


def _indented_code(state: StateBlock, first: int, stop: int, _silent: bool) -> bool:
    """Markdown takes any indented block for code, but people also indent their paragraphs."""
    last = first
    while (
        last < min(stop, first + _LINES_JUDGED)
        and not state.isEmpty(last)
        and state.sCount[last] - state.blkIndent >= 4
    ):
        last += 1
    if last == first:
        return False
    lines = state.getLines(first, last, state.blkIndent, False)
    stands_apart = first > 0 and (last == stop or state.isEmpty(last) or last == first + _LINES_JUDGED)
    is_code = bool(_CODE_SIGN.search(lines)) or (stands_apart and not _SENTENCE_SIGN.search(lines))
    if is_code:
        state.line = last
    return is_code
