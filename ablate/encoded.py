"""Bytes -> text."""

import io
from dataclasses import dataclass

from bs4 import UnicodeDammit


@dataclass(frozen=True)
class Encoded:
    """Decoded as it is read, since a large file takes up to four times the room as one string."""

    data: bytes
    encoding: str

    def open(self, newline: str | None = "") -> io.TextIOWrapper:
        return io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=newline)


def encoded(data: bytes) -> Encoded:
    # A byte-order mark decides, then this order. Statistical detectors misread short English files.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    if not found.original_encoding or "\0" in (found.unicode_markup or "")[:8]:
        raise UnicodeError
    return Encoded(found.markup, found.original_encoding)
