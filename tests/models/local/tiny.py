"""Tiny random models of real families, saved as users' folders are."""

import json
from copy import deepcopy

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from ablate.models.pool import open_local
from ablate.models.protocols import Message
from ablate.models.settings import ModelSettings
from ablate.progress import SILENT

SENTENCES = [
    "Ada very quickly carried the soup to the porch.",
    "The dog was so wet that it soaked some towels.",
    "Ben waited for ten minutes and then left.",
    "Which one is longer? A or B or C or D",
]
TEMPLATE = (
    "{{ bos_token }}{% for m in messages %}<turn>{{ m.role }}\n{{ m.content }}</s>{% endfor %}"
    "{% if add_generation_prompt %}<turn>assistant\n{% endif %}"
)
# Each family's way of marking turns: its control tokens, a turn, and what comes before a reply.
_CHATML = ("<|im_start|> <|im_end|> <think> </think>", "<|im_start|>ROLE\nTEXT<|im_end|>\n")
CHATS = {
    "llama": (
        "<|start_header_id|> <|end_header_id|> <|eot_id|>",
        "<|start_header_id|>ROLE<|end_header_id|>\n\nTEXT<|eot_id|>",
        "<|start_header_id|>assistant<|end_header_id|>\n\n",
    ),
    "gemma3": (
        "<start_of_turn> <end_of_turn>",
        "<start_of_turn>ROLE\nTEXT<end_of_turn>\n",
        "<start_of_turn>model\n",
    ),
    "granite": (
        "<|start_of_role|> <|end_of_role|> <|end_of_text|>",
        "{% if thinking %}Use <think></think>.{% endif %}"
        "<|start_of_role|>ROLE<|end_of_role|>TEXT<|end_of_text|>",
        "<|start_of_role|>assistant<|end_of_role|>",
    ),
    "qwen3": (
        *_CHATML,
        "<|im_start|>assistant\n{% if enable_thinking is false %}<think>\n\n</think>\n\n{% endif %}",
    ),
    "opens thinking": (*_CHATML, "<|im_start|>assistant\n<think>\n"),
    "may think": (*_CHATML, "<|im_start|>assistant\n"),
    "gpt_oss": (
        "<|start|> <|end|> <|channel|> <|message|>",
        "<|start|>ROLE{% if m.role == 'assistant' %}<|channel|>final{% endif %}<|message|>TEXT<|end|>",
        "<|start|>assistant",
    ),
}
LIMIT = 256
_SIZES = {
    "hidden_size": 32,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "max_position_embeddings": LIMIT,
    "initializer_range": 0.2,
}
_LLAMA = _SIZES | {"intermediate_size": 64, "num_key_value_heads": 2, "head_dim": 8}
_MIXED_WINDOWS = {"sliding_window": 7, "layer_types": ["sliding_attention", "full_attention"]}
_EXPERTS = {"num_local_experts": 4, "num_experts_per_tok": 2}
_EYES = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
_EYES |= {"image_size": 16, "patch_size": 8}
_THREE_AXES = {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 1, 1]}
CONFIGS = {
    "granite": _LLAMA | {"logits_scaling": 2.0, "embedding_multiplier": 3.0, "attention_multiplier": 0.2},
    "gpt_oss": _LLAMA | _MIXED_WINDOWS | _EXPERTS,
    "qwen3_moe": _LLAMA | {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32},
    "gemma3": {"text_config": _LLAMA | _MIXED_WINDOWS, "vision_config": _EYES, "mm_tokens_per_image": 4},
    "mistral3": {"text_config": _LLAMA | {"sliding_window": None}, "vision_config": _EYES},
    "qwen3_vl": {
        "text_config": _LLAMA | {"rope_parameters": _THREE_AXES},
        "vision_config": {"depth": 1, "hidden_size": 16, "num_heads": 2, "deepstack_visual_indexes": []},
    },
    "qwen3_5": {
        "text_config": _LLAMA
        | {"layer_types": ["linear_attention", "full_attention"], "linear_num_key_heads": 2}
        | {"linear_num_value_heads": 2, "linear_key_head_dim": 8, "linear_value_head_dim": 8},
        "vision_config": {"depth": 1, "hidden_size": 16, "num_heads": 2, "intermediate_size": 16},
    },
    "lfm2": _LLAMA | {"layer_types": ["conv", "full_attention"]},
    "bloom": {"hidden_size": 32, "n_layer": 2, "n_head": 4, "initializer_range": 0.2},
    "llama": _LLAMA,
    "mistral": _LLAMA | {"sliding_window": 7},
    "qwen2": _LLAMA | _MIXED_WINDOWS | {"use_sliding_window": True},
    "qwen3": _LLAMA,
    "gemma": _LLAMA,
    "gemma3_text": _LLAMA | _MIXED_WINDOWS,
    "olmo2": _LLAMA,
    "phi3": _LLAMA | {"sliding_window": 7},
    "smollm3": _LLAMA | {"no_rope_layer_interval": 2},
    "gpt2": _SIZES,
    "gemma2": _LLAMA | _MIXED_WINDOWS | {"final_logit_softcapping": 2.0},
    "mamba": {"hidden_size": 32, "num_hidden_layers": 2, "state_size": 4, "initializer_range": 0.2},
    "gpt_neox": _SIZES | {"intermediate_size": 64},
    "t5": {
        "d_model": 32,
        "d_kv": 8,
        "d_ff": 64,
        "num_layers": 2,
        "num_heads": 4,
        "decoder_start_token_id": 0,
    },
    "bert": _SIZES | {"intermediate_size": 64, "id2label": {0: "Yes", 1: "NO", 2: "maybe"}},
}
_CLASSES = {"t5": "AutoModelForSeq2SeqLM", "bert": "AutoModelForSequenceClassification"}
_CLASSES |= dict.fromkeys(("mistral3", "qwen3_vl", "qwen3_5"), "AutoModelForImageTextToText")


def tokenizer(template=TEMPLATE, controls=("<turn>",)):
    """Adds a start token by itself, as Llama's does."""
    inner = Tokenizer(models.BPE())
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<pad>", "<s>", "</s>", *controls],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    inner.train_from_iterator(SENTENCES, trainer)
    inner.post_processor = processors.TemplateProcessing(
        "<s> $A", "<s> $A </s> $B", [("<s>", 1), ("</s>", 2)]
    )
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=inner,
        pad_token="<pad>",
        bos_token="<s>",
        eos_token="</s>",
        chat_template=template,
        model_max_length=LIMIT,
    )


def chat_tokenizer(chat):
    controls, turn, opening = CHATS[chat]
    turn = turn.replace("ROLE", "{{ m.role }}").replace("TEXT", "{{ m.content }}")
    turns = "{{ bos_token }}{% for m in messages %}" + turn + "{% endfor %}"
    return tokenizer(turns + "{% if add_generation_prompt %}" + opening + "{% endif %}", controls.split())


def plain_prompt(vocabulary, text):
    chat = [{"role": "user", "content": text}]
    options = {"add_generation_prompt": True, "enable_thinking": False, "return_tensors": "pt"}
    return vocabulary.apply_chat_template(chat, **options)["input_ids"]


def save(family, folder, seed=0, dtype=torch.float32, vocabulary=None, replies=None):
    """Returns the model in fp32, untouched by the code under test. It can be taught replies to prompts."""
    vocabulary = vocabulary or tokenizer()
    tokens = {"vocab_size": len(vocabulary), "pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 2}
    sizes = CONFIGS[family]
    sizes = sizes | ({"text_config": sizes["text_config"] | tokens} if "text_config" in sizes else tokens)
    torch.manual_seed(seed)
    auto_class = getattr(transformers, _CLASSES.get(family, "AutoModelForCausalLM"))
    model = auto_class.from_config(transformers.AutoConfig.for_model(family, **deepcopy(sizes)))
    if replies:
        _teach(model, vocabulary, replies)
    model.to(dtype).save_pretrained(folder)
    vocabulary.save_pretrained(folder)
    return auto_class.from_pretrained(folder, dtype=torch.float32).requires_grad_(False)


def _teach(model, vocabulary, replies):
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(2000):
        optimizer.zero_grad()
        losses = []
        for prompt, reply in replies.items():
            wanted = torch.tensor([*vocabulary.encode(reply, add_special_tokens=False), 2])
            tokens = torch.cat([plain_prompt(vocabulary, prompt)[0], wanted[:-1]])
            logits = model(tokens[None]).logits[0, -len(wanted) :]
            losses.append(torch.nn.functional.cross_entropy(logits, wanted, reduction="none"))
        if torch.cat(losses).max() < 5e-4:
            return
        sum(loss.mean() for loss in losses).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
    raise AssertionError("the tiny model did not learn its replies")


def plain_shares(model, vocabulary, prompt, **inputs):
    """Of the letters A and B after these tokens."""
    shares = model(prompt, **inputs).logits[0, -1].double().softmax(0)
    a, b = (shares[vocabulary.convert_tokens_to_ids([letter, f"Ġ{letter}"])].sum().item() for letter in "AB")
    return {"A": a / (a + b), "B": b / (a + b)}


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def open_folder(folder, precision="fp32", **settings):
    return open_local(ModelSettings(model=f"hf:{folder}", precision=precision, **settings), SILENT)


def user(text):
    return (Message("user", text),)


def in_order(answers):
    numbered = list(answers)
    assert sorted(index for index, _ in numbered) == list(range(len(numbered)))
    return [answer for _, answer in sorted(numbered, key=lambda pair: pair[0])]
