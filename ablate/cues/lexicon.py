"""Reads and validates lexicons: TOML files and plain word lists."""

import hashlib
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from ablate.cues.pattern import Choices, Pattern, Sets, literal, parse_choices, parse_pattern
from ablate.errors import InputError
from ablate.places import bundled
from ablate.schema import Ablation, Settings, read_text, read_toml
from ablate.text.inflect import VERB_TAGS, inflect

DEFAULT = "default"
_QUOTES = re.compile(r"""^['‘](.+)['’]$|^["“]+|["”]+$""")  # a lone apostrophe belongs to its word


def _split(value: object) -> object:
    """A string lists its entries on lines, or with a comma and a space between them."""
    entries = re.split(r",\s|,$|\n", value) if isinstance(value, str) else value
    if isinstance(entries, list) and all(isinstance(entry, str) for entry in entries):
        return [entry.strip() for entry in entries if entry.strip()]
    return entries


Entries = Annotated[tuple[str, ...], BeforeValidator(_split)]


class _Group(Settings):
    category: str = Field(pattern=r"^[\w-]+(\.[\w-]+)*$")
    words: Entries = ()
    plain: dict[str, Entries] = Field(default_factory=dict)
    inflect: Literal["verb", "noun"] | None = None
    tags: Entries = ()
    roles: Entries = ()
    of: Entries = ()
    not_of: Entries = ()
    drop: Literal["by_parse", "always", "never"] = "by_parse"
    in_names: bool | None = None


class CueKind(NamedTuple):
    """All that the writer and the verifier are told about a lexicon's cues."""

    description: str
    ablation: Ablation = "remove"


class NamedSets(Settings):
    """A file's `[shapes]` and `[sets]`, which its patterns name as `@set`."""

    shapes: dict[str, re.Pattern[str]] = Field(default_factory=dict)
    sets: dict[str, Entries] = Field(default_factory=dict)

    @cached_property
    def choices(self) -> Sets:
        sets = {name: Choices(shapes=(shape,)) for name, shape in self.shapes.items()}
        for name, members in self.sets.items():
            try:
                sets[name] = parse_choices(members, sets)
            except ValueError as error:
                raise ValueError(f"sets.{name}: {error}") from None
        return sets


class _File(NamedSets):
    version: Literal[1]
    description: str = ""
    ablation: Ablation = "remove"
    entailed: bool = False
    descriptions: dict[str, str] = Field(default_factory=dict)
    in_names: bool = True
    exceptions: Entries = ()
    cues: tuple[_Group, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Rule:
    """One way to match a cue. The conditions are on the pattern's key word; see docs/lexicons.md."""

    pattern: Pattern
    category: str | None
    """None for an exception: no rule from the same file may have its key inside the match."""
    source: str = ""
    """The path of its file, if that can have exceptions."""
    plain: str | None = None
    participle: str | None = None
    """The plain form after "had" or "was", where it differs."""
    tags: frozenset[str] = frozenset()
    roles: frozenset[str] = frozenset()
    of: Choices | None = None
    not_of: Choices | None = None
    drop: str = "by_parse"
    in_names: bool = True
    ablation: Ablation = "remove"
    is_verb: bool = False
    """Whether the entry is known to be a verb, so that its plain form is one too."""


class _Source(NamedTuple):
    name: str
    """As reports give it: "default", another bundled lexicon's name, or a file's."""
    rules: Sequence[Rule]
    hashed: str
    file: _File | None = None
    """None for a word list."""

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(rule.category for rule in self.rules if rule.category))


class Lexicon:
    def __init__(self, sources: Sequence[_Source]) -> None:
        self._sources = sources
        self.rules = tuple(rule for source in reversed(sources) for rule in source.rules)
        """Of two that match the same words, the earlier wins."""
        self.categories = tuple(sorted({category for source in sources for category in source.categories}))
        self.digest = hashlib.sha256("".join(source.hashed for source in sources).encode()).hexdigest()
        entailed = (s for s in sources if s.file and (s.file.entailed or s.file.ablation == "reword"))
        self.entailing = frozenset(category for source in entailed for category in source.categories)
        """The categories whose right rewrites follow from the original. Removing a hedge claims more."""

    def names_of(self, categories: Collection[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(s.name for s in self._sources if set(s.categories) & set(categories)))

    def kinds(self, categories: Collection[str]) -> tuple[CueKind, ...]:
        """A kind for each file that has some of the categories. Its description may be empty."""
        kinds = []
        for source in self._sources:
            chosen = [category for category in source.categories if category in categories]
            if chosen and (file := source.file):
                in_part = " ".join(filter(None, map(file.descriptions.get, chosen)))
                description = file.description if chosen == source.categories else in_part
                kinds.append(CueKind(description, file.ablation))
            elif chosen:
                kinds.append(CueKind(""))
        return tuple(dict.fromkeys(kinds))

    def select(self, prefixes: Sequence[str]) -> frozenset[str]:
        """The categories that the prefixes name; all of them where there are none."""
        chosen: set[str] = set()
        for prefix in prefixes:
            named = {c for c in self.categories if f"{c}.".lower().startswith(f"{prefix.strip()}.".lower())}
            if not named:
                known = sorted({*self.categories, *map(_family, self.categories), *_bundled()})
                raise InputError(f"There is no cue category '{prefix}'. Choose from: {', '.join(known)}.")
            chosen |= named
        return frozenset(chosen or self.categories)


def _bundled() -> dict[str, Path]:
    """Each file is named for its category."""
    return {path.stem: path for path in sorted(bundled("lexicons").glob("*.toml"))}


def _default_names() -> list[str]:
    return read_text(bundled("lexicons") / f"{DEFAULT}.txt").split()


def _family(category: str) -> str:
    return category.strip().lower().partition(".")[0]


def load_lexicon(
    sources: Sequence[str], categories: Sequence[str] = (), words: Sequence[str] = ()
) -> Lexicon:
    """Each source is "default" or a file's path. A later file's entry overrides an earlier one's.

    A bundled lexicon is added for each of `categories` that the sources lack. `words` are a last word list.
    """
    read = [
        _read_source(path)
        for source in dict.fromkeys(sources)
        for path in (map(_bundled().__getitem__, _default_names()) if source == DEFAULT else [Path(source)])
    ]
    lacking = set(map(_family, categories)) - {_family(c) for source in read for c in source.categories}
    read += [_read_source(path) for name, path in _bundled().items() if name in lacking]
    if words:
        read.append(_Source("custom", [Rule(literal(w.strip()), "words") for w in words], "\0".join(words)))
    if not read:
        raise InputError("Without the default lexicon there are no cues. Give one with --lexicon FILE.")
    return Lexicon(read)


def _read_source(path: Path) -> _Source:
    if path.suffix.lower() != ".toml":
        return _Source(path.name, _word_list_rules(path), f"{path.stem}\0{read_text(path)}\0")
    name = path.name
    if path in _bundled().values():
        name = DEFAULT if path.stem in _default_names() else path.stem
    file = _File.parse(read_toml(path), str(path))
    return _Source(name, list(_toml_rules(file, str(path))), f"\0{read_text(path)}\0", file)


def _word_list_rules(path: Path) -> list[Rule]:
    category = re.sub(r"[^\w.-]+", "_", path.stem)
    rules = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        line = re.sub(r"(^|\s)#.*|^\s*([-*•]|\d+[.)])\s", "", line).strip()  # comments and bullets
        if re.match(r"\[+[\w.]+\]+$|[\w.]+\s*=", line):
            raise InputError(f"{path}, line {number}: this looks like TOML. Give the file a .toml ending.")
        if line.startswith(("[", "{")):
            raise InputError(f"{path}, line {number}: this looks like JSON. Write one cue on each line.")
        if "\0" in line:
            raise InputError(f"{path} is not UTF-8. Save it as UTF-8.")
        phrases = (_QUOTES.sub(r"\1", part.strip()).strip() for part in re.split(r"[;\t]|,(?!\d)", line))
        rules += [Rule(literal(phrase), category) for phrase in phrases if phrase]
    if not rules:
        raise InputError(f"{path} lists no cues. Write one word or phrase on each line.")
    return rules


def _toml_rules(file: _File, path: str) -> Iterator[Rule]:
    place = path
    try:
        sets = file.choices
        place = f"{path}: exceptions"
        for entry in file.exceptions:
            yield Rule(_pattern(entry, sets), None, path)
        for number, group in enumerate(file.cues, start=1):
            place = f"{path}: [[cues]] number {number} ({group.category})"
            yield from _group_rules(group, sets, path, file)
    except ValueError as error:
        raise InputError(f"{place}: {error}.") from None


def _group_rules(group: _Group, sets: Sets, source: str, file: _File) -> Iterator[Rule]:
    by_form: list[tuple[str | None, Entries]] = [*group.plain.items(), (None, group.words)]
    entries = [(entry, plain) for plain, listed in by_form for entry in listed]
    if not entries:
        raise ValueError("it lists no cues; give it `words` or `plain`")
    of, not_of = (parse_choices(choices, sets) if choices else None for choices in (group.of, group.not_of))
    tags, roles = frozenset(map(str.upper, group.tags)), frozenset(map(str.lower, group.roles))
    shared = partial(
        Rule,
        category=group.category,
        source=source,
        tags=tags,
        roles=roles,
        of=of,
        not_of=not_of,
        drop=group.drop,
        in_names=file.in_names if group.in_names is None else group.in_names,
        ablation=file.ablation,
        is_verb=group.inflect == "verb" or "VERB" in tags,
    )
    for entry, plain in entries:
        if group.inflect is None:
            yield shared(_pattern(entry, sets), plain=plain)
            continue
        pattern = _pattern(entry, sets, key=0 if group.inflect == "verb" else -1)
        for tag in VERB_TAGS if group.inflect == "verb" else ("NN", "NNS"):
            key = replace(pattern.key, words=frozenset(inflect(word, tag) for word in pattern.key.words))
            participle = inflect(plain, "VBN") if plain and tag == "VBD" else None
            form = plain and inflect(plain, tag)
            yield shared(Pattern(pattern.left, key, pattern.right), plain=form, participle=participle)


def _pattern(entry: str, sets: Sets, key: int | None = None) -> Pattern:
    try:
        return parse_pattern(entry, sets) if re.search(r"[\[\]|@]", entry) else literal(entry, key)
    except ValueError as error:
        raise ValueError(f"'{entry}': {error}") from None
