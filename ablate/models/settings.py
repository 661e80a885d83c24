"""How a study names a model and sets it up."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, NonNegativeFloat, model_validator

from ablate.run_info import hide_queries
from ablate.schema import Settings

DEFAULT_MODEL = "hf:HuggingFaceTB/SmolLM3-3B"
"""It writes and verifies."""
DEFAULT_JUDGE = "hf:HuggingFaceTB/SmolLM2-1.7B-Instruct"
# In tokens, where `max_tokens` is not set.
CHOICE_ROOM = 256
THINKING_ROOM = 16_000


def _with_known_prefix(model: str) -> str:
    prefix, _, name = model.partition(":")
    if prefix not in ("hf", "openai") or not name.strip():
        shown = hide_queries(re.sub(r"//[^/\s]*@", "//", model))
        raise ValueError(f"unknown model '{shown}'. Write hf:NAME, hf:FOLDER or openai:NAME[@BASE_URL]")
    return model


ModelName = Annotated[str, AfterValidator(_with_known_prefix)]


class ModelSettings(Settings):
    """A bare string stands for `model` alone."""

    model: ModelName
    name: str | None = None
    """What reports call it, if not `model`."""
    precision: Literal["auto", "fastest", "fp32", "bf16", "int8"] = "auto"
    temperature: float | None = Field(default=None, ge=0)
    seed: int | None = None
    max_tokens: int | None = Field(default=None, gt=0)
    extra: dict[str, Any] = Field(default_factory=dict)
    api_key_env: str | None = None
    price: tuple[NonNegativeFloat, NonNegativeFloat] | None = None
    """US dollars for a million tokens in, and out."""

    @model_validator(mode="before")
    @classmethod
    def _from_string(cls, value: Any) -> Any:
        return {"model": value} if isinstance(value, str) else value

    @property
    def label(self) -> str:
        return str(hide_queries(self.name or self.model))


class Spending(Settings):
    """Limits on hosted models, for a whole run."""

    concurrency: int = Field(default=16, gt=0)
    max_cost: float | None = Field(default=None, ge=0)
    batch: bool = False
