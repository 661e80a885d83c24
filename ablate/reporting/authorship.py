"""Which attempt stands for each sentence of an item's rewrite, and which sentence a reason is about."""

import re
from collections.abc import Iterator

from ablate.rewriting.outcome import Attempt, Outcome


def shown_attempts(outcome: Outcome, field: str) -> Iterator[tuple[int, Attempt]]:
    """Each with where it ends in the field's rewrite. A rejected item shows attempts that were refused."""
    rewrite = (outcome.rewrite or {}).get(field)
    own = [a for a in reversed(outcome.attempts) if a.field == field and (a.accepted or a.rewrite)]
    if rewrite is None or not own:
        return
    own.sort(key=lambda attempt: not attempt.accepted)
    # The longest first, since a rater's correction of the whole field replaces its sentences.
    sentences = sorted({attempt.original for attempt in own}, key=len, reverse=True)
    shift = 0
    for match in re.finditer("|".join(map(re.escape, sentences)), outcome.original[field]):
        start = match.start() + shift
        if shown := next(
            (a for a in own if a.original == match[0] and rewrite.startswith(a.rewrite, start)), None
        ):
            shift += len(shown.rewrite) - len(shown.original)
            yield start + len(shown.rewrite), shown


def blamed_attempts(outcome: Outcome, reason: str) -> list[Attempt]:
    """The last try at each sentence that failed for the reason. None, if it is about the whole item."""
    solved = {(a.field, a.original) for a in outcome.attempts if a.accepted}
    blamed = {(a.field, a.original): a for a in outcome.attempts if reason in a.reasons}
    return [attempt for sentence, attempt in blamed.items() if sentence not in solved]
