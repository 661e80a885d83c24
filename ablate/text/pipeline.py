"""Finds spaCy's English pipeline, and fetches it on first use."""

import asyncio
import importlib.util
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

lazy import spacy
lazy from rattler import Gateway
lazy from rattler.networking import Client
lazy from rattler.package_streaming import download_and_extract
lazy from spacy.language import Language

from ablate.errors import InputError, RunStopped
from ablate.places import cache_folder
from ablate.progress import Progress

_NAME = "en_core_web_sm"
_VERSION = "3.8.0"


def load_pipeline(named: str | None, progress: Progress) -> Language:
    """The named folder or package, else an installed pipeline, else our own copy."""
    if named or importlib.util.find_spec(_NAME):
        return _load(named or _NAME)
    folder = cache_folder() / f"{_NAME}-{_VERSION}"
    if not folder.is_dir():
        _download(folder, progress)
    return _load(str(folder.resolve()))


@cache
def _load(source: str) -> Language:
    remedy = f"Give --spacy the folder or package name of a trained English pipeline, such as {_NAME}."
    try:
        pipeline = spacy.load(source)
    except OSError, ValueError:
        raise InputError(f"'{source}' is not a spaCy pipeline. {remedy}") from None
    if pipeline.lang != "en" or not {"tagger", "parser", "lemmatizer"} <= set(pipeline.pipe_names):
        raise InputError(f"The spaCy pipeline '{source}' can't tag, parse and lemmatise English. {remedy}")
    return pipeline


def _download(folder: Path, progress: Progress) -> None:
    """From conda-forge, since the pipeline is not on PyPI and `spacy download` needs pip and GitHub."""

    async def fetch(scratch: Path) -> None:
        spec = f"spacy-model-{_NAME} =={_VERSION}"
        found = await Gateway(cache_dir=scratch / "index").query(
            ["conda-forge"], ["noarch"], [spec], recursive=False
        )
        record = next(record for records in found for record in records)
        progress.note(f"Downloading spaCy's English pipeline {_NAME} ({(record.size or 0) / 1e6:.0f} MB)")
        await download_and_extract(Client(), record.url, scratch / "package", record.sha256)

    folder.parent.mkdir(parents=True, exist_ok=True)
    # Its own thread, because a notebook already runs an event loop.
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch, ThreadPoolExecutor(1) as thread:
        try:
            thread.submit(asyncio.run, fetch(Path(scratch))).result()
        except Exception as error:
            raise RunStopped(
                f"Could not download spaCy's English pipeline ({error}). Check the network, or install "
                f"{_NAME} yourself, or give its folder with --spacy."
            ) from error
        with suppress(OSError):  # another run got there first
            (Path(scratch) / "package" / "site-packages" / _NAME / folder.name).rename(folder)
