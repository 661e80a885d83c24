"""Writes many replies side by side. Each pass through the model checks a guess at how each goes on."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor

from ablate.models.local.bans import Bans
from ablate.models.local.drafts import guess
from ablate.models.local.hardware import tokens_per_pass
from ablate.models.local.prefixes import shared_length
from ablate.models.local.readers import Reader, Reading
from ablate.models.local.tokens import Tokenizer, Tokens
from ablate.models.protocols import Answer, Answers, GenerateRequest

_CANDIDATES = 32
_LONGEST_GUESS = 6


@dataclass(frozen=True)
class Decoding:
    tokenizer: Tokenizer
    stops: frozenset[int]
    temperature: float
    seed: int


class GrowingReply:
    """Takes the best token at each place. On spelling a banned phrase, backs up and takes the next best."""

    def __init__(self, request: GenerateRequest, prompt: Tokens, room: int, decoding: Decoding) -> None:
        self.prompt = prompt
        self.answer: Answer | None = None
        self._room = room
        self._decoding = decoding
        self._bans = Bans(request.banned, request.messages[-1].content)
        self._draft = decoding.tokenizer.text(self._bans.remove(request.draft))
        self._retreats_left = _CANDIDATES + room
        self._candidates: list[list[tuple[float, int]]] = []
        """For each place, the scores and tokens not ruled out, best first."""

    @property
    def _tokens(self) -> Tokens:
        return tuple(candidates[0][1] for candidates in self._candidates)

    def next_reading(self, longest_guess: int) -> Reading:
        tokens = self._tokens
        guessed = guess(self._draft, tokens, min(longest_guess, self._room - len(tokens)))
        return Reading(self.prompt, tokens + guessed, len(guessed) + 1)

    def advance(self, reading: Reading, logits: Tensor) -> None:
        """Uses the predictions for as long as the guess that they rest on proves right."""
        for place, row in enumerate(logits, start=len(self._candidates)):
            if self.answer or self._tokens != reading.reply[:place]:
                return
            scores, tokens = self._scores(row).topk(min(_CANDIDATES, len(row)))
            self._candidates.append(list(zip(scores.tolist(), tokens.tolist(), strict=True)))
            self._settle()

    def _scores(self, logits: Tensor) -> Tensor:
        if not self._decoding.temperature:
            return logits
        # The best token after Gumbel noise is a sample. Seeded by the text so far, it ignores batching.
        seed = zlib.crc32(repr((self._decoding.seed, self.prompt, self._tokens)).encode())
        noise = torch.empty(len(logits)).exponential_(generator=torch.Generator().manual_seed(seed))
        return logits.cpu() / self._decoding.temperature - noise.log()

    def _settle(self) -> None:
        while True:
            tokens = self._tokens
            finished = tokens[-1] in self._decoding.stops
            text = self._decoding.tokenizer.decode(tokens[:-1] if finished else tokens)
            banned = self._bans.find(text, finished)
            if not banned or not self._retreat(len(text[: banned.start()].rstrip()), banned.end()):
                break
        if finished or banned or len(tokens) > self._room:
            self.answer = Answer(
                text=(text if finished else self._decoding.tokenizer.decode(tokens[: self._room])).strip(),
                method="text",
                problem=None if finished and not banned else "cut_off",
                input_tokens=len(self.prompt),
                output_tokens=len(tokens) - 1,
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


def write(reader: Reader, waiting: Iterator[tuple[int, GrowingReply]]) -> Answers:
    active: dict[int, GrowingReply] = {}
    longest_guess = _LONGEST_GUESS if reader.checks_guesses else 0
    while _admit(active, waiting, reader.rows):
        readings = [reply.next_reading(longest_guess) for reply in active.values()]
        logits = reader.logits(torch.cat(reader.read(readings))).split([each.count for each in readings])
        for (index, reply), reading, rows in zip(list(active.items()), readings, logits, strict=True):
            reply.advance(reading, rows)
            if reply.answer:
                del active[index]
                yield index, reply.answer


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
