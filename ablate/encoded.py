"""Bytes -> text."""

import codecs
import io

from bs4 import UnicodeDammit

from ablate.errors import InputError


def open_text(data: bytes, name: str, newline: str | None = None) -> io.TextIOWrapper[io.BytesIO]:
    """Decoded as it is read, since a large file takes up to four times the room as one string."""
    if data in (b"", codecs.BOM_UTF8):
        raise InputError(f"{name} is empty. Check that it was saved in full.")
    # A byte-order mark decides, then this order. Statistical detectors misread short English files.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    encoding = found.original_encoding or ""
    if "\0" in (found.unicode_markup or "")[:8]:
        raise InputError(f"{name} is not text in an encoding that can be read. Save it as UTF-8.")
    # Windows-1252 would garble any UTF-8 that is among its bytes.
    is_whole = data.decode(errors="ignore").isascii() if encoding == "windows-1252" else "utf" in encoding
    if not is_whole or found.contains_replacement_characters:
        lines = enumerate(data.splitlines(), 1)
        line = next((number for number, text in lines if text.decode(errors="ignore").encode() != text), 1)
        raise InputError(
            f"{name}, line {line} is not UTF-8, and the file is not all in Windows-1252 either. "
            "Retype that line's accents and quotation marks, or save the whole file as UTF-8."
        )
    return io.TextIOWrapper(io.BytesIO(found.markup), encoding, newline=newline)
