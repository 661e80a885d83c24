"""The LLM that reads each rewrite, and how far it has shown that it can be trusted."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

from ablate.checks.exam import RIGHT, TRUSTED, Examinee, Standing, area_under_curve
from ablate.checks.piece import Piece
from ablate.cues.lexicon import CueKind, load_lexicon
from ablate.models.protocols import Answer, ChoiceRequest, chat
from ablate.prompts import VerifyPrompts
from ablate.run_info import Marks
from ablate.schema import read_toml

FAULTS = {
    "B": "it is not natural, grammatical English",
    "C": "it says something that the original does not support",
    "D": "it loses something that the original says outside its cues",
    "E": "it changes a word that was no cue there, or gives a plain word in the wrong sense",
    "F": "it still holds a cue, or has swapped one for another",
}
_HEARD = 0.6
"""The area under the ROC curve below which a verifier's answers are taken for noise."""


def likeliest_fault(probabilities: Mapping[str, float]) -> str:
    return FAULTS[max(FAULTS, key=probabilities.__getitem__)]


class Verifier(Examinee[VerifyPrompts]):
    def read(self, pieces: Iterable[Piece], kinds: Sequence[CueKind]) -> list[Answer]:
        edits = ((piece.original, piece.rewrite, [cue.text for cue in piece.cues]) for piece in pieces)
        return self.ask(self.requests(edits, kinds))

    def requests(
        self, edits: Iterable[tuple[str, str, Sequence[str]]], kinds: Sequence[CueKind]
    ) -> list[ChoiceRequest]:
        """An edit is an original, its rewrite and its cues. With no kinds of cue, it is a placebo's."""
        prompts = self._prompts
        task = [prompts.instructions, prompts.brief(kinds)] if kinds else [prompts.placebo]
        instructions = "\n\n".join([*task, prompts.options])
        ablations = {kind.ablation for kind in kinds} or {"reword"}
        shown = (example for example in prompts.examples if example.ablation in ablations)
        examples = [(prompts.fill(example.original, example.rewrite), example.reply) for example in shown]
        lists_cues = not all(kind.description for kind in kinds)
        turns = (prompts.fill(old, new, cues if lists_cues else ()) for old, new, cues in edits)
        return [ChoiceRequest(chat(instructions, examples, turn), (RIGHT, *FAULTS)) for turn in turns]

    @property
    def is_trusted(self) -> bool:
        return self.standing.marks.standing == "trusted"

    def exam(self) -> dict[ChoiceRequest, bool]:
        rows = read_toml(Path(__file__).with_name("exam.toml"))["rewrites"]
        lexicon = load_lexicon(["default"])
        edits = [(row["original"], row["rewrite"], ()) for row in rows]
        requests = self.requests(edits, lexicon.kinds(lexicon.categories))
        return {request: "fault" not in row for request, row in zip(requests, rows, strict=True)}

    def grade(self, right: Sequence[float], wrong: Sequence[float]) -> Standing:
        """The level of one that is assisted is what it usually gives a right rewrite."""

        def marks(bar: float) -> Marks:
            passed, refused = sum(score >= bar for score in right), sum(score < bar for score in wrong)
            return Marks(self.name, "assisted", passed, len(right), refused, len(wrong))

        as_given = marks(0)
        if as_given.right_passed + as_given.wrong_refused >= TRUSTED * (len(right) + len(wrong)):
            return Standing(replace(as_given, standing="trusted"))
        if area_under_curve(right, wrong) < _HEARD:
            return Standing(replace(as_given, standing="ignored"))
        return Standing(marks((fmean(right) + fmean(wrong)) / 2), median(right))
