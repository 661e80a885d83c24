"""Puts a loaded network into a number format.

Only the matrices in its stack of blocks change. The sums between blocks and the head stay in fp32, since
rounding there would go straight into scores.
"""

from collections.abc import Callable
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.parametrize import register_parametrization
lazy from accelerate import init_empty_weights
lazy from transformers.pytorch_utils import Conv1D

from ablate.models.local.hardware import Precision, best_device, has_onednn
from ablate.models.local.int8 import Int8Linear
from ablate.models.local.memory import release_memory

_WIDENED_AT_ONCE = 2**21  # weights: few enough that their memory is reused, and not asked of the system anew


def set_format(network: Any, precision: Precision) -> None:
    if getattr(network, "is_quantized", False):
        return  # its layers know their own format, and a cast would drop their scales
    blocks = [block for stack in network.modules() if isinstance(stack, nn.ModuleList) for block in stack]
    if precision == "int8":
        _swap_layers(blocks, Int8Linear)
        network.float()
        release_memory()
        return
    if precision == "fp32":
        _restore_buffers(network)
    matrices = {id(weights) for block in blocks for weights in block.parameters() if weights.dim() > 1}
    for tensor in chain(network.parameters(), network.buffers()):
        if tensor.is_floating_point() and id(tensor) not in matrices:
            tensor.data = tensor.data.float()
    if precision == "bf16":
        for block in blocks:
            block.forward = torch.autocast(best_device(), torch.bfloat16)(block.forward)
        return
    if best_device() == "cpu" and has_onednn():
        _swap_layers(blocks, OneDnnLinear)
    for module in list(network.modules()):
        for name, weights in list(module.named_parameters(recurse=False)):
            if weights.is_floating_point() and weights.dtype != torch.float32:
                register_parametrization(module, name, _Widen(), unsafe=True)


class _Widen(nn.Module):  # type: ignore[misc]
    """Weights that were published in 16 bits stay so, and become fp32 only while they are used."""

    def forward(self, weights: Tensor) -> Tensor:
        return weights.float()


class OneDnnLinear(nn.Module):  # type: ignore[misc]
    """fp32. torch's default library, MKL, leaves half of an AMD processor with AVX-512 idle."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._weight = weight.contiguous()
        self.bias = bias

    @property
    def weight(self) -> Tensor:
        return self._weight.float()

    def forward(self, inputs: Tensor) -> Tensor:
        height, width = self._weight.shape
        rows = height if self._weight.dtype == torch.float32 else max(_WIDENED_AT_ONCE // width, 256)
        parts = [
            torch.ops.mkldnn._linear_pointwise(inputs, part.float(), None, "none", [], "")
            for part in self._weight.split(rows)
        ]
        outputs = torch.cat(parts, -1) if len(parts) > 1 else parts[0]
        return outputs if self.bias is None else outputs.add_(self.bias)


def _swap_layers(blocks: list[Any], replacement: Callable[[Tensor, Tensor | None], nn.Module]) -> None:
    for parent in [module for block in blocks for module in block.modules() if any(module.children())]:
        for name in [name for name, layer in parent.named_children() if type(layer) in (nn.Linear, Conv1D)]:
            layer = getattr(parent, name)
            weight = layer.weight.data.T if type(layer) is Conv1D else layer.weight.data
            setattr(parent, name, replacement(weight, None if layer.bias is None else layer.bias.data))


def _restore_buffers(network: Any) -> None:
    """Constants such as Gemma's embedding scale were rounded to the format that the weights loaded in."""
    stored = network.state_dict().keys()
    halves = (torch.bfloat16, torch.float16)
    rounded = {n: each for n, each in network.named_buffers() if each.dtype in halves and n not in stored}
    if rounded:
        with init_empty_weights(include_buffers=False):
            exact = type(network)(network.config)
        for name, buffer in rounded.items():
            buffer.data = exact.get_buffer(name).to(buffer.device)
