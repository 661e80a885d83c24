"""Reads the per-item results that a harness wrote: lm-eval's samples, Inspect's logs, or a plain table."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from compression.zstd import ZstdError
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ablate.errors import InputError
from ablate.items.limits import MAX_BYTES, require_within
from ablate.items.names import listed, value_key
from ablate.items.nested import leaves
from ablate.items.numbers import NO_VALUE
from ablate.items.table import Source, Table, read_bytes, read_table

# As Inspect counts them: correct, incorrect, partly correct, and no answer.
_GRADES = {"c": 1.0, "i": 0.0, "p": 0.5, "n": 0.0, "true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}


class Result(NamedTuple):
    place: str
    id: str | None
    position: int | None
    """In the file that was scored, from 0."""
    texts: Sequence[str]
    """What the log holds of the item; nothing, in a table of bare scores."""
    score: float | None
    repeat: str = ""


@dataclass(frozen=True)
class Log:
    name: str
    harness: str | None
    model: str | None
    metric: str
    results: Sequence[Result]


def read_log(source: Source, metric: str | None, id_column: str, text_columns: Sequence[str]) -> Log:
    """The columns are the test set's, which a table of results may have kept."""
    path = Path(source).expanduser() if isinstance(source, str | Path) else None
    if path and path.suffix.lower() in (".eval", ".json"):
        try:
            if log := _inspect_log(path):
                return _from_inspect(log, path.name, metric)
        except InputError:
            raise
        except zipfile.BadZipFile, ZstdError, zlib.error, ValueError, KeyError, TypeError, AttributeError:
            raise InputError(f"{path} is no whole Inspect log. Give the log of a finished eval.") from None
    remedy = (
        "Give lm-eval's samples_*.jsonl (from --log_samples), an Inspect log, or name a column with --metric."
    )
    table = read_table(source, [["doc_id", "doc", "metrics"], [metric or "score"]], remedy=remedy)
    if all(map(table.column, ("doc_id", "doc", "metrics"))):
        return _from_lm_eval(table, metric, _lm_eval_model(path) if path else None)
    return _from_table(table, metric or "score", id_column, text_columns)


def _inspect_log(path: Path) -> Mapping[str, Any] | None:
    data = read_bytes(path)
    if path.suffix.lower() == ".json":
        with suppress(ValueError, RecursionError):  # it may be a table, whose reader knows more layouts
            log = json.loads(data)
            return log if isinstance(log, dict) and "eval" in log else None
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        require_within(sum(member.file_size for member in archive.infolist()), MAX_BYTES, "bytes", str(path))
        names = dict.fromkeys(name for name in archive.namelist() if name.startswith("samples/"))
        samples = [json.loads(archive.read(name)) for name in names if name.endswith(".json")]
        return {**json.loads(archive.read("header.json")), "samples": samples}


def _from_inspect(log: Mapping[str, Any], name: str, metric: str | None) -> Log:
    samples = log.get("samples") or ()
    scores = [
        {
            ".".join((scorer, *keys)): value
            for scorer, score in (sample.get("scores") or {}).items()
            for keys, value in leaves(score["value"])
        }
        for sample in samples
    ]
    metric = _chosen(metric, (key for own in scores for key in own), name)
    results = []
    for sample, own in zip(samples, scores, strict=True):
        place, number = f"{name}, sample {listed([str(sample['id'])])}", sample["id"]
        texts = _texts([sample.get(key) for key in ("input", "choices", "metadata")])
        # Samples that are given no id are numbered from 1.
        position = number - 1 if isinstance(number, int) else None
        score = _score(own.get(metric), place)
        results.append(Result(place, str(number), position, texts, score, str(sample.get("epoch", 1))))
    return Log(name, "Inspect", log["eval"].get("model"), metric, results)


def _from_lm_eval(table: Table, metric: str | None, model: str | None) -> Log:
    """There is a row for each document and filter. With several filters, a metric is called METRIC,FILTER."""
    filters = table.keys("filter").tolist() if table.column("filter") else ["none"] * len(table.frame)
    suffixes = [f",{own}" for own in filters] if len(set(filters)) > 1 else [""] * len(filters)
    names = [[name + end for name in _texts(table.value(row, "metrics"))] for row, end in enumerate(suffixes)]
    if metric and not suffixes[0]:
        metric = metric.removesuffix(f",{filters[0]}")
    metric = _chosen(metric, (name for own in names for name in own), table.name)
    results = []
    for row, position in enumerate(_positions(table)):
        if metric in names[row]:
            place, column = table.place(row), table.require(metric.removesuffix(suffixes[row]))
            score = _score(table.value(row, column), place)
            results.append(Result(place, None, position, _texts(table.value(row, "doc")), score))
    return Log(table.name, "lm-eval", model, metric, results)


def _lm_eval_model(samples: Path) -> str | None:
    """Only the summary that lm-eval writes beside the samples names the model."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        summary = samples.with_name(f"results_{samples.stem.rpartition('_')[2]}.json")
        return str(json.loads(summary.read_bytes())["model_name"]) or None
    return None


def _from_table(table: Table, metric: str, id_column: str, text_columns: Sequence[str]) -> Log:
    def first_of(*names: str) -> Sequence[str | None]:
        column = next(filter(None, map(table.column, names)), None)
        return table.keys(column).tolist() if column else [None] * len(table.frame)

    ids, repeats = first_of(id_column, "id", "item"), first_of("repeat", "epoch")
    positions = _positions(table) if ids[0] is None else [None] * len(ids)
    has_texts = any(map(table.column, text_columns))
    if ids[0] is None and not (has_texts or table.column("doc_id")) and (row := table.first_gap) is not None:
        raise InputError(
            f"{table.place(row)} follows an empty row, and with no ids each score goes by its place. "
            "Write NA there if an item has no score, or else remove the empty row."
        )
    results = []
    for row, value in enumerate(table.keys(metric)):
        texts = _texts(table.frame.iloc[row].tolist()) if has_texts else ()
        score = _score(value, table.place(row, metric))
        results.append(Result(table.place(row), ids[row], positions[row], texts, score, repeats[row] or ""))
    return Log(table.name, None, None, metric, results)


def _positions(table: Table) -> Sequence[int | None]:
    if not table.column("doc_id"):
        return range(len(table.frame))
    return [int(number) if number.isdecimal() else None for number in table.keys("doc_id")]


def _chosen(metric: str | None, found: Iterable[str], name: str) -> str:
    names = list(dict.fromkeys(found))
    if not names:
        raise InputError(f"{name} holds no scored samples. Have the harness score them and log them.")
    if metric in names or (metric is None and len(names) == 1):
        return metric or names[0]
    raise InputError(f"{name} has the metrics {listed(names)}. Choose one of them with --metric.")


def _texts(value: object) -> list[str]:
    return [text for _, text in leaves(value) if isinstance(text, str)]


def _score(value: object, place: str) -> float | None:
    key, number = value_key(str(value)), math.nan
    if key in NO_VALUE:
        return None
    with suppress(ValueError):
        number = _GRADES[key] if key in _GRADES else float(key.replace(",", "."))
    if not 0 <= number <= 1:
        raise InputError(
            f"{place}: {listed([str(value)])} is no score from 0 to 1. Choose another metric with --metric."
        )
    return number
