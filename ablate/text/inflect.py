"""English words and their forms, from `english.toml` and LemmInflect's dictionary."""

import gzip
import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from ablate.batching import grouped
from ablate.schema import read_toml

_FILE = read_toml(Path(__file__).with_name("english.toml"))
WORDS: dict[str, frozenset[str]] = {name: frozenset(words.split()) for name, words in _FILE["words"].items()}
_FORMS: dict[str, dict[str, str]] = _FILE["forms"]
VERB_TAGS = ("VB", "VBZ", "VBG", "VBD", "VBN")

# The dictionary's lines are "lemma,class,forms,...", where "/" parts the spellings of a form.
_COLUMNS = {
    "noun": ("NNS",),
    "verb": ("VBD", "VBN", "VBG", "VBZ"),
    "adj": ("JJR", "JJS"),
    "adv": ("JJR", "JJS"),
}
_TAKES_AN = re.compile("(?!{consonant})(?:{vowel})".format(**_FILE["sounds"]))


def inflect(phrase: str, tag: str) -> str:
    """`phrase` in the form that a Penn tag names. A verb's first word changes, and a noun's last."""
    if tag == "NNS":
        modifiers, space, noun = phrase.rpartition(" ")
        return modifiers + space + _form(noun, tag)
    verb, space, rest = phrase.partition(" ")
    return _form(verb, tag) + space + rest if tag in _COLUMNS["verb"] else phrase


def compare(adjective: str, degree: str) -> str:
    """ "more" or "most" with an adjective, as one word where English has one: "more bad" is "worse"."""
    listed = _forms(adjective).get("JJS" if degree == "most" else "JJR")
    return listed[0] if listed and adjective not in WORDS["with_more"] else f"{degree} {adjective}"


def lemmas(word: str) -> set[str]:
    """Each lemma that `word` may be a form of, in lower case. An unknown word is its own."""
    return set(_lemmas_by_form().get(word.lower(), [word.lower()]))


def word_forms(word: str) -> set[str]:
    """Every form that the dictionary has of the word's lemmas."""
    return {form for lemma in lemmas(word) for forms in ([lemma], *_forms(lemma).values()) for form in forms}


def takes_an(words: str) -> bool:
    """By spelling and its common exceptions: "an hour", "a uniform", "an MRI"."""
    return bool(_TAKES_AN.match(words))


def _form(word: str, tag: str) -> str:
    forms = _forms(word)
    if listed := forms.get(tag) or (tag == "VBN" and forms.get("VBD")):
        return listed[0]
    if tag in ("VBG", "VBD", "VBN") and re.fullmatch(r"[^aeiou]+[aeiou][bdgmnpt]", word):
        word += word[-1]
    if tag == "VBG":
        return re.sub(r"(?<=[^eoy])e$", "", word) + "ing"
    stem = re.sub(r"(?<=[^aeiou])y$", "ie", word)
    if tag in ("VBD", "VBN"):
        return stem.removesuffix("e") + "ed"
    return stem + ("es" if re.search(r"(?:[sxz]|[cs]h)$", stem) else "s")


def _forms(lemma: str) -> dict[str, list[str]]:
    """Each tag's spellings, the usual one first."""
    forms = {tag: spellings.split() for tag, spellings in _FORMS.get(lemma, {}).items()}
    for line in _dictionary().get(lemma, ()):
        word_class, *columns = line.split(",")
        for tag, spellings in zip(_COLUMNS.get(word_class, ()), columns, strict=False):
            if spellings:
                forms.setdefault(tag, []).extend(spellings.split("/"))
    return forms


@cache
def _dictionary() -> dict[str, list[str]]:
    # Importing the package would import spaCy and torch, which takes seconds.
    packed = distribution("lemminflect").locate_file("lemminflect/resources/infl_lu.csv.gz")
    with gzip.open(str(packed), "rt", encoding="utf-8") as file:
        lines = (line.partition(",") for line in file.read().splitlines())
    return grouped((lemma, rest) for lemma, _, rest in lines)


@cache
def _lemmas_by_form() -> dict[str, list[str]]:
    known = {*_dictionary(), *_FORMS}
    return grouped((form, lemma) for lemma in known for form in {lemma}.union(*_forms(lemma).values()))
