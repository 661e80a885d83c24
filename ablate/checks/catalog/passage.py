"""The rewrite is only the passage: no remarks about it, and no formatting or emphasis of its own."""

from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.revision import Revision
from ablate.cues.syntax import lemma, word_set

_REMARKS = word_set(
    """rewrite rewrote rewritten revise revision edit rephrase paraphrase sentence passage text version
    original output cue sure certainly sorry"""
)
_PLAIN_QUOTES = str.maketrans("“”", '""')
_MARKS = '"*_`#[]{}()<>|~=→!?'


class Passage(TextCheck):
    success = "the rewrite is only the passage"

    def faults(self, revision: Revision) -> Iterator[str]:
        for piece in revision.pieces:
            if remarks := [token.text for token in piece.added if lemma(token) in _REMARKS]:
                yield f"'{remarks[0]}' is a remark, not part of the passage"
            for old, new in piece.kept:
                if new.is_upper and len(new) > 1 and not old.is_upper:
                    yield f"'{new.text}' was put in capitals"
        original, rewrite = (
            t.strip().translate(_PLAIN_QUOTES) for t in (revision.original, revision.rewrite)
        )
        if marks := [mark for mark in _MARKS if rewrite.count(mark) > original.count(mark)]:
            yield f"marks were added that the original lacks: {' '.join(marks)}"
        if rewrite.count("\n") > original.count("\n"):
            yield "a line break was added"
        if "?" in original and "?" not in rewrite:
            yield "a question is no longer a question"
