"""What the scores and verdicts mean, for a report's legend and its methods paragraph alike."""

from collections.abc import Iterable, Iterator

from ablate.reporting.model import Report
from ablate.reporting.wording import placebo_mark, verdict_name
from ablate.stats.results import Effect, Score, Verdict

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
_VERDICTS: dict[Verdict, str] = {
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
    "removed": (
        "the change differs from zero, and the distance from chance that is left is shown to be smaller "
        "than {margins}"
    ),
    "reversed": "the score differs from chance both before and after, on opposite sides",
    "no_effect": "the score does not differ from chance, before or after, and is within {margin} of it",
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


def placebo_meanings(effects: Iterable[Effect]) -> Iterable[tuple[str, str]]:
    """The same as `verdict_meanings`, for the marks that stand beside a verdict."""
    marked = filter(placebo_mark, effects)
    return {placebo_mark(e): _PLACEBO_MARKS.get(e.specificity or "", _PLACEBO_OPEN) for e in marked}.items()


def verdict_meanings(report: Report, effects: Iterable[Effect]) -> Iterator[tuple[str, str]]:
    """The name and meaning of each verdict that the `effects` have."""
    names = {effect.verdict: verdict_name(effect) for effect in effects}
    margins = f"both {report.margin:g} and {report.relative_margin:.0%} of the original effect"
    for verdict, meaning in _VERDICTS.items():
        if verdict in names:
            yield names[verdict], meaning.format(margin=f"{report.margin:g}", margins=margins)
