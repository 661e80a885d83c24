import codecs
import json
import math
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ablate.errors import InputError
from ablate.items import limits
from ablate.items.numbers import parse_numbers
from ablate.items.table import read_table

CLEAN = 'id,text,label\n007,"Zoë waited, and didn’t mind",NA\n008,"He said ""no""; twice",b\n'
ROWS = [["007", "Zoë waited, and didn’t mind", "NA"], ["008", 'He said "no"; twice', "b"]]
BODY = CLEAN.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    def read(content, name="set.csv", expected=("text",)):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, [expected])

    return read


def workbook(path, **sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


SAVED_FORMS = {
    "clean": CLEAN,
    "utf-8 mark": CLEAN.encode("utf-8-sig"),
    "windows-1252": CLEAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": 'id;text;label\n007;Zoë waited, and didn’t mind;NA\n008;"He said ""no""; twice";b',
    "tabs": 'id\ttext\tlabel\n007\tZoë waited, and didn’t mind\tNA\n008\tHe said "no"; twice\tb\n',
    "spaces": 'id, text, label\n007, "Zoë waited, and didn’t mind", NA\n008, "He said ""no""; twice", b\n',
    "header spelling": '"ID"," Text ","LABEL"\n' + BODY,
    "title": 'The text set; "v2,,\n,,\n' + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n008", "\n\n  \n,,\n008") + ",,\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n008", "\nid,text,label\n008"),
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, form):
    table = read(SAVED_FORMS[form])
    assert table.frame.to_numpy().tolist() == ROWS
    assert [table.column(name) for name in ("id", "text", "label")] == list(table.frame.columns)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("word", ["didn’t", "€5", "£5", "señor", "½", "à la", "Åsa"])
@pytest.mark.parametrize("lines_before", [0, 20_000])
def test_one_accent_in_an_ascii_file(read, encoding, word, lines_before):
    table = read(("text\n" + "plain words\n" * lines_before + word).encode(encoding))
    assert table.frame["text"].iat[-1] == word


def test_places_count_titles_empty_lines_and_line_breaks_in_cells(read):
    table = read('Title\n\nid,text\n1,"two\nlines"\n\n2,b\n')
    assert [table.place(0), table.place(1)] == ["set.csv, line 4", "set.csv, line 7"]


def test_a_value_that_says_text_is_not_the_header(read):
    with pytest.raises(InputError, match="needs a column named 'text', but has 'id', 'body', 'kind'"):
        read("id,body,kind\n1,Hello,text\n2,Bye,image\n")


def test_tsv_without_quoting_keeps_its_quotation_marks(read, tmp_path):
    content = 'text\tlabel\n"Go," she said\ta\n"Never closed\tb\n'
    table = read(content, "set.tsv")
    assert table.frame["text"].tolist() == ['"Go," she said', '"Never closed']
    table.write(tmp_path / "out.tsv", {0: {}, 1: {}})
    assert (tmp_path / "out.tsv").read_text() == content


@pytest.mark.parametrize("cell", ['She said "go" to him', '"She said ""go"" to him"'])
def test_tsv_comes_back_quoted_as_it_came(read, tmp_path, cell):
    content = f"text\tlabel\n{cell}\ta\n"
    table = read(content, "set.tsv")
    table.write(tmp_path / "out.tsv", {0: {}})
    assert (tmp_path / "out.tsv").read_text() == content
    table.write(tmp_path / "out.tsv", {0: {"text": '"Go"'}})
    assert read((tmp_path / "out.tsv").read_text(), "again.tsv").frame["text"].tolist() == ['"Go"']


def test_plain_text_is_an_item_a_line_unless_it_has_a_header(read):
    assert read("a, text, b\tanswer: x\n\nc\u2028d\n", "a.txt").frame["text"].tolist() == [
        "a, text, b\tanswer: x",
        "c\u2028d",
    ]
    assert read("id\tText\r\n1\ta\r\n".encode("utf-16"), "a.txt").frame.to_dict("list") == {
        "id": ["1"],
        "Text": ["a"],
    }


@pytest.mark.parametrize(
    "content", ['[{"text": "a"}]', '{"text": "a"}\n\n', '{"tags": ["x"], "rows": [{"text": "a"}]}']
)
def test_json_is_written_back_in_its_own_layout(read, tmp_path, content):
    read(content, "set.json").write(tmp_path / "out.json", {0: {"text": "b"}})
    assert json.loads((tmp_path / "out.json").read_text()) == json.loads(content.replace('"a"', '"b"'))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "", "is empty"),
        ("a.jsonl", codecs.BOM_UTF8, "is empty"),
        ("a.csv", "id,text\n", "has no rows"),
        ("a.csv", "id,text\n1,a\n2,b, c\n", "line 3 has 3 cells"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quotation mark"),
        ("a.csv", 'id,text\n1,"Go," she said\n', "line 2: a quotation mark"),
        ("a.csv", "text\nZoë\nok\n".encode() + "Noël\n".encode("cp1252"), "line 4 is not UTF-8"),
        ("a.jsonl", '{"text": "“Go”"}\n{"text": "é'.encode()[:-1], "line 2 is not UTF-8"),
        ("a.tsv", 'id\ttext\n1\t"Go on\n2\tStop\n3\tSix feet 2"\n', "line 2: quotation marks join"),
        ("a.tsv", 'text\tn\n"Go" now\t1\n"Two\nlines"\t2\n', "line 3: a cell in quotation marks runs"),
        ("a.txt", "some words".encode("utf-16-le"), "Save it as UTF-8"),
        ("a.jsonl", '{"text": "a"}\n{"text": }\n', "line 2, column 10 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n"b"\n', "line 2 has no column names"),
        ("a.jsonl", '{"text": "a"}\n{"text": "\\ud83d"}', "line 2: 'text' holds half of a character"),
        ("a.json", '{"text": {"0": "a"}}', "column by column"),
        ("a.json", '{"dev": [{"text": "a"}], "test": [{"text": "b"}]}', "each of 'dev', 'test'"),
        pytest.param("a.json", "[" * 100_000, "nested too deeply", id="deep"),
        ("a.xlsx", "id,text", "not a readable workbook"),
        ("a.parquet", "id,text", "not a readable Parquet"),
        ("a.docx", "text", "unknown format"),
    ],
)
def test_bad_files(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(content, name)


def test_missing_and_oversized_files(tmp_path):
    path = tmp_path / "big.csv"
    with pytest.raises(InputError, match="Check the path"):
        read_table(path, [["text"]])
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="limit of 1,000,000,000 bytes"):
        read_table(path, [["text"]])


def test_a_repeated_column_matters_only_when_it_is_asked_for(read):
    table = read("text,note,note\na,b,c\n")
    assert table.column("text") == "text"
    with pytest.raises(InputError, match="2 columns named 'note'"):
        table.column("note")


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    path = workbook(tmp_path / "a.xlsx", About=[["Read me"]], Set=[["Title"], [], ["id", "Text"], [7, "a"]])
    book = openpyxl.load_workbook(path)
    book["Set"]["A4"].number_format = "000"
    book.save(path)
    table = read_table(path, [["text"]])
    assert table.frame.to_numpy().tolist() == [["007", "a"]]
    assert table.place(0) == "a.xlsx, row 4"

    table.write(tmp_path / "out.xlsx", {0: {"Text": "=1+1"}})
    number, text = openpyxl.load_workbook(tmp_path / "out.xlsx")["Set"][2]
    assert (number.value, number.number_format) == (7, "000")
    assert (text.value, text.data_type) == ("=1+1", "s")


def test_half_a_character_in_a_workbook_is_refused_with_its_row(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Set=[["text"], ["whole"], ["cut _xD83D_"]])
    with pytest.raises(InputError, match="row 3 holds half of a character"):
        read_table(path, [["text"]])


def test_two_sheets_of_items_are_ambiguous(tmp_path):
    path = workbook(tmp_path / "a.xlsx", dev=[["text"], ["a"]], test=[["text"], ["b"]])
    with pytest.raises(InputError, match="sheets 'dev', 'test'"):
        read_table(path, [["text"]])


def test_frames_keep_a_named_index_whole_numbers_and_gaps():
    frame = pd.DataFrame({"text": ["a", "b"], "n": [1, None]}, index=pd.Index(["x", "y"], name="id"))
    assert read_table(frame, [["text"]]).frame.to_numpy().tolist() == [["x", "a", "1"], ["y", "b", ""]]


def test_in_memory_sources_are_hashed_by_content():
    first, again, other = (read_table([{"text": text}], [["text"]]).sha256 for text in "aab")
    assert first == again != other


def test_numbers(read):
    table = read("text;score\na;0,25\nb; 1,000 \nc;5E-1\nd;TRUE\ne;NA\nf;\n")
    assert parse_numbers(table.frame["score"], table.place).tolist() == pytest.approx(
        [0.25, 1, 0.5, 1, math.nan, math.nan], nan_ok=True
    )


@pytest.mark.parametrize(
    ("cell", "problem"),
    [("high", "not a number"), ("inf", "not a number"), ("1e999", "too large"), ("1,250", "thousands")],
)
def test_bad_numbers(read, cell, problem):
    table = read(f"text;score\na;1\nb;{cell}\n")
    with pytest.raises(InputError, match=f"line 3: '{cell}' in column 'score' .*{problem}"):
        parse_numbers(table.frame["score"], table.place)


def test_commas_that_separate_nothing(read, tmp_path):
    assert read("text;note (a, b)\nx, y;z\n").frame.to_numpy().tolist() == [["x, y", "z"]]
    assert read('text,"a; b"\nx; y,z\n').frame.to_numpy().tolist() == [["x; y", "z"]]
    table = read('text\nx, y\n"z, ""w"""\n')
    assert table.frame["text"].tolist() == ["x, y", 'z, "w"']
    table.write(tmp_path / "out.csv", {0: {}})
    assert (tmp_path / "out.csv").read_text() == 'text\n"x, y"\n'


def test_a_frame_is_written_with_its_types(tmp_path):
    columns = {"text": ["a", "b"], "n": [1, 2], "x": [0.5, None], "ok": [True, False], "tags": [["p"], []]}
    frame = pd.DataFrame(columns, index=[9, 3]).astype({"text": "category"})
    read_table(frame, [["text"]]).write(tmp_path / "out.jsonl", {1: {"text": "c"}})
    assert (
        tmp_path / "out.jsonl"
    ).read_text() == '{"text": "c", "n": 2, "x": null, "ok": false, "tags": []}\n'


def test_a_categorical_text_column_stays_one_in_parquet(tmp_path):
    pd.DataFrame({"text": ["a", "b"]}, dtype="category").to_parquet(tmp_path / "a.parquet")
    read_table(tmp_path / "a.parquet", [["text"]]).write(tmp_path / "b.parquet", {1: {"text": "c"}})
    written = pd.read_parquet(tmp_path / "b.parquet")["text"]
    assert (written.tolist(), written.dtype) == (["c"], "category")


def test_a_quoted_tsv_cell_may_hold_line_breaks_and_tabs(read):
    table = read('id\ttext\tn\n1\t"one\ntwo\tx"\t5\n', "set.tsv")
    assert table.frame.to_numpy().tolist() == [["1", "one\ntwo\tx", "5"]]


def test_a_cell_that_is_no_text_to_rewrite_may_be_of_any_length(read):
    assert len(read(f"text,thinking\na,{'hm ' * 100_000}\n").frame["thinking"].iat[0]) == 300_000


def test_a_range_index_in_parquet_is_a_column_and_comes_back_as_the_index(tmp_path):
    pd.DataFrame({"text": list("abc")}, pd.RangeIndex(10, 16, 2, name="id")).to_parquet(
        tmp_path / "a.parquet"
    )
    table = read_table(tmp_path / "a.parquet", [["text"]])
    assert table.frame["id"].tolist() == ["10", "12", "14"]
    table.write(tmp_path / "b.parquet", {0: {}, 2: {"text": "z"}})
    assert pd.read_parquet(tmp_path / "b.parquet")["text"].to_dict() == {10: "a", 14: "z"}


@pytest.mark.parametrize(
    "kind", [pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view()], ids=str
)
@pytest.mark.parametrize("changes", [{}, {1: {"text": "Zoë left."}}])
def test_parquets_other_types_of_text(tmp_path, kind, changes):
    pq.write_table(pa.table({"text": pa.array(["café", "b"], kind)}), tmp_path / "a.parquet")
    table = read_table(tmp_path / "a.parquet", [["text"]])
    assert table.frame["text"].tolist() == ["café", "b"]
    table.write(tmp_path / "b.parquet", changes)
    expected = pa.table({"text": pa.array([texts["text"] for texts in changes.values()], kind)})
    assert pq.read_table(tmp_path / "b.parquet") == expected


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    rows = [["Title"], ["text", "book"], ["a", "Emma"], ["b"], [], ["c"]]
    book = openpyxl.load_workbook(workbook(tmp_path / "a.xlsx", Set=rows))
    book["Set"].merge_cells("A1:B1")
    book["Set"].merge_cells("B3:B5")
    book.save(tmp_path / "a.xlsx")
    table = read_table(tmp_path / "a.xlsx", [["text"]])
    assert table.frame.to_numpy().tolist() == [["a", "Emma"], ["b", "Emma"], ["c", ""]]
    table.write(tmp_path / "b.xlsx", {1: {}})
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values)[1:] == [("b", "Emma")]


@pytest.mark.parametrize(
    ("saved", "label"),
    [
        ("><f>1</f><v>7</v>", "7"),
        (' t="str"><f>1</f><v></v>', ""),
        ("><f>1</f><v/>", None),
        ("><f>1</f><v>0</v>", None),
    ],
)
def test_a_formula_gives_its_saved_value_and_is_refused_without_one(tmp_path, saved, label):
    plain = zipfile.ZipFile(workbook(tmp_path / "a.xlsx", Set=[["text", "label"], ["a", 5]]))
    with zipfile.ZipFile(tmp_path / "b.xlsx", "w") as edited:
        for part in plain.namelist():
            edited.writestr(part, plain.read(part).replace(b' t="n"><v>5</v>', saved.encode()))
    if label is None:
        with pytest.raises(InputError, match="row 2: the formula in B2 has no saved value"):
            read_table(tmp_path / "b.xlsx", [["text"]])
    else:
        assert read_table(tmp_path / "b.xlsx", [["text"]]).frame["label"].tolist() == [label]
