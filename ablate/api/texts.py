"""`flag` and `check`."""

from dataclasses import dataclass
from typing import Unpack

from ablate.api.options import CheckOptions, FlagOptions
from ablate.checks.checker import stand_alone_checker
from ablate.checks.profile import load_profile
from ablate.checks.result import Candidate, CheckResult
from ablate.cues.balance import Balance, CategoryCount, count_cues, pair_balance
from ablate.cues.cue import Cue
from ablate.errors import InputError
from ablate.items.columns import Columns
from ablate.items.item import CONTROL, EXPERIMENTAL
from ablate.items.item_set import read_items
from ablate.items.language import find_foreign
from ablate.items.table import Source
from ablate.progress import SILENT, Progress
from ablate.reporting.meanings import marks_in_words
from ablate.reporting.records import Records
from ablate.study.settings import CheckSettings, FlagSettings


@dataclass(frozen=True)
class Flagged:
    id: str
    field: str
    text: str
    cues: tuple[Cue, ...]


class Flags(Records[Flagged]):
    @property
    def categories(self) -> Records[CategoryCount]:
        return Records(count_cues([flagged.cues for flagged in self]))

    @property
    def balance(self) -> Records[Balance]:
        """How the cues fall between a pair's sides; empty for other items."""
        sides = ([f.cues for f in self if f.field == side] for side in (CONTROL, EXPERIMENTAL))
        return Records(pair_balance(list(zip(*sides, strict=False))))


@dataclass(frozen=True)
class Checked:
    id: str
    passed: bool
    checks: tuple[CheckResult, ...]


def flag(
    source: Source | None = None,
    *,
    text: str | None = None,
    progress: Progress = SILENT,
    **options: Unpack[FlagOptions],
) -> Flags:
    """The cues in each text of a test set, or in one `text`."""
    if (source is None) == (text is None):
        raise InputError("Give either a file or --text (in Python, `text=`).")
    if text is not None:
        if not text.strip():
            raise InputError("--text is empty. Give the text to flag.")
        find_foreign([text], "--text", str)  # refuses a foreign one
    settings = FlagSettings.parse(options, "")
    rows = [{"text": text}] if source is None else source
    item_set = read_items(rows, settings.columns, sample=settings.sample, seed=settings.seed)
    finder = settings.finder(progress)
    for note in item_set.notes:
        progress.note(note)
    flags = Flags()
    for items in progress.batches("Finding cues", item_set.items):
        texts = [(item, field, item.texts[field]) for item in items for field in item_set.ablated_fields]
        found = finder.find([text for *_, text in texts], [item.fixed_choices for item, *_ in texts])
        flags += [
            Flagged(i.id, field, text, cues) for (i, field, text), cues in zip(texts, found, strict=True)
        ]
    return flags


def check(
    source: Source, *, progress: Progress = SILENT, **options: Unpack[CheckOptions]
) -> Records[Checked]:
    """Every check's result for each row of `original` and `rewrite`."""
    settings = CheckSettings.parse(options, "")
    columns = Columns(text=("original", "rewrite"), ablate=("original",))
    item_set = read_items(source, columns, texts_only=True)
    rows = item_set.items
    for note in item_set.notes:
        progress.note(note)
    profile, finder = load_profile(settings.checks), settings.finder(progress)
    checker = stand_alone_checker(profile, finder, settings.verifier, progress)
    results = checker.check([Candidate(row.texts["original"], row.texts["rewrite"]) for row in rows])
    if (verifier := checker.models.verifier) and verifier.marks:
        progress.note(marks_in_words(verifier.marks))
    return Records(
        Checked(row.id, all(result.passed for result in checks), checks)
        for row, checks in zip(rows, results, strict=True)
    )
