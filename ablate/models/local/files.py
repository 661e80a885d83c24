"""A model's files: a folder, or a hub repository that downloads on first need and then never calls out."""

import hashlib
import json
import logging
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import huggingface_hub as hub
from huggingface_hub.errors import GatedRepoError, HFValidationError
from huggingface_hub.utils.tqdm import disable_progress_bars, tqdm

from ablate.errors import InputError, RunStopped
from ablate.progress import Progress

Kind = Literal["causal", "encoder-decoder", "classifier"]

_MB = 10**6
_LONGEST_WAIT = 86_400  # seconds
_WEIGHTS = ("model.safetensors", "pytorch_model.bin")  # in order of preference
_SMALL_FILES = (".json", ".txt", ".model", ".jinja", ".spm", ".codes")
_TEMPLATES = ("chat_template.jinja", "tokenizer_config.json", "chat_template.json")
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")


class ModelFiles:
    def __init__(self, name: str, revision: str, folder: Path, missing: Mapping[str, int] = {}) -> None:
        self.name, self.revision, self.folder = name, revision, folder
        self.missing = missing
        """The size of each file that is still on the hub."""
        self.config = config = _read_json(folder / "config.json")
        self.architecture = str((config.get("architectures") or ["model of no stated architecture"])[0])
        parts = (config, config.get("text_config") or {})
        dtypes = (part.get(key) for part in parts for key in ("dtype", "torch_dtype"))
        self.dtype = str(next(filter(None, dtypes), "float32"))
        """The number format that it was published in."""
        quantization = config.get("quantization_config")
        self.quantization = str(quantization.get("quant_method", "unnamed")) if quantization else None

    @property
    def weights_size(self) -> int:
        sizes = {path.name: path.stat().st_size for path in self.folder.iterdir() if path.is_file()}
        sizes |= self.missing
        return sum(sizes[file] for file in needed_files(sizes) if _is_weights(file))

    @cached_property
    def chat_template(self) -> str:
        for path in filter(Path.is_file, (self.folder / file for file in _TEMPLATES)):
            if path.suffix == ".jinja":
                return path.read_text(encoding="utf-8")
            if template := _read_json(path).get("chat_template"):
                return str(template)
        return ""

    @property
    def kind(self) -> Kind | None:
        if self.architecture.endswith("ForSequenceClassification"):
            return "classifier"
        if self.architecture.endswith(("ForCausalLM", "LMHeadModel", "ForConditionalGeneration")):
            return "encoder-decoder" if self.config.get("is_encoder_decoder") else "causal"
        return None

    def fetch(self, progress: Progress) -> Path:
        """The folder, with everything in it."""
        if self.missing:
            size = sum(self.missing.values())
            progress.note(f"Downloading {self.name} ({size_in_words(size)}), once.")
            with _asking_hub(self.name), progress.step("Downloading, MB", size // _MB) as advance:
                # The weights come last, so that having them means having everything.
                for file in sorted(self.missing, key=lambda file: (_is_weights(file), file)):
                    hub.hf_hub_download(self.name, file, revision=self.revision, tqdm_class=_meter(advance))
            self.missing = {}
        return self.folder


def locate(name: str) -> ModelFiles:
    folder = Path(name).expanduser()
    if folder.is_dir():
        if lack := _lack(folder):
            raise InputError(
                f"The model folder {name} has no {lack}. "
                "Name a folder to which both model and tokenizer were written with save_pretrained."
            )
        return ModelFiles(str(folder.resolve()), _fingerprint(folder), folder)
    with _asking_hub(name):
        config = hub.try_to_load_from_cache(name, "config.json")
    if isinstance(config, str) and not _lack(snapshot := Path(config).parent):
        return ModelFiles(name, snapshot.name, snapshot)
    with _asking_hub(name):
        sizes = {file.path: file.size for file in hub.list_repo_tree(name) if isinstance(file, hub.RepoFile)}
        needed = needed_files(sizes)
        has_vocabulary = any(fnmatch(file, pattern) for file in needed for pattern in _VOCABULARIES)
        if not ("config.json" in needed and has_vocabulary and any(map(_is_weights, needed))):
            raise InputError(
                f"hf:{name} lacks a configuration, tokenizer or weights that transformers can load. "
                "Name the original model, or serve this one and use openai:NAME@BASE_URL."
            )
        snapshot = Path(hub.hf_hub_download(name, "config.json")).parent
        for file in sorted(sizes.keys() & _TEMPLATES):  # a model's identity depends on them
            hub.hf_hub_download(name, file, revision=snapshot.name)
    missing = {file: sizes[file] for file in needed if not (snapshot / file).is_file()}
    return ModelFiles(name, snapshot.name, snapshot, missing)


def needed_files(listing: Collection[str]) -> list[str]:
    """Settings, vocabulary and one copy of the weights."""
    weights = _WEIGHTS[not any(_holds(file, _WEIGHTS[0]) for file in listing)]
    return [file for file in listing if file.endswith(_SMALL_FILES) or _holds(file, weights)]


def _holds(file: str, weights: str) -> bool:
    """Is this that weights file, or one of its shards?"""
    stem, _, suffix = weights.partition(".")
    return file == weights or any(fnmatch(file, f"{start}-*-of-*.{suffix}") for start in (stem, weights))


def _is_weights(file: str) -> bool:
    return any(_holds(file, weights) for weights in _WEIGHTS)


def _lack(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "config.json"
    if not any(any(folder.glob(pattern)) for pattern in _VOCABULARIES):
        return "tokenizer"
    for weights in _WEIGHTS:
        index = folder / f"{weights}.index.json"
        shards = _read_json(index)["weight_map"].values() if index.is_file() else [weights]
        if all((folder / shard).is_file() for shard in set(shards)):
            return None
    return "complete weights"


def _fingerprint(folder: Path) -> str:
    """Reading gigabytes at every start would be slow, so weights count by their size and time of writing."""
    digest = hashlib.sha256()
    for file in sorted(needed_files([path.name for path in folder.iterdir() if path.is_file()])):
        path = folder / file
        if path.suffix in _SMALL_FILES:
            digest.update(file.encode() + path.read_bytes())
        else:
            digest.update(f"{file} {path.stat().st_size} {path.stat().st_mtime_ns}".encode())
    return digest.hexdigest()[:40]


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (ValueError, TypeError) as error:
        raise InputError(f"{path} is damaged ({error}). Save or download the model again.") from None


def size_in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / _MB, 1):.0f} MB"


def _meter(advance: Callable[[int], None]) -> type[tqdm]:
    """A hidden progress bar that passes on one file's megabytes."""
    reported = 0

    class Meter(tqdm):
        received = 0

        def update(self, n: float | None = 1) -> None:
            nonlocal reported
            self.received += int(n or 0)
            if self.received // _MB > reported:  # the hub may keep several bars for one file
                advance(self.received // _MB - reported)
                reported = self.received // _MB

    return Meter


def limit_hub_waits() -> None:
    """A wait that was set to mean "for ever" overflows the system's timer when a connection opens."""
    hub.constants.HF_HUB_ETAG_TIMEOUT = min(hub.constants.HF_HUB_ETAG_TIMEOUT, _LONGEST_WAIT)


@contextmanager
def _asking_hub(name: str) -> Iterator[None]:
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    disable_progress_bars()
    limit_hub_waits()
    try:
        yield
    except InputError:
        raise
    except GatedRepoError:
        raise InputError(
            f"hf:{name} is gated. Accept its terms on huggingface.co, then run `hf auth login`."
        ) from None
    except Exception as error:
        # The hub passes on its HTTP library's errors, which share no base with its own.
        status = getattr(getattr(error, "response", None), "status_code", None)
        if isinstance(error, HFValidationError) or status in (401, 403, 404):
            raise InputError(
                f"Unknown model hf:{name}: it is neither a folder nor a model that huggingface.co offers. "
                "Check the spelling (OWNER/NAME); for a private model, run `hf auth login`."
            ) from None
        raise RunStopped(
            f"Can't download hf:{name} ({error}). A model's first use needs a connection and disk space; "
            "run again with both, or name a folder that holds the model."
        ) from error
