"""Loads the libraries that only the analyses need."""

import importlib
from types import ModuleType

from ablate.errors import InputError


def require(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise InputError(
            f"This analysis needs the package {error.name}. Run: pip install 'cue-ablate[analyses]'"
        ) from None
