"""Whole commands against the scripted server."""

import asyncio
import hashlib
import json
import re
import signal
import subprocess
import sys
import threading
from collections import Counter

import pandas as pd
import pytest
from click.testing import CliRunner

import ablate
from ablate.cli.main import main
from ablate.errors import InputError
from tests.models.scripted_server import ScriptedServer, completion, error, prompt_of

QUESTION = "Which wait felt longer?"
THINGS = ("bus", "train", "ferry", "tram", "doctor", "plumber")


@pytest.fixture
def pairs(tmp_path):
    rows = [
        {
            "id": thing,
            "control": f"Ana waited for the {thing}.",
            "experimental": f"Ana quickly left the {thing}.",
        }
        for thing in THINGS
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "pairs.csv", index=False)
    return tmp_path / "pairs.csv"


@pytest.fixture
def arguments(pairs, server, tmp_path):
    """For `judge`; `run` needs `rewriting` too."""
    return [str(pairs), "--judge", server.model, "--question", QUESTION, "--out", str(tmp_path / "out")]


@pytest.fixture
def rewriting(tmp_path):
    (tmp_path / "checks.toml").write_text(
        "version = 1\n[checks]\npassage = { threshold = 0 }\ncues = { threshold = 0 }\n"
    )
    return ["--checks", str(tmp_path / "checks.toml"), "--rewriter"]


def command(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def picks_experimental(body):
    return "A" if " left " in re.search("Passage A: (.*)", prompt_of(body))[1] else "B"


def is_ablated(body):
    return "quickly" not in prompt_of(body)


def trials(tmp_path):
    return pd.read_csv(tmp_path / "out" / "trials.csv")


def test_a_hosted_model_rewrites_and_judges_and_the_same_command_again_is_free(
    server, arguments, rewriting, tmp_path
):
    def script(body):
        sentence = re.search("Sentence: (.*)", prompt_of(body))
        return (
            f"<think>Drop it.</think>{sentence[1].replace('quickly ', '')}"
            if sentence
            else picks_experimental(body)
        )

    server.script = script
    study = ["run", *arguments, *rewriting, server.model, "--llm-only", "--json"]
    first = json.loads(command(*study).stdout)
    assert len(server.bodies) == 6 + 24
    assert {(effect["before"]["estimate"], effect["after"]["estimate"]) for effect in first["effects"]} == {
        (1, 1)
    }
    assert pd.read_csv(tmp_path / "out" / "ablated.csv")["experimental"][0] == "Ana left the bus."

    second = json.loads(command(*study).stdout)
    assert len(server.bodies) == 30
    assert [sum(model["calls"] for model in report.pop("spending")) for report in (first, second)] == [30, 0]
    assert first == second


def test_an_empty_rewrite_is_rejected(server, pairs, rewriting, tmp_path):
    server.script = lambda body: ""
    command("rewrite", str(pairs), "--out", str(tmp_path / "out"), *rewriting, server.model, "--llm-only")
    assert set(pd.read_json(tmp_path / "out" / "items.jsonl", lines=True)["status"]) == {"rejected"}


def test_a_judge_that_always_says_a_shows_no_effect_and_its_bias(server, pairs):
    report = ablate.judge(pairs, judge=server.model, question=QUESTION)
    assert {effect.before.estimate for effect in report.effects} == {0.5}
    assert re.search("100(.0)? points", " ".join([*report.answer, *report.cautions]))


@pytest.mark.parametrize(
    "fails",
    [is_ablated, lambda body: is_ablated(body) and picks_experimental(body) == "B"],
    ids=["arm", "order"],
)
def test_failures_in_one_arm_are_missing_data_not_a_vanished_effect(
    server, arguments, rewriting, tmp_path, fails
):
    server.script = lambda body: error(500) if fails(body) else picks_experimental(body)
    result = command("run", *arguments, *rewriting, "rules", "--json")
    assert result.exit_code == 1
    effects = json.loads(result.stdout)["effects"]
    assert {effect["verdict"] for effect in effects} == {"inconclusive"}
    assert {(effect["after"] or {}).get("estimate") for effect in effects} == {None}
    assert trials(tmp_path).query("problem == 'error'")["score"].isna().sum() in (6, 12)

    server.script, sent = picks_experimental, len(server.bodies)
    assert command("run", *arguments, *rewriting, "rules").exit_code == 0
    assert all(map(fails, server.bodies[sent:]))


def test_arms_are_read_by_one_method_and_their_unscored_are_counted(server, arguments, rewriting, tmp_path):
    def script(body):
        letter = picks_experimental(body)
        if is_ablated(body):
            return "A tough call." if re.search("bus|tram|ferry", prompt_of(body)) else letter
        return completion(letter, top={"A": 0.3, "B": 0.3} | {letter: 0.7})

    server.script = script
    report = json.loads(command("run", *arguments, *rewriting, "rules", "--json").stdout)
    assert list(report["reading"].values()) == [["text"]]
    assert set(trials(tmp_path)["score"].dropna()) == {1}
    assert Counter(trials(tmp_path).query("problem == 'unreadable'")["arm"]) == {"ablated": 6}
    assert any("unscored" in caution for caution in report["cautions"])


def test_one_name_at_two_addresses_is_two_judges(server, arguments, tmp_path):
    with ScriptedServer(picks_experimental) as other:
        command("judge", *arguments, "--judge", other.model)
    assert trials(tmp_path).groupby("judge")["score"].mean().to_dict() == {server.model: 0.5, other.model: 1}


def test_a_study_files_settings_are_sent_and_its_key_is_not_saved(server, pairs, tmp_path, monkeypatch):
    monkeypatch.setenv("LAB_KEY", "lab-secret")
    server.script = lambda body: error(400, "temperature is not supported") if "temperature" in body else "A"
    (tmp_path / "study.toml").write_text(
        f'input = "pairs.csv"\nout = "out"\nquestion = "{QUESTION}"\nconcurrency = 1\n[[judges]]\n'
        f'model = "{server.model}"\ntemperature = 0.5\nseed = 3\n'
        'api_key_env = "LAB_KEY"\nextra = { top_k = 2 }\n'
    )
    assert command("judge", str(tmp_path / "study.toml")).exit_code == 0
    assert server.bodies[0].items() >= {"temperature": 0.5, "seed": 3, "top_k": 2}.items()
    assert (server.headers[0]["Authorization"], server.most_in_flight) == ("Bearer lab-secret", 1)
    assert "refused temperature" in (tmp_path / "out" / "run.json").read_text()
    assert not any(b"lab-secret" in path.read_bytes() for path in (tmp_path / "out").rglob("*.*"))


def test_a_dry_run_gives_the_calls_and_calls_an_unknown_price_unknown(server, arguments):
    shown = command("judge", *arguments, "--dry-run").output
    assert "12" in shown
    assert "unknown" in shown
    assert "$0" not in shown
    assert not server.bodies


def test_a_cost_limit_stops_the_command_and_the_report_gives_what_was_spent(server, arguments, priced):
    server.script = lambda body: completion("A", usage=(10, 250))
    stopped = command("judge", *arguments, "--max-cost", "1.1")
    assert (stopped.exit_code, len(server.bodies)) == (1, 4)
    assert "$1.0000 is spent" in stopped.stderr
    (spending,) = json.loads(command("judge", *arguments, "--json").stdout)["spending"]
    assert (spending["calls"], spending["cached"], spending["cost"]) == (8, 4, 2)


def start(*arguments):
    return subprocess.Popen(
        [sys.executable, "-m", "ablate", *arguments],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_process_resumes_with_only_the_requests_in_flight(server, arguments, tmp_path, stop):
    study = ["judge", *arguments, "--concurrency", "4", "--repeats", "20"]
    midway = threading.Event()

    def script(body):
        if len(server.bodies) >= 100:
            midway.set()
        # With answers still arriving the kill can land in a write; with none after that, Ctrl-C can't wait.
        return picks_experimental(body) if len(server.bodies) < 110 else asyncio.Event().wait()

    server.script = script
    with start(*study) as process:
        try:
            assert midway.wait(120)
            process.send_signal(stop)
            assert b"Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    server.script = picks_experimental
    assert command(*study).exit_code == 0
    assert list(trials(tmp_path)["score"]) == [1] * 240
    assert len(server.bodies) <= 240 + 4


def test_two_runs_that_share_a_cache_at_once_agree(server, pairs):
    both_asked = asyncio.Event()

    async def script(body):
        is_first = server.prompts.count(prompt_of(body)) == 1
        if len(server.bodies) == 24:
            both_asked.set()
        await both_asked.wait()
        return "A" if is_first else picks_experimental(body)

    async def two_runs():
        runs = (
            asyncio.to_thread(ablate.judge, pairs, judge=server.model, question=QUESTION) for _ in range(2)
        )
        return await asyncio.gather(*runs)

    server.script = script
    first, second = asyncio.run(two_runs())
    assert (
        first.effects == second.effects == ablate.judge(pairs, judge=server.model, question=QUESTION).effects
    )
    assert len(server.bodies) == 24


@pytest.mark.parametrize("in_variable", [False, True])
def test_no_value_of_a_query_is_stored_or_shown(
    server, pairs, rewriting, tmp_path, monkeypatch, own_cache, in_variable
):
    models = [f"{server.model}?subscription-key=Zq7{n}&code=Zq7code#Zq7" for n in (1, 2)]
    if in_variable:
        monkeypatch.setenv("OPENAI_BASE_URL", models[0].partition("@")[2])
        models = ["openai:one", "openai:two"]
    server.script = lambda body: completion("A", usage=None)
    study = ["run", str(pairs), "--question", QUESTION, *rewriting, models[0], "--llm-only"]
    study += ["--judge", models[0], "--judge", models[1], "--out", str(tmp_path / "out")]
    results = [command(*study, *more) for more in (["--dry-run"], [], ["--json"])]
    assert [result.exit_code for result in results] == [0, 0, 0]
    assert (server.queries[0]["code"], trials(tmp_path)["judge"].nunique()) == ("Zq7code", 2)
    files = [*(tmp_path / "out").iterdir(), *own_cache.glob("answers.*")]
    assert not [path for path in files if b"Zq7" in path.read_bytes()]
    assert not any("Zq7" in result.output for result in results)


def test_a_folder_that_stored_a_query_takes_the_same_command_and_no_other(server, pairs, tmp_path):
    model, out = f"{server.model}?code=Zq7", tmp_path / "out"
    ablate.judge(pairs, judge=model, question=QUESTION, out=out)
    stored = json.loads((out / "run.json").read_text())
    identity = stored["models"][0]["identity"] | {"address": model.partition("@")[2]}
    stored["models"][0] |= {"name": model, "identity": identity}
    stored["settings"]["judges"][0]["model"] = model
    stored["hashes"]["models"] = hashlib.sha256(
        json.dumps([[identity], [model]], sort_keys=True).encode()
    ).hexdigest()
    (out / "run.json").write_text(json.dumps(stored))
    with pytest.raises(InputError, match="different run"):
        ablate.judge(pairs, judge=f"{model}8", question=QUESTION, out=out)
    ablate.judge(pairs, judge=model, question=QUESTION, out=out)
    assert "Zq7" not in (out / "run.json").read_text()
