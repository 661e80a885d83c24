"""The sentences for judges or groups that an average would misdescribe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ablate.reporting.finding import Finding
from ablate.reporting.model import Report
from ablate.reporting.selection import by_group, by_judge, judges, numbers_for, overall, peers
from ablate.reporting.wording import listed, probability, short_names, shortened, uncapitalized, verdict_name
from ablate.stats.disagreement import Disagreement, disagreement
from ablate.stats.results import Effect

_MOST_NAMED = 3
_WHERE = {"judge": "With the judge", "group": "In the group"}


@dataclass(frozen=True)
class _Rift:
    kind: str
    rows: Sequence[tuple[str, Effect]]
    found: Disagreement


class Dissent:
    """Among the judges, the groups and the splits behind one pooled row."""

    def __init__(self, report: Report, whole: Effect) -> None:
        self._report, self._whole, self._numbers = report, whole, numbers_for(report.effects)
        own, names = peers(report.effects, whole), short_names(judges(report.effects))
        kinds = {
            "judge": [(names[row.judge], row) for row in by_judge(own)],
            "group": [(row.group, row) for row in by_group(own)],
        }
        for split in report.splits:
            rows = kinds.setdefault(f"value of {split.column}", [])
            rows += [(split.value, row) for row in overall(peers(split.effects, whole))]
        self._rifts = [
            _Rift(kind, [(shortened(name, 40), row) for name, row in rows], found)
            for kind, rows in kinds.items()
            if (found := disagreement([row for _, row in rows], report.margin or 0))
        ]

    def __bool__(self) -> bool:
        return bool(self._rifts)

    @property
    def opposed(self) -> bool:
        """Whether the average cancels out, so that what remains of it would be a share of nothing real."""
        return not self._whole.remaining or any(rift.found.over == "direction" for rift in self._rifts)

    def lead(self) -> str:
        kinds = listed([f"on the {rift.kind}" for rift in self._rifts])
        subject = "original effect" if all(rift.found.over == "effect" for rift in self._rifts) else "result"
        return f"The {subject} depends {kinds}: {'; '.join(map(self._camps, self._rifts))}."

    def extremes(self) -> Iterator[str]:
        """Rows picked for their original effect would only distract from a usable average."""
        rift = self._rifts[0]
        if rift.found.over == "effect" and not self.opposed:
            return
        for name, row in (rift.rows[camp[0]] for camp in (rift.found.lower, rift.found.higher)):
            where = _WHERE.get(rift.kind, f"Where the {rift.kind} is")
            yield f"{where} {name}, {uncapitalized(Finding(self._report, row).lead())}"
        if len(rift.rows) > 2:
            yield f"These two are extremes among {len(rift.rows):,}, and their intervals are not corrected."

    def _camps(self, rift: _Rift) -> str:
        def described(name: str, row: Effect) -> str:
            if rift.found.over == "effect":
                return f"{name} ({self._numbers.value(row.before.estimate)})"
            verdict = f", {verdict_name(row)}" if rift.found.over == "size" else ""
            return f"{name} ({self._numbers.move(row)}{verdict})"

        lower, higher = (
            listed([described(*rift.rows[index]) for index in camp], _MOST_NAMED)
            for camp in (rift.found.lower, rift.found.higher)
        )
        whole = Finding(self._report, self._whole)
        return {
            "effect": f"the originals score above chance for {higher}, and below it for {lower}",
            "direction": f"{whole.without} {whole.score} fell for {lower}, and rose for {higher}",
            "size": f"{whole.without} the change differs between {lower} and {higher} "
            f"(corrected p {probability(rift.found.p)})",
        }[rift.found.over]
