import pytest

from ablate.cues.pattern import Word, parse_choices, parse_pattern

SETS = {"about": parse_choices(["about", "more|less than"], {})}


@pytest.mark.parametrize(
    ("pattern", "text", "cue"),
    [
        ("for? @about? NUM+ [days]", "ran for more than 2 days", "for more than 2 days"),
        ("for? @about? NUM+ [days]", "ran than 2 days", "2 days"),
        ("for? @about? NUM+ [days]", "ran for days", None),
        ("(ran) [days] on_end?", "ran days on end", "days on end"),
        ("(ran) [days] on_end?", "days on", None),
        ("NUM [days] !old", "2 days old", None),
        ("NUM [days] !old", "2 days", "2 days"),
    ],
)
def test_a_pattern_takes_its_longest_match(pattern, text, cue):
    texts = text.split()
    words = [Word(word, ("NUM",) if word.isdigit() else ()) for word in texts]
    found = parse_pattern(pattern, SETS).match(words, texts.index("days"))
    assert (found and " ".join(texts[found[0] : found[1] + 1])) == cue
