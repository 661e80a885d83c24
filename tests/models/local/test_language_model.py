import weakref
from dataclasses import replace

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from ablate.models.local import hardware, language_model, packed
from ablate.models.local.hardware import has_int8
from ablate.models.protocols import ChoiceRequest, GenerateRequest, TextRequest
from tests.models.local import tiny
from tests.models.local.tiny import LIMIT, SENTENCES, in_order, open_folder, save, user

CAUSAL = [family for family in tiny.CONFIGS if family not in ("t5", "bert")]
UNPACKED = ["gemma2", "mamba", "qwen3_5", "lfm2", "bloom"]
PROMPTS = [
    f"Read. {a} {b} {end}" for a in SENTENCES[:3] for b in SENTENCES[:2] for end in ("Who?", "Why not?")
]


@pytest.fixture(autouse=True)
def small_passes(monkeypatch):
    """So that these few prompts take several passes, and slots change hands."""
    monkeypatch.setattr(packed, "tokens_per_pass", lambda: 80)
    monkeypatch.setattr(language_model, "_PROMPTS_AT_ONCE", 8)
    monkeypatch.setattr(language_model, "_LOGIT_ROWS", 9)
    monkeypatch.setattr(language_model, "_LEAST_LETTER_MASS", 0)  # random models give letters little


def plain_prompt(tokenizer, model, text):
    if model.config.is_encoder_decoder:
        return tokenizer(text, return_tensors="pt")["input_ids"]
    return tiny.plain_prompt(tokenizer, text)


def reader_of(backend, precision="fp32"):
    with backend._running(precision) as reader:
        return reader


def count_tokens_read(backend):
    counts = []
    network = reader_of(backend).network
    hook = network.get_input_embeddings().register_forward_pre_hook(
        lambda _, ids: counts.append(ids[0].numel())
    )
    return counts, hook


@pytest.mark.parametrize("family", [*CAUSAL, "t5"])
def test_choices_equal_a_plain_forward_pass(saved, family):
    folder, model = saved(family)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    answers = in_order(
        open_folder(folder).choose([ChoiceRequest(user(text), ("A", "B")) for text in PROMPTS])
    )
    start = {"decoder_input_ids": torch.tensor([[0]])} if family == "t5" else {}
    for text, answer in zip(PROMPTS, answers, strict=True):
        expected = tiny.plain_shares(model, tokenizer, plain_prompt(tokenizer, model, text), **start)
        assert answer.probabilities == pytest.approx(expected, abs=1e-4)
    assert len({round(answer.probabilities["A"], 3) for answer in answers}) > 1


@pytest.mark.parametrize("family", ["llama", "gemma3", "granite", "qwen3"])
def test_a_family_published_in_bf16_with_its_own_chat_format_scores_as_in_plain_fp32(tmp_path, family):
    tokenizer = tiny.chat_tokenizer(family)
    model = save(family, tmp_path, dtype=torch.bfloat16, vocabulary=tokenizer)
    backend = open_folder(tmp_path)
    answers = in_order(backend.choose([ChoiceRequest(user(text), ("A", "B")) for text in PROMPTS]))
    for text, answer in zip(PROMPTS, answers, strict=True):
        expected = tiny.plain_shares(model, tokenizer, tiny.plain_prompt(tokenizer, text))
        assert answer.probabilities == pytest.approx(expected, abs=1e-5)
    assert "thinks" not in backend.identity


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
@pytest.mark.parametrize("family", CAUSAL)
def test_prefixes_are_shared_wherever_that_is_right(saved, family, precision):
    reader = reader_of(open_folder(saved(family)[0], precision), precision)
    assert isinstance(reader, packed.PackedReader) == (family not in UNPACKED)


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_a_model_that_mixes_tokens_outside_attention_is_found_out(tmp_path, monkeypatch, precision):
    from transformers.models.llama.modeling_llama import LlamaMLP

    save("llama", tmp_path)
    forward = LlamaMLP.forward
    monkeypatch.setattr(LlamaMLP, "forward", lambda self, states: forward(self, states.cumsum(1)))
    assert not isinstance(reader_of(open_folder(tmp_path, precision), precision), packed.PackedReader)


@pytest.mark.parametrize("family", CAUSAL)
def test_likelihoods_equal_a_plain_forward_pass_after_one_start_token(saved, family):
    folder, model = saved(family)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    texts = [*PROMPTS[:5], "Read.", "A"]
    answers = in_order(open_folder(folder).likelihood([TextRequest(text) for text in texts]))
    for text, answer in zip(texts, answers, strict=True):
        tokens = torch.tensor([1, *tokenizer.encode(text, add_special_tokens=False)])
        expected = model(tokens[None]).logits[0, :-1].log_softmax(-1).gather(1, tokens[1:, None])[:, 0]
        assert answer.values == pytest.approx(expected.tolist(), abs=1e-4)


@pytest.mark.parametrize("family", ["llama", "mistral", "gpt2", "gpt_oss", "gemma2", "mamba", "t5"])
def test_replies_equal_plain_greedy_decoding_whatever_the_draft(saved, family):
    folder, model = saved(family)
    tokenizer = AutoTokenizer.from_pretrained(folder)
    expected = []
    for text in PROMPTS[:4]:
        prompt = plain_prompt(tokenizer, model, text)
        output = model.generate(prompt, attention_mask=torch.ones_like(prompt), max_new_tokens=10)[0]
        reply = output[1 if family == "t5" else prompt.shape[1] :]
        expected.append(tokenizer.decode(reply, skip_special_tokens=True))
    backend = open_folder(folder)
    for drafts in ([""] * 4, expected, [text[:4] + " the dog" + text[4:] for text in expected], PROMPTS[:4]):
        requests = [
            GenerateRequest(user(text), 10, draft=d) for text, d in zip(PROMPTS, drafts, strict=False)
        ]
        assert [answer.text for answer in in_order(backend.generate(requests))] == [*map(str.strip, expected)]


def test_a_shared_prefix_is_read_once_and_outlasts_other_calls(saved):
    backend = open_folder(saved("llama")[0])
    opening = " ".join(SENTENCES * 2)
    counts, hook = count_tokens_read(backend)
    with hook:
        first = in_order(backend.generate([GenerateRequest(user(f"{opening} {end}"), 1) for end in "ABC"]))
        assert first[0].input_tokens < sum(counts) < 1.5 * first[0].input_tokens
        list(backend.likelihood([TextRequest(f"{n} {text}") for n, text in enumerate(PROMPTS)]))
        counts.clear()
        list(backend.generate([GenerateRequest(user(f"{opening} D"), 1)]))
        assert sum(counts) < first[0].input_tokens / 4


def test_a_model_that_shares_no_prefixes_still_reads_each_token_of_its_reply_once(saved):
    backend = open_folder(saved("gemma2")[0])
    counts, hook = count_tokens_read(backend)
    with hook:
        (answer,) = in_order(backend.generate([GenerateRequest(user(PROMPTS[0]), 5)]))
    assert counts == [answer.input_tokens, 1, 1, 1, 1, 1]


def test_answers_come_before_all_is_read(saved):
    backend = open_folder(saved("llama")[0])
    counts, hook = count_tokens_read(backend)
    with hook:
        answers = backend.choose([ChoiceRequest(user(text), ("A", "B")) for text in PROMPTS])
        next(answers)
        assert len(counts) == 1
        list(answers)
        assert len(counts) > 2


def test_an_interrupted_pass_spoils_no_later_answer(saved):
    backend = open_folder(saved("llama")[0])
    requests = [ChoiceRequest(user(PROMPTS[0]), ("A", "B"))]

    def interrupt(*_):
        raise KeyboardInterrupt

    network = reader_of(backend).network
    with network.model.layers[1].register_forward_pre_hook(interrupt), pytest.raises(KeyboardInterrupt):
        list(backend.choose(requests))
    (answer,), (again,) = (
        in_order(each.choose(requests)) for each in (backend, open_folder(saved("llama")[0]))
    )
    assert answer.probabilities == pytest.approx(again.probabilities, abs=1e-6)


@pytest.mark.parametrize("family", ["llama", "gpt2", "t5"])
def test_too_long_input_is_refused_and_the_rest_answered(saved, family):
    backend = open_folder(saved(family)[0])
    texts = ["dog " * LIMIT, "dog"]
    calls = [
        backend.choose([ChoiceRequest(user(text), ("A", "B")) for text in texts]),
        backend.generate([GenerateRequest(user(text), 2) for text in texts]),
    ]
    if family != "t5":
        calls.append(backend.likelihood([TextRequest(text) for text in texts]))
    for call in calls:
        assert [answer.problem == "too_long" for answer in in_order(call)] == [True, False]


def test_a_reply_stops_at_the_end_of_the_context(saved):
    (answer,) = in_order(open_folder(saved("gpt2")[0]).generate([GenerateRequest(user(" dog" * 225), 99)]))
    assert answer.problem == "cut_off"
    assert answer.input_tokens + answer.output_tokens == LIMIT


def test_sampling_follows_the_seed_and_not_the_batch(saved):
    def sample(requests, seed):
        backend = open_folder(saved("llama")[0], temperature=1.0, seed=seed)
        return [answer.text for answer in in_order(backend.generate(requests))]

    requests = [GenerateRequest(user(text), 6) for text in PROMPTS[:3]]
    together = sample(requests, 1)
    assert sample([replace(requests[2], draft=together[2])], 1) == together[2:]
    assert sample(requests, 2) != together


@pytest.mark.parametrize(
    ("family", "precision", "tolerance"),
    [(family, "bf16", 0.03) for family in [*CAUSAL, "t5"]]
    + [(family, "int8", 0.08) for family in [*hardware.INT8_FAMILIES, "t5"]],
)
def test_smaller_formats_come_close(saved, family, precision, tolerance):
    if precision == "int8" and not has_int8():
        pytest.skip("int8 needs an x86 processor")
    requests = [ChoiceRequest(user(text), ("A", "B")) for text in PROMPTS[:4]]
    exact, rough = (
        [
            answer.probabilities["A"]
            for answer in in_order(open_folder(saved(family)[0], each).choose(requests))
        ]
        for each in ("fp32", precision)
    )
    assert rough == pytest.approx(exact, abs=tolerance)
    assert rough != exact


@pytest.mark.parametrize("family", ["llama", "gemma3", "granite", "qwen3"])
def test_default_bf16_scores_stay_close_to_plain_transformers_in_bf16(tmp_path, monkeypatch, family):
    monkeypatch.setattr(hardware, "has_bf16", lambda: True)
    tokenizer = tiny.chat_tokenizer(family)
    save(family, tmp_path, dtype=torch.bfloat16, vocabulary=tokenizer)
    model = AutoModelForCausalLM.from_pretrained(tmp_path).requires_grad_(False)
    backend = open_folder(tmp_path, "auto")
    assert (backend.identity["precision"], model.dtype) == ("bf16", torch.bfloat16)
    answers = in_order(backend.choose([ChoiceRequest(user(text), ("A", "B")) for text in PROMPTS]))
    for text, answer in zip(PROMPTS, answers, strict=True):
        expected = tiny.plain_shares(model, tokenizer, tiny.plain_prompt(tokenizer, text))
        assert answer.probabilities == pytest.approx(expected, abs=0.03)


def test_a_model_published_in_fp32_scores_in_it_even_after_rewriting(saved):
    backend = open_folder(saved("llama")[0], "auto")
    list(backend.generate([GenerateRequest(user(PROMPTS[0]), 2)]))
    requests = [ChoiceRequest(user(PROMPTS[0]), ("A", "B"))]
    (answer,), (again,) = (
        in_order(each.choose(requests)) for each in (backend, open_folder(saved("llama")[0]))
    )
    assert answer.probabilities == pytest.approx(again.probabilities, abs=1e-6)
    assert list(backend._held) == ["fp32"]


def test_back_ends_with_other_settings_share_one_network(saved):
    folder, _ = saved("llama")
    judge, rewriter = open_folder(folder), open_folder(folder, temperature=0.5, name="rewriter")
    assert reader_of(judge) is reader_of(rewriter)


@pytest.mark.parametrize(
    ("bf16", "int8", "expected"), [(True, True, "bf16"), (False, True, "int8"), (False, False, "fp32")]
)
def test_the_fastest_format_shares_its_answers_with_the_same_format_by_name(
    saved, monkeypatch, bf16, int8, expected
):
    monkeypatch.setattr(hardware, "has_bf16", lambda: bf16)
    monkeypatch.setattr(hardware, "has_int8", lambda: int8)
    folder, _ = saved("llama")
    assert open_folder(folder, "fastest").identity == open_folder(folder, expected).identity
    assert open_folder(saved("bert")[0], "fastest").identity["precision"] == ("bf16" if bf16 else "fp32")


def test_unloading_frees_the_network_and_the_next_request_loads_it_again(tmp_path):
    save("llama", tmp_path)
    backend = open_folder(tmp_path, "fastest")
    requests = [ChoiceRequest(user(PROMPTS[0]), ("A", "B"))]
    before = in_order(backend.choose(requests))
    network = weakref.ref(reader_of(backend, backend.identity["precision"]).network)
    backend.unload()
    assert network() is None
    assert in_order(backend.choose(requests)) == before
