from itertools import pairwise

import pytest
from hypothesis import given, settings

from ablate.text.prose import fixed_spans, read_markup, without_markup
from tests.text.texts import marked_texts


def fixed(text):
    return [text[start:end] for start, end in fixed_spans(text)]


@pytest.mark.parametrize(
    "part",
    [
        *["`wait: never`", "``a ` b``", "<code>too big</code>", "sleep_very_long", "time.now()", "--quick"],
        *["https://a.org/very_(old)?q=1", "www.a.org/now", "<https://a.org>", "soon@late.org", "late.com/x"],
        *["~/very/old", "/var/later", "src/huge.py", r"C:\Old\now", "![a very old map](map.png)"],
        *["#soon", "#2day", "@never", "___", "[MASK]", "[Your Name]", "{later}", "{{ now }}", "<mask>"],
        *["$t + 1$", "$$ a * b $$", r"\(x_1\)", r"\frac{1}{2}", "&quot;", "<!-- very\n\nold -->", "[12]"],
    ],
)
def test_a_fixed_part_is_found_exactly(part):
    assert fixed(f"We saw {part}, and left.") == [part]
    assert fixed(f"We saw **{part}**.") == [part]


@pytest.mark.parametrize(
    "text",
    [
        "    It was very cold, and we\n    went home early.\n\n    Nobody came.",
        "One day:\n\n\tIt was very cold and we\nwent home",
        "The war ended in\n1945. It was very long.",
        "It is 5 * 3, or very nearly* so.",
        "It costs $5 or $6, and/or 24/7 he/she/they pay US$7.",
        "It was good.Very good -- we're #1 at 3 < 4 & 5 > 2, 100% sure.",
        "I don`t know, and she can`t say.",
        "He said ``very well'' and ``never'' too.",
        "This is *really* **very** _good_ and ~~bad~~.",
        "He left [and he was very glad of it] at 5 p.m. on 1/2/2020.",
    ],
)
def test_what_people_type_is_prose(text):
    assert fixed(text) == []


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Try:\n\n~~~\nvery slow\n~~~\nDone.", ["~~~\nvery slow\n~~~"]),
        ("Try:\r\n\r\n    # very slow\r\n    n = 3\r\n\r\nDone.", ["# very slow\r\n    n = 3"]),
        ("Ann beat Eve because _ was *very* fast.", ["_"]),
        ("Run this:\n\n    make very fast\n", ["make very fast"]),
        ("## Notes ##\n> one\n> two\n\n1. a\n    - b", ["##", "##\n>", ">", "1.", "-"]),
        ("a | b\n--|--\nc \\| d | e", ["|", "--|--", "\\|", "|"]),
        ('See [a very old map](a.html "Old") or [this][ref].', ["[", '](a.html "Old")', "[", "][ref]"]),
        ('<p class="very">A <i>big</i> one</p>', ['<p class="very">', "<i>", "</i>", "</p>"]),
        ("<pre>\nvery\n\nold\n</pre> Done.", ["<pre>\nvery\n\nold\n</pre>"]),
    ],
)
def test_blocks_links_and_tags(text, parts):
    assert fixed(text) == parts


@settings(max_examples=400)
@given(marked_texts)
def test_marks_are_in_order_and_blanking_moves_no_offset(text):
    markup = read_markup(text)
    bounds = [0, *(bound for mark in markup.marks for bound in (mark.start, mark.end)), len(text)]
    assert all(first <= second for first, second in pairwise(bounds))
    blanked = without_markup(text, markup)
    assert len(blanked) == len(text)
    for start, end in zip(bounds[::2], bounds[1::2], strict=True):
        assert blanked[start:end].split() == text[start:end].split()
    for opening, closing in markup.pairs:
        assert opening.is_fixed or text[opening.start : opening.end] == text[closing.start : closing.end]
