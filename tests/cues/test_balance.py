from ablate.cues.balance import Balance, CategoryCount, count_cues, pair_balance
from ablate.cues.cue import Cue

VERY, LOUD_VERY, NOW = Cue(0, 4, "very", "degree"), Cue(0, 4, "VERY", "degree"), Cue(0, 3, "now", "point")


def test_counts_by_category():
    assert count_cues([[VERY, LOUD_VERY], [NOW], []]) == (
        CategoryCount("degree", 2, 1, (("very", 2),)),
        CategoryCount("point", 1, 1, (("now", 1),)),
        CategoryCount("all", 3, 2, (("very", 2), ("now", 1))),
    )


def test_counting_cues_scores_a_tie_as_half():
    degree, point, overall = pair_balance([([], [VERY, VERY]), ([], [VERY]), ([NOW], [VERY]), ([NOW], [])])
    assert overall == Balance("all", 2, 4, more_in_control=1, more_in_experimental=2, ties=1)
    assert [row.picks_experimental for row in (degree, point, overall)] == [0.875, 0.25, 0.625]


def test_no_pairs_give_no_rows():
    assert pair_balance([]) == ()
