"""Models whose answers a test decides."""

from pathlib import Path

from ablate.checks import verifier
from ablate.models.protocols import Answer
from ablate.schema import read_toml


class ScriptedRewriter:
    """`reply` takes the sentence and the whole request text, and returns a text or an Answer."""

    name = "scripted"

    def __init__(self, reply):
        self.identity = {"model": "scripted rewriter"}
        self.reply = reply
        self.requests = []

    def generate(self, requests):
        for index, request in enumerate(requests):
            reply = self.reply(request.draft, request.messages[-1].content)
            self.requests.append(request)
            yield index, reply if isinstance(reply, Answer) else Answer(reply, method="text")


class ScriptedJudge:
    """`reply` takes the prompt, and returns the letters' probabilities or an Answer."""

    def __init__(self, reply, name="scripted judge"):
        self.identity = {"model": name}
        self.name = name
        self.reply = reply
        self.requests = []

    def choose(self, requests):
        for index, request in enumerate(requests):
            reply = self.reply(request.messages[-1].content)
            self.requests.append(request)
            yield index, reply if isinstance(reply, Answer) else Answer(probabilities=reply)


def passages(prompt):
    return [prompt.split(f"Passage {letter}: ")[1].split("\n\n")[0] for letter in "AB"]


def prefers(word):
    """A judge function that leans to the passage that holds `word`."""

    def judge(first, second):
        return 0.5 + 0.3 * ((word in first) - (word in second))

    return judge


class ScriptedVerifier:
    """`reply` takes the original and the rewrite, and returns a letter or an Answer.

    In the exam, `in_exam` turns whether a rewrite is right into the probability of saying so.
    `gold` takes the request about a gold answer, and `in_gold_exam` whether the answer holds.
    """

    name = "scripted verifier"
    identity = None

    def __init__(self, reply=lambda *_: "A", in_exam=float, gold=lambda _: "A", in_gold_exam=float):
        self.reply, self.in_exam = reply, in_exam
        self.requests = []
        self.gold, self.in_gold_exam, self.gold_prompts = gold, in_gold_exam, []
        self._gold_exam = read_toml(Path(verifier.__file__).with_name("gold_exam.toml"))["items"]
        rows = read_toml(Path(verifier.__file__).with_name("exam.toml"))["rewrites"]
        self._exam = {(row["original"], row["rewrite"]): "fault" not in row for row in rows}

    def choose(self, requests):
        for index, request in enumerate(requests):
            texts = tuple(request.messages[-1].content.split("Original: ")[1].split("\nEdit: "))
            if len(request.choices) == 2:
                reply = self._on_gold(request.messages[-1].content)
            elif texts in self._exam:
                reply = self.in_exam(self._exam[texts])
            else:
                self.requests.append(request)
                reply = self.reply(*texts)
            if not isinstance(reply, Answer):
                shares = {reply: 1.0} if isinstance(reply, str) else {"A": reply, "B": 1 - reply}
                reply = Answer(probabilities=dict.fromkeys(request.choices, 0.0) | shares)
            yield index, reply

    def _on_gold(self, prompt):
        if row := next((row for row in self._gold_exam if row["original"] in prompt), None):
            return self.in_gold_exam(row["holds"])
        self.gold_prompts.append(prompt)
        return self.gold(prompt)
