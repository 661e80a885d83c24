"""Causal and encoder-decoder language models."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import batched
from typing import Any

import torch

from ablate.models.local.backend import LocalBackend
from ablate.models.local.hardware import Precision, pick_precision
from ablate.models.local.packed import causal_reader
from ablate.models.local.prefixes import shared_length
from ablate.models.local.readers import EncoderDecoderReader, Reader, Reading
from ablate.models.local.tokens import Tokens, always_thinks
from ablate.models.local.writing import Decoding, GrowingReply, write
from ablate.models.protocols import Answer, Answers, ChoiceRequest, GenerateRequest, TextRequest
from ablate.models.reading import read_choice
from ablate.models.settings import CHOICE_ROOM, THINKING_ROOM
from ablate.models.thinking import split_thinking

# Lower than for a server, which sends only its top few tokens: here every letter's probability is exact.
_LEAST_LETTER_MASS = 0.001
_LOGIT_ROWS = 512
_PROMPTS_AT_ONCE = 4096  # tokenising a whole large study first would take minutes and gigabytes


class LanguageModel(LocalBackend):
    @cached_property
    def _writing_precision(self) -> Precision:
        return pick_precision(self._settings, self._files, for_writing=True)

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
        return [{**self.identity, "precision": a, "writing_precision": b} for a, b in others]

    def _prepare(self, network: Any, precision: Precision) -> Any:
        if self._files.kind == "causal":
            return causal_reader(network, self._tokenizer, precision)
        return EncoderDecoderReader(network, self._tokenizer)

    def choose(self, requests: Sequence[ChoiceRequest]) -> Answers:
        if self._writing_precision != self._precision and self._writing_precision in self._held:
            self.unload()  # a study has done its rewriting by now
        with self._running(self._precision) as reader:
            for part in batched(enumerate(requests), _PROMPTS_AT_ONCE, strict=False):
                yield from self._choose(reader, dict(part))

    def generate(self, requests: Sequence[GenerateRequest]) -> Answers:
        with self._running(self._writing_precision) as reader:
            for index, reply in self._write(reader, dict(enumerate(requests))):
                yield index, reply.answer

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _choose(self, reader: Reader, unanswered: dict[int, ChoiceRequest]) -> Answers:
        """From the reply's first token if that can be an answer, and otherwise from the whole reply."""
        tokenizer = self._tokenizer
        spellings = cache(tokenizer.spellings)
        opens_thinking = cache(lambda token: split_thinking(tokenizer.spell([token])).is_unfinished)
        asked = {} if tokenizer.thinks_first else unanswered
        prompts = {index: reader.prompt(request.messages) for index, request in asked.items()}
        readings = {n: Reading(prompt) for n, prompt in prompts.items() if len(prompt) <= reader.limit}
        for index, (logits,) in reader.read_all(readings):
            choices = unanswered[index].choices
            groups = [spellings(choice) for choice in choices]
            found = logits[[token for group in groups for token in group]].cpu().double()
            scores = torch.stack([part.logsumexp(0) for part in found.split([*map(len, groups)])])
            mass = (scores.logsumexp(0) - logits.logsumexp(0).item()).exp()
            if mass >= _LEAST_LETTER_MASS and not opens_thinking(int(logits.argmax())):
                del unanswered[index]
                probabilities = dict(zip(choices, scores.softmax(0).tolist(), strict=True))
                yield index, Answer(probabilities=probabilities, input_tokens=len(prompts[index]))
        for index, reply in self._write(reader, unanswered):
            answer, request = reply.answer, unanswered[index]
            yield index, answer if answer.problem else read_choice(answer, request, reply.logprobs())

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _write(
        self, reader: Reader, requests: Mapping[int, GenerateRequest | ChoiceRequest]
    ) -> Iterator[tuple[int, GrowingReply]]:
        if not requests:
            return
        settings, published = self._settings, reader.network.generation_config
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
                request = GenerateRequest(request.messages, CHOICE_ROOM)
            room = settings.max_tokens or request.max_tokens
            in_all = min(reader.room(prompt), settings.max_tokens or room + THINKING_ROOM)
            return GrowingReply(request, prompt, room, in_all, decoding)

        # Prompts that begin alike are then read close together.
        prompts = sorted((reader.prompt(request.messages), index) for index, request in requests.items())
        first, last = prompts[0][0], prompts[-1][0]
        reader.kept = first[: min(shared_length(first, last), reader.limit)]
        yield from write(reader, ((index, begin(requests[index], prompt)) for prompt, index in prompts))


class CausalModel(LanguageModel):
    def likelihood(self, requests: Sequence[TextRequest]) -> Answers:
        """A long text is read in stretches, since all its logits at once would take gigabytes."""
        with self._running(self._precision) as reader:
            tokenizer = self._tokenizer
            texts = [tokenizer.text(request.text) for request in requests]
            readings = {}
            for index, tokens in enumerate(texts):
                if not 0 < len(tokens) <= reader.limit:
                    yield index, Answer(problem="too_long" if tokens else None)
                    continue
                for start in range(0, len(tokens), _LOGIT_ROWS):
                    end = min(start + _LOGIT_ROWS, len(tokens))
                    readings[index, start] = Reading((tokenizer.start, *tokens[: end - 1]), count=end - start)
            values: dict[int, list[float]] = defaultdict(list)
            for (index, start), logits in reader.read_all(readings):  # a text's stretches come in order
                targets = torch.tensor(texts[index][start : start + len(logits)], device=logits.device)
                values[index] += logits.log_softmax(-1).gather(1, targets[:, None])[:, 0].tolist()
                if len(values[index]) == len(texts[index]):
                    spelt = tuple(tokenizer.decode([token]) for token in texts[index])
                    answer = Answer(values=tuple(values.pop(index)), tokens=spelt, input_tokens=len(spelt))
                    yield index, answer
