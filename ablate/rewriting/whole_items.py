"""The last word on a rewritten item: checks on its whole texts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ablate.batching import grouped
from ablate.checks.checker import Checker
from ablate.checks.result import Candidate, CheckResult
from ablate.items.item import CONTROL, EXPERIMENTAL, is_pair
from ablate.rewriting.outcome import Outcome, Status


def check_whole(
    outcomes: Sequence[Outcome],
    checker: Checker,
    protected: Mapping[str, tuple[str, ...]],
    *,
    exact_only: bool,
) -> list[Outcome]:
    """The outcomes with the checks, status and reasons that their rewrites earn.

    With `exact_only`, models have already read each sentence, and the outcomes' own results stand.
    """
    candidates = [
        {
            field: Candidate(outcome.original[field], text, (*protected[outcome.id], *outcome.not_cues))
            for field, text in (outcome.rewrite or {}).items()
        }
        for outcome in outcomes
    ]
    at_stake = [
        [c for field, c in fields.items() if outcome.cues.get(field) or c.rewrite != c.original]
        for outcome, fields in zip(outcomes, candidates, strict=True)
    ]
    results = iter(checker.check([c for fields in at_stake for c in fields], exact_only=exact_only))
    pairs = [(fields[CONTROL], fields[EXPERIMENTAL]) for fields in candidates if is_pair(fields)]
    pair_results = iter(checker.check_pairs(pairs))
    verified = []
    for outcome, fields, checked in zip(outcomes, candidates, at_stake, strict=True):
        checks = [*(outcome.checks if exact_only else ()), *(r for _ in checked for r in next(results))]
        status: Status = "ablated"
        if is_pair(fields):
            checks.append(next(pair_results))
            if fields[CONTROL].rewrite.split() == fields[EXPERIMENTAL].rewrite.split():
                status = "cue_only"
        reasons = tuple(dict.fromkeys(check.reason for check in checks if not check.passed))
        if reasons:
            status = "error" if any(check.errored for check in checks) else "rejected"
        verified.append(replace(outcome, status=status, checks=worst(checks), reasons=reasons))
    return verified


def worst(checks: Iterable[CheckResult]) -> tuple[CheckResult, ...]:
    """Of each check, a failure if there is one, else the pass nearest to the threshold."""

    def slack(check: CheckResult) -> tuple[bool, bool, float]:
        distance = abs((check.value or 0) - check.threshold)
        return check.skipped, check.passed, distance if check.passed else -distance

    by_name = grouped((check.name, check) for check in checks)
    return tuple(min(results, key=slack) for results in by_name.values())
