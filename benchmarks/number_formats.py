"""How far bf16 and int8 move a local judge's scores from fp32, on the paper's protocol.

Usage: python benchmarks/number_formats.py [--model NAME] [--pairs N] [--formats bf16 int8].
On a processor without bf16, its products are imitated in fp32, with inputs and outputs rounded.
"""

import argparse
from contextlib import nullcontext
from typing import Any

import numpy as np
import torch
from judging_speed import trials
from torch.overrides import TorchFunctionMode

from ablate.models.local.hardware import has_bf16
from ablate.models.pool import open_local
from ablate.models.settings import ModelSettings
from ablate.progress import SILENT


class ImitatedBf16(TorchFunctionMode):
    def __torch_function__(self, function: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if function is not torch.nn.functional.linear or args[1].dtype != torch.bfloat16:
            return function(*args, **(kwargs or {}))
        with torch.autocast("cpu", enabled=False):
            return function(*(each if each is None else each.bfloat16().float() for each in args)).bfloat16()


def scores_in(precision: str, name: str, pairs: int) -> np.ndarray:
    """By pair, order, and question with answer format."""
    task, asked = trials(pairs)
    backend: Any = open_local(
        ModelSettings.parse({"model": f"hf:{name}", "precision": precision}, ""), SILENT
    )
    with ImitatedBf16() if precision == "bf16" and not has_bf16() else nullcontext():
        answers = dict(backend.choose([query.requests[0] for _, query in asked]))
    scores = [task.read(query, [answers[index]])["score"] for index, (_, query) in enumerate(asked)]
    return np.reshape(scores, (pairs, 2, -1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--formats", nargs="+", default=["bf16", "int8"])
    options = parser.parse_args()
    exact = scores_in("fp32", options.model, options.pairs)
    leanings = exact.mean(1) - 0.5
    print(f"{options.model}, {options.pairs} pairs; median leaning in fp32: {np.median(abs(leanings)):.4f}")
    for precision in options.formats:
        rough = scores_in(precision, options.model, options.pairs)
        moved, flipped = rough - exact, np.sign(rough.mean(1) - 0.5) - np.sign(leanings)
        print(
            f"{precision}: largest move of a trial {abs(moved).max():.4f}, "
            f"of a pair {abs(moved.mean(1)).max():.4f}, "
            f"of a pooled mean probability {abs(moved.mean((0, 1))).max():.4f}; "
            f"{np.count_nonzero(flipped)} of {flipped.size} leanings flip, "
            f"which moves a pooled leaning by up to {abs(flipped.mean(0) / 2).max():.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
