"""The data card that goes with an ablated test set."""

import re
from collections.abc import Mapping, Sequence

from ablate.run_info import RunInfo

_STATUSES = {
    "ablated": "rewritten, and passed the checks",
    "cue_only": "the sides of the pair are the same once the cues are gone",
    "no_cues": "nothing to remove",
    "needs_cue": "the gold answer was judged to rest on a cue",
    "rejected": "no rewrite passed",
    "error": "the rewriter or a check failed to answer",
}


def data_card(
    info: RunInfo, counts: Mapping[str, Mapping[str, int]], authors: Mapping[str, int], *, labelled: bool
) -> str:
    """`counts` is arm -> status -> items, and `authors` counts the sentences of the ablated set."""
    made = [("source", _code(info.source)), ("items read", f"{info.items:,}")]
    made += [(f"set aside ({reason})", f"{count:,}") for reason, count in info.set_aside.items()]
    made.append(("lexicon", _code(info.lexicon_names)))
    if info.fields:
        made.append(("fields rewritten", _code(info.fields)))
    made += [
        (name, _code(info.settings[name]))
        for name in ("cues", "protect", "checks", "sample", "seed")
        if info.settings.get(name) not in (None, "", [], ())
    ]
    made += [(f"sentences rewritten by {_code(author)}", f"{count:,}") for author, count in authors.items()]
    made += [(f"model ({', '.join(model.roles)})", _code(model.name)) for model in info.models]
    made += [(f"SHA-256 of the {name}", _code(digest)) for name, digest in info.hashes.items()]
    tally = [
        (f"`{status}`", *(f"{arm.get(status, 0):,}" for arm in counts.values()), meaning)
        for status, meaning in _STATUSES.items()
    ]
    cautions = [
        "The rewrites were written by rules or by a model, unless `items.jsonl` gives `review` as their "
        "author. They passed automatic checks, which miss faults; `cue-ablate review` measures how many.",
        labelled
        and f"Labels are copied from the source. {info.gold_check_in_words(_code)} "
        "`cue-ablate review` asks people whether they still hold.",
        "The items that survive are no random sample of the source. Compare them with the matching originals "
        "in this folder, not with the whole source.",
        any(arm.get("cue_only") for arm in counts.values())
        and "`cue_only` pairs are not in the test set, since neither side is right. The cues carried their "
        "whole effect: count each at chance, or the effect will seem to survive better than it does.",
        "Columns that were derived from the texts, such as tokens or a parse, are copied from the source and "
        "still describe the originals. Derive them again before you use them.",
        "The source's licence and credit apply to this copy, and the rewriting model's terms may too. Check "
        "both before you share it.",
    ]
    sections = [
        f"# Ablated copy of {_code(info.source)}",
        f"Made with cue-ablate {info.version}, which rewrites a test set without its give-away words.",
        "## How it was made",
        _table(("what", "value"), made),
        "## Items",
        _table(("status", *map(_code, counts), "meaning"), tally),
        "The test set holds the `ablated` items. `items.jsonl` has every item, with its reasons.",
        "## Before you use it",
        "\n".join(f"- {caution}" for caution in cautions if caution),
    ]
    return "\n\n".join(sections) + "\n"


def _code(value: object) -> str:
    """Users' text, or a list of it, as a code span, in which Markdown and HTML mean nothing."""
    text = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{' '.join(text.split())}{padding}{fence}"


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
