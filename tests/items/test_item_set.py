import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from ablate.errors import InputError
from ablate.items.columns import Columns
from ablate.items.item import Item
from ablate.items.item_set import read_items

SIDES = [
    {"Mood": "glad", "Text": "A very good soup.", "pair": "p1", "shop": "x"},
    {"Mood": "sad", "Text": "The bread was so stale.", "pair": "p2", "shop": "y"},
    {"Mood": "sad", "Text": "A very bad soup.", "pair": "p1", "shop": "x"},
    {"Mood": "Glad", "Text": "The bread was so fresh.", "pair": "p2", "shop": "y"},
]
JOINED = {"pair_by": "pair", "side": "mood", "experimental_side": "GLAD"}


def read(rows, **columns):
    return read_items(rows, Columns.parse(columns, "[columns]"))


def written(item_set, path, texts):
    item_set.write(path, texts)
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_usual_columns():
    row = {"ID": "007", "Control": "a", "Experimental": "b", "template": " t ", "illusion": "order"}
    item_set = read([row])
    assert item_set.items == (Item("007", {"control": "a", "experimental": "b"}, "t", "order", columns=row),)
    assert item_set.items[0].is_pair
    assert item_set.column("id") == "ID"
    with pytest.raises(InputError, match="no column 'genre'"):
        item_set.column("genre")


def test_without_ids_rows_are_numbered_and_are_their_own_clusters():
    items = read([{"text": "a", "label": ""}, {"text": "b", "label": None}]).items
    assert [(item.id, item.cluster, item.label) for item in items] == [("1", "1", None), ("2", "2", None)]


def test_several_texts_of_which_one_is_ablated():
    item_set = read([{"b": "", "a": "x", "y": 1}], text=["a", "b"], ablate="A", label="y")
    assert list(item_set.items[0].texts.items()) == [("a", "x"), ("b", "")]
    assert (item_set.ablated_fields, item_set.items[0].label) == (("a",), "1")


def test_a_stray_spelling_makes_no_new_class():
    items = read([{"text": "a", "label": label} for label in ("POS", "pos.", " pos", "-1", "1", "1.0")]).items
    assert [item.label for item in items] == ["pos", "pos", "pos", "-1", "1", "1"]


def test_sides_are_joined_and_written_back_to_their_own_rows(tmp_path):
    item_set = read(SIDES, **JOINED, cluster="shop")
    first, second = item_set.items
    assert (first.id, first.cluster, first.columns["Mood"]) == ("p1", "x", "sad / glad")
    assert first.texts == {"control": "A very bad soup.", "experimental": "A very good soup."}
    assert second.texts["control"] == "The bread was so stale."
    assert item_set.ablated_fields == ("control", "experimental")
    rows = written(item_set, tmp_path / "out.jsonl", {"p1": {"control": "Bad.", "experimental": "Good."}})
    assert rows == [SIDES[0] | {"Text": "Good."}, SIDES[2] | {"Text": "Bad."}]


def test_a_sample_is_seeded_and_keeps_order_and_row_numbers(tmp_path):
    rows = [{"text": f"the item {number}", "n": [number]} for number in range(1, 51)]
    first, again, other = (read_items(rows, sample=5, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    ids = [int(item.id) for item in first.items]
    assert len(ids) == 5
    assert ids == sorted(ids)
    texts = {item.id: item.texts for item in reversed(first.items)}
    assert written(first, tmp_path / "out.jsonl", texts) == [rows[number - 1] for number in ids]
    assert len(read_items(rows, sample=99).items) == 50


def test_class_names_of_a_hugging_face_file_are_read_and_kept(tmp_path):
    features = {"label": {"_type": "ClassLabel", "names": ["neg", "pos"]}}
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(pa.table({"text": ["a", "b"], "label": [1, 0]}, metadata=metadata), tmp_path / "a.parquet")
    read(tmp_path / "a.parquet").write(tmp_path / "b.parquet", {"1": {"text": "c"}})
    assert [(i.texts["text"], i.label) for i in read(tmp_path / "b.parquet").items] == [("c", "pos")]

    pq.write_table(pa.table({"text": ["a"], "label": [-1]}, metadata=metadata), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet").items[0].label is None


def test_a_hugging_face_dataset_as_it_was_filtered():
    datasets = pytest.importorskip("datasets")
    dataset = datasets.Dataset.from_dict({"text": ["a", "b", "c"], "label": ["no", "no", "yes"]})
    dataset = dataset.class_encode_column("label").select([2, 0])
    assert [(item.texts["text"], item.label) for item in read(dataset).items] == [("c", "yes"), ("a", "no")]
    with pytest.raises(InputError, match="the splits 'test'"):
        read(datasets.DatasetDict(test=dataset))


COLOURS = ["red", "green", "blue"]


@pytest.mark.parametrize("labels", [("Red", "blue"), ("A", "(c)"), (0, 2), (1, 3), ("1.0", "3.0")])
@pytest.mark.parametrize("choices", [COLOURS, json.dumps(COLOURS), repr(COLOURS)])
def test_a_choice_is_named_by_text_letter_or_number(labels, choices):
    items = read([{"text": "Which?", "choices": choices, "label": label} for label in labels]).items
    assert [item.label for item in items] == ["red", "blue"]
    assert items[0].choices == tuple(COLOURS)


def test_choices_with_names_of_their_own():
    (item,) = read(
        [{"text": "q", "o1": "x", "o2": "", "o3": "z", "label": "o3"}], choices=["o1", "o2", "o3"]
    ).items
    assert (item.choices, item.label) == (("x", "z"), "z")
    (item,) = read([{"text": "q", "choices": {"text": ["x", "y"], "label": ["1", "2"]}, "label": "1"}]).items
    assert item.label == "x"


def asked(choices, *labels):
    return [{"text": "Which?", "choices": choices, "label": label} for label in labels]


@pytest.mark.parametrize(
    ("rows", "columns", "message"),
    [
        ([{"body": "a"}], {}, "but has 'body'. Name yours with --text-column"),
        ([{"text": "a"}], {"label": "gold"}, "no column 'gold'"),
        ([{"text": "a", "n": 1}, {"text": " ", "n": 2}], {}, "record 2, column 'text' is empty"),
        ([{"text": "a" * 100_001}], {}, "record 1, column 'text' is over the limit of 100,000"),
        ([{"text": ["a", "b"]}], {}, "holds a list"),
        ([{"text": b"caf\xe9"}], {}, "or bytes"),
        ([{"text": "a", "id": "é"}, {"text": "b", "id": "e\u0301 "}], {}, "record 2: .* also on record 1"),
        ([{"text": "a", "label": "x"}, {"text": "b"}], {}, "record 2, column 'label' is empty"),
        ([{"a": "x"}], {"control": "a", "experimental": "A"}, "one column twice"),
        (asked(COLOURS, 1, 2), {}, "numbers from 0 or numbers from 1"),
        (asked(["2", "1"], "1", "2"), {}, "texts or numbers from 1"),
        (asked(["C", "A", "B"], "A", "B"), {}, "--label-as text or --label-as letter"),
        ([{"text": {"id": "7", "stem": "Why not?"}}], {}, "--text-column text.stem"),
        ([{"q": {"stem": "Why?"}}], {"text": "q.body"}, "no column 'q.body'"),
        (asked(COLOURS, "A", "B", "E"), {}, "record 3: the label 'E' is none of the answers"),
        (asked("red or blue", "red"), {}, "no two answers"),
        (SIDES[:3], JOINED, "record 2: pair 'p2' has the sides 'sad'"),
        (SIDES, JOINED | {"experimental_side": "happy"}, "one of 'glad', 'sad'"),
        (SIDES, JOINED | {"group": "mood"}, "differs from the pair's other side"),
        (SIDES, {"pair_by": "pair"}, "need all of --pair-by"),
        (SIDES, {"ablate": "mood"}, "no text column"),
        (SIDES, {"text": "text", "control": "mood"}, "don't go with"),
    ],
)
def test_bad_input(rows, columns, message):
    with pytest.raises(InputError, match=message):
        read(rows, **columns)
