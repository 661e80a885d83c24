"""The report's first sentences. None claims more than the test behind its verdict."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ablate.batching import grouped
from ablate.reporting.allowances import faulty, lost_gold
from ablate.reporting.controls import controls
from ablate.reporting.dissent import dissent, rifts
from ablate.reporting.finding import Finding
from ablate.reporting.model import Funnel, Report, parts
from ablate.reporting.numerals import Numbers, counted
from ablate.reporting.placebo_claims import as_stated
from ablate.reporting.wording import joined, judge_names, quoted, shortened, uncapitalized, verdict_name
from ablate.stats.disagreement import Disagreement
from ablate.stats.results import LOSSES, POWER, Effect
from ablate.stats.verdicts import differs


def with_answer(report: Report) -> Report:
    """Words the first sentences. A review changes what may be said, so this follows one too."""
    if report.answer and report.faulty is None:
        return report  # a stored run that lacks the figures for these sentences keeps its own
    labelled = any(report.is_accuracy(effect) for effect in report.effects)
    report = replace(report, faulty=faulty(report), lost_gold=lost_gold(report) if labelled else None)
    funnel = report.main_funnel
    if funnel and not (funnel.kept and report.effects):
        first, *rest = _of_rewriting(funnel, judged=bool(report.effects)), *_of_originals(report)
    else:
        first, *rest = _of_effects(as_stated(report)) if report.effects else ["There is no effect to show."]
    provisional = "Incomplete run, so provisional. " if report.run and not report.run.complete else ""
    return replace(report, answer=(provisional + first, *rest))


def _of_rewriting(funnel: Funnel, *, judged: bool) -> str:
    consequence = ", so there is nothing to compare" if judged else ""
    if not funnel.eligible:
        return f"No cue was found in the {counted(funnel.items, 'item')}{consequence}."
    if funnel.needs_cue == funnel.eligible:
        return (
            f"The gold answer was judged to rest on a cue in every item that had one ({funnel.eligible:,}), "
            f"so none can be ablated under its label{consequence}."
        )
    if not funnel.kept:
        return f"No rewrite was accepted for the {counted(funnel.eligible, 'item')} with cues{consequence}."
    passed = f"{funnel.kept:,} got a rewrite that passed every check"
    if funnel.needs_cue:
        passed += f"; in {funnel.needs_cue:,}, the gold answer was judged to rest on a cue"
    return f"Of {counted(funnel.items, 'item')}, {funnel.eligible:,} had cues, and {passed}."


def _of_originals(report: Report) -> Iterator[str]:
    """With nothing to compare, this is all that the judges' work showed."""
    effects = _named(report.pooled)
    for name, effect in effects.items():
        if effect.survival and effect.survival.all.estimate is not None:
            which = f" for {name}" if len(effects) > 1 else ""
            score = Numbers().interval(effect.survival.all)
            yield f"The originals score {score}{which}; chance is {effect.chance:.3g}."


def _of_effects(report: Report) -> Iterator[str]:
    """The first sentence is the answer; the rest say what it rests on."""
    effects = _named(report.pooled)
    found = {name: rifts(report, effect) for name, effect in effects.items()}
    dissent_first = sorted(effects, key=lambda name: not found[name])
    said = {name: _of_task(Finding(report, effects[name]), found[name]) for name in dissent_first}
    leads = grouped((lead, name) for name, (lead, *_) in said.items())
    yield "\n".join(_for(tasks, lead) if len(leads) > 1 else lead for lead, tasks in leads.items())
    shared = [s for s in said[next(iter(effects))][1:] if all(s in sentences for sentences in said.values())]
    for name, (_, *rest) in said.items():
        if own := [sentence for sentence in rest if sentence not in shared]:
            yield _for([name], " ".join(own))
    yield from shared
    yield from _settling({n: e for n, e in effects.items() if not found[n]}, several=len(effects) > 1)
    yield from (*_spread(report, "group"), *_spread(report, "judge"))
    if count := len(report.cautions):
        yield f"See the {'caution' if count == 1 else f'{count} cautions'} below."


def _of_task(finding: Finding, found: Mapping[str, Disagreement]) -> list[str]:
    """The lead, then the rest."""
    if not finding.effect.n:
        return [finding.lead()]
    result = dissent(finding, found) if found else [finding.lead(), finding.figures(), *finding.verdict()]
    return [*result, *controls(finding), _basis(finding.effect)]


def _for(tasks: Sequence[str], text: str) -> str:
    return f"For {joined(tasks, 4)}: {uncapitalized(text)}"


def _named(effects: Sequence[Effect]) -> dict[str, Effect]:
    """By only what tells the tasks apart."""
    questions, formats = {e.question for e in effects}, {e.answers for e in effects}
    names: dict[str, Effect] = {}
    for effect in effects:
        question = quoted(effect.question or "", 50) if len(questions) > 1 else ""
        answers = f"{effect.answers}-way" if len(formats) > 1 and effect.answers else ""
        name = " ".join(filter(None, [question, answers])) or "the rest"
        names[f"{name} ({len(names) + 1})" if name in names else name] = effect  # questions that begin alike
    return names


def _basis(effect: Effect) -> str:
    clusters = f", in {counted(effect.clusters, 'cluster')}" if effect.clusters < effect.n else ""
    rest = {
        "had no cues": effect.no_cues,
        "had no rewrite that was kept": effect.dropped - effect.needs_cue,
        "had a gold answer that was judged to rest on a cue": effect.needs_cue,
        "lacked a score": effect.eligible - effect.n - effect.dropped,
    }
    why = joined([f"{count:,} {fate}" for fate, count in rest.items() if count])
    return f"This rests on {effect.n:,} of {counted(effect.items, 'item')}{clusters}{why and f'; {why}'}."


def _settling(effects: Mapping[str, Effect], *, several: bool) -> Iterator[str]:
    amounts, hopeless = [], []
    for name, effect in effects.items():
        which = f" for {name}" if several else ""
        if effect.needed and effect.needed.items and effect.needed.clusters:
            clustered = effect.clusters < effect.n
            clusters = f" in {counted(_roughly(effect.needed.clusters), 'new cluster')}" if clustered else ""
            amounts.append(f"{counted(_roughly(effect.needed.items), 'more item')}{clusters}{which}")
        elif effect.needed:
            hopeless.append(name)
    if amounts:
        yield f"If the estimates hold, {POWER:.0%} power to settle the change takes about {joined(amounts)}."
    if hopeless:
        which = f" for {joined(hopeless)}" if several else ""
        yield f"More items alone are unlikely to settle the size of the change{which}."


def _roughly(count: int) -> int:
    """Rounded up to two figures."""
    unit: int = 10 ** max(len(str(count)) - 2, 0)
    return -(-count // unit) * unit


def _spread(report: Report, kind: str) -> Iterator[str]:
    """A pooled verdict can hide a group or judge that lost its effect, so those are named."""
    rows, judges = parts(report.in_main_arm, kind), judge_names(report)
    ranked = sorted(rows, key=lambda row: (row.verdict not in LOSSES, row.verdict == "inconclusive"))
    verdicts = grouped((verdict_name(row), row) for row in ranked if row.verdict)
    counts = []
    for verdict, own in verdicts.items():
        names = dict.fromkeys(shortened(judges.get(row.judge, row.group), 30) for row in own)
        named = own[0].verdict in LOSSES and len(names) <= 3 and len(verdicts) > 1
        counts.append(f"{len(own):,} {verdict}" + (f" ({', '.join(names)})" if named else ""))
    if counts:
        none = "" if any(differs(e.change) for e in rows) else "; no change is significant after correction"
        yield f"By {kind}{' and question' if len(report.pooled) > 1 else ''}: {', '.join(counts)}{none}."
