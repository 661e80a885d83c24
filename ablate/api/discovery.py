"""`discover`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Unpack

from ablate.api.options import File, ItemOptions
from ablate.discovery.as_lexicon import as_lexicon
from ablate.discovery.bag_of_words import Accuracy, score, split
from ablate.discovery.ranking import LEVEL, GiveAway, rank
from ablate.discovery.words import word_table
from ablate.errors import InputError
from ablate.items.item import Item
from ablate.items.item_set import read_items
from ablate.items.language import find_foreign
from ablate.items.names import column_key, listed
from ablate.items.table import Source
from ablate.new_files import write_new
from ablate.progress import SILENT, Progress
from ablate.reporting.records import Records
from ablate.study.run_folder import RunFolder
from ablate.study.settings import ItemSettings


class Discovery(Records[GiveAway]):
    """Every word and phrase that was tested, by rising p."""

    items: int
    score: Accuracy | None
    """The bag-of-words model's; None where all items are of one cluster."""
    score_before: Accuracy | None = None
    """For a run, its score on the same items before ablation."""

    @property
    def significant(self) -> Records[GiveAway]:
        return Records(word for word in self if word.q < LEVEL)


def discover(
    source: Source, *, out: File | None = None, progress: Progress = SILENT, **options: Unpack[ItemOptions]
) -> Discovery:
    """The words that give the answer away, in a test set or in a run's ablated items."""
    settings = ItemSettings.parse(options, "")
    if out is not None and Path(out).suffix.lower() != ".toml":
        raise InputError(f"Can't write a lexicon to {out}. End its name with .toml.")
    originals: Sequence[Item] = ()
    if isinstance(source, str | PathLike) and (folder := RunFolder(source)).has("run.json"):
        originals, items, fields = _run_items(folder, settings)
    else:
        item_set = read_items(
            source, settings.columns, sample=settings.sample, seed=settings.seed, check_language=False
        )
        items = [item.version({}) for item in item_set.items]
        fields = [f for f in item_set.ablated_fields if f in items[0].texts] or [*items[0].texts]
        # Checking every text would take longer than all the rest, and a stray foreign one does no harm.
        some = [item.texts[field] for item in items[:: 1 + len(items) // 500] for field in fields]
        find_foreign(some, item_set.name, str)
        for note in item_set.notes:
            progress.note(note)
    table = word_table(items, fields)
    before = word_table(originals, fields) if originals else None
    folds = split(before or table)
    found = Discovery(rank(table))
    found.items, found.score = len(items), score(table, folds)
    found.score_before = score(before, folds) if before else None
    if out is not None and found.significant:
        write_new(Path(out), as_lexicon(found.significant).encode())
        progress.note(f"Wrote {out}. To reword its words, give `run` --lexicon {out} --no-default-lexicon.")
        if items[0].choices and not table.labels:
            progress.note("These words are in the answer choices, so also give it --ablate choices.")
    elif out is not None:
        progress.note(f"{out} was not written, since no word is significant.")
    return found


def _run_items(
    folder: RunFolder, settings: ItemSettings
) -> tuple[Sequence[Item], Sequence[Item], Sequence[str]]:
    """The items that the run compares, before and after, and the fields to read."""
    if settings.model_fields_set - {"columns"} or settings.columns.model_fields_set - {"text"}:
        raise InputError(
            f"The run in {folder.path} has chosen its items. Give no option for them but --text-column."
        )
    rewrites = {o.id: o.rewrite for o in folder.outcomes() if o.arm == "ablated" and o.kept and o.rewrite}
    originals = [item.version({}) for item in folder.items() if item.id in rewrites]
    if not originals:
        raise InputError(f"{folder.path} holds no ablated items. Give a test set, or a run that kept some.")
    known = {column_key(field): field for field in originals[0].texts}
    rewritten = folder.info().settings.get("columns", {}).get("ablate", ())
    named = settings.columns.text or [name for name in rewritten if column_key(name) in known] or known
    if unknown := [name for name in named if column_key(name) not in known]:
        raise InputError(f"The run has no text {listed(unknown)}. Choose from: {listed(known.values())}.")
    ablated = [item.version(rewrites[item.id]) for item in originals]
    return originals, ablated, [known[column_key(name)] for name in named]
