from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.cues.finder import CueFinder, protected_spans
from ablate.cues.lexicon import load_lexicon
from ablate.errors import InputError
from ablate.text.parser import Parser


def flagged(finder, text, **options):
    return [cue.text for cue in finder.find([text], **options)[0]]


@pytest.mark.parametrize(
    ("marked", "category"),
    [
        ("Ines stirred the pot [for about ten minutes].", "temporal.duration"),
        ("We took a [ten-minute] break.", "temporal.duration"),
        ("They faced a [long] wait at the border.", "temporal.duration"),
        ("The owl stared [for what felt like hours].", "temporal.duration"),
        ("Ines packed the crate [very quickly].", "temporal.speed"),
        ("The twins [dashed] across the yard.", "temporal.speed"),
        ("A goat appeared [out of nowhere].", "temporal.onset"),
        ("Ines swims [three times a week].", "temporal.frequency"),
        ("Ines rode a camel [for the first time].", "temporal.frequency"),
        ("Ines locked up [shortly after] the guests left.", "temporal.order"),
        ("The shop shuts [at seven o’clock].", "temporal.point"),
        ("The shop shut [at 5:30 p.m.] and Ines left.", "temporal.point"),
        ("The mill burned down [on March 4th, 1921].", "temporal.point"),
        ("The mill closed [in the late 1980s].", "temporal.point"),
        ("The parcel is [time-sensitive].", "temporal.urgency"),
        ("The stew was [sooo] good.", "intensity.degree"),
        ("The stew was [a bit] salty.", "intensity.degree"),
        ("The stew was [far too] salty to eat.", "intensity.degree"),
        ("The drums were [DEAFENING].", "intensity.extreme"),
    ],
)
def test_the_span_is_the_whole_cue(finder, marked, category):
    text = marked.replace("[", "").replace("]", "")
    (cue,) = finder.find([text])[0]
    assert (cue.start, cue.end, cue.category) == (marked.index("["), marked.index("]") - 1, category)


@pytest.mark.parametrize(
    "text",
    [
        "May Chen coiled a long rope, so she could store it in the second drawer.",
        "The long-haired cat does not belong to April.",
        "A pretty heron stood still in the still water.",
        "Ines looked after the twins, and her brother came too.",
        "What kind of dog would rather sleep?",
        "She paid 2000 dollars for 1500 bricks.",
        "We rented Groundhog Day and ate fast food.",
        "Since it was raining, the spring in the gate rusted.",
        "If you like the lamp, then you should buy it.",
        "The boy is nine years old and makes supper.",
        "He exhausted all his options and poured boiling water on the weeds.",
    ],
)
def test_other_senses_are_not_cues(finder, text):
    assert flagged(finder, text) == []


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Maria sailed on Friday.", ""),
        ("The party was on Friday.", None),
        ("Ines sent a brief note.", ""),
        ("The sermon was brief.", None),
        ("Ines did not walk quickly.", None),
        ("Ines does not always agree.", None),
        ("The repair took two hours.", None),
        ("The harvest was a week away.", None),
        ("Ines never called.", None),
        ("The hall was enormous.", "large"),
        ("The thunder terrifies the dog.", "scares"),
        ("Ines hurried into the barn.", "went"),
        ("Ines had hurried into the barn.", "gone"),
        ("We heard a terrifying noise.", "scary"),
    ],
)
def test_a_cue_says_how_it_can_go(finder, text, plain):
    assert [cue.plain for cue in finder.find([text])[0]] == [plain]


def test_no_plain_form_is_a_cue(finder):
    plains = {form for rule in finder.lexicon.rules for form in (rule.plain, rule.participle) if form}
    assert len(plains) > 100
    texts = [
        frame.format(plain) for plain in sorted(plains) for frame in ("It was {}.", "They saw the {} box.")
    ]
    assert [text for text, cues in zip(texts, finder.find(texts), strict=True) if cues] == []


def test_a_category_finds_its_cues_inside_those_of_another(finder):
    text = "Ines very quickly ate a huge pear."
    assert flagged(finder.only(["intensity.degree"]), text) == ["very"]
    assert flagged(finder.only(["intensity"]), text) == ["very", "huge"]
    assert flagged(finder.only(["temporal"]), text) == ["very quickly"]
    assert flagged(finder, text) == ["very quickly", "huge"]


@pytest.mark.parametrize("category", ["temp", "temporal.sped", ""])
def test_an_unknown_category_is_refused_before_spacy_loads(finder, category):
    with pytest.raises(InputError, match=r"no cue category.*temporal\.speed"):
        CueFinder(finder.lexicon, Parser("no such pipeline"), [category])


def test_no_cue_overlaps_a_protected_phrase(finder, parser):
    text = "The talk starts  BEFORE lunch and runs very slowly."
    protecting = CueFinder(finder.lexicon, parser, protect=["starts before"])
    assert flagged(protecting, text) == ["very slowly"]
    assert flagged(protecting, text, protected=[["very"]]) == ["slowly"]
    assert flagged(protecting.only(["temporal.order"]), text) == []


def test_protected_phrases_match_whole_words():
    assert protected_spans("Never, EVER, at one o’clock", ["ever", "o'clock", " "]) == [(7, 11), (20, 27)]


def test_a_cue_does_not_reach_across_a_tag(finder):
    assert flagged(finder, "I paid for<br /><br />two hours.") == ["two hours"]


def test_code_tags_titles_and_mentioned_words_are_no_cues(finder):
    text = 'We sang Amazing Grace, typed `sleep always`, spelled "slowly" and left quickly #yesterday'
    assert flagged(finder, text) == ["quickly"]


@pytest.mark.parametrize(
    ("in_names", "cues"), [("true", [("Gentle", None), ("gentle", "")]), ("false", [("gentle", "")])]
)
def test_a_lexicon_may_look_inside_names_which_no_rule_shortens(tmp_path, parser, in_names, cues):
    path = tmp_path / "mine.toml"
    path.write_text(f'version = 1\nin_names = {in_names}\n[[cues]]\ncategory = "mine"\nwords = "gentle"\n')
    (found,) = CueFinder(load_lexicon([str(path)]), parser).find(
        ["We watched Gentle Harbour with a gentle dog."]
    )
    assert [(cue.text, cue.plain) for cue in found] == cues


def test_protected_phrases_follow_their_texts_across_batches(finder, monkeypatch):
    monkeypatch.setattr("ablate.cues.finder._CHARACTERS_AT_ONCE", 40)
    found = finder.find(["Ines ran very fast."] * 5, [[], [], ["very"], [], ["fast"]])
    assert [cues[0].text for cues in found] == ["very fast", "very fast", "fast", "very fast", "very"]


def test_a_word_list_finds_any_kind_of_cue(tmp_path, parser):
    path = tmp_path / "hedges.txt"
    path.write_text("perhaps\nsort of\nn't\n")
    finder = CueFinder(load_lexicon([str(path)]), parser)
    (cues,) = finder.find(["Perhaps it didn’t rain very much, sort\nof."])
    assert [(cue.text, cue.category) for cue in cues] == [
        ("Perhaps", "hedges"),
        ("n’t", "hedges"),
        ("sort\nof", "hedges"),
    ]


def test_a_later_lexicon_overrides_the_default(tmp_path, parser):
    path = tmp_path / "mine.toml"
    path.write_text('version = 1\n[[cues]]\ncategory = "intensity.extreme"\nplain.roomy = "enormous"\n')
    finder = CueFinder(load_lexicon(["default", str(path)]), parser)
    assert finder.find(["The hall was enormous."])[0][0].plain == "roomy"


PIECES = 'very|so|for|two|hours|after|-|,|.|’s|<br />|İ|😀|\n\n|  |huge|at|5pm|never|"|quickly|and|ago'


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=14), st.sampled_from([" ", ""]))
def test_cues_are_ordered_apart_and_at_their_offsets(finder, pieces, glue):
    text = glue.join(pieces)
    (cues,) = finder.find([text], [["two"]])
    assert all(cue.text == text[cue.start : cue.end] == cue.text.strip() != "" for cue in cues)
    assert all(first.end <= second.start for first, second in pairwise(cues))
    kept = protected_spans(text, ["two"])
    assert not any(cue.start < end and start < cue.end for cue in cues for start, end in kept)
