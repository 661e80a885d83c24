"""One request and its response, the same whether it went out live or in a batch."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from ablate.errors import RunStopped
from ablate.models.hosted.dialect import ADAPTATIONS, Dialect
from ablate.models.hosted.endpoint import OPENAI_URL, Endpoint
from ablate.models.hosted.failures import NO_REPLY, Failure, Response, diagnose
from ablate.models.hosted.notes import Notes
from ablate.models.hosted.prices import BATCH_DISCOUNT, Budget, list_price, rough_tokens
from ablate.models.hosted.replies import Reply, parse_reply, read_answer
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest

# Text with few spaces can have three times the tokens that its length suggests.
INPUT_MARGIN = 3


@dataclass(slots=True)
class Job:
    index: int
    request: GenerateRequest | ChoiceRequest
    adaptations: frozenset[str] = frozenset()
    """Those that it was last sent with."""
    in_batch: bool = False
    reserved: float = 0.0
    failures: int = 0
    # Over all its tries: a reply that ran out of room while thinking is billed too.
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None

    def finish(self, answer: Answer) -> Answer:
        return replace(
            answer, input_tokens=self.input_tokens, output_tokens=self.output_tokens, cost=self.cost
        )


@dataclass(frozen=True)
class Again:
    """The request is to be sent once more."""

    why: Literal["adapted", "limited", "failed"]
    cause: str = ""


class Exchange:
    def __init__(self, endpoint: Endpoint, dialect: Dialect, budget: Budget, notes: Notes) -> None:
        self.endpoint = endpoint
        self.dialect = dialect
        self.notes = notes
        self.name = f"{endpoint.model} at {endpoint.address}"
        self._budget = budget
        self._adaptations: frozenset[str] = frozenset()
        self._dearest: float | None = None

    @property
    def is_feeling_its_way(self) -> bool:
        """Under a cost limit, one bill comes in before many calls go out."""
        return self._budget.limit is not None and self._dearest is None

    def price(self, input_tokens: int, output_tokens: int, in_batch: bool, reused: int = 0) -> float | None:
        tier = None if in_batch else str(self.dialect.extra.get("service_tier") or "")
        usage = (tier, input_tokens, output_tokens, reused)
        cost = list_price(self.endpoint.model, self.endpoint.url, *usage)
        if own := self.dialect.own_price:
            cost = (own[0] * input_tokens + own[1] * output_tokens) / 1e6
        elif cost is None and self.endpoint.stands_for_openai:  # a proxy in OPENAI_BASE_URL
            cost = list_price(self.endpoint.model, OPENAI_URL, *usage)
        return cost * BATCH_DISCOUNT if cost and in_batch else cost

    def prepare(self, job: Job) -> dict[str, Any] | None:
        """The body to send, or None if the cost limit has no room for it now."""
        job.adaptations = self._adaptations | job.adaptations if job.adaptations else self._adaptations
        if self._budget.limit is not None:
            most = self._most(job)
            if not self._budget.reserve(most):
                return None
            job.reserved = most
        return self.dialect.body(job.request, job.adaptations)

    def release(self, job: Job) -> None:
        self._budget.reserved -= job.reserved
        job.reserved = 0.0

    def out_of_money(self, job: Job) -> RunStopped:
        return RunStopped(
            f"Stopped at the cost limit of ${self._budget.limit:g}: ${self._budget.spent:.4f} is spent, and "
            f"the next call to {self.endpoint.model} could cost ${self._most(job):.4f}. The answers so far "
            "are cached. Run it again to go on, with a higher --max-cost if need be."
        )

    def settle(self, job: Job, response: Response) -> Answer | Again:
        """Raises RunStopped where no other request could do better."""
        self.release(job)
        reply = parse_reply(response.body) if response.status == 200 else None
        if reply is None:
            return self._settle_failure(job, diagnose(response))
        self._bill(job, response.body, reply)
        if self.endpoint.is_openrouter and (provider := response.body.get("provider")):
            self.notes.add(f"OpenRouter's provider {self.endpoint.quote(str(provider))} gave answers.")
        if reply.thought:
            self._adapt("thinking")
            had_room = self.dialect.max_tokens or self.dialect.may_think(job.adaptations)
            if reply.problem == "cut_off" and not had_room:
                return Again("adapted")
        if reply.problem == "cut_off":
            self.notes.add("Some replies were cut off. A higher max_tokens gives them more room.")
        return job.finish(read_answer(reply, job.request))

    def describe(self, failure: Failure) -> str:
        said = self.endpoint.quote(failure.message)
        return said if failure.status == NO_REPLY else f"HTTP {failure.status}: {said}"

    def stop_if_fatal(self, failure: Failure) -> None:
        variable = self.endpoint.key_variable
        problems = {
            "key": (
                "refused the key",
                f"Check {variable}." if variable else "Name the variable that holds its key in api_key_env.",
            ),
            "quota": ("has no quota left", "Add credit and run it again; the answers so far are cached."),
            "model": ("was not found", "Check the model's name, and the address, which usually ends in /v1."),
        }
        if failure.kind in problems:
            problem, remedy = problems[failure.kind]
            raise RunStopped(f"{self.name} {problem} ({self.describe(failure)}). {remedy}") from None

    def _settle_failure(self, job: Job, failure: Failure) -> Answer | Again:
        cause = self.describe(failure)
        if adaptation := self.dialect.adaptation_for(
            failure, self.dialect.body(job.request, job.adaptations)
        ):
            self._adapt(adaptation)
            return Again("adapted")
        self.stop_if_fatal(failure)
        if name := self.dialect.refused_extra(failure):
            raise RunStopped(f"{self.name} refused {name} ({cause}). Correct it in the model's extra.")
        if failure.kind == "limited":
            return Again("limited", cause)
        if failure.kind == "passing":
            return Again("failed", cause)
        if failure.kind == "too_long":
            limit_is_ours = not self.dialect.max_tokens and "whole_context" not in job.adaptations
            if limit_is_ours and self.dialect.may_think(job.adaptations):
                job.adaptations |= {"whole_context"}  # the room for thinking may be what doesn't fit
                return Again("adapted")
            return job.finish(Answer(cause, method="text", problem="too_long"))
        if failure.kind == "filtered":
            return job.finish(Answer(cause, method="text", problem="refusal"))
        return self.give_up(job, cause)

    def give_up(self, job: Job, cause: str) -> Answer:
        self.notes.tell_once("failed", f"A request failed ({cause}).")
        return job.finish(Answer(cause, method="text", problem="error"))

    def _adapt(self, adaptation: str) -> None:
        if adaptation not in self._adaptations:
            self._adaptations |= {adaptation}
            self.notes.add(ADAPTATIONS[adaptation])

    def _most(self, job: Job) -> float:
        prompt = INPUT_MARGIN * rough_tokens(message.content for message in job.request.messages)
        most = self.price(prompt, self.dialect.token_limit(job.request, job.adaptations), job.in_batch)
        return max(most or 0.0, self._dearest or 0.0)

    def _bill(self, job: Job, body: dict[str, Any], reply: Reply) -> None:
        usage = body.get("usage") or {}
        read, written = usage.get("prompt_tokens"), usage.get("completion_tokens")
        if not (isinstance(read, int) and isinstance(written, int)):
            self.notes.add("The server gave no token counts, so they are estimated from the texts' lengths.")
            read = rough_tokens(message.content for message in job.request.messages)
            written = rough_tokens([reply.thinking + reply.text])
        reused = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        cost = usage.get("cost") if self.endpoint.is_openrouter else None
        if cost is None:
            cost = self.price(read, written, job.in_batch, min(reused, read))
        job.input_tokens += read
        job.output_tokens += written
        if cost is not None:
            job.cost = (job.cost or 0.0) + cost
            self._budget.spent += cost
            self._dearest = max(cost, self._dearest or 0.0)
