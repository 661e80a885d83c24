"""Articles, capitals and commas are mended where words went. Models often overlook these."""

import re
from collections.abc import Iterator

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece
from ablate.text.inflect import takes_an

_ARTICLE = re.compile(r"\b(an?) (\w+)")
_STRAY_MARK = re.compile(r"^[,;:]|[,;:] ?[,;:.!?]")


class Mended(PieceCheck):
    is_backup = True
    success = "articles, capitals and commas are in order"

    def faults(self, piece: Piece) -> Iterator[str]:
        original, rewrite = piece.original, piece.rewrite
        for found in _ARTICLE.finditer(rewrite):
            if found[0] not in original and (found[1] == "an") != takes_an(found[2]):
                yield f"'{found[0]}' has the wrong article"
        if original[:1].isupper() and rewrite[:1].islower() and rewrite.split()[0].islower():
            yield "it does not begin with a capital"
        if len(_STRAY_MARK.findall(rewrite)) > len(_STRAY_MARK.findall(original)):
            yield "a comma or colon is left over"
