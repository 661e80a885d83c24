"""What all local back ends share: an identity, and a network that loads on first need."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import torch

from ablate.errors import InputError, RunStopped
from ablate.models.local.files import ModelFiles
from ablate.models.local.hardware import Precision, pick_precision, release_memory
from ablate.models.local.tokens import Tokenizer
from ablate.models.settings import ModelSettings
from ablate.progress import Progress

# Raise this when a change to this package changes answers, so that cached ones aren't reused.
METHOD_VERSION = 1
LOCAL_ONLY = {"local_files_only": True, "trust_remote_code": False}

_networks: WeakValueDictionary[tuple[str, str, Precision], Any] = WeakValueDictionary()


class LocalBackend:
    auto_class: str
    """The class in transformers that loads this kind of model."""

    def __init__(self, files: ModelFiles, settings: ModelSettings, progress: Progress) -> None:
        self._files = files
        self._settings = settings
        self._progress = progress
        preferred = self._quick_formats if settings.precision == "fastest" else ()
        self._precision = pick_precision(settings, *preferred)
        self._held: dict[Precision, Any] = {}

    @property
    def _quick_formats(self) -> tuple[Precision, ...]:
        """The formats smaller than fp32 that are safe for this model, quickest first."""
        return ("bf16",)

    def unload(self) -> None:
        """Frees the weights, unless another back end holds them. The next request loads them again."""
        self._held.clear()
        release_memory()

    @property
    def identity(self) -> Mapping[str, Any]:
        return {
            "model": f"hf:{self._files.name}",
            "revision": self._files.revision,
            "precision": self._precision,
            "method": METHOD_VERSION,
        }

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        with self._loading() as (transformers, folder):
            return Tokenizer(transformers.AutoTokenizer.from_pretrained(folder, **LOCAL_ONLY))

    def _network(self, precision: Precision) -> Any:
        """Shared by all the back ends that hold it, whatever their other settings."""
        key = (self._files.name, self._files.revision, precision)
        network = _networks.get(key)
        if network is None:
            with self._loading() as (transformers, folder):
                # Weights bound for a smaller format never exist all at once in fp32.
                network = self._load(transformers, folder, "float32" if precision == "fp32" else "auto")
            from ablate.models.local.linear import speed_up

            try:
                speed_up(network.eval().requires_grad_(False), precision)
            except torch.OutOfMemoryError:
                raise RunStopped(
                    f"{self._settings.model} doesn't fit in the GPU's memory. "
                    'Name a smaller model, or set CUDA_VISIBLE_DEVICES="" to use the CPU.'
                ) from None
            _networks[key] = network
            release_memory()
        self._held[precision] = network
        return network

    def _load(self, transformers: Any, folder: str, dtype: str) -> Any:
        network, report = getattr(transformers, self.auto_class).from_pretrained(
            folder, dtype=dtype, output_loading_info=True, ignore_mismatched_sizes=True, **LOCAL_ONLY
        )
        # transformers fills these with random numbers.
        if unfit := [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]:
            raise ValueError(f"its weights lack {min(unfit)} in the size that its configuration gives")
        return network

    @contextmanager
    def _loading(self) -> Iterator[tuple[Any, str]]:
        folder = self._files.fetch(self._progress)
        import transformers
        from safetensors import SafetensorError

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        logging.getLogger("sentence_transformers").setLevel(logging.ERROR)
        try:
            yield transformers, str(folder)
        except (OSError, ValueError, ImportError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            raise InputError(
                f"Can't load {self._settings.model} from {folder}: {cause}. "
                "If its files are damaged, save or download them again. "
                "If it needs code of its own, serve it and use openai:NAME@BASE_URL."
            ) from error
