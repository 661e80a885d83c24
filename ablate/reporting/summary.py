"""The sections that every reader needs, in their order."""

from collections.abc import Iterator, Sequence

from ablate.reporting.blocks import Block, Bullets, Note, Paragraph, Section, Table
from ablate.reporting.meanings import check_title, legend, marks_in_words
from ablate.reporting.model import Fault, Funnel, Report, overall
from ablate.reporting.numerals import counted, numbers_for, remaining_share, tally
from ablate.reporting.panels import of_many_judges, overview
from ablate.reporting.tables import effect_tables
from ablate.reporting.wording import joined, shortened, task_name
from ablate.stats.results import Effect, Variant

_FLIPS_NAMED = 8
_FAULTS_SHOWN = 3


def title(report: Report) -> str:
    return f"Cue ablation of {report.run.source}" if report.run else "Cue ablation"


def summary(report: Report) -> list[Section]:
    leads = report.answer[0].count("\n") + 1
    sections = [
        Section("", (Paragraph(line, lead=index < leads) for index, line in enumerate(report.headline))),
        Section("Items", _items(report)),
    ]
    if report.has_scores:
        chart, of_judges = overview(report), of_many_judges(report)
        sections += [
            Section("Effects", [chart, *_flips(report)]),
            Section("By judge", effect_tables(of_judges, brief=True)),
            Section("Counted in other ways", _variants(report)),
            Section("Recall by class", [_recall(report)]),
            Section("Verdicts", map(Note, legend(report, chart.effects + of_judges.effects))),
        ]
    return list(filter(None, [*sections, Section("Cautions", [Bullets(report.cautions)])]))


def _items(report: Report) -> Iterator[Block]:
    yield _counts(report.funnel)
    main, numbers = report.main_funnel, numbers_for(report)
    for funnel in sorted(report.funnel, key=lambda funnel: funnel is not main):
        if funnel.needs_cue:
            note = (
                f"Left out ({funnel.arm}) as needs_cue: {counted(funnel.needs_cue, 'item')} whose gold "
                "answer was judged to rest on a cue."
            )
            effects = [effect for effect in overall(report.effects) if effect.arm == funnel.arm]
            for effect in effects:
                if effect.survival and effect.survival.needs_cue.estimate is not None:
                    which = f" ({shortened(effect.question or '', 60)})" * (len(effects) > 1)
                    note += f" Their originals scored {numbers.interval(effect.survival.needs_cue)}{which}."
            yield Note(note)
        if funnel is main:
            yield from _main_funnel(funnel, f" ({funnel.arm})" if len(report.funnel) > 1 else "", report)
        elif funnel.rejected_for:
            yield Note(f"Rejected ({funnel.arm}) for: {_faults(funnel.rejected_for)}.")


def _counts(funnels: Sequence[Funnel]) -> Table:
    names = ["items", "no_cues", "eligible", "kept", "cue_only", "needs_cue", "rejected", "errors"]
    names = [n for n in names if n not in ("cue_only", "needs_cue") or any(vars(f)[n] for f in funnels)]
    titles = {"no_cues": "no cues", "eligible": "with cues", "cue_only": "(cue-only)"}
    table = Table(["arm", *(titles.get(name, name) for name in names)], "l" + "r" * len(names))
    for funnel in funnels:
        table.add(funnel.arm, *(getattr(funnel, name) for name in names))
    return table


def _main_funnel(funnel: Funnel, arm: str, report: Report) -> Iterator[Block]:
    if funnel.authors:
        yield Note(
            f"Kept sentences{arm}, by rewriter: {tally(funnel.authors)}. "
            f"Words removed or added: {funnel.words_changed or 0:.1f} an item."
        )
    yield Note(" ".join(_readers(funnel, report)))
    table = Table([f"rejected{arm} for", "items", "such as"], "lrl")
    for fault in funnel.rejected_for[:_FAULTS_SHOWN]:
        table.add(check_title(fault.check), fault.items, shortened(fault.example, 100))
    notes = [f"Also: {_faults(rest)}."] if (rest := funnel.rejected_for[_FAULTS_SHOWN:]) else []
    if sum(fault.items for fault in funnel.rejected_for) > funnel.rejected:
        notes.append("An item can fail several checks.")
    yield from (table, Note(" ".join(notes)))


def _readers(funnel: Funnel, report: Report) -> Iterator[str]:
    if funnel.readers:
        yield f"Kept sentences read by each model: {tally(funnel.readers)}."
    elif funnel.readers is not None and funnel.kept:
        yield (
            "No model read the rewrites to verify them; a judge only answers the study's question. "
            "To have them verified, name a model with --verifier."
        )
    if report.run and report.run.marks:
        yield marks_in_words(report.run.marks)


def _faults(faults: Sequence[Fault]) -> str:
    return ", ".join(f"{check_title(fault.check)} ({fault.items:,})" for fault in faults)


def _flips(report: Report) -> Iterator[Block]:
    for way in sorted({flip.way for flip in report.flips}):
        ids = list(dict.fromkeys(shortened(flip.id, 30) for flip in report.flips if flip.way == way))
        yield Paragraph(f"Flipped from {way}: {counted(len(ids), 'item')} ({joined(ids, _FLIPS_NAMED)}).")


def _variants(report: Report) -> Iterator[Block]:
    """The pooled result beside the same under the other scores, and without cue-only pairs."""
    numbers, paired = numbers_for(report), any(effect.after for effect in report.pooled)
    headers = ["before to after", "change [95% CI]", "remaining"] if paired else ["score [95% CI]"]
    table = Table(["", *headers], "l" + "r" * len(headers))
    in_use = f"{report.score} (in use)" if report.score else "all kept"

    def cells(figures: Effect | Variant) -> list[str]:
        change = numbers.interval(figures.change, signed=True)
        if paired:
            return [numbers.move(figures), change, remaining_share(figures)]
        return [numbers.interval(figures.before)]

    for effect in report.pooled:
        variants: dict[str, Effect | Variant] = {in_use: effect}
        variants |= {"without cue-only": effect.without_cue_only} if effect.without_cue_only else {}
        variants.update(effect.other_scores.items())
        for name, figures in variants.items() if effect.n and len(variants) > 1 else ():
            table.add(name, *cells(figures), under=task_name(effect.question, effect.answers))
    yield table
    if table.rows and report.score:
        yield Note(
            "Preference takes the likeliest answer over both orders, choice takes it in each order, and "
            "probability is the mean probability of the experimental side. These intervals are not "
            "corrected for multiple tests."
        )


def _recall(report: Report) -> Table:
    sides = ["before", "after"] if any(effect.after for effect in report.pooled) else ["recall"]
    table, numbers = Table(["class", "items", *sides], "lr" + "r" * len(sides)), numbers_for(report)
    for effect in report.pooled:
        for recall in effect.recall:
            scores = map(numbers.value, (recall.before, recall.after)[: len(sides)])
            table.add(recall.label, recall.n, *scores, under=task_name(effect.question, effect.answers))
    return table
