"""What a study would ask of its rewriter and judges, found without asking them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ablate.models.estimate import CostEstimate, estimate
from ablate.models.model import Model
from ablate.models.protocols import Answer, GenerateRequest, Request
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

    @property
    def estimates(self) -> tuple[CostEstimate, ...]:
        return (self.rewriter, *self.judges) if self.rewriter else self.judges


def dry_run(setup: Setup) -> DryRun:
    """Rules and checks do run: they are free, and decide what is left for the LLM."""
    wanted: list[GenerateRequest] = []
    rewriter = setup.rewriter

    def from_cache(requests: Sequence[GenerateRequest]) -> list[Answer]:
        assert rewriter
        wanted.extend(requests)
        missing = set(rewriter.uncached("generate", requests))
        known = iter(
            rewriter.ask("generate", [request for request in requests if request not in missing], "")
        )
        return [
            Answer("not asked", problem="error") if request in missing else next(known)
            for request in requests
        ]

    setup.arms = [replace(arm, llm=arm.llm and replace(arm.llm, ask=from_cache)) for arm in setup.arms]
    outcomes = [
        # A stand-in of the right length that no cache holds.
        replace(
            o, status="ablated", rewrite={field: f"{text} ({o.arm})" for field, text in o.original.items()}
        )
        if o.status == "error"
        else o
        for o in rewrite_arms(setup)
    ]
    versions = versions_to_judge(setup, outcomes)
    asked = [(judge, judge.requests(versions)) for judge in setup.judges]
    return DryRun(
        estimate(rewriter, "generate", wanted) if rewriter else None,
        tuple(
            estimate(j.model, j.task.ability, requests) for j, requests in asked if isinstance(j.model, Model)
        ),
        tuple(dict.fromkeys(request for _, requests in asked for request in requests)),
    )
