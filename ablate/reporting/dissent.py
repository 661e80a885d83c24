"""The sentences for judges or groups that an average would misdescribe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ablate.reporting.controls import against_placebo
from ablate.reporting.finding import Finding
from ablate.reporting.model import Report, parts, peers
from ablate.reporting.numerals import probability
from ablate.reporting.wording import judge_names, listed, shortened, uncapitalized, verdict_name
from ablate.stats.disagreement import Disagreement, disagreement
from ablate.stats.results import Effect

_MOST_NAMED = 3
_WHERE = {"judge": "With the judge", "group": "In the group"}


@dataclass(frozen=True)
class Rift:
    """A disagreement among the judges, the groups or a split's values behind one pooled row."""

    kind: str
    rows: Sequence[tuple[str, Effect]]
    found: Disagreement


def rifts(report: Report, whole: Effect) -> list[Rift]:
    own, names = peers(report.effects, whole), judge_names(report)
    kinds = {
        "judge": [(names[row.judge], row) for row in parts(own, "judge")],
        "group": [(row.group, row) for row in parts(own, "group")],
        **{f"value of {column}": rows for column, rows in report.by_split(whole).items()},
    }
    return [
        Rift(kind, [(shortened(name, 40), row) for name, row in rows], found)
        for kind, rows in kinds.items()
        if (found := disagreement([row for _, row in rows], report.margin or 0))
    ]


def dissent(whole: Finding, rifts: Sequence[Rift]) -> Iterator[str]:
    """The lead, then the rest. Rows that go opposite ways get no verdict or size from their average."""
    over = [rift.found.over for rift in rifts]
    kinds, camps = listed([f"on the {rift.kind}" for rift in rifts]), (_camps(whole, rift) for rift in rifts)
    subject = "original effect" if set(over) == {"effect"} else "result"
    yield f"The {subject} depends {kinds}: {'; '.join(camps)}."
    cancels_out = "direction" in over or not whole.effect.remaining
    if cancels_out or over[0] != "effect":  # rows picked for their original effect would only distract
        yield from _extremes(whole.report, rifts[0])
    if cancels_out:
        yield f"The average hides this: {uncapitalized(whole.figures())}"
    else:
        yield from (f"In the study as a whole, {uncapitalized(whole.lead())}", whole.figures())


def _extremes(report: Report, rift: Rift) -> Iterator[str]:
    where = _WHERE.get(rift.kind, f"Where the {rift.kind} is")
    for name, row in (rift.rows[camp[0]] for camp in (rift.found.lower, rift.found.higher)):
        yield f"{where} {name}, {uncapitalized(Finding(report, row).lead())}"
        if row.placebo_n and rift.found.over == "direction":
            yield f"{where} {name}, {uncapitalized(against_placebo(Finding(report, row)))}"
    if len(rift.rows) > 2:
        yield f"These two are extremes among {len(rift.rows):,}, and their intervals are not corrected."


def _camps(whole: Finding, rift: Rift) -> str:
    def described(name: str, row: Effect) -> str:
        if rift.found.over == "effect":
            return f"{name} ({whole.numbers.estimate(row.before)})"
        verdict = f", {verdict_name(row)}" if rift.found.over == "size" else ""
        return f"{name} ({whole.numbers.move(row)}{verdict})"

    camps = rift.found.lower, rift.found.higher
    lower, higher = (listed([described(*rift.rows[index]) for index in camp], _MOST_NAMED) for camp in camps)
    return {
        "effect": f"the originals score above chance for {higher}, and below it for {lower}",
        "direction": f"{whole.without} {whole.score} fell for {lower}, and rose for {higher}",
        "size": f"{whole.without} the change differs between {lower} and {higher} "
        f"(corrected p {probability(rift.found.p)})",
    }[rift.found.over]
