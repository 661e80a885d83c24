"""One request and its response, the same whether it went out live or in a batch."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from ablate.errors import RunStopped
from ablate.models.hosted.dialect import ADAPTATIONS, Dialect
from ablate.models.hosted.endpoint import OPENAI_URL, Endpoint
from ablate.models.hosted.failures import NO_REPLY, Failure, Response
from ablate.models.hosted.notes import Notes
from ablate.models.hosted.prices import BATCH_DISCOUNT, Budget, TokenCounts, list_price, rough_tokens
from ablate.models.hosted.replies import Reply, lost_its_start, parse_reply, parse_usage, stopped_early
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest
from ablate.models.reading import read_choice
from ablate.models.settings import THINKING_ROOM

# Text with few spaces can have three times the tokens that its length suggests.
INPUT_MARGIN = 3
# Where the chat template holds the opening tag, unfinished thinking shows only in how it begins.
_DELIBERATES = re.compile(
    r"$|(?:Okay|Ok|Alright|Hmm+|So|First),|Let(?: me|'s) |(?:We|I) need to |The user "
    r"|(?:Here's a t|T)hinking [Pp]rocess"
)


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
        self.name = f"{endpoint.model} at {endpoint.url}"
        self._budget = budget
        self._adaptations: frozenset[str] = frozenset()
        self._dearest: float | None = None
        self._passes_limits = False

    @property
    def awaits_first_bill(self) -> bool:
        """Under a cost limit, one bill comes in before many calls go out."""
        return self._budget.limit is not None and self._dearest is None

    def price(self, input_tokens: int, output_tokens: int, in_batch: bool, reused: int = 0) -> float | None:
        tier = None if in_batch else str(self.dialect.extra.get("service_tier") or "")
        usage = (tier, input_tokens, output_tokens, reused)
        cost = list_price(self.endpoint.model, self.endpoint.url, *usage)
        if own := self.dialect.settings.price:
            cost = (own[0] * input_tokens + own[1] * output_tokens) / 1e6
        elif cost is None and self.endpoint.stands_for_openai:  # a proxy in OPENAI_BASE_URL
            cost = list_price(self.endpoint.model, OPENAI_URL, *usage)
        return cost * BATCH_DISCOUNT if cost and in_batch else cost

    def prepare(self, job: Job, *, in_batch: bool) -> dict[str, Any] | None:
        """The body to send, or None if the cost limit has no room for it now."""
        job.in_batch = in_batch
        job.adaptations = self._adaptations | job.adaptations if job.adaptations else self._adaptations
        if self._budget.limit is not None:
            most = self._most(job)
            if self._budget.spent + self._budget.reserved + most > self._budget.limit:
                return None
            self._budget.reserved += most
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
        usage = parse_usage(response.body)
        reply = parse_reply(response.body, usage) if response.status == 200 else None
        if reply is None:
            if usage:
                self._bill(job, response.body, usage)
            elif response.status == NO_REPLY:  # the server may have done the work, and billed it
                self._budget.spent += self._dearest or 0.0
            return self._settle_failure(job, Failure(response))
        is_ollama = response.body.get("system_fingerprint") == "fp_ollama"
        is_cut = usage is not None and lost_its_start(job.request, usage.read, is_ollama)
        usage = usage or self._estimate_usage(job, reply)
        self._bill(job, response.body, usage)
        if served := response.body.get("model"):  # a batch is paid for already, so it is always collected
            self.notes.served_by(self.endpoint.quote(str(served)), may_stop=not job.in_batch)
        if self.endpoint.is_openrouter and (provider := response.body.get("provider")):
            self.notes.add(f"OpenRouter's provider {self.endpoint.quote(str(provider))} gave answers.")
        if is_cut:
            return self.give_up(job, f"the server read only {usage.read} tokens of the prompt", "too_long")
        return self._settle_reply(job, reply, usage)

    def _settle_reply(self, job: Job, reply: Reply, usage: TokenCounts) -> Answer | Again:
        if reply.thought:
            self._adapt("thinking")
            if self.dialect.settings.temperature is None and "temperature" not in self._adaptations:
                self._adapt("sampling")
        if reply.answer.problem == "cut_off":
            is_early = stopped_early(usage.written, self.dialect.token_limit(job.request, job.adaptations))
            may_have_thought = reply.thought or is_early or _DELIBERATES.match(reply.answer.text)
            had_room = self.dialect.settings.max_tokens or self.dialect.adds_room(job.adaptations)
            if may_have_thought and not had_room:
                job.adaptations |= {"room"}
                if not reply.answer.text:  # all its room went on something hidden, as the next one's will
                    self._adaptations |= {"room"}
                return Again("adapted")
            remedy = "A longer context on the server" if is_early else "A higher max_tokens"
            self.notes.add(f"Some replies were cut off. {remedy} gives them more room.")
        if reply.answer.problem or isinstance(job.request, GenerateRequest):
            return job.finish(reply.answer)
        return job.finish(read_choice(reply.answer, job.request, () if reply.thought else reply.logprobs))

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
        sent = self.dialect.body(job.request, job.adaptations)
        if adaptation := self.dialect.adaptation_for(failure, sent):
            self._adapt(adaptation)
            return Again("adapted")
        self.stop_if_fatal(failure)
        if name := self.dialect.refused_extra(failure):
            raise RunStopped(f"{self.name} refused {name} ({cause}). Correct it in the model's extra.")
        if failure.kind == "limited":
            return Again("limited", cause)
        if failure.kind == "passing":
            return Again("failed", cause)
        has_our_room = self.dialect.adds_room(job.adaptations) and "whole_context" not in job.adaptations
        if failure.kind in ("too_long", "too_large") and has_our_room:
            job.adaptations |= {"whole_context"}  # the room for thinking may be what doesn't fit
            return Again("adapted")
        if failure.kind == "too_long":
            return self.give_up(job, cause, "too_long")
        if failure.kind == "filtered":
            return job.finish(Answer(cause, method="text", problem="refusal"))
        return self.give_up(job, cause)

    def give_up(self, job: Job, cause: str, problem: Literal["error", "too_long"] = "error") -> Answer:
        fault = "failed" if problem == "error" else "needs a longer context"
        self.notes.tell_once(problem, f"A request {fault} ({cause}).")
        return job.finish(Answer(cause, method="text", problem=problem))

    def _adapt(self, adaptation: str) -> None:
        if adaptation not in self._adaptations:
            self._adaptations |= {adaptation}
            self.notes.add(ADAPTATIONS[adaptation])

    def _most(self, job: Job) -> float:
        prompt = INPUT_MARGIN * rough_tokens(message.content for message in job.request.messages)
        written = self.dialect.token_limit(job.request, job.adaptations) + THINKING_ROOM * self._passes_limits
        return max(self.price(prompt, written, job.in_batch) or 0.0, self._dearest or 0.0)

    def _estimate_usage(self, job: Job, reply: Reply) -> TokenCounts:
        self.notes.add("The server gave no token counts, so they are estimated from the texts' lengths.")
        written = rough_tokens([reply.answer.thinking + reply.answer.text])
        if reply.answer.problem == "cut_off":
            written = self.dialect.token_limit(job.request, job.adaptations)
        return TokenCounts(rough_tokens(message.content for message in job.request.messages), written)

    def _bill(self, job: Job, body: dict[str, Any], usage: TokenCounts) -> None:
        cost = (body.get("usage") or {}).get("cost") if self.endpoint.is_openrouter else None
        if cost is None:
            cost = self.price(usage.read, usage.written, job.in_batch, usage.reused)
        # Some servers don't hold thinking to the token limit.
        self._passes_limits |= usage.written > self.dialect.token_limit(job.request, job.adaptations)
        job.input_tokens += usage.read
        job.output_tokens += usage.written
        if cost is not None:
            job.cost = (job.cost or 0.0) + cost
            self._budget.spent += cost
            self._dearest = max(cost, self._dearest or 0.0)
