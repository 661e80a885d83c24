"""The word lists of `english.toml`."""

from pathlib import Path

from ablate.schema import read_toml

_LISTS = read_toml(Path(__file__).with_name("english.toml"))

FUNCTION, NEGATIONS, LIGHT, INTRODUCE_FIRST, INTRODUCE_SECOND, ORDERING = (
    frozenset(_LISTS[name].split())
    for name in ("function", "negations", "light", "introduce_first", "introduce_second", "ordering")
)
SAME_WORD: dict[str, str] = _LISTS["same_word"]
