import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.rewriting.rules import guesses, rewrite_by_rule
from ablate.text.edits import words

HINTS = {"during": "in", "while": "as"}


@pytest.fixture(scope="module")
def finder(parser):
    return CueFinder(load_lexicon(["default"]), parser)


def by_rule(finder, text):
    return rewrite_by_rule(text, finder.find([text])[0], finder.parser)


def guessed(finder, text):
    return guesses(text, finder.find([text])[0], finder.parser, HINTS)


def cases(table):
    return [line.strip().split(" => ") for line in table.strip().splitlines()]


SURE = """
    Suddenly, a goat appeared. => A goat appeared.
    Last year, on Monday morning, we drove to Ohio. => We drove to Ohio.
    She oiled the loom and, for once, smiled. => She oiled the loom and smiled.
    "Yesterday we lost," said Ines. => "We lost," said Ines.
    She was (briefly) famous. => She was famous.
    He wore an enormous hat and a hideous tie. => He wore a large hat and an ugly tie.
    He gave a very honest and a truly useful answer. => He gave an honest and a useful answer.
    She slowly opened a really enormous box. => She opened a large box.
    Truly awful weather spoiled the picnic. => Bad weather spoiled the picnic.
    It was a quick, easy meal. => It was an easy meal.
    The soup is **very** salty. => The soup is salty.
    The shop shuts at 5:30 p.m. => The shop shuts.
    The film was AWFUL. => The film was BAD.
    I can't think of a more terrible ending. => I can't think of a worse ending.
    The fan is not very loud. => The fan is not loud.
    She did not like the rather gloomy hall. => She did not like the gloomy hall.
    Omar waited ten minutes for the tram. => Omar waited for the tram.
    She had never been on a plane before. => She had not been on a plane.
    The kettle never boiled. => The kettle did not boil.
    My uncle never listens to me. => My uncle does not listen to me.
"""


@pytest.mark.parametrize(("sentence", "rewrite"), cases(SURE))
def test_rules_remove_the_cues(finder, sentence, rewrite):
    assert by_rule(finder, sentence) == rewrite
    assert guessed(finder, sentence) == []


NEVER_DELETED = """
    The battery lasted two hours.
    The service was slow.
    The party was on Friday.
    It was too dark to see.
    The plot is little more than a sketch.
    I can't remember laughing so hard.
    He ate the trout before lunch.
    Earlier, she had locked the gate.
    She judges which stayed longer.
    The woman was nearly deaf.
    His soon-to-be wife sells pre- and post-war stamps.
    At last!
"""


@pytest.mark.parametrize("sentence", [line.strip() for line in NEVER_DELETED.strip().splitlines()])
def test_a_cue_that_the_sentence_needs_is_not_even_guessed_away(finder, sentence):
    assert finder.find([sentence]) != [()]
    assert (by_rule(finder, sentence), guessed(finder, sentence)) == (sentence, [])


@pytest.mark.parametrize(
    "sentence",
    [
        "She doesn't always agree with him.",
        "The map is not completely wrong.",
        "He only works on Sundays.",
        "He has never been happier.",
        "The sequel starts slowly.",
        "This is a film made in 1990.",
        "The couch was too wide for the stairwell.",
        "Avoid shoes that are too tight.",
        "The juggler was amazing the crowd.",
        "The acting was good and excellent.",
        "While she loved the house, it had mice.",
        "One dark night, a fox got in.",
        "Birds moved in the next day.",
        "Fast shipping!",
        '"Now," she said.',
        "Always Summer is the name of her boat.",
        "One guest after another rang the bell.",
    ],
)
def test_rules_leave_what_they_could_get_wrong(finder, sentence):
    assert by_rule(finder, sentence) == sentence


GUESSED = """
    He ate breakfast, then drove to work. => He ate breakfast and drove to work.
    While she was cooking, the phone rang. => As she was cooking, the phone rang.
    During the lecture he quickly ate a pear. => In the lecture he ate a pear.
    During the flight he read a novel. => On the flight he read a novel.
    She hit the curb while parking. => She hit the curb when parking.
    After locking the shed, Ines left. => Having locked the shed, Ines left.
    Omar fed the goats, as he did every morning. => Omar fed the goats.
    He was so hungry that he ate the pie. => He was hungry, so he ate the pie.
    She slowly and carefully lifted the lid. => She carefully lifted the lid.
    The concert began at noon. => The concert began.
"""


@pytest.mark.parametrize(("sentence", "guess"), cases(GUESSED))
def test_a_guess_takes_out_what_the_rules_leave(finder, sentence, guess):
    assert finder.find([by_rule(finder, sentence)]) != [()]
    assert guessed(finder, sentence)[0] == guess


def test_cues_that_rules_cannot_remove_stay_while_the_others_go(finder):
    rewrite = by_rule(finder, "Yesterday the huge candle on the shelf lasted two hours.")
    assert rewrite == "The large candle on the shelf lasted two hours."


def test_only_the_given_cues_go(finder):
    rewrite = by_rule(finder.only(["intensity"]), "Yesterday Ines ate a huge pear.")
    assert rewrite == "Yesterday Ines ate a large pear."


@pytest.mark.parametrize("ablation", ["reword", "replace"])
def test_a_lexicon_that_wants_other_words_loses_none(tmp_path, parser, ablation):
    path = tmp_path / "mine.toml"
    path.write_text(
        f'version = 1\nablation = "{ablation}"\n[[cues]]\ncategory = "mine"\ndrop = "always"\n'
        'words = "gently, never"\nplain.sibling = "sister"\n'
    )
    finder = CueFinder(load_lexicon([str(path)]), parser)
    text = "My sister rang the bell gently, and it never broke."
    assert (by_rule(finder, text), guessed(finder, text)) == (text.replace("sister", "sibling"), [])


def test_a_listed_negation_is_not_deleted(tmp_path, parser):
    path = tmp_path / "words.txt"
    path.write_text("not\nn't\nno\nsadly\n")
    finder = CueFinder(load_lexicon([str(path)]), parser)
    assert by_rule(finder, "The dog sadly barked.") == "The dog barked."
    for text in ("The dog is not wearing a coat.", "The dog isn't wet.", "The dog is no bigger."):
        assert (by_rule(finder, text), guessed(finder, text)) == (text, [])


PIECES = (
    'She|he|ate|eating|it|was|after|Before|until|never|too|so|hot|to|that|a|more|huge|then|and|,|.|"|(|)|'
    "almost|could|barely|spent|two hours|while|during|the game|quickly|<br />|`very`|**|yesterday| "
)


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=12))
def test_any_text_keeps_some_words_and_its_markup(finder, pieces):
    sentence = " ".join(pieces)
    bolder = guessed(finder, sentence)
    assert len(set(bolder)) == len(bolder) <= 4
    for rewrite in (by_rule(finder, sentence), *bolder):
        assert bool(words(rewrite)) == bool(words(sentence))
        assert re.findall("<br />|`very`", rewrite) == re.findall("<br />|`very`", sentence)
