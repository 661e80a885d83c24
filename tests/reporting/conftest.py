import os
import shutil
from dataclasses import replace

import pytest

from ablate.analyses import results as found
from ablate.reviewing.results import Rate, Ratings, Veto
from ablate.stats.results import Estimate
from tests.reporting.studies import HOSTILE, ILLUSIONS, by_arm, study


@pytest.fixture(scope="session")
def program():
    def find(name):
        path = shutil.which(name)
        if not path and os.environ.get("CI") != "true":
            pytest.skip(f"{name} is not installed")
        return path or name

    return find


@pytest.fixture(scope="session")
def large():
    """Fourteen judges, every status, and all that can be added to a run."""
    judges = [
        "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct",
        *(f"openai:m{n}@http://localhost/v1" for n in range(13)),
    ]
    statuses = {3: "rejected", 5: "cue_only", 7: "no_cues"}
    made = study(
        by_arm(0.7, 0.6),
        items=60,
        judges=judges,
        groups=ILLUSIONS,
        answers=(2, 4),
        noise=0.1,
        status=lambda index: statuses.get(index % 12, "ablated"),
    )
    level, task = Estimate(0.61, 0.52, 0.7, p=0.01), ("all", "Which is longer?", 2, "original")
    adjusted = found.AdjustedEffect("all", *task, 50, 50, 0.5, level, level, ("tokens",), ("characters",), ())
    measures = (found.SurfaceMeasure("concreteness", "words", "", "Give --norms."),)
    contrast = found.HumanContrast(*task, 100, 200, level, level, level)
    traces = found.ThinkingCell(
        "m1", "oddball", 2, "original", 8, (found.WordCount("dilation", 5, 4),), 2, 0.25
    )
    rate = Rate(0.1, 0.04, 0.21, 50)
    made.report = replace(
        made.report,
        confounds=found.Confounds(
            measures, (adjusted,), (found.Shift("tokens", "all", "ablated", 50, level, level, level),)
        ),
        humans=found.Humans("y ~ 1", 20, 14, 60, (contrast,), (found.Term("human", level),), {"item": 0.3}),
        thinking=found.Thinking((traces,)),
        review=Ratings(2, rate, {"ablated": rate}, None, 50, 0.9, 0.55, (Veto("p1", "ablated", ()),), ()),
    )
    return made


@pytest.fixture(scope="session")
def hostile():
    """Markup of every kind, wherever users' text goes."""
    names = (HOSTILE, f"={HOSTILE}")
    return study(by_arm(0.8, 0.6), items=8, judges=names, groups=names, questions=names, name=HOSTILE)
