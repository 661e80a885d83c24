"""What the scores, verdicts and a verifier's marks mean, for a report and its methods paragraph alike."""

from collections.abc import Iterable, Iterator, Sequence

from ablate.reporting.model import Report
from ablate.reporting.wording import placebo_mark, verdict_name
from ablate.run_info import Marks
from ablate.stats.results import Effect, Score

SCORE_MEANINGS: dict[Score, str] = {
    "preference": (
        "Each answer's probability was averaged over the two orders, and a pair scored 1 if the likeliest "
        "answer was the experimental passage and 0 if it was the control, with tied answers sharing"
    ),
    "choice": (
        "In each order, a pair scored 1 if the likeliest answer was the experimental passage and 0 if it "
        "was the control, with tied answers sharing, and the two orders were averaged"
    ),
    "probability": (
        "A pair's score was the probability of choosing the experimental passage, averaged over both orders"
    ),
}
_VERDICTS = {
    "unchanged": (
        "the change is shown to be smaller than {margins}, even if all dropped items and one further "
        "cluster had lost their effect"
    ),
    "persists": (
        "the score differs from chance both before and after, and no change is detected, but one beyond "
        "the margins is not ruled out, allowing for items left out and for further clusters"
    ),
    "weaker": "the change differs from zero and runs against the original effect",
    "stronger": "the change differs from zero and leads away from chance",
    "rose": "the score went up by a change that differs from zero, but no original effect is shown",
    "fell": "the score went down by a change that differs from zero, but no original effect is shown",
    "removed": (
        "the change differs from zero, and the distance from chance that is left is shown to be smaller "
        "than {margins}"
    ),
    "reversed": "the score differs from chance both before and after, on opposite sides",
    "no sizeable effect": (
        "the score does not differ from chance, before or after, and is within {margin} of it"
    ),
    "inconclusive": "no test supports another verdict, which is no evidence that nothing changed",
}
_PLACEBO_MARKS = {
    "specific": "the change goes further than with the placebo, which rewords items but keeps their cues",
    "not_specific": (
        "the placebo, which rewords items but keeps their cues, moved the score as far or nearly, so any "
        "rewording might do the same"
    ),
}
_PLACEBO_OPEN = (
    "the study can't tell whether the change goes further than with the placebo, which rewords items but "
    "keeps their cues"
)
_STANDINGS = {
    "trusted": "so it decided alone, after the exact checks",
    "assisted": "so smaller checking models joined it",
    "ignored": "which is too few, so smaller checking models decided without it",
}


def marks_in_words(marks: Marks, name: str = "") -> str:
    return (
        f"Tested on rewrites with known labels, the verifier {name or marks.verifier} passed "
        f"{marks.right_passed} of {marks.right} right ones and refused {marks.wrong_refused} "
        f"of {marks.wrong} wrong ones, {_STANDINGS[marks.standing]}."
    )


def legend(report: Report, effects: Sequence[Effect]) -> Iterator[str]:
    """What each verdict among the `effects` claims, and each mark that stands beside one."""
    marks = {placebo_mark(e): _PLACEBO_MARKS.get(e.specificity or "", _PLACEBO_OPEN) for e in effects}
    meanings = (*verdict_meanings(report, effects), *marks.items())
    yield from (f"{name}: {meaning}." for name, meaning in meanings if name)
    tests = (test for e in effects if e.verdict for test in (e.before, e.after, e.change) if test)
    if any((test.p or 0) < 0.05 <= (test.q or 0) for test in tests):
        yield (
            "Verdicts rest on tests that are corrected for the number of rows. Intervals are not, so one can "
            "exclude zero, or chance, where the verdict does not."
        )


def verdict_meanings(report: Report, effects: Iterable[Effect]) -> Iterator[tuple[str, str]]:
    """The name and meaning of each verdict that the `effects` have."""
    names = set(map(verdict_name, effects))
    margins = f"both {report.margin:g} and {report.relative_margin:.0%} of the original effect"
    for verdict, meaning in _VERDICTS.items():
        if verdict in names:
            yield verdict, meaning.format(margin=f"{report.margin:g}", margins=margins)
