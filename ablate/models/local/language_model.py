"""Causal and encoder-decoder language models."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

import torch
from torch import Tensor

from ablate.models.local.backend import LocalBackend
from ablate.models.local.files import ModelFiles
from ablate.models.local.hardware import Precision, pick_precision
from ablate.models.local.packed import FAMILIES, PackedReader, can_pack
from ablate.models.local.prefixes import shared_length
from ablate.models.local.readers import EncoderDecoderReader, PlainReader, Reader, Reading
from ablate.models.local.tokens import Tokens
from ablate.models.local.writing import Decoding, GrowingReply, write
from ablate.models.protocols import Answer, Answers, ChoiceRequest, GenerateRequest, Message, TextRequest
from ablate.models.settings import ModelSettings
from ablate.progress import Progress

_LOGIT_ROWS = 256
_PROMPTS_AT_ONCE = 4096  # tokenising a whole large study first would take minutes and gigabytes


class _LanguageModel(LocalBackend):
    def __init__(self, files: ModelFiles, settings: ModelSettings, progress: Progress) -> None:
        super().__init__(files, settings, progress)
        self._writing_precision = self._precision
        self._readers: dict[Precision, Reader] = {}

    @property
    def identity(self) -> Mapping[str, Any]:
        decoding = self._settings.model_dump(include={"temperature", "seed", "max_tokens"}, exclude_none=True)
        return {**super().identity, "writing_precision": self._writing_precision, **decoding}

    def unload(self) -> None:
        self._readers.clear()
        super().unload()

    def _prompt(self, messages: Sequence[Message]) -> Tokens:
        raise NotImplementedError

    def _new_reader(self, network: Any) -> Reader:
        raise NotImplementedError

    def _room(self, prompt: Tokens, limit: int) -> int:
        """How long a reply can be; negative if the prompt itself is too long."""
        raise NotImplementedError

    def _reader(self, precision: Precision) -> tuple[Reader, Any]:
        network = self._network(precision)
        if precision not in self._readers:
            self._readers[precision] = self._new_reader(network)
        return self._readers[precision], network

    def choose(self, requests: Sequence[ChoiceRequest]) -> Answers:
        if self._writing_precision != self._precision and self._writing_precision in self._readers:
            self.unload()  # a study has done its rewriting by now
        for start in range(0, len(requests), _PROMPTS_AT_ONCE):
            for index, answer in self._choose(requests[start : start + _PROMPTS_AT_ONCE]):
                yield start + index, answer

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _choose(self, requests: Sequence[ChoiceRequest]) -> Answers:
        reader, network = self._reader(self._precision)
        limit = self._tokenizer.limit(network.config)
        spellings = cache(self._tokenizer.spellings)
        readings = {}
        for index, request in enumerate(requests):
            prompt = self._prompt(request.messages)
            if len(prompt) > limit:
                yield index, Answer(problem="too_long")
            else:
                readings[index] = Reading(prompt)
        for index, state in _read_all(reader, readings):
            choices = requests[index].choices
            scores = torch.stack([reader.logits(state, spellings(each))[0].logsumexp(0) for each in choices])
            probabilities = dict(zip(choices, scores.cpu().double().softmax(0).tolist(), strict=True))
            yield index, Answer(probabilities=probabilities, input_tokens=len(readings[index].prompt))

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def generate(self, requests: Sequence[GenerateRequest]) -> Answers:
        reader, network = self._reader(self._writing_precision)
        limit = self._tokenizer.limit(network.config)
        ends = network.generation_config.eos_token_id
        stops = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.inner.eos_token_id} - {None}
        settings = self._settings
        decoding = Decoding(self._tokenizer, frozenset(stops), settings.temperature or 0, settings.seed or 0)
        fitting = []
        for index, request in enumerate(requests):
            prompt = self._prompt(request.messages)
            room = min(self._room(prompt, limit), settings.max_tokens or request.max_tokens)
            if room <= 0:
                yield index, Answer(problem="too_long")
            else:
                fitting.append((prompt, index, room))
        fitting.sort()  # prompts that begin alike are then read close together
        if fitting:
            first, last = fitting[0][0], fitting[-1][0]
            reader.keep(first[: shared_length(first, last)])
        replies = ((i, GrowingReply(requests[i], prompt, room, decoding)) for prompt, i, room in fitting)
        yield from write(reader, replies)


class CausalModel(_LanguageModel):
    auto_class = "AutoModelForCausalLM"

    def __init__(self, files: ModelFiles, settings: ModelSettings, progress: Progress) -> None:
        super().__init__(files, settings, progress)
        # These formats move scores too far to judge in, but every rewrite is checked.
        self._writing_precision = pick_precision(settings, *self._quick_formats)

    @property
    def _quick_formats(self) -> tuple[Precision, ...]:
        return ("bf16", "int8") if self._files.config.get("model_type") in FAMILIES else ()

    def _prompt(self, messages: Sequence[Message]) -> Tokens:
        return self._tokenizer.chat(messages)

    def _new_reader(self, network: Any) -> Reader:
        return PackedReader(network) if can_pack(network.config) else PlainReader(network)

    def _room(self, prompt: Tokens, limit: int) -> int:
        return limit - len(prompt)

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def likelihood(self, requests: Sequence[TextRequest]) -> Answers:
        reader, network = self._reader(self._precision)
        limit = self._tokenizer.limit(network.config)
        texts = [self._tokenizer.text(request.text) for request in requests]
        readings = {}
        for index, tokens in enumerate(texts):
            if 0 < len(tokens) <= limit:
                readings[index] = Reading((self._tokenizer.start, *tokens[:-1]), count=len(tokens))
            else:
                yield index, Answer(problem="too_long" if tokens else None)
        for index, states in _read_all(reader, readings):
            targets = torch.tensor(texts[index], device=states.device)
            values: list[float] = []
            for rows, tokens in zip(states.split(_LOGIT_ROWS), targets.split(_LOGIT_ROWS), strict=True):
                values += reader.logits(rows).log_softmax(-1).gather(1, tokens[:, None])[:, 0].tolist()
            yield index, Answer(values=tuple(values), input_tokens=len(values))


class EncoderDecoderModel(_LanguageModel):
    auto_class = "AutoModelForSeq2SeqLM"

    def _prompt(self, messages: Sequence[Message]) -> Tokens:
        return self._tokenizer.encoder_input(messages)

    def _new_reader(self, network: Any) -> Reader:
        return EncoderDecoderReader(network)

    def _room(self, prompt: Tokens, limit: int) -> int:
        return limit - 2 if len(prompt) <= limit else -1


def _read_all(reader: Reader, readings: Mapping[int, Reading]) -> Iterator[tuple[int, Tensor]]:
    indices = list(readings)
    for group in reader.passes(list(readings.values())):
        batch = [indices[place] for place in group]
        yield from zip(batch, reader.read([readings[index] for index in batch]), strict=True)
