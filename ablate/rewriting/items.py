"""Rewrites a test set for one arm."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from ablate.checks.result import CheckResult
from ablate.items.item import Item
from ablate.progress import Progress
from ablate.rewriting.arm import Arm
from ablate.rewriting.outcome import Attempt, Outcome
from ablate.rewriting.search import search
from ablate.rewriting.sentences import Sentence, group_sentences, split_sentences
from ablate.rewriting.tries import Search, Side, Try
from ablate.rewriting.whole_items import check_whole, worst
from ablate.text.edits import Edit, apply_edits
from ablate.text.parser import sentence_spans

# An item's own sentences, and the search that it may share with other items.
_Placed = list[tuple[tuple[Sentence, ...], Search]]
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
    searches: dict[Hashable, Search] = {}
    for batch in progress.batches(f"Finding cues ({arm.name})", items):
        for outcome, groups in _flag(batch, fields, protected, arm):
            flagged.append((outcome, [(g, _shared(searches, g, protected[outcome.id])) for g in groups]))
    search([[searching for _, searching in placed] for _, placed in flagged], arm)
    outcomes = [_assemble(outcome, placed, arm) if placed else outcome for outcome, placed in flagged]
    checked = iter(check_whole([o for o in outcomes if o.kept], arm.checker, protected, exact_only=True))
    return [next(checked) if outcome.kept else outcome for outcome in outcomes]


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
        flagged.append((outcome, group_sentences(item.texts, sentences)))
    return flagged


def _shared(
    searches: dict[Hashable, Search], sentences: Sequence[Sentence], protected: tuple[str, ...]
) -> Search:
    """The same sentence gets the same rewrite wherever it stands, and is paid for once."""
    distinct = {s.text: s for s in sentences if s.cues or sentences[0].text != sentences[-1].text}
    key = (tuple((text, bool(s.cues)) for text, s in distinct.items()), protected)
    return searches.setdefault(key, Search([Side(sentence, protected) for sentence in distinct.values()]))


def _assemble(outcome: Outcome, placed: _Placed, arm: Arm) -> Outcome:
    edits: dict[str, list[Edit]] = {field: [] for field in outcome.original}
    attempts = []
    is_done = arm.is_enough([bool(searching.chosen) for _, searching in placed])
    for sentences, searching in placed:
        for position, sentence in enumerate(sentences):
            index = min(position, len(searching.sides) - 1)
            tries = searching.sides[index].tries
            last_try = None if is_done else next((t for t in reversed(tries) if t.text), None)
            if taken := searching.chosen[index] if searching.chosen else last_try:
                edits[sentence.field].append(Edit(*sentence.span, taken.text))
            attempts += [_attempt(sentence, attempt, attempt is taken, searching) for attempt in tries]
    rewrite = {field: apply_edits(text, edits[field]) for field, text in outcome.original.items()}
    outcome = replace(outcome, rewrite=rewrite, attempts=tuple(attempts))
    if not is_done:
        unsolved = [searching for _, searching in placed if not searching.chosen]
        return _failed(outcome, [s for s in unsolved if not (arm.writer and s.next_side(arm.rounds))])
    chosen = [attempt for _, searching in placed for attempt in searching.chosen or ()]
    outcome = replace(outcome, not_cues=tuple(dict.fromkeys(word for t in chosen for word in t.disputed)))
    if rewrite == outcome.original:
        return replace(outcome, rewrite=None)  # every flag was a false alarm
    return replace(outcome, status="ablated", checks=worst(check for t in chosen for check in t.checks))


def _attempt(sentence: Sentence, attempt: Try, is_taken: bool, searching: Search) -> Attempt:
    accepted = is_taken and bool(searching.chosen)
    unmatched = () if accepted or not searching.out_of_step else (searching.out_of_step.reason,)
    readers = tuple(dict.fromkeys(reader for check in attempt.checks for reader in check.readers))
    reasons = attempt.reasons or unmatched
    return Attempt(sentence.field, sentence.text, attempt.text, attempt.author, accepted, reasons, readers)


def _failed(outcome: Outcome, searches: Sequence[Search]) -> Outcome:
    sides = [side for searching in searches for side in searching.sides]
    if errors := [side.error for side in sides if side.error]:
        return replace(outcome, status="error", rewrite=None, reasons=tuple(dict.fromkeys(errors)))
    last_tries = [side.tries[-1] for side in sides if side.tries and not side.passing]
    out_of_step = [searching.out_of_step for searching in searches if searching.out_of_step]
    reasons = [*(r for attempt in last_tries for r in attempt.reasons), *(c.reason for c in out_of_step)]
    if not reasons:  # only a placebo can lack any try
        return replace(outcome, status="rejected", checks=(_NO_SYNONYM,), reasons=(_NO_SYNONYM.reason,))
    checks = worst([*(check for attempt in last_tries for check in attempt.checks), *out_of_step])
    return replace(outcome, status="rejected", checks=checks, reasons=tuple(dict.fromkeys(reasons)))
