"""What all local back ends share: an identity, and a network that loads on first need."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import torch
lazy import transformers
lazy from safetensors import SafetensorError
lazy from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from ablate.errors import InputError, RunStopped
from ablate.models.local.files import ModelFiles
from ablate.models.local.formats import set_format
from ablate.models.local.hardware import Precision, pick_precision
from ablate.models.local.memory import REMEDY, device_map, release_memory, require_room
from ablate.models.local.tokens import Tokenizer
from ablate.models.settings import ModelSettings
from ablate.progress import Progress

# Raise this when a change to this package changes answers, so that cached ones aren't reused.
METHOD_VERSION = 1
LOCAL_ONLY = {"local_files_only": True, "trust_remote_code": False}

_in_memory: WeakValueDictionary[tuple[str, str, Precision], Any] = WeakValueDictionary()


class LocalBackend:
    def __init__(self, files: ModelFiles, settings: ModelSettings, progress: Progress) -> None:
        self._files = files
        self._settings = settings
        self._progress = progress
        self._precision = pick_precision(settings, files)
        self._held: dict[Precision, Any] = {}
        if files.missing:
            require_room(files, self._precision)

    @property
    def identity(self) -> Mapping[str, Any]:
        return {
            "model": f"hf:{self._files.name}",
            "revision": self._files.revision,
            "precision": self._precision,
            "method": METHOD_VERSION,
            **({"quantization": self._files.quantization} if self._files.quantization else {}),
        }

    def unload(self) -> None:
        """Frees the weights, unless another back end holds them. The next request loads them again."""
        self._held.clear()
        release_memory()

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        with self._loading() as folder:
            inner = transformers.AutoTokenizer.from_pretrained(folder, **LOCAL_ONLY)
            inner.chat_template = inner.chat_template or self._files.chat_template
            return Tokenizer(inner)

    @contextmanager
    def _running(self, precision: Precision) -> Iterator[Any]:
        """Gives what `_prepare` made, which is shared by all the back ends that hold it."""
        key = (self._files.name, self._files.revision, precision)
        try:
            prepared = _in_memory.get(key)
            if prepared is None:
                require_room(self._files, precision)
                with self._loading() as folder:
                    network = self._load(folder, precision)
                set_format(network.eval().requires_grad_(False), precision)
                prepared = _in_memory[key] = self._prepare(network, precision)
            self._held[precision] = prepared
            yield prepared
        except torch.OutOfMemoryError:
            raise RunStopped(f"{self._settings.model} ran out of GPU memory. {REMEDY}") from None

    def _prepare(self, network: Any, precision: Precision) -> Any:
        return network

    def _load(self, folder: str, precision: Precision) -> Any:
        network, report = _auto_class(self._files).from_pretrained(
            folder,
            dtype="bfloat16" if precision == "bf16" and not self._files.quantization else "auto",
            device_map=device_map(self._files, precision),
            use_kernels=False,  # they are code from the hub
            output_loading_info=True,
            ignore_mismatched_sizes=not self._files.quantization,
            **LOCAL_ONLY,
        )
        # transformers fills these with random numbers.
        if unfit := [*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])]:
            raise ValueError(f"its weights lack {min(unfit)} in the size that its configuration gives")
        if any(weights.is_meta for weights in network.parameters()):  # the GPUs had no room for these
            raise torch.OutOfMemoryError
        return network

    @contextmanager
    def _loading(self) -> Iterator[str]:
        folder = self._files.fetch(self._progress)
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            yield str(folder)
        except (OSError, ValueError, ImportError, SafetensorError) as error:
            cause = str(error).strip().partition("\n")[0].rstrip(".")
            damage = "If its files are damaged, save or download them again. "
            raise InputError(
                f"Can't load {self._settings.model} from {folder}: {cause}. "
                f"{'' if isinstance(error, ImportError) else damage}"
                "If it needs code of its own, serve it and use openai:NAME@BASE_URL."
            ) from error


def _auto_class(files: ModelFiles) -> Any:
    """The class in transformers that loads this kind of model."""
    if files.kind == "classifier":
        return transformers.AutoModelForSequenceClassification
    if files.kind == "encoder-decoder":
        return transformers.AutoModelForSeq2SeqLM
    config = files.config
    if "vision_config" in config and config.get("model_type") not in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
        return transformers.AutoModelForImageTextToText
    return transformers.AutoModelForCausalLM
