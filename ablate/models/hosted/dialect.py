"""The request body that a server accepts, learnt from what it refuses."""

import json
import re
from collections.abc import Mapping, Set
from typing import Any

from ablate.errors import InputError
from ablate.models.hosted.endpoint import KEY_REMEDY, SECRET_NAME, Endpoint
from ablate.models.hosted.failures import Failure
from ablate.models.protocols import ChoiceRequest, GenerateRequest, without_system
from ablate.models.settings import CHOICE_ROOM, THINKING_ROOM, ModelSettings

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

_NO_SYSTEM = re.compile(r"\bsystem\b|developer instruction|must alternate")
_OWN_SETTINGS = ("temperature", "seed", "max_tokens")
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
        messages = request.messages
        if "system" in adaptations and len(messages) > 1 and messages[0].role == "system":
            messages = without_system(messages)
        body: dict[str, Any] = {"model": self._model, "messages": list(map(vars, messages))}
        if "whole_context" not in adaptations:
            name = "max_completion_tokens" if "max_tokens" in adaptations else "max_tokens"
            body[name] = self.token_limit(request, adaptations)
        if adaptations.isdisjoint({"temperature", "sampling"}):
            body["temperature"] = self.settings.temperature or 0.0
        if self.settings.seed is not None and "seed" not in adaptations:
            body["seed"] = self.settings.seed + getattr(request, "repeat", 0)
        extra = dict(self.extra)
        wants_logprobs, top = extra.pop("logprobs", True), extra.pop("top_logprobs", 20)
        is_scored = isinstance(request, ChoiceRequest) and adaptations.isdisjoint({"logprobs", "thinking"})
        if wants_logprobs and is_scored:
            body |= {"logprobs": True, "top_logprobs": 5 if "top_logprobs" in adaptations else top}
        return body | extra

    def adaptation_for(self, failure: Failure, sent: Mapping[str, Any]) -> str | None:
        """What to change in the body that met this failure."""
        if "no endpoints found that" in failure.clues and "param" in failure.clues:  # it doesn't say which
            return next((name for name in ("logprobs", "seed", "temperature") if name in sent), None)
        if failure.kind not in ("rejected", "key") or not failure.blames_a_parameter:
            return None
        if "logprobs" in sent and re.search(r"log[_ ]?prob", failure.clues):
            too_many = re.search(r"less than|greater than|at most|between|range|<=|max", failure.clues)
            return "top_logprobs" if too_many and sent["top_logprobs"] > 5 else "logprobs"
        if sent["messages"][0]["role"] == "system" and _NO_SYSTEM.search(failure.clues):
            return "system" if len(sent["messages"]) > 1 else None
        return next((name for name in _OWN_SETTINGS if name in failure.words and name in sent), None)

    def refused_extra(self, failure: Failure) -> str | None:
        if failure.kind != "rejected" or not failure.blames_a_parameter:
            return None
        return next((name for name in self.extra if name.lower() in failure.words - {"provider"}), None)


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
        if (setting := "max_tokens" if name == "max_completion_tokens" else name) in _OWN_SETTINGS:
            raise InputError(f"extra of {model} sets {name}. Use the model's {setting} setting.")
        if name in ("model", "messages", "n", "stream"):
            raise InputError(f"extra of {model} sets {name}, which cue-ablate decides. Remove it.")


def _holds_secret(value: Any) -> bool:
    if isinstance(value, Mapping):
        named = any(SECRET_NAME.fullmatch(str(name)) for name in value)
        return named or _holds_secret(list(value.values()))
    if isinstance(value, list):
        return any(map(_holds_secret, value))
    return isinstance(value, str) and bool(re.match(r"sk-[\w-]{16}|Bearer \S|\w+://[^/\s]+:[^/\s]+@", value))
