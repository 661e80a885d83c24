from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ablate.stats.intervals import Design
from ablate.stats.regression import fit_intercept
from tests.stats.making import row

FIXTURES = Path(__file__).parent / "fixtures"
ITEMS = pd.read_csv(FIXTURES / "items.csv")
FROM_R = pd.read_csv(FIXTURES / "club_sandwich.csv", index_col="name")


def long(*columns):
    arms = ITEMS.rename(columns={"before": "original", "after": "ablated"})
    return arms.melt(["item", *columns], ["original", "ablated", "placebo"], "arm", "score")


def assert_as_in_r(estimate, name, fields=("estimate", "low", "high", "se", "df", "p")):
    ours = {field: getattr(estimate, field) for field in fields}
    theirs = FROM_R.loc[name, list(fields)].to_dict()
    if fields == LEVEL:  # R does not clip an interval to the range of scores
        theirs["high"] = min(theirs["high"], 1)
    assert ours == pytest.approx(theirs, abs=1e-6)


LEVEL = ("estimate", "low", "high", "se", "df")  # R tests against 0, and we against chance


def test_means_equal_club_sandwich():
    effect = row(long("cluster"))
    assert_as_in_r(effect.before, "before", LEVEL)
    assert_as_in_r(effect.after, "after", LEVEL)
    assert_as_in_r(effect.change, "change")
    assert_as_in_r(effect.placebo, "placebo")
    assert_as_in_r(row(long()).change, "unclustered change")


def test_balanced_accuracy_equals_club_sandwich():
    effect = row(long("cluster", "label"))
    assert_as_in_r(effect.before, "balanced before", LEVEL)
    assert_as_in_r(effect.change, "balanced change")


def test_dropped_minus_kept_equals_club_sandwich():
    frame = long("cluster", "dropped").query("arm == 'original' or dropped == 0")
    assert_as_in_r(row(frame).survival.difference, "dropped minus kept")


@pytest.mark.parametrize("redundant", [[], [3 * ITEMS.length, 0 * ITEMS.length]])
def test_an_intercept_equals_club_sandwich_whatever_is_collinear(redundant):
    covariates = np.column_stack([ITEMS.length, np.sign(ITEMS.length), ITEMS.local, *redundant])
    fit = fit_intercept(ITEMS.before.to_numpy(), covariates, ITEMS.cluster.to_numpy())
    assert_as_in_r(fit.estimate(), "intercept")


def test_an_intercept_that_the_covariates_hide_or_one_cluster_holds_has_no_interval():
    scores, clusters = ITEMS.before.to_numpy(), ITEMS.cluster.to_numpy()
    assert fit_intercept(scores, np.ones((len(scores), 1)), clusters).estimate().estimate is None
    alone = fit_intercept(scores, (clusters != 7)[:, None] * 1.0, clusters).estimate()
    assert alone.estimate == pytest.approx(scores[clusters == 7].mean())
    assert alone.low is None


def test_one_cluster_has_an_estimate_but_no_interval():
    estimate = Design(np.zeros(3, int)).fit(np.array([0.0, 0.5, 1.0])).estimate()
    assert (estimate.estimate, estimate.low, estimate.p) == (0.5, None, None)


@pytest.mark.parametrize(
    "scores",
    [[1.0] * 12, [0.1 + 0.2, 0.3] * 6, 0.5 + np.linspace(0, 1e-7, 12), [0.0, 1.0, 1.0] * 4],
    ids=["same", "double rounding", "single rounding", "same cluster means"],
)
def test_no_spread_gives_the_rule_of_three(scores):
    assert Design(np.arange(12) // 3).fit(np.array(scores)).se == pytest.approx(1.5 / 12)


def test_a_rare_class_that_never_varies_widens_balanced_accuracy():
    classes = np.array([0] * 200 + [1] * 3)
    scores = np.array([0.0, 1.0] * 100 + [1.0] * 3)
    assert Design(np.arange(203), classes).fit(scores).se == pytest.approx(1.5 / 3 / 2)


items = st.lists(st.tuples(st.integers(0, 6), st.integers(0, 1), st.integers(0, 20)), min_size=1, max_size=40)


@given(items)
def test_the_closed_form_equals_the_general_one(drawn):
    clusters, _, scores = np.array(drawn).T
    mean = Design(clusters).fit(scores / 20)
    general = fit_intercept(scores / 20, np.empty((len(scores), 0)), clusters)
    assert vars(mean) == pytest.approx(vars(general), nan_ok=True)


@given(items)
def test_counts_stand_for_copies_and_names_and_order_do_not_matter(drawn):
    clusters, classes, scores = np.array(drawn).T
    counted = Design(clusters, classes, counts=np.full(len(scores), 2.0)).fit(scores / 20)
    copied = Design(np.tile(50 - clusters, 2)[::-1], np.tile(classes, 2)[::-1]).fit(
        np.tile(scores / 20, 2)[::-1]
    )
    assert vars(counted) == pytest.approx(vars(copied), nan_ok=True)


@given(st.lists(st.integers(0, 20), min_size=2, max_size=30).filter(lambda scores: len(set(scores)) > 1))
def test_without_clusters_it_is_the_t_test(scores):
    ours = Design(np.arange(len(scores))).fit(np.array(scores) / 20).estimate(0.5)
    assert ours.p == pytest.approx(stats.ttest_1samp(np.array(scores) / 20, 0.5).pvalue)
