"""Finds the rewritten items whose gold answer rested on a cue: by exact rules, then by the verifier."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from ablate.checks.gold import CHECK, GoldVerifier, skipped
from ablate.checks.result import CheckResult
from ablate.items.item import Item
from ablate.items.names import listed
from ablate.judging.labelled import class_of
from ablate.judging.plan import JudgingPlan
from ablate.prompts import GoldQuestion
from ablate.rewriting.outcome import Outcome, Status
from ablate.stats.results import PLACEBO
from ablate.study.positions import Positions, other_values
from ablate.text.edits import words

_NAMES_ANSWER = re.compile(r"answer|target|gold", re.IGNORECASE)
_NAMES_NUMBER = re.compile(r"(?<![a-z])(start|end|offset|index|idx|id)(?![a-z])", re.IGNORECASE)
_MOST_CLASSES = 26
"""With more, the labels are open answers, and are not listed to the verifier."""

_Question = tuple[tuple[str, ...], frozenset[str]]
"""What a judge is asked: an item's texts and its choices."""


def guard_answers(items: Sequence[Item], outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The outcomes, with the status `needs_cue` and its reasons where an answer can no longer hold."""
    if not outcomes or items[0].is_pair:
        return list(outcomes)
    by_id, positions = {item.id: item for item in items}, Positions(items)
    answers = _open_answers(items)
    asked: dict[tuple[str, _Question], list[Item]] = defaultdict(list)
    for outcome in outcomes:
        item = by_id[outcome.id]
        for texts in (item.texts, outcome.rewrite) if outcome.kept and outcome.rewrite else (item.texts,):
            asked[outcome.arm, _question(item, texts)].append(item)

    def guarded(outcome: Outcome) -> Outcome:
        if not (outcome.kept and outcome.rewrite):
            return outcome
        item, rewrite = by_id[outcome.id], outcome.rewrite
        reasons = (
            *_texts_become_the_same(item, rewrite),
            *_has_a_twin(item, asked[outcome.arm, _question(item, rewrite)]),
            *_answer_is_gone(item, rewrite, answers[item.id]),
            *_position_is_lost(item, rewrite, positions),
        )
        return replace(outcome, status="needs_cue", reasons=reasons) if reasons else outcome

    return [guarded(outcome) for outcome in outcomes]


def verify_answers(
    outcomes: Sequence[Outcome], plan: JudgingPlan, verifier: GoldVerifier | None
) -> list[Outcome]:
    """Adds the verifier's check to each kept, labelled item that lacks it."""
    items = {item.id: item for item in plan.items if item.label is not None and not item.is_pair}
    classes = sorted({class_of(item, plan.label_names) for item in items.values()})

    def question(item: Item, rewrite: Mapping[str, str]) -> GoldQuestion:
        asked = item.version(rewrite)
        return GoldQuestion(
            original=_whole(item.texts, plan.own_questions),
            rewrite=_whole({**item.texts, **rewrite}, plan.own_questions),
            choices=asked.choices or tuple(classes if len(classes) <= _MOST_CLASSES else ()),
            answer=(asked.label or "") if item.choices else class_of(item, plan.label_names),
        )

    due = {
        (o.id, o.arm): question(items[o.id], o.rewrite or {})
        for o in outcomes
        if o.kept and o.id in items and o.arm != PLACEBO and all(check.name != CHECK for check in o.checks)
        if not o.label  # a rater has said what the answer now is
    }
    results = verifier.check(list(due.values())) if verifier and due else [skipped("no verifier")] * len(due)
    found = dict(zip(due, results, strict=True))
    return [_with_check(o, found[o.id, o.arm]) if (o.id, o.arm) in found else o for o in outcomes]


def _whole(texts: Mapping[str, str], questions: Sequence[str]) -> str:
    lines = (f"{name}: {text}" if len(texts) > 1 else text for name, text in texts.items() if text)
    return "\n".join([*lines, *questions])


def _with_check(outcome: Outcome, check: CheckResult) -> Outcome:
    outcome = replace(outcome, checks=(*outcome.checks, check))
    # An unreadable reply does not show that the item needs its cue.
    status: Status = "error" if check.errored else "rejected" if check.value is None else "needs_cue"
    return outcome if check.passed else replace(outcome, status=status, reasons=(check.reason,))


def _texts_become_the_same(item: Item, rewrite: Mapping[str, str]) -> Iterator[str]:
    for one, other in combinations(rewrite, 2):
        was_same, is_same = (_plain(texts[one]) == _plain(texts[other]) for texts in (item.texts, rewrite))
        if is_same and not was_same:
            yield f"{one} and {other} become the same"


def _has_a_twin(item: Item, alike: Sequence[Item]) -> Iterator[str]:
    """Items that were the same before, and disagreed then, are the test set's own fault."""
    before = _question(item, item.texts)
    twins = (o for o in alike if _gold(o) != _gold(item) and _question(o, o.texts) != before)
    if twin := next(twins, None):
        yield f"it becomes the same as item {listed([twin.id])}, which has another answer"


def _answer_is_gone(item: Item, rewrite: Mapping[str, str], answers: Collection[str]) -> Iterator[str]:
    texts = [(_plain(item.texts[name]), _plain(new)) for name, new in item.version(rewrite).texts.items()]
    for answer in answers:
        if any(_plain(answer) in old and _plain(answer) not in new for old, new in texts):
            yield f"the answer {listed([answer])} is no longer in the text"


def _position_is_lost(item: Item, rewrite: Mapping[str, str], positions: Positions) -> Iterator[str]:
    for keys, number in positions.moved(item, rewrite).items():
        if number is None:
            yield f"{'.'.join(keys)} points at words that were edited"


def _open_answers(items: Sequence[Item]) -> dict[str, list[str]]:
    """Each item's answers that may be quotations from its text, as a class's name or a letter is not."""
    given = {}
    for item in items:
        values = dict.fromkeys([item.label or "", *(() if item.choices else _named_answers(item))])
        given[item.id] = [value for value in values if words(value) and not re.fullmatch("[A-Za-z]", value)]
    counts = Counter(value for values in given.values() for value in values)
    classes = {value for value, count in counts.items() if count > max(2, len(items) / 20)}
    return {
        item.id: [value for value in given[item.id] if item.choices or value not in classes] for item in items
    }


def _gold(item: Item) -> list[str]:
    return _named_answers(item) if item.label is None else [item.label]


def _named_answers(item: Item) -> list[str]:
    """By its name, `answers.text` holds answers, and `answers.answer_start` does not."""
    names = ((" ".join(keys), value) for keys, value in other_values(item))
    return [value for name, value in names if _NAMES_ANSWER.search(name) and not _NAMES_NUMBER.search(name)]


def _question(item: Item, texts: Mapping[str, str]) -> _Question:
    asked = item.version(texts)
    return tuple(map(_plain, asked.texts.values())), frozenset(asked.choices)


def _plain(text: str) -> str:
    """Words and signs in one case and spacing, with a space at either end so that `in` finds whole words."""
    return " ".join(["", *re.findall(r"\w+|[-+*/<>=%$]", text.casefold()), ""])
