"""What a server means when it gives no completion."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal

NO_REPLY = 0

Kind = Literal["quota", "filtered", "key", "limited", "too_long", "too_large", "model", "rejected", "passing"]

_QUOTA = re.compile(
    r"insufficient[_ ](?:quota|credits|balance)|exceeded your current quota(?!(?s:.*)retry in)"
    r"|billing_|credit balance"
)
_FILTERED = re.compile(r"content[_ ](?:filter|policy|management)|flagged|moderation|invalid_prompt")
_BAD_KEY = re.compile(r"(?:invalid|incorrect)[_ ]api[_ ]key|api key not valid|valid api key")
_TOO_LONG = re.compile(r"context[_ ](?:length|size|window)|too (?:long|large)|max(?:imum|_)[ _]?model[_ ]len")
_TOO_MANY_TOKENS = re.compile(r"request too large|max_(?:completion_)?tokens\W* must be (?:less|at most)")
_NO_MODEL = re.compile(
    r"model_not_found|(?:unknown|invalid|no such|not a valid(?: \w+)?) model|is pinned to"
    r"|model\b.{0,120}(?:not found|does not exist)"
)


@dataclass(frozen=True)
class Response:
    status: int
    body: Any
    """Parsed JSON, or else text."""
    retry_after: float | None = None


@dataclass(frozen=True)
class Failure:
    kind: Kind
    status: int
    message: str
    clues: str
    """The message and the error's codes, in lower case."""
    parameter: str
    """The one at fault, if the server says."""


def parse_body(content: bytes) -> Any:
    try:
        return json.loads(content)
    except ValueError:
        return content.decode(errors="replace")


def diagnose(response: Response) -> Failure:
    error = response.body
    if isinstance(error, list) and error:
        error = error[0]
    if isinstance(error, dict):
        error = error.get("error") or error.get("detail") or error
    if isinstance(error, list):  # validation errors, which also echo the request
        error = "; ".join(f"{e.get('loc')} {e.get('msg')}" if isinstance(e, dict) else str(e) for e in error)
    fields = error if isinstance(error, dict) else {"message": error}
    message = str(fields.get("message") or "the reply holds no answer")
    if isinstance(relayed := fields.get("metadata"), dict) and relayed.get("raw"):  # a router's provider
        message += f": {relayed['raw']}"
    clues = " ".join([message, *(str(fields.get(name) or "") for name in ("type", "code", "param"))]).lower()
    status = response.status
    if status == 200 and re.fullmatch(r"[45]\d\d", str(fields.get("code"))):
        status = int(fields["code"])
    return Failure(_kind(status, clues), status, message, clues, str(fields.get("param") or ""))


def _kind(status: int, clues: str) -> Kind:
    if status == 402 or _QUOTA.search(clues):
        return "quota"
    if _TOO_MANY_TOKENS.search(clues) or (status == 413 and "rate_limit" in clues):
        return "too_large"  # more than a minute's tokens, or than the model writes: waiting can't help
    if status == 429 or "rate_limit" in clues:
        return "limited"
    if status == 500 and _NO_MODEL.search(clues):
        return "model"
    if status in (NO_REPLY, 408, 409) or status >= 500:
        return "passing"
    if _FILTERED.search(clues):
        return "filtered"
    if status in (404, 405) or _NO_MODEL.search(clues):
        return "model"
    if status in (401, 403, 407) or _BAD_KEY.search(clues):
        return "key"
    if status == 413 or _TOO_LONG.search(clues):
        return "too_long"
    return "passing" if status == 200 else "rejected"
