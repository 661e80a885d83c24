"""Finds a text's paragraphs, headings, list items and table cells, with a Markdown parser."""

import re
from functools import cache

lazy from markdown_it import MarkdownIt
lazy from markdown_it.rules_block import StateBlock

from ablate.text.marks import Span

# What the parser would take out or change, which would move the offsets.
_ALTERED = re.compile(r"\r\n?|\0|\\\|")
_SAME_LENGTH = {"\r\n": " \n", "\r": "\n", "\0": "?", "\\|": "??"}
_LINES_JUDGED = 50  # at a time, which keeps the time linear
_CODE_SIGN = re.compile(r" [-+*/=!<>:]?= |\w\((?!s\))|[{}] *$|\); *$|^\s*(?:#[ !]|//|\$ |>>> )", re.MULTILINE)
_SENTENCE_SIGN = re.compile(r"\A\W*(?:[A-Z](?![A-Z])|\d+[.)] )|\A\s*[-*+•] |[\w)][.!?…]['\"’”)*]*\s*\Z")


def prose_blocks(text: str) -> list[list[Span]]:
    """Each block's lines. All else is white space, a block of code, or a mark such as a bullet."""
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
