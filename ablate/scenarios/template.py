"""Reads template files, and refuses any template that could not be filled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from ablate.errors import InputError
from ablate.items.names import value_key
from ablate.scenarios.pattern import Blank, Contrast, Pattern, parse_pattern, walk
from ablate.schema import Settings, read_toml

ILLUSIONS = ("emotional", "oddball", "filled", "familiarity", "order")
BUNDLED = tuple(Path(__file__).parent / "templates" / f"{illusion}.toml" for illusion in ILLUSIONS)

# The main characters of passages, as values of the slots that every template has.
_WOMEN = """Aisha Alice Amara Anna Carmen Chloe Clara Elena Emma Fatima Hannah Ingrid Irene Julia Keiko Laura
Leila Lucy Maria Maya Mei Nadia Nina Olivia Priya Rosa Ruth Sara Sofia Zoe"""
_MEN = """Adam Ahmed Arjun Ben Carlos Daniel David Diego Emeka Ethan Felix George Hassan Henry Ivan Jamal
Kenji Kofi Leo Liam Luis Marco Noah Omar Oscar Paul Ravi Simon Tom Victor"""
CHARACTER_SLOTS = ("name", "he", "him", "his", "himself")
CHARACTERS = tuple(
    dict(zip(CHARACTER_SLOTS, (name, *pronouns), strict=True))
    for names, pronouns in ((_WOMEN, ("she", "her", "her", "herself")), (_MEN, CHARACTER_SLOTS[1:]))
    for name in names.split()
)

Length = Literal["short", "long"]
_Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

# Slots that are filled together: one row is drawn, and gives each of them its value.
SlotTable = tuple[Mapping[str, Pattern], ...]


@dataclass(frozen=True)
class Template:
    name: str
    illusion: str
    subtype: str
    length: Length
    text: Pattern
    tables: tuple[SlotTable, ...]


class _Entry(Settings):
    subtype: _Label
    length: Length
    text: str
    slots: dict[str, Any] = Field(default_factory=dict)


class _File(Settings):
    version: Literal[1]
    illusion: _Label
    slots: dict[str, Any] = Field(default_factory=dict)
    template: dict[str, _Entry] = Field(min_length=1)


def load_templates(paths: Sequence[Path]) -> list[Template]:
    """A template given twice would count as two clusters, so names and texts must be unique."""
    templates = []
    seen: dict[str | Pattern, str] = {}
    for path in paths:
        for place, template in _read_file(Path(path)):
            for key, kind in ((template.name, "name"), (template.text, "text")):
                if key in seen:
                    raise InputError(f"{place} has the same {kind} as {seen[key]}. Change or remove it.")
                seen[key] = place
            templates.append(template)
    return templates


def _read_file(path: Path) -> Iterator[tuple[str, Template]]:
    file = _File.parse(read_toml(path), str(path))
    shared = _read_tables(file.slots, f"{path}: slots")
    illusion = value_key(file.illusion) if value_key(file.illusion) in ILLUSIONS else file.illusion
    for name, entry in file.template.items():
        place = f"{path}: template.{name}"
        text = parse_pattern(entry.text, f"{place}.text")
        if not any(isinstance(part, Contrast) for part in text):
            raise InputError(f"{place}.text has no contrast. Add [control | experimental], outside braces.")
        # The template's own tables come last, so that their values replace the file's.
        tables = shared + _read_tables(entry.slots, f"{place}.slots")
        known = [*CHARACTER_SLOTS, *(slot for table in tables for slot in table[0])]
        used = _slots_used(text, known, f"{place}.text")
        needed = tuple(table for table in tables if not used.isdisjoint(table[0]))
        yield place, Template(f"{illusion}-{name}", illusion, entry.subtype, entry.length, text, needed)


def _read_tables(slots: Mapping[str, Any], place: str) -> list[SlotTable]:
    tables: list[SlotTable] = []
    taken = set(CHARACTER_SLOTS)
    for key, rows in slots.items():
        names = key.lower().split()
        for name in names:
            if name in taken or not name.isidentifier():
                raise InputError(f"{place}.{key}: {name!r} is taken or is not one word. Rename the slot.")
            taken.add(name)
        if not isinstance(rows, list) or not rows:
            raise InputError(f'{place}.{key} has no list of values. Write {key} = ["one", "another"].')
        table = (_read_row(names, row, f"{place}.{key}, value {n}") for n, row in enumerate(rows, 1))
        tables.append(tuple(table))
    return tables


def _read_row(names: list[str], row: object, place: str) -> dict[str, Pattern]:
    values: list[Any] = row if isinstance(row, list) else [row]
    if len(values) != len(names) or not all(isinstance(value, str) for value in values):
        raise InputError(f"{place}: give one text, in quotes, for each of: {', '.join(names)}.")
    patterns = [parse_pattern(value, place) for value in values]
    for pattern in patterns:
        _slots_used(pattern, CHARACTER_SLOTS, place)
        if any(isinstance(part, Contrast) for part in walk(pattern)):
            raise InputError(f"{place} holds a contrast. Move it to the template's text.")
    return dict(zip(names, patterns, strict=True))


def _slots_used(pattern: Pattern, known: Sequence[str], place: str) -> set[str]:
    used = {part.name for part in walk(pattern) if isinstance(part, Blank)}
    if unknown := used.difference(known):
        raise InputError(
            f"{place}: unknown slot {{{min(unknown)}}}. Slots that can be used here: {', '.join(known)}."
        )
    return used
