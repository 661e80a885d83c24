"""Whether a model fits in memory, where its weights go, and how memory is handed back."""

import ctypes
import gc
import mmap
import sys

import psutil
import torch

from ablate.errors import InputError
from ablate.models.local.files import ModelFiles, size_in_words
from ablate.models.local.hardware import Precision, best_device

REMEDY = "Name a smaller or quantised model, or serve this one elsewhere and use openai:NAME@BASE_URL."

_GROWTH_ON_A_CPU = {"fp8": 1.7, "mxfp4": 3.0}  # at least: transformers unpacks these to bf16 there
_MADV_PAGEOUT = 21
_libc = ctypes.CDLL(None) if sys.platform == "linux" else None


def _least_size(files: ModelFiles, precision: Precision) -> int:
    if files.quantization:
        growth = 1 if best_device() == "cuda" else _GROWTH_ON_A_CPU.get(files.quantization, 1)
        return int(files.weights_size * growth)
    published = 4 if files.dtype == "float32" else 2
    return files.weights_size * {"fp32": published, "bf16": 2, "int8": 1}[precision] // published


def require_room(files: ModelFiles, precision: Precision) -> None:
    """Refuses a model whose weights alone are larger than all the memory there is."""
    if best_device() == "cuda":
        gpus = map(torch.cuda.get_device_properties, range(torch.cuda.device_count()))
        room, kind = sum(gpu.total_memory for gpu in gpus), "GPU memory"
        remedy = f'{REMEDY} To use the processor instead, set CUDA_VISIBLE_DEVICES="".'
    else:
        room, kind, remedy = psutil.virtual_memory().total, "memory", REMEDY
    if (size := _least_size(files, precision)) > room:
        raise InputError(
            f"hf:{files.name} needs at least {size_in_words(size)} of {kind}, "
            f"and this computer has {size_in_words(room)}. {remedy}"
        )


def device_map(files: ModelFiles, precision: Precision) -> str:
    """A model is spread over several GPUs only if it would crowd the first."""
    if best_device() == "cuda" and torch.cuda.device_count() > 1:
        free, _ = torch.cuda.mem_get_info()
        if _least_size(files, precision) > 0.7 * free:
            return "auto"
    return best_device()


def page_out(weights: torch.Tensor) -> None:
    """Weights are mapped from their file, and would count as in use until the last of them is dropped."""
    if _libc:
        start = weights.data_ptr() // mmap.PAGESIZE * mmap.PAGESIZE
        _libc.madvise(ctypes.c_void_p(start), ctypes.c_size_t(weights.nbytes), _MADV_PAGEOUT)


def release_memory() -> None:
    """Hands what no model holds any longer back to the system."""
    gc.collect()
    torch.cuda.empty_cache()
    if _libc and hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)  # glibc keeps freed blocks of a layer's size for itself
