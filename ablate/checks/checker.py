"""Runs a profile's checks on batches of candidates, cheapest first."""

from collections.abc import Sequence
from itertools import groupby

from ablate.checks.check import Check, Measure, count
from ablate.checks.pairs import pair_faults
from ablate.checks.profile import Profile
from ablate.checks.result import Candidate, CheckResult
from ablate.checks.revision import revise
from ablate.cues.cue import Cue
from ablate.cues.finder import CueFinder
from ablate.models.pool import ModelPool
from ablate.text.edits import words

_BATCH = 512  # bounds the parses held at once
_EMPTY = CheckResult("passage", 1, 0, False, "the rewrite is empty")


class Checker:
    def __init__(self, profile: Profile, finder: CueFinder, pool: ModelPool) -> None:
        self.profile = profile
        self._finder = finder
        self._pool = pool

    def check(
        self, candidates: Sequence[Candidate], *, stop_early: bool = False
    ) -> list[tuple[CheckResult, ...]]:
        """Each candidate's results. With `stop_early`, a failed one has none from the dearer checks."""
        results = {c: [_EMPTY] if _is_empty(c) else [] for c in candidates}
        waiting = [candidate for candidate, found in results.items() if not found]
        by_cost = sorted(self.profile.checks.items(), key=lambda named: named[1].cost)
        for start in range(0, len(waiting), _BATCH):
            batch = waiting[start : start + _BATCH]
            revisions = dict(zip(batch, revise(batch, self._finder, self.profile.keeps_cues), strict=True))
            for _, checks in groupby(by_cost, key=lambda named: named[1].cost):
                alive = [c for c in batch if not stop_early or all(result.passed for result in results[c])]
                for name, check in checks:
                    measures = check.measure([revisions[candidate] for candidate in alive], self._pool)
                    for candidate, measure in zip(alive, measures, strict=True):
                        results[candidate].append(_result(name, check, measure))
        return [tuple(results[candidate]) for candidate in candidates]

    def check_pairs(self, pairs: Sequence[tuple[Candidate, Candidate]]) -> list[CheckResult]:
        """For each control and experimental side, whether their rewrites are in step. Uses no model."""
        sides = [side for pair in pairs for side in pair]
        cues: list[tuple[Cue, ...]] = [()] * len(sides)
        if not self.profile.keeps_cues:
            cues = self._finder.find([side.original for side in sides], [side.protected for side in sides])
        results = []
        for index, (control, experimental) in enumerate(pairs):
            faults = count(pair_faults(control, experimental, cues[2 * index], cues[2 * index + 1]))
            reason = faults.reason or "the sides differ only where they did"
            results.append(CheckResult("pair", faults.value, 0, not faults.value, reason))
        return results


def _is_empty(candidate: Candidate) -> bool:
    return not candidate.rewrite.strip() or (not words(candidate.rewrite) and bool(words(candidate.original)))


def _result(name: str, check: Check, measure: Measure) -> CheckResult:
    passed = measure.value is not None and check.passes(measure.value)
    reason = check.success if passed else measure.reason
    return CheckResult(name, measure.value, check.threshold, passed, reason)
