"""Removes the cues that need no model."""

from collections.abc import Sequence

from ablate.cues.cue import Cue
from ablate.text.edits import Edit, apply_edits
from ablate.text.parser import Parser


def rewrite_by_rule(sentence: str, cues: Sequence[Cue], parser: Parser) -> str:
    """`sentence` without the cues that can safely go. The others, and every other character, stay."""
    edits = [
        Edit(cue.start - (not cue.plain), cue.end, cue.plain)
        for cue in cues
        if cue.plain is not None and sentence[: cue.start].endswith(" ")
    ]
    return apply_edits(sentence, edits)
