"""Writes a file that the user asked for, and never over other data."""

from collections.abc import Callable
from pathlib import Path

lazy import pandas as pd

from ablate.errors import InputError


def write_table(frame: pd.DataFrame, path: Path) -> None:
    if path.suffix.lower() == ".jsonl":
        text = frame.to_json(orient="records", lines=True)
    elif separator := {".csv": ",", ".tsv": "\t"}.get(path.suffix.lower()):
        text = frame.to_csv(index=False, sep=separator, lineterminator="\n")
    else:
        raise InputError(f"Can't write {path} in that format. End its name with .csv, .tsv or .jsonl.")
    write_new(path, text.encode())


def write_new(path: Path, content: bytes, is_export: Callable[[bytes], bool] | None = None) -> None:
    """`is_export` tells whether a file's bytes are those of an earlier export."""
    try:
        old = path.read_bytes() if path.is_file() else b""
        if old not in (b"", content) and not (is_export and is_export(old)):
            problem = "is not an earlier export, or was edited since" if is_export else "holds something else"
            raise InputError(f"{path} exists and {problem}. Remove it, or choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Choose another place.") from None
