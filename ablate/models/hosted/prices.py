"""What calls cost, and how much of a run's limit is left."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import urlsplit

lazy from genai_prices import Usage, calc_price

BATCH_DISCOUNT = 0.5
BYTES_PER_TOKEN = 4
TOKENS_AROUND_A_TEXT = 4


@dataclass(frozen=True)
class TokenCounts:
    read: int
    written: int
    """With the thinking, wherever the server counts it."""
    hidden: int = 0
    """Tokens of thinking, which the server may not show."""
    reused: int = 0


def rough_tokens(texts: Iterable[str]) -> int:
    return sum(math.ceil(len(text.encode()) / BYTES_PER_TOKEN) + TOKENS_AROUND_A_TEXT for text in texts)


@lru_cache(maxsize=4096)
def list_price(
    model: str, url: str, tier: str | None, input_tokens: int, output_tokens: int, reused_tokens: int = 0
) -> float | None:
    """US dollars. The address decides whose price list applies: any server can call a model gpt-4o."""
    usage = Usage(input_tokens=input_tokens, output_tokens=output_tokens, cache_read_tokens=reused_tokens)
    context = {"service_tier": tier} if tier else None
    try:
        price = calc_price(usage, model, provider_api_url=url, price_context=context)
    except LookupError:
        return None
    # The library is content with the start of a host name.
    matched = re.match(price.provider.api_pattern, url)
    parts = urlsplit(url)
    if matched is None or matched.end() < len(f"{parts.scheme}://{parts.hostname}"):
        return None
    return float(price.total_price)


@dataclass
class Budget:
    """Shared by a run's models. A call goes out only if the most that it can cost still fits."""

    limit: float | None = None
    spent: float = 0.0
    reserved: float = 0.0
