"""Local judging beside lm-eval: the same model, number format, threads and prompts, with no cached answers.

Usage: python benchmarks/judging_speed.py [--model NAME] [--pairs N] [--precision bf16].
Needs `pip install lm-eval accelerate`.
Each run is a process of its own, so that its start-up can be counted.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from statistics import mean
from typing import Any

from ablate.items.item import CONTROL, EXPERIMENTAL, Item
from ablate.judging.pair_choice import PairChoice
from ablate.judging.task import Query
from ablate.models.pool import ModelPool
from ablate.models.protocols import Answer, ChoiceRequest, Message
from ablate.models.settings import ModelSettings
from ablate.prompts import load_prompts
from ablate.scenarios.gold import gold_pairs

PROTOCOLS = {"paper": (2, (2, 4)), "one question": (1, (2,))}  # perspectives, answer formats
WARM_UP = ChoiceRequest((Message("user", "A or B?"),), ("A", "B"))


def trials(protocol: str, pairs: int) -> tuple[PairChoice, list[tuple[Item, Query]]]:
    prompts = load_prompts()
    perspectives, formats = PROTOCOLS[protocol]
    rows = random.Random(0).sample(gold_pairs(), pairs)
    items = [
        Item(
            row["id"], {side: row[side] for side in (CONTROL, EXPERIMENTAL)}, row["template"], row["illusion"]
        )
        for row in rows
    ]
    questions = {
        row["id"]: dict([*prompts.questions[row["illusion"]].items()][:perspectives]) for row in rows
    }
    task = PairChoice(prompts.judge, questions, formats, repeats=1)
    return task, [(item, query) for item in items for query in task.queries(item, item.texts)]


def score_differences(protocol: str, pairs: int, ours: list[Any], exact: list[Any]) -> dict[str, float]:
    """The largest difference in one trial's score, in one pair's, and in an effect over all the pairs."""
    task, asked = trials(protocol, pairs)
    levels: dict[str, dict[Any, list[float]]] = {
        name: defaultdict(list) for name in ("trial", "pair", "effect")
    }
    for number, ((item, query), *both) in enumerate(zip(asked, ours, exact, strict=True)):
        first, second = (task.read(query, [Answer(probabilities=each)]).score for each in both)
        cell = (query.question, query.answers)
        for name, key in (("trial", number), ("pair", (item.id, cell)), ("effect", cell)):
            levels[name][key].append(first - second)
    return {name: max(abs(mean(each)) for each in groups.values()) for name, groups in levels.items()}


def run_ours(name: str, precision: str, requests: list[ChoiceRequest]) -> dict[str, Any]:
    model = ModelPool().open(ModelSettings.parse({"model": f"hf:{name}", "precision": precision}, ""))
    model.ask("choose", [WARM_UP], "Loading")
    start = time.perf_counter()
    answers = model.ask("choose", requests, "Judging")
    return {
        "seconds": time.perf_counter() - start,
        "probabilities": [answer.probabilities for answer in answers],
    }


def run_lm_eval(name: str, precision: str, requests: list[ChoiceRequest], sizes: list[int]) -> dict[str, Any]:
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    from ablate.models.local.hardware import best_device

    dtype = {"fp32": "float32", "bf16": "bfloat16"}[precision]
    model = HFLM(name, dtype=dtype, device=best_device())

    def ask(batch: list[ChoiceRequest]) -> None:
        prompts = [model.apply_chat_template([vars(turn) for turn in each.messages]) for each in batch]
        pairs = [
            (prompt, letter) for prompt, each in zip(prompts, batch, strict=True) for letter in each.choices
        ]
        model.loglikelihood([Instance("loglikelihood", {}, pair, 0) for pair in pairs], disable_tqdm=True)

    ask([WARM_UP])
    seconds = {}
    for size in sizes:
        model.batch_size_per_gpu = size
        start = time.perf_counter()
        ask(requests)
        seconds[size] = time.perf_counter() - start
    return {"seconds": min(seconds.values()), "batch_size": min(seconds, key=seconds.__getitem__)}


def share_of_limit(name: str, precision: str, requests: list[ChoiceRequest], seconds: float) -> str:
    """The arithmetic that the prompts' distinct prefixes need, against one large product's rate."""
    import torch
    from transformers import AutoConfig, AutoModelForCausalLM, AutoTokenizer, LlamaConfig

    from ablate.models.local.hardware import best_device
    from ablate.models.local.linear import speed_up
    from ablate.models.local.prefixes import shared_length
    from ablate.models.local.tokens import Tokenizer

    tokenizer = Tokenizer(AutoTokenizer.from_pretrained(name))
    prompts = sorted(tokenizer.chat(request.messages) for request in requests)
    distinct = sum(len(b) - shared_length(a, b) for a, b in zip([(), *prompts], prompts, strict=False))
    with torch.device("meta"):
        network = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(name))
    rate = 2 * network.num_parameters(exclude_embeddings=True) * distinct / seconds

    sizes = LlamaConfig(hidden_size=2048, intermediate_size=64, num_hidden_layers=1, vocab_size=8)
    one_block = AutoModelForCausalLM.from_config(sizes).requires_grad_(False)
    speed_up(one_block, precision)
    layer = one_block.model.layers[0].self_attn.q_proj
    rows = torch.randn(2048, 2048, device=best_device())
    times = []
    for _ in range(8):
        start = time.perf_counter()
        layer(rows)[0, 0].item()
        times.append(time.perf_counter() - start)
    limit = 2 * 2048**3 / min(times)
    return (
        f"{distinct:,} distinct of {sum(map(len, prompts)):,} tokens; {rate / 1e9:.0f} GFLOP/s, "
        f"{rate / limit:.0%} of the matrix-product limit ({limit / 1e9:.0f})"
    )


def requests_of(protocol: str, pairs: int) -> list[Any]:
    return [query.requests[0] for _, query in trials(protocol, pairs)[1]]


def in_own_process(**job: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        environment = os.environ | {"CUE_ABLATE_CACHE": cache, "HF_HUB_OFFLINE": "1"}
        command = [sys.executable, __file__, "--job", json.dumps(job)]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        whole = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    return dict(json.loads(done.stdout.splitlines()[-1]), whole=whole)


def do_job(name: str, precision: str, protocol: str, pairs: int, sizes: list[int] | None = None) -> Any:
    requests = requests_of(protocol, pairs)
    return run_lm_eval(name, precision, requests, sizes) if sizes else run_ours(name, precision, requests)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="a causal chat model")
    parser.add_argument("--pairs", type=int, default=14)
    parser.add_argument("--precision", choices=["fp32", "bf16"], default="fp32")
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[1, 4, 8, 16])
    parser.add_argument("--job", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        print(json.dumps(do_job(**options.job)))
        return

    from ablate.models.local.files import locate
    from ablate.progress import SILENT

    locate(options.model).fetch(SILENT)
    precision = options.precision
    job = {"name": options.model, "precision": precision}
    tuning = in_own_process(**job, protocol="paper", pairs=min(2, options.pairs), sizes=options.batch_sizes)
    print(
        f"{options.model}, {precision}, {options.pairs} pairs; lm-eval's best batch: {tuning['batch_size']}"
    )
    for protocol in PROTOCOLS:
        job |= {"protocol": protocol, "pairs": options.pairs}
        ours, theirs = in_own_process(**job), in_own_process(**job, sizes=[tuning["batch_size"]])
        print(protocol)
        for label, key in (("judging", "seconds"), ("with start-up", "whole")):
            ratio = theirs[key] / ours[key]
            print(f"  {label}: {ours[key]:.1f} s, lm-eval {theirs[key]:.1f} s: {ratio:.2f} times")
        requests = requests_of(protocol, options.pairs)
        print(f"  {share_of_limit(options.model, precision, requests, ours['seconds'])}")
        if precision != "fp32":
            exact = in_own_process(**job | {"precision": "fp32"})["probabilities"]
            differences = score_differences(protocol, options.pairs, ours["probabilities"], exact)
            print("  furthest from fp32:", ", ".join(f"{k} {v:.4f}" for k, v in differences.items()))


if __name__ == "__main__":
    main()
