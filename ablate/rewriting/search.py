"""Looks for a rewrite of each slot that passes the checks: rules first, then the LLM with repairs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from ablate.checks.result import Candidate, CheckResult
from ablate.rewriting.arm import Arm
from ablate.rewriting.llm import Job, LlmWriter, unwrap
from ablate.rewriting.placebo import Swaps
from ablate.rewriting.rules import rewrite_by_rule
from ablate.rewriting.slots import Sentence
from ablate.rewriting.transfer import transfer
from ablate.text.edits import apply_edits, diff

RULES = "rules"
_TABLE_TRIES = 3


@dataclass(frozen=True)
class Try:
    text: str
    author: str
    checks: tuple[CheckResult, ...] = ()
    reasons: tuple[str, ...] = ()
    """Why it failed; empty for a pass."""


@dataclass(eq=False)
class Side:
    """The search for one sentence."""

    sentence: Sentence
    protected: tuple[str, ...]
    draft: Try
    """What the LLM starts from: the sentence, less the cues that could be removed without it."""
    tries: list[Try] = field(default_factory=list)
    asked: int = 0
    error: str = ""

    @property
    def passing(self) -> list[Try]:
        untouched = [] if self.sentence.cues else [Try(self.sentence.text, "")]
        return untouched + [attempt for attempt in self.tries if not attempt.reasons]

    def candidate(self, text: str) -> Candidate:
        return Candidate(self.sentence.text, text, self.protected)


@dataclass(eq=False)
class Slot:
    """One sentence, or two that must stay in step."""

    sides: list[Side]
    chosen: tuple[Try, ...] | None = None
    out_of_step: CheckResult | None = None

    @classmethod
    def of(cls, sentences: Sequence[Sentence], protected: tuple[str, ...]) -> "Slot":
        return cls([Side(sentence, protected, Try(sentence.text, "")) for sentence in sentences])

    def next_side(self, rounds: int) -> Side | None:
        """One side at a time, since its rewrite often serves the other too."""
        if self.chosen or any(side.error for side in self.sides):
            return None
        wanting = [side for side in self.sides if not side.passing] or self.sides
        open_sides = [side for side in wanting if side.sentence.cues and side.asked < rounds]
        return min(open_sides, key=lambda side: side.asked, default=None)


def search(items: Sequence[Sequence[Slot]], arm: Arm) -> None:
    """Sets `chosen` on every slot for which a rewrite is found. Items may share slots."""
    slots = list(dict.fromkeys(slot for item in items for slot in item))
    if arm.removes_by_rule:
        sides = [side for slot in slots for side in slot.sides if side.sentence.cues]
        _weigh(slots, [(side, side.draft) for side in sides], arm)
    elif arm.uses_rules:
        _reword_by_rule(slots, arm)
    while arm.llm:
        # An item with one hopeless sentence is lost, so its other sentences are not worth a call.
        alive = (
            item
            for item in items
            if not arm.is_enough([bool(slot.chosen) for slot in item])
            and arm.is_enough([bool(slot.chosen or slot.next_side(arm.rounds)) for slot in item])
        )
        asking = {slot: side for item in alive for slot in item if (side := slot.next_side(arm.rounds))}
        if not asking:
            break
        proposals = _ask(asking, arm.llm, arm)
        _weigh(list(asking), proposals, arm)
        if not arm.is_placebo:
            unsolved = {side for slot, side in asking.items() if not slot.chosen}
            _weigh(list(asking), _trimmed([p for p in proposals if p[0] in unsolved], arm), arm)


def _reword_by_rule(slots: Sequence[Slot], arm: Arm) -> None:
    ways: list[Callable[[Swaps], str]] = [
        partial(Swaps.by_table, earlier_tries=n) for n in range(_TABLE_TRIES)
    ]
    ways.append(Swaps.by_moving)
    for reword in ways:
        slots = [slot for slot in slots if not slot.chosen]
        swapped = [
            (side, reword(_swaps(slot, side, arm)))
            for slot in slots
            for side in slot.sides
            if side.sentence.cues
        ]
        _weigh(slots, [(side, Try(text, RULES)) for side, text in swapped if text != side.sentence.text], arm)


def _swaps(slot: Slot, side: Side, arm: Arm) -> Swaps:
    other = next((other.sentence for other in slot.sides if other is not side), None)
    return Swaps(side.sentence, other, side.protected, arm.finder)


def _ask(asking: dict[Slot, Side], llm: LlmWriter, arm: Arm) -> list[tuple[Side, Try]]:
    for side in asking.values():
        if side.asked == arm.rounds - 1 > 0:  # the draft itself may be what fails
            side.draft = Try(side.sentence.text, "")
    jobs = [_job(slot, side, arm) for slot, side in asking.items()]
    proposals = []
    for side, answer in zip(asking.values(), llm.write(jobs), strict=True):
        side.asked += 1
        if answer.problem == "error":
            side.error = answer.text
        elif answer.problem:
            reason = f"the rewriter gave no usable reply ({answer.problem.replace('_', ' ')})"
            side.tries.append(Try("", llm.name, reasons=(reason,)))
        else:
            author = _joined(side.draft.author, llm.name)
            proposals.append((side, Try(unwrap(answer.text, side.sentence.text), author)))
    return proposals


def _job(slot: Slot, side: Side, arm: Arm) -> Job:
    texts = [side.draft.text, *(attempt.text for attempt in side.tries)]
    cues, *tried = arm.finder.find(texts, [side.protected] * len(texts))
    own = side.sentence.text.casefold()
    swapped_in = [cue.text for found in tried for cue in found if cue.text.casefold() not in own]
    job = Job(side.draft.text, cues or side.sentence.cues, side.sentence.previous, swapped_in=swapped_in)
    if arm.is_placebo:
        job = replace(job, swap=_swaps(slot, side, arm).for_llm(side.asked))
    if not side.asked:
        return job
    written = [attempt for attempt in side.tries if attempt.author != RULES]
    reasons = [reason for attempt in written for reason in attempt.reasons]
    reasons += [slot.out_of_step.reason] if slot.out_of_step else []
    last_try = written[-1].text if written else ""
    # A repair goes without the context, whose words a small model is apt to mix in.
    return replace(job, previous="", last_try=last_try, reasons=list(dict.fromkeys(reasons)))


def _trimmed(proposals: Sequence[tuple[Side, Try]], arm: Arm) -> list[tuple[Side, Try]]:
    """The LLM's edits at the cues alone: it often gets those right, and spoils something elsewhere."""
    found = arm.finder.find(
        [side.draft.text for side, _ in proposals], [side.protected for side, _ in proposals]
    )
    trimmed = []
    for (side, attempt), cues in zip(proposals, found, strict=True):
        edits = diff(side.draft.text, attempt.text)
        near = [
            edit for edit in edits if any(edit.start <= cue.end and cue.start <= edit.end for cue in cues)
        ]
        if 0 < len(near) < len(edits):
            trimmed.append((side, Try(apply_edits(side.draft.text, near), attempt.author)))
    return trimmed


def _weigh(slots: Sequence[Slot], proposals: Sequence[tuple[Side, Try]], arm: Arm) -> None:
    """Checks the proposals, offers what passes to the other side, and chooses where both sides agree."""
    _check(proposals, arm)
    _choose(slots, arm)
    carried = [
        (other, Try(transfer(side.sentence.text, attempt.text, other.sentence.text), attempt.author))
        for slot in slots
        if not slot.chosen
        for side, other in zip(slot.sides, reversed(slot.sides), strict=True)
        if other is not side and (other.sentence.cues or arm.is_placebo)
        for attempt in side.passing
    ]
    _check([(side, attempt) for side, attempt in carried if attempt.text != side.sentence.text], arm)
    _choose(slots, arm)


def _check(proposals: Sequence[tuple[Side, Try]], arm: Arm) -> None:
    if arm.removes_by_rule:
        proposals = _finish_by_rule(proposals, arm)
    results = arm.checker.check(
        [side.candidate(attempt.text) for side, attempt in proposals], stop_early=True
    )
    for (side, attempt), checks in zip(proposals, results, strict=True):
        reasons = tuple(check.reason for check in checks if not check.passed)
        checked = Try(attempt.text, attempt.author, checks, reasons)
        side.tries = [*(earlier for earlier in side.tries if earlier.text != checked.text), checked]
        is_unfinished = arm.removes_by_rule and attempt.author == RULES and reasons
        if is_unfinished and arm.finder.find([attempt.text], [side.protected])[0]:
            side.draft = attempt


def _finish_by_rule(proposals: Sequence[tuple[Side, Try]], arm: Arm) -> list[tuple[Side, Try]]:
    found = arm.finder.find(
        [attempt.text for _, attempt in proposals], [side.protected for side, _ in proposals]
    )
    finished = []
    for (side, attempt), cues in zip(proposals, found, strict=True):
        untouched = attempt.text == side.sentence.text
        text = rewrite_by_rule(
            attempt.text, cues or (side.sentence.cues if untouched else ()), arm.finder.parser
        )
        by_rule = text != attempt.text or not attempt.author
        finished.append((side, Try(text, _joined(attempt.author, RULES)) if by_rule else attempt))
    return finished


def _choose(slots: Sequence[Slot], arm: Arm) -> None:
    options = [
        (slot, tries)
        for slot in slots
        if not slot.chosen
        for tries in product(*(side.passing for side in slot.sides))
    ]
    pairs = [
        (slot.sides[0].candidate(tries[0].text), slot.sides[1].candidate(tries[1].text))
        for slot, tries in options
        if len(tries) == 2
    ]
    results = iter(arm.checker.check_pairs(pairs))
    for slot, tries in options:
        result = next(results) if len(tries) == 2 else None
        if result is None or result.passed:
            slot.chosen = slot.chosen or tries
        else:
            slot.out_of_step = result


def _joined(authors: str, author: str) -> str:
    return " + ".join(dict.fromkeys([*filter(None, authors.split(" + ")), author]))
