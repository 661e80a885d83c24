"""Users' text stays text in a terminal."""

import re

from rich.markup import escape

# Control characters start terminal escapes; the direction marks reorder what is around them;
# a lone surrogate cannot be written at all.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """`text` with its control characters spelt out. For `rich.text.Text`, which reads no markup."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def plain(text: str) -> str:
    """`text`, safe to put into a string that rich reads as markup."""
    return escape(visible(text))
