from ablate.models.pool import ModelPool
from ablate.models.protocols import ChoiceRequest, Message
from ablate.models.settings import ModelSettings, Spending


def open_model(server, spending=None, **settings):
    return ModelPool(Spending(**spending or {})).open(ModelSettings(**{"model": server.model} | settings))


def questions(count):
    return [ChoiceRequest((Message("user", f"question {n}"),), ("A", "B")) for n in range(count)]


def choose(model, count=1):
    return model.ask("choose", questions(count), "")


def letters(answers):
    return "".join(max(answer.probabilities, key=answer.probabilities.get) for answer in answers)


def by_parity(body):
    """A reply that shows which question it belongs to: A, B, A, B, ..."""
    return "AB"[int(body["messages"][-1]["content"].split()[-1]) % 2]
