"""Protected phrases, code and markup stay."""

from collections import Counter
from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.revision import Revision
from ablate.cues.finder import protected_spans
from ablate.text.prose import fixed_spans


class Protected(TextCheck):
    success = "protected phrases, code and markup are untouched"

    def faults(self, revision: Revision) -> Iterator[str]:
        texts = (revision.original, revision.rewrite)
        for phrase in dict.fromkeys(revision.protected):
            before, after = (len(protected_spans(text, [phrase])) for text in texts)
            if after < before:
                yield f"'{phrase}' must stay word for word"
        old, new = (Counter(text[start:end] for start, end in fixed_spans(text)) for text in texts)
        yield from (f"the markup '{mark}' must stay" for mark in old - new)
        yield from (f"the markup '{mark}' was added" for mark in new - old)
