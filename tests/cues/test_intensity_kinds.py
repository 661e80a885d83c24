"""The kinds of intensity cue in the default lexicon, and plain forms that follow a word's sense."""

import pytest


def intensity_cues(finder, text):
    return [(cue.text, cue.plain) for cue in finder.only(["intensity"]).find([text])[0]]


@pytest.mark.parametrize(
    ("text", "cue"),
    [
        ("The harvest fell way short.", "way"),
        ("Their ladder is far superior to ours.", "far"),
        ("She wore an incredibly-colorful scarf.", "incredibly-"),
        ("The porch was a most agreeable place.", "most"),
        ("It is easily the best map of the county.", "easily"),
        ("He hired a hilariously unqualified plumber.", "hilariously"),
        ("The queue was rediculously long.", "rediculously"),
        ("The new oven is alot better.", "alot"),
        ("The sermon was way to long.", "way to"),
        ("The pancakes were greeeat.", "greeeat"),
        ("My landlord is a total jerk.", "total"),
        ("The garden was a real treat.", "real"),
        ("We avoid that road like the plague.", "like the plague"),
        ("The ferryman could not have been kinder.", "could not have been kinder"),
        ("It was complete and utter chaos.", "complete and utter"),
        ("It is a gut wrenching letter.", "gut wrenching"),
    ],
)
def test_each_kind_is_found(finder, text, cue):
    assert [found for found, _ in intensity_cues(finder, text)] == [cue]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("The nurse was exhausted.", "tired"),
        ("The view was stunning.", "beautiful"),
        ("She gave a stunning performance.", "impressive"),
        ("The soup was delicious.", "tasty"),
        ("We savored the delicious irony.", "enjoyable"),
        ("The acting is dire.", "bad"),
        ("The shortage had dire consequences.", "serious"),
        ("They bought a huge wardrobe.", "large"),
        ("The balcony is a huge advantage.", "big"),
        ("He had a massive stroke.", "serious"),
        ("It is amazing how the roof held.", "surprising"),
        ("The magazine printed putrid cartoons.", "bad"),
        ("Bees play a critical role.", "important"),
        ("They stock a great variety of nails.", "wide"),
        ("We ate quite a bit of cheese.", "a lot of"),
    ],
)
def test_the_plain_form_follows_the_sense(finder, text, plain):
    assert [form for _, form in intensity_cues(finder, text)] == [plain]


@pytest.mark.parametrize(
    "text",
    [
        "My uncle is too honest.",
        "The report was largely ignored.",
        "The knot is basically impossible.",
        "He is not much of a cook.",
        "They drove at amazing speed.",
        "A deafening silence followed.",
        "The clown was hysterical.",
    ],
)
def test_a_cue_with_no_safe_form_is_left_for_rewording(finder, text):
    assert [form for _, form in intensity_cues(finder, text)] == [None]


@pytest.mark.parametrize(
    "text",
    [
        "The fuel supply was exhausted.",
        "The mayor was critical of the plan.",
        "The court hears such civil disputes.",
        "That number is even too.",
        "Nobody knows what really happened.",
        "The total cost was nine dollars.",
        "We found petrified wood.",
        "Give the absolute path.",
        "There is no way to slow the cart.",
    ],
)
def test_another_sense_is_no_cue(finder, text):
    assert intensity_cues(finder, text) == []
