"""What a step would cost, before anything is spent."""

from collections.abc import Sequence
from dataclasses import dataclass

from ablate.models.hosted.backend import HostedModel
from ablate.models.hosted.prices import rough_tokens
from ablate.models.model import Ability, Model
from ablate.models.protocols import ChoiceRequest, GenerateRequest, Request

TOKENS_OF_A_CHOICE = 2


@dataclass(frozen=True)
class CostEstimate:
    model: str
    calls: int
    """Distinct requests that the cache doesn't hold. Tokens and cost are for these."""
    cached: int
    input_tokens: int
    output_tokens: int
    """Without any thinking, which can't be known beforehand."""
    cost: float | None
    """In US dollars; None where the price is unknown."""


def estimate(model: Model, ability: Ability, requests: Sequence[Request]) -> CostEstimate:
    """Tokens are reckoned from the texts' lengths."""
    calls = [_tokens(request) for request in model.uncached(ability, requests)]
    cost: float | None = 0.0
    if isinstance(model.backend, HostedModel):
        prices = [model.backend.price(*tokens) for tokens in calls]
        cost = None if None in prices else sum(filter(None, prices), 0.0)
    return CostEstimate(
        model=model.name,
        calls=len(calls),
        cached=model.count_cached(ability, requests),
        input_tokens=sum(read for read, _ in calls),
        output_tokens=sum(written for _, written in calls),
        cost=cost,
    )


def _tokens(request: Request) -> tuple[int, int]:
    if not isinstance(request, ChoiceRequest | GenerateRequest):
        return rough_tokens(filter(None, (request.text, request.second))), 0
    read = rough_tokens(message.content for message in request.messages)
    if isinstance(request, ChoiceRequest):
        return read, TOKENS_OF_A_CHOICE
    if request.draft:
        return read, min(rough_tokens([request.draft]), request.max_tokens)
    return read, request.max_tokens
