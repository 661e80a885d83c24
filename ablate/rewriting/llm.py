"""Asks a language model to rewrite sentences."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ablate.cues.cue import Cue
from ablate.cues.finder import protected_spans
from ablate.models.protocols import Answer, GenerateRequest, Message
from ablate.prompts import RewritePrompts, Turn

_LABEL = re.compile(r"^(?:(?:edited|reworded|rewritten) )?sentence:\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Job:
    sentence: str
    cues: Sequence[Cue]
    previous: str = ""
    last_try: str = ""
    reasons: Sequence[str] = ()
    swapped_in: Sequence[str] = ()
    """Cues that earlier tries brought in."""
    swap: Sequence[str] = ()
    """For a placebo, the words to replace."""


@dataclass(frozen=True)
class LlmWriter:
    name: str
    ask: Callable[[Sequence[GenerateRequest]], list[Answer]]
    prompts: RewritePrompts
    keeps_cues: bool = False

    def write(self, jobs: Sequence[Job]) -> list[Answer]:
        opening = [Message("system", self.prompts.instructions)]
        for example in self.prompts.examples:
            opening += [Message("user", self.prompts.fill(example)), Message("assistant", example.reply)]
        return self.ask([self._request(opening, job) for job in jobs])

    def _request(self, opening: Sequence[Message], job: Job) -> GenerateRequest:
        turn = Turn(
            sentence=job.sentence,
            cues=", ".join(dict.fromkeys(map(self._describe, job.cues))),
            swap=", ".join(f'"{word}"' for word in job.swap),
            previous=job.previous,
            rewrite=job.last_try,
            reasons="; ".join(job.reasons),
        )
        return GenerateRequest(
            (*opening, Message("user", self.prompts.fill(turn))),
            max_tokens=len(job.sentence) // 2 + 24,
            banned=tuple(
                dict.fromkeys([*(job.swap if self.keeps_cues else _only_cues(job)), *job.swapped_in])
            ),
            draft=job.sentence,
        )

    def _describe(self, cue: Cue) -> str:
        hint = None if self.keeps_cues else cue.plain or self.prompts.hints.get(cue.text.casefold())
        return f'"{cue.text}" (write "{hint}")' if hint else f'"{cue.text}"'


def _only_cues(job: Job) -> list[str]:
    """The cues' words, but for those that the sentence also uses in another sense."""
    return [
        cue.text
        for cue in job.cues
        if all(
            any(other.start <= start and end <= other.end for other in job.cues)
            for start, end in protected_spans(job.sentence, [cue.text])
        )
    ]


def unwrap(reply: str, sentence: str) -> str:
    """The reply without a label, quotation marks or a full stop that the sentence lacked."""
    reply = reply.strip() if _LABEL.match(sentence) else _LABEL.sub("", reply.strip())
    quoted = len(reply) > 1 and reply[0] in '"“' and reply[-1] in '"”'
    reply = reply[1:-1].strip() if quoted and sentence[0] not in '"“' else reply
    return reply.removesuffix(".") if sentence[-1].isalnum() else reply
