"""Runs a profile's checks on batches of candidates, cheapest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import batched, groupby

from ablate.checks.check import Check, Measurement, Models, count
from ablate.checks.pairs import pair_faults
from ablate.checks.profile import Profile
from ablate.checks.result import Candidate, CheckResult
from ablate.checks.revision import Revision, revise
from ablate.checks.verifier import Verifier
from ablate.cues.cue import Cue
from ablate.cues.finder import CueFinder
from ablate.models.pool import ModelPool
from ablate.models.protocols import Backend
from ablate.models.settings import DEFAULT_MODEL, ModelSettings
from ablate.progress import SILENT, Progress
from ablate.prompts import load_prompts
from ablate.text.edits import words

_BATCH = 2048  # bounds the parses held at once
_EMPTY = CheckResult("passage", 1, 0, False, "the rewrite is empty")


class Checker:
    def __init__(
        self, profile: Profile, finder: CueFinder, pool: ModelPool, verifier: Verifier | None = None
    ) -> None:
        self.profile, self.finder = profile, finder
        kinds = () if profile.keeps_cues else finder.lexicon.kinds(finder.categories)
        self.models = Models(pool, verifier if profile.asks_verifier else None, kinds)

    @property
    def trusts_verifier(self) -> bool:
        """Sets the verifier its exam, if it has not had it."""
        verifier = self.models.verifier
        return verifier is not None and verifier.is_trusted

    @property
    def has_backup(self) -> bool:
        """Whether small checking models read the rewrites."""
        checks = (check for name, check in self.profile.checks.items() if name not in self.profile.skipped)
        return any(check.is_backup and check.cost for check in checks) and not self.trusts_verifier

    def check(
        self, candidates: Sequence[Candidate], *, searching: bool = False, exact_only: bool = False
    ) -> list[tuple[CheckResult, ...]]:
        """Each candidate's results. While `searching`, a failed one has none from the dearer checks."""
        models = replace(self.models, is_searching=searching)
        results = {c: [_EMPTY] if _is_empty(c) else [] for c in candidates}
        waiting = [candidate for candidate, found in results.items() if not found]
        for batch in batched(waiting, _BATCH, strict=False):
            revisions = dict(zip(batch, revise(batch, self.finder, self.profile.keeps_cues), strict=True))
            for stage in self._stages(exact_only):
                alive = [c for c in batch if not searching or all(result.passed for result in results[c])]
                for name in stage if alive else ():
                    measured = self.measure(name, [revisions[candidate] for candidate in alive], models)
                    for candidate, measurement in zip(alive, measured, strict=True):
                        results[candidate].append(_result(name, self.profile.checks[name], measurement))
        return [tuple(results[candidate]) for candidate in candidates]

    def check_pairs(self, pairs: Sequence[tuple[Candidate, Candidate]]) -> list[CheckResult]:
        """For each control and experimental side, whether their rewrites are in step. Uses no model."""
        sides = [side for pair in pairs for side in pair]
        cues: list[tuple[Cue, ...]] = [()] * len(sides)
        if not self.profile.keeps_cues:
            cues = self.finder.find([side.original for side in sides], [side.staying for side in sides])
        results = []
        for index, (control, experimental) in enumerate(pairs):
            faults = count(pair_faults(control, experimental, cues[2 * index], cues[2 * index + 1]))
            reason = faults.reason or "the sides differ only where they did"
            results.append(CheckResult("pair", faults.value, 0, not faults.value, reason))
        return results

    def _stages(self, exact_only: bool) -> Iterator[list[str]]:
        ranks = {name: (check.cost, check.is_backup) for name, check in self.profile.checks.items()}
        for rank, names in groupby(sorted(ranks, key=ranks.__getitem__), key=ranks.__getitem__):
            if rank == (0, False) or not exact_only:
                yield list(names)

    def measure(self, name: str, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        check = self.profile.checks[name]
        if name in self.profile.skipped:
            return [Measurement.skip("no model reads the rewrites")] * len(revisions)
        if check.is_backup and self.trusts_verifier:
            return [Measurement.skip("the verifier is trusted to decide alone")] * len(revisions)
        return check.measure(revisions, models)


def stand_alone_checker(
    profile: Profile, finder: CueFinder, verifier: ModelSettings | Backend | None, progress: Progress = SILENT
) -> Checker:
    """For rewrites that were made elsewhere. The verifier is the default model unless one is named."""
    pool = ModelPool(progress=progress)
    profile = profile.with_verifier() if verifier else profile
    if not profile.asks_verifier:
        return Checker(profile, finder, pool)
    model = pool.for_rewriting(verifier or ModelSettings(model=DEFAULT_MODEL))
    return Checker(profile, finder, pool, Verifier(model, load_prompts().verify))


def _is_empty(candidate: Candidate) -> bool:
    return not candidate.rewrite.strip() or (not words(candidate.rewrite) and bool(words(candidate.original)))


def _result(name: str, check: Check, measured: Measurement) -> CheckResult:
    holds = measured.value is not None and check.passes(measured.value)
    found = replace(measured, reason=check.success) if holds else measured
    return CheckResult(name, threshold=check.threshold, passed=holds or measured.skipped, **vars(found))
