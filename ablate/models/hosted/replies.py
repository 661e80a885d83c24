"""A chat completion, as the many servers write it, turned into an answer."""

import re
from dataclasses import dataclass
from typing import Any

from ablate.models.hosted.letters import letter_probabilities, read_letter
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest, Problem

_THINKING_STARTS = re.compile(r"<think(?:ing)?>|\[THINK\]|<\|channel\|>analysis<\|message\|>")
_THINKING_ENDS = re.compile(r"</think(?:ing)?>|\[/THINK\]|<\|channel\|>final<\|message\|>")
# Where the chat template holds the opening tag, unfinished thinking shows only in how it begins.
_DELIBERATES = re.compile(
    r"(?:Okay|Ok|Alright|Hmm+|So|First),|Let(?: me|'s) |(?:We|I) need to |The user "
    r"|(?:Here's a t|T)hinking [Pp]rocess"
)
_DECLINES = re.compile(
    r"(?:I['’]m |I am )?sorry\b|I (?:can['’]?t|cannot|won['’]t) (?:help|assist|comply)", re.I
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
        text, inline, is_unfinished = _split_thinking(_plain(message.get("content")))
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
    if reply.problem or isinstance(request, GenerateRequest):
        return Answer(reply.text, method="text", thinking=reply.thinking, problem=reply.problem)
    letter = read_letter(reply.text, request.choices, request.messages[-1].content)
    if letter is None:
        problem: Problem = "refusal" if _DECLINES.match(reply.text) else "unreadable"
        return Answer(reply.text, method="text", thinking=reply.thinking, problem=problem)
    # After thinking, a letter's probability only says that the model has made up its mind.
    if not reply.thought and (
        shares := letter_probabilities(reply.tokens, reply.text, letter, request.choices)
    ):
        return Answer(reply.text, shares)
    certain = {choice: float(choice == letter) for choice in request.choices}
    return Answer(reply.text, certain, method="text", thinking=reply.thinking)


def _plain(content: Any) -> str:
    """Content may be missing, or a list of parts."""
    if not isinstance(content, list):
        return (content or "").encode(errors="replace").decode()
    return "".join(
        f"<think>{_plain(part['thinking'])}</think>" if "thinking" in part else _plain(part.get("text"))
        for part in content
    )


def _split_thinking(content: str) -> tuple[str, str, bool]:
    """The reply itself, the thinking, and whether the thinking never ended."""
    *thoughts, rest = _THINKING_ENDS.split(content)
    text, *unfinished = _THINKING_STARTS.split(rest)
    thinking = _THINKING_STARTS.sub("", "\n".join(thoughts + unfinished))
    return text.strip(), thinking.strip(), bool(unfinished)
