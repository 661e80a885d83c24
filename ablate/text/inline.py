"""Finds the marks inside one block of prose."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Literal

lazy from markdown_it import MarkdownIt

from ablate.text.edits import overwrite

_FILE_ENDINGS = (
    "com|org|net|edu|gov|io|co\\.uk|py|js|ts|java|cpp|rs|rb|php|sh|html?|css|jsonl?|ya?ml|toml|xml|ini|cfg|conf"
    "|txt|md|csv|tsv|log|pdf|docx?|xlsx?|png|jpe?g|gif|svg|mp[34]|zip|gz|exe"
)
_TO_ADDRESS_END = r"(?:(?:[^\s<>()\[\]\"`|]|\([^\s()]*\))*(?:[\w/=#](?<!_)|\([^\s()]*\)))"
_TARGET = r"\((?:[^\s()]|\([^\s()]*\)){0,2000}+(?: +\"[^\"\n]{0,300}\")?\)"
_NOUNS = (
    # Code. A backtick also serves as an apostrophe, and in ``quotation marks''.
    r"(?<![\w`])(?P<ticks>`{1,9}+)(?:(?!''(?:\s|$))[\s\S]){1,2000}?(?<!`)(?P=ticks)(?!`)",
    r"(?<![\w.])[A-Za-z][\w.]*+\(\)|(?<![^\s*])--[a-z][\w-]*+(?<!-)",
    # Addresses and paths.
    rf"<[a-z]+:[^\s<>]+>|(?<![^\W_])(?:[a-z]{{2,12}}://|www\.|mailto:){_TO_ADDRESS_END}",
    r"(?<![\w.+-])[\w.+-]++@[\w-]+(?:\.[\w-]+)+",
    rf"(?<![^\s(\"'“‘*])(?:~/|\.\.?/|/(?=[\w.-]+/\w)|[A-Z]:\\){_TO_ADDRESS_END}",
    rf"(?<![\w./\\-])(?:[\w-]++[./\\])+(?<=\.)(?:{_FILE_ENDINGS})\b(?:/{_TO_ADDRESS_END})?",
    rf"!\[[^\[\]]*\]{_TARGET}",
    # Hashtags, handles, and words such as snake_case or f**k.
    r"(?<![\w&])(?:#\d*+[^\W\d]|@\w)\w*",
    r"(?<![^\W_])[^\W_]++(?:[_*]++[^\W_]++)+",
    # Blanks and slots.
    r"(?<![\w.,!?*)\"”])_++(?![\w*(\"“\[`])|_{3,}|\$?\{\{[^{}]*\}\}|\$?\{[^{}]*\}|(?<!\w)%(?:\(\w+\))?[sd]\b",
    # Mathematics. Prices are not: "$5 or $6".
    r"\$\$[^$]+\$\$|(?<![\w$])\$(?![\s$]|[\d.,]+ +[A-Za-z]{2})[^$\n]+(?<!\s)\$(?!\w)",
    r"\\\(.{1,500}?\\\)|\\\[[\s\S]{1,1000}?\\\]|\\begin\{[\s\S]{1,2000}?\\end\{[\w*]+\}|\\[A-Za-z]+(?:\{[^{}]*\})+",
)
_MARK = re.compile(
    "|".join(
        (
            r"(?P<escape>\\[*_`$#|])",
            r"(?P<element><(?P<verbatim>code|kbd|samp|tt)\b[\s\S]{1,2000}?</(?P=verbatim)>)",
            r"(?P<break>\|+|(?:\\n)+(?![a-z])|^•|^\[[ xX]\]|^\[[^\[\]\n]+\]:(?= +\S*[/#]))",
            rf"(?P<noun>{'|'.join(_NOUNS)})",
            r"(?P<tag></?(?P<name>[A-Za-z][\w:-]*+)(?:\s+[\w:-]+=[^<>]{0,2000})?\s*/?>|<\|\w+\|>)",
            r"(?P<entity>&(?:[A-Za-z]{2,8}|#\d{1,7}|#x[0-9A-Fa-f]{1,6});)",
            rf"(?P<opening>(?<![\w\]])\[(?=[^\[\]]+\](?:{_TARGET}|(?<!\d\])\[\w+\])))",
            rf"(?P<closing>\](?:{_TARGET}|\[\w+\]))",
            r"(?P<silent>\[\^?\d[\d, –-]*\])",
            r"(?P<label>\[[^\s\[\]]+(?: [^\s\[\]]+){0,2}\])",
        )
    ),
    re.MULTILINE,
)
_BREAKING_TAG = re.compile(r"br|hr|p|div|[uod]l|li|d[dt]|table|t[rdh]|h\d|blockquote|title|body|html", re.I)
_SENTENCE_START = re.compile(r" +[A-Z]")

Role = Literal["noun", "break", "entity", "silent", "opening", "closing"]


@dataclass(frozen=True, order=True)
class Mark:
    """A reader takes it for a noun, the end of a sentence or one character, or else passes over it."""

    start: int
    end: int
    role: Role
    is_fixed: bool = True
    """Only emphasis marks are not: they go when their words go."""

    @property
    def is_seen(self) -> bool:
        return self.role in ("noun", "break", "entity")


Pair = tuple[Mark, Mark]


def inline_marks(text: str, start: int, end: int) -> tuple[list[Mark], list[Pair]]:
    """The marks in `text[start:end]`, and which of them open and close a link, element or emphasis."""
    block = text[start:end]
    marks: list[Mark] = []
    pairs: list[Pair] = []
    opened: dict[str, list[int]] = defaultdict(list)
    for found in _MARK.finditer(block):
        mark = Mark(start + found.start(), start + found.end(), _role(found))
        name = (found["name"] or "").lower()
        if mark.role == "opening":
            opened[name].append(len(marks))
        elif mark.role == "closing" and opened[name]:
            pairs.append((marks[opened[name].pop()], mark))
        marks.append(mark)
    for index in (index for unclosed in opened.values() for index in unclosed):
        if text[marks[index].start + 1 : marks[index].end - 1].isalpha():  # a blank, such as <mask>
            marks[index] = Mark(marks[index].start, marks[index].end, "noun")
    if re.search("[*_~]", block):
        masked = [(m.start - start, ("x" if m.role == "noun" else '"') * (m.end - m.start)) for m in marks]
        emphases = _emphases(overwrite(block, masked), start)
        pairs += emphases
        marks += [mark for pair in emphases for mark in pair]
    return marks, pairs


def _role(found: re.Match[str]) -> Role:
    match found.lastgroup:
        case "tag" if not found["name"] or _BREAKING_TAG.fullmatch(found["name"]):
            return "break"
        case "tag":
            return "closing" if found[0][1] == "/" else "silent" if found[0][-2] == "/" else "opening"
        case "label" if found[0].islower() and _SENTENCE_START.match(found.string, found.end()):
            return "break"  # "[step] Rinse it", against "[he] rinsed it"
        case "break" | "entity" | "silent" | "opening" | "closing" as role:
            return role
        case "escape":
            return "silent"
    return "noun"


def _emphases(block: str, position: int) -> list[Pair]:
    """The parser gives no offsets, but with no other rule its tokens add up to the text."""
    parser = _emphasis_parser()
    pairs, opened = [], []
    for token in parser.inline.parse(block, parser, {}, []):
        start, position = position, position + len(token.markup or token.content)
        if token.nesting > 0:
            opened.append(Mark(start, position, "opening", is_fixed=False))
        elif token.nesting < 0:
            pairs.append((opened.pop(), Mark(start, position, "closing", is_fixed=False)))
    return pairs


@cache
def _emphasis_parser() -> MarkdownIt:
    return MarkdownIt("zero").enable(["emphasis", "strikethrough"])
