"""The request body that a server accepts, learnt from what it refuses."""

import json
import re
from collections.abc import Mapping, Set
from typing import Any

from ablate.errors import InputError
from ablate.models.hosted.endpoint import KEY_REMEDY, SECRET_NAME, Endpoint
from ablate.models.hosted.failures import Failure
from ablate.models.protocols import ChoiceRequest, GenerateRequest
from ablate.models.settings import ModelSettings

CHOICE_ROOM = 256
THINKING_ROOM = 16_000

ADAPTATIONS = {
    "top_logprobs": "The server refused 20 top logprobs, so 5 were asked for.",
    "logprobs": "The server refused logprobs, so answers were read from the text.",
    "temperature": "The server refused temperature, so the model sampled at its own default.",
    "seed": "The server refused seed, so none was sent.",
    "max_tokens": "The server refused max_tokens, so max_completion_tokens was sent.",
    "system": "The server refused a system message, so its text opened the first user message.",
    "thinking": "The model thinks before it answers.",
    "sampling": "Thinking at temperature 0 can loop, so the model then sampled at its own default.",
}

_REFUSES = re.compile(
    r"support|unknown|unrecogni[sz]ed|unexpected|invalid|not (?:allowed|permitted|available|enabled)"
    r"|only|must|cannot|less than|greater than|deprecated|instead"
)
_NO_SYSTEM = re.compile(r"\bsystem\b|developer instruction|must alternate")
_OWN_SETTINGS = {
    "temperature": "temperature",
    "seed": "seed",
    "max_tokens": "max_tokens",
    "max_completion_tokens": "max_tokens",
}
# Otherwise OpenRouter drops parameters and switches providers, which could pass for a change between arms.
_OPENROUTER_ROUTING = {"require_parameters": True, "allow_fallbacks": False}


class Dialect:
    def __init__(self, settings: ModelSettings, endpoint: Endpoint) -> None:
        _check_extra(settings.extra, endpoint.model)
        self._model = endpoint.model
        self.settings = settings
        self.extra = dict(settings.extra)
        routing = self.extra.get("provider", {})
        if endpoint.is_openrouter and isinstance(routing, dict):
            self.extra["provider"] = _OPENROUTER_ROUTING | routing

    def token_limit(self, request: GenerateRequest | ChoiceRequest, adaptations: Set[str]) -> int:
        """Room for thinking is given only once it is needed: rate limits and small contexts count it."""
        room = CHOICE_ROOM if isinstance(request, ChoiceRequest) else request.max_tokens
        return self.settings.max_tokens or room + (THINKING_ROOM if self.adds_room(adaptations) else 0)

    def adds_room(self, adaptations: Set[str]) -> bool:
        return not self.settings.max_tokens and not adaptations.isdisjoint({"thinking", "max_tokens", "room"})

    def body(self, request: GenerateRequest | ChoiceRequest, adaptations: Set[str]) -> dict[str, Any]:
        messages = [{"role": message.role, "content": message.content} for message in request.messages]
        if "system" in adaptations and len(messages) > 1 and messages[0]["role"] == "system":
            system = messages.pop(0)
            messages[0]["content"] = f"{system['content']}\n\n{messages[0]['content']}"
        body: dict[str, Any] = {"model": self._model, "messages": messages}
        if "whole_context" not in adaptations:
            name = "max_completion_tokens" if "max_tokens" in adaptations else "max_tokens"
            body[name] = self.token_limit(request, adaptations)
        if adaptations.isdisjoint({"temperature", "sampling"}):
            body["temperature"] = self.settings.temperature or 0.0
        is_choice = isinstance(request, ChoiceRequest)
        if self.settings.seed is not None and "seed" not in adaptations:
            body["seed"] = self.settings.seed + getattr(request, "repeat", 0)
        extra = {
            name: value for name, value in self.extra.items() if name not in ("logprobs", "top_logprobs")
        }
        if (
            is_choice
            and self.extra.get("logprobs", True)
            and adaptations.isdisjoint({"logprobs", "thinking"})
        ):
            top = 5 if "top_logprobs" in adaptations else self.extra.get("top_logprobs", 20)
            body |= {"logprobs": True, "top_logprobs": top}
        return body | extra

    def adaptation_for(self, failure: Failure, sent: Mapping[str, Any]) -> str | None:
        """What to change in the body that met this failure."""
        if "no endpoints found that" in failure.clues and "param" in failure.clues:  # it doesn't say which
            return next((name for name in ("logprobs", "seed", "temperature") if name in sent), None)
        if failure.kind not in ("rejected", "key") or not _is_about_a_parameter(failure):
            return None
        if "logprobs" in sent and re.search(r"log[_ ]?prob", failure.clues):
            too_many = re.search(r"less than|greater than|at most|between|range|<=|max", failure.clues)
            return "top_logprobs" if too_many and sent["top_logprobs"] > 5 else "logprobs"
        if sent["messages"][0]["role"] == "system" and _NO_SYSTEM.search(failure.clues):
            return "system" if len(sent["messages"]) > 1 else None
        named = set(re.findall(r"\w+", failure.clues))
        return next(
            (name for name in ("temperature", "seed", "max_tokens") if name in named & set(sent)), None
        )

    def refused_extra(self, failure: Failure) -> str | None:
        if failure.kind != "rejected" or not _is_about_a_parameter(failure):
            return None
        named = set(re.findall(r"\w+", failure.clues))
        return next((name for name in self.extra if name.lower() in named - {"provider"}), None)


def _is_about_a_parameter(failure: Failure) -> bool:
    return bool(failure.parameter or _REFUSES.search(failure.clues))


def _check_extra(extra: Mapping[str, Any], model: str) -> None:
    try:
        json.dumps(extra, allow_nan=False)
    except TypeError, ValueError:
        raise InputError(
            f"extra of {model} holds a value that JSON lacks, such as a date. Quote it."
        ) from None
    if _holds_secret(extra):
        raise InputError(
            f"extra of {model} holds a credential, and settings are published with the results. {KEY_REMEDY}"
        )
    for name in extra:
        if name in _OWN_SETTINGS:
            raise InputError(f"extra of {model} sets {name}. Use the model's {_OWN_SETTINGS[name]} setting.")
        if name in ("model", "messages", "n", "stream"):
            raise InputError(f"extra of {model} sets {name}, which cue-ablate decides. Remove it.")


def _holds_secret(value: Any) -> bool:
    if isinstance(value, Mapping):
        named = any(SECRET_NAME.fullmatch(str(name)) for name in value)
        return named or _holds_secret(list(value.values()))
    if isinstance(value, list):
        return any(map(_holds_secret, value))
    return (
        isinstance(value, str)
        and re.match(r"sk-[\w-]{16}|Bearer \S|\w+://[^/\s]+:[^/\s]+@", value) is not None
    )
