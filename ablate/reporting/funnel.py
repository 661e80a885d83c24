"""What became of the items, in counts and in a few examples."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from rapidfuzz.distance import Indel

from ablate.batching import grouped
from ablate.reporting.model import Example, Fault, Funnel
from ablate.rewriting.outcome import Outcome
from ablate.text.edits import words

_EXAMPLES = {"ablated": 3, "cue_only": 1, "needs_cue": 1, "rejected": 3, "error": 1}


def funnel(arm: str, outcomes: Sequence[Outcome]) -> Funnel:
    statuses = Counter(outcome.status for outcome in outcomes)
    faults = grouped(fault for o in outcomes if o.status == "rejected" for fault in _faults(o).items())
    commonest = sorted(faults.items(), key=lambda fault: -len(fault[1]))
    accepted = [attempt for o in outcomes if o.kept for attempt in o.attempts if attempt.accepted]
    cues = Counter(cue.category for o in outcomes for cues in o.cues.values() for cue in cues)
    sizes = [_words_changed(outcome) for outcome in outcomes if outcome.kept]
    return Funnel(
        arm=arm,
        items=len(outcomes),
        no_cues=statuses["no_cues"],
        ablated=statuses["ablated"],
        cue_only=statuses["cue_only"],
        needs_cue=statuses["needs_cue"],
        rejected=statuses["rejected"],
        errors=statuses["error"],
        rejected_for=tuple(Fault(check, len(reasons), reasons[0]) for check, reasons in commonest),
        authors=dict(Counter(attempt.author for attempt in accepted).most_common()),
        readers=dict(Counter(reader for attempt in accepted for reader in attempt.readers).most_common()),
        cues=dict(cues.most_common()),
        checks=tuple(dict.fromkeys(check.name for o in outcomes for check in o.checks if not check.skipped)),
        words_changed=fmean(sizes) if sizes else None,
        first_error=next((o.reasons[0] for o in outcomes if o.status == "error" and o.reasons), None),
    )


def _words_changed(outcome: Outcome) -> int:
    changed = ((outcome.original[name], text) for name, text in (outcome.rewrite or {}).items())
    return sum(Indel.distance(words(original), words(rewrite)) for original, rewrite in changed)


def _faults(outcome: Outcome) -> dict[str, str]:
    """With no failed check, there was no candidate, or a person vetoed it."""
    failed = {check.name: check.reason for check in outcome.checks if not check.passed}
    return failed or {"other": "; ".join(outcome.reasons)}


def examples(outcomes: Sequence[Outcome]) -> tuple[Example, ...]:
    """Spread evenly over the test set, not picked for how they read."""
    chosen: list[Outcome] = []
    for status, most in _EXAMPLES.items():
        own = [outcome for outcome in outcomes if outcome.status == status]
        count = min(most, len(own))
        chosen += [own[index * len(own) // count] for index in range(count)]
    return tuple(map(example, chosen))


def example(outcome: Outcome) -> Example:
    rewrite = {**outcome.original, **(outcome.rewrite or {})}
    every = outcome.status == "cue_only"
    fields = [n for n, text in outcome.original.items() if every or outcome.cues.get(n) or rewrite[n] != text]
    original, shown = ({name: texts[name] for name in fields} for texts in (outcome.original, rewrite))
    return Example(outcome.id, outcome.status, original, shown, outcome.reasons)
