"""How names and lists are written, in every view."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ablate.reporting.model import Report, parts, peers
from ablate.stats.results import Effect

_PAIR_SCORES = {
    "preference": "the preference for the experimental side",
    "choice": "the share of choices for the experimental side",
    "probability": "P(experimental chosen)",
}
_PLACEBO_MARKS = {
    "specific": "beyond the placebo",
    "not_specific": "not specific to cues",
    "undetermined": "specificity undetermined",
}


def joined(names: Sequence[str], most: int | None = None) -> str:
    if most and len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def commas(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def shortened(text: str, length: int) -> str:
    """On one line."""
    text = " ".join(text.split())
    return text if len(text) <= length else f"{text[: length - 3]}..."


def quoted(text: str, length: int) -> str:
    return f'"{shortened(text, length)}"'


def capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


def uncapitalized(sentence: str) -> str:
    return sentence if sentence.startswith("P(") else sentence[0].lower() + sentence[1:]


def short_names(models: Iterable[str]) -> dict[str, str]:
    """Each model's name without its back end, owner and address, unless that leaves two alike."""
    short = {
        name: re.sub(r"^(hf|openai):([^@]*/)?([^@/]+)/?(@.*)?$", r"\3", name)
        for name in dict.fromkeys(models)
    }
    uses = Counter(short.values())
    return {name: own if uses[own] == 1 else name for name, own in short.items()}


def judge_names(report: Report) -> dict[str, str]:
    return short_names(report.judges)


def named_parts(report: Report, whole: Effect, kind: str) -> dict[str, Effect]:
    """The row of each judge, or of each group, behind a pooled row."""
    names = judge_names(report)
    return {names.get(row.judge, row.group): row for row in parts(peers(report.effects, whole), kind)}


def task_name(question: str | None, answers: int | None, arm: str = "") -> str:
    separator = " " if question and question.endswith(("?", ".", ":")) else ", "
    name = separator.join(filter(None, [question, f"{answers}-way" if answers else ""]))
    return commas(name, arm and f"{arm} arm")


def score_name(report: Report, effect: Effect) -> str:
    if report.is_accuracy(effect):
        return "balanced accuracy" if effect.classes else "accuracy"
    if report.run and report.run.task == "likelihood":
        return "P(experimental more probable)"
    return _PAIR_SCORES[report.score] if report.score else "the mean score"


def verdict_name(effect: Effect) -> str:
    """Without an original effect, nothing grew stronger or weaker. Accuracy below chance is none."""
    below_chance = effect.size < 0 and (effect.classes or effect.flipped is not None)
    if effect.verdict in ("weaker", "stronger") and (effect.retained is None or below_chance):
        return "fell" if effect.shift < 0 else "rose"
    return "no sizeable effect" if effect.verdict == "no_effect" else effect.verdict or ""


def placebo_mark(effect: Effect) -> str:
    if effect.specificity:
        return _PLACEBO_MARKS[effect.specificity]
    return "not shown to be specific" if effect.not_specific else ""
