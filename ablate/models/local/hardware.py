"""Which device runs a model, in which number format, and on how many tokens at once."""

from collections.abc import Iterator, Mapping
from typing import Literal

import torch

from ablate.errors import InputError
from ablate.models.local.files import ModelFiles
from ablate.models.settings import ModelSettings

Precision = Literal["fp32", "bf16", "int8"]
# Others may use a layer's weights without calling it, or have routers that rounding would upset.
INT8_FAMILIES = (
    *("gemma", "gemma3", "gemma3_text", "gpt2", "granite", "llama"),
    *("mistral", "olmo2", "phi3", "qwen2", "qwen3", "smollm3"),
)


def best_device() -> str:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def has_onednn() -> bool:
    """Is there an x86 processor that oneDNN's kernels are quick on?"""
    return bool(torch.backends.mkldnn.is_available() and "AVX" in torch.backends.cpu.get_cpu_capability())


def has_bf16() -> bool:
    """In hardware: emulated bf16 is several times slower than fp32."""
    device = best_device()
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    if device == "mps":
        return bool(torch.backends.mps.is_macos_or_newer(14, 0))
    return has_onednn() and bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def has_int8() -> bool:
    return best_device() == "cpu" and has_onednn()


def pick_precision(settings: ModelSettings, files: ModelFiles, *, for_writing: bool = False) -> Precision:
    """What the user set; otherwise the quickest format that this computer has and that is safe here."""
    if settings.precision == "int8" and not has_int8():
        raise InputError(f"{settings.model}: int8 runs only on x86 processors. Remove 'precision'.")
    if settings.precision != "auto" and settings.precision != "fastest":
        return settings.precision
    # int8 moves scores too far to judge in, but every rewrite is checked.
    may_be_rough = for_writing or settings.precision == "fastest"
    scores_in_bf16 = files.kind in ("causal", "encoder-decoder") and files.dtype == "bfloat16"
    if (may_be_rough or scores_in_bf16) and has_bf16():
        return "bf16"
    suits_int8 = files.kind == "causal" and files.config.get("model_type") in INT8_FAMILIES
    return "int8" if may_be_rough and suits_int8 and has_int8() else "fp32"


def tokens_per_pass() -> int:
    """Enough to keep the device busy; on a CPU, few enough that answers come every few seconds."""
    return 512 if best_device() == "cpu" else 4096


def similar_lengths(lengths: Mapping[int, int], budget: int) -> Iterator[list[int]]:
    """The keys in batches that need little padding, each of at most `budget` tokens or one text."""
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
