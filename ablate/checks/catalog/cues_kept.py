"""Cues of the categories that are not being removed stay as they are. In a placebo, that is all of them."""

from collections import Counter
from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.revision import Revision, without_cues
from ablate.cues.finder import protected_spans


class CuesKept(TextCheck):
    success = "the cues that must stay are all there, and none has come in"

    def faults(self, revision: Revision) -> Iterator[str]:
        # Counted as words, since a new parse may see a cue in words that did not change, or miss one.
        # "From the start" has not come in where "from the very start" lost its "very".
        sources = [revision.original, without_cues(revision.original, revision.cues)]
        for cues, own, others, fault in (
            (revision.spared_before, revision.original, [revision.rewrite], "is gone, but must stay"),
            (revision.spared_after, revision.rewrite, sources, "has come in"),
        ):
            for text, times in Counter(cue.text.lower() for cue in cues).items():
                there = max(len(protected_spans(other, [text])) for other in others)
                if there < min(times, len(protected_spans(own, [text]))):
                    yield f"'{text}' {fault}"
