import pytest
import torch

from ablate.models.local.hardware import best_device, has_int8
from ablate.models.local.linear import CompactLinear, Int8Linear


def noise(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(len(shape)))


@pytest.mark.parametrize("published_as", [torch.float32, torch.bfloat16])
def test_compact_weights_lose_nothing(published_as):
    weight, inputs = noise(8, 16).to(published_as).float(), noise(1, 3, 16)
    layer = CompactLinear(weight, noise(8)).to(torch.float32)
    assert layer._weight.dtype == published_as
    assert torch.allclose(layer(inputs.to(best_device())).cpu(), inputs @ weight.T + noise(8), atol=1e-5)


@pytest.mark.skipif(not has_int8(), reason="int8 needs an x86 processor")
def test_int8_bears_an_outlying_channel_and_an_outlying_neighbour():
    weight, inputs = noise(200, 256), noise(1, 4, 256)
    weight[:, 5] = 0
    inputs[..., 5] = 60
    inputs[0, 3] *= 1000
    layer = Int8Linear(weight, None)
    exact = inputs[0, :3] @ weight.T
    assert (layer(inputs)[0, :3] - exact).norm() < 0.08 * exact.norm()
    assert torch.allclose(layer(inputs)[0, :3], layer(inputs[:, :3])[0], atol=1e-4)
