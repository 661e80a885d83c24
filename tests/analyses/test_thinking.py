import pandas as pd
import pytest

from ablate.analyses.results import WordCount
from ablate.analyses.thinking import analyze_thinking, cites_research
from ablate.errors import InputError

TRIALS = pd.DataFrame(
    {
        "item": range(4),
        "group": ["oddball", "oddball", "oddball", "filled"],
        "thinking": [
            "Novelty, novelty! The answer is B.",
            "Studies show that novelty matters.",
            None,
            "Busy.",
        ],
        "arm": "original",
        "answers": 2,
        "score": 1,
        "chance": 0.5,
    }
)


def test_words_and_citations_are_counted_by_group():
    oddball, filled, pooled = analyze_thinking(TRIALS).cells
    assert oddball.words == (
        WordCount("novelty", 3, 2),
        WordCount("matters", 1, 1),
        WordCount("studies", 1, 1),
    )
    assert (oddball.traces, oddball.citing_share, oddball.answers, filled.citing) == (2, 0.5, 2, 0)
    assert (pooled.group, pooled.traces) == ("all", 3)


def test_trials_without_thinking_are_refused():
    with pytest.raises(InputError, match="no thinking"):
        analyze_thinking(TRIALS.drop(columns="thinking"))


@pytest.mark.parametrize(
    "trace",
    [
        "Psychological research on boredom points to B.",
        "There is work by Tse et al. on this.",
        "This is the **oddball effect**.",
        "Research has consistently shown that fear slows time.",
        "In the time perception literature, more events feel longer.",
        "Ornstein (1969) would pick A.",
        "In psychology, novelty stretches time.",
    ],
)
def test_citing_research(trace):
    assert cites_research(trace)


@pytest.mark.parametrize(
    "trace",
    [
        "She studies in her study, and the research lab is quiet.",
        "He sits in psychology class.",
        "His perception of time is slow, since the wait is psychologically hard.",
        "The experiment in passage A takes a while.",
    ],
)
def test_merely_using_its_words(trace):
    assert not cites_research(trace)
