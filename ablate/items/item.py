"""One row of a test set, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

CONTROL = "control"
EXPERIMENTAL = "experimental"
CHOICE = "choice #"
"""With its number from 1, the field of an answer choice that is rewritten."""


def is_pair(fields: Mapping[str, object]) -> bool:
    return fields.keys() == {CONTROL, EXPERIMENTAL}


@dataclass(frozen=True)
class Item:
    id: str
    texts: Mapping[str, str]
    """Field -> text. A pair's fields are `control` and `experimental`; other items' are their columns."""
    cluster: str
    group: str | None = None
    label: str | None = None
    choices: tuple[str, ...] = ()
    """The answers of a multiple-choice item; `label` is then the text of the right one."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """Every input column, as text."""
    context: str = ""
    """Shown to the judge with a pair, and never rewritten."""

    @property
    def is_pair(self) -> bool:
        return is_pair(self.texts)

    @property
    def fixed_choices(self) -> tuple[str, ...]:
        """The choices, unless they are rewritten too. A rewrite must keep any mention of these."""
        return () if f"{CHOICE}1" in self.texts else self.choices

    def version(self, texts: Mapping[str, str]) -> Item:
        """The item as it is asked with these texts. Its choices, and so its label, follow their fields."""
        texts = {**self.texts, **texts}
        choices = tuple(texts.get(f"{CHOICE}{n}", old) for n, old in enumerate(self.choices, 1))
        return replace(
            self,
            texts={name: text for name, text in texts.items() if not name.startswith(CHOICE)},
            choices=choices,
            label=choices[self.choices.index(self.label)] if self.label in self.choices else self.label,
        )
