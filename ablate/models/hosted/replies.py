"""A chat completion, as the many servers write it, turned into an answer."""

import re
from dataclasses import dataclass
from typing import Any

from ablate.models.hosted.logprobs import letter_probabilities
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest, Problem
from ablate.models.reading import read_text
from ablate.models.thinking import split_thinking

# Where the chat template holds the opening tag, unfinished thinking shows only in how it begins.
_DELIBERATES = re.compile(
    r"(?:Okay|Ok|Alright|Hmm+|So|First),|Let(?: me|'s) |(?:We|I) need to |The user "
    r"|(?:Here's a t|T)hinking [Pp]rocess"
)


@dataclass(frozen=True)
class Reply:
    text: str
    thinking: str
    thought: bool
    """Also true where the server hides the thinking."""
    problem: Problem | None
    tokens: list[dict[str, Any]]
    """With their logprobs."""


def parse_reply(body: Any) -> Reply | None:
    """None if the body is no completion."""
    try:
        choice = body["choices"][0]
        message, finish = choice["message"], choice.get("finish_reason")
        if finish in ("error", "abort") or choice.get("error"):
            return None
        inline, text, is_unfinished = split_thinking(_plain(message.get("content")))
        thinking = _plain(message.get("reasoning") or message.get("reasoning_content")).strip() or inline
        hidden = ((body.get("usage") or {}).get("completion_tokens_details") or {}).get("reasoning_tokens")
        thought = bool(thinking or hidden or is_unfinished)
        problem: Problem | None = None
        if message.get("refusal") or finish == "content_filter":
            text, problem = _plain(message.get("refusal")) or text, "refusal"
        elif finish == "length" or is_unfinished:
            problem = "cut_off"
            thought = thought or not text or _DELIBERATES.match(text) is not None
        tokens = [dict(token) for token in (choice.get("logprobs") or {}).get("content") or ()]
    except (AttributeError, LookupError, TypeError, ValueError):
        return None
    return Reply(text, thinking, thought, problem, tokens)


def read_answer(reply: Reply, request: GenerateRequest | ChoiceRequest) -> Answer:
    answer = Answer(reply.text, method="text", thinking=reply.thinking, problem=reply.problem)
    if reply.problem or isinstance(request, GenerateRequest):
        return answer
    answer = read_text(answer, request)
    # After thinking, a letter's probability only says that the model has made up its mind.
    if answer.probabilities and not reply.thought:
        letter = max(answer.probabilities, key=answer.probabilities.__getitem__)
        if shares := letter_probabilities(reply.tokens, letter, request.choices):
            return Answer(reply.text, shares)
    return answer


def _plain(content: Any) -> str:
    """Content may be missing, or a list of parts."""
    if not isinstance(content, list):
        return (content or "").encode(errors="replace").decode()
    return "".join(
        f"<think>{_plain(part['thinking'])}</think>" if "thinking" in part else _plain(part.get("text"))
        for part in content
    )
