"""A rewrite as kept, removed and added stretches."""

from typing import Literal

from ablate.text.edits import diff

Kind = Literal["kept", "removed", "added"]
Stretch = tuple[Kind, str]

_CONTEXT = 70
_LONGEST = 700


def stretches(original: str, rewrite: str) -> list[Stretch]:
    """Without the added ones they spell the original, and without the removed ones the rewrite."""
    pieces: list[Stretch] = []
    position = 0
    for edit in diff(original, rewrite):
        removed, added = original[edit.start : edit.end], edit.text
        space = " " if removed[:1] == added[:1] == " " else ""
        pieces += [
            ("kept", original[position : edit.start] + space),
            ("removed", removed[len(space) :]),
            ("added", added[len(space) :]),
        ]
        position = edit.end
    return [(kind, text) for kind, text in (*pieces, ("kept", original[position:])) if text]


def excerpt(original: str, rewrite: str) -> list[Stretch]:
    """The stretches on one line, with what is far from any edit left out."""
    pieces: list[Stretch] = []
    room = _LONGEST
    for kind, text in stretches(original, rewrite):
        if room <= 0:
            return [*pieces, ("kept", " ...")]
        if len(text) > 3 * _CONTEXT:
            text = f"{text[:_CONTEXT].rsplit(' ', 1)[0]} ... {text[-_CONTEXT:].split(' ', 1)[-1]}"
        text = " ".join(text.splitlines()).replace("\t", " ") or " "
        if kind != "kept" and text.startswith(" ") and text.strip():
            pieces.append(("kept", " "))
            text = text[1:]
        pieces.append((kind, text))
        room -= len(text)
    return pieces
