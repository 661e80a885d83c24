"""Local judging beside lm-eval, each in its default number format, on the same uncached prompts.

Usage: python benchmarks/judging_speed.py [--model NAME] [--pairs N] [--random SHAPE] [--replies N].
Needs `pip install lm-eval`. Each run is a process of its own, so that its start-up can be counted.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

# Vocabulary, width, feed-forward width, layers, heads, and heads for keys and values.
SHAPES = {
    "360M": (49152, 960, 2560, 32, 15, 5),  # SmolLM2-360M
    "1.7B": (49152, 2048, 8192, 24, 32, 32),  # SmolLM2-1.7B
    "8B": (128256, 4096, 14336, 32, 32, 8),  # Llama 3 8B
}
REPLY_LENGTH = 32
Prompts = list[tuple[str, list[str]]]  # each with its answer letters


def trials(pairs: int) -> tuple[Any, list[tuple[Any, Any]]]:
    """The paper's protocol: two questions, two answer formats and two orders."""
    from ablate.items.item import CONTROL, EXPERIMENTAL, Item
    from ablate.judging.pairs import PairChoice
    from ablate.prompts import load_prompts
    from ablate.scenarios.generate import bundled_pairs

    prompts = load_prompts()
    rows = random.Random(0).sample(bundled_pairs("gold"), pairs)
    items = [
        Item(row["id"], {side: row[side] for side in (CONTROL, EXPERIMENTAL)}, row["template"])
        for row in rows
    ]
    questions = {row["id"]: prompts.questions[row["illusion"]] for row in rows}
    task = PairChoice(prompts.judge, questions, (2, 4), repeats=1)
    return task, [(item, query) for item in items for query in task.queries(item, item.texts)]


def judging_prompts(pairs: int) -> Prompts:
    requests = [query.requests[0] for _, query in trials(pairs)[1]]
    return [(request.messages[0].content, list(request.choices)) for request in requests]


def writing_prompts(count: int) -> Prompts:
    """Like a rewriter's: a long opening that they all share, and then a passage."""
    from ablate.scenarios.generate import bundled_pairs

    passages = [row["experimental"] for row in bundled_pairs("gold") if row["length"] == "short"]
    chosen = [f"{n}. {text}" for n, text in enumerate(random.Random(0).choices(passages, k=count + 10))]
    return [("\n".join(["Rewrite the last passage.", *chosen[:10], text]), []) for text in chosen[10:]]


def save_random_model(shape: str, tokenizer_of: str, folder: Path) -> None:
    """In bf16. One constant feature makes the letters likely, as they are for a real judge."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig

    tokenizer = AutoTokenizer.from_pretrained(tokenizer_of)
    names = ("vocab_size", "hidden_size", "intermediate_size", "num_hidden_layers")
    sizes = dict(zip((*names, "num_attention_heads", "num_key_value_heads"), SHAPES[shape], strict=True))
    config = LlamaConfig(**sizes, max_position_embeddings=8192, tie_word_embeddings=shape != "8B")
    with torch.device("cuda" if torch.cuda.is_available() else "cpu"):
        model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).requires_grad_(False)
    model.get_input_embeddings().weight[:, 0] = 50
    model.get_output_embeddings().weight[tokenizer.convert_tokens_to_ids([*"ABCD"]), 0] += 4
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def ours(name: str) -> Any:
    from ablate.models.pool import ModelPool
    from ablate.models.protocols import ChoiceRequest, GenerateRequest, Message

    model = ModelPool().open(f"hf:{name}")

    def ask(prompts: Prompts, _: int) -> None:
        chats = [((Message("user", text),), tuple(letters)) for text, letters in prompts]
        if prompts[0][1]:
            answers = model.ask("choose", [ChoiceRequest(*chat) for chat in chats], "Judging")
            assert all(answer.probabilities and not answer.text for answer in answers)
        else:
            model.ask("generate", [GenerateRequest(chat, REPLY_LENGTH) for chat, _ in chats], "Writing")

    return ask


def lm_eval(name: str) -> Any:
    import torch
    from lm_eval.api.instance import Instance
    from lm_eval.models.huggingface import HFLM

    model = HFLM(name, device="cuda" if torch.cuda.is_available() else "cpu", dtype=os.environ["PEER_DTYPE"])

    def ask(prompts: Prompts, batch_size: int) -> None:
        model.batch_size_per_gpu = batch_size
        chats = [model.apply_chat_template([{"role": "user", "content": text}]) for text, _ in prompts]
        pairs = [(chat, letter) for chat, each in zip(chats, prompts, strict=True) for letter in each[1]]
        model.loglikelihood([Instance("loglikelihood", {}, pair, 0) for pair in pairs], disable_tqdm=True)

    return ask


def generate(name: str) -> Any:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(name, padding_side="left")
    model = AutoModelForCausalLM.from_pretrained(name, device_map="auto")

    def ask(prompts: Prompts, batch_size: int) -> None:
        for start in range(0, len(prompts), batch_size):
            chats = [[{"role": "user", "content": text}] for text, _ in prompts[start : start + batch_size]]
            options = {"add_generation_prompt": True, "padding": True, "return_tensors": "pt"}
            inputs = tokenizer.apply_chat_template(chats, **options).to(model.device)
            tokenizer.batch_decode(model.generate(**inputs, do_sample=False, max_new_tokens=REPLY_LENGTH))

    return ask


def do_job(tool: str, name: str, prompts: Prompts, sizes: list[int]) -> dict[str, Any]:
    ask = {"ours": ours, "lm-eval": lm_eval, "generate": generate}[tool](name)
    ask([("A or B?", prompts[0][1])], 1)
    seconds = {}
    for size in sizes:
        start = time.perf_counter()
        ask(prompts, size)
        seconds[size] = time.perf_counter() - start
    import torch

    memory = torch.cuda.max_memory_reserved() if torch.cuda.is_available() else 0
    return {"seconds": min(seconds.values()), "batch": min(seconds, key=seconds.__getitem__), "gpu": memory}


def in_own_process(*job: Any) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        environment = os.environ | {"CUE_ABLATE_CACHE": cache, "HF_HUB_OFFLINE": "1", "USE_HUB_KERNELS": "0"}
        command = [sys.executable, __file__, "--job"]
        done = subprocess.run(command, env=environment, input=json.dumps(job), capture_output=True, text=True)
        whole = time.perf_counter() - start
    if done.returncode:
        sys.exit(done.stderr)
    return dict(json.loads(done.stdout.splitlines()[-1]), whole=whole)


def compare(peer: str, name: str, prompts: Prompts, sizes: list[int]) -> None:
    """The peer's best batch size is found first, on as many prompts as fill the largest twice."""
    size = in_own_process(peer, name, prompts[: 2 * max(sizes)], sizes)["batch"] if sizes[1:] else sizes[0]
    mine, theirs = in_own_process("ours", name, prompts, [1]), in_own_process(peer, name, prompts, [size])
    print(f"{len(prompts)} prompts; {peer} in batches of {size}")
    for label, key in (("with start-up", "whole"), ("without", "seconds")):
        print(
            f"  {label}: {mine[key]:.1f} s, {peer} {theirs[key]:.1f} s: {theirs[key] / mine[key]:.2f} times"
        )
    if mine["gpu"]:
        print(f"  GPU memory: {mine['gpu'] / 1e9:.1f} GB, {peer} {theirs['gpu'] / 1e9:.1f} GB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-360M-Instruct", help="a causal chat model")
    parser.add_argument("--random", choices=SHAPES, help="random weights, with the model's tokenizer")
    parser.add_argument("--pairs", type=int, default=40)
    parser.add_argument("--replies", type=int, default=0, help="also write these, beside batched `generate`")
    parser.add_argument("--batch-sizes", type=int, nargs="+", default=[1, 4, 8, 16])
    parser.add_argument("--dtype", default="auto", help="lm-eval's; without bf16, float32 is far quicker")
    parser.add_argument("--job", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.job:
        print(json.dumps(do_job(*json.load(sys.stdin))))
        return

    from ablate.models.local.files import locate
    from ablate.progress import SILENT

    os.environ["PEER_DTYPE"] = options.dtype
    with tempfile.TemporaryDirectory() as folder:
        if options.random:
            save_random_model(options.random, options.model, Path(folder))
        name = folder if options.random else str(locate(options.model).fetch(SILENT))
        if options.pairs:
            compare("lm-eval", name, judging_prompts(options.pairs), options.batch_sizes)
        if options.replies:
            compare("generate", name, writing_prompts(options.replies), options.batch_sizes)


if __name__ == "__main__":
    main()
