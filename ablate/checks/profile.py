"""A profile: which checks run, with which thresholds and models."""

import hashlib
import importlib
import json
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ablate.checks import catalog
from ablate.checks.check import Check
from ablate.errors import InputError
from ablate.places import bundled
from ablate.schema import Settings, read_toml

_CUE_REMOVAL = ("cues", "swapped_cues")
_PLACEBO = ("cues_kept", "reworded")


class _File(Settings):
    version: Literal[1]
    checks: dict[str, dict[str, Any]] = Field(min_length=1)


@dataclass(frozen=True)
class Profile:
    checks: Mapping[str, Check]
    keeps_cues: bool = False
    """True for a placebo, in which cues are content like any other words."""

    @property
    def digest(self) -> str:
        """SHA-256 of the settings, defaults included; comments and layout don't count."""
        settings = {name: [type(c).__name__, c.model_dump(mode="json")] for name, c in self.checks.items()}
        return hashlib.sha256(json.dumps([self.keeps_cues, settings], sort_keys=True).encode()).hexdigest()

    def for_placebo(self) -> "Profile":
        """The same checks of meaning, for a rewrite that must keep the cues and change other words."""
        removal = tuple(map(_check_class, _CUE_REMOVAL))
        shared = {name: check for name, check in self.checks.items() if not isinstance(check, removal)}
        return Profile(
            {name: _check_class(name).parse({}, "") for name in _PLACEBO} | shared, keeps_cues=True
        )


def load_profile(source: str) -> Profile:
    """`source` is "default", "placebo" or a TOML file's path. No model is loaded."""
    if source == "placebo":
        return load_profile("default").for_placebo()
    path = bundled("checks") / "default.toml" if source == "default" else Path(source)
    known = sorted(module.name for module in pkgutil.iter_modules(catalog.__path__))
    checks = {}
    for name, table in _File.parse(read_toml(path), str(path)).checks.items():
        place, kind = f"{path}: [checks.{name}]", table.pop("check", name)
        if kind not in known:
            raise InputError(f"{place}: there is no check '{kind}'. Choose from: {', '.join(known)}.")
        checks[name] = _check_class(kind).parse(table, place)
    return Profile(checks)


def _check_class(kind: str) -> type[Check]:
    module = importlib.import_module(f"{catalog.__name__}.{kind}")
    found: type[Check] = getattr(module, kind.title().replace("_", ""))
    return found
