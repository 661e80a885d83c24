"""The quick way through a CSV file reads what the careful way does."""

from unittest.mock import patch

from hypothesis import example, given, settings
from hypothesis import strategies as st

from ablate.errors import InputError
from ablate.items.formats import delimited
from ablate.items.formats.stored import Expected

CELLS = st.sampled_from(["", "a", "é", " 1", "NA", '""', '"x,""y"""', '"p\nq"', '"r"s', 't"', '"', "\0", ","])
ROWS = st.lists(st.tuples(CELLS, st.just(","), CELLS, st.sampled_from(["\n", "\r\n", "\r", "\n\n", ""])))


def read(data):
    try:
        stored = delimited.read_delimited(data, "a.csv", Expected([["a"]], ""))
    except InputError as error:
        return str(error)
    return [column.to_pylist() for column in stored.columns], list(stored.positions)


@settings(max_examples=200)
@given(ROWS)
@example([("1,2\n", "a,b\n", "3,4\n")])
def test_both_ways_agree(rows):
    data = ("a,b\n" + "".join(map("".join, rows))).encode()
    quick = read(data)
    with patch.object(delimited, "regular_columns", return_value=None):
        assert read(data) == quick
