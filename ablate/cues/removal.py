"""Decides from the parse whether a cue can simply go."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import is_negated

if TYPE_CHECKING:
    from spacy.tokens import Span


def can_drop(span: "Span", category: str) -> bool:
    root = span.root
    whole = span.start <= root.left_edge.i and root.right_edge.i < span.end
    return whole and root.dep_ in ("advmod", "npadvmod", "prep", "amod") and not is_negated(root)
