import socket
import subprocess
import sys
import time

import pandas as pd
import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import ablate
from ablate.errors import RunStopped

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def address(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    log = tmp_path / "server.log"
    serve = [sys.executable, "-m", "transformers.cli.transformers", "serve", MODEL]
    serve += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with log.open("w") as output, subprocess.Popen(serve, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 600
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.models
def test_a_whole_study_against_transformers_serve(address, tmp_path):
    pairs = [
        {"control": "Ana sat by the door.", "experimental": "Ana quickly opened the door."},
        {"control": "Tom held a cup.", "experimental": "Tom dropped a very hot cup."},
    ]
    (tmp_path / "checks.toml").write_text("version = 1\n[checks]\ncues = { threshold = 0 }\n")
    # A model this small copies its input and rambles on, unless it is kept from both.
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    barred = {str(token): -100.0 for token in tokenizer.encode(" quickly very").ids}
    model = {"model": f"openai:{MODEL}@{address}", "extra": {"logit_bias": barred, "stop": ["\n"]}}
    study = {
        "question": "Which passage is more exciting?",
        "checks": str(tmp_path / "checks.toml"),
        "rounds": 1,
    }
    study |= {"rewriter": model, "judge": model, "llm_only": True, "out": tmp_path / "out"}

    report = ablate.run(pairs, **study)
    trials = pd.read_csv(tmp_path / "out" / "trials.csv")
    assert report.run.complete
    assert set(trials.dropna(subset="score")["arm"]) == {"original", "ablated"}
    # This server takes `logprobs` and gives none.
    assert set(trials.dropna(subset="score")["method"]) == {"text"}
    assert sum(spending.output_tokens for spending in report.spending) > 0

    again = ablate.run(pairs, **study)
    assert again.effects == report.effects
    assert sum(spending.calls for spending in again.spending) == 0
    with pytest.raises(RunStopped, match="model's name"):
        ablate.judge(pairs, judge=f"openai:another@{address}", question="Which?")
