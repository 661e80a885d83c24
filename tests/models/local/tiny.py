"""Tiny random models of real families, saved as users' folders are."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers

from ablate.models.local.open import open_local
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
CONFIGS = {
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


def tokenizer(template=TEMPLATE):
    """Adds a start token by itself, as Llama's does."""
    inner = Tokenizer(models.BPE())
    inner.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    inner.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=400,
        special_tokens=["<pad>", "<s>", "</s>", "<turn>"],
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


def save(family, folder, seed=0):
    """Returns the model, untouched by the code under test."""
    vocabulary = tokenizer()
    config = transformers.AutoConfig.for_model(
        family, vocab_size=len(vocabulary), pad_token_id=0, bos_token_id=1, eos_token_id=2, **CONFIGS[family]
    )
    torch.manual_seed(seed)
    model = getattr(transformers, _CLASSES.get(family, "AutoModelForCausalLM")).from_config(config)
    model.save_pretrained(folder)
    vocabulary.save_pretrained(folder)
    return model.eval().requires_grad_(False)


def open_folder(folder, precision="fp32", **settings):
    return open_local(ModelSettings(model=f"hf:{folder}", precision=precision, **settings), SILENT)


def user(text):
    return (Message("user", text),)


def in_order(answers):
    numbered = list(answers)
    assert sorted(index for index, _ in numbered) == list(range(len(numbered)))
    return [answer for _, answer in sorted(numbered, key=lambda pair: pair[0])]
