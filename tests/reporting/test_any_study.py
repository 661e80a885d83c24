"""Tiny, lopsided studies reach every view, and each view says what the record says."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

from ablate.reporting.html import html_fragment, html_page
from ablate.reporting.latex import latex
from ablate.reporting.markdown import markdown
from ablate.reporting.model import Report
from tests.reporting.studies import prose, study


@settings(max_examples=25)
@given(
    statuses=st.lists(
        st.sampled_from(["ablated", "ablated", "rejected", "needs_cue", "no_cues", "error"]),
        min_size=1,
        max_size=6,
    ),
    scores=st.lists(st.sampled_from([0, 0.5, 0.8, 1, None]), min_size=1, max_size=4),
    arms=st.sampled_from([(), ("ablated",), ("ablated", "temporal", "placebo")]),
    judges=st.sampled_from([("a",), ("a", "all")]),
    groups=st.sampled_from([(None,), ("x",), ("x", None)]),
    task=st.sampled_from(["choice", "label", "likelihood"]),
)
def test_every_view_of_any_study(statuses, scores, **options):
    rng = random.Random(0)
    made = study(
        lambda trial: rng.choice(scores), items=len(statuses), status=statuses.__getitem__, noise=0, **options
    )
    report = made.report
    assert Report.from_json(report.to_json()) == report
    views = [prose(report, full=True), markdown(report), latex(report), html_fragment(report)]
    assert all(report.signature in view and " nan" not in view and "None" not in view for view in views)
    assert report.signature in html_page(report, made.outcomes, made.trials)
    assert all(" ".join(caution.split()) in views[0] for caution in report.cautions)
