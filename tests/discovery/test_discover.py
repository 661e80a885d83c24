import json
import random

import pandas as pd
import pytest
from click.testing import CliRunner
from scipy import stats

import ablate
from ablate.cli.main import main
from tests.scripted import ScriptedRewriter, ScriptedVerifier

NOUNS = ["cat", "dog", "boat", "lamp", "tree", "road", "song", "coat", "farm", "ring", "wall", "book"]


def sentence(rng, extra=""):
    first, second, third = rng.sample(NOUNS, 3)
    return f"The {extra}{first} and the {second} are with the {third}."


def labelled(count=120, seed=0):
    """Half of the items labelled "yes" hold "purple"."""
    rng = random.Random(seed)
    return [
        {"text": sentence(rng, "purple " * (n % 6 == 0)), "label": ["yes", "no", "maybe"][n % 3]}
        for n in range(count)
    ]


def by_cue(found):
    return {word.cue: word for word in found}


def invoke(*arguments):
    return CliRunner().invoke(main, ["discover", *map(str, arguments)], catch_exceptions=False)


def test_a_labels_word_has_fishers_p_and_is_corrected_for_all_words():
    found = ablate.discover(labelled())
    word = by_cue(found)["purple"]
    assert (word.label, word.n, word.share, word.coverage) == ("yes", 20, 1, 20 / 120)
    assert word.p == pytest.approx(3 * stats.fisher_exact([[20, 0], [20, 80]], alternative="greater").pvalue)
    assert word.q == pytest.approx(word.p * len(found) / 2)  # "the purple" ties with it
    assert "purple" in word.example
    assert [w.p for w in found] == sorted(w.p for w in found)
    assert all("purple" in w.cue for w in found.significant)
    assert found.score.baseline == pytest.approx(1 / 3)


def test_pairs_count_a_word_only_where_one_side_holds_it():
    rng = random.Random(0)
    sides = [("dull ", "")] * 18 + [("", "dull ")] * 2 + [("dull ", "dull ")] * 20
    found = ablate.discover(
        [{"control": sentence(rng, a), "experimental": sentence(rng, b)} for a, b in sides]
    )
    word = by_cue(found)["dull"]
    assert (word.label, word.n, word.share, word.coverage) == ("control", 20, 0.9, 0.5)
    assert word.p == pytest.approx(stats.binomtest(18, 20).pvalue)


def test_choices_give_the_share_in_the_right_answer_against_its_own_chance():
    rng = random.Random(0)
    rows = [
        {
            "text": "Which is it?",
            "choices": [sentence(rng, w) for w in ("tall ", "odd ", "", "")],
            "label": "A",
        }
        for _ in range(30)
    ]
    found = ablate.discover(rows)
    tall, odd = by_cue(found)["tall"], by_cue(found)["odd"]
    assert (tall.label, tall.share, odd.label, odd.share, odd.chance) == ("correct", 1, "correct", 0, 0.25)
    assert (tall.p, odd.p) == pytest.approx((2 * 0.25**30, 2 * 0.75**30), abs=0, rel=1e-6)
    assert (found.score.accuracy, found.score.baseline) == (1, 0.25)


def test_the_same_choices_throughout_are_classes():
    found = ablate.discover([row | {"choices": ["yes", "no", "maybe"]} for row in labelled()])
    assert by_cue(found)["purple"].label == "yes"


def test_mirrored_pairs_give_nothing_away():
    rng = random.Random(0)
    pairs = [(sentence(rng), sentence(rng, "red ")) for _ in range(30)]
    found = ablate.discover([{"control": a, "experimental": b} for p in pairs for a, b in (p, p[::-1])])
    assert {word.share for word in found} == {0.5}
    assert found.score.accuracy == 0.5


@pytest.mark.parametrize("is_pairs", [False, True])
def test_copies_in_a_cluster_add_no_evidence(is_pairs):
    rows = labelled()
    if is_pairs:
        rows = [
            {"control": a["text"], "experimental": b["text"]}
            for a, b in zip(rows[1::2], rows[::2], strict=True)
        ]
    once = by_cue(ablate.discover(rows))
    copied = by_cue(ablate.discover([row | {"template": n} for n, row in enumerate(rows) for _ in range(8)]))
    assert [copied[cue].p for cue in once] == pytest.approx(
        [word.p for word in once.values()], abs=0, rel=1e-6
    )


def test_labels_that_only_follow_clusters_are_no_finding_and_no_score():
    rng = random.Random(0)
    rows = [{"text": sentence(rng, f"mark{n % 10} "), "label": n % 2, "story": n % 10} for n in range(200)]
    naive, clustered = ablate.discover(rows), ablate.discover(rows, columns={"cluster": "story"})
    assert naive.significant and naive.score.accuracy == 1
    assert not clustered.significant and clustered.score.accuracy < 0.6


def test_the_command_says_when_nothing_is_significant_and_writes_no_lexicon(tmp_path):
    rows = [{"hint": row["text"], "text": "It is there.", "label": row["label"]} for row in labelled()]
    pd.DataFrame(rows).to_csv(tmp_path / "set.csv", index=False)
    result = invoke(tmp_path / "set.csv", "--out", tmp_path / "found.toml")
    assert "Nothing is significant" in result.stdout and "not written" in result.stderr
    assert not (tmp_path / "found.toml").exists()
    result = invoke(tmp_path / "set.csv", "--text-column", "hint", "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert all({"cue", "label", "n", "share", "coverage", "q"} <= line.keys() for line in lines)
    assert lines[0]["cue"] == "purple" and "bag-of-words" in result.stderr


def test_from_a_test_set_to_a_run_and_back(tmp_path):
    rng = random.Random(0)
    rows = [{"control": (text := sentence(rng)), "experimental": f"The big {text[4:]}"} for _ in range(20)]
    ablate.discover(rows, out=tmp_path / "found.toml")
    writer = ScriptedRewriter(lambda sentence, prompt: sentence.replace("big", "large"))
    ablate.rewrite(
        rows, out=tmp_path / "run", lexicon=tmp_path / "found.toml", default_lexicon=False,
        rewriter=writer, verifier=ScriptedVerifier(),
    )  # fmt: skip
    assert "exactly the same" in writer.requests[0].messages[0].content
    after = ablate.discover(tmp_path / "run")
    assert after[0].cue == "large" and "big" not in by_cue(after)
    assert "100.0% right before ablation and 100.0% after" in " ".join(
        invoke(tmp_path / "run").stdout.split()
    )
    assert "no text 'premise'" in invoke(tmp_path / "run", "--text-column", "premise").stderr
    assert "has chosen its items" in invoke(tmp_path / "run", "--sample", "5").stderr


def test_a_run_that_removes_the_cue_lowers_the_score(tmp_path):
    rng = random.Random(0)
    rows = [{"control": sentence(rng, "old "), "experimental": sentence(rng, "very old ")} for _ in range(40)]
    ablate.rewrite(rows, out=tmp_path / "run", rewriter="rules")
    found = ablate.discover(tmp_path / "run")
    assert found.score_before.accuracy > 0.95 and found.score.accuracy < 0.7 and not found.significant


def test_the_lexicon_flags_the_strong_words_as_they_were_counted(tmp_path):
    texts = (
        ["It isn’t a well-known café, at 5:30."] * 20 + ["It is a place."] * 560 + ["It is the place."] * 420
    )
    rows = [{"text": text, "label": 'a "b"\nc'} for text in texts]
    rows += [{"text": text, "label": "d"} for text in ["It is a place."] * 500 + ["It is the place."] * 500]
    found = ablate.discover(rows, out=tmp_path / "found.toml")
    assert by_cue(found)["a"].q < 0.05
    flags = ablate.flag(text=texts[0], lexicon=tmp_path / "found.toml", default_lexicon=False)
    assert [cue.text for cue in flags[0].cues] == ["isn’t", "well-known", "café", "at", "5:30"]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"text": "It is here."}], {}, "--label"),
        ([{"text": "It is here.", "label": "a"}] * 2, {}, "two labels"),
        ([{"text": "It is here.", "label": n} for n in range(101)], {}, "limit of 100 labels"),
        ([{"text": "?!", "label": n} for n in range(2)], {}, "no words"),
        (
            [{"text": "今天早上我们在公园里看见了一只很大的狗", "label": n} for n in range(2)],
            {},
            "not in English",
        ),
        (labelled(), {"out": "found.txt"}, r"\.toml"),
        (labelled(), {"out": "mine.toml"}, "holds something else"),
    ],
)
def test_bad_input_is_refused(rows, options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.toml").write_text("kept")
    with pytest.raises(ablate.InputError, match=message):
        ablate.discover(rows, **options)
    assert (tmp_path / "mine.toml").read_text() == "kept"


def test_too_few_items_give_no_words_and_no_score():
    found = ablate.discover([{"control": "It is here.", "experimental": "It is there."}])
    assert (list(found), found.score) == ([], None)
