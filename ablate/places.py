"""Where bundled data and the user's cache are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent


def bundled(folder: str) -> Path:
    """`lexicons` or `checks`: inside the package in a wheel, beside it in a checkout."""
    installed = _PACKAGE / "data" / folder
    return installed if installed.is_dir() else _PACKAGE.parent / folder


def cache_folder() -> Path:
    return Path(os.environ.get("CUE_ABLATE_CACHE") or platformdirs.user_cache_dir("cue-ablate")).expanduser()
