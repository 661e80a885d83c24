"""The sentences that test a row's size against other explanations: missing answers, flips and the placebo."""

from collections.abc import Iterator
from dataclasses import replace

from ablate.reporting.finding import Finding
from ablate.reporting.model import overall, peers
from ablate.reporting.numerals import counted, percent
from ablate.reporting.placebo_claims import FEWEST_FLIPS, has_few_flips
from ablate.reporting.wording import capitalized, joined, quoted
from ablate.stats.intervals import ALPHA
from ablate.stats.results import PLACEBO, Effect
from ablate.stats.verdicts import differs

MANY_UNSCORED = 0.05
SMALLER_EDIT = 2 / 3
"""A placebo that changes less than this share of the ablation's words can't show specificity."""

_PLACEBO_OUTCOMES = {
    "specific": "The {change} is specific to the cues, in that it goes beyond the placebo's: ",
    "not_specific": "The {change} is not specific to the cues, as the placebo's is as large, or nearly: ",
    "undetermined": "Whether the {change} is specific to the cues is undetermined: ",
}


def controls(finding: Finding) -> list[str]:
    kinds = (_unscored, _flips, _recall, _cue_only, _placebo, _rewording)
    return [sentence for kind in kinds for sentence in kind(finding)]


def _unscored(finding: Finding) -> Iterator[str]:
    effect = finding.effect
    if effect.survival and effect.unscored_after > MANY_UNSCORED:
        rows = [row for row in finding.report.unscored if row.arm == effect.arm]
        why = joined(sorted({problem for row in rows for problem in row.problems} - {"unknown"}))
        dropped = " and the dropped items" if effect.dropped else ""
        yield (
            f"In the {effect.arm} arm, {percent(effect.unscored_after)} of the judgements are missing"
            f"{f' ({why})' if why else ''} where the original has one; had those{dropped} "
            f"{finding.either_case}."
        )


def _placebo_rows(finding: Finding) -> list[Effect]:
    """The placebo's overall row for the same question, if there is one."""
    rows = overall(peers(finding.report.effects, replace(finding.effect, arm=PLACEBO)))
    return [] if finding.effect.arm == PLACEBO else rows


def _flips(finding: Finding) -> Iterator[str]:
    effect = finding.effect
    if effect.flipped is None:
        return
    placebos = [
        f", against {percent(row.flipped_to_wrong)} and {percent(row.flipped_to_right)} with the placebo "
        f"(on {counted(row.n, 'item')})"
        for row in _placebo_rows(finding)
        if row.flipped is not None
    ]
    yield (
        f"{percent(effect.flipped_to_wrong)} of the answers went from right to wrong and "
        f"{percent(effect.flipped_to_right)} from wrong to right{''.join(placebos)}."
    )


def _recall(finding: Finding) -> Iterator[str]:
    moves = {own: own.after - own.before for own in finding.effect.recall if own.after is not None}
    if moves and min(-min(moves.values()), max(moves.values())) > finding.margin:
        value = finding.numbers.value
        fell, rose = (
            f"{quoted(own.label, 30)} ({value(own.before)} to {value(own.after)}, {counted(own.n, 'item')})"
            for own in (min(moves, key=moves.__getitem__), max(moves, key=moves.__getitem__))
        )
        yield f"Of the classes, recall fell most for {fell} and rose most for {rose}."


def _cue_only(finding: Finding) -> Iterator[str]:
    if rest := finding.effect.without_cue_only:
        result = "there is no other pair"
        if rest.n:
            result = f"on the other {rest.n:,} the score went from {finding.numbers.move(rest)}"
            result += finding.and_remains(rest)
        pairs = counted(finding.effect.cue_only, "cue-only pair")
        yield f"This includes {pairs}, whose sides became the same and are scored at chance; {result}."


def _placebo(finding: Finding) -> Iterator[str]:
    if finding.effect.placebo_n:
        yield against_placebo(finding)
        own, its = _edit_sizes(finding)
        if own and its:
            yield f"The placebo removed or added {its:.1f} words an item, and the ablation {own:.1f}."


def against_placebo(finding: Finding) -> str:
    """For a row that the placebo reached, in a report `as_stated`."""
    effect = finding.effect
    if not effect.placebo:
        return "No contrast with the placebo is given, since it would average changes in opposite directions."
    contrast = (
        f"on the {effect.placebo_n:,} of {counted(effect.n, 'item')} that the placebo reached, "
        f"{effect.arm} minus placebo is {finding.numbers.interval(effect.placebo, signed=True)}"
    )
    outcome = _PLACEBO_OUTCOMES.get(effect.specificity or "", "")
    if effect.specificity == "specific" and (doubt := _doubt(finding)):
        outcome = f"Specificity to the cues is not established, because {doubt}, although "
    elif differs(effect.placebo) and has_few_flips(finding.report, effect):
        contrast += f", but that comes to fewer than {FEWEST_FLIPS} flipped items"
    return capitalized(f"{outcome.format(change='fall' if finding.fell else 'rise')}{contrast}.")


def _edit_sizes(finding: Finding) -> tuple[float, float]:
    """The words that the row's arm and the placebo changed in an item; 0 where that is unknown."""
    sizes = {funnel.arm: funnel.words_changed or 0 for funnel in finding.report.funnel}
    return sizes.get(finding.effect.arm, 0), sizes.get(PLACEBO, 0)


def _rewording(finding: Finding) -> Iterator[str]:
    for row in _placebo_rows(finding):
        if differs(row.change):
            size = f"went from {finding.numbers.move(row)}{finding.and_remains(row)}"
            yield f"Rewording alone moves the score: with the placebo, which keeps the cues, it {size}."


def _doubt(finding: Finding) -> str | None:
    """Why a change beyond the placebo's might still not be owed to the cues."""
    rest, (words, placebo_words) = finding.effect.without_cue_only, _edit_sizes(finding)
    if rest and not (rest.change and rest.change.p is not None and rest.change.p < ALPHA):
        return "no {change} is detectable without the cue-only pairs"
    if 0 < placebo_words < SMALLER_EDIT * words:
        return "the placebo is a smaller edit"
    return "lost gold answers could explain the fall" if finding.gold_explains_fall else None
