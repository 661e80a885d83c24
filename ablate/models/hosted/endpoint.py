"""Where a model is served, and which key may go there."""

import base64
import html
import os
import re
from contextlib import suppress
from typing import Any
from urllib.parse import SplitResult, parse_qsl, unquote, urlencode, urlsplit

lazy from openai import omit

from ablate.errors import InputError, RunStopped
from ablate.models.settings import ModelSettings
from ablate.run_info import hide_queries

OPENAI_URL = "https://api.openai.com/v1"
OPENROUTER = "openrouter.ai"
OPENAI_KEY = "OPENAI_API_KEY"
KEY_REMEDY = "Put the key in an environment variable, and give that variable's name as api_key_env."
SECRET_NAME = re.compile(
    r"(?:.*[-_])?(?:api[-_]?key|(?:access|auth|api|hf)[-_]?token|secret|password|authorization|credentials?)"
    r"|key|token|auth|sig|signature",
    re.IGNORECASE,
)
_LIKE_AN_ADDRESS = re.compile(
    r".@(?:$|localhost|.*(?::/|:\d|/v\d|\?)|[\w-]+(?:\.[\w-]+){2,}|[\w-]+\.[\w.-]+/)"
)


class Endpoint:
    def __init__(self, settings: ModelSettings) -> None:
        """No message here repeats the address as written, which may hold a password."""
        written = settings.model.removeprefix("openai:").strip()
        model, *given = re.split(r"\s*@\s*(?=https?://)", written, maxsplit=1, flags=re.IGNORECASE)
        if not model or "://" in model or _LIKE_AN_ADDRESS.search(model):
            raise InputError(
                "A served model is written openai:NAME@BASE_URL, with http:// or https://, "
                "such as openai:my-model@http://localhost:8000/v1."
            )
        ambient = os.environ.get("OPENAI_BASE_URL", "").strip()
        place = f"The address of {model}" if given else "OPENAI_BASE_URL"
        parts = _split(given[0] if given else ambient or OPENAI_URL, place)
        login, _, host = parts.netloc.rpartition("@")
        if given and login:
            raise InputError(
                f"{place} holds a credential, and model names are published with the results. {KEY_REMEDY} "
                "For a user name and password, put the address in OPENAI_BASE_URL."
            )
        self.model = model
        path = parts.path.rstrip("/").removesuffix("/chat/completions")
        self.url = f"{parts.scheme}://{host.lower()}{path}"
        self.host = parts.hostname
        self.is_openrouter = f".{self.host}".endswith(f".{OPENROUTER}")
        self._is_openai = bool(re.match(r"https://(?:[a-z]+\.)?api\.openai\.com(?::443)?(?:/|$)", self.url))
        self.stands_for_openai = not given or self._is_openai or given[0].rstrip("/") == ambient.rstrip("/")
        """Whether the OPENAI_* variables are meant for this address."""
        self.key_variable = _key_variable(settings.api_key_env, model, self.stands_for_openai)
        self._login, self._query = unquote(login), parse_qsl(parts.query)
        query = urlencode([(name, value) for name, value in self._query if not SECRET_NAME.fullmatch(name)])
        self.cache_address = f"{self.url}?{query}" if query else self.url
        """Stored only inside hashes. It leaves out what is plainly a key, so that a key can be renewed."""

    @property
    def _key(self) -> str:
        return os.environ.get(self.key_variable, "").strip() if self.key_variable else ""

    def client_options(self) -> dict[str, Any]:
        """Arguments for a client of the openai package."""
        key = self._key
        is_optional = self.key_variable in (None, OPENAI_KEY) and not self._is_openai
        if not key and not is_optional:
            raise RunStopped(f"{self.model} at {self.url} needs a key. Set {self.key_variable}.")
        if not (key.isascii() and key.isprintable()):
            raise RunStopped(f"{self.key_variable} holds characters that no key has. Set it again.")
        key = key or "none"
        headers: dict[str, Any] = {}
        if not self.stands_for_openai:
            # The package would send these to any address.
            names = [*_custom_headers(), "OpenAI-Organization", "OpenAI-Project"]
            headers = {name: omit for name in names if name.lower() != "authorization"}
            headers["Authorization"] = f"Bearer {key}"
        if self._login:
            headers["Authorization"] = f"Basic {base64.b64encode(self._login.encode()).decode()}"
        return {
            "base_url": self.url,
            "api_key": key,
            "admin_api_key": "",
            "default_headers": headers,
            "default_query": dict(self._query),
        }

    def quote(self, message: str) -> str:
        """A server's words as one short line, without the credentials that some servers echo."""
        secrets = [self._key, *self._login.split(":", 1), base64.b64encode(self._login.encode()).decode()]
        secrets += [*_custom_headers().values(), *(value for _, value in self._query)]
        message = _unescaped(hide_queries(message))
        for secret in sorted(secrets, key=len, reverse=True):
            # Its punctuation may be escaped in yet other ways.
            if parts := re.findall(r"[A-Za-z0-9]+", _unescaped(secret)):
                pattern = r"(?:\\u00\w\w|[^A-Za-z0-9])+".join(parts)
                message = re.sub(pattern if len(secret) > 7 else rf"\b{pattern}\b", "[hidden]", message)
        return "".join(filter(str.isprintable, " ".join(message.split())[:300]))


def _unescaped(text: str) -> str:
    return unquote(unquote(html.unescape(text)))


def _custom_headers() -> dict[str, str]:
    lines = (line.partition(":") for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n"))
    return {name.strip(): value.strip() for name, colon, value in lines if colon}


def _split(address: str, place: str) -> SplitResult:
    with suppress(ValueError):
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and " " not in address:
            return parts
    raise InputError(f"{place} is not a web address. Write one such as http://localhost:8000/v1.")


def _key_variable(named: str | None, model: str, stands_for_openai: bool) -> str | None:
    if named is None:
        return OPENAI_KEY if stands_for_openai else None
    if named not in os.environ and not re.fullmatch(r"[A-Z_][A-Z0-9_]*|[a-z_]+", named):
        raise InputError(f"api_key_env of {model} is not the name of a variable. {KEY_REMEDY}")
    if named.upper() in (OPENAI_KEY, "OPENAI_ADMIN_KEY") and not stands_for_openai:
        raise InputError(
            f"{named} goes only to OpenAI or to OPENAI_BASE_URL, not to the address of {model}. "
            "Give that server's key a variable of its own, and name it in api_key_env."
        )
    return named
