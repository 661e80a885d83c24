"""Reads `english.toml`."""

from pathlib import Path

from ablate.schema import read_toml

_FILE = read_toml(Path(__file__).with_suffix(".toml"))

WORDS: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in _FILE["words"].items()}
SOUNDS: dict[str, str] = _FILE["sounds"]
FORMS: dict[str, dict[str, str]] = _FILE["forms"]
