"""Looks for a rewrite of each sentence that passes the checks: by rule, then from the writer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product

from ablate.rewriting.arm import Arm
from ablate.rewriting.placebo import Swaps
from ablate.rewriting.rules import guesses, rewrite_by_rule
from ablate.rewriting.tries import RULES, Search, Side, Try
from ablate.rewriting.writer import Assignment, Writer, read_reply
from ablate.text.edits import Edit, apply_edits, diff

_TABLE_TRIES = 3
_NO_REWRITE = "the writer found no natural rewrite"


def search(items: Sequence[Sequence[Search]], arm: Arm) -> None:
    """Sets `chosen` on every search that finds a rewrite. Items may share searches."""

    def unsettled() -> list[Search]:
        """An item with one hopeless sentence is lost, so its other sentences are not worth a call."""
        alive = (
            item
            for item in items
            if not arm.is_enough([bool(s.chosen) for s in item])
            and arm.is_enough([bool(s.chosen or s.next_side(arm.rounds)) for s in item])
        )
        return list(dict.fromkeys(s for item in alive for s in item if s.next_side(arm.rounds)))

    if arm.uses_rules and not arm.is_placebo:
        _try_in_turn(unsettled, _by_rule, arm)
    elif unsettled() and arm.uses_table:
        _try_in_turn(unsettled, _by_table, arm)
    if unsettled() and arm.makes_guesses:
        _try_in_turn(unsettled, _by_guessing, arm)
    while arm.writer and (searches := unsettled()):
        _ask(searches, arm.writer, arm)
        _settle(searches, arm)


def _by_rule(_: Search, side: Side, arm: Arm) -> list[str]:
    return [rewrite_by_rule(side.sentence.text, side.sentence.cues, arm.finder.parser)]


def _by_guessing(_: Search, side: Side, arm: Arm) -> list[str]:
    return guesses(side.sentence.text, side.sentence.cues, arm.finder.parser, arm.hints)


def _by_table(searching: Search, side: Side, arm: Arm) -> list[str]:
    swapped = map(_swaps(searching, side, arm).by_table, range(_TABLE_TRIES))
    return [text for text in swapped if text != side.sentence.text]


def _swaps(searching: Search, side: Side, arm: Arm) -> Swaps:
    other = searching.other(side)
    return Swaps(side.sentence, other.sentence if other else None, side.protected, arm.finder)


def _try_in_turn(
    unsettled: Callable[[], list[Search]], make: Callable[[Search, Side, Arm], list[str]], arm: Arm
) -> None:
    """Checks each side's texts one at a time, for as long as it needs one."""
    texts = {side: iter(make(s, side, arm)) for s in unsettled() for side in s.wanting}
    while True:
        searches = unsettled()
        waiting = (side for s in searches for side in s.wanting if side in texts)
        proposals = [(side, Try(text, RULES)) for side in waiting if (text := next(texts[side], None))]
        if not proposals:
            return
        _check(proposals, arm)
        _settle(searches, arm)


def _ask(searches: Sequence[Search], writer: Writer, arm: Arm) -> None:
    asked = {side: _assignment(s, side, arm) for s in searches if (side := s.next_side(arm.rounds))}
    answers = writer.write(list(asked.values()))
    proposals = []
    for (side, assignment), answer in zip(asked.items(), answers, strict=True):
        proposal = read_reply(answer.text, assignment, writer.model.name)
        if answer.problem == "error":
            side.error = answer.text
        elif answer.problem or not answer.text.strip():
            problem = (answer.problem or "empty").replace("_", " ")
            failed = Try("", writer.model.name, reasons=(f"the writer gave no usable reply ({problem})",))
            side.is_exhausted = assignment.confined or failed in side.written
            side.tries.append(failed)
            side.written.append(failed)
        elif not proposal.text:
            side.tries.append(Try("", writer.model.name, reasons=(_NO_REWRITE,)))
            side.is_exhausted = True
        else:
            # Only a verifier that has shown its skill can tell whether the writer is right about a cue.
            disputed = proposal.disputed if proposal.disputed and arm.checker.trusts_verifier else ()
            proposals.append((side, replace(proposal, disputed=disputed)))
    _check(proposals, arm)
    for side, attempt in proposals:
        checked = side.earlier(attempt) or attempt
        # Told of anything but an exact fault, a confined writer nearly always repeats itself.
        is_stuck = asked[side].confined and any(c.readers and not c.passed for c in checked.checks)
        side.is_exhausted = is_stuck or (checked in side.written and not arm.is_placebo)
        side.written.append(checked)


def _assignment(searching: Search, side: Side, arm: Arm) -> Assignment:
    sentence, other = side.sentence, searching.other(side)
    assignment = Assignment(sentence.text, sentence.cues, sentence.previous, confined=arm.confines_writer)
    if arm.is_placebo:
        assignment = replace(assignment, swap=_swaps(searching, side, arm).for_llm(len(side.written)))
    elif other and other.sentence.cues and other.passing:
        example = Assignment(other.sentence.text, other.sentence.cues)
        assignment = replace(assignment, counterpart=(example, other.passing[-1].text))
    if not side.written:
        return assignment
    found = arm.finder.find([t.text for t in side.written], [side.protected] * len(side.written))
    swapped_in = [c.text for cues in found for c in cues if c.text.casefold() not in sentence.text.casefold()]
    last = side.written[-1]
    reasons = last.reasons or ([searching.out_of_step.reason] if searching.out_of_step else [])
    # A repair goes without the context, whose words a small model is apt to mix in.
    return replace(assignment, previous="", last_try=last.text, reasons=reasons, swapped_in=swapped_in)


def _settle(searches: Sequence[Search], arm: Arm) -> None:
    """Chooses where the sides agree, and otherwise offers what passed on one side to the other."""
    _choose(searches, arm)
    carried = [
        (other, _carried(side, attempt, other, arm))
        for searching in searches
        if not searching.chosen
        for side in searching.sides
        if (other := searching.other(side)) and (other.sentence.cues or arm.is_placebo)
        for attempt in side.passing
        if attempt.author
    ]
    _check([(side, attempt) for side, attempt in carried if attempt.text != side.sentence.text], arm)
    _choose(searches, arm)


def _carried(side: Side, attempt: Try, other: Side, arm: Arm) -> Try:
    text = transfer(side.sentence.text, attempt.text, other.sentence.text)
    if arm.uses_rules and not arm.is_placebo:  # for the cues that only the other side has
        [cues] = arm.finder.find([text], [(*other.protected, *attempt.disputed)])
        text = rewrite_by_rule(text, cues, arm.finder.parser)
    return Try(text, attempt.author, attempt.disputed)


def transfer(source: str, rewrite: str, counterpart: str) -> str:
    """`counterpart`, with each of the rewrite's edits that touches only shared text."""
    differences = diff(source, counterpart)
    carried = []
    for edit in diff(source, rewrite):
        if any(_collide(edit, difference) for difference in differences):
            continue
        shift = sum(d.growth for d in differences if d.end <= edit.start)
        carried.append(Edit(edit.start + shift, edit.end + shift, edit.text))
    return apply_edits(counterpart, carried)


def _collide(edit: Edit, difference: Edit) -> bool:
    same_insertion_point = edit.start == edit.end == difference.start == difference.end
    return same_insertion_point or (edit.start < difference.end and difference.start < edit.end)


def _check(proposals: Sequence[tuple[Side, Try]], arm: Arm) -> None:
    new = {(side, t.text, t.disputed): (side, t) for side, t in proposals if not side.earlier(t)}.values()
    results = arm.checker.check([side.candidate(attempt) for side, attempt in new], searching=True)
    for (side, attempt), checks in zip(new, results, strict=True):
        reasons = tuple(check.reason for check in checks if not check.passed)
        side.tries.append(replace(attempt, checks=checks, reasons=reasons))
        side.error = side.error or next((check.reason for check in checks if check.errored), "")


def _choose(searches: Sequence[Search], arm: Arm) -> None:
    options = [
        (searching, tries)
        for searching in searches
        if not searching.chosen
        for tries in product(*(side.passing for side in searching.sides))
    ]
    pairs = [
        (searching.sides[0].candidate(tries[0]), searching.sides[1].candidate(tries[1]))
        for searching, tries in options
        if len(tries) == 2
    ]
    results = iter(arm.checker.check_pairs(pairs))
    for searching, tries in options:
        result = next(results) if len(tries) == 2 else None
        if result is None or result.passed:
            searching.chosen = searching.chosen or tries
        else:
            searching.out_of_step = result
