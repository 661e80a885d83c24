"""What a study would ask of its models, found without asking them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ablate.checks.catalog.metric import Metric
from ablate.checks.catalog.verified import Verified
from ablate.checks.check import Measurement, Models
from ablate.checks.checker import Checker
from ablate.checks.exam import Examinee, Standing
from ablate.checks.revision import Revision
from ablate.models.estimate import CostEstimate, estimate
from ablate.models.model import Ability, Model
from ablate.models.protocols import Answer, GenerateRequest, Request
from ablate.rewriting.outcome import Outcome
from ablate.run_info import Marks
from ablate.study.guards import verify_answers
from ablate.study.pipeline import rewrite_arms, versions_to_judge
from ablate.study.setup import Setup

_NOT_ASKED = Measurement(None, "not asked in a dry run")


@dataclass(frozen=True)
class DryRun:
    rewriter: CostEstimate | None
    """The next try at each sentence that needs the LLM. Repairs come on top."""
    judges: tuple[CostEstimate, ...]
    """As if every item that still awaits its rewrite survives."""
    requests: tuple[Request, ...]
    """Each distinct request to a judge, cached or not."""
    verifier: CostEstimate | None = None
    """Its exams, and one reading of each candidate, of each next try and of each labelled item."""
    assumptions: tuple[str, ...] = ()
    """What was assumed in place of the answers that the cache lacks."""

    @property
    def estimates(self) -> tuple[CostEstimate, ...]:
        return tuple(filter(None, (self.rewriter, self.verifier, *self.judges)))


def dry_run(setup: Setup) -> DryRun:
    """The rules and the exact checks run. Every model answers from the cache alone."""
    writing = _CacheOnly(setup.rewriter) if setup.rewriter else None
    verifier, gold, first = setup.verifier, setup.gold_verifier, setup.item_set.items[0]
    verifying = _CacheOnly(verifier.model) if verifier else None
    if verifier and gold and verifying:
        verifier.model = gold.model = verifying
        verifying.wanted += _waive_exam(verifier)
        verifying.wanted += _waive_exam(gold) if first.label is not None and not first.is_pair else ()
    for index, arm in enumerate(setup.arms):
        writer = replace(arm.writer, model=writing) if arm.writer and writing else None
        setup.arms[index] = replace(arm, checker=_DryChecker(arm.checker), writer=writer)
    outcomes = [_or_stand_in(outcome) for outcome in rewrite_arms(setup)]
    verify_answers(outcomes, setup.plan, gold)  # only to count the stand-ins' requests
    if writing and verifier and verifying:
        unwritten = writing.uncached("generate", writing.wanted)
        # What is written for one side of a pair is carried over to the other, and read there too.
        drafts = [r.draft for r in unwritten if isinstance(r, GenerateRequest)] * (1 + first.is_pair)
        questions = [(draft, f"{draft} ({n})", ()) for n, draft in enumerate(drafts)]
        verifying.wanted += verifier.requests(questions, setup.arms[0].checker.models.kinds)
    versions = versions_to_judge(setup, outcomes)
    asked = [(judge, judge.requests(versions)) for judge in setup.judges]
    judges = (estimate(j.model, j.task.ability, wanted) for j, wanted in asked if isinstance(j.model, Model))
    planned = DryRun(
        estimate(writing, "generate", writing.wanted) if writing else None,
        tuple(judges),
        tuple(dict.fromkeys(request for _, requests in asked for request in requests)),
        estimate(verifying, "choose", verifying.wanted) if verifying else None,
    )
    return replace(planned, assumptions=tuple(_assumptions(planned, outcomes)))


def _assumptions(planned: DryRun, outcomes: Sequence[Outcome]) -> Iterator[str]:
    if any(map(_is_unchecked, outcomes)):
        yield "Each candidate that the checking models have yet to read is taken to fail, which costs most."
    elif planned.verifier and planned.verifier.calls:
        yield "The verifier is taken to pass any exam that it has yet to sit, and to accept what it reads."
    if planned.rewriter and planned.rewriter.calls:
        yield "The rewriter is counted for its next try at each sentence; repairs come on top."
    if outcomes and any(judge.calls for judge in planned.judges):
        yield "The judges are counted as if each item that still awaits its rewrite survives."


class _CacheOnly(Model):
    """Notes what was wanted, and gives an error for each answer that the cache lacks."""

    def __init__(self, model: Model) -> None:
        vars(self).update(vars(model))
        self.wanted: list[Request] = []

    def ask(self, ability: Ability, requests: Sequence[Request], doing: str) -> list[Answer]:
        self.wanted += requests
        missing = set(self.uncached(ability, requests))
        known = iter(super().ask(ability, [r for r in requests if r not in missing], doing))
        return [Answer("not asked", problem="error") if r in missing else next(known) for r in requests]


class _CachedModels(Models):
    def open(self, name: str, ability: Ability, remedy: str) -> Model:
        return _CacheOnly(super().open(name, ability, remedy))


class _DryChecker(Checker):
    """Assumes each verdict that is not cached: an error would end the search before the writer's turn."""

    def __init__(self, checker: Checker) -> None:
        self.profile, self.finder = checker.profile, checker.finder
        self.models = _CachedModels(**vars(checker.models))

    def measure(self, name: str, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        check = self.profile.checks[name]
        if isinstance(check, Metric):  # it may run a model, and is never cached
            return [_NOT_ASKED] * len(revisions)
        measured = super().measure(name, revisions, models)
        if isinstance(check, Verified):
            return [Measurement.skip(_NOT_ASKED.reason) if m.errored else m for m in measured]
        unread = [p for r, m in zip(revisions, measured, strict=True) if m.errored for p in r.pieces]
        if (verifier := models.verifier) and verifier.standing.marks.standing != "ignored":
            verifier.read(unread, models.kinds)  # it may read them before they fail
        return [_NOT_ASKED if m.errored else m for m in measured]


def _waive_exam(verifier: Examinee) -> list[Request]:
    """The exam, if it is still to be sat. The verifier is then reckoned with as a trusted one."""
    exam: list[Request] = [*verifier.exam()]
    if not verifier.model.uncached("choose", exam):
        return []
    verifier.standing = Standing(Marks(verifier.name, "trusted", 0, 0, 0, 0))
    return exam


def _is_unchecked(outcome: Outcome) -> bool:
    return any(_NOT_ASKED.reason in attempt.reasons for attempt in outcome.attempts)


def _or_stand_in(outcome: Outcome) -> Outcome:
    """An item whose fate is open survives, with a rewrite of the right length that no cache holds."""
    if outcome.status == "error" or (outcome.status == "rejected" and _is_unchecked(outcome)):
        rewrite = {field: f"{text} ({outcome.arm})" for field, text in outcome.original.items()}
        return replace(outcome, status="ablated", rewrite=rewrite)
    return outcome
