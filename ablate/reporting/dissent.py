"""The sentences for judges or groups that an average would misdescribe."""

from collections.abc import Iterator, Mapping

from ablate.reporting.controls import against_placebo
from ablate.reporting.finding import Finding
from ablate.reporting.model import Report
from ablate.reporting.numerals import probability
from ablate.reporting.wording import commas, joined, named_parts, shortened, uncapitalized, verdict_name
from ablate.stats.disagreement import Disagreement, disagreement
from ablate.stats.results import Effect

_MOST_NAMED = 3
_WHERE = {"judge": "With the judge", "group": "In the group"}


def rifts(report: Report, whole: Effect) -> dict[str, Disagreement]:
    """Those among the judges, the groups or a split's values behind one pooled row, by what they are."""
    kinds = {kind: named_parts(report, whole, kind) for kind in ("judge", "group")}
    kinds |= {f"value of {column}": rows for column, rows in report.by_split(whole).items()}
    found = {kind: disagreement(rows, report.margin or 0) for kind, rows in kinds.items()}
    return {kind: rift for kind, rift in found.items() if rift}


def dissent(whole: Finding, rifts: Mapping[str, Disagreement]) -> Iterator[str]:
    """The lead, then the rest. Rows that go opposite ways get no verdict or size from their average."""
    over, kinds = [rift.over for rift in rifts.values()], joined([f"on the {kind}" for kind in rifts])
    subject = "original effect" if set(over) == {"effect"} else "result"
    yield f"The {subject} depends {kinds}: {'; '.join(_camps(whole, rift) for rift in rifts.values())}."
    cancels_out = "direction" in over or not whole.effect.remaining
    if cancels_out or over[0] != "effect":  # rows picked for their original effect would only distract
        yield from _extremes(whole.report, *next(iter(rifts.items())))
    if cancels_out:
        yield f"The average hides this: {uncapitalized(whole.figures())}"
    else:
        yield from (f"In the study as a whole, {uncapitalized(whole.lead())}", whole.figures())


def _extremes(report: Report, kind: str, rift: Disagreement) -> Iterator[str]:
    for name in (rift.lower[0], rift.higher[0]):
        where = f"{_WHERE.get(kind, f'Where the {kind} is')} {shortened(name, 40)}"
        finding = Finding(report, rift.rows[name])
        yield f"{where}, {uncapitalized(finding.lead())}"
        if finding.effect.placebo_n and rift.over == "direction":
            yield f"{where}, {uncapitalized(against_placebo(finding))}"
    if len(rift.rows) > 2:
        yield f"These two are extremes among {len(rift.rows):,}, and their intervals are not corrected."


def _camps(whole: Finding, rift: Disagreement) -> str:
    def described(name: str) -> str:
        row = rift.rows[name]
        scores = whole.numbers.estimate(row.before) if rift.over == "effect" else whole.numbers.move(row)
        return f"{shortened(name, 40)} ({commas(scores, verdict_name(row) if rift.over == 'size' else '')})"

    lower, higher = (joined([*map(described, camp)], _MOST_NAMED) for camp in (rift.lower, rift.higher))
    return {
        "effect": f"the originals score above chance for {higher}, and below it for {lower}",
        "direction": f"{whole.without} {whole.score} fell for {lower}, and rose for {higher}",
        "size": f"{whole.without} the change differs between {lower} and {higher} "
        f"(corrected p {probability(rift.p)})",
    }[rift.over]
