"""`compare --run`, on small logs in the harnesses' formats."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import ablate
from ablate.cli.main import main
from ablate.judging.harness_logs import zipfile

THINGS = ["lamp", "door", "rope", "desk", "boat", "coat", "wall", "drum"]
ROWS = [
    {
        "text": f"The {thing} is {'very ' * (n not in (1, 4))}old.",
        "choices": ["oak", "tin", "wool"],
        "label": "A",
    }
    | {"template": f"t{n // 2}", "judge": "ab"[n % 2]}
    for n, thing in enumerate(THINGS)
]
SCORES = {"original": [1, 1, 1, 1, 1, 0], "ablated": [1, 0, 0, 1, 0, 0]}


def rewrite(rows):
    ablate.rewrite(rows, rewriter="rules", out="run")
    return {arm: ablate.ablated_items("run", arm).to_dict("records") for arm in SCORES}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def docs():
    return rewrite(ROWS)


def lines(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))
    return name


def lm_eval(name, docs, scores, filters=("none",)):
    rows = [
        {"doc_id": n, "doc": doc, "filter": own, "metrics": ["acc"], "acc": score * (own != "strict")}
        for own in filters
        for n, (doc, score) in enumerate(zip(docs, scores, strict=False))
    ]
    return lines(f"{name}.jsonl", rows[::-1])


def inspect_log(docs, scores, model="m", epochs=(1,)):
    samples = [
        {"id": doc.get("id", n), "epoch": epoch, "input": [{"role": "user", "content": f"Q: {doc['text']}"}]}
        | {"scores": None if score is None else {"choice": {"value": "IC"[score]}}}
        for n, (doc, score) in enumerate(zip(docs, scores, strict=True), 1)
        for epoch in epochs
    ]
    return {"status": "success", "eval": {"model": model}, "samples": samples}


def inspect_json(name, *parts, **options):
    Path(f"{name}.json").write_text(json.dumps(inspect_log(*parts, **options)))
    return f"{name}.json"


def inspect_eval(name, docs, scores):
    log = inspect_log(docs, scores, epochs=(1, 2))
    with zipfile.ZipFile(f"{name}.eval", "w", zipfile.ZIP_ZSTANDARD) as archive:
        for sample in log.pop("samples"):
            archive.writestr(f"samples/{sample['id']}_epoch_{sample['epoch']}.json", json.dumps(sample))
        archive.writestr("header.json", json.dumps(log))
    return f"{name}.eval"


def table(name, docs, scores):
    return lines(f"{name}.jsonl", [doc | {"score": bool(s)} for doc, s in zip(docs, scores, strict=True)])


def files(write, docs):
    return {arm: write(arm, docs[arm], SCORES[arm]) for arm in SCORES}


@pytest.mark.parametrize("write", [lm_eval, inspect_json, inspect_eval, table])
@pytest.mark.parametrize("ids", [None, [6, 5, 4, 3, 2, 1, 0, 7]])
def test_results_come_back_and_swapped_ones_do_not(write, ids):
    docs = rewrite([row | ({"id": ids[n]} if ids else {}) for n, row in enumerate(ROWS)])
    given = files(write, docs)
    report = ablate.compare(run="run", **given)
    effect = report.effects[0]
    assert (effect.n, effect.clusters, effect.no_cues, effect.incomplete) == (6, 4, 2, 0)
    assert (effect.chance, effect.before.estimate, effect.after.estimate) == pytest.approx(
        (1 / 3, 5 / 6, 2 / 6)
    )
    assert {flip.id for flip in report.flips} == {str(ids[n] if ids else n + 1) for n in (2, 3, 6)}
    assert not report.unscored
    with pytest.raises(ablate.InputError, match="swapped"):
        ablate.compare(run="run", original=given["ablated"], ablated=given["original"])
    with pytest.raises(ablate.InputError, match="swapped"):
        ablate.compare(
            run="run", original=given["original"], ablated=write("copy", docs["original"], [1] * 6)
        )
    with pytest.raises(ablate.InputError, match="same file"):
        ablate.compare(run="run", original=given["original"], ablated=given["original"])


def test_the_new_folder_opens_and_replaces_no_other_results(docs):
    given = files(lm_eval, docs)
    command = ["compare", "--run", "run", "--original", given["original"], "--ablated", given["ablated"]]
    for _ in range(2):
        assert CliRunner().invoke(main, [*command, "--by", "judge", "--out", "back"]).exit_code == 0
    report = ablate.report("back", export=[f"table.{kind}" for kind in ("tex", "md", "csv", "svg", "json")])
    assert {split.value for split in report.splits} == {"a", "b"}
    assert "“acc” from lm-eval" in Path("table.md").read_text()
    assert ablate.compare("back/trials.csv").effects == report.effects
    lm_eval("ablated", docs["ablated"], [1] * 6)
    for folder in ("back", "run"):
        assert "different run" in CliRunner().invoke(main, [*command, "--out", folder]).stderr


def test_dropped_items_are_counted_and_the_whole_set_may_be_the_original():
    rows = [{"text": f"The {thing} is very old.", "label": n % 2} for n, thing in enumerate(THINGS[:6])]
    rows.insert(2, {"text": "The sky is very blue.", "label": 0})
    rows.append({"text": "The sky is blue.", "label": 1})
    given = files(lm_eval, rewrite(rows))
    effect = ablate.compare(run="run", **given).effects[0]
    assert (effect.n, effect.dropped, effect.classes, effect.chance) == (6, 1, 2, 0.5)
    assert effect.survival.dropped.estimate is None
    given["original"] = lm_eval("whole", rows, [1, 1, 0, 1, 1, 1, 0, 1])
    whole = ablate.compare(run="run", **given).effects[0]
    assert whole.before == effect.before
    assert whole.survival.dropped.estimate == 0


def test_several_metrics_need_a_choice(docs):
    given = {arm: lm_eval(arm, docs[arm], SCORES[arm], ("strict", "loose")) for arm in SCORES}
    with pytest.raises(ablate.InputError, match=r"'acc,loose', 'acc,strict'.*--metric"):
        ablate.compare(run="run", **given)
    assert ablate.compare(run="run", metric="acc,loose", **given).effects[0].before.estimate == pytest.approx(
        5 / 6
    )
    assert ablate.compare(run="run", metric="acc,strict", **given).effects[0].before.estimate == 0


def test_an_inspect_log_with_two_scorers_names_them(docs):
    for arm, scores in SCORES.items():
        log = inspect_log(docs[arm], scores)
        for sample in log["samples"]:
            sample["scores"]["length"] = {"value": 17}
        Path(f"{arm}.json").write_text(json.dumps(log))
    given = {"run": "run", "original": "original.json", "ablated": "ablated.json"}
    with pytest.raises(ablate.InputError, match=r"'choice', 'length'.*--metric"):
        ablate.compare(**given)
    with pytest.raises(ablate.InputError, match="'17' is no score"):
        ablate.compare(**given, metric="length")
    assert ablate.compare(**given, metric="choice").effects[0].after.estimate == pytest.approx(2 / 6)


def test_bare_scores_go_by_row_and_a_failed_sample_is_unscored(docs):
    given = {arm: [{"right": score} for score in scores] for arm, scores in SCORES.items()}
    report = ablate.compare(run="run", metric="right", **given)
    assert report.effects[0].after.estimate == pytest.approx(2 / 6)
    assert "hold no texts" in report.cautions[0]
    with pytest.raises(ablate.InputError):
        ablate.compare(run="run", metric="right", **given | {"original": [*given["original"], {"right": 1}]})
    given = files(inspect_json, docs) | {
        "ablated": inspect_json("gap", docs["ablated"], [None, 0, 0, 1, 0, 0])
    }
    assert ablate.compare(run="run", **given).effects[0].incomplete == 1


def test_results_that_do_not_fit_are_refused(docs):
    own, scores = docs["ablated"], SCORES["ablated"]
    Path("cut.eval").write_bytes(Path(inspect_eval("cut", own, scores)).read_bytes()[:300])
    Path("deep.json").write_text("[" * 1_000_000)
    faulty = {
        "lacks 2 of the run's 6 items": lm_eval("few", own[:4], scores),
        "line 1 lacks the ablated text of item '8'": lm_eval("odd", [*own[:5], {"text": "Hello."}], scores),
        "is for no ablated item": lm_eval("many", [*own, own[0]], [*scores, 1]),
        "'3.5' is no score": lm_eval("big", own, [3.5] * 6),
        "same item as": lm_eval("twice", own, scores, ("none", "none")),
        "differ in the model": inspect_json("other", own, scores, model="n"),
        "no whole Inspect log": "cut.eval",
        "nested too deeply": "deep.json",
        "--log_samples": lines("results.json", [{"results": {}}]),
    }
    for message, path in faulty.items():
        write = lm_eval if path.endswith("jsonl") else inspect_json
        with pytest.raises(ablate.InputError, match=message):
            ablate.compare(run="run", original=write("original", docs["original"], scores), ablated=path)


def test_open_answers_need_a_chance_level():
    given = files(lm_eval, rewrite([{"text": row["text"]} for row in ROWS]))
    with pytest.raises(ablate.InputError, match="--chance"):
        ablate.compare(run="run", **given)
    assert ablate.compare(run="run", chance=0, **given).effects[0].chance == 0


def test_an_empty_row_does_not_shift_bare_scores(docs):
    # The whole set has 8 items and the export 6, so two gaps would pass for the export's scores.
    Path("original.csv").write_text("score\n1\n0\n\n\n0\n1\n1\n0\n")
    given = {"original": "original.csv", "ablated": [{"score": 0}] * 6}
    with pytest.raises(ablate.InputError, match=r"line 6 follows an empty row.*Write NA"):
        ablate.compare(run="run", **given)
    Path("original.csv").write_text("score\n1\n0\nNA\nn/a\n0\n1\n1\n0\n\n")
    effect = ablate.compare(run="run", **given).effects[0]
    assert (effect.n, effect.incomplete, effect.before.estimate) == (4, 2, 0.75)


def test_the_first_sentence_says_when_cue_only_pairs_are_left_out():
    pairs = [
        {
            "control": f"The {thing} is old.",
            "experimental": f"The {thing} is very {'old' if n < 1 else 'wet'}.",
        }
        for n, thing in enumerate(THINGS)
    ]
    kept = {arm: [row | {"score": 1} for row in rows] for arm, rows in rewrite(pairs).items()}
    assert "leaves out 1 pair that differed only in cues" in ablate.compare(run="run", **kept).headline[0]
    whole = ablate.compare(run="run", **kept | {"original": [pair | {"score": 1} for pair in pairs]})
    assert whole.effects[0].cue_only == 1
    assert "leaves out" not in whole.headline[0]
