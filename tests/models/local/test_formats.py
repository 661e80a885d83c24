import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM

from ablate.errors import InputError
from ablate.models.cache import Cache, answer_key
from ablate.models.local import formats, hardware
from ablate.models.local.hardware import best_device, has_int8
from ablate.models.local.int8 import Int8Linear
from ablate.models.model import Model
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest, TextRequest
from tests.models.local import tiny
from tests.models.local.tiny import SENTENCES, edit_config, in_order, open_folder, user


def noise(*shape):
    return torch.randn(*shape, generator=torch.Generator().manual_seed(len(shape)))


def assert_plain_likelihoods(backend, model, tolerance=1e-4):
    for text, answer in zip(
        SENTENCES, in_order(backend.likelihood([*map(TextRequest, SENTENCES)])), strict=True
    ):
        tokens = torch.tensor(tiny.tokenizer().encode(text))
        expected = model(tokens[None]).logits[0, :-1].log_softmax(-1).gather(1, tokens[1:, None])[:, 0]
        assert answer.values == pytest.approx(expected.tolist(), abs=tolerance)


@pytest.mark.parametrize("onednn", [False, hardware.has_onednn()])
@pytest.mark.parametrize("family", ["llama", "gpt2", "gpt_oss", "mamba"])
def test_weights_published_in_bf16_stay_that_small_and_score_as_in_fp32(
    tmp_path, monkeypatch, family, onednn
):
    monkeypatch.setattr(formats, "has_onednn", lambda: onednn)
    model = tiny.save(family, tmp_path, dtype=torch.bfloat16)
    backend = open_folder(tmp_path)
    assert_plain_likelihoods(backend, model)
    with backend._running("fp32") as reader:
        stack = next(each for each in reader.network.modules() if isinstance(each, torch.nn.ModuleList))
    held = [*stack.parameters(), *(layer._weight for layer in stack.modules() if hasattr(layer, "_weight"))]
    assert sum(weights.nbytes for weights in held) < 2.2 * sum(weights.numel() for weights in held)


@pytest.mark.skipif(not hardware.has_onednn(), reason="oneDNN needs an x86 processor")
def test_a_large_layer_is_widened_in_parts(monkeypatch):
    monkeypatch.setattr(formats, "_WIDENED_AT_ONCE", 1)
    weight, inputs = noise(600, 16).bfloat16(), noise(2, 3, 16).transpose(0, 1)
    expected = inputs @ weight.float().T + noise(600)
    assert torch.allclose(formats.OneDnnLinear(weight, noise(600))(inputs), expected, atol=1e-5)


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


@pytest.mark.skipif(best_device() != "cpu", reason="a GPU needs FP8 kernels from the hub")
def test_an_fp8_checkpoint_keeps_its_scales(tmp_path):
    model = tiny.save("qwen3", tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    for name in [name for name in weights if name.endswith("proj.weight")]:
        scale = weights[name].abs().max() / 448
        weights[name] = (weights[name] / scale).to(torch.float8_e4m3fn)
        weights[f"{name}_scale_inv"] = scale.expand(*(size // 16 for size in weights[name].shape)).clone()
        model.get_parameter(name).copy_(weights[name].float() * scale)
    save_file(weights, tmp_path / "model.safetensors")
    edit_config(tmp_path, quantization_config={"quant_method": "fp8", "weight_block_size": [16, 16]})
    backend = open_folder(tmp_path, "auto")
    assert_plain_likelihoods(backend, model)
    assert backend.identity["quantization"] == "fp8"


@pytest.mark.skipif(best_device() != "cpu", reason="a GPU needs MXFP4 kernels from the hub")
def test_an_mxfp4_checkpoint_scores_as_in_plain_transformers(tmp_path):
    tiny.save("gpt_oss", tmp_path, dtype=torch.bfloat16)
    weights = load_file(tmp_path / "model.safetensors")
    for name in [name for name in weights if "experts" in name and name.endswith("proj")]:
        experts, inputs, outputs = weights.pop(name).shape
        weights[f"{name}_blocks"] = torch.randint(
            256, (experts, outputs, inputs // 32, 16), dtype=torch.uint8
        )
        weights[f"{name}_scales"] = torch.full((experts, outputs, inputs // 32), 123, dtype=torch.uint8)
    save_file(weights, tmp_path / "model.safetensors")
    edit_config(tmp_path, quantization_config={"quant_method": "mxfp4"})
    model = AutoModelForCausalLM.from_pretrained(tmp_path).float().requires_grad_(False)
    assert_plain_likelihoods(open_folder(tmp_path), model)


def test_a_quantisation_whose_library_is_missing_is_refused(tmp_path):
    tiny.save("llama", tmp_path)
    edit_config(tmp_path, quantization_config={"quant_method": "gptq", "bits": 4})
    with pytest.raises(InputError, match="pip install"):
        list(open_folder(tmp_path, "auto").likelihood([TextRequest("Ben left.")]))


@pytest.mark.parametrize(
    ("published", "bf16", "expected"),
    [(torch.bfloat16, True, "bf16"), (torch.bfloat16, False, "fp32"), (torch.float32, True, "fp32")],
)
def test_scores_are_in_bf16_where_model_and_hardware_have_it(
    tmp_path, monkeypatch, published, bf16, expected
):
    monkeypatch.setattr(hardware, "has_bf16", lambda: bf16)
    tiny.save("llama", tmp_path, dtype=published)
    assert open_folder(tmp_path, "auto").identity["precision"] == expected


def test_stored_answers_are_found_in_the_format_that_gave_them_and_no_other(tmp_path, monkeypatch):
    monkeypatch.setattr(hardware, "has_bf16", lambda: True)
    tiny.save("llama", tmp_path, dtype=torch.bfloat16)
    requests = {
        "choose": ChoiceRequest(user("Ben?"), ("A", "B")),
        "generate": GenerateRequest(user("Ben"), 2),
    }
    stored = {"model": f"hf:{tmp_path}", "revision": open_folder(tmp_path).identity["revision"], "method": 1}
    stored |= {"precision": "fp32", "writing_precision": "bf16"}
    cache = Cache()
    for ability, request in requests.items():
        cache.put(answer_key(stored, ability, request), Answer(input_tokens=7))
    for precision, expected in (("auto", ["generate"]), ("fp32", ["choose"])):
        model = Model("tiny", open_folder(tmp_path, precision), cache)
        assert [
            ability for ability in requests if not model.uncached(ability, [requests[ability]])
        ] == expected
        assert model.ask(expected[0], [requests[expected[0]]], "") == [Answer(input_tokens=7)]
