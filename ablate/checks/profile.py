"""A profile: which checks run, with which thresholds and models."""

import importlib
import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ablate.checks import catalog
from ablate.checks.catalog.cues import Cues
from ablate.checks.catalog.panel import Panel
from ablate.checks.catalog.verified import Verified
from ablate.checks.check import Check
from ablate.errors import InputError
from ablate.places import bundled
from ablate.run_info import digest
from ablate.schema import Settings, read_toml

# Checks of format 1 that are gone. The verifier and the panel look for their faults.
_REPLACED = ("grammar", "nothing_added", "nothing_lost", "pronouns", "roles", "stumps", "swapped_cues")
_PLACEBO = ("cues_kept", "reworded")


class _File(Settings):
    version: Literal[1, 2]
    checks: dict[str, dict[str, Any]] = Field(min_length=1)


@dataclass(frozen=True)
class Profile:
    checks: Mapping[str, Check]
    keeps_cues: bool = False
    """True for a placebo, in which cues are content like any other words."""
    own: frozenset[str] = frozenset()
    """The checks that a user's file names."""
    skipped: frozenset[str] = frozenset()

    @property
    def digest(self) -> str:
        """SHA-256 of the settings, defaults included; comments and layout don't count."""
        settings = {name: [type(c).__name__, c.model_dump(mode="json")] for name, c in self.checks.items()}
        return digest([self.keeps_cues, settings])

    @property
    def asks_verifier(self) -> bool:
        return any(isinstance(check, Verified | Panel) for check in self.checks.values())

    def with_verifier(self) -> Profile:
        """With the default profile's checks that ask models, unless it has its own."""
        asking = {name: check for name, check in load_profile("default").checks.items() if check.cost}
        return self if self.asks_verifier else replace(self, checks={**asking, **self.checks})

    def without_models(self) -> Profile:
        """Skips each check that needs a model, unless the user asked for it."""
        needing = frozenset(name for name, check in self.checks.items() if check.cost)
        return replace(self, skipped=needing - self.own)

    def for_placebo(self) -> Profile:
        """The same checks of meaning, for a rewrite that must keep the cues and change other words."""
        shared = {name: check for name, check in self.checks.items() if not isinstance(check, Cues)}
        added = {name: _check_class(name).parse({}, "") for name in _PLACEBO}
        return replace(self, checks=added | shared, keeps_cues=True)


def load_profile(source: str) -> Profile:
    """`source` is "default", "placebo" or a TOML file's path. No model is loaded."""
    if source == "placebo":
        return load_profile("default").for_placebo()
    path = bundled("checks") / "default.toml" if source == "default" else Path(source)
    known = sorted(module.name for module in pkgutil.iter_modules(catalog.__path__))
    file = _File.parse(read_toml(path), str(path))
    checks = {}
    for name, table in file.checks.items():
        place, kind = f"{path}: [checks.{name}]", table.pop("check", name)
        if kind in known:
            checks[name] = _check_class(kind).parse(table, place)
        elif file.version > 1 or kind not in _REPLACED:
            raise InputError(f"{place}: there is no check '{kind}'. Choose from: {', '.join(known)}.")
    profile = Profile(checks, own=frozenset(() if source == "default" else checks))
    return profile.with_verifier() if len(checks) < len(file.checks) else profile


def _check_class(kind: str) -> type[Check]:
    module = importlib.import_module(f"{catalog.__name__}.{kind}")
    found: type[Check] = getattr(module, kind.title().replace("_", ""))
    return found
