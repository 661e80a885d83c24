"""What a study would ask of its models, found without asking them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ablate.checks.gold import Calibration
from ablate.checks.verifier import Question, Standing, Verifier
from ablate.models.estimate import CostEstimate, estimate
from ablate.models.model import Ability, Model
from ablate.models.protocols import Answer, GenerateRequest, Request
from ablate.run_info import Marks
from ablate.study.guards import verify_answers
from ablate.study.pipeline import rewrite_arms, versions_to_judge
from ablate.study.setup import Setup


@dataclass(frozen=True)
class DryRun:
    rewriter: CostEstimate | None
    """The next try at each sentence that needs the LLM. Repairs come on top."""
    judges: tuple[CostEstimate, ...]
    """As if every item that still awaits its rewrite survives."""
    requests: tuple[Request, ...]
    """Each distinct request to a judge, cached or not."""
    verifier: CostEstimate | None = None
    """Its exams, and one reading of each sentence's next try and of each labelled item."""

    @property
    def estimates(self) -> tuple[CostEstimate, ...]:
        return tuple(filter(None, (self.rewriter, self.verifier, *self.judges)))


@dataclass
class _CacheOnly:
    """Answers from the cache, and notes what was wanted."""

    model: Model
    ability: Ability
    wanted: list[Request] = field(default_factory=list)

    def __call__(self, requests: Sequence[Request]) -> list[Answer]:
        self.wanted += requests
        missing = set(self.model.uncached(self.ability, requests))
        known = iter(self.model.ask(self.ability, [r for r in requests if r not in missing], ""))
        return [Answer("not asked", problem="error") if r in missing else next(known) for r in requests]


def dry_run(setup: Setup) -> DryRun:
    """Rules and local checks do run: they are free, and decide what is left for the LLM."""
    writing = _CacheOnly(setup.rewriter, "generate") if setup.rewriter else None
    if writing:
        setup.arms = [
            replace(arm, writer=arm.writer and replace(arm.writer, ask=writing)) for arm in setup.arms
        ]
    verifying = _silence(setup.verifier) if setup.verifier else None
    gold, first = setup.gold_verifier, setup.item_set.items[0]
    labelled = first.label is not None and not first.is_pair
    if gold and verifying and labelled and verifying.model.uncached("choose", list(gold.exam)):
        verifying.wanted += gold.exam
        gold.calibration = Calibration(Marks(verifying.model.name, "trusted", 0, 0, 0, 0))
    outcomes = [
        # A stand-in of the right length that no cache holds.
        replace(
            o, status="ablated", rewrite={field: f"{text} ({o.arm})" for field, text in o.original.items()}
        )
        if o.status == "error"
        else o
        for o in rewrite_arms(setup)
    ]
    verify_answers(outcomes, setup.plan, gold)  # only to count the stand-ins' requests
    if writing and verifying and setup.verifier:
        unwritten = writing.model.uncached("generate", writing.wanted)
        questions = [Question(r.draft, r.draft) for r in unwritten if isinstance(r, GenerateRequest)]
        verifying.wanted += setup.verifier.requests(questions, setup.arms[0].checker.models.kinds)
    versions = versions_to_judge(setup, outcomes)
    asked = [(judge, judge.requests(versions)) for judge in setup.judges]
    rewriter, verifier = (estimate(s.model, s.ability, s.wanted) if s else None for s in (writing, verifying))
    return DryRun(
        rewriter,
        tuple(
            estimate(j.model, j.task.ability, requests) for j, requests in asked if isinstance(j.model, Model)
        ),
        tuple(dict.fromkeys(request for _, requests in asked for request in requests)),
        verifier,
    )


def _silence(verifier: Verifier) -> _CacheOnly:
    """A verifier that has not had its exam is reckoned with as a trusted one, which reads the most."""
    verifier.ask = asking = _CacheOnly(verifier.model, "choose")
    if verifier.model.uncached("choose", list(verifier.exam)):
        asking.wanted += verifier.exam
        verifier.standing = Standing(Marks(verifier.name, "trusted", 0, 0, 0, 0))
    return asking
