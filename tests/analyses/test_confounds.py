import json
import sys
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

from ablate.analyses import measures
from ablate.analyses.confounds import analyze_confounds
from ablate.analyses.measures import gpt2_counter, read_norms
from ablate.analyses.results import Confounds
from ablate.errors import InputError

CLAUSES = [
    *(
        "Ida lit a lamp.",
        "The ferry left the dock.",
        "A gull stole the bread.",
        "Rain ruined the lovely picnic.",
    ),
    *("Tomas, who was happy, fed two goats.", "Nobody came.", "She folded a thick blanket and sat down."),
    *("The clerk admired the idea.", "It was dull.", "Wind pushed the green door open."),
]


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setattr(measures, "gpt2_counter", lambda: lambda text: len(text.split()))


def pairs(count, longer=0.75):
    random = np.random.default_rng(0)
    made = {}
    for item in range(count):
        passages = (
            " ".join(random.choice(CLAUSES, size, replace=False)) for size in random.integers(2, 5, 2)
        )
        short, long = sorted(passages, key=len)
        sides = (short, long + " Go.") if random.random() < longer else (long + " Go.", short)
        made[str(item)] = dict(zip(("control", "experimental"), sides, strict=True))
    return made


def gap(pair):
    return len(pair["experimental"]) - len(pair["control"])


def judged(texts, judge):
    return pd.DataFrame(
        {"item": item, "cluster": int(item) % 25, "arm": arm, "chance": 0.5, "score": judge(pair)}
        for arm, items in texts.items()
        for item, pair in items.items()
    )


def analyzed(parser, originals, judge, norms=None):
    texts = {"original": originals}
    return analyze_confounds(judged(texts, judge), texts, parser, norms)


@pytest.mark.parametrize("count", [40, 200])
def test_a_judge_that_only_prefers_the_longer_passage_ends_at_chance(parser, count):
    [effect] = analyzed(parser, pairs(count), lambda pair: gap(pair) > 0).effects
    assert effect.unadjusted.estimate > 0.6
    assert effect.adjusted.estimate == pytest.approx(0.5)
    assert effect.adjusted.q > 0.9
    assert bool(effect.left_out) == (count == 40)


def test_a_planted_effect_is_recovered_beside_a_taste_for_length(parser):
    random = np.random.default_rng(1)

    def judge(pair):
        return 0.65 + 0.15 * np.sign(gap(pair)) + gap(pair) / 1000 + random.uniform(-0.05, 0.05)

    [effect] = analyzed(parser, pairs(200), judge).effects
    assert 0.63 < effect.adjusted.low < 0.65 < effect.adjusted.high < 0.67 < effect.unadjusted.low


@pytest.mark.parametrize(("longer", "adjusted"), [(0.95, pytest.approx(0.5)), (1, None)])
def test_a_one_sided_measure_cannot_be_separated(parser, longer, adjusted):
    [effect] = analyzed(parser, pairs(200, longer), lambda pair: gap(pair) > 0).effects
    assert "characters" in effect.inseparable
    assert effect.adjusted.estimate == adjusted


def test_a_tiny_cell_is_not_passed_off_as_adjusted(parser):
    [effect] = analyzed(parser, pairs(8, 0.5), lambda pair: gap(pair) > 0).effects
    assert (effect.adjusted.estimate, effect.adjusted_for) == (None, ())


def test_shifts_are_measured_on_the_kept_pairs(parser):
    originals = pairs(30)
    ablated = {
        item: pair | {"control": pair["control"] + " Oh."}
        for item, pair in originals.items()
        if int(item) < 20
    }
    texts = {"original": originals, "ablated": ablated}
    found = analyze_confounds(judged(texts, lambda pair: 1), texts, parser)
    [shift] = [shift for shift in found.shifts if shift.measure == "characters"]
    assert (shift.n, shift.change.estimate) == (20, -4)
    assert shift.before.estimate == pytest.approx(np.mean([gap(originals[item]) for item in ablated]))
    assert [(effect.arm, effect.n) for effect in found.effects] == [("original", 30), ("ablated", 20)]
    assert TypeAdapter(Confounds).validate_json(json.dumps(asdict(found), allow_nan=False)) == found


def test_concreteness_comes_from_the_users_norms_or_is_unmeasured(parser, tmp_path):
    originals = {"0": {"control": "He admired the idea.", "experimental": "He fed the goats."}}
    without = analyzed(parser, originals, lambda pair: 1).measures
    assert (len(without), len({measure.family for measure in without})) == (15, 10)
    assert [measure.name for measure in without if measure.unmeasured] == ["concreteness"]
    norms = tmp_path / "norms.csv"
    norms.write_text("word,concreteness\nGoat,5\nidea,1.5\n")
    shifts = analyzed(parser, originals, lambda pair: 1, norms).shifts
    assert [shift.before.estimate for shift in shifts if shift.measure == "concreteness"] == [3.5]


@pytest.mark.parametrize(
    "text", ["Word,Bigram,Conc.M\nnull,0,2.5\nfig,0,\n", "Words,Length,CNC,,\n,,M,SD,N\nnull,4,2.5,1,30\n"]
)
def test_published_layouts_of_norms_are_read(tmp_path, text):
    (tmp_path / "norms.csv").write_text(text)
    assert read_norms(tmp_path / "norms.csv") == {"null": 2.5}


def test_items_that_are_not_pairs_are_refused(parser):
    with pytest.raises(InputError, match="item '0' is not a pair"):
        analyzed(parser, {"0": {"text": "Nobody came."}}, lambda pair: 1)


def test_a_missing_extra_is_named(parser, monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    with pytest.raises(InputError, match=r"needs the package wordfreq.*cue-ablate\[analyses\]"):
        analyzed(parser, pairs(1), lambda pair: 1)


@pytest.mark.models
def test_gpt2_counts_tokens():
    assert gpt2_counter()("Hello, world") == 3
