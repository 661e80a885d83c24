"""An empty cache of answers for a benchmark's child process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ablate.places import cache_folder


@contextmanager
def cold_cache() -> Iterator[dict[str, str]]:
    """Yields the child's environment. Downloads are kept, so that no network time is counted."""
    with tempfile.TemporaryDirectory() as folder:
        for pipeline in cache_folder().glob("en_core_web_sm-*"):
            (Path(folder) / pipeline.name).symlink_to(pipeline)
        yield os.environ | {"CUE_ABLATE_CACHE": folder}
