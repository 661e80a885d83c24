"""What scores, verdicts, checks and ratings mean, for a report and its methods paragraph alike."""

from collections.abc import Iterable, Iterator, Sequence

from ablate.reporting.model import Report
from ablate.reporting.numerals import Numbers, counted, percent
from ablate.reporting.wording import placebo_mark, verdict_name
from ablate.reviewing.results import Rate, Ratings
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
_CHECK_TITLES = {
    "passage": "an empty reply or added remarks",
    "protected": "changed protected text",
    "cues": "a cue left in",
    "cues_kept": "a change to cues that should stay",
    "names": "a changed name or number",
    "mended": "a wrong article or capital or comma",
    "polarity": "a changed negation",
    "order": "events out of order",
    "panel": "a fault seen by the small models",
    "verified": "a fault seen by the verifier",
    "gold_answer": "a lost gold answer",
    "pair": "a pair rewritten unevenly",
    "reworded": "too little rewording",
    "metric": "a metric beyond its threshold",
    "entailed": "added or altered meaning",
    "entails_back": "lost meaning",
    "other": "another reason",
    # Only stored runs have these.
    "pronouns": "a changed pronoun",
    "roles": "a change in who did what",
    "grammar": "a new grammar error",
    "stumps": "a sentence broken by the cut",
    "swapped_cues": "a cue swapped for a synonym",
    "nothing_lost": "lost words",
    "nothing_added": "added words",
}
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


def review_in_words(review: Ratings) -> Iterator[str]:
    def rate(share: Rate) -> str:
        interval = f"95% CI {percent(share.low)} to {percent(share.high)}"
        return f"{percent(share.estimate)} of {counted(share.n, 'rated rewrite')} ({interval})"

    yield f"In a blind review, {counted(review.raters, 'rater')} faulted {rate(review.error_rate)}."
    if len(review.error_rate_by_arm) > 1:
        yield f"By arm: {'; '.join(f'{arm} {rate(own)}' for arm, own in review.error_rate_by_arm.items())}."
    if review.label_lost:
        yield f"The gold label no longer held in {rate(review.label_lost)}."
    if review.labels:
        yield f"Raters gave a new label to {counted(len({c.id for c in review.labels}), 'item')}."
    if review.agreement is not None:
        yield (
            f"Raters agreed {percent(review.agreement)} of the time on the {review.rated_twice:,} that "
            f"several rated (Krippendorff's alpha {Numbers().value(review.alpha)})."
        )


def check_title(name: str) -> str:
    """It reads well after "rejected for" and "checked for". A user's own check goes by its name."""
    return _CHECK_TITLES.get(name, name)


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
