"""A chat completion, as the many servers write it, turned into an answer."""

import re
from dataclasses import dataclass
from typing import Any

from ablate.models.hosted.logprobs import letter_probabilities
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest, Problem
from ablate.models.reading import read_text
from ablate.models.thinking import split_thinking

_FILTERED = re.compile(r"content_filter|safety|prohibited|recitation|blocklist|refusal")
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")


@dataclass(frozen=True)
class TokenCounts:
    read: int
    written: int
    """With the thinking, wherever the server counts it."""
    hidden: int
    """Tokens of thinking, which the server may not show."""
    reused: int


@dataclass(frozen=True)
class Reply:
    text: str
    thinking: str
    thought: bool
    """Also true where the server hides the thinking."""
    problem: Problem | None
    tokens: list[dict[str, Any]]
    """With their logprobs."""


def parse_usage(body: Any) -> TokenCounts | None:
    """xAI counts thinking beside `completion_tokens`, and Gemini only in `total_tokens`."""
    try:
        usage = body["usage"]
        read, shown = int(usage["prompt_tokens"]), int(usage.get("completion_tokens") or 0)
        reasoning = int((usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0)
        reused = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
        beside = max(int(usage.get("total_tokens") or 0) - read - shown, reasoning * (reasoning > shown), 0)
    except AttributeError, LookupError, TypeError, ValueError:
        return None
    return TokenCounts(read, shown + beside, max(reasoning, beside), min(reused, read)) if read > 0 else None


def parse_reply(body: Any, usage: TokenCounts | None) -> Reply | None:
    """None if the body is no completion."""
    try:
        choice = body["choices"][0]
        finish = (choice.get("finish_reason") or "").lower()
        if finish in _BROKEN_OFF or choice.get("error"):
            return None
        message = (choice.get("message") or {}) if _FILTERED.match(finish) else choice["message"]
        inline, text, is_unfinished = split_thinking(_plain(message.get("content")))
        thinking = _plain(message.get("reasoning") or message.get("reasoning_content")).strip() or inline
        problem: Problem | None = None
        if message.get("refusal") or _FILTERED.match(finish):
            text, problem = _plain(message.get("refusal")) or text, "refusal"
        elif finish in ("length", "model_length", "max_tokens") or is_unfinished:
            problem = "cut_off"
        tokens = [dict(token) for token in (choice.get("logprobs") or {}).get("content") or ()]
    except AttributeError, LookupError, TypeError, ValueError:
        return None
    return Reply(text, thinking, bool(thinking or is_unfinished or (usage and usage.hidden)), problem, tokens)


def read_answer(reply: Reply, request: GenerateRequest | ChoiceRequest) -> Answer:
    answer = Answer(reply.text, method="text", thinking=reply.thinking, problem=reply.problem)
    if reply.problem or isinstance(request, GenerateRequest):
        return answer
    answer = read_text(answer, request)
    # After thinking, a letter's probability only says that the model has made up its mind.
    if answer.probabilities and not reply.thought:
        letter = max(answer.probabilities, key=answer.probabilities.__getitem__)
        if shares := letter_probabilities(
            reply.tokens, letter, request.choices, request.messages[-1].content
        ):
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
