from dataclasses import replace

import openpyxl
import pandas as pd
import pytest
from pydantic import TypeAdapter
from scipy.stats import binomtest

from ablate.cues.cue import Cue
from ablate.errors import InputError
from ablate.items.item import Item
from ablate.reviewing import ratings as reading
from ablate.reviewing.decisions import apply_ratings
from ablate.reviewing.results import Ratings
from ablate.reviewing.sheet import write_sheet
from ablate.rewriting.outcome import Attempt, Outcome

YES = {"faithful": "yes", "cues gone": "yes"}
NO = {"faithful": "no"}


def read_ratings(outcomes, paths):
    return reading.read_ratings(outcomes, paths, ())


def text(number, arm="ablated"):
    return f"Dog {number} ran." if arm == "ablated" else f"Hound {number} ran quickly."


def outcome(number, arm="ablated", status="ablated"):
    original, rewrite = f"Dog {number} ran quickly.", text(number, arm)
    attempts = (Attempt("text", original, rewrite, "rules", accepted=True),)
    return Outcome(f"item-{number}", arm, status, {"text": original}, {"text": rewrite}, attempts=attempts)


TEN = [outcome(number) for number in range(10)]


@pytest.fixture
def sheet(tmp_path):
    """Writes a sheet and fills it in: rewrite -> column -> answer."""

    def sheet(outcomes, answers=None, labels=None, sample=100, seed=0):
        path = tmp_path / f"rater{len(list(tmp_path.iterdir()))}.xlsx"
        items = [Item(id, {}, id, label=label) for id, label in (labels or {}).items()]
        write_sheet(outcomes, items, path, sample=sample, seed=seed)
        if answers:
            book = openpyxl.load_workbook(path)
            header = [cell.value for cell in book.active[1]]
            for row in book.active.iter_rows(min_row=2):
                for column, answer in answers.get(row[header.index("rewrite")].value, {}).items():
                    row[header.index(column)].value = answer
            book.save(path)
        return path

    return sheet


def verdicts(letters):
    return {text(number): {"y": YES, "n": NO, "-": {}}[letter] for number, letter in enumerate(letters)}


def test_the_sheet_is_a_blind_shuffled_sample_of_accepted_rewrites(sheet):
    outcomes = [*TEN, *(outcome(n, "placebo") for n in range(10)), outcome(99, status="rejected")]
    first, again, other = (pd.read_excel(sheet(outcomes, sample=12, seed=seed)) for seed in (0, 0, 1))
    assert len(first) == 12
    assert first.equals(again)
    assert not first.equals(other)
    everything = pd.read_excel(sheet(outcomes))
    assert sorted(everything["rewrite"]) == sorted(o.rewrite["text"] for o in outcomes[:20])
    assert everything["rewrite"].tolist() != [o.rewrite["text"] for o in outcomes[:20]]
    for hidden in ("placebo", "ablated", "rules", "item-", "label"):
        assert hidden not in everything.to_csv()


def test_text_stays_text_and_labels_come_with_the_rest_of_the_item(sheet):
    texts = {"premise": "=SUM(A1)\x1b soon", "claim": "It adds."}
    item = Outcome("a", "ablated", "ablated", texts, texts | {"premise": "=SUM(A1)\x1b"})
    path = sheet([item], labels={"a": "=yes"})
    page = openpyxl.load_workbook(path).active
    row = {title.value: cell for title, cell in zip(page[1], page[2], strict=True)}
    assert {cell.data_type for cell in row.values() if cell.value} == {"s"}
    assert (row["label"].value, row["rest of the item"].value) == ("=yes", "claim: It adds.")
    assert len(page.data_validations.dataValidation) == 3


def test_a_sheet_is_never_overwritten_or_empty(sheet, tmp_path):
    with pytest.raises(InputError, match="exists"):
        write_sheet(TEN, (), sheet(TEN), sample=5, seed=0)
    with pytest.raises(InputError, match="no accepted rewrite"):
        sheet([outcome(1, status="rejected")])


@pytest.mark.parametrize("letters", ["nnyyyyyy--", "yyyyyyyy--", "nnnnnnnn--"])
def test_error_rate_has_wilsons_interval_and_skips_unrated_rows(sheet, letters):
    ratings = read_ratings(TEN, [sheet(TEN, verdicts(letters))])
    rate, reference = ratings.error_rate, binomtest(letters.count("n"), 8).proportion_ci(method="wilson")
    assert (rate.estimate, rate.n) == (letters.count("n") / 8, 8)
    assert (rate.low, rate.high) == pytest.approx(tuple(reference))
    assert (ratings.alpha, ratings.agreement, ratings.label_lost) == (None, None, None)


def test_the_sides_of_a_pair_do_not_narrow_the_interval(sheet):
    sides = {"control": "a", "experimental": "b"}
    pair = Outcome("p", "ablated", "ablated", {"control": "a soon", "experimental": "b soon"}, sides)
    rate = read_ratings([pair], [sheet([pair], {"a": YES, "b": YES})]).error_rate
    assert (rate.n, rate.high) == (2, pytest.approx(binomtest(0, 1).proportion_ci(method="wilson").high))


def test_agreement_of_two_raters(sheet):
    ratings = read_ratings(
        TEN, [sheet(TEN, verdicts("nnyyyyyyn-")), sheet(TEN, verdicts("nynyyyyy--"), seed=1)]
    )
    # Eight shared rewrites, two disputed; of their 16 ratings, 4 say no.
    assert (ratings.rated_twice, ratings.agreement) == (8, 0.75)
    assert ratings.alpha == pytest.approx(1 - (2 / 8) / (2 * 4 * 12 / (16 * 15)))
    assert ratings.error_rate.estimate == pytest.approx(3 / 9)
    assert [veto.id for veto in ratings.vetoes] == ["item-0", "item-1", "item-2", "item-8"]
    adapter = TypeAdapter(Ratings)
    assert adapter.validate_json(adapter.dump_json(ratings)) == ratings


def test_alpha_is_undefined_when_all_ratings_are_the_same(sheet):
    ratings = read_ratings(TEN, [sheet(TEN, verdicts("yyy")), sheet(TEN, verdicts("yyy"))])
    assert (ratings.agreement, ratings.alpha) == (1, None)


def test_a_cue_left_in_the_placebo_is_no_fault(sheet):
    outcomes = [outcome(1), outcome(1, "placebo")]
    left = {"faithful": "Yes.", "cues gone": " N "}
    answers = {text(1): left, text(1, "placebo"): left | {"corrected rewrite": "Hound 1 ran."}}
    ratings = read_ratings(outcomes, [sheet(outcomes, answers)])
    assert {arm: rate.estimate for arm, rate in ratings.error_rate_by_arm.items()} == {
        "ablated": 1,
        "placebo": 0,
    }
    assert ([veto.arm for veto in ratings.vetoes], ratings.corrections) == (["ablated"], ())


def test_vetoes_and_corrections_flow_into_the_outcomes(sheet):
    answers = {
        text(0): NO | {"comment": "lost the park"},
        text(1): NO | {"corrected rewrite": "Dog 1 went."},
        text(2): YES | {"label holds": "no"},
        text(3): YES | {"label holds": "yes", "corrected rewrite": text(3)},
    }
    path = sheet(TEN, answers, labels={o.id: "fast" for o in TEN})
    ratings = read_ratings(TEN, [path])
    assert (ratings.error_rate.estimate, ratings.label_lost.estimate) == (0.5, 0.5)

    decided = apply_ratings(
        TEN, ratings, lambda corrected: [replace(o, status="cue_only") for o in corrected]
    )
    assert [o.status for o in decided[:3]] == ["rejected", "cue_only", "needs_cue"]
    assert decided[0].reasons == ("vetoed in review: the rewrite is not faithful (lost the park)",)
    assert (decided[1].rewrite, decided[1].attempts[-1].author) == ({"text": "Dog 1 went."}, "review")
    assert decided[3:] == TEN[3:]
    assert read_ratings(decided, [path]) == ratings
    assert apply_ratings(decided, ratings, list) == decided


def test_a_sheet_saved_as_csv_reads_the_same(sheet, tmp_path):
    path = sheet(TEN, verdicts("nyy"))
    pd.read_excel(path).iloc[::-1].to_csv(tmp_path / "saved.csv", sep=";", encoding="utf-16", index=False)
    assert read_ratings(TEN, [tmp_path / "saved.csv"]) == read_ratings(TEN, [path])


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ([{}], "holds no ratings"),
        ([{"faithful": "maybe"}], r"row \d+: 'maybe' in 'faithful'"),
        ([YES | {"key": "k0"}], "fits no rewrite of this run"),
        ([NO | {"rewrite": "Mended in place."}], "put any change in the column 'corrected rewrite'"),
        ([{"corrected rewrite": "One."}, {"corrected rewrite": "Two."}], "in different ways"),
    ],
)
def test_bad_sheets(sheet, answers, message):
    with pytest.raises(InputError, match=message):
        read_ratings(TEN, [sheet(TEN, {text(0): answer}) for answer in answers])


def test_one_sheet_is_not_two_raters(sheet):
    with pytest.raises(InputError, match="named twice"):
        read_ratings(TEN, [sheet(TEN, verdicts("y"))] * 2)


def test_raters_are_told_of_the_cues_that_the_run_took_out(sheet):
    cues = {"text": (Cue(10, 17, "Quickly", "temporal.speed"), Cue(6, 9, "ran", "discovered"))}
    told = pd.read_excel(sheet([replace(o, cues=cues) for o in TEN]), "Instructions").to_csv()
    assert "discovered (ran); temporal.speed (quickly)." in told
    assert "yesterday" not in told
