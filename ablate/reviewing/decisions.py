"""Letting raters' vetoes and corrections flow into a study."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ablate.batching import grouped
from ablate.reviewing.entries import AUTHOR, SUPERSEDED, confirms_need
from ablate.reviewing.results import Ratings
from ablate.rewriting.outcome import Attempt, Outcome, Status


def apply_ratings(
    outcomes: Sequence[Outcome], ratings: Ratings, recheck: Callable[[Sequence[Outcome]], list[Outcome]]
) -> list[Outcome]:
    """`recheck` gives corrected outcomes their checks and status."""
    decided = {(outcome.id, outcome.arm): outcome for outcome in outcomes}
    texts = grouped(((c.id, c.arm), (c.field, c.text)) for c in ratings.corrections)
    corrected = [_corrected(decided[where], dict(fields)) for where, fields in texts.items()]
    for outcome in recheck(corrected) if corrected else ():
        decided[outcome.id, outcome.arm] = outcome
    for new in ratings.labels:
        decided[new.id, new.arm] = replace(decided[new.id, new.arm], label=new.text)
    for veto in ratings.vetoes:
        status: Status = "needs_cue" if confirms_need(veto.reasons) else "rejected"
        decided[veto.id, veto.arm] = replace(decided[veto.id, veto.arm], status=status, reasons=veto.reasons)
    return list(decided.values())


def _corrected(outcome: Outcome, texts: Mapping[str, str]) -> Outcome:
    rewrite = dict(outcome.rewrite or {})
    attempts = list(outcome.attempts)
    for field, text in texts.items():
        if text == rewrite[field]:
            continue
        original = outcome.original[field]
        authors = ", ".join(dict.fromkeys(a.author for a in attempts if a.field == field and a.accepted))
        old = Attempt(field, original, rewrite[field], authors, accepted=False, reasons=(SUPERSEDED,))
        attempts += [old, Attempt(field, original, text, AUTHOR, accepted=True)]
        rewrite[field] = text
    return replace(outcome, rewrite=rewrite, attempts=tuple(attempts))
