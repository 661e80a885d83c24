"""A reader turns tokens into a language model's predictions."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ablate.models.local.hardware import similar_lengths, tokens_per_pass
from ablate.models.local.tokens import Tokenizer, Tokens
from ablate.models.protocols import Message


@dataclass(frozen=True)
class Reading:
    prompt: Tokens
    reply: Tokens = ()
    count: int = 1
    """How many predictions are wanted: those after each of the last `count` tokens."""

    @property
    def tokens(self) -> Tokens:
        return self.prompt + self.reply


class Reader:
    """One text at a time through the model's own forward pass, which is right for any causal model."""

    rows = 1
    """How many replies to write side by side."""
    checks_guesses = False
    """Whether reading a wrong guess at the reply costs no more than its own tokens."""

    def __init__(self, network: Any, tokenizer: Tokenizer) -> None:
        self.network = network
        self.tokenizer = tokenizer
        self.limit = tokenizer.limit(network.config)
        self.kept: Tokens = ()
        """A prefix that later calls will want again, whatever is read in between."""
        self._can_skip_logits = "logits_to_keep" in inspect.signature(network.forward).parameters
        self._last: tuple[Tokens, Any] = ((), None)

    def prompt(self, messages: Sequence[Message]) -> Tokens:
        return self.tokenizer.chat(messages)

    def room(self, prompt: Tokens) -> int:
        """How long a reply can be; negative if the prompt itself is too long."""
        return self.limit - len(prompt)

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def read_all[Key](self, readings: Mapping[Key, Reading]) -> Iterator[tuple[Key, Tensor]]:
        keys = list(readings)
        for group in self._passes(list(readings.values())):
            batch = [keys[place] for place in group]
            yield from zip(batch, self.read([readings[key] for key in batch]), strict=True)

    def _passes(self, readings: Sequence[Reading]) -> Iterator[list[int]]:
        """The readings' indices, in groups that are best read together."""
        return ([index] for index in range(len(readings)))

    def read(self, readings: Sequence[Reading]) -> list[Tensor]:
        """For each reading, the logits of its wanted predictions, in fp32."""
        return [self._read(reading) for reading in readings]

    def _read(self, reading: Reading) -> Tensor:
        (seen, past), self._last = self._last, ((), None)
        tokens = reading.tokens
        options: dict[str, Any] = {"logits_to_keep": reading.count} if self._can_skip_logits else {}
        if past is not None and reading.count == 1 and tokens[:-1] == seen:
            tokens = tokens[-1:]
            options["cache"] = past
        output = self.network(torch.tensor([tokens], device=self.network.device), use_cache=True, **options)
        self._last = reading.tokens, output.get("cache")
        return output.logits[0, -reading.count :].float()


class EncoderDecoderReader(Reader):
    """An encoder sees its whole prompt at once, so prompts share no work; each is encoded once a reply."""

    rows = 8
    checks_guesses = True

    def __init__(self, network: Any, tokenizer: Tokenizer) -> None:
        super().__init__(network, tokenizer)
        self._encoded: dict[Tokens, Tensor] = {}

    def prompt(self, messages: Sequence[Message]) -> Tokens:
        return self.tokenizer.encoder_input(messages)

    def room(self, prompt: Tokens) -> int:
        return self.limit - 2 if len(prompt) <= self.limit else -1

    def _passes(self, readings: Sequence[Reading]) -> Iterator[list[int]]:
        lengths = {index: len(reading.prompt) for index, reading in enumerate(readings)}
        return similar_lengths(lengths, 2 * tokens_per_pass())

    def read(self, readings: Sequence[Reading]) -> list[Tensor]:
        prompts = [reading.prompt for reading in readings]
        if new := [prompt for prompt in dict.fromkeys(prompts) if prompt not in self._encoded]:
            states = self.network.get_encoder()(self._padded(new), attention_mask=self._mask(new))[0]
            self._encoded |= {prompt: row[: len(prompt)] for prompt, row in zip(new, states, strict=True)}
        self._encoded = {prompt: self._encoded[prompt] for prompt in prompts}
        generation = self.network.generation_config
        start = (generation.decoder_start_token_id, generation.forced_bos_token_id)
        replies = [(*(token for token in start if token is not None), *each.reply) for each in readings]
        logits = self.network(
            encoder_outputs=(pad_sequence([self._encoded[prompt] for prompt in prompts], batch_first=True),),
            attention_mask=self._mask(prompts),
            decoder_input_ids=self._padded(replies),
            use_cache=False,
        ).logits.float()
        return [
            row[len(reply) - reading.count : len(reply)]
            for row, reply, reading in zip(logits, replies, readings, strict=True)
        ]

    def _padded(self, rows: Sequence[Tokens]) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(self.network.device)

    def _mask(self, rows: Sequence[Tokens]) -> Tensor:
        return self._padded([(1,) * len(row) for row in rows])
