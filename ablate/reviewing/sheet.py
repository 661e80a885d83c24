"""A blind, shuffled sample of accepted rewrites, as a spreadsheet."""

import random
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from ablate.errors import InputError
from ablate.items.formats.workbook import fits_in_cell, text_cell
from ablate.items.item import CHOICE, is_pair
from ablate.reviewing.entries import FULLY_ABLATED_ARM, QUESTIONS, Column, Entry, current_entries
from ablate.reviewing.labels import Labels
from ablate.rewriting.outcome import Outcome

_MOST_LISTED = 50
_WIDTHS = {
    Column.KEY: 15,
    Column.CONTEXT: 50,
    **dict.fromkeys((Column.ORIGINAL, Column.REWRITE, Column.CORRECTION), 60),
    **dict.fromkeys((Column.LABEL, Column.NEW_LABEL), 18),
    **dict.fromkeys((Column.OPTIONS, Column.COMMENT), 30),
}
_OPTIONAL = ([Column.CONTEXT], [Column.LABEL, Column.LABEL_HOLDS], [Column.OPTIONS, Column.NEW_LABEL])
"""Each group is left out where its first column is empty."""
_CUE_WORDS = {
    "temporal": "words of time (quickly, all day, suddenly, always, before, yesterday)",
    "intensity": "words of degree (very, slightly, almost, enormous)",
}
_WRAPPED = Alignment(wrap_text=True, vertical="top")


def write_sheet(outcomes: Sequence[Outcome], labels: Labels, path: Path, *, sample: int, seed: int) -> None:
    """A row for each of `sample` rewritten texts."""
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"{path}: a review sheet is an Excel workbook. End its name in .xlsx.")
    if sample < 1:
        raise InputError(f"A sample of {sample} holds no rewrites. Give --sample 1 or more.")
    entries = {entry.key: entry for outcome in outcomes if outcome.kept for entry in current_entries(outcome)}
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
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            book.save(file)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Name another file with --out.") from None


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
    ablated = [outcome for outcome in outcomes if outcome.arm == FULLY_ABLATED_ARM]
    categories = {cue.category.split(".")[0] for o in ablated for cues in o.cues.values() for cue in cues}
    cue_words = "; ".join(_CUE_WORDS.get(name, f"{name} words") for name in sorted(categories or _CUE_WORDS))
    on_labels: dict[str, str] = {
        Column.LABEL_HOLDS: "Is the label still the right answer for the item, with the rewrite in place?",
        Column.NEW_LABEL: "Optional. If not, and another of the possible labels is now right, copy it here.",
    }
    lines = {
        "Task": "Compare each rewrite with its original, on your own, and fill in the shaded cells.",
        "Cues": f"Here, cues are: {cue_words}.",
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
