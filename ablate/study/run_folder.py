"""A run's folder: what it holds, and that no other run or input is ever overwritten."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError
lazy import pandas as pd
lazy from filelock import FileLock, Timeout

from ablate.errors import InputError, RunStopped
from ablate.items.item import Item
from ablate.reporting.model import Report
from ablate.reporting.safe_text import for_spreadsheet, from_spreadsheet
from ablate.rewriting.outcome import Outcome
from ablate.run_info import FORMAT_VERSION, RunInfo
from ablate.schema import read_text
lazy from ablate.items.table import Source, Table, read_table
lazy from ablate.reporting.html import html_page

# These change how a run is paid for or summed up, not which answers it holds.
_FREE_SETTINGS = {"concurrency", "max_cost", "batch", "margin", "relative_margin", "score", "by", "ratings"}
_HASHED_SETTINGS = {"lexicon", "checks", "prompts"}
_FILES = ("items_read.jsonl", "items.jsonl", "trials.csv", "report.json", "report.html", "DATA_CARD.md")
_OTHER_FOLDER = "Choose another --out folder."


class RunFolder:
    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """The system holds the lock for this process, so one that is killed leaves none behind."""
        path = self.path / ".lock"
        lock = FileLock(path, blocking=False)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise InputError(
                f"Another run is writing to {self.path}. Wait for it to end, or choose another folder."
            ) from None
        except OSError as error:
            raise InputError(
                f"Can't write to {self.path}: {error.strerror}. Choose another folder."
            ) from None
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
            lock.release()

    def claim(self, info: RunInfo, test_sets: Sequence[str], inputs: Sequence[Path]) -> None:
        """Refuses a folder in which this run would replace anything but its own earlier results."""
        if taken := {*_FILES, "run.json"} & set(test_sets):
            raise InputError(f"An arm would replace {taken.pop()}. Rename its category in the lexicon.")
        existing = [self.path / name for name in (*_FILES, *test_sets) if (self.path / name).exists()]
        for target in existing:
            if any(source.exists() and target.samefile(source) for source in inputs):
                raise InputError(f"This run would overwrite its input {target}. {_OTHER_FOLDER}")
        stored = self.info() if self.has("run.json") else None
        if not existing:
            self.write_info(info)
        elif not stored:
            raise InputError(f"{existing[0]} exists and is not from a cue-ablate run. {_OTHER_FOLDER}")
        elif changed := _differences(stored, info):
            raise InputError(
                f"{self.path} holds a different run (it differs in: {', '.join(changed)}). {_OTHER_FOLDER}"
            )
        elif (sheets := stored.settings.get("ratings")) and not info.settings["ratings"]:
            raise InputError(
                f"{self.path} holds raters' vetoes and corrections from {', '.join(sheets)}, which this run "
                "would undo. Give the sheets with --ratings again, or choose another --out folder."
            )

    @contextmanager
    def replacing(self, name: str) -> Iterator[Path]:
        """A scratch path that takes the file's place only once it is whole."""
        scratch = self.path / f".partial-{name}"
        try:
            yield scratch
            scratch.replace(self.path / name)
        except OSError as error:
            raise RunStopped(
                f"Can't write {self.path / name}: {error.strerror}. Mend that and run the same command again."
            ) from None
        finally:
            scratch.unlink(missing_ok=True)

    def write_text(self, name: str, text: str) -> None:
        with self.replacing(name) as path:
            path.write_text(text, encoding="utf-8")

    def write_info(self, info: RunInfo) -> None:
        self.write_text("run.json", json.dumps(asdict(info), indent=2) + "\n")

    def write_outcomes(self, outcomes: Sequence[Outcome]) -> None:
        self._write_lines("items.jsonl", outcomes)

    def write_results(
        self, items: Sequence[Item], outcomes: Sequence[Outcome], trials: pd.DataFrame | None, report: Report
    ) -> None:
        self._write_lines("items_read.jsonl", items)
        if trials is not None:
            with self.replacing("trials.csv") as path:
                for_spreadsheet(trials).to_csv(path, index=False, lineterminator="\r\n")
        self.write_report(report, outcomes, trials)

    def write_report(self, report: Report, outcomes: Sequence[Outcome], trials: pd.DataFrame | None) -> None:
        self.write_text("report.json", report.to_json() + "\n")
        self.write_text("report.html", html_page(report, outcomes, trials))

    def amend(self, report: Report) -> Report:
        with self.locked():
            self.write_report(report, self.outcomes(), self.trials())
        return report

    def refuse_own_file(self, path: Path) -> None:
        is_test_set = path.stem.split("-")[0] in ("original", "ablated", "placebo")
        own = is_test_set or path.name in (*_FILES, "run.json")
        if own and path.parent.resolve() == self.path.resolve():
            raise InputError(f"{path} is one of the run's own files. Choose another name.")

    def has(self, name: str) -> bool:
        return (self.path / name).is_file()

    def info(self) -> RunInfo:
        info = self._load(TypeAdapter(RunInfo), self._read("run.json"), "run.json")
        if info.format_version > FORMAT_VERSION:
            raise InputError(f"{self.path} was written by cue-ablate {info.version}. Upgrade to open it.")
        return info

    def report(self) -> Report:
        self.info()
        return Report.from_json(self._read("report.json"), str(self.path / "report.json"))

    def items(self) -> list[Item]:
        return self._read_lines("items_read.jsonl", Item)

    def outcomes(self) -> list[Outcome]:
        return [] if self.info().command == "judge" else self._read_lines("items.jsonl", Outcome)

    def trials(self) -> pd.DataFrame | None:
        return trial_table(self.path / "trials.csv").frame if self.has("trials.csv") else None

    def _write_lines(self, name: str, records: Sequence[object]) -> None:
        self.write_text(name, "".join(json.dumps(record, default=vars) + "\n" for record in records))

    def _read_lines[T](self, name: str, kind: type[T]) -> list[T]:
        adapter, lines = TypeAdapter(kind), self._read(name).split("\n")
        return [self._load(adapter, line, f"{name}, line {n}") for n, line in enumerate(lines, 1) if line]

    def _read(self, name: str) -> str:
        if self.has(name):
            return read_text(self.path / name)
        if self.has("run.json"):
            raise InputError(f"The run in {self.path} has not finished. Run its command again to finish it.")
        raise InputError(
            f"{self.path} is not a run's folder (no run.json). Give the folder that --out named."
        )

    def _load[T](self, adapter: TypeAdapter[T], text: str, place: str) -> T:
        try:
            return adapter.validate_json(text)
        except ValidationError as error:
            raise InputError(
                f"{self.path / place} is damaged or not from cue-ablate ({error.errors()[0]['msg']}). "
                "Restore it, or run the study into another folder."
            ) from None


def trial_table(source: Source, columns: Sequence[str] = ("item", "arm", "score")) -> Table:
    """Trials from anyone, with ids and names as they were before we guarded them for a spreadsheet."""
    table = read_table(source, [columns])
    table.frame = from_spreadsheet(table.frame)
    return table


def _differences(stored: RunInfo, new: RunInfo) -> list[str]:
    def defining(info: RunInfo) -> dict[str, Any]:
        settings = {k: v for k, v in info.settings.items() if k not in _FREE_SETTINGS | _HASHED_SETTINGS}
        return {"command": info.command, **settings, **info.hashes}

    before, after = defining(stored), defining(new)
    return [key for key in after if key in before and before[key] != after[key]]
