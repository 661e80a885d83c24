"""How a run was made: as a paragraph for a paper, and as a one-line signature."""

from collections.abc import Iterator

from ablate.models.settings import Spending
from ablate.reporting.dissent import rifts
from ablate.reporting.finding import Finding
from ablate.reporting.meanings import (
    SCORE_MEANINGS,
    check_title,
    marks_in_words,
    review_in_words,
    verdict_meanings,
)
from ablate.reporting.model import Allowance, Funnel, Report
from ablate.reporting.numerals import counted, percent
from ablate.reporting.placebo_claims import FEWEST_FLIPS
from ablate.reporting.wording import joined, judge_names, score_name, short_names
from ablate.run_info import RunInfo, digest
from ablate.stats.intervals import UNSEEN_SPREAD
from ablate.stats.results import CHANGES, FEWEST_PLACEBO_ITEMS, LOSSES, PLACEBO
from ablate.version import __version__

_HASH_LENGTH = 8
_READINGS = {"probabilities": "the judge's probabilities", "text": "the text of the reply"}


def signature(report: Report) -> str:
    """Two runs with the same signature had the same input, lexicon, checks, prompts, models and settings."""
    run = report.run
    parts: dict[str, object] = {"cue-ablate": run.version if run else __version__}
    if run and report.funnel:
        [rewriter] = short_names([_rewriter(run) or "rules"]).values()
        parts["rewriter"] = rewriter + "+llm-only" * bool(run.settings.get("llm_only"))
        parts["cues"] = ",".join(run.settings.get("cues", ()))
        parts["lexicon"] = run.hashes.get("lexicon", "")[:_HASH_LENGTH]
    if run:
        names = list(judge_names(report).values())
        parts |= {"judges": len(names)} if len(names) > 1 else {"judge": "".join(names)}
    parts["score"] = report.score
    if report.margin is not None:
        parts["margins"] = f"{report.margin:g},{report.relative_margin:g}"
    if run:
        settings = {name: value for name, value in run.settings.items() if name not in Spending.model_fields}
        parts["study"] = digest([run.hashes, settings])[:_HASH_LENGTH]
    return " ".join(f"{name}:{value}" for name, value in parts.items() if value)


def methods(report: Report) -> str:
    run = report.run
    sentences = [f"We analysed the scores of single items with cue-ablate {__version__}."]
    if run:
        source = f"{counted(run.items, 'item')} of {run.source}"
        if run.settings.get("sample"):
            source += f", a random sample (seed {run.settings.get('seed', 0)})"
        sentences = [f"We ran cue-ablate {run.version} on {source}.", *_rewriting(report, run)]
    if report.effects:
        sentences += _judging(report, run) if run else []
        sentences += [*_scoring(report), *_statistics(report), *_verdicts(report)]
    if report.review:
        sentences += review_in_words(report.review)
    if run and not run.complete:
        sentences.append("The run was incomplete: some requests to a model failed.")
    return " ".join(sentences)


def _rewriter(run: RunInfo) -> str | None:
    return next((_public(model.name) for model in run.models if "rewriter" in model.roles), None)


def _rewriting(report: Report, run: RunInfo) -> Iterator[str]:
    if not (main := report.main_funnel):
        return
    yield from _finding_cues(main, run)
    if main.eligible:
        yield from (_writers(run), _checking(main, run))
    for funnel in (funnel for funnel in report.funnel if funnel is not main):
        aim = f"A further arm removed only {funnel.arm} cues"
        if funnel.arm == PLACEBO:
            aim = "A placebo arm reworded items but kept their cues"
        yield f"{aim}; {funnel.kept:,} of {counted(funnel.eligible, 'item')} were kept."
        if funnel.arm == PLACEBO and funnel.words_changed and main.words_changed:
            yield (
                f"It removed or added {funnel.words_changed:.1f} words per item, against "
                f"{main.words_changed:.1f} in the ablation."
            )


def _finding_cues(funnel: Funnel, run: RunInfo) -> Iterator[str]:
    settings = run.settings
    lexicons = [name if "." in name else f"the {name} lexicon" for name in run.lexicon_names]
    kinds = list(settings.get("cues") or dict.fromkeys(category.split(".")[0] for category in funnel.cues))
    yield (
        f"Cues{f' ({joined(kinds)})' if kinds else ''} were found with {joined(lexicons)} and a spaCy parse; "
        f"{counted(funnel.eligible, 'item')} held at least one."
    )
    if run.fields:
        yield f"Only the field{'s' * (len(run.fields) > 1)} {_quoted(*run.fields)} could be rewritten."
    if protected := settings.get("protect"):
        yield f"These were protected from removal: {_quoted(*protected)}."


def _writers(run: RunInfo) -> str:
    model, rounds = _rewriter(run), run.settings.get("rounds")
    tries = f", with at most {counted(rounds, 'attempt')} each" if rounds else ""
    rules = "rules that drop the cue, give its plain form or reword the phrase around it"
    writers = f"{rules}, and where those failed by {model}{tries}" if model else rules
    if model and run.settings.get("llm_only"):
        writers = f"{model}{tries}"
    return f"Sentences with a cue were rewritten by {writers}."


def _checking(funnel: Funnel, run: RunInfo) -> str:
    models = [model.name for model in run.models if "check" in model.roles]
    faults = f"for {joined([check_title(name) for name in funnel.checks])}" if funnel.checks else ""
    detail = "; ".join(filter(None, [faults, f"using {joined(models)}" if models else ""]))
    fates = [f"{funnel.kept:,} were kept", f"{funnel.rejected:,} rejected"]
    if funnel.needs_cue:
        fates.append(f"{funnel.needs_cue:,} left out because the gold answer was judged to rest on a cue")
    if funnel.errors:
        fates.append(f"{funnel.errors:,} lost to errors")
    sentence = (
        f"A rewrite had to pass every automatic check of the {run.settings.get('checks', 'default')} profile"
        f"{f' ({detail})' if detail else ''}. Of the items with cues, {joined(fates)}."
    )
    if run.marks:
        sentence += f" {marks_in_words(run.marks, _public(run.marks.verifier))}"
    elif funnel.readers == {} and funnel.kept:
        sentence += " No model read the rewrites to verify them."
    if run.gold_marks or run.task == "label":
        sentence += f" {run.gold_check_in_words(_public)}"
    if run.settings.get("ratings"):
        sentence += " Those counts include raters' vetoes and corrections."
    if funnel.cue_only:
        sentence += f" In {funnel.cue_only:,} of those kept the two sides became the same; these score 0.5."
    return sentence


def _judging(report: Report, run: RunInfo) -> Iterator[str]:
    names = [_public(name) for name in report.judges]
    who = f"The judge was {names[0]}" if len(names) == 1 else f"The {len(names)} judges were {joined(names)}"
    yield f"{who}."
    if metric := run.settings.get("metric"):
        harness = run.settings.get("harness") or "our own evaluation"
        yield f"Each item's score is {_quoted(metric)} from {harness}."
    if context := run.settings.get("columns", {}).get("context"):
        yield f"The field {_quoted(context)} went with each pair, and was never rewritten."
    asked = list(dict.fromkeys(effect.question or "" for effect in report.effects))
    questions = f"its illusion's question from each perspective ({joined(asked)})"
    if all(name in run.questions for name in asked):
        questions = f"the question{'s' * (len(asked) > 1)} {_quoted(*map(run.questions.__getitem__, asked))}"
    formats = joined([f"{n}-way" for n in sorted({e.answers for e in report.effects if e.answers})])
    if run.task == "choice":
        yield f"Each pair was shown in both orders, with {questions}, and had {formats} answers."
    if run.task != "likelihood":
        used = dict.fromkeys(method for own in report.reading.values() for method in own)
        if readings := [_READINGS[method] for method in used if method in _READINGS]:
            yield f"Answers were read from {' or, for some judges, '.join(readings)}."
    if (repeats := run.settings.get("repeats", 1)) > 1:
        yield f"Each question was asked {repeats} times."


def _scoring(report: Report) -> Iterator[str]:
    effects = report.pooled
    name = score_name(report, effects[0])
    if report.is_accuracy(effects[0]):
        balanced = ", the mean of the classes' recalls" if effects[0].classes else ""
        scored = "Scores were taken as 1 for a right answer and 0 for a wrong one"
        if report.run:
            scored = "Answers were scored against the gold label"
        yield f"{scored}, and summed up as {name}{balanced}."
    elif report.run and report.run.task == "likelihood":
        yield "A pair scored 1 if the experimental text was the more probable, 0.5 for a tie, and else 0."
    elif report.score:
        yield f"{SCORE_MEANINGS[report.score]}."
        if any(effect.answers == 4 for effect in effects):
            yield "In 4-way answers, one that chose neither passage was worth 0.5."
        clauses = [clause for effect in effects if (clause := Finding(report, effect).depends_on_measure)]
        if clauses:
            yield f"The result {clauses[0]}{' for one question' * (len(effects) > 1)}."
    else:
        yield "The scores, from 0 to 1, were used as they were given."
    chances = joined(list(dict.fromkeys(f"{effect.chance:.3g}" for effect in effects)))
    yield f"The effect is the mean score minus chance ({chances})."


def _statistics(report: Report) -> Iterator[str]:
    effects = report.in_main_arm
    if sizes := sorted({effect.n for effect in report.pooled if effect.after}):
        items = f"{sizes[0]:,} to " * (len(sizes) > 1) + counted(sizes[-1], "item")
        yield f"The scores before and after ablation are from the same {items}, and are paired by item."
        yield "The results concern the cues that were taken out; others may remain in the texts."
    if len(report.judges) > 1:
        yield "Pooled results average each item over the judges, and make no claim about other judges."
    if unscored := sum(row.unscored for row in report.unscored):
        yield f"Unscored answers ({unscored:,}) were left out, with the items that they left incomplete."
    clusters = counted(max(effect.clusters for effect in effects), "cluster")
    clustered = any(effect.clusters < effect.n for effect in effects)
    over = f"over {clusters} of items" if clustered else "with each item as its own cluster"
    yield f"Intervals are 95% and cluster-robust (CR2, with Satterthwaite degrees of freedom), {over}."
    rows = [*report.effects, *(effect for split in report.splits for effect in split.effects)]
    tests = [test for e in rows for test in (e.before, e.after, e.change, e.placebo) if test]
    if any(test.se_assumed for test in tests):
        yield (
            f"Where n scores showed no spread, the standard error was set to {UNSEEN_SPREAD:g}/n (about the "
            f"rule of three){', which takes them to be independent' * clustered}."
        )
    if any(effect.remaining for effect in effects):
        yield (
            "The share of the effect that remains is the effect after ablation divided by the effect "
            "before it, with a Fieller interval."
        )
    corrected = any(test.p != test.q for test in tests)
    ending = f", after correcting the tests, but not the intervals, by {report.family}" if corrected else "."
    yield f"A quantity “differs” where its two-sided p-value is below 0.05{ending}"


def _verdicts(report: Report) -> Iterator[str]:
    effects = report.in_main_arm
    if meanings := [f"“{name}” where {text}" for name, text in verdict_meanings(report, report.effects)]:
        yield f"A result is called {'; '.join(meanings)}."
    if report.faulty and any(rifts(report, effect) for effect in report.pooled):
        yield (
            "We say that a result depends on the judge or group where two of them lie on opposite sides of "
            f"chance before ablation, with neither shown to be within {report.margin:g} of it; where the "
            "verdicts show one to fall and another to rise; or where one changed, another has a different "
            f"verdict, and the gap between their changes exceeds {report.margin:g} and passes a t-test that "
            "takes them as independent, Bonferroni-corrected for all pairs."
        )
    if any(e.verdict in ("unchanged", "removed", "no_effect") or e.within_margin for e in report.effects):
        yield "That a quantity is within a margin was shown by two one-sided tests at 5%."
    if report.faulty and any(effect.remaining for effect in effects):
        yield (
            "Since a faulty rewrite can keep a cue, we say that some effect is left only where the lower "
            f"bound of what remains exceeds {_allowed(report.faulty, 'hold a fault')}. This takes faulty "
            "items to have a typical effect."
        )
    if report.lost_gold and any(effect.verdict in LOSSES for effect in effects):
        yield (
            "We rule out lost gold answers as the whole cause of a fall in accuracy only where the low end "
            f"of the fall's interval exceeds {_allowed(report.lost_gold, 'have lost their gold answer')}."
        )
    if any(e.verdict in CHANGES and not e.placebo for e in report.pooled):
        yield "Without a placebo to compare with, rewording as such is not ruled out as a cause of a change."
    if any(effect.specificity for effect in effects):
        yield (
            "On the items that have both a placebo and an ablation, a change is called specific to the cues "
            "where it differs from the placebo's and goes further; not specific where the placebo also "
            f"moved the score and one-sided tests put any excess below both {report.margin:g} and "
            f"{report.relative_margin:.0%} of the original effect; and undetermined otherwise, or with "
            f"fewer than {FEWEST_PLACEBO_ITEMS} such items. We do not call it specific where a smaller edit "
            "by the placebo, cue-only pairs or lost gold answers could account for the difference, or "
            f"where it comes to fewer than {FEWEST_FLIPS} flipped items. We give no contrast for an average "
            "of changes in opposite directions."
        )


def _allowed(allowance: Allowance, fault: str) -> str:
    share = f"{percent(allowance.share)}, the share of items that may {fault}"
    if allowance.assumed_rate is None:
        return f"{share} by the upper bound of our review"
    if allowance.assumed_rate != allowance.share:
        share += f" if {percent(allowance.assumed_rate)} of sentences do"
    return f"{share}, which we assumed and did not measure"


def _public(model: str) -> str:
    """A server's address has no place in a paper."""
    return model.partition("@")[0] if model.startswith("openai:") else model


def _quoted(*texts: str) -> str:
    return joined([f"“{text}”" for text in texts])
