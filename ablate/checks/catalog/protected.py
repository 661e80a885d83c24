"""Protected phrases and markup stay."""

from collections import Counter
from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.revision import Revision
from ablate.cues.finder import protected_spans
from ablate.text.parser import MARKUP


class Protected(TextCheck):
    success = "protected phrases and markup are untouched"

    def faults(self, revision: Revision) -> Iterator[str]:
        for phrase in dict.fromkeys(revision.protected):
            before, after = (len(protected_spans(t, [phrase])) for t in (revision.original, revision.rewrite))
            if after < before:
                yield f"'{phrase}' must stay word for word"
        old_tags, new_tags = (Counter(MARKUP.findall(t)) for t in (revision.original, revision.rewrite))
        yield from (f"the markup '{tag}' must stay" for tag in old_tags - new_tags)
        yield from (f"the markup '{tag}' was added" for tag in new_tags - old_tags)
