"""A chat completion, as the many servers write it, and what its token counts give away."""

import math
import re
from dataclasses import dataclass
from typing import Any

from ablate.models.hosted.prices import TokenCounts, rough_tokens
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest, Problem
from ablate.models.thinking import split_thinking

SMALLEST_CONTEXT = 1024
_FILTERED = re.compile(r"content_filter|safety|prohibited|recitation|blocklist|refusal")
_BROKEN_OFF = ("error", "abort", "insufficient_system_resource")


@dataclass(frozen=True)
class Reply:
    answer: Answer
    thought: bool
    """Also true where the server hides the thinking."""
    logprobs: list[dict[str, Any]]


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
        logprobs = [dict(token) for token in (choice.get("logprobs") or {}).get("content") or ()]
    except AttributeError, LookupError, TypeError, ValueError:
        return None
    thought = bool(thinking or is_unfinished or (usage and usage.hidden))
    return Reply(Answer(text, method="text", thinking=thinking, problem=problem), thought, logprobs)


def lost_its_start(request: GenerateRequest | ChoiceRequest, read: int, is_ollama: bool = False) -> bool:
    """Ollama cuts a long prompt to its context, or to half of it, and answers. Only the count shows it."""
    if read < SMALLEST_CONTEXT:
        return False
    texts = [message.content for message in request.messages]
    words, expected = len(re.findall(r"\w\S*", " ".join(texts))), rough_tokens(texts)
    fills_a_context = abs(read - 2 ** round(math.log2(read))) <= 2
    return read < min(words, expected) or (fills_a_context and (is_ollama or expected > 1.25 * read))


def stopped_early(written: int, limit: int) -> bool:
    """Of a cut-off reply. Servers' counts can fall a few tokens short of a limit that was reached."""
    return written < 0.9 * limit


def _plain(content: Any) -> str:
    """Content may be missing, or a list of parts."""
    if not isinstance(content, list):
        return (content or "").encode(errors="replace").decode()
    return "".join(
        f"<think>{_plain(part['thinking'])}</think>" if "thinking" in part else _plain(part.get("text"))
        for part in content
    )
