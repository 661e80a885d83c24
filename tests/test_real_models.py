import json
import os
import re
import subprocess
import sys

import pytest

from ablate.places import bundled

PAIRS = """control,experimental
The soup was very bad and I hated it.,The soup was very good and I loved it.
The staff quickly ignored us.,The staff quickly helped us.
It is a really ugly hotel.,It is a really lovely hotel.
"""


@pytest.mark.models
def test_the_whole_pipeline_runs_and_then_needs_neither_network_nor_calls(tmp_path):
    (tmp_path / "pairs.csv").write_text(PAIRS)
    command = [
        sys.executable,
        "-m",
        "ablate",
        "run",
        tmp_path / "pairs.csv",
        "--out",
        tmp_path / "run",
        "--json",
    ]
    command += ["--question", "Which review is more positive?", "--judge", "hf:google/flan-t5-base"]
    command += ["--rewriter", "hf:HuggingFaceTB/SmolLM2-360M-Instruct", "--llm-only"]
    # The default checks, with smaller models in place of their own.
    profile = (bundled("checks") / "default.toml").read_text()
    profile = re.sub(r"hf:.*DeBERTa[^\"]*", "hf:cross-encoder/nli-deberta-v3-small", profile)
    (tmp_path / "checks.toml").write_text(profile.replace("SmolLM3-3B", "SmolLM2-360M-Instruct"))
    command += ["--checks", tmp_path / "checks.toml"]
    first = json.loads(subprocess.check_output(command))
    assert first["effects"][0]["n"] >= 2
    assert first["effects"][0]["after"]["estimate"] > 0.6
    assert all(model["calls"] for model in first["spending"][:2])

    again = json.loads(subprocess.check_output(command, env=os.environ | {"HF_HUB_OFFLINE": "1"}))
    assert again["effects"] == first["effects"]
    assert not any(model["calls"] for model in again["spending"])
