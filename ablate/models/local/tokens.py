"""Text and chats as tokens. Whatever a text spells, it never becomes one of the model's control tokens."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from jinja2 import TemplateError

from ablate.errors import InputError
from ablate.models.protocols import Message, without_system
from ablate.models.thinking import split_thinking

Tokens = tuple[int, ...]

_SEAM = "\ufdd0"  # Unicode keeps this code point for a program's own use
# Some templates print today's date, which would change answers overnight.
_FIXED_DAY = "{% macro strftime_now(format) %}01 Jan 2025{% endmacro %}"
_NO_LIMIT = 10**9


def always_thinks(template: str) -> bool:
    """From a chat template's text alone: it knows of thinking, and has no switch to turn that off."""
    has_switch = re.search(r"enable_thinking|(?:if|and|not) thinking\b", template)
    return bool(re.search(r"</?think>|\[THINK\]|<\|channel\|>", template)) and not has_switch


class Tokenizer:
    def __init__(self, inner: Any) -> None:
        self.inner = inner
        added = (token.content for token in inner.added_tokens_decoder.values())
        controls = {*inner.all_special_tokens, *(text for text in added if text.startswith(("<", "[")))}
        spellings = "|".join(re.escape(text) for text in controls if len(text) > 1)
        self._control_start = re.compile(f"(?={spellings or '(?!)'})(.)", re.DOTALL)

    def defuse(self, text: str, seam: str = " ") -> str:
        """Breaks each control token's spelling after its first character."""
        return self._control_start.sub(lambda match: match[1] + seam, text)

    def limit(self, config: Any) -> int:
        """The most tokens that the model reads at once."""
        config = config.get_text_config()
        positions = getattr(config, "max_position_embeddings", None) or getattr(config, "n_positions", None)
        if "roberta" in config.model_type:  # its positions start after the padding token's id
            positions = config.max_position_embeddings - config.pad_token_id - 1
        return int(min(positions or _NO_LIMIT, self.inner.model_max_length))

    def text(self, text: str) -> Tokens:
        return self._encode(self.defuse(text, _SEAM))

    def decode(self, tokens: Sequence[int]) -> str:
        return str(self.inner.decode(tokens, skip_special_tokens=True, clean_up_tokenization_spaces=False))

    def spell(self, tokens: Sequence[int]) -> str:
        """With the control tokens, which mark where thinking starts and ends."""
        return str(self.inner.decode(tokens, clean_up_tokenization_spaces=False))

    @cached_property
    def thinks_first(self) -> bool:
        """Whether the template leaves the model thinking, or, as gpt-oss's does, about to name a channel."""
        end = self.spell(self.chat([Message("user", "Hello")])[-16:])
        return split_thinking(end).is_unfinished or end.endswith("<|start|>assistant")

    @cached_property
    def start(self) -> int:
        """Models without a start token saw the end token between documents."""
        return int(self.inner.eos_token_id if self.inner.bos_token_id is None else self.inner.bos_token_id)

    def chat(self, messages: Sequence[Message]) -> Tokens:
        """A causal model's prompt, up to where its reply begins."""
        if not self.inner.chat_template:
            return (self.start, *self.text(_transcript(messages)))
        try:
            return self._templated(messages)
        except TemplateError:
            if messages[0].role != "system":
                raise
            return self._templated(without_system(messages))

    def encoder_input(self, messages: Sequence[Message]) -> Tokens:
        text = messages[0].content if len(messages) == 1 else _transcript(messages)
        return tuple(self.inner(self.defuse(text))["input_ids"])

    def spellings(self, choice: str) -> Tokens:
        """The tokens with which a reply can give this answer: with and without a space before it."""
        found = {tokens[0] for tokens in (self.text(choice), self.text(f" {choice}")) if len(tokens) == 1}
        found.discard(self.inner.unk_token_id)
        if not found:
            raise InputError(f"The model has no one token for the answer '{choice}'. Use another judge.")
        found.add(self.inner.convert_tokens_to_ids(choice))
        return tuple(sorted(found - {None, self.inner.unk_token_id}))

    def _templated(self, messages: Sequence[Message]) -> Tokens:
        turns = [{"role": turn.role, "content": self.defuse(turn.content, _SEAM)} for turn in messages]
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        template = _FIXED_DAY + self.inner.get_chat_template()
        return self._encode(self.inner.apply_chat_template(turns, chat_template=template, **options))

    def _encode(self, text: str) -> Tokens:
        pieces = (self.inner.encode(piece, add_special_tokens=False) for piece in text.split(_SEAM))
        return tuple(token for piece in pieces for token in piece)


def _transcript(messages: Sequence[Message]) -> str:
    """A chat, for a model that has no template for one."""
    forms = {"system": "{}\n\n", "user": "{}\nAnswer:", "assistant": " {}\n\n"}
    return "".join(forms[turn.role].format(turn.content.removesuffix("\nAnswer:")) for turn in messages)
