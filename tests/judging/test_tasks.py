import pandas as pd
import pytest

import ablate
from ablate.errors import InputError
from ablate.models.protocols import Answer
from tests.scripted import ScriptedJudge, passages, prefers

PAIRS = [
    {
        "id": f"p{n}",
        "illusion": "oddball",
        "control": f"Ana saw {n} cats.",
        "experimental": f"Ana saw {n} bears.",
    }
    for n in range(2, 8)
]
REVIEWS = [{"text": f"The film {n} was good.", "label": "Positive"} for n in range(6)] + [
    {"text": f"The film {n} was bad.", "label": "negative"} for n in range(2)
]


def before(report):
    return report.effects[0].before.estimate


def test_both_orders_cancel_position_bias(tmp_path):
    def reply(prompt):
        a = 0.9 if "bears" in passages(prompt)[0] else 0.7
        return {"A": a, "B": 1 - a}

    report = ablate.judge(PAIRS, judge=ScriptedJudge(reply), out=tmp_path, score="probability")
    assert {effect.question for effect in report.effects} == {"character", "reader"}
    assert before(report) == pytest.approx(0.6)
    trials = pd.read_csv(tmp_path / "trials.csv")
    assert trials.groupby("order")["score"].mean().to_dict() == pytest.approx({"first": 0.9, "second": 0.3})


def test_undecided_answers_score_half():
    def reply(prompt):
        right, wrong = "AB" if "bears" in passages(prompt)[0] else "BA"
        return {right: 0.3, wrong: 0.1, "C": 0.4, "D": 0.2}

    assert before(
        ablate.judge(PAIRS, judge=ScriptedJudge(reply), answers=4, score="probability")
    ) == pytest.approx(0.6)


def test_an_unscored_answer_drops_its_item_and_is_counted():
    judge = ScriptedJudge(lambda p: Answer(problem="too_long") if "saw 2" in p else {"A": 0.5, "B": 0.5})
    report = ablate.judge(PAIRS, judge=judge, question="Which?")
    assert report.effects[0].n == 5
    assert "too_long" in report.to_json()


def test_repeats_are_separate_requests():
    judge = ScriptedJudge(lambda prompt: {"A": 0.5, "B": 0.5})
    report = ablate.judge(PAIRS, judge=judge, question="Which?", repeats=3)
    assert (len(judge.requests), report.effects[0].n) == (36, 6)


def test_braces_in_a_text_stay_text():
    judge = ScriptedJudge(lambda prompt: {"A": 0.5, "B": 0.5})
    ablate.judge(
        [{"control": "The {second} one.", "experimental": "The {0} one."}], judge=judge, question="{x}?"
    )
    assert passages(judge.requests[0].messages[0].content) == ["The {0} one.", "The {second} one."]


def test_classes_are_scored_by_balanced_accuracy():
    assert before(ablate.judge(REVIEWS, judge=lambda text: "POSITIVE")) == 0.5
    assert before(ablate.judge(REVIEWS, judge=lambda text: "positive" if "good" in text else "negative")) == 1


def test_multiple_choice_is_scored_against_its_number_of_choices():
    rows = [
        {"text": f"What is pet {n}?", "choices": ["cat", "dog", "eel", "owl"], "label": "dog"}
        for n in range(4)
    ]
    effect = ablate.judge(rows, judge=lambda text, choices: choices[1]).effects[0]
    assert (effect.before.estimate, effect.chance) == (1, 0.25)


class Sentiment:
    identity = None
    labels = ("negative", "positive")

    def classify(self, requests):
        for index, request in enumerate(requests):
            good = float("good" in request.text)
            yield index, Answer(probabilities={"positive": good, "negative": 1 - good})


def test_a_classifiers_labels_match_by_name_and_never_by_position():
    assert before(ablate.judge(REVIEWS, judge=Sentiment())) == 1
    numbered = [{**row, "label": int(row["label"] == "negative")} for row in REVIEWS]
    with pytest.raises(InputError, match="--label-name"):
        ablate.judge(numbered, judge=Sentiment())
    assert (
        before(ablate.judge(numbered, judge=Sentiment(), label_names={"0": "positive", "1": "negative"})) == 1
    )


def test_a_classifiers_unnamed_labels_are_not_matched_by_their_numbers():
    class Unnamed(Sentiment):
        labels = ("LABEL_0", "LABEL_1")

        def classify(self, requests):
            for index, answer in super().classify(requests):
                good = answer.probabilities["positive"]
                yield index, Answer(probabilities={"LABEL_1": good, "LABEL_0": 1 - good})

    numbered = [{**row, "label": int(row["label"] == "negative")} for row in REVIEWS]
    with pytest.raises(InputError, match=r"knows LABEL_0, LABEL_1\. Say which"):
        ablate.judge(numbered, judge=Unnamed())
    assert before(ablate.judge(numbered, judge=Unnamed(), label_names={"0": "LABEL_1", "1": "LABEL_0"})) == 1


@pytest.mark.parametrize("labels", [("B", "X"), ("C", "A"), (0.0, 1.0), (2, 1), (True, False)])
@pytest.mark.parametrize("as_probabilities", [False, True])
def test_a_function_that_returns_the_label_is_right_whatever_the_label_looks_like(labels, as_probabilities):
    def judge(text):
        label = labels["good" in text]
        return {label: 1} if as_probabilities else label

    rows = [{"text": row["text"], "label": labels["good" in row["text"]]} for row in REVIEWS]
    assert before(ablate.judge(rows, judge=judge)) == 1


class CountsLetters:
    identity = None

    def likelihood(self, requests):
        for index, request in enumerate(requests):
            yield index, Answer(values=(-1.0,) * len(request.text))


def test_likelihood_scores_a_tie_as_half():
    rows = [
        {"control": "The cats sleep.", "experimental": text} for text in ("The cat sleeps.", "A cat sleeps.")
    ]
    assert before(ablate.judge(rows, judge=CountsLetters(), task="likelihood")) == 0.75


def test_a_function_may_give_the_probability_of_the_first():
    assert before(ablate.judge(PAIRS, judge=prefers("bears"), score="probability")) == pytest.approx(0.8)


@pytest.mark.parametrize("reply", ["maybe", 1.5, {"A": 0.0}])
def test_a_functions_senseless_answer_is_refused(reply):
    with pytest.raises(InputError, match="judge function returned"):
        ablate.judge(PAIRS, judge=lambda first, second: reply)


def test_a_users_prompt_replaces_ours(tmp_path):
    prompts = tmp_path / "prompts.toml"
    prompts.write_text('[judge]\npair = "1: {first} 2: {second} {question}"')
    judge = ScriptedJudge(lambda prompt: {"A": 0.5, "B": 0.5})
    ablate.judge(PAIRS[:1], judge=judge, question="Which?", prompts=prompts)
    assert judge.requests[0].messages[0].content == "1: Ana saw 2 bears. 2: Ana saw 2 cats. Which?"
    prompts.write_text('[judge]\npair = "{first} {secnd}"')
    with pytest.raises(InputError, match=r"prompts.toml: judge.pair: must hold"):
        ablate.judge(PAIRS, judge=judge, prompts=prompts)


@pytest.mark.parametrize(
    ("choices", "label", "judge"),
    [
        (["Ana", "Bo", "Bo"], "B", lambda text, choices: "Bo"),
        (["Ana", "Bo", "Bo"], "C", ScriptedJudge(lambda prompt: {"A": 0.4, "B": 0.3, "C": 0.3})),
        (["us", "US", "we"], "A", lambda text, choices: "us"),
        (["the", "a", "an"], "the", lambda text, choices: "A"),
    ],
)
def test_a_right_answer_scores_among_choices_that_look_alike(choices, label, judge):
    rows = [{"text": f"Which word fills gap {n}?", "choices": choices, "label": label} for n in range(4)]
    assert before(ablate.judge(rows, judge=judge)) == 1


def numbered(labels):
    return [{"text": f"The film {n} was good.", "label": labels[n % 2]} for n in range(4)]


@pytest.mark.parametrize(
    ("labels", "names"), [(("-1", "1"), {}), (("0.0", "1.0"), {}), (("0", "1"), {"0": "bad"})]
)
def test_an_llm_is_never_shown_unexplained_numbers(labels, names):
    with pytest.raises(InputError, match="are numbers"):
        ablate.judge(numbered(labels), judge=ScriptedJudge(None), label_names=names)


def test_label_names_match_numbers_saved_as_floats():
    judge = ScriptedJudge(lambda prompt: {"A": 1.0, "B": 0.0})
    ablate.judge(numbered(("0.0", "1.0")), judge=judge, label_names={"0": "bad", "1": "good"})
    assert "A. bad\nB. good" in judge.requests[0].messages[-1].content


def test_a_list_from_a_judge_function_is_explained():
    with pytest.raises(InputError, match="Return one of A, B"):
        ablate.judge(PAIRS, judge=lambda first, second: [0.2, 0.8])
