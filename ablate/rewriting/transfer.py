"""Carries one side's rewrite over to the text that the other side shares with it."""

from ablate.text.edits import Edit, apply_edits, diff


def transfer(source: str, rewrite: str, counterpart: str) -> str:
    """`counterpart`, with each of the rewrite's edits that touches only shared text."""
    differences = diff(source, counterpart)
    carried = []
    for edit in diff(source, rewrite):
        if any(_collide(edit, difference) for difference in differences):
            continue
        shift = sum(len(d.text) - (d.end - d.start) for d in differences if d.end <= edit.start)
        carried.append(Edit(edit.start + shift, edit.end + shift, edit.text))
    return apply_edits(counterpart, carried)


def _collide(edit: Edit, difference: Edit) -> bool:
    same_insertion_point = edit.start == edit.end == difference.start == difference.end
    return same_insertion_point or (edit.start < difference.end and difference.start < edit.end)
