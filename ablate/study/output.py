"""Saves each stage of a study as it ends, and never at the cost of results that were saved before."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ablate.errors import InputError, RunStopped
from ablate.items.card import data_card
from ablate.reporting.answer import with_answer
from ablate.reporting.model import Report
from ablate.rewriting.outcome import Outcome
from ablate.run_info import RunInfo
from ablate.study.positions import Positions
from ablate.study.run_folder import RunFolder
from ablate.study.setup import Setup

_TRIAL_KEY = ["item", "arm", "judge", "question", "answers", "order", "repeat"]


class StudyOutput(RunFolder):
    def __init__(self, path: Path, setup: Setup) -> None:
        super().__init__(path)
        self._setup = setup

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keeps every other run out of the folder meanwhile."""
        study = self._setup.study
        test_sets = [name for arm in self._setup.arms for name in self._file_names(arm.name)]
        inputs = [path for path in (study.input, *study.lexicon, *study.ratings) if path]
        with self.locked():
            self.claim(self._setup.info(complete=False), test_sets, inputs)
            yield

    def save_rewrites(self, outcomes: Sequence[Outcome]) -> None:
        """A finished run stays whole until the new results are known to be fit to replace it."""
        kept = {(o.id, o.arm) for o in _unless_damaged(self.outcomes) or () if o.kept}
        if any(o.status == "error" and (o.id, o.arm) in kept for o in outcomes):
            raise _failed_this_time(self.path, "rewrites")
        if not self.has("report.json"):
            self._write_rewrites(outcomes)

    def save_results(
        self, report: Report, outcomes: Sequence[Outcome], trials: pd.DataFrame | None, info: RunInfo
    ) -> Report:
        saved = {(o.id, o.arm): (o.rewrite, o.label) for o in _unless_damaged(self.outcomes) or ()}
        reworded = {(o.id, o.arm) for o in outcomes if (o.rewrite, o.label) != saved.get((o.id, o.arm))}
        same_scores = trials is not None and self._has_saved_scores(trials, reworded)
        if self.has("report.json"):
            self._write_rewrites(outcomes)
        # What was added to the same rewrites, or to the same scores, still holds.
        if earlier := _unless_damaged(self.report):
            if not reworded:
                report = with_answer(replace(report, review=report.review or earlier.review))
            if same_scores:
                confounds = earlier.confounds if report.score in (None, earlier.score) else None
                report = replace(
                    report, confounds=confounds, humans=earlier.humans, thinking=earlier.thinking
                )
        self.write_results(self._setup.item_set.items, outcomes, trials, report)
        self.write_info(info)
        self._setup.progress.note(f"Saved in {self.path}; report.html there shows every item.")
        return report

    def _has_saved_scores(self, trials: pd.DataFrame, reworded: set[tuple[str, str]]) -> bool:
        """Whether the folder holds just these scores. Stops the run if they would destroy saved ones."""
        saved = _unless_damaged(self.trials)
        if saved is None:
            return False
        old = saved[_TRIAL_KEY].assign(saved=pd.to_numeric(saved["score"], errors="coerce"))
        new = trials[_TRIAL_KEY].astype("string").fillna("").astype(str).join(trials[["score", "problem"]])
        both = new.merge(old, on=_TRIAL_KEY)
        same = (both["score"].fillna(-1) - both["saved"].fillna(-1)).abs() < 1e-9
        is_reworded = pd.MultiIndex.from_frame(both[["item", "arm"]]).isin(reworded)
        lost = both[~same & both["saved"].notna() & ~is_reworded]
        # A function has no identity to tell it from another of its name, so its scores must.
        if lost["judge"].isin([judge.name for judge in self._setup.judges if callable(judge.model)]).any():
            raise InputError(f"{self.path} holds a run with other scores. Choose another --out folder.")
        if lost["problem"].eq("error").any():
            raise _failed_this_time(self.path, "scores")
        return bool(same.all()) and len(both) == len(old) == len(new)

    def _write_rewrites(self, outcomes: Sequence[Outcome]) -> None:
        if not outcomes:
            return
        item_set = self._setup.item_set
        self.write_outcomes(outcomes)
        items, positions = {item.id: item for item in item_set.items}, Positions(item_set.items)
        counts = {}
        for arm in self._setup.arms:
            own = [outcome for outcome in outcomes if outcome.arm == arm.name]
            counts[arm.name] = Counter(str(outcome.status) for outcome in own)
            usable = [outcome for outcome in own if outcome.status == "ablated"]
            versions = ({o.id: o.rewrite or {} for o in usable}, {o.id: o.original for o in usable})
            corrected = ({o.id: o.label for o in usable}, None)
            for name, texts, labels in zip(self._file_names(arm.name), versions, corrected, strict=True):
                moved = {item_id: positions.moved(items[item_id], new) for item_id, new in texts.items()}
                with self.replacing(name) as path:
                    item_set.write(path, texts, moved, labels)
        labelled = item_set.items[0].label is not None
        attempts = (attempt for o in outcomes if o.arm == o.status == "ablated" for attempt in o.attempts)
        authors = Counter(attempt.author for attempt in attempts if attempt.accepted)
        card = data_card(self._setup.info(complete=False), counts, authors, labelled=labelled)
        self.write_text("DATA_CARD.md", card)

    def _file_names(self, arm: str) -> tuple[str, str]:
        """An arm's rewritten set, and the originals of the same items."""
        suffix = self._setup.item_set.suffix
        return f"{arm}{suffix}", f"original{'' if arm == 'ablated' else f'-{arm}'}{suffix}"


def _unless_damaged[T](read: Callable[[], T]) -> T | None:
    """A file that is missing or damaged is written anew, so running again mends a folder."""
    try:
        return read()
    except InputError:
        return None


def _failed_this_time(path: Path, results: str) -> RunStopped:
    return RunStopped(
        f"requests failed for {results} that {path} already holds, so it was left as it is. "
        "Run the same command again to retry them."
    )
