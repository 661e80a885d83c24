"""Quicker linear layers. Only their products change format: all else in a network stays in fp32."""

from functools import cache
from typing import Any

import torch
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from ablate.models.local.hardware import Precision, best_device, has_onednn, suits_blas
from ablate.models.local.packed import can_pack

_ROTATION_SIZE = 64
_ROWS_AT_ONCE = 128  # few enough to stay in the processor's cache
_ZERO = 128  # among unsigned bytes
_POINTWISE = ([1, 1], [0, 0], [1, 1], 1)  # stride, padding, dilation, groups
_PLAIN_OUTPUT: tuple[Any, ...] = (1.0, 0, torch.float32, "none", [], "")  # unscaled fp32, with no activation


class OneDnnLinear(nn.Linear):  # type: ignore[misc]
    """fp32. torch's default library, MKL, leaves much of an AMD processor idle."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__(weight.shape[1], weight.shape[0], device="meta")
        self.weight = nn.Parameter(weight.contiguous(), requires_grad=False)
        self.bias = None if bias is None else nn.Parameter(bias, requires_grad=False)

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")


class BlasLinear(OneDnnLinear):
    """fp32 through numpy, whose kernels come nearer than oneDNN's to what an AVX2 core can do."""

    def forward(self, inputs: Tensor) -> Tensor:
        rows = inputs.detach().reshape(-1, self.in_features).numpy()
        outputs = torch.from_numpy(rows @ self.weight.numpy().T).view(*inputs.shape[:-1], -1)
        return outputs if self.bias is None else outputs.add_(self.bias)


class CompactLinear(nn.Module):  # type: ignore[misc]
    """fp32 in half of a GPU's memory: most weights were published in bf16, and lose nothing if kept so."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        narrow = weight.bfloat16()
        self._weight = (narrow if narrow.float().equal(weight) else weight).to(best_device())
        self.bias = None if bias is None else bias.to(best_device())

    @property
    def weight(self) -> Tensor:
        return self._weight.float()

    def forward(self, inputs: Tensor) -> Tensor:
        return nn.functional.linear(inputs, self.weight, self.bias)


class _SmallLinear(nn.Module):  # type: ignore[misc]
    """Its weights are no parameter, so they keep their format when the network is cast to fp32."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._weight = weight.to(best_device())
        self._bias = None if bias is None else bias.to(best_device(), torch.float32)
        self.weight = torch.empty(0)  # T5 casts its activations to the type of this attribute


class Bf16Linear(_SmallLinear):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__(weight.bfloat16().contiguous(), bias)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = nn.functional.linear(inputs.bfloat16(), self._weight).float()
        return outputs if self._bias is None else outputs.add_(self._bias)


class Int8Linear(_SmallLinear):
    """A scale for each output channel and for each token, so that no token's range affects another's.

    A few channels of a language model's activations are far larger than the rest and would take up the whole
    range. Rotating inputs and weights alike spreads them out and leaves the product as it was (QuaRot,
    Ashkboos et al. 2024).
    """

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        kernel = torch.empty(*weight.shape, 1, 1, dtype=torch.int8)
        scales = torch.empty(len(weight))
        for start in range(0, len(weight), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            rotated = _rotate(weight[rows].float())
            # Seven bits: AVX2 adds pairs of products in 16 bits, which eight would overflow.
            scale = _largest(rotated) / 63
            kernel[rows, :, 0, 0], scales[rows] = rotated.div_(scale).round_(), scale[:, 0]
        usual_input = [1, weight.shape[1], 1, 64]
        super().__init__(
            torch.ops.onednn.qconv_prepack(kernel, scales, 1.0, _ZERO, *_POINTWISE, usual_input), bias
        )
        self._scales = scales
        self._zeros = torch.zeros(len(scales), dtype=torch.long)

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


def speed_up(network: Any, precision: Precision) -> None:
    """Swaps the layers of attention and feed-forward blocks, and moves the network to the device."""
    replacement = {"fp32": _fp32_linear(network), "bf16": Bf16Linear, "int8": Int8Linear}[precision]
    if replacement is BlasLinear:
        _leave_the_cores_to_blas(network)
    if replacement:
        for parent, name in _inner_layers(network):
            layer = getattr(parent, name)
            weight = layer.weight.data.T if type(layer) is Conv1D else layer.weight.data
            setattr(parent, name, replacement(weight, None if layer.bias is None else layer.bias.data))
    network.to(best_device(), torch.float32)


def _fp32_linear(network: Any) -> type[nn.Module] | None:
    if best_device() != "cpu":
        return CompactLinear
    if suits_blas() and can_pack(network.config):  # an encoder's smaller products gain nothing
        return BlasLinear
    return OneDnnLinear if has_onednn() else None


def _leave_the_cores_to_blas(network: Any) -> None:
    """Idle threads of torch and of numpy both spin, so torch keeps to one while the blocks run."""
    threads: list[int] = []

    def enter(*_: Any) -> None:
        threads.append(torch.get_num_threads())
        torch.set_num_threads(1)

    def leave(*_: Any) -> None:
        torch.set_num_threads(threads.pop())

    network.base_model.register_forward_pre_hook(enter)
    network.base_model.register_forward_hook(leave, always_call=True)


def _inner_layers(network: Any) -> set[tuple[Any, str]]:
    """Heads lie outside the stack of blocks and stay as they are: their error would go into scores."""
    return {
        (parent, name)
        for stack in network.modules()
        if isinstance(stack, nn.ModuleList)
        for parent in stack.modules()
        for name, layer in parent.named_children()
        if type(layer) in (nn.Linear, Conv1D)
    }
