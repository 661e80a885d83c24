import pytest

from ablate.text.names import named_spans


def named(parser, text):
    return [text[start:end] for start, end in named_spans(parser.parse([text])[0])]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("He reads the Monday Morning Herald.", ["Monday Morning Herald"]),
        ("Great Expectations is a novel.", ["Great Expectations"]),
        ("We saw *The Day After Tomorrow* on Friday.", ["The Day After Tomorrow"]),
        ("They built the Extremely Large Telescope.", ["Extremely Large Telescope"]),
        ("The cake was baked by June.", ["June"]),
        ("She hummed “Tomorrow” in the bath.", ["Tomorrow"]),
        ("He can't spell 'suddenly' or \"very.\"", ["suddenly", "very."]),
        ('The log shows "request too large" again.', ["request too large"]),
        ("Yesterday Mary left.", ["Mary"]),
        ("Only John came.", ["John"]),
        ("On Sunday John left.", ["John"]),
    ],
)
def test_names_titles_and_mentions(parser, text, names):
    assert named(parser, text) == names


@pytest.mark.parametrize(
    "text",
    [
        '"Come back soon," she said.',
        'He said, "It is very cold."',
        'She shouted "Come here now!"',
        "It was VERY GOOD and I left EARLY.",
        "We met on Sunday, and again in March.",
        "The roof was finished by April.",
        "Last Monday we left.",
        "## Really Useful Tips for the Road",
        "1. **Incredibly Fast Builds**: they take a second.",
        "It's the dogs' very own bed, isn't it?",
    ],
)
def test_speech_shouting_dates_and_headings_are_prose(parser, text):
    assert named(parser, text) == []
