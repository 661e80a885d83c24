"""Opens `openai:NAME[@BASE_URL]`."""

from ablate.errors import InputError
from ablate.models.cache import Cache
from ablate.models.hosted.backend import HostedModel
from ablate.models.hosted.dialect import Dialect
from ablate.models.hosted.endpoint import find_endpoint
from ablate.models.hosted.prices import Budget
from ablate.models.settings import ModelSettings, Spending
from ablate.progress import Progress


def open_hosted(
    settings: ModelSettings,
    spending: Spending,
    progress: Progress,
    budget: Budget | None = None,
    cache: Cache | None = None,
) -> HostedModel:
    """Makes no call and needs no key. A run's models share its `budget` and `cache`."""
    endpoint = find_endpoint(settings)
    dialect = Dialect(settings, endpoint)
    model = HostedModel(
        endpoint, dialect, spending, budget or Budget(spending.max_cost), cache or Cache(), progress
    )
    if spending.max_cost is not None and model.price(1, 1) is None:
        raise InputError(
            f"The price of {endpoint.model} at {endpoint.url} is unknown, so max_cost can't be kept. "
            "Give the model a `price` in study.toml, or leave the limit out."
        )
    return model
