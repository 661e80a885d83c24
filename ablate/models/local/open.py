"""Tells what kind of model `hf:NAME` is, from its configuration."""

from ablate.errors import InputError
from ablate.models.local.files import locate
from ablate.models.protocols import Backend
from ablate.models.settings import ModelSettings
from ablate.progress import Progress
lazy from ablate.models.local.classifier import LocalClassifier
lazy from ablate.models.local.language_model import CausalModel, LanguageModel


def open_local(settings: ModelSettings, progress: Progress) -> Backend:
    """Loads no weights, and doesn't import transformers."""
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
