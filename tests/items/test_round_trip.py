"""Reading and writing each format loses nothing. Files are made and read back by other code than ours."""

import csv
import json
from functools import partial

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.escape import escape, unescape

from ablate.items.table import read_table

AWKWARD = [
    "007",
    "NA",
    "null",
    "1.0",
    "=1+1",
    "#N/A",
    '"',
    "'",
    ",",
    ";",
    "\t",
    "\n",
    "\r",
    "\r\n",
    " ",
    "é",
    "😀",
]
texts = st.lists(
    st.sampled_from(AWKWARD) | st.text(st.characters(codec="utf-8"), max_size=4), max_size=4
).map("".join)
filled = texts.filter(str.strip)
HEADER = ["id", "text", "note", "count", "flag"]


def save_csv(path, rows, separator, encoding):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows([HEADER, *rows])


def load_csv(path, separator):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file, delimiter=separator))


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


def as_rows(loaded):
    assert all(list(record) == HEADER for record in loaded)
    return [HEADER, *(list(record.values()) for record in loaded)]


SCHEMA = pa.schema(
    zip(HEADER, [pa.string(), pa.string(), pa.large_string(), pa.int32(), pa.bool_()], strict=True)
)


def load_parquet(path):
    assert pq.read_schema(path) == SCHEMA
    return as_rows(pq.read_table(path).to_pylist())


def save_xlsx(path, rows):
    book = openpyxl.Workbook()
    for row in [HEADER, *rows]:
        book.active.append([escape(value) if isinstance(value, str) else value for value in row])
        for cell in book.active[book.active.max_row][:3]:
            cell.data_type = "s"
    book.save(path)


def load_xlsx(path):
    rows = list(openpyxl.load_workbook(path).active)
    assert not any(cell.data_type in "fe" for row in rows for cell in row)
    return [[unescape(c.value or "") for c in row[:3]] + [c.value for c in row[3:]] for row in rows]


def delimited(separator, encoding):
    return partial(save_csv, separator=separator, encoding=encoding), partial(load_csv, separator=separator)


FORMATS = {
    "commas.csv": delimited(",", "utf-8"),
    "semicolons.csv": delimited(";", "utf-8-sig"),
    "set.tsv": delimited("\t", "utf-16"),
    "set.json": (
        lambda path, rows: path.write_text(json.dumps(records(rows))),
        lambda path: as_rows(json.loads(path.read_bytes())),
    ),
    "set.jsonl": (
        lambda path, rows: path.write_text("".join(json.dumps(record) + "\n" for record in records(rows))),
        lambda path: as_rows([json.loads(line) for line in path.read_bytes().splitlines()]),
    ),
    "set.parquet": (
        lambda path, rows: pq.write_table(pa.Table.from_pylist(records(rows), SCHEMA), path),
        load_parquet,
    ),
    "set.xlsx": (save_xlsx, load_xlsx),
}


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=40)
@given(data=st.data())
def test_only_the_new_texts_differ(tmp_path_factory, name, data):
    cells, text_cells = texts, filled
    if name.endswith("xlsx"):  # openpyxl's own escaping, which makes the input here, misses these
        unescaped = set("\0\x1a\x1b\x1c\x1d\x1e\x1f\ufffe\uffff")
        cells, text_cells = texts.filter(unescaped.isdisjoint), filled.filter(unescaped.isdisjoint)
    others = (texts, texts) if name.endswith("sv") else (st.integers(-999, 999), st.booleans())
    rows = data.draw(st.lists(st.tuples(cells, text_cells, cells, *others).map(list), min_size=1, max_size=4))
    rewrites = data.draw(st.dictionaries(st.integers(0, len(rows) - 1), st.none() | filled))
    folder = tmp_path_factory.mktemp("round")
    save, load = FORMATS[name]
    save(folder / name, rows)

    table = read_table(folder / name, [["text"]])
    assert table.frame.iloc[:, :3].to_numpy().tolist() == [row[:3] for row in rows]
    out = folder / f"out{table.suffix}"
    table.write(out, {row: {"text": text} if text else {} for row, text in rewrites.items()})
    kept = [[rows[row][0], rewrites[row] or rows[row][1], *rows[row][2:]] for row in sorted(rewrites)]
    assert load(out) == [HEADER, *kept]


lines = st.text(st.characters(codec="utf-8", exclude_characters="\r\n\0\ufeff"), min_size=1).filter(str.strip)


@settings(max_examples=40)
@given(st.lists(lines, min_size=1), st.sampled_from(["\n", "\r\n"]))
def test_plain_text_comes_back_byte_for_byte(tmp_path_factory, items, newline):
    folder = tmp_path_factory.mktemp("round")
    content = "".join(item + newline for item in items).encode()
    (folder / "in.txt").write_bytes(content)
    table = read_table(folder / "in.txt", [["text"]])
    assert table.frame["text"].tolist() == items
    table.write(folder / "out.txt", {row: {} for row in range(len(items))})
    assert (folder / "out.txt").read_bytes() == content
