"""One row of a test set, whatever file it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

CONTROL = "control"
EXPERIMENTAL = "experimental"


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

    @property
    def is_pair(self) -> bool:
        return is_pair(self.texts)
