"""When two spellings are the same name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence


def column_key(name: str) -> str:
    """`Batch ID`, `batch_id` and `batch-id` name one column."""
    return re.sub(r"[\s_\-\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name).casefold())


def value_key(value: str) -> str:
    """`Yes.` and `yes` are one answer, as are `1.0` and `1`."""
    folded = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return re.sub(r"(?<=\d)\.0+$|(?<=\w)\.$", "", folded)


def unify_spellings(values: Sequence[str]) -> list[str]:
    """Each value in its commonest spelling, so that a stray capital makes no class of its own."""
    counts = Counter(values)

    def oddness(value: str) -> tuple[int, bool, bool]:
        return -counts[value], value_key(value) != value.casefold(), value.isupper()

    best: dict[str, str] = {}
    spelling = {value: best.setdefault(value_key(value), value) for value in sorted(counts, key=oddness)}
    return [spelling[value] for value in values]


def listed(names: Iterable[str], most: int = 15) -> str:
    """Users' names and values for a message: short, and with control characters escaped."""
    shown = [repr(name if len(name) <= 40 else name[:40] + "...") for name in names]
    return ", ".join(shown[:most]) + (", ..." if len(shown) > most else "")
