"""Opens each of a run's models once."""

from ablate.errors import InputError
from ablate.models.cache import Cache
from ablate.models.hosted.prices import Budget
from ablate.models.model import Model
from ablate.models.protocols import Backend
from ablate.models.settings import ModelSettings, Spending
from ablate.progress import SILENT, Progress
lazy from ablate.models.hosted.backend import HostedModel
lazy from ablate.models.local.classifier import LocalClassifier
lazy from ablate.models.local.files import locate
lazy from ablate.models.local.language_model import CausalModel, LanguageModel


class ModelPool:
    """Opening a model checks its name and loads no weights; they load at its first uncached request."""

    def __init__(self, spending: Spending | None = None, progress: Progress = SILENT) -> None:
        self._spending = spending or Spending()
        self._budget = Budget(self._spending.max_cost)
        self._progress = progress
        self._cache = Cache()
        self._models: dict[str, Model] = {}
        self.models = self._models.values()

    def open(self, model: ModelSettings | str) -> Model:
        settings = ModelSettings.parse({"model": model}, "") if isinstance(model, str) else model
        key = settings.model_dump_json()
        if key not in self._models:
            self._models[key] = Model(settings.label, self._backend(settings), self._cache, self._progress)
        return self._models[key]

    def adopt(self, name: str, backend: Backend) -> Model:
        """A back end that the caller built."""
        return self._models.setdefault(str(id(backend)), Model(name, backend, self._cache, self._progress))

    def for_rewriting(self, model: ModelSettings | Backend) -> Model:
        """A writer or verifier, by its settings or as the caller built it."""
        if not isinstance(model, ModelSettings):
            return self.adopt(name_of(model), model)
        # Writing and checking rewrites need less precision than a judge's scores.
        is_unset = model.model.startswith("hf:") and model.precision == "auto"
        return self.open(model.model_copy(update={"precision": "fastest"}) if is_unset else model)

    def unload(self) -> None:
        """Frees the weights of local models, which load again when they are next asked."""
        for model in self.models:
            if unload := getattr(model.backend, "unload", None):
                unload()

    def _backend(self, settings: ModelSettings) -> Backend:
        if settings.model.startswith("hf:"):
            return open_local(settings, self._progress)
        return HostedModel(settings, self._spending, self._budget, self._cache, self._progress)


def open_local(settings: ModelSettings, progress: Progress) -> Backend:
    """Its configuration tells its kind. This loads no weights, and doesn't import transformers."""
    for option in ("extra", "api_key_env"):
        if getattr(settings, option):
            raise InputError(f"{settings.model}: '{option}' is only for openai: models. Remove it.")
    files = locate(settings.model.removeprefix("hf:").strip())
    if files.kind is None:
        raise InputError(
            f"{settings.model} is a {files.architecture}, which can't judge, rewrite or check. "
            "Name a language model or a text classifier."
        )
    backends = {"causal": CausalModel, "encoder-decoder": LanguageModel, "classifier": LocalClassifier}
    return backends[files.kind](files, settings, progress)


def name_of(model: object) -> str:
    """For a back end or a function that the caller built."""
    return str(getattr(model, "name", None) or getattr(model, "__name__", type(model).__name__))
