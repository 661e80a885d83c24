"""How far bf16 and int8 move a local model's scores and rewrites from fp32.

Usage: python benchmarks/number_formats.py [--model NAME] [--pairs N] [--sentences N] [--formats bf16 int8].
On a processor without bf16, its rounding is imitated around fp32 products.
"""

import argparse
import random
from typing import Any

import torch
from judging_speed import requests_of, score_differences

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.models.local import linear
from ablate.models.local.hardware import has_bf16
from ablate.models.local.open import open_local
from ablate.models.settings import ModelSettings
from ablate.progress import SILENT
from ablate.prompts import load_prompts
from ablate.rewriting.llm import Job, LlmWriter
from ablate.scenarios.gold import gold_pairs
from ablate.text.parser import Parser, sentence_spans


class ImitatedBf16(linear.Bf16Linear):
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        outputs = (inputs.bfloat16().float() @ self._weight.float().T).bfloat16().float()
        return outputs if self._bias is None else outputs + self._bias


def sentences_with_cues(count: int) -> list[Job]:
    parser = Parser()
    texts = [pair["experimental"] for pair in random.Random(0).sample(gold_pairs(), 2 * count)]
    sentences = [doc.text[start:end] for doc in parser.parse(texts) for start, end in sentence_spans(doc)]
    found = CueFinder(load_lexicon(["default"]), parser).find(sentences)
    return [Job(sentence, cues) for sentence, cues in zip(sentences, found, strict=True) if cues][:count]


def answers_in(precision: str, name: str, pairs: int, jobs: list[Job]) -> tuple[list[Any], list[str]]:
    backend: Any = open_local(
        ModelSettings.parse({"model": f"hf:{name}", "precision": precision}, ""), SILENT
    )

    def in_order(answers: Any) -> list[Any]:
        return [answer for _, answer in sorted(answers, key=lambda numbered: numbered[0])]

    choices = in_order(backend.choose(requests_of("paper", pairs)))
    writer = LlmWriter(name, lambda requests: in_order(backend.generate(requests)), load_prompts().ablate)
    return [answer.probabilities for answer in choices], [answer.text for answer in writer.write(jobs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct")
    parser.add_argument("--pairs", type=int, default=8)
    parser.add_argument("--sentences", type=int, default=0)
    parser.add_argument("--formats", nargs="+", default=["bf16", "int8"])
    options = parser.parse_args()
    if not has_bf16():
        linear.Bf16Linear = ImitatedBf16  # type: ignore[misc]
    jobs = sentences_with_cues(options.sentences) if options.sentences else []
    exact_scores, exact_rewrites = answers_in("fp32", options.model, options.pairs, jobs)
    for precision in options.formats:
        scores, rewrites = answers_in(precision, options.model, options.pairs, jobs)
        print(f"{options.model}, {precision} against fp32")
        if scores:
            differences = score_differences("paper", options.pairs, scores, exact_scores)
            print(
                "  largest difference:", ", ".join(f"{k} {v:.4f}" for k, v in differences.items()), flush=True
            )
        if jobs:
            changed = [(a, b) for a, b in zip(exact_rewrites, rewrites, strict=True) if a != b]
            print(f"  {len(jobs) - len(changed)} of {len(jobs)} rewrites are the same")
            for exact, rough in changed:
                print(f"    fp32: {exact}\n    {precision}: {rough}")


if __name__ == "__main__":
    main()
