"""How small a change must be to count as none."""

from dataclasses import dataclass

from ablate.errors import InputError

MARGIN = 0.05
RELATIVE_MARGIN = 0.25


@dataclass(frozen=True)
class Margins:
    """A change is negligible when it is within both: in score, and as a share of the effect."""

    absolute: float
    relative: float

    def __post_init__(self) -> None:
        for name, value, example in (
            ("margin", self.absolute, MARGIN),
            ("relative margin", self.relative, RELATIVE_MARGIN),
        ):
            if not 0 < value < 1:
                raise InputError(f"The {name} is {value}. Give a share between 0 and 1, such as {example}.")
