"""Kinds of time cue that people write, their spans and plain forms, and the senses that look like them."""

import pytest

# Each cue is in brackets.
SPANS = """
    He [keeps] losing his keys.
    My [ex-]husband sold the boat.
    The [outgoing] mayor opened the fair.
    It is the biggest hit [in the history of] the label.
    She taught Latin [throughout her career].
    The tune returns [throughout] the film.
    The drums get loud [towards the end].
    We rang the vet [four separate times].
    There were [times] when the pump failed.
    I haven't baked a single loaf of rye [since] we sold the farm.
    The pier was built [in the early '50s].
    The office is closed [Dec 24-26].
    The stall is open [Mon-Fri].
    Can we talk [tomorrow at 10]?
    Please reply [no later than Friday].
    Refunds take [3-5 business days].
    We meet [every 2nd Tuesday].
    [On day two] we went north.
    We were customers [for the better part of a decade].
    The pantry door is [allways] open.
    She [finnally] sold the piano.
    Nobody mends socks [now a days].
    The ferry is [slooow].
    The kiln was cold [at the time]
"""
LOOK_ALIKES = """
    She kept walking.
    They kept him waiting.
    The play has some funny moments.
    The sauce leaves an after taste.
    Following the map, we found the hut.
    If you want to learn how to bake a loaf like theirs then you should buy this book.
    This oven is more reliable then the old one.
    Flattery will only get you so far.
    The puzzle suits ages 6 to 9 years.
    A first year student fixed the pump.
    The tour is not worth the time.
"""
# Deleting these would change what the sentence claims.
CARRY_TRUTH = """
    We have [yet] to see the bill.
    It is the best pie I have eaten [in years].
    The hall was [formerly] a barn.
    The [then] president signed it.
    The [once] proud town is empty.
    The rash itches [once] scratched.
"""
PLAIN = [
    ("[Now that] the kiln works, we can fire the bowls.", "given that"),
    ("The gate squeaks [every single time] it opens.", "when"),
    ("She [reread] the letter.", "read"),
    ("The inn is [frequented] by sailors.", "visited"),
    ("I have never seen a whale [in my life].", ""),
]


def lines(table):
    return [line.strip() for line in table.strip().splitlines()]


def time_cues(finder, marked):
    """The time cues of the sentence, by their text."""
    (cues,) = finder.only(["temporal"]).find([marked.replace("[", "").replace("]", "")])
    return {cue.text: cue for cue in cues}


def bracketed(marked):
    return marked[marked.index("[") + 1 : marked.index("]")]


@pytest.mark.parametrize("marked", lines(SPANS))
def test_the_whole_cue_is_flagged(finder, marked):
    assert list(time_cues(finder, marked)) == [bracketed(marked)]


@pytest.mark.parametrize("sentence", lines(LOOK_ALIKES))
def test_another_sense_is_not_flagged(finder, sentence):
    assert not time_cues(finder, sentence)


@pytest.mark.parametrize("marked", lines(CARRY_TRUTH))
def test_a_cue_that_carries_truth_is_not_simply_deleted(finder, marked):
    assert time_cues(finder, marked)[bracketed(marked)].plain is None


@pytest.mark.parametrize(("marked", "plain"), PLAIN)
def test_plain_form(finder, marked, plain):
    assert time_cues(finder, marked)[bracketed(marked)].plain == plain


def test_now_before_a_reported_clause_is_not_now_that(finder):
    assert list(time_cues(finder, "I know now that she was right.")) == ["now"]
