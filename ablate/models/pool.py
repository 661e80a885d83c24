"""Opens each of a run's models once."""

from ablate.models.cache import Cache
from ablate.models.hosted.prices import Budget
from ablate.models.model import Model
from ablate.models.protocols import Backend
from ablate.models.settings import ModelSettings, Spending
from ablate.progress import SILENT, Progress


class ModelPool:
    """Opening a model checks its name and loads no weights; they load at its first uncached request."""

    def __init__(self, spending: Spending | None = None, progress: Progress = SILENT) -> None:
        self._spending = spending or Spending()
        self._budget = Budget(self._spending.max_cost)
        self._progress = progress
        self._cache = Cache()
        self._models: dict[str, Model] = {}

    @property
    def models(self) -> list[Model]:
        return list(self._models.values())

    def open(self, model: ModelSettings | str) -> Model:
        settings = ModelSettings.parse({"model": model}, "") if isinstance(model, str) else model
        key = settings.model_dump_json()
        if key not in self._models:
            self._models[key] = Model(settings.label, self._backend(settings), self._cache, self._progress)
        return self._models[key]

    def adopt(self, name: str, backend: Backend) -> Model:
        """A back end that the caller built."""
        self._models[name] = Model(name, backend, self._cache, self._progress)
        return self._models[name]

    def _backend(self, settings: ModelSettings) -> Backend:
        if settings.model.startswith("hf:"):
            from ablate.models.local.open import open_local

            return open_local(settings, self._progress)
        from ablate.models.hosted.backend import HostedModel

        return HostedModel(settings, self._spending, self._budget, self._cache, self._progress)
