"""Writes many replies side by side. Each pass through the model checks a guess at how each goes on."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

import torch
from torch import Tensor

from ablate.models.local.bans import Bans
from ablate.models.local.drafts import Confinement, guess
from ablate.models.local.hardware import tokens_per_pass
from ablate.models.local.prefixes import shared_length
from ablate.models.local.readers import Reader, Reading
from ablate.models.local.tokens import Tokenizer, Tokens
from ablate.models.protocols import Answer, GenerateRequest
from ablate.models.thinking import split_thinking

_CANDIDATES = 32
_LONGEST_GUESS = 6
_LONGEST_MARK = 12  # in tokens: a mark that opens or ends thinking
_THINKING_HELD = 2**15  # tokens at once: 4 GB of keys and values for an 8B model

Candidates = list[tuple[float, int]]
"""The scores and tokens not ruled out at one place, best first."""


@dataclass(frozen=True)
class Decoding:
    tokenizer: Tokenizer
    stops: frozenset[int]
    thinking_temperature: float
    temperature: float
    seed: int


class GrowingReply:
    """Takes the best token at each place. On spelling a banned phrase, backs up and takes the next best.

    Thinking that comes first is free of bans, and doesn't use up the answer's `room`.
    """

    def __init__(
        self, request: GenerateRequest, prompt: Tokens, room: int, room_in_all: int, decoding: Decoding
    ) -> None:
        self.prompt = prompt
        self.thought: Tokens = ()
        self.is_done = room_in_all <= 0
        self.answer = Answer(problem="too_long")
        self._room = room
        self._room_in_all = room_in_all
        self._decoding = decoding
        self._is_thinking = decoding.tokenizer.thinks_first
        self._bans = Bans(request.banned, request.messages[-1].content)
        self._draft = decoding.tokenizer.text(self._bans.remove(request.draft))
        self._confinement = None
        if request.vocabulary:
            self._confinement = Confinement(request, self._draft, decoding.stops, decoding.tokenizer)
        self._retreats_left = _CANDIDATES + room
        self._candidates: list[Candidates] = []
        """For each place after the thinking."""

    @property
    def _tokens(self) -> Tokens:
        return tuple(candidates[0][1] for candidates in self._candidates)

    @property
    def _room_now(self) -> int:
        return min(self._room, self._room_in_all - len(self.thought))

    def next_reading(self, longest_guess: int) -> Reading:
        tokens = self._tokens
        most = 0 if self._is_thinking else min(longest_guess, self._room_now - len(tokens))
        guessed = guess(self._draft, tokens, most)
        return Reading(self.prompt, self.thought + tokens + guessed, len(guessed) + 1)

    def advance(self, reading: Reading, logits: Tensor, best: Tensor) -> None:
        """Uses the predictions for as long as the guess that they rest on proves right.

        `best` is what `_likeliest` gives for the logits.
        """
        for row, place in enumerate(range(len(reading.reply) + 1 - reading.count, len(reading.reply) + 1)):
            if self.is_done or self.thought + self._tokens != reading.reply[:place]:
                return
            heat = self._decoding.thinking_temperature if self._is_thinking else self._decoding.temperature
            own, top = logits[row], best[row]
            if self._confinement and not self._is_thinking:
                top = _likeliest(own := self._confinement.scores(own, self._tokens))
            scores, tokens = (_likeliest(self._noisy(own, heat)) if heat else top).tolist()
            if self._is_thinking:
                self._think(int(tokens[0]))
            else:
                self._candidates.append(list(zip(scores, map(int, tokens), strict=True)))
                self._settle()

    def logprobs(self) -> Iterator[dict[str, Any]]:
        """Of a greedy answer, in the form that servers send."""
        spell = self._decoding.tokenizer.spell
        for candidates in self._candidates:
            top = [{"token": spell([token]), "logprob": score} for score, token in candidates]
            yield {**top[0], "top_logprobs": top}

    def _noisy(self, logits: Tensor, temperature: float) -> Tensor:
        """The best token after Gumbel noise is a sample. Seeded by the text so far, it ignores batching."""
        seed = zlib.crc32(repr((self._decoding.seed, self.prompt, self.thought + self._tokens)).encode())
        generator = torch.Generator(logits.device).manual_seed(seed)
        return logits / temperature - torch.empty_like(logits).exponential_(generator=generator).log()

    def _think(self, token: int) -> None:
        self.thought += (token,)
        end = self._decoding.tokenizer.spell(self.thought[-_LONGEST_MARK:])
        self._is_thinking = split_thinking(f"<think>{end}").is_unfinished
        if token in self._decoding.stops or len(self.thought) > self._room_in_all:
            self._finish("", is_whole=False)

    def _settle(self) -> None:
        tokens, tokenizer = self._tokens, self._decoding.tokenizer
        may_open = not self.thought and len(tokens) <= _LONGEST_MARK
        if may_open and split_thinking(tokenizer.spell(tokens)) == ("", "", True):
            self.thought, self._candidates, self._is_thinking = tokens, [], True
            return
        while True:
            tokens = self._tokens
            finished = tokens[-1] in self._decoding.stops
            text = tokenizer.decode(tokens[:-1] if finished else tokens)
            banned = self._bans.find(text, finished)
            if not banned or not self._retreat(len(text[: banned.start()].rstrip()), banned.end()):
                break
        if finished or banned or len(tokens) > self._room_now:
            text = text if finished else tokenizer.decode(tokens[: self._room_now])
            self._finish(text, is_whole=finished and not banned)

    def _finish(self, text: str, is_whole: bool) -> None:
        self.is_done = True
        self.answer = Answer(
            text=text.strip(),
            method="text",
            thinking=split_thinking(f"<think>{self._decoding.tokenizer.spell(self.thought)}").thinking,
            problem=None if is_whole else "cut_off",
            input_tokens=len(self.prompt),
            output_tokens=len(self.thought) + len(self._candidates) - 1,
        )

    def _retreat(self, start: int, end: int) -> bool:
        """Rules out one of the tokens that spell this span: the one whose runner-up is closest behind."""
        tokens = self._tokens
        losses = []
        for place in reversed(range(len(tokens))):
            offset = len(self._decoding.tokenizer.decode(tokens[:place]))
            best, *others = self._candidates[place]
            if offset < end and others:
                losses.append((best[0] - others[0][0], place))
            if offset <= start:
                break
        if not losses or not self._retreats_left:
            return False
        self._retreats_left -= 1
        _, place = min(losses)
        del self._candidates[place + 1 :]
        del self._candidates[place][0]
        return True


def write(reader: Reader, waiting: Iterator[tuple[int, GrowingReply]]) -> Iterator[tuple[int, GrowingReply]]:
    """Each reply, once it is done."""
    active: dict[int, GrowingReply] = {}
    longest_guess = _LONGEST_GUESS if reader.checks_guesses else 0
    while _admit(active, waiting, reader.rows):
        if replies := _within_memory([reply for reply in active.values() if not reply.is_done]):
            readings = [reply.next_reading(longest_guess) for reply in replies]
            logits = reader.read(readings)
            best = _likeliest(torch.cat(logits)).split([reading.count for reading in readings])
            for reply, *predictions in zip(replies, readings, logits, best, strict=True):
                reply.advance(*predictions)
        for index in [index for index, reply in active.items() if reply.is_done]:
            yield index, active.pop(index)


def _likeliest(logits: Tensor) -> Tensor:
    """For each row, its top log-probabilities and their tokens. They leave a GPU in one transfer."""
    scores, tokens = logits.topk(min(_CANDIDATES, logits.shape[-1]))
    return torch.stack([scores - logits.logsumexp(-1, keepdim=True), tokens], dim=-2).cpu()


def _within_memory(replies: list[GrowingReply]) -> list[GrowingReply]:
    """When thoughts grow long, the later replies wait for the earlier ones to end."""
    before = accumulate((len(reply.thought) for reply in replies), initial=0)
    most = min(_THINKING_HELD, 16 * tokens_per_pass())
    return [reply for reply, held in zip(replies, before, strict=False) if held < most]


def _admit(active: dict[int, GrowingReply], waiting: Iterator[tuple[int, GrowingReply]], rows: int) -> bool:
    """New prompts join a few at a time, which keeps passes full but short, and memory bounded."""
    held = sum(_own_length(*neighbours) for neighbours in pairwise(active.values()))
    most = min(held + tokens_per_pass() // 2, 3 * tokens_per_pass())
    while len(active) < rows and held < most and (newcomer := next(waiting, None)):
        index, reply = newcomer
        held += _own_length(next(reversed(active.values()), reply), reply)
        active[index] = reply
    return bool(active)


def _own_length(previous: GrowingReply, reply: GrowingReply) -> int:
    return len(reply.prompt) - shared_length(previous.prompt, reply.prompt)
