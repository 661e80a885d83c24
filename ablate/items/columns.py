"""Which column plays which part: the `[columns]` table of a study."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from ablate.items.names import column_key
from ablate.schema import OneOrMore, Settings

LabelAs = Literal["text", "letter", "from-0", "from-1"]


class Columns(Settings):
    """A part that is left out goes to the column of its usual name, if there is one."""

    id: str | None = None
    control: str | None = None
    experimental: str | None = None
    text: OneOrMore[str] = ()
    """The text columns that the judge sees."""
    ablate: OneOrMore[str] = ()
    """Those of them that are rewritten, all by default. `choices` stands for the answer choices."""
    label: str | None = None
    choices: OneOrMore[str] = ()
    """A column for each answer, or one that holds a list."""
    cluster: str | None = None
    group: str | None = None
    pair_by: str | None = None
    """For pairs stored one side a row: the column that joins them."""
    side: str | None = None
    """The column that tells the sides apart."""
    experimental_side: str | None = None
    """Its value for the experimental side."""
    # These are stored only when set, so that they make no different run of a folder that lacks them.
    no_header: bool = Field(default=False, exclude_if=lambda given: not given)
    """The first row is an item, and the columns are named 1, 2 and so on."""
    label_as: LabelAs | None = Field(default=None, exclude_if=lambda given: not given)
    """How labels name a choice, where more than one way fits."""
    context: str | None = Field(default=None, exclude_if=lambda given: not given)
    """What the judge sees with a pair, such as the question that both sides answer."""

    def names_choices(self, name: str) -> bool:
        """Whether this entry of `ablate` stands for all the answer choices."""
        names = ("choices", *(self.choices if len(self.choices) == 1 else ()))
        return column_key(name) in set(map(column_key, names)) - set(map(column_key, self.text))

    @field_validator("experimental_side", mode="before")
    @classmethod
    def _as_typed(cls, value: object) -> object:
        return str(value).lower() if isinstance(value, int) else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        joining = (self.pair_by, self.side, self.experimental_side)
        sided = self.control or self.experimental
        if any(joining) and not all(joining):
            raise ValueError(
                "pairs stored one side a row need all of --pair-by, --side and --experimental-side"
            )
        if sided and (self.text or self.pair_by):
            raise ValueError(
                "--control and --experimental don't go with --text-column or --pair-by; drop one"
            )
        if self.pair_by and len(self.text) > 1:
            raise ValueError("a side of a pair is one text; give one --text-column with --pair-by")
        if (sided or self.pair_by) and (self.ablate or self.choices):
            raise ValueError(
                "pairs have no answer choices, and both sides are rewritten; drop --ablate and --choices"
            )
        shown = set(map(column_key, self.text or ("text",)))
        for name in self.ablate:
            if column_key(name) not in shown and not self.names_choices(name):
                raise ValueError(
                    f"--ablate names {name!r}, which is no text column; add --text-column {name!r}, "
                    "or give --ablate choices to rewrite the answer choices"
                )
        return self
