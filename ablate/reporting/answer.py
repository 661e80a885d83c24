"""The report's first sentences. None claims more than the test behind its verdict."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from ablate.reporting.model import Funnel, Report
from ablate.reporting.selection import (
    by_group,
    by_judge,
    headline,
    in_main_arm,
    judges,
    main_arm,
    numbers_for,
)
from ablate.reporting.wording import (
    Numbers,
    counted,
    listed,
    score_name,
    short_names,
    shortened,
    verdict_name,
)
from ablate.stats.results import LOSSES, PLACEBO, Effect
from ablate.stats.verdicts import differs

_MOST_TASKS_QUOTED = 2


def answer(report: Report) -> tuple[str, ...]:
    """The first sentence is the answer; the rest say what it rests on."""
    arm = main_arm(funnel.arm for funnel in report.funnel)
    funnel = next((funnel for funnel in report.funnel if funnel.arm == arm), None)
    effects = headline(report.effects)
    if funnel and not (funnel.kept and effects):
        sentences = [_of_rewriting(funnel, judged=bool(effects)), *_of_originals(effects)]
    else:
        sentences = list(_of_effects(report, effects))
    if report.run and not report.run.complete:
        sentences[0] = f"Incomplete run, so provisional. {sentences[0]}"
    return tuple(sentences)


def _of_rewriting(funnel: Funnel, *, judged: bool) -> str:
    consequence = ", so there is nothing to compare" if judged else ""
    if not funnel.eligible:
        return f"No cue was found in the {counted(funnel.items, 'item')}{consequence}."
    with_cues = f"{counted(funnel.eligible, 'item')} with cues"
    if not funnel.kept:
        return f"No rewrite was accepted for the {with_cues}{consequence}."
    return f"Of {with_cues}, {funnel.kept:,} got a rewrite that passed every check."


def _of_originals(effects: Sequence[Effect]) -> Iterator[str]:
    """With nothing to compare, this is all that the judges' work showed."""
    for effect, name in zip(effects, _task_names(effects), strict=True):
        if effect.survival and effect.survival.all.estimate is not None:
            which = f" for {name}" if len(effects) > 1 else ""
            score = Numbers().interval(effect.survival.all)
            yield f"The originals score {score}{which}; chance is {effect.chance:.3g}."


def _of_effects(report: Report, effects: Sequence[Effect]) -> Iterator[str]:
    if not effects:
        yield "There is no effect to show."
        return
    numbers, task = numbers_for(report.effects), report.run.task if report.run else None
    names = _task_names(effects)
    findings: dict[str, list[str]] = defaultdict(list)
    for effect, name in zip(effects, names, strict=True):
        findings[_finding(effect)].append(name)
    if len(findings) == 1:
        yield next(iter(findings))
    else:
        yield "\n".join(f"For {listed(tasks, 4)}: {f[0].lower()}{f[1:]}" for f, tasks in findings.items())
    scored = [(effect, name) for effect, name in zip(effects, names, strict=True) if effect.n]
    if not scored:
        return
    if len(effects) == 1:
        yield _figures(effects[0], numbers, task)
    elif len(scored) <= _MOST_TASKS_QUOTED:
        moves = listed([f"{_move(effect, numbers)} for {name}" for effect, name in scored])
        yield f"{_capitalized(score_name(effects[0], task))} {'went' if effects[0].after else 'is'} {moves}."
    count = len(report.cautions)
    pointer = f" See the {'caution' if count == 1 else f'{count} cautions'} below." if count else ""
    yield _basis(effects) + pointer
    yield from _settling(effects, names)
    rows, judge_names = in_main_arm(report.effects), short_names(judges(report.effects))
    yield from _spread("group", by_group(rows), lambda row: row.group, len(effects))
    yield from _spread("judge", by_judge(rows), lambda row: judge_names[row.judge], len(effects))


def _task_names(effects: Sequence[Effect]) -> list[str]:
    """Only what tells the tasks apart."""
    questions, formats = {e.question for e in effects}, {e.answers for e in effects}
    names = []
    for effect in effects:
        question = f'"{shortened(effect.question or "", 50)}"' if len(questions) > 1 else ""
        answers = f"{effect.answers}-way" if len(formats) > 1 and effect.answers else ""
        names.append(" ".join(filter(None, [question, answers])) or "the rest")
    return names


def _finding(effect: Effect) -> str:
    if not effect.n:
        return "Nothing can be said: no item has all the scores that it needs."
    if effect.verdict is None:
        return _of_one_arm(effect)
    finding = _of_two_arms(effect, "with the placebo" if effect.arm == PLACEBO else "without the cues")
    if effect.not_specific:
        finding += " This is not specific to cues: it is not shown to fall further than with the placebo."
    if differs(effect.before) and _below_chance(effect):
        finding += " The original score is below chance."
    return finding


def _of_one_arm(effect: Effect) -> str:
    if differs(effect.before):
        return f"There is an effect: the score is {'below' if _below_chance(effect) else 'above'} chance."
    if effect.before.p is None:
        return f"The score can't be tested against chance: {_why_untested(effect)}."
    return "No effect is shown: the score can't be told from chance."


def _of_two_arms(effect: Effect, without: str) -> str:
    had_effect = differs(effect.before)
    match effect.verdict:
        case "unchanged":
            return f"The effect survived: {without} it is unchanged, within the margin."
        case "persists":
            return f"The effect survived {without}; how much it changed is still open."
        case "removed":
            return f"The effect did not survive: {without} it is removed, to within the margin."
        case "reversed":
            return f"The effect did not survive: {without} it is reversed."
        case "no_effect":
            return "No sizeable effect, before or after: both scores are within the margin of chance."
        case "weaker" if had_effect and differs(effect.after):
            return f"The effect survived in part: {without} it is weaker, but still there."
        case "weaker" if had_effect:
            return f"The effect is weaker {without}; whether any of it is left is open."
        case "stronger" if had_effect:
            return f"The effect is stronger {without}."
        case "weaker" | "stronger":
            moved = "rose" if effect.change and (effect.change.estimate or 0) > 0 else "fell"
            return f"The score {moved} {without}, but the originals did not show an effect."
    if effect.before.p is None:
        return f"Inconclusive: {_why_untested(effect)}."
    if had_effect:
        return "Inconclusive: the originals show an effect, but this study can't tell whether it survives."
    return "Inconclusive: the originals show no clear effect, so this study can't tell whether one survives."


def _why_untested(effect: Effect) -> str:
    if effect.lacks_classes:
        return "some gold class has no item here"
    return "there are too few clusters for an interval"


def _below_chance(effect: Effect) -> bool:
    return (effect.before.estimate or 0) < effect.chance


def _figures(effect: Effect, numbers: Numbers, task: str | None) -> str:
    name, chance = _capitalized(score_name(effect, task)), f"chance is {effect.chance:.3g}"
    if effect.after is None:
        return f"{name} is {numbers.interval(effect.before)}; {chance}."
    change = numbers.interval(effect.change, signed=True)
    return f"{name} went {_move(effect, numbers)}, a change of {change}; {chance}."


def _move(effect: Effect, numbers: Numbers) -> str:
    before = numbers.value(effect.before.estimate)
    return f"from {before} to {numbers.value(effect.after.estimate)}" if effect.after else before


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


def _basis(effects: Sequence[Effect]) -> str:
    def span(counts: Sequence[int], noun: str = "") -> str:
        highest = counted(max(counts), noun) if noun else f"{max(counts):,}"
        return highest if min(counts) == max(counts) else f"{min(counts):,} to {highest}"

    kept, eligible = [e.n for e in effects], [e.eligible for e in effects]
    items = f"{span(kept)} of {span(eligible, 'item')}{'' if effects[0].after is None else ' with cues'}"
    clustered = any(effect.clusters < effect.n for effect in effects)
    clusters = f", in {span([e.clusters for e in effects], 'cluster')}" if clustered else ""
    return f"This rests on {items}{clusters}."


def _settling(effects: Sequence[Effect], names: Sequence[str]) -> Iterator[str]:
    amounts, hopeless = [], []
    for effect, name in zip(effects, names, strict=True):
        which = f" for {name}" if len(effects) > 1 else ""
        if effect.needed and effect.needed.items and effect.needed.clusters:
            clustered = effect.clusters < effect.n
            clusters = f" in {counted(_roughly(effect.needed.clusters), 'new cluster')}" if clustered else ""
            amounts.append(f"{counted(_roughly(effect.needed.items), 'more item')}{clusters}{which}")
        elif effect.needed:
            hopeless.append(name)
    if amounts:
        yield f"If the estimates hold, settling the size of the change would take about {listed(amounts)}."
    if hopeless:
        which = f" for {listed(hopeless)}" if len(effects) > 1 else ""
        yield f"More items alone are unlikely to settle the size of the change{which}."


def _roughly(count: int) -> int:
    """Rounded up to two figures."""
    unit: int = 10 ** max(len(str(count)) - 2, 0)
    return -(-count // unit) * unit


def _spread(kind: str, rows: Sequence[Effect], name: Callable[[Effect], str], tasks: int) -> Iterator[str]:
    """A pooled verdict can hide a group or judge that lost its effect, so those are named."""
    verdicts: dict[str, list[Effect]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (row.verdict not in LOSSES, row.verdict == "inconclusive")):
        if row.verdict:
            verdicts[verdict_name(row)].append(row)
    parts = []
    for verdict, own in verdicts.items():
        names = list(dict.fromkeys(shortened(name(row), 30) for row in own))
        named = own[0].verdict in LOSSES and len(names) <= 3 and len(verdicts) > 1
        parts.append(f"{len(own):,} {verdict}" + (f" ({', '.join(names)})" if named else ""))
    if parts:
        yield f"By {kind}{' and question' if tasks > 1 else ''}: {', '.join(parts)}."
