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
_REFUSES = re.compile(
    r"support|unknown|unrecogni[sz]ed|unexpected|invalid|not (?:allowed|permitted|available|enabled)"
    r"|only|must|cannot|less than|greater than|deprecated|instead"
)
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


def parse_body(content: bytes) -> Any:
    try:
        return json.loads(content)
    except ValueError:
        return content.decode(errors="replace")


class Failure:
    def __init__(self, response: Response) -> None:
        error = _error_fields(response.body)
        self.message = str(error.get("message") or "the reply holds no answer")
        if isinstance(relayed := error.get("metadata"), dict) and relayed.get("raw"):  # a router's provider
            self.message += f": {relayed['raw']}"
        codes = [str(error.get(name) or "") for name in ("type", "code", "param")]
        self.clues = " ".join([self.message, *codes]).lower()
        self.words = set(re.findall(r"\w+", self.clues))
        self.blames_a_parameter = bool(error.get("param") or _REFUSES.search(self.clues))
        holds_status = response.status == 200 and re.fullmatch(r"[45]\d\d", str(error.get("code")))
        self.status = int(error["code"]) if holds_status else response.status
        self.kind = _kind(self.status, self.clues)


def _error_fields(body: Any) -> dict[str, Any]:
    error = body[0] if isinstance(body, list) and body else body
    if isinstance(error, dict):
        error = error.get("error") or error.get("detail") or error
    if isinstance(error, list):  # validation errors, which also echo the request
        error = "; ".join(f"{e.get('loc')} {e.get('msg')}" if isinstance(e, dict) else str(e) for e in error)
    return error if isinstance(error, dict) else {"message": error}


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
