"""A linear layer in 8-bit integers, on torch's private oneDNN operators: about twice as quick as fp32."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn

from ablate.models.local.memory import page_out

_ROTATION_SIZE = 64
_ROWS_AT_ONCE = 128  # few enough to stay in the processor's cache
_ZERO = 128  # among unsigned bytes
_POINTWISE = ([1, 1], [0, 0], [1, 1], 1)  # stride, padding, dilation, groups
_PLAIN_OUTPUT: tuple[Any, ...] = (1.0, 0, torch.float32, "none", [], "")  # unscaled fp32, with no activation


class Int8Linear(nn.Module):  # type: ignore[misc]
    """A scale for each output channel and for each token, so that no token's range affects another's.

    A few channels of a language model's activations are far larger than the rest and would take up the whole
    range. Rotating inputs and weights alike spreads them out and leaves the product as it was (QuaRot,
    Ashkboos et al. 2024).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        kernel = torch.empty(*weight.shape, 1, 1, dtype=torch.int8)
        scales = torch.empty(len(weight))
        for start in range(0, len(weight), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            rotated = _rotate(weight[rows].float())
            # Seven bits: AVX2 adds pairs of products in 16 bits, which eight would overflow.
            scale = _largest(rotated) / 63
            kernel[rows, :, 0, 0], scales[rows] = rotated.div_(scale).round_(), scale[:, 0]
        usual_input = [1, weight.shape[1], 1, 64]
        self._weight = torch.ops.onednn.qconv_prepack(kernel, scales, 1.0, _ZERO, *_POINTWISE, usual_input)
        self._bias = None if bias is None else bias.float()
        self.weight = torch.empty(0)  # T5 casts its activations to the type of this attribute
        self._scales = scales
        self._zeros = torch.zeros(len(scales), dtype=torch.long)
        page_out(weight)

    def forward(self, inputs: Tensor) -> Tensor:
        rotated = _rotate(inputs)
        scales = _largest(rotated) / 127
        whole = rotated.div_(scales).add_(_ZERO + 0.5).to(torch.uint8)
        # As a 1x1 convolution: oneDNN's matrix product packs the weights again at each call, which for the
        # few rows of a late decoding step takes several times as long as the arithmetic.
        image = whole.view(1, 1, -1, whole.shape[-1]).permute(0, 3, 1, 2)
        weights = (self._weight, self._scales, self._zeros, None)
        outputs = torch.ops.onednn.qconv_pointwise(image, 1.0, _ZERO, *weights, *_POINTWISE, *_PLAIN_OUTPUT)
        outputs = outputs.permute(0, 2, 3, 1).reshape(*inputs.shape[:-1], -1).mul_(scales)
        return outputs if self._bias is None else outputs.add_(self._bias)


def _largest(rows: Tensor) -> Tensor:
    return torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-20)


def _rotate(rows: Tensor) -> Tensor:
    width = rows.shape[-1]
    size = min(_ROTATION_SIZE, width & -width)
    return (rows.reshape(-1, size) @ _rotation(size)).view(rows.shape)


@cache
def _rotation(size: int) -> Tensor:
    """The orthonormal Hadamard matrix."""
    if size == 1:
        return torch.ones(1, 1)
    return torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5, _rotation(size // 2))
