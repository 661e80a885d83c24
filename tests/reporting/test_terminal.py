import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from ablate.reporting.numerals import Numbers, percent
from ablate.reporting.safe_text import visible
from ablate.reporting.terminal import render
from ablate.reporting.word_diff import excerpt, stretches
from ablate.reporting.wording import short_names
from tests.reporting.studies import HOSTILE, by_arm, printed, prose, study

sentences = st.lists(st.sampled_from(["a", "very", "Old", " ", " ", ",", "\n", "😀"])).map("".join)


@pytest.mark.parametrize("width", [80, 140])
def test_every_cell_is_shown_whole_within_the_width(large, width):
    text = printed(large.report, width, full=True)
    assert all(cell_len(line) <= width and line == line.rstrip() for line in text.splitlines())
    assert all(Numbers(3).interval(effect.change, signed=True) in text for effect in large.report.effects)


def test_the_summary_has_every_judge_with_its_counts(large):
    assert len(re.findall(r"^m\d+ .* 50/60 +\w+", printed(large.report), re.MULTILINE)) == 13 * 2


def test_added_analyses_are_shown(large):
    text = prose(large.report)
    assert "2 raters faulted 10% of 50 rated rewrites (95% CI 4% to 21%)" in text
    assert "can't be separated from characters" in text
    assert "20 participants" in text
    assert "oddball 8 25% dilation" in text


def test_the_plot_puts_each_score_on_its_side_of_chance():
    lines = printed(study(by_arm(0.8, 0.3)).report).splitlines()
    ticks, before, after = lines[[line.startswith("all") for line in lines].index(True) - 1 :][:3]
    assert after.rindex("●") < before.index("│") == after.index("│") < before.rindex("○")
    assert ticks[before.index("│") - 1 :].startswith("0.5")


def test_a_terminal_without_unicode_gets_ascii(large):
    file = io.TextIOWrapper(io.BytesIO(), encoding="ascii")
    Console(file=file, width=80).print(render(large.report, full=True))
    assert b"o before" in file.buffer.getvalue()


def test_users_text_is_no_markup_or_escape(hostile):
    text = printed(hostile.report, 200, full=True)
    assert "\x1b" not in text
    assert f"{visible(HOSTILE)} [-slowly-] opened" in text
    assert "[red]\\x1b[2J:smile:" in text


@given(sentences, sentences)
def test_a_diff_spells_both_texts(original, rewrite):
    pieces = stretches(original, rewrite)
    assert "".join(text for kind, text in pieces if kind != "added") == original
    assert "".join(text for kind, text in pieces if kind != "removed") == rewrite


def test_an_excerpt_keeps_the_edit_of_a_long_text():
    filler = "word " * 5000
    pieces = excerpt(f"{filler}very old\n{filler}", f"{filler}old\n{filler}")
    assert ("removed", "very") in pieces
    assert sum(len(text) for _, text in pieces) < 400


def test_rounding_claims_nothing():
    assert (percent(0.999), percent(0.001), percent(1)) == (">99%", "<1%", "100%")
    assert Numbers().value(-0.001, signed=True) == "0.00"


def test_judges_that_share_a_name_stay_apart():
    names = ["openai:a/m@http://one/v1", "openai:a/m@http://two/v1", "hf:owner/n", "my judge"]
    assert list(short_names(names).values()) == [*names[:2], "n", "my judge"]
