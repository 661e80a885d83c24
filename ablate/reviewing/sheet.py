"""A blind, shuffled sample of accepted rewrites, as a spreadsheet."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ablate.errors import InputError
from ablate.items.formats.workbook import fits_in_cell, text_cell
from ablate.items.item import CHOICE, Item, is_pair
from ablate.new_files import write_new
from ablate.reviewing.entries import QUESTIONS, Column, Entry, Labels, current_entries
from ablate.rewriting.outcome import Outcome
from ablate.stats.results import ABLATED

_MOST_LISTED = 50
_CUES_SHOWN = 5
_WIDTHS = {
    Column.KEY: 15,
    Column.CONTEXT: 50,
    **dict.fromkeys((Column.ORIGINAL, Column.REWRITE, Column.CORRECTION), 60),
    **dict.fromkeys((Column.LABEL, Column.NEW_LABEL), 18),
    **dict.fromkeys((Column.OPTIONS, Column.COMMENT), 30),
}
_OPTIONAL = ([Column.CONTEXT], [Column.LABEL, Column.LABEL_HOLDS], [Column.OPTIONS, Column.NEW_LABEL])
"""Each group is left out where its first column is empty."""
_WRAPPED = Alignment(wrap_text=True, vertical="top")


def write_sheet(
    outcomes: Sequence[Outcome], items: Sequence[Item], path: Path, sample: int, seed: int
) -> None:
    """A row for each of `sample` rewritten texts."""
    if path.exists():
        raise InputError(f"{path} exists and may hold ratings. Name another file with --out.")
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a review sheet is an Excel workbook. End its name in .xlsx.")
    if sample < 1:
        raise InputError(f"A sample of {sample} holds no rewrites. Give --sample 1 or more.")
    entries = {entry.key: entry for outcome in outcomes if outcome.kept for entry in current_entries(outcome)}
    labels = Labels(items)
    pool = [_row(entry, labels) for _, entry in sorted(entries.items())]
    pool = [row for row in pool if all(map(fits_in_cell, row.values()))]
    if not pool:
        raise InputError(
            "This run has no accepted rewrite to review. Its report says what became of the items."
        )
    rows = random.Random(seed).sample(pool, min(sample, len(pool)))

    unused = {name for group in _OPTIONAL if not any(row[group[0]] for row in rows) for name in group}
    header = [name for name in Column if name not in unused]
    book = Workbook()
    _fill_rewrites(book.worksheets[0], header, rows)
    _fill_instructions(book.create_sheet("Instructions"), outcomes, labelled=Column.LABEL in header)
    book.save(file := BytesIO())
    write_new(path, file.getvalue())


def _row(entry: Entry, labels: Labels) -> dict[Column, str]:
    texts = {**entry.outcome.original, **(entry.outcome.rewrite or {})}
    # A label belongs to the whole item. A pair's other side stays hidden: it would show the contrast.
    others = [] if is_pair(texts) else [name for name in texts if name != entry.field]
    context = "\n".join(f"{name}: {texts[name]}" for name in others if not name.startswith(CHOICE))
    return {
        Column.KEY: entry.key,
        Column.ORIGINAL: entry.original,
        Column.REWRITE: entry.rewrite,
        Column.CONTEXT: context,
        Column.LABEL: labels.shown(entry.outcome),
        Column.OPTIONS: "\n".join(islice(labels.options(entry.outcome), _MOST_LISTED)),
    }


def _fill_rewrites(sheet: Worksheet, header: Sequence[Column], rows: Sequence[Mapping[Column, str]]) -> None:
    sheet.title = "Rewrites"
    sheet.append([name.value for name in header])
    for row in rows:
        sheet.append([text_cell(sheet, row[name]) if row.get(name) else None for name in header])
    sheet.freeze_panes = "A2"
    for number, name in enumerate(header, 1):
        letter = get_column_letter(number)
        sheet.column_dimensions[letter].width = _WIDTHS.get(name, 12)
        title, *cells = sheet[letter]
        title.font = Font(bold=True)
        for cell in cells:
            cell.alignment = _WRAPPED
            if name in (*QUESTIONS, Column.NEW_LABEL, Column.CORRECTION, Column.COMMENT):
                cell.fill = PatternFill("solid", fgColor="FFF9E5")
                cell.number_format = "@"
        if name in QUESTIONS:
            answers = DataValidation(
                type="list", formula1='"yes,no"', allow_blank=True, showErrorMessage=True
            )
            answers.add(f"{letter}2:{letter}{len(rows) + 1}")
            sheet.add_data_validation(answers)


def _fill_instructions(sheet: Worksheet, outcomes: Sequence[Outcome], *, labelled: bool) -> None:
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for cue in (cue for o in outcomes if o.arm == ABLATED for cues in o.cues.values() for cue in cues):
        found[cue.category][cue.text.lower()] += 1
    kinds = (f"{name} ({', '.join(dict(found[name].most_common(_CUES_SHOWN)))})" for name in sorted(found))
    on_labels: dict[str, str] = {
        Column.LABEL_HOLDS: "Is the label still the right answer for the item, with the rewrite in place?",
        Column.NEW_LABEL: "Optional. If not, and another of the possible labels is now right, copy it here.",
    }
    lines = {
        "Task": "Compare each rewrite with its original, on your own, and fill in the shaded cells.",
        "Cues": f"Here, cues are words of these kinds, each with examples: {'; '.join(kinds)}.",
        Column.FAITHFUL: "Cues aside, does the rewrite say all that the original says, and no more, with no "
        "new error of grammar? Look at who did what, whether it happened, and in which order.",
        Column.CUES_GONE: "Is the rewrite free of cues? Some may keep theirs on purpose; "
        "just say what you see.",
        **(on_labels if labelled else {}),
        Column.CORRECTION: "Optional. If you answered no and can mend the rewrite, type the whole mended "
        "text here. Without one, a faulty rewrite takes its item out of the study.",
        "Other cells": "Leave them as they are. You may sort the rows, and skip any that you are unsure of.",
    }
    sheet.column_dimensions["A"].width = 20
    sheet.column_dimensions["B"].width = 110
    for topic, text in lines.items():
        title, body = text_cell(sheet, str(topic)), text_cell(sheet, text)
        title.font = Font(bold=True)
        title.alignment = body.alignment = _WRAPPED
        sheet.append([title, body])
