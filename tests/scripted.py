"""Models whose answers a test decides."""

from ablate.models.protocols import Answer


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
