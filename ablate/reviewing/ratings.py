"""Filled sheets -> the error rate, the raters' agreement, and their vetoes and corrections."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from statistics import NormalDist, fmean

lazy from nltk.metrics.agreement import AnnotationTask

from ablate.batching import grouped
from ablate.errors import InputError
from ablate.items.item import Item
from ablate.reviewing.entries import LABEL_LOST, Entry, Labels, current_entries, superseded_entries
from ablate.reviewing.marks import RaterMark, read_marks
from ablate.reviewing.results import Correction, Rate, Ratings, Veto
from ablate.rewriting.outcome import Outcome

_Votes = tuple[str, Sequence[bool]]
"""For one rewrite: its item, and whether each rater found it wrong."""


def read_ratings(outcomes: Sequence[Outcome], paths: Sequence[Path], items: Sequence[Item]) -> Ratings:
    """Each file is one rater's."""
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(
            "One sheet is named twice, and would agree with itself. Give --ratings each file once."
        )
    every = (entry for o in outcomes for entry in (*current_entries(o), *superseded_entries(o)))
    entries = grouped((entry.key, entry) for entry in every)  # arms that gave the same rewrite share a row
    marks = grouped(row for path in paths for row in read_marks(path, entries, Labels(items)).items())

    pooled: list[_Votes] = []
    on_label: list[_Votes] = []
    by_arm: dict[str, list[_Votes]] = defaultdict(list)
    for key, given in sorted(marks.items()):
        item = entries[key][0].outcome.id
        votes = {entry.outcome.arm: _votes(given, entry.outcome.arm) for entry in entries[key]}
        pooled.append((item, max(votes.values(), key=sum)))
        on_label.append((item, [not mark.label_holds for mark in given if mark.label_holds is not None]))
        for arm, in_arm in votes.items():
            by_arm[arm].append((item, in_arm))
    error_rate = _rate(pooled)
    if error_rate is None:
        raise InputError(
            "No sheet says whether a rewrite is faithful. Fill in that column, and save the file."
        )
    shared = [votes for _, votes in pooled if len(votes) > 1]
    rated = [(entry, marks[key]) for key in sorted(marks) for entry in entries[key]]
    new_labels = _new_labels(rated)
    vetoes, corrections = _decisions(
        (entry, [replace(m, label_holds=None) for m in given] if entry.where in new_labels else given)
        for entry, given in rated
    )
    vetoed = {(veto.id, veto.arm) for veto in vetoes}
    return Ratings(
        raters=len(paths),
        error_rate=error_rate,
        error_rate_by_arm={arm: rate for arm in sorted(by_arm) if (rate := _rate(by_arm[arm]))},
        label_lost=_rate(on_label),
        rated_twice=len(shared),
        agreement=fmean(a == b for votes in shared for a, b in combinations(votes, 2)) if shared else None,
        alpha=_alpha(shared),
        vetoes=vetoes,
        corrections=corrections,
        labels=tuple(Correction(*at, "label", label) for at, label in new_labels.items() if at not in vetoed),
    )


def _new_labels(rated: Iterable[tuple[Entry, Sequence[RaterMark]]]) -> dict[tuple[str, str], str]:
    places: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
    for entry, marks in rated:
        places[entry.where] |= {mark.label: mark.place for mark in marks if mark.label}
    return {where: _only(own) for where, own in places.items() if own}


def _votes(marks: Iterable[RaterMark], arm: str) -> list[bool]:
    wrong = ((mark, any(mark.faults(arm)) or bool(mark.correction_in(arm))) for mark in marks)
    return [is_wrong for mark, is_wrong in wrong if is_wrong or mark.faithful]


def _rate(rewrites: Iterable[_Votes]) -> Rate | None:
    """Wilson's interval, with n the number of items: the two sides of a pair tend to fail together."""
    rated = [(item, votes) for item, votes in rewrites if votes]
    if not rated:
        return None
    share = fmean(fmean(votes) for _, votes in rated)
    weight = NormalDist().inv_cdf(0.975) ** 2 / len({item for item, _ in rated})
    centre = (share + weight / 2) / (1 + weight)
    half = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Rate(share, centre - half if share > 0 else 0.0, centre + half if share < 1 else 1.0, len(rated))


def _alpha(shared: Sequence[Sequence[bool]]) -> float | None:
    if len({vote for votes in shared for vote in votes}) < 2:
        return None
    data = [(rater, unit, vote) for unit, votes in enumerate(shared) for rater, vote in enumerate(votes)]
    return float(AnnotationTask(data).alpha())


def _decisions(
    rated: Iterable[tuple[Entry, Sequence[RaterMark]]],
) -> tuple[tuple[Veto, ...], tuple[Correction, ...]]:
    """Any rater's no is a veto, unless someone mended that text."""
    reasons: dict[tuple[str, str], list[str]] = defaultdict(list)
    corrections = []
    for entry, marks in rated:
        item, arm = entry.where
        texts = {text: mark.place for mark in marks if (text := mark.correction_in(arm))}
        if texts:
            corrections.append(Correction(item, arm, entry.field, _only(texts)))
            continue
        for mark in marks:
            faults = [*mark.faults(arm), *([LABEL_LOST] if mark.label_holds is False else [])]
            comment = f" ({mark.comment})" if mark.comment else ""
            reasons[item, arm] += [f"vetoed in review: {fault}{comment}" for fault in faults]
    vetoes = tuple(Veto(*where, tuple(dict.fromkeys(why))) for where, why in sorted(reasons.items()) if why)
    return vetoes, tuple(c for c in corrections if not reasons.get((c.id, c.arm)))


def _only(places: Mapping[str, str]) -> str:
    if len(places) > 1:
        raise InputError(
            f"{' and '.join(places.values())} correct one rewrite in different ways. Keep one of them."
        )
    return next(iter(places))
