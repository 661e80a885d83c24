"""The rewrite is only the passage, with no formatting or emphasis of its own."""

from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.revision import Revision

_PLAIN_QUOTES = str.maketrans("“”", '""')
_MARKS = '"*_`#[]{}()<>|~=→!?'


class Passage(TextCheck):
    success = "the rewrite is only the passage"

    def faults(self, revision: Revision) -> Iterator[str]:
        for piece in revision.pieces:
            for old, new in piece.twins.items():
                if new.is_upper and len(new) > 1 and not piece.old[old].is_upper:
                    yield f"'{new.text}' was put in capitals"
        original = revision.original.strip().translate(_PLAIN_QUOTES)
        rewrite = revision.rewrite.strip().translate(_PLAIN_QUOTES)
        if marks := [mark for mark in _MARKS if rewrite.count(mark) > original.count(mark)]:
            yield f"marks were added that the original lacks: {' '.join(marks)}"
        if marks := [mark for mark in '"*' if original.count(mark) % 2 < rewrite.count(mark) % 2]:
            yield f"one of a pair of marks is gone: {' '.join(marks)}"
        if rewrite.count("\n") > original.count("\n"):
            yield "a line break was added"
        if "?" in original and "?" not in rewrite:
            yield "a question is no longer a question"
