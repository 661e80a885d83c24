"""Terminal views of what is not a report: give-away words, flags, checked rows, dry runs and counts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Column, Table
from rich.text import Text

from ablate.cues.finder import protected_spans
from ablate.reporting.meanings import check_title
from ablate.reporting.safe_text import visible
lazy from ablate.api.discovery import Discovery
lazy from ablate.api.texts import Checked, Flagged, Flags
lazy from ablate.scenarios.generate import Benchmark
lazy from ablate.study.dry_run import DryRun

_TEXTS_SHOWN = 20
_NEAR_MISSES_SHOWN = 5


def discovered(found: Discovery, *, full: bool) -> Iterator[RenderableType]:
    significant = found.significant
    tested = f"{len(found):,} words and phrases tested in {found.items:,} items"
    if significant:
        yield Text(f"{len(significant):,} of the {tested} give the answer away (q < 0.05).", style="bold")
    else:
        yield Text(f"Nothing is significant among the {tested}.", style="bold")
    if shown := (significant if full else significant[:_TEXTS_SHOWN]) or found[:_NEAR_MISSES_SHOWN]:
        if len(shown) != len(significant):
            yield "--full shows them all." if significant else "These came closest, and may well be chance:"
        rows = (
            (w.cue, w.label, w.n, f"{w.share:.1%}", f"{w.chance:.0%}", f"{w.q:.1g}", _near(w.cue, w.example))
            for w in shown
        )
        yield _table(("cue", "label", "n", "share", "chance", "q", "example"), rows)
    yield words_alone(found)


def _near(cue: str, text: str) -> str:
    text = " ".join(text.split())
    start = max(min(protected_spans(text, [cue]), default=(0, 0))[0] - 20, 0)
    end = start + len(cue) + 40
    return "..." * bool(start) + text[start:end] + "..." * (end < len(text))


def words_alone(found: Discovery) -> str:
    if not (score := found.score):
        return "A bag-of-words model was not scored, since the items are all of one cluster."
    accuracy = f"{score.accuracy:.1%} right"
    if found.score_before:
        accuracy = f"{found.score_before.accuracy:.1%} right before ablation and {score.accuracy:.1%} after"
    return (
        f"A bag-of-words model gets {accuracy}, where guessing gets {score.baseline:.1%} "
        f"(cross-validated on {score.n:,} items)."
    )


def flags(flagged: Flags, *, full: bool) -> Iterator[RenderableType]:
    with_cues = [text for text in flagged if text.cues]
    yield from map(_highlighted, with_cues if full else with_cues[:_TEXTS_SHOWN])
    if not full and len(with_cues) > _TEXTS_SHOWN:
        yield f"... and {len(with_cues) - _TEXTS_SHOWN:,} more texts with cues; --full shows them all."
    yield Text(f"\nCues are in {len(with_cues):,} of {len(flagged):,} texts.", style="bold")
    if not with_cues:
        return
    rows = ((c.category, c.cues, c.texts, ", ".join(dict(c.commonest))) for c in flagged.categories)
    yield _table(("category", "cues", "texts", "commonest"), rows)
    if balance := flagged.balance:
        overall = balance[-1]
        yield Text(
            f"Counting cues alone picks the experimental side {overall.picks_experimental:.0%} of the time "
            f"({overall.pairs:,} pairs; a tie counts half).",
            style="bold",
        )
        yield _table(
            ("category", "cues in\ncontrol", "cues in\nexperimental", "pairs\ntied", "picks\nexperimental"),
            ((b.category, b.control, b.experimental, b.ties, f"{b.picks_experimental:.0%}") for b in balance),
        )


def _highlighted(flagged: Flagged) -> Text:
    """The brackets keep cues visible without colour."""
    line = Text.assemble((visible(f"{flagged.id} {flagged.field}: "), "dim"))
    position = 0
    for cue in flagged.cues:
        line.append(visible(flagged.text[position : cue.start]))
        line.append(f"[{visible(cue.text)}]", "bold cyan")
        position = cue.end
    return line.append(visible(flagged.text[position:]))


def checked(rows: Sequence[Checked]) -> Iterator[RenderableType]:
    failures = [
        (row.id, c.name, "not run" if c.value is None else f"{c.value:.2g}", f"{c.threshold:g}", c.reason)
        for row in rows
        for c in row.checks
        if not c.passed
    ]
    if failures:
        yield _table(("id", "failed", "value", "threshold", "reason"), failures)
    passed = sum(row.passed for row in rows)
    yield Text(f"{passed:,} of {len(rows):,} rewrites pass every check.", style="bold")
    if counts := Counter(name for _, name, *_ in failures).most_common():
        yield visible("Failed: " + ", ".join(f"{name} {n:,} ({check_title(name)})" for name, n in counts))


def dry_run(planned: DryRun) -> Iterator[RenderableType]:
    roles = {id(planned.rewriter): "rewriter", id(planned.verifier): "verifier"}
    rows = []
    for e in planned.estimates:
        role, price = roles.get(id(e), "judge"), "unknown" if e.cost is None else f"${e.cost:,.4f}"
        rows.append((e.model, role, e.calls, e.cached, e.input_tokens, e.output_tokens, price))
    yield _table(("model", "as", "calls", "cached", "tokens in", "tokens out", "price"), rows)


def generated(benchmark: Benchmark) -> Iterator[RenderableType]:
    rows = [(c.illusion, c.length, c.before, c.after, f"{c.after / c.before:.0%}") for c in benchmark.counts]
    if rows:
        yield _table(("illusion", "length", "generated", "not near-duplicates", "kept"), rows)


def _table(headers: Sequence[str], rows: Iterable[Sequence[str | int]]) -> Table:
    columns = (Column(header, overflow="fold") for header in headers)
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in rows:
        cells = (Text(f"{c:,}", justify="right") if isinstance(c, int) else Text(visible(c)) for c in row)
        table.add_row(*cells)
    return table
