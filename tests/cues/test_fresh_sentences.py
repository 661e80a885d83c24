"""Rare words and idioms in the default lexicon, and the literal senses that look like them."""

import pytest

from ablate.rewriting.rules import rewrite_by_rule


def lines(table):
    return [line.strip() for line in table.strip().splitlines()]


SPANS = """
    The potter hummed [day in, day out].
    We were lost [yet again].
    The judge read [for a quarter of an hour] [before] speaking.
    She waited [forty seconds] [before] knocking.
    He landed [two days after] the storm.
    The bells were [forty seconds apart].
    A bell rang [just] as the lamp flickered.
    She carves spoons [in her spare time].
    The mill closed [in the late fifties].
    The news spread [like wildfire].
    We reached the pier [not a moment too soon].
    She was [so so] tired.
    The fence is [a smidgen] crooked.
    He was bored [out of his skull].
"""
PLAIN = """
    The kiln stayed warm throughout. => The kiln stayed warm.
    It was unlike any that he had baked in his life. => It was unlike any that he had baked.
    A first-time buyer had nothing to say. => A buyer had nothing to say.
    She longed to sail, and her heart hammered. => She wanted to sail, and her heart beat.
    He felt sick with dread. => He felt afraid.
    He slept for the whole trip. => He slept on the trip.
    She hung her masterpieces in the barn. => She hung her works of art in the barn.
    They legged it across the yard. => They went across the yard.
    He had hightailed it out of town. => He had gone out of town.
    Prices have soared. => Prices have risen.
    The ring cost an arm and a leg. => The ring cost a lot.
    We had a blast at the fair. => We had a good time at the fair.
    I was blown away. => I was impressed.
    Erin is so happy that she is a vet. => Erin is happy that she is a vet.
    He was more than happy to help. => He was happy to help.
    She spoke with enormous sincerity. => She spoke with sincerity.
"""
LOOK_ALIKES = """
    A goose came through the gate, and a second, and five more.
    The food was so-so.
    You care about the people in "Still Crazy".
    She took the minutes at the meeting.
    She lives at 1420 Maple Road.
    People of all ages like corn on the cob.
    He placed the ball on the spot.
    It was just as he said.
    He dragged on his cigarette.
    The tent was blown away.
    The glass was shattered.
    The ball hit the roof and bounced.
    The eagle soared.
    She was gripping the rail with both hands.
    The sun was scorching the grass.
    They tore down the wall.
    Noor counted the till.
    And most significantly, the roof leaks.
"""


@pytest.mark.parametrize("marked", lines(SPANS))
def test_a_rare_cue_is_found_whole(finder, marked):
    text = marked.replace("[", "").replace("]", "")
    for cue in reversed(finder.find([text])[0]):
        text = f"{text[: cue.start]}[{cue.text}]{text[cue.end :]}"
    assert text == marked


@pytest.mark.parametrize(("text", "rewrite"), [line.split(" => ") for line in lines(PLAIN)])
def test_an_idiom_takes_a_plain_form_that_fits(finder, parser, text, rewrite):
    assert rewrite_by_rule(text, finder.find([text])[0], parser) == rewrite


@pytest.mark.parametrize("text", lines(LOOK_ALIKES))
def test_a_literal_sense_is_no_cue(finder, text):
    assert finder.find([text]) == [()]
