"""Reads the user's concreteness norms."""

from pathlib import Path

from ablate.items.numbers import parse_numbers
from ablate.items.table import read_table

# Ours, then the headers that Brysbaert et al. (2014) and the Glasgow Norms use.
_HEADERS = (("word", "concreteness"), ("Word", "Conc.M"), ("Words", "CNC"))


def read_norms(path: Path) -> dict[str, float]:
    """Lower-case word -> rating."""
    table = read_table(path, _HEADERS)
    word, rating = next(names for names in _HEADERS if all(map(table.column, names)))
    words = table.keys(word).str.lower()
    # A second header row, as in the Glasgow Norms, has no word.
    ratings = parse_numbers(table.frame[table.require(rating)].where(words != "", ""), table.place).dropna()
    return dict(zip(words[ratings.index], ratings, strict=True))
