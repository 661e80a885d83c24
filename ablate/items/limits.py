"""Sizes past which input is refused."""

from ablate.errors import InputError

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_ITEMS = 1_000_000
MAX_TEXT_LENGTH = 100_000


def require_within(count: int, limit: int, unit: str, place: str, remedy: str = "Split it up.") -> None:
    if count > limit:
        raise InputError(f"{place} is over the limit of {limit:,} {unit}. {remedy}")
