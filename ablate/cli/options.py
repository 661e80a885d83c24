"""Options that several commands share. Defaults live in the settings, so an option not given is left out."""

from collections.abc import Callable, Sequence
from typing import Any

import click

from ablate.stats.results import DEFAULT_SCORE, SCORES, Margins

_COLUMN = "column_"
type _Command = Callable[..., Any]


def switch[F: _Command](flag: str, help: str, *name: str) -> Callable[[F], F]:
    return click.option(flag, *name, is_flag=True, help=help)


def one[F: _Command](flag: str, metavar: str, help: str, *name: str, **extra: Any) -> Callable[[F], F]:
    return click.option(flag, *name, metavar=metavar, help=help, **extra)


def many[F: _Command](flag: str, metavar: str, help: str, *name: str, **extra: Any) -> Callable[[F], F]:
    return one(flag, metavar, f"{help} Repeatable.", *name, multiple=True, **extra)


def _share[F: _Command](flag: str, default: float, help: str) -> Callable[[F], F]:
    return click.option(flag, type=float, help=f"{help} [default: {default}]")


def _choice[F: _Command](flag: str, choices: Sequence[str], help: str, *name: str) -> Callable[[F], F]:
    return click.option(flag, *name, type=click.Choice(choices), help=help)


def _column[F: _Command](flag: str, help: str, metavar: str = "COLUMN") -> Callable[[F], F]:
    return one(flag, metavar, help, _COLUMN + flag.removeprefix("--").replace("-", "_"))


def _together[F: _Command](*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for add in reversed(options):
            command = add(command)
        return command

    return decorate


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


_LABEL_FORMS = ("text", "letter", "from-0", "from-1")
_TASKS = ("choice", "label", "likelihood")

folder = click.argument("folder", metavar="DIR")
as_json = switch("--json", "Print only JSON.", "as_json")
shown = _together(as_json, switch("--full", "Show every cell, and what moved most."))
seed = one("--seed", "N", "The sample's seed. [default: 0]", type=int)
llm_only = switch("--llm-only", "Send every cue to the LLM; use no rules.")

items = _together(
    switch("--no-header", "The columns have no names: call them 1, 2...", _COLUMN + "no_header"),
    _column("--id", "The items' ids. [default: id, or row numbers]"),
    _column("--control", "A pair's control text."),
    _column("--experimental", "A pair's experimental text: the side that should be chosen."),
    _column("--context", "Shown to the judge with a pair, and never rewritten."),
    many("--text-column", "COLUMN", "A text of items that are not pairs.", _COLUMN + "text"),
    many("--ablate", "COLUMN", "Rewrite only this text column, or `choices`.", _COLUMN + "ablate"),
    _column("--label", "The gold label."),
    many("--choices", "COLUMN", "An answer choice, or a list of them.", _COLUMN + "choices"),
    _choice("--label-as", _LABEL_FORMS, "How a label names its choice, if in doubt.", _COLUMN + "label_as"),
    _column("--cluster", "Items that share this are not independent. [default: template]"),
    _column("--group", "Splits the report. [default: illusion or group]"),
    _column("--pair-by", "Joins pairs that are stored one side a row."),
    _column("--side", "With --pair-by: tells the sides apart."),
    _column("--experimental-side", "The experimental side's value there.", "VALUE"),
    one("--sample", "N", "Use a random N items.", type=int),
    seed,
)

cues = _together(
    many("--cues", "CATEGORY", "Only these, such as intensity.degree, negation, hedge, certainty, gender."),
    many("--lexicon", "FILE", "Add a lexicon: TOML or a word list."),
    click.option(
        "--no-default-lexicon", "default_lexicon", flag_value=False, default=True, help="Use only --lexicon."
    ),
    many("--protect", "PHRASE", "Never flag or remove this."),
    one("--spacy", "FOLDER", "A spaCy English pipeline: its folder or package."),
)

checks = _together(
    one("--checks", "FILE", "A check profile in place of the default."),
    one("--verifier", "MODEL", "The LLM that reads each rewrite. [default: the rewriter's]"),
)

rewriting = _together(
    cues,
    checks,
    one("--rewriter", "MODEL", "hf:NAME, openai:NAME[@URL] or rules. [default: SmolLM3-3B]"),
    llm_only,
    one("--rounds", "N", "The LLM's tries at one sentence. [default: 3]", type=int),
    switch("--placebo", "Add an arm that rewords but keeps the cues."),
    switch("--by-category", "Add an arm for each category of cue."),
    many("--ratings", "FILE", "Apply a review sheet's vetoes and corrections."),
)

comparing = _together(
    _choice("--score", SCORES, f"How a pair's two orders make one score. [default: {DEFAULT_SCORE}]"),
    many("--by", "COLUMN", "Also split the effects by this."),
    _share("--margin", Margins.absolute, "The largest change that counts as none."),
    _share("--relative-margin", Margins.relative, "The same, as a share of the effect."),
)

judging = _together(
    many("--judge", "MODEL", "hf:NAME or openai:NAME[@URL]. [default: SmolLM2-1.7B]"),
    many("--question", "TEXT", "What the judge is asked."),
    one("--answers", "2|4|2,4", "4 adds 'the same' and 'cannot tell'. [default: 2]"),
    one("--repeats", "N", "Ask each question N times, for judges that sample.", type=int),
    many("--label-name", "LABEL=NAME", "What judges call a label.", "label_names", callback=_names),
    comparing,
)

study = _together(
    click.argument("file"),
    one("--out", "DIR", "The run's folder."),
    items,
    _choice("--task", _TASKS, "How items are judged. [default: choice for pairs, else label]"),
    one("--prompts", "FILE", "Replace prompts with this file's."),
    switch("--dry-run", "Show calls, tokens and price; ask no model."),
    one("--concurrency", "N", "Hosted requests at once. [default: 16]", type=int),
    one("--max-cost", "USD", "Stop before spending more.", type=float),
    switch("--batch", "Use the provider's batch API."),
    shown,
)
