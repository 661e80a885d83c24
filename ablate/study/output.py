"""Saves each stage of a study as it ends."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from ablate.items.card import data_card
from ablate.reporting.model import Report
from ablate.rewriting.outcome import Outcome
from ablate.run_info import RunInfo
from ablate.study.run_folder import RunFolder
from ablate.study.setup import Setup


class StudyOutput:
    """Claims the study's folder at once. Without one, nothing is saved."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        study = setup.study
        self._folder = RunFolder(study.out) if study.out else None
        if self._folder:
            test_sets = [name for arm in setup.arms for name in self._file_names(arm.name)]
            inputs = [path for path in (study.input, *study.lexicon, *study.ratings) if path]
            self._folder.claim(setup.info(complete=False), test_sets, inputs)

    def save_rewrites(self, outcomes: Sequence[Outcome]) -> None:
        if not (self._folder and outcomes):
            return
        item_set = self._setup.item_set
        self._folder.write_outcomes(outcomes)
        counts = {}
        for arm in self._setup.arms:
            own = [outcome for outcome in outcomes if outcome.arm == arm.name]
            counts[arm.name] = Counter(str(outcome.status) for outcome in own)
            usable = [outcome for outcome in own if outcome.status == "ablated"]
            versions = ({o.id: o.rewrite or {} for o in usable}, {o.id: o.original for o in usable})
            for name, texts in zip(self._file_names(arm.name), versions, strict=True):
                with self._folder.replacing(name) as path:
                    item_set.write(path, texts)
        labelled = item_set.items[0].label is not None
        self._folder.write_text(
            "DATA_CARD.md", data_card(self._setup.info(complete=False), counts, labelled=labelled)
        )

    def save_results(
        self,
        report: Report,
        outcomes: Sequence[Outcome],
        trials: pd.DataFrame | None,
        info: RunInfo,
    ) -> Report:
        if not self._folder:
            return report
        # A function has no identity to tell it from another of its name, so its scores must.
        if trials is not None and any(callable(judge.model) for judge in self._setup.judges):
            self._folder.refuse_other_scores(trials)
        if self._folder.has("report.json") and (earlier := self._folder.report()).effects == report.effects:
            # What was added to the same results still holds.
            report = replace(
                report, confounds=earlier.confounds, humans=earlier.humans, thinking=earlier.thinking,
                review=report.review or earlier.review,
            )  # fmt: skip
        self._folder.write_items(self._setup.item_set.items)
        if trials is not None:
            self._folder.write_trials(trials)
        self._folder.write_report(report, outcomes, trials)
        self._folder.write_info(info)
        return report

    def _file_names(self, arm: str) -> tuple[str, str]:
        """An arm's rewritten set, and the originals of the same items."""
        suffix = self._setup.item_set.suffix
        return f"{arm}{suffix}", f"original{'' if arm == 'ablated' else f'-{arm}'}{suffix}"
