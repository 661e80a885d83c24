"""Validation shared by every file and option that users write."""

import tomllib
from collections.abc import Mapping, Set
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from ablate.encoded import open_text
from ablate.errors import InputError

Ablation = Literal["remove", "replace", "reword"]
"""What becomes of a lexicon's cues."""


def as_list(value: Any) -> list[Any]:
    """Wherever a list is taken, so is a single value."""
    return list(value) if isinstance(value, list | tuple | Set) else [] if value is None else [value]


type OneOrMore[T] = Annotated[tuple[T, ...], BeforeValidator(as_list)]


class Settings(BaseModel):
    """Frozen, and strict about unknown keys: a typo must not fall back to a default."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def parse(cls, values: Mapping[str, Any], place: str) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(str(part) for part in first["loc"])
            problem = first["msg"].removeprefix("Value error, ")
            if first.get("ctx", {}).get("pattern") == r"\S":
                problem = "is empty; fill it in or leave it out"
            elif first["type"] == "extra_forbidden":
                problem = "unknown setting; correct its spelling or remove it"
                if len(first["loc"]) == 1:
                    problem += f" (known: {', '.join(cls.model_fields)})"
            raise InputError(": ".join(part for part in (place, key, problem) if part)) from None


def read_text(path: Path) -> str:
    """A settings, lexicon or prompt file."""
    try:
        return open_text(path.read_bytes(), str(path)).read()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct that line.") from None
