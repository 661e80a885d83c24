"""Options that several commands share. Defaults live in the settings, so an option not given is left out."""

from collections.abc import Callable
from typing import Any

import click
from click import option

from ablate.stats.margins import MARGIN, RELATIVE_MARGIN
from ablate.stats.results import DEFAULT_SCORE, SCORES

_COLUMN = "column_"


def _together[F: Callable[..., Any]](*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for add in reversed(options):
            command = add(command)
        return command

    return decorate


def _column[F: Callable[..., Any]](flag: str, key: str, help: str, **extra: Any) -> Callable[[F], F]:
    return option(flag, _COLUMN + key, **{"metavar": "COLUMN", **extra}, help=help)


def _names(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in value for value in values):
        raise click.BadParameter("write LABEL=NAME, such as 0=negative")
    return dict(value.split("=", 1) for value in values)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user gave, as the API's keyword arguments."""
    context = click.get_current_context()
    values = {
        key: value
        for key, value in options.items()
        if context.get_parameter_source(key) is not click.core.ParameterSource.DEFAULT
    }
    columns = {key.removeprefix(_COLUMN): values.pop(key) for key in list(values) if key.startswith(_COLUMN)}
    return values | ({"columns": columns} if columns else {})


as_json = option("--json", "as_json", is_flag=True, help="Print only JSON.")
shown = _together(as_json, option("--full", is_flag=True, help="Show every cell, and what moved most."))

items = _together(
    option(
        "--no-header",
        _COLUMN + "no_header",
        is_flag=True,
        help="The columns have no names: call them 1, 2...",
    ),
    _column("--id", "id", "The items' ids. [default: id, or row numbers]"),
    _column("--control", "control", "A pair's control text."),
    _column("--experimental", "experimental", "A pair's experimental text: the side that should be chosen."),
    _column("--context", "context", "Shown to the judge with a pair, and never rewritten."),
    _column("--text-column", "text", "A text of items that are not pairs. Repeatable.", multiple=True),
    _column("--ablate", "ablate", "Rewrite only this text column, or `choices`. Repeatable.", multiple=True),
    _column("--label", "label", "The gold label."),
    _column("--choices", "choices", "An answer choice, or a list of them. Repeatable.", multiple=True),
    _column(
        "--label-as",
        "label_as",
        "How a label names its choice, if that is in doubt.",
        type=click.Choice(["text", "letter", "from-0", "from-1"]),
        metavar=None,
    ),
    _column("--cluster", "cluster", "Items that share this are not independent. [default: template]"),
    _column("--group", "group", "Splits the report. [default: illusion or group]"),
    _column("--pair-by", "pair_by", "Joins pairs that are stored one side a row."),
    _column("--side", "side", "With --pair-by: tells the sides apart."),
    _column(
        "--experimental-side", "experimental_side", "The experimental side's value there.", metavar="VALUE"
    ),
    option("--sample", type=int, metavar="N", help="Use a random N items."),
    option("--seed", type=int, metavar="N", help="The sample's seed. [default: 0]"),
)

cues = _together(
    option(
        "--cues",
        multiple=True,
        metavar="CATEGORY",
        help="Only these, such as temporal, intensity.degree, negation, hedge, gender.",
    ),
    option(
        "--lexicon", multiple=True, metavar="FILE", help="Add a lexicon: TOML or a word list. Repeatable."
    ),
    option(
        "--no-default-lexicon", "default_lexicon", flag_value=False, default=True, help="Use only --lexicon."
    ),
    option("--protect", multiple=True, metavar="PHRASE", help="Never flag or remove this. Repeatable."),
    option("--spacy", metavar="FOLDER", help="A spaCy English pipeline: its folder or package."),
)

checks = _together(
    option("--checks", metavar="FILE", help="A check profile in place of the default."),
    option("--verifier", metavar="MODEL", help="The LLM that reads each rewrite. [default: the rewriter's]"),
)

llm_only = option("--llm-only", is_flag=True, help="Send every cue to the LLM; use no rules.")

rewriting = _together(
    cues,
    checks,
    option("--rewriter", metavar="MODEL", help="hf:NAME, openai:NAME[@URL] or rules. [default: SmolLM3-3B]"),
    llm_only,
    option("--rounds", type=int, metavar="N", help="The LLM's tries at one sentence. [default: 3]"),
    option("--placebo", is_flag=True, help="Add an arm that rewords but keeps the cues."),
    option("--by-category", is_flag=True, help="Add an arm for each category of cue."),
    option("--ratings", multiple=True, metavar="FILE", help="Apply a review sheet's vetoes and corrections."),
)

task = option(
    "--task",
    type=click.Choice(["choice", "label", "likelihood"]),
    help="How items are judged. [default: choice for pairs, else label]",
)

comparing = _together(
    option(
        "--score",
        type=click.Choice(SCORES),
        help=f"How a pair's two orders make one score. [default: {DEFAULT_SCORE}]",
    ),
    option("--by", multiple=True, metavar="COLUMN", help="Also split the effects by this. Repeatable."),
    option("--margin", type=float, help=f"The largest change that counts as none. [default: {MARGIN}]"),
    option(
        "--relative-margin",
        type=float,
        help=f"The same, as a share of the effect. [default: {RELATIVE_MARGIN}]",
    ),
)

judging = _together(
    option(
        "--judge",
        multiple=True,
        metavar="MODEL",
        help="hf:NAME or openai:NAME[@URL]. Repeatable. [default: SmolLM2-1.7B]",
    ),
    option("--question", multiple=True, metavar="TEXT", help="What the judge is asked. Repeatable."),
    option("--answers", metavar="2|4|2,4", help="4 adds 'the same' and 'cannot tell'. [default: 2]"),
    option("--repeats", type=int, metavar="N", help="Ask each question N times, for judges that sample."),
    option(
        "--label-name",
        "label_names",
        multiple=True,
        metavar="LABEL=NAME",
        callback=_names,
        help="What judges call a label. Repeatable.",
    ),
    comparing,
)

study = _together(
    click.argument("file"),
    option("--out", metavar="DIR", help="The run's folder."),
    items,
    task,
    option("--prompts", metavar="FILE", help="Replace prompts with this file's."),
    option("--dry-run", is_flag=True, help="Show calls, tokens and price; ask no model."),
    option("--concurrency", type=int, metavar="N", help="Hosted requests at once. [default: 16]"),
    option("--max-cost", type=float, metavar="USD", help="Stop before spending more."),
    option("--batch", is_flag=True, help="Use the provider's batch API."),
    shown,
)
