"""Which device runs a model, and in which number format."""

from typing import Literal

import torch

from ablate.errors import InputError
from ablate.models.settings import ModelSettings

Precision = Literal["fp32", "bf16", "int8"]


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


def pick_precision(settings: ModelSettings, *preferred: Precision) -> Precision:
    """What the user set; otherwise the first preferred format that this computer has, or fp32."""
    if settings.precision == "int8" and not has_int8():
        raise InputError(f"{settings.model}: int8 runs only on x86 processors. Remove 'precision'.")
    if settings.precision != "auto" and settings.precision != "fastest":
        return settings.precision
    available = {"bf16": has_bf16(), "int8": has_int8()}
    return next((precision for precision in preferred if available[precision]), "fp32")


def tokens_per_pass() -> int:
    """Enough to keep the device busy; on a CPU, few enough that answers come every few seconds."""
    return 512 if best_device() == "cpu" else 4096
