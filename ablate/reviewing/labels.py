"""The gold label as a rater sees it, and the ones that they may put in its place."""

from collections.abc import Mapping, Sequence

from ablate.errors import InputError
from ablate.items.item import Item
from ablate.items.names import listed, value_key
from ablate.rewriting.outcome import Outcome


class Labels:
    def __init__(self, items: Sequence[Item] = ()) -> None:
        self._items = {item.id: item for item in items if item.label}
        self._classes = {item.label: item.label for item in items if item.label and not item.choices}

    def shown(self, outcome: Outcome) -> str:
        item = self._items.get(outcome.id)
        return (item.version(outcome.rewrite or {}).label or "") if item else ""

    def options(self, outcome: Outcome) -> Mapping[str, str]:
        """Each as it reads with this rewrite -> as it reads in the test set."""
        item = self._items.get(outcome.id)
        if not item or item.is_pair:
            return {}
        choices = item.version(outcome.rewrite or {}).choices
        return dict(zip(choices, item.choices, strict=True)) or self._classes

    def corrected(self, outcome: Outcome, typed: str, place: str) -> str:
        """The label that a rater typed, as the test set has it. Empty if it is the old one."""
        options = self.options(outcome)
        label = options.get(typed) or {value_key(k): v for k, v in options.items()}.get(value_key(typed))
        if not label:
            raise InputError(
                f"{place}: the corrected label {listed([typed])} is none of the item's. "
                + (f"Write one of {listed(options)}, or nothing." if options else "Remove it.")
            )
        return "" if label == self._items[outcome.id].label else label
