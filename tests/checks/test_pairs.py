import pytest

from ablate.checks.result import Candidate

# Control, its rewrite, experimental, its rewrite.
IN_STEP = [
    ("Ada slowly ate a fig.", "Ada ate a fig.", "Ada quickly ate a fig.", "Ada ate a fig."),
    ("Ada saw a very old owl.", "Ada saw an old owl.", "Ada saw a very big owl.", "Ada saw a big owl."),
    ("The owl left.", "The owl left.", "Suddenly, the owl left.", "The owl left."),
    ("Ada was tired.", "Ada was tired.", "Ada was exhausted.", "Ada was tired."),
    ("Ada wrote to Bo.", "Ada wrote to Bo.", "Ada never wrote to Bo.", "Ada did not write to Bo."),
    ("Ada left after Bo paid.", "Bo paid and Ada left.", "Ada left before Bo paid.", "Ada left and Bo paid."),
    ("Ada left after Bo paid.", "Bo paid and Ada left.", "Ada left after Bo sang.", "Bo sang and Ada left."),
    ("Ada never fed cats.", "Ada did not feed cats.", "Ada never washed cats.", "Ada did not wash cats."),
    ("Ada spent an hour reading.", "Ada read.", "Ada spent a minute dozing.", "Ada dozed."),
    ("Ada saw a huge owl.", "Ada saw a large owl.", "Ada saw an owl.", "Ada saw an owl."),
    (
        "Ada sat. Then she ate.",
        "Ada sat. She ate.",
        "Ada sat. Bo sang. Then she ate.",
        "Ada sat. Bo sang. She ate.",
    ),
    ("It took an hour to dig.", "He dug.", "He dug for an hour.", "He dug."),
]
OUT_OF_STEP = [
    ("Ada saw a huge owl.", "Ada saw a large owl.", "Ada saw a huge bat.", "Ada saw a big bat.", "'big'"),
    ("Ada soon fed the owl.", "Ada fed the owl.", "Ada soon fed the bat.", "Ada fed a bat.", "'the'"),
    (
        "Ada sat while Bo fed an owl.",
        "Ada sat as Bo fed an owl.",
        "Ada sat while Bo fed a bat.",
        "Ada sat and Bo fed a bat.",
        "'and'",
    ),
    (
        "Ada sang while Bo fed owls.",
        "Ada sang as Bo fed owls.",
        "Ada sang while Bo fed bats.",
        "As Bo fed bats, Ada sang.",
        "order",
    ),
    (
        "Ada never sang. Bo sat while owls fed.",
        "Ada did not sing. Bo sat as owls fed.",
        "Ada sang. Bo sat while owls fed.",
        "Ada sang. Bo sat and owls fed.",
        "'and'",
    ),
    ("Ada soon fed owls.", "Ada fed owls.", "Ada soon fed bats.", "Ada fed bats!", "punctuated"),
    (
        "Ada soon sat on a sofa.",
        "Ada sat on a couch.",
        "Ada soon sat on a couch.",
        "Ada sat on a couch.",
        "sofa",
    ),
]


def check(checker, control, new_control, experimental, new_experimental):
    sides = Candidate(control, new_control), Candidate(experimental, new_experimental)
    forward, backward = checker.check_pairs([sides, sides[::-1]])
    assert forward.passed == backward.passed
    return forward


@pytest.mark.parametrize("texts", IN_STEP)
def test_differences_that_follow_from_the_sides_own_words_pass(checker, models, texts):
    assert check(checker, *texts).passed
    assert models.classified == []


@pytest.mark.parametrize("texts", OUT_OF_STEP)
def test_a_new_or_vanished_difference_fails(checker, texts):
    result = check(checker, *texts[:4])
    assert not result.passed
    assert texts[4] in result.reason


def test_independent_texts_need_not_be_in_step(checker):
    control = "Mars is very far away, and a base there would keep our species safe from harm."
    experimental = "Science gains most: the rocks are very old, and a base would train engineers."
    rewrites = control.replace("very ", ""), "Science gains most: the rocks are old; a base trains engineers."
    assert check(checker, control, rewrites[0], experimental, rewrites[1]).passed
