"""Causal and encoder-decoder language models."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import torch
from torch import Tensor
lazy import transformers
lazy from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from ablate.models.hosted.logprobs import letter_probabilities
from ablate.models.local.backend import LocalBackend
from ablate.models.local.files import ModelFiles
from ablate.models.local.hardware import Precision, pick_precision
from ablate.models.local.packed import causal_reader
from ablate.models.local.prefixes import shared_length
from ablate.models.local.readers import EncoderDecoderReader, Reader, Reading
from ablate.models.local.tokens import Tokens, always_thinks
from ablate.models.local.writing import Decoding, GrowingReply, write
from ablate.models.protocols import Answer, Answers, ChoiceRequest, GenerateRequest, Message, TextRequest
from ablate.models.reading import read_text
from ablate.models.settings import ModelSettings
from ablate.models.thinking import split_thinking
from ablate.progress import Progress

# Lower than for a server, which sends only its top few tokens: here every letter's probability is exact.
_LEAST_LETTER_MASS = 0.001
_CHOICE_ROOM = 256
_THINKING_ROOM = 16_000
_LOGIT_ROWS = 512
_PROMPTS_AT_ONCE = 4096  # tokenising a whole large study first would take minutes and gigabytes
# Others may use a layer's weights without calling it, or have routers that rounding would upset.
INT8_FAMILIES = (
    *("gemma", "gemma3", "gemma3_text", "gpt2", "granite", "llama"),
    *("mistral", "olmo2", "phi3", "qwen2", "qwen3", "smollm3"),
)


class _LanguageModel(LocalBackend):
    def __init__(self, files: ModelFiles, settings: ModelSettings, progress: Progress) -> None:
        super().__init__(files, settings, progress)
        # int8 moves scores too far to judge in, but every rewrite is checked.
        self._writing_precision = pick_precision(settings, *self._quick_formats)

    @property
    def _scoring_formats(self) -> tuple[Precision, ...]:
        return ("bf16",) if self._files.dtype == "bfloat16" else ()

    @property
    def identity(self) -> Mapping[str, Any]:
        decoding = self._settings.model_dump(include={"temperature", "seed", "max_tokens"}, exclude_none=True)
        thinks = {"thinks": True} if always_thinks(self._files.chat_template) else {}
        return {**super().identity, "writing_precision": self._writing_precision, **decoding, **thinks}

    def equivalent_identities(self, ability: str) -> list[Mapping[str, Any]]:
        """Those that differ only in the format of what this ability doesn't do: writing, or scoring."""
        ours = (self._precision, self._writing_precision)
        used = 1 if ability == "generate" else 0
        usual = [("fp32", "fp32"), ("fp32", "bf16"), ("fp32", "int8"), ("bf16", "bf16"), ("int8", "int8")]
        others = [pair for pair in usual if pair != ours and pair[used] == ours[used]]
        return [
            {**self.identity, "precision": first, "writing_precision": second} for first, second in others
        ]

    def _prompt(self, messages: Sequence[Message]) -> Tokens:
        raise NotImplementedError

    def _room(self, prompt: Tokens, limit: int) -> int:
        """How long a reply can be; negative if the prompt itself is too long."""
        raise NotImplementedError

    def choose(self, requests: Sequence[ChoiceRequest]) -> Answers:
        if self._writing_precision != self._precision and self._writing_precision in self._held:
            self.unload()  # a study has done its rewriting by now
        with self._running(self._precision) as reader:
            for start in range(0, len(requests), _PROMPTS_AT_ONCE):
                for index, answer in self._choose(reader, requests[start : start + _PROMPTS_AT_ONCE]):
                    yield start + index, answer

    def generate(self, requests: Sequence[GenerateRequest]) -> Answers:
        with self._running(self._writing_precision) as reader:
            for index, reply in self._write(reader, dict(enumerate(requests))):
                yield index, reply.answer

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _choose(self, reader: Reader, requests: Sequence[ChoiceRequest]) -> Answers:
        """From the reply's first token if that can be an answer, and otherwise from the whole reply."""
        tokenizer = self._tokenizer
        limit = tokenizer.limit(reader.network.config)
        spellings = cache(tokenizer.spellings)
        opens_thinking = cache(lambda token: split_thinking(tokenizer.spell([token])).is_unfinished)
        unanswered = dict(enumerate(requests))
        prompts = (
            {} if tokenizer.thinks_first else {n: self._prompt(r.messages) for n, r in unanswered.items()}
        )
        readings = {index: Reading(prompt) for index, prompt in prompts.items() if len(prompt) <= limit}
        for index, (logits,) in _read_all(reader, readings):
            choices = requests[index].choices
            groups = [spellings(choice) for choice in choices]
            found = logits[[token for group in groups for token in group]].cpu().double()
            scores = torch.stack([part.logsumexp(0) for part in found.split([*map(len, groups)])])
            mass = (scores.logsumexp(0) - logits.logsumexp(0).item()).exp()
            if mass >= _LEAST_LETTER_MASS and not opens_thinking(int(logits.argmax())):
                del unanswered[index]
                probabilities = dict(zip(choices, scores.softmax(0).tolist(), strict=True))
                yield index, Answer(probabilities=probabilities, input_tokens=len(prompts[index]))
        for index, reply in self._write(reader, unanswered):
            yield index, _read_choice(reply, requests[index])

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _write(
        self, reader: Reader, requests: Mapping[int, GenerateRequest | ChoiceRequest]
    ) -> Iterator[tuple[int, GrowingReply]]:
        if not requests:
            return
        settings, published = self._settings, reader.network.generation_config
        limit = self._tokenizer.limit(reader.network.config)
        ends = published.eos_token_id
        stops = {*(ends if isinstance(ends, list) else [ends]), self._tokenizer.inner.eos_token_id} - {None}
        # Greedy thinking tends to go round in circles, so it is sampled as the model's makers advise.
        advised = (published.temperature or 1.0) if published.do_sample else 0.0
        temperatures = (advised, 0.0) if settings.temperature is None else (settings.temperature,) * 2
        usual = Decoding(self._tokenizer, frozenset(stops), *temperatures, settings.seed or 0)

        def begin(request: GenerateRequest | ChoiceRequest, prompt: Tokens) -> GrowingReply:
            decoding = usual
            if isinstance(request, ChoiceRequest):
                decoding = replace(usual, temperature=0.0, seed=usual.seed + request.repeat)
                request = GenerateRequest(request.messages, _CHOICE_ROOM)
            room = settings.max_tokens or request.max_tokens
            in_all = min(self._room(prompt, limit), settings.max_tokens or room + _THINKING_ROOM)
            return GrowingReply(request, prompt, room, in_all, decoding)

        # Prompts that begin alike are then read close together.
        prompts = sorted((self._prompt(request.messages), index) for index, request in requests.items())
        first, last = prompts[0][0], prompts[-1][0]
        reader.keep(first[: min(shared_length(first, last), limit)])
        yield from write(reader, ((index, begin(requests[index], prompt)) for prompt, index in prompts))


class CausalModel(_LanguageModel):
    @property
    def _quick_formats(self) -> tuple[Precision, ...]:
        return ("bf16", "int8") if self._files.config.get("model_type") in INT8_FAMILIES else ("bf16",)

    def _auto_class(self) -> Any:
        config = self._files.config
        if "vision_config" in config and config.get("model_type") not in MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
            return transformers.AutoModelForImageTextToText
        return transformers.AutoModelForCausalLM

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _prepare(self, network: Any, precision: Precision) -> Reader:
        return causal_reader(network, self._tokenizer, precision)

    def _prompt(self, messages: Sequence[Message]) -> Tokens:
        return self._tokenizer.chat(messages)

    def _room(self, prompt: Tokens, limit: int) -> int:
        return limit - len(prompt)

    def likelihood(self, requests: Sequence[TextRequest]) -> Answers:
        with self._running(self._precision) as reader:
            yield from self._likelihood(reader, [self._tokenizer.text(each.text) for each in requests])

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _likelihood(self, reader: Reader, texts: Sequence[Tokens]) -> Answers:
        """A long text is read in stretches, since all its logits at once would take gigabytes."""
        limit = self._tokenizer.limit(reader.network.config)
        readings = {}
        values: dict[int, list[float]] = {}
        for index, tokens in enumerate(texts):
            if not 0 < len(tokens) <= limit:
                yield index, Answer(problem="too_long" if tokens else None)
                continue
            for start in range(0, len(tokens), _LOGIT_ROWS):
                end = min(start + _LOGIT_ROWS, len(tokens))
                readings[index, start] = Reading(
                    (self._tokenizer.start, *tokens[: end - 1]), count=end - start
                )
        for (index, start), logits in _read_all(reader, readings):  # a text's stretches come in order
            targets = torch.tensor(texts[index][start : start + len(logits)], device=logits.device)
            values.setdefault(index, []).extend(
                logits.log_softmax(-1).gather(1, targets[:, None])[:, 0].tolist()
            )
            if len(values[index]) == len(texts[index]):
                spelt = tuple(self._tokenizer.decode([token]) for token in texts[index])
                yield index, Answer(values=tuple(values.pop(index)), tokens=spelt, input_tokens=len(spelt))


class EncoderDecoderModel(_LanguageModel):
    def _auto_class(self) -> Any:
        return transformers.AutoModelForSeq2SeqLM

    def _prepare(self, network: Any, precision: Precision) -> Reader:
        return EncoderDecoderReader(network)

    def _prompt(self, messages: Sequence[Message]) -> Tokens:
        return self._tokenizer.encoder_input(messages)

    def _room(self, prompt: Tokens, limit: int) -> int:
        return limit - 2 if len(prompt) <= limit else -1


def _read_all(reader: Reader, readings: Mapping[Any, Reading]) -> Iterator[tuple[Any, Tensor]]:
    keys = list(readings)
    for group in reader.passes(list(readings.values())):
        batch = [keys[place] for place in group]
        yield from zip(batch, reader.read([readings[key] for key in batch]), strict=True)


def _read_choice(reply: GrowingReply, request: ChoiceRequest) -> Answer:
    """As a server's reply is read. After thinking, a letter's probability is near 1 and says nothing."""
    if reply.answer.problem:
        return reply.answer
    answer = read_text(reply.answer, request)
    if answer.probabilities and not answer.thinking:
        letter = max(answer.probabilities, key=answer.probabilities.__getitem__)
        prompt = request.messages[-1].content
        if shares := letter_probabilities(reply.logprobs(), letter, request.choices, prompt):
            return replace(answer, probabilities=shares, method="probabilities")
    return answer
