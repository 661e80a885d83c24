"""Accepted items a minute, checks included, against a plain batched few-shot `generate` loop.

Each contender runs in its own process with an empty cache. Start-up is the time to its first, tiny job.

    python -m benchmarks.rewriting_speed DATA_DIR
"""

import argparse
import json
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

STARTED = time.perf_counter()
WARM_UP = ["The service at the gate was slow."]
Contender = Callable[[list[str]], tuple[int, int]]  # -> accepted items, and calls to the LLM


def plain_loop(model_name: str) -> Contender:
    """One three-shot prompt a passage, in one batch, in the number format that suits the processor."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from ablate.checks.result import Candidate
    from ablate.models.local.hardware import has_bf16

    setup = set_up(WARM_UP, rewriter="rules")
    arm, prompts = setup.arms[0], setup.prompts.ablate
    tokenizer = AutoTokenizer.from_pretrained(model_name, padding_side="left")
    dtype = torch.bfloat16 if has_bf16() else torch.float32
    model = AutoModelForCausalLM.from_pretrained(model_name, dtype=dtype)
    opening = [{"role": "system", "content": prompts.instructions.replace("sentence", "passage")}]
    for example in prompts.examples[:3]:
        opening.append({"role": "user", "content": f"Passage: {example.sentence}\nRemove: {example.cues}"})
        opening.append({"role": "assistant", "content": example.reply})

    def accepted(texts: list[str]) -> tuple[int, int]:
        flagged = {text: cues for text, cues in zip(texts, arm.finder.find(texts), strict=True) if cues}
        chats = [
            [*opening, {"role": "user", "content": f"Passage: {text}\nRemove: {listed}"}]
            for text, cues in flagged.items()
            for listed in [", ".join(f'"{cue.text}"' for cue in cues)]
        ]
        inputs = tokenizer.apply_chat_template(
            chats, add_generation_prompt=True, padding=True, return_tensors="pt"
        )
        outputs = model.generate(**inputs, do_sample=False, max_new_tokens=max(map(len, flagged)) // 3)
        replies = tokenizer.batch_decode(outputs[:, inputs["input_ids"].shape[1] :], skip_special_tokens=True)
        candidates = [Candidate(text, reply.strip()) for text, reply in zip(flagged, replies, strict=True)]
        results = arm.checker.check(candidates, stop_early=True)
        return sum(all(check.passed for check in checks) for checks in results), len(chats)

    load_checks(arm)
    return accepted


def ours(model_name: str, *, llm_only: bool) -> Contender:
    from ablate.items.item import Item
    from ablate.rewriting.items import rewrite_items

    setup = set_up(WARM_UP, rewriter=f"hf:{model_name}", llm_only=llm_only)

    def accepted(texts: list[str]) -> tuple[int, int]:
        calls = setup.rewriter.usage.calls
        items = [Item(text, {"text": text}, text) for text in texts]
        outcomes = rewrite_items(items, ["text"], dict.fromkeys(texts, ()), setup.arms[0], setup.progress)
        return sum(outcome.kept for outcome in outcomes), setup.rewriter.usage.calls - calls

    load_checks(setup.arms[0])
    return accepted


def set_up(texts: list[str], **options):
    from ablate.api.studies import set_up
    from ablate.progress import SILENT

    return set_up("rewrite", [{"text": text} for text in texts], options, SILENT)


def load_checks(arm) -> None:
    from ablate.checks.result import Candidate

    arm.checker.check([Candidate("The man quickly shut the door.", "The man closed the door.")])


def measure(name: str, texts: list[str], model_name: str) -> dict[str, float]:
    contender = (
        plain_loop(model_name) if name == "plain loop" else ours(model_name, llm_only=name == "--llm-only")
    )
    contender(WARM_UP)
    ready = time.perf_counter()
    accepted, calls = contender(texts)
    return {
        "accepted": accepted,
        "calls": calls,
        "start_up": ready - STARTED,
        "work": time.perf_counter() - ready,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-1.7B-Instruct")
    parser.add_argument("--stories", type=int, default=12, help="how many, from the end of stories.csv")
    parser.add_argument("--contender", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.contender:
        import pandas as pd

        texts = pd.read_csv(arguments.data / "stories.csv")["text"].tail(arguments.stories).tolist()
        print(json.dumps(measure(arguments.contender, texts, arguments.model)))
        return

    from benchmarks.cold_cache import cold_cache

    print("contender     accepted  calls  start-up s  work s  a minute  ratio  ratio with start-up")
    baseline = None
    for name in ("plain loop", "default", "--llm-only"):
        with cold_cache() as environment:
            command = [sys.executable, "-m", __spec__.name, *sys.argv[1:], f"--contender={name}"]
            found = json.loads(subprocess.check_output(command, env=environment))
        rates = [60 * found["accepted"] / s for s in (found["work"], found["work"] + found["start_up"])]
        baseline = baseline or rates
        ratios = [rate / base if base else float("inf") for rate, base in zip(rates, baseline, strict=True)]
        print(
            f"{name:<13} {found['accepted']:>8} {found['calls']:>6} {found['start_up']:>11.0f} "
            f"{found['work']:>7.0f} {rates[0]:>9.1f} {ratios[0]:>6.1f} {ratios[1]:>20.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
