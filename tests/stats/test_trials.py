import pandas as pd
import pytest

from ablate.errors import InputError
from ablate.items.table import read_table
from tests.stats.making import compare_trials, trials

CLEAN = trials([1, 0, 1], [1, 0.5, 0])


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"score": [1, 1, "high", 1, 1, 1]}, "row 3: 'high' .* not a number"),
        ({"score": [1, 75, 1, 1, 1, 1]}, "row 2: score is '75'. Give a number from 0 to 1"),
        ({"score": float("inf")}, "row 1: score is 'inf'"),
        ({"item": [0, 1, 2, None, 1, 2]}, "row 4: item is empty"),
        ({"arm": "before"}, "no arm called 'original'"),
        ({"order": "A"}, "row 1: order is 'A'.* first or second"),
        ({"answers": 3}, "row 1: answers is '3'"),
        ({"chance": 1}, "row 1: chance is '1'"),
        ({"status": "ok"}, "row 4: status is 'ok'"),
        ({"decisive": 0.2}, "row 1: decisive is '0.2'"),
        ({"group": list("aaaaba")}, "row 5: item '1' has the group 'b', but 'a' in row 2"),
        ({"label": list("abaabb")}, "row 6: item '2' has the label 'b'"),
        ({"label": ["a", "b", ""] * 2}, "row 3: label is empty"),
        ({"status_ablated": ["ablated"] * 5 + ["rejected"]}, "row 6: item '2' has the status_ablated"),
    ],
)
def test_bad_values_are_refused_with_their_row(columns, message):
    with pytest.raises(InputError, match=message):
        compare_trials(CLEAN.assign(**columns))


@pytest.mark.parametrize(
    ("frame", "by", "message"),
    [
        (CLEAN.drop(columns="score"), [], "no column 'score'"),
        (CLEAN[:0], [], "no rows"),
        (CLEAN, ["length"], "no column 'length'"),
        (CLEAN, ["arm"], "Can't split by 'arm'"),
        (trials([1] * 1001), ["item"], "the limit is 1,000"),
        (trials([1], arms={f"arm {i}": [1] for i in range(100)}), [], "over 100 arms"),
    ],
)
def test_bad_tables_are_refused(frame, by, message):
    with pytest.raises(InputError, match=message):
        compare_trials(frame, by=by)


def test_a_file_is_refused_with_its_name_and_line(tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("item,arm,score\n1,original,1\n1,ablated,7\n")
    with pytest.raises(InputError, match=r"mine\.csv, \w+ 3: score is '7'"):
        compare_trials(read_table(path, [["item"]]))


def test_trials_as_people_type_them_give_the_same_result():
    typed = pd.DataFrame(
        {
            " Item": [0, "1 ", 2.0, "0", 1, 2],
            "ARM": ["Original ", "original", "original", "Ablated", "ablated", "ablated"],
            "Score": ["TRUE", False, "1.0", 1, "0,5", " 0"],
            "order": "NA",
            "cluster": "NA",
            "chance": None,
        },
        index=[9] * 6,
    )
    assert compare_trials(typed) == compare_trials(CLEAN)


def test_a_template_column_is_the_cluster_and_a_blank_is_a_cluster_of_its_own():
    frame = trials([1, 0, 1, 1], [1, 0, 1, 1], template=["t", "t", "", ""]).drop(columns="cluster")
    assert compare_trials(frame).effects[0].clusters == 3


def test_a_no_break_space_makes_no_judge_or_cluster_of_its_own():
    plain = CLEAN.assign(judge="small model", cluster=["bus stop", "bus stop", "lift"] * 2)
    pasted = plain.copy()
    pasted.loc[0, "judge"] = "small\xa0model"
    pasted.loc[pasted["item"] == 1, "cluster"] = "bus\xa0stop"
    assert compare_trials(pasted).effects == compare_trials(plain).effects
