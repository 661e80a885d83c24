"""Writes a file that the user asked for, and never over other data."""

from pathlib import Path

import pandas as pd

from ablate.api.options import File
from ablate.errors import InputError


def write_table(frame: pd.DataFrame, out: File) -> None:
    path = Path(out)
    if path.suffix.lower() == ".jsonl":
        text = frame.to_json(orient="records", lines=True)
    elif separator := {".csv": ",", ".tsv": "\t"}.get(path.suffix.lower()):
        text = frame.to_csv(index=False, sep=separator, lineterminator="\n")
    else:
        raise InputError(f"Can't write {path} in that format. End its name with .csv, .tsv or .jsonl.")
    write_new(path, text)


def write_new(path: Path, text: str) -> None:
    try:
        if path.exists() and path.read_bytes() not in (b"", text.encode()):
            raise InputError(f"{path} exists and holds something else. Remove it, or choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Can't write {path}: {error.strerror}. Choose another place.") from None
