"""The clients that hosted_speed.py times, each in a process of its own and with only its own libraries.

Each `prepare_*` imports, and returns a function that asks for all the trials and says how many were answered.
"""

import asyncio
import sys
import tempfile
import time
from collections.abc import Callable

CONCURRENCY = 64
QUESTION = "Which wait felt longer?"
SETTING = "The hall was half full, the lamps were on, and a clerk sorted papers behind the glass. " * 3
INSPECT_SETTINGS = {"max_connections": CONCURRENCY, "temperature": 0, "logprobs": True, "top_logprobs": 20}

Ask = Callable[[], int]


def pairs(requests: int) -> list[tuple[str, str]]:
    return [
        (f"Visitor sat at desk {n}. {SETTING}", f"Visitor paced at desk {n}. {SETTING}")
        for n in range(requests // 2)
    ]


def prompts(requests: int) -> list[str]:
    return [
        f"Read the two passages.\n\nPassage A: {first}\n\nPassage B: {second}\n\n{QUESTION}\n"
        "A. Passage A\nB. Passage B\nAnswer with the letter only."
        for pair in pairs(requests)
        for first, second in (pair, pair[::-1])
    ]


def prepare_ablate_study(url: str, requests: int) -> Ask:
    import openai  # noqa: F401  (start-up, which the product defers)

    from ablate import judge

    def ask() -> int:
        rows = [
            {"control": control, "experimental": experimental} for control, experimental in pairs(requests)
        ]
        with tempfile.TemporaryDirectory() as out:
            report = judge(
                rows, judge=f"openai:scripted@{url}", question=QUESTION, concurrency=CONCURRENCY, out=out
            )
        return report.spending[0].calls if report.run.complete else 0

    return ask


def prepare_ablate_calls(url: str, requests: int) -> Ask:
    import openai  # noqa: F401

    from ablate.models.pool import ModelPool
    from ablate.models.protocols import ChoiceRequest, Message
    from ablate.models.settings import Spending

    def ask() -> int:
        model = ModelPool(Spending(concurrency=CONCURRENCY)).open(f"openai:scripted@{url}")
        choices = [ChoiceRequest((Message("user", prompt),), ("A", "B")) for prompt in prompts(requests)]
        return sum(answer.problem is None for answer in model.ask("choose", choices, ""))

    return ask


def inspect_model(url: str):
    from inspect_ai.model import GenerateConfig, get_model

    config = GenerateConfig(**INSPECT_SETTINGS)
    return get_model("openai-api/local/scripted", base_url=url, api_key="none", config=config)


def prepare_inspect_study(url: str, requests: int) -> Ask:
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import match
    from inspect_ai.solver import generate

    model = inspect_model(url)

    def ask() -> int:
        samples = [Sample(input=prompt, target="A") for prompt in prompts(requests)]
        task = inspect_ai.Task(dataset=samples, solver=generate(), scorer=match())
        with tempfile.TemporaryDirectory() as logs:
            (log,) = inspect_ai.eval(task, model=model, log_dir=logs, display="none", **INSPECT_SETTINGS)
            return log.results.completed_samples

    return ask


def prepare_inspect_calls(url: str, requests: int) -> Ask:
    model = inspect_model(url)

    async def ask() -> int:
        outputs = await asyncio.gather(*map(model.generate, prompts(requests)))
        return sum(output.completion == "A" for output in outputs)

    return lambda: asyncio.run(ask())


if __name__ == "__main__":
    client, url, requests = sys.argv[1:]
    ask_all = globals()[f"prepare_{client}"](url, int(requests))
    start = time.process_time()
    answered = ask_all()
    print(answered, time.process_time() - start, time.process_time())
