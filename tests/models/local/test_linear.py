import pytest
import torch
from transformers import LlamaConfig, LlamaForCausalLM

from ablate.models.local import linear
from ablate.models.local.hardware import best_device, has_int8
from ablate.models.local.linear import BlasLinear, CompactLinear, Int8Linear


def noise(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(len(shape)))


@pytest.mark.parametrize("published_as", [torch.float32, torch.bfloat16])
def test_compact_weights_lose_nothing(published_as):
    weight, inputs = noise(8, 16).to(published_as).float(), noise(1, 3, 16)
    layer = CompactLinear(weight, noise(8)).to(torch.float32)
    assert layer._weight.dtype == published_as
    assert torch.allclose(layer(inputs.to(best_device())).cpu(), inputs @ weight.T + noise(8), atol=1e-5)


def test_numpys_product_equals_torchs():
    weight, inputs = noise(8, 16), noise(2, 3, 16).transpose(0, 1)
    assert torch.allclose(BlasLinear(weight, noise(8))(inputs), inputs @ weight.T + noise(8), atol=1e-5)


@pytest.mark.skipif(best_device() != "cpu", reason="numpy runs on the processor")
def test_torch_gets_its_threads_back_after_a_pass_even_if_it_fails(monkeypatch):
    monkeypatch.setattr(linear, "suits_blas", lambda: True)
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    network = LlamaForCausalLM(LlamaConfig(vocab_size=4, **sizes)).requires_grad_(False)
    linear.speed_up(network, "fp32")
    before, during = torch.get_num_threads(), []
    network.model.norm.register_forward_hook(lambda *_: during.append(torch.get_num_threads()))
    network(torch.tensor([[3]]))
    with pytest.raises(IndexError):
        network(torch.tensor([[4]]))
    assert (during, torch.get_num_threads()) == ([1], before)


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
