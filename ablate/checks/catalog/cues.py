"""No cue that the lexicon knows is left, or has come in."""

from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.revision import Revision


class Cues(TextCheck):
    success = "no cue is left"

    def faults(self, revision: Revision) -> Iterator[str]:
        original = revision.original.casefold()
        for cue in revision.cues_left:
            yield f"the cue '{cue.text}' " + ("is left" if cue.text.casefold() in original else "has come in")
