"""Finds the item that each of a harness's results is for, and refuses results for anything else."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ablate.errors import InputError
from ablate.items.names import listed
from ablate.judging.harness_logs import Log, Result

Texts = Mapping[str, Mapping[str, str]]
"""Item id -> field -> text, in the order of the test set."""


def match_items(log: Log, arm: str, own: Texts, other: Texts, exported: Sequence[str]) -> list[str]:
    """Each result's item. `own` are the texts that the log may be for, and `other` the other arm's.

    It must cover the `exported` items. A harness may keep their ids or number them anew, and a number can
    pass for an id, so the texts in the log decide which it did.
    """
    remedy = f"Give --{arm} the results on all of the run's {arm}.* file, in its order or with its ids."
    results = log.results

    def fits(ids: Sequence[str | None], texts: Texts, rivals: Texts) -> list[int]:
        return [
            _fit(r, texts.get(i or ""), rivals.get(i or "", {})) for r, i in zip(results, ids, strict=True)
        ]

    numberings = (dict[int | None, str](enumerate(order)) for order in (exported, own))
    by_id = [r.id if r.id in own else None for r in results]
    readings = [by_id, *([at.get(r.position) for r in results] for at in numberings)]
    ids = max(readings, key=lambda ids: sum(fits(ids, own, other)))
    if results[0].texts and sum(fits(ids, own, other)) < max(sum(fits(way, other, own)) for way in readings):
        raise InputError(
            f"{log.name} was given as --{arm}, but holds the other arm's texts. "
            f"The files may be swapped. {remedy}"
        )
    seen: dict[tuple[str, str], str] = {}
    for result, item, fit in zip(results, ids, fits(ids, own, other), strict=True):
        if not (item and fit):
            problem = f"lacks the {arm} text of item {listed([item])}" if item else f"is for no {arm} item"
            raise InputError(f"{result.place} {problem} of the run. {remedy}")
        if (first := seen.setdefault((item, result.repeat), result.place)) != result.place:
            raise InputError(f"{result.place} is for the same item as {first}. Keep one model's results.")
    found = {item for item, _ in seen}
    if missing := [item for item in exported if item not in found]:
        raise InputError(
            f"{log.name} lacks {len(missing):,} of the run's {len(exported):,} items "
            f"({listed(missing, 5)}). {remedy}"
        )
    if not results[0].texts and results[0].id is None and len(found) not in (len(exported), len(own)):
        raise InputError(
            f"{log.name} has no ids, and {len(found):,} rows for {len(exported):,} items. {remedy}"
        )
    return [item for item in ids if item]


def _fit(result: Result, texts: Mapping[str, str] | None, rival: Mapping[str, str]) -> int:
    """2 if the result holds a text that tells this version from its `rival`, and 1 if inside a longer one."""
    if not (texts and result.texts):
        return int(bool(texts))
    differing = _plain(text for field, text in texts.items() if text != rival.get(field))
    telling, shown = differing or _plain(texts.values()), _plain(result.texts)
    return 2 if telling & shown else int(any(text in whole for text in telling for whole in shown))


def _plain(texts: Iterable[str]) -> set[str]:
    """Harnesses change spacing and capitals as they build a prompt."""
    return {re.sub(r"\s+", "", text).casefold() for text in texts} - {""}
