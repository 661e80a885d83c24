"""Quicker linear layers. Only their products change format: all else in a network stays in fp32."""

from functools import cache
from typing import Any

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ablate.models.local.hardware import Precision, best_device, has_onednn

_ROTATION_SIZE = 64


class _Linear(nn.Module):  # type: ignore[misc]
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._weight = weight.to(best_device())
        self._bias = None if bias is None else bias.to(best_device(), torch.float32)
        # T5 casts its activations to the type of this attribute.
        self.weight = torch.empty(0)


class OneDnnLinear(_Linear):
    """fp32. torch's default library, MKL, leaves much of an AMD processor idle."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__(weight.float().contiguous(), bias)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._weight, self._bias, "none", [], "")


class Bf16Linear(_Linear):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__(weight.bfloat16().contiguous(), bias)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = nn.functional.linear(inputs.bfloat16(), self._weight).float()
        return outputs if self._bias is None else outputs.add_(self._bias)


class Int8Linear(_Linear):
    """A scale for each output channel and for each token, so that no token's range affects another's.

    A few channels of a language model's activations are far larger than the rest and would take up the whole
    range. Rotating inputs and weights alike spreads them out and leaves the product as it was (QuaRot,
    Ashkboos et al. 2024).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        rotated = _rotate(weight.float())
        # Seven bits: AVX2 adds pairs of products in 16 bits, which eight would overflow.
        scales = _largest(rotated) / 63
        whole = rotated.div_(scales).round_().to(torch.int8)
        super().__init__(torch.ops.onednn.qlinear_prepack(whole, None), bias)
        self._scales = scales.flatten()
        self._zeros = torch.zeros(len(scales), dtype=torch.long)

    def forward(self, inputs: Tensor) -> Tensor:
        rotated = _rotate(inputs)
        scales = _largest(rotated) / 127
        whole = rotated.div_(scales).add_(128.5).to(torch.uint8)
        outputs = torch.ops.onednn.qlinear_pointwise(
            whole,
            1.0,
            128,
            self._weight,
            self._scales,
            self._zeros,
            None,
            1.0,
            0,
            torch.float32,
            "none",
            [],
            "",
        ).mul_(scales)
        return outputs if self._bias is None else outputs.add_(self._bias)


def _largest(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-20)


def _rotate(rows: Tensor) -> Tensor:
    width = rows.shape[-1]
    size = min(_ROTATION_SIZE, width & -width)
    return (rows.reshape(-1, size) @ _rotation(size)).view(rows.shape)


@cache
def _rotation(size: int) -> Tensor:
    return torch.tensor(hadamard(size) / size**0.5, dtype=torch.float32)


def speed_up(network: Any, precision: Precision) -> None:
    """Swaps the layers of attention and feed-forward blocks, and moves the network to the device."""
    replacement = {"bf16": Bf16Linear, "int8": Int8Linear}.get(precision)
    if precision == "fp32" and best_device() == "cpu" and has_onednn():
        replacement = OneDnnLinear
    # Heads stay as they are: they lie outside the stack of layers, and their error would go straight into scores.
    stacks = [module for module in network.modules() if isinstance(module, nn.ModuleList)]
    parents = [parent for stack in stacks for parent in stack.modules()]
    parents = [parent for parent in parents if any(type(c) in (nn.Linear, Conv1D) for c in parent.children())]
    for parent in parents if replacement else []:
        for name, layer in parent.named_children():
            if replacement and type(layer) in (nn.Linear, Conv1D):
                weight = layer.weight.data.T if type(layer) is Conv1D else layer.weight.data
                setattr(parent, name, replacement(weight, None if layer.bias is None else layer.bias.data))
    network.to(best_device(), torch.float32)
