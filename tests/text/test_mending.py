import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ablate.text.edits import apply_edits, words
from ablate.text.mending import delete, substitute
from ablate.text.prose import fixed_spans
from tests.text.texts import marked_texts


def unmarked(marked):
    """The text without « and », and the spans between them."""
    found = enumerate(re.finditer("«[^»]*»", marked))
    return re.sub("[«»]", "", marked), [(f.start() - 2 * n, f.end() - 2 * n - 2) for n, f in found]


@pytest.mark.parametrize(
    ("marked", "mended"),
    [
        ("It is a «very» old map.", "It is an old map."),
        ("An «extremely» **big** one.", "A **big** one."),
        ("A «very» old map.", "An old map."),
        ("IT IS A «VERY» OLD MAP", "IT IS AN OLD MAP"),
        ("Plan A «now» is off.", "Plan A is off."),
        ("«Yesterday», we left. «Then» iPads came.", "We left. iPads came."),
        ("He said, “«Now» go.”", "He said, “Go.”"),
        ("It was, «at last», over.", "It was over."),
        ("The dog, «suddenly», barked.", "The dog barked."),
        ("If it rains, «later», we leave.", "If it rains, we leave."),
        ("He ate and «then», he left, «quickly».", "He ate and he left."),
        ("He left «quickly», and she stayed.", "He left, and she stayed."),
        ("Ann—«for once»—smiled.", "Ann smiled."),
        ("Ann smiled - «for once».", "Ann smiled."),
        ("It is («very») good («really» so).", "It is good (so)."),
        ("A «very», «very» old map.", "An old map."),
        ("A «super»-easy one.", "An easy one."),
        ("We left «at 5 p.m.» Ann stayed.", "We left. Ann stayed."),
        ("Good. «Really». Buy it.", "Good. Buy it."),
        ("it is «very» good , «really» .", "it is good ."),
        ("It is «very»\ngood and\n«very» old\n«indeed».", "It is\ngood and\nold."),
        ("It is *«really»* good.", "It is good."),
        ("It is «*really*» good.", "It is good."),
        ("- **«Incredibly»** simple API", "- Simple API"),
        ("It is **«very» good** and _old «indeed»_ too.", "It is **good** and _old_ too."),
        ("It is ***«very»*** [old](a).", "It is [old](a)."),
        ("See [«very» old maps](a).", "See [old maps](a)."),
        ("| «Very» fast | slow «now» |", "| Fast | slow |"),
        ("«Now» `make` runs.<br>«Then» it stops.", "`make` runs.<br>It stops."),
    ],
)
def test_deleting(marked, mended):
    text, spans = unmarked(marked)
    assert apply_edits(text, delete(text, spans)) == mended


@pytest.mark.parametrize("marked", ["Set `«very» = 1`.", "See [«now»](a).", "A <b>«very»</b> old map."])
def test_fixed_text_is_not_cut_or_left_empty(marked):
    assert delete(*unmarked(marked)) == []


@pytest.mark.parametrize(
    ("marked", "plain", "mended"),
    [
        ("A **«crucial»** step.", "important", "An **important** step."),
        ("It is **«absolutely crucial»**.", "important", "It is **important**."),
        ("It is «*absolutely* crucial».", "important", "It is important."),
        ("It is «absolutely **crucial» here**.", "important", "It is **important here**."),
        ("«Enormous» dogs bark.", "big", "Big dogs bark."),
        ("AN «ENORMOUS» DOG", "big", "A BIG DOG"),
        ("It is an even more «awful» film.", "bad", "It is an even worse film."),
        ("The most «awful» film.", "bad", "The worst film."),
        ("It is more «crucial».", "important", "It is more important."),
    ],
)
def test_substituting(marked, plain, mended):
    text, [(start, end)] = unmarked(marked)
    assert apply_edits(text, substitute(text, start, end, plain)) == mended


@settings(max_examples=300)
@given(marked_texts, st.data())
def test_any_edit_applies_and_keeps_the_fixed_text(text, data):
    offsets = st.integers(0, len(text))
    spans = data.draw(st.lists(st.tuples(offsets, offsets).map(sorted), min_size=1, max_size=3))
    for edits in (delete(text, spans), substitute(text, *spans[0], "odd")):
        result = apply_edits(text, edits)
        assert [result[a:b] for a, b in fixed_spans(result)] == [text[a:b] for a, b in fixed_spans(text)]
        assert not any(e.start < end and start < e.end for e in edits for start, end in fixed_spans(text))


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["very", "old", "cat"]),
            st.sampled_from(["", "*", "**"]),
            st.sampled_from([" ", ", ", "\n", ". "]),
        )
    )
)
def test_deleting_takes_its_own_words_and_marks_and_no_others(parts):
    text = "".join(f"{mark}{word}{mark}{gap}" for word, mark, gap in parts)
    result = apply_edits(text, delete(text, [found.span() for found in re.finditer("very", text)]))
    assert words(result) == [word for word, _, _ in parts if word != "very"]
    assert result.count("*") == sum(2 * len(mark) for word, mark, _ in parts if word != "very")
    assert not re.search(r"  | [,.]|,[,.]|\n\n", result)
