"""Rewrites a test set for one arm."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ablate.checks.result import CheckResult
from ablate.items.item import Item
from ablate.progress import Progress
from ablate.rewriting.arm import Arm
from ablate.rewriting.outcome import Attempt, Outcome
from ablate.rewriting.search import Slot, search
from ablate.rewriting.slots import Sentence, make_slots, split_sentences
from ablate.rewriting.verify import verify, worst
from ablate.text.edits import Edit, apply_edits
from ablate.text.parser import sentence_spans

# An item's own sentences, and the search that it may share with other items.
_Placed = list[tuple[tuple[Sentence, ...], Slot]]
_NO_SYNONYM = CheckResult("reworded", 0, 1, False, "too few of its words have a known synonym")


def rewrite_items(
    items: Sequence[Item],
    fields: Sequence[str],
    protected: Mapping[str, tuple[str, ...]],
    arm: Arm,
    progress: Progress,
) -> list[Outcome]:
    """An outcome for each item, in order. `protected` has each item's own phrases, by id."""
    flagged: list[tuple[Outcome, _Placed]] = []
    searches: dict[Hashable, Slot] = {}
    for batch in progress.batches(f"Finding cues ({arm.name})", items):
        for outcome, slots in _flag(batch, fields, protected, arm):
            flagged.append((outcome, [(s, _shared(searches, s, protected[outcome.id])) for s in slots]))
    search([[slot for _, slot in placed] for _, placed in flagged], arm)
    outcomes = [_assemble(outcome, placed, arm) if placed else outcome for outcome, placed in flagged]
    verified = iter(verify([outcome for outcome in outcomes if outcome.kept], arm.checker, protected))
    return [next(verified) if outcome.kept else outcome for outcome in outcomes]


def _flag(
    items: Sequence[Item], fields: Sequence[str], protected: Mapping[str, tuple[str, ...]], arm: Arm
) -> list[tuple[Outcome, list[tuple[Sentence, ...]]]]:
    texts = [item.texts[field] for item in items for field in fields]
    found = arm.finder.find(texts, [protected[item.id] for item in items for _ in fields])
    parsed = zip(found, arm.finder.parser.parse(texts), strict=True)
    flagged = []
    for item in items:
        own = dict(zip(fields, islice(parsed, len(fields)), strict=True))
        sentences = {
            field: split_sentences(field, item.texts[field], sentence_spans(doc), cues)
            for field, (cues, doc) in own.items()
        }
        cues = {field: cues for field, (cues, _) in own.items()}
        outcome = Outcome(item.id, arm.name, "no_cues", item.texts, cues=cues)
        flagged.append((outcome, make_slots(item.texts, sentences)))
    return flagged


def _shared(
    searches: dict[Hashable, Slot], sentences: Sequence[Sentence], protected: tuple[str, ...]
) -> Slot:
    """The same sentence gets the same rewrite wherever it stands, and is paid for once."""
    distinct = {s.text: s for s in sentences if s.cues or sentences[0].text != sentences[-1].text}
    key = (tuple((text, bool(s.cues)) for text, s in distinct.items()), protected)
    return searches.setdefault(key, Slot.of(list(distinct.values()), protected))


def _assemble(outcome: Outcome, placed: _Placed, arm: Arm) -> Outcome:
    edits: dict[str, list[Edit]] = {field: [] for field in outcome.original}
    attempts = []
    is_done = arm.is_enough([bool(slot.chosen) for _, slot in placed])
    for sentences, slot in placed:
        for position, sentence in enumerate(sentences):
            index = min(position, len(slot.sides) - 1)
            tries = slot.sides[index].tries
            last_try = None if is_done else next((t for t in reversed(tries) if t.text), None)
            taken = slot.chosen[index] if slot.chosen else last_try
            if taken:
                edits[sentence.field].append(Edit(*sentence.span, taken.text))
            for attempt in tries:
                accepted = bool(slot.chosen) and attempt.text == (taken and taken.text)
                unmatched = () if accepted or not slot.out_of_step else (slot.out_of_step.reason,)
                attempts.append(
                    Attempt(
                        sentence.field, sentence.text, attempt.text, attempt.author, accepted,
                        attempt.reasons or unmatched,
                    )
                )  # fmt: skip
    rewrite = {field: apply_edits(text, edits[field]) for field, text in outcome.original.items()}
    outcome = replace(outcome, status="ablated", rewrite=rewrite, attempts=tuple(attempts))
    if is_done:
        return outcome
    unsolved = [slot for _, slot in placed if not slot.chosen]
    hopeless = [slot for slot in unsolved if not (arm.llm and slot.next_side(arm.rounds))]
    return _failed(outcome, hopeless)


def _failed(outcome: Outcome, slots: Sequence[Slot]) -> Outcome:
    if errors := [side.error for slot in slots for side in slot.sides if side.error]:
        return replace(outcome, status="error", rewrite=None, reasons=tuple(dict.fromkeys(errors)))
    last_tries = [side.tries[-1] for slot in slots for side in slot.sides if side.tries and not side.passing]
    out_of_step = [slot.out_of_step for slot in slots if slot.out_of_step]
    reasons = [*(r for attempt in last_tries for r in attempt.reasons), *(c.reason for c in out_of_step)]
    if not reasons:  # only a placebo can lack any try
        return replace(outcome, status="rejected", checks=(_NO_SYNONYM,), reasons=(_NO_SYNONYM.reason,))
    checks = worst([*(check for attempt in last_tries for check in attempt.checks), *out_of_step])
    return replace(outcome, status="rejected", checks=checks, reasons=tuple(dict.fromkeys(reasons)))
