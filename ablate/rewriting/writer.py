"""Asks a language model to rewrite sentences, and reads its replies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ablate.cues.cue import Cue
from ablate.cues.finder import protected_spans
from ablate.cues.lexicon import CueKind
from ablate.models.model import Model
from ablate.models.protocols import Answer, GenerateRequest, chat
from ablate.prompts import RewritePrompts, Turn
from ablate.rewriting.tries import Try
from ablate.text.edits import Edit, apply_edits
from ablate.text.inflect import word_forms

_DISPUTE = re.compile(r"(?:^|\n)\s*NO CUE:(.*)\Z")
_GIVING_UP = re.compile(r"IMPOSSIBLE\b.*", re.DOTALL)


@dataclass(frozen=True)
class Assignment:
    sentence: str
    cues: Sequence[Cue]
    previous: str = ""
    last_try: str = ""
    reasons: Sequence[str] = ()
    """The last try's faults."""
    swapped_in: Sequence[str] = ()
    """Cues that earlier tries brought in."""
    swap: Sequence[str] = ()
    """For a placebo, the words to replace."""
    confined: bool = False
    """Whether the reply is held to the sentence's own words, where the back end can do that."""
    counterpart: tuple[Assignment, str] | None = None
    """The pair's other sentence and its accepted rewrite, which this one should follow."""


@dataclass(frozen=True)
class Writer:
    model: Model
    prompts: RewritePrompts
    kinds: tuple[CueKind, ...]
    """Those of the cues to take out. A placebo's writer has none."""

    def write(self, assignments: Sequence[Assignment]) -> list[Answer]:
        prompts = self.prompts
        brief = prompts.brief(self.kinds)
        instructions = "\n\n".join(filter(None, [prompts.instructions, brief, prompts.reply]))
        ablations = {kind.ablation for kind in self.kinds}
        shown = (example for example in prompts.examples if not ablations or example.ablation in ablations)
        examples = [(prompts.fill(example), example.reply) for example in shown]
        requests = [self._request(instructions, examples, assignment) for assignment in assignments]
        return self.model.ask("generate", requests, f"Rewriting with {self.model.name}")

    def _request(
        self, instructions: str, examples: list[tuple[str, str]], assignment: Assignment
    ) -> GenerateRequest:
        confined = assignment.confined
        if assignment.counterpart:
            other, rewrite = assignment.counterpart
            examples = [*examples, (self._turn(other), rewrite)]
        unwanted = _only_cues(assignment) if self.kinds else assignment.swap
        return GenerateRequest(
            chat(instructions, examples, self._turn(assignment)),
            max_tokens=len(assignment.sentence) // 3 + 12 if confined else len(assignment.sentence) // 2 + 40,
            banned=tuple(dict.fromkeys([*unwanted, *assignment.swapped_in])),
            draft=assignment.sentence,
            vocabulary=self._vocabulary(assignment) if confined else (),
        )

    def _vocabulary(self, assignment: Assignment) -> tuple[str, ...]:
        own = apply_edits(assignment.sentence, [Edit(c.start, c.end, self._hint(c)) for c in assignment.cues])
        listed = [*re.findall(r"\w+", own), *self.prompts.vocabulary.split()]
        return tuple(sorted({form for word in listed for form in (word, *word_forms(word))}))

    def _hint(self, cue: Cue) -> str:
        return cue.plain or cue.suggestion or self.prompts.hints.get(cue.text.casefold(), "")

    def _turn(self, assignment: Assignment) -> str:
        turn = Turn(
            sentence=assignment.sentence,
            cues=", ".join(dict.fromkeys(map(self._describe, assignment.cues))),
            swap=", ".join(f'"{word}"' for word in assignment.swap),
            previous=assignment.previous,
            rewrite=assignment.last_try,
            reasons="; ".join(assignment.reasons),
        )
        return self.prompts.fill(turn)

    def _describe(self, cue: Cue) -> str:
        hint = self._hint(cue)
        suggestion = f'"{hint}"' if hint else "delete" if cue.plain == "" else ""
        return f'"{cue.text}" (suggested: {suggestion})' if suggestion and self.kinds else f'"{cue.text}"'


def _only_cues(assignment: Assignment) -> list[str]:
    """The cues' words, but for those that the sentence also uses in another sense."""
    cues = assignment.cues
    uses = ((cue.text, *span) for cue in cues for span in protected_spans(assignment.sentence, [cue.text]))
    mixed = {text for text, start, end in uses if not any(c.start <= start and end <= c.end for c in cues)}
    return [cue.text for cue in cues if cue.text not in mixed]


def read_reply(reply: str, assignment: Assignment, author: str) -> Try:
    """The reply is taken whole, but for quotation marks or a full stop that the sentence lacked.

    The text is empty where the writer holds that no natural rewrite exists.
    """
    sentence, reply = assignment.sentence, reply.strip()
    if _GIVING_UP.fullmatch(reply) and not _GIVING_UP.fullmatch(sentence):
        return Try("", author)
    disputed: list[str] = []
    if line := _DISPUTE.search(reply):
        reply = reply[: line.start()].strip() or sentence
        disputed = [cue.text for cue in assignment.cues if protected_spans(line[1], [cue.text])]
    if len(reply) > 1 and reply[0] in '"“' and reply[-1] in '"”' and sentence[0] not in '"“':
        reply = reply[1:-1].strip()
    return Try(reply.removesuffix(".") if sentence[-1].isalnum() else reply, author, tuple(disputed))
