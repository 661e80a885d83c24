"""The wording of what is said to models: `prompts.toml`, with a user's replacements."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from string import Formatter
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from ablate.schema import Ablation, Settings, read_toml


def _slots(*required: str, optional: tuple[str, ...] = ()) -> AfterValidator:
    def validate(template: str) -> str:
        used = {name for _, name, _, _ in Formatter().parse(template) if name is not None}
        if not set(required) <= used <= {*required, *optional}:
            needed, allowed = (" ".join(f"{{{name}}}" for name in names) for names in (required, optional))
            raise ValueError(
                f"must hold {needed or 'no slot'}{f', may hold {allowed}' if allowed else ''}, and no other "
                "slot. Write a literal brace twice"
            )
        return template

    return AfterValidator(validate)


class JudgePrompts(Settings):
    pair: Annotated[str, _slots("first", "second", optional=("question", "options"))]
    context: Annotated[str, _slots("context")]
    pair_options: tuple[str, str, str, str]
    label: Annotated[str, _slots("text", "options", optional=("question",))]
    label_question: str
    choice_question: str


class Turn(Settings):
    """What fills a rewriting request."""

    sentence: str
    cues: str
    swap: str = ""
    previous: str = ""
    rewrite: str = ""
    reasons: str = ""


class WorkedExample(Turn):
    reply: str
    ablation: Ablation = "remove"


class _CuePrompts(Settings):
    instructions: str
    aims: dict[Ablation, str] = Field(default_factory=dict)

    def brief(self, kinds: Sequence[tuple[str, Ablation]]) -> str:
        """For each meaning of ablation, the descriptions of its cues and what is to become of them."""
        paragraphs = (
            " ".join([*(description for description, own in kinds if own == ablation), aim]).strip()
            for ablation, aim in self.aims.items()
            if any(own == ablation for _, own in kinds)
        )
        return "\n".join(paragraphs)


class VerifiedExample(Settings):
    original: str
    rewrite: str
    reply: str
    ablation: Ablation = "remove"


class VerifyPrompts(_CuePrompts):
    placebo: str
    options: str
    request: Annotated[str, _slots("original", "rewrite", optional=("cues",))]
    cues: Annotated[str, _slots("cues")]
    examples: tuple[VerifiedExample, ...]

    def fill(self, original: str, rewrite: str, cues: Sequence[str] = ()) -> str:
        listed = self.cues.format(cues=", ".join(f'"{cue}"' for cue in cues)) if cues else ""
        return self.request.format(original=original, rewrite=rewrite, cues=listed)


class RewritePrompts(_CuePrompts):
    reply: str = ""
    vocabulary: str = ""
    request: Annotated[str, _slots("sentence", optional=("cues", "swap", "context", "feedback"))]
    context: Annotated[str, _slots(optional=("previous",))]
    feedback: Annotated[str, _slots("reasons", optional=("rewrite",))]
    examples: tuple[WorkedExample, ...]
    hints: dict[str, str] = Field(default_factory=dict)

    def fill(self, turn: Turn) -> str:
        context = self.context.format(previous=turn.previous) if turn.previous else ""
        feedback = self.feedback.format(rewrite=turn.rewrite, reasons=turn.reasons) if turn.reasons else ""
        return self.request.format(**vars(turn), context=context, feedback=feedback)


class GoldQuestion(Settings):
    original: str
    rewrite: str
    choices: tuple[str, ...]
    answer: str


class GoldExample(GoldQuestion):
    reply: Literal["A", "B"]


class GoldPrompts(Settings):
    instructions: str
    request: Annotated[str, _slots("original", "rewrite", "answer", optional=("options",))]
    options: Annotated[str, _slots("choices")]
    examples: tuple[GoldExample, ...]

    def fill(self, question: GoldQuestion) -> str:
        options = self.options.format(choices=" | ".join(question.choices)) if question.choices else ""
        return self.request.format(**vars(question), options=options)


class Prompts(Settings):
    format_version: Literal[1]
    judge: JudgePrompts
    questions: dict[str, dict[str, str]]
    """Illusion -> perspective -> wording."""
    ablate: RewritePrompts
    placebo: RewritePrompts
    verify: VerifyPrompts
    gold: GoldPrompts

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


def load_prompts(replacements: Path | None = None) -> Prompts:
    values: dict[str, Any] = read_toml(Path(__file__).with_suffix(".toml"))
    for section, keys in (read_toml(replacements) if replacements else {}).items():
        values[section] = values.get(section, {}) | keys if isinstance(keys, dict) else keys
    return Prompts.parse(values, str(replacements))
