"""Puts every arm's items to a judge, and records a trial for each answer."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, cast

from ablate.items.item import Item
from ablate.judging.function import JudgeFunction, call_judge
from ablate.judging.task import Query, Task
from ablate.models.model import Model
from ablate.models.protocols import Answer, ChoiceRequest, Request
from ablate.models.reading import one_method

TRIAL_COLUMNS = (
    *("item", "cluster", "group", "judge", "question", "answers", "arm", "order", "repeat", "label"),
    *("chance", "score", "decisive", "problem", "method", "answer", "probabilities", "thinking", "scoring"),
)
_OF_QUERY = ("question", "answers", "order", "repeat", "label", "chance")


@dataclass(frozen=True)
class Version:
    """An item as it stands in one arm."""

    item: Item
    arm: str
    texts: Mapping[str, str]
    cue_only: bool = False
    """Its sides are the same, so it scores chance with no call."""
    label: str | None = None
    """A corrected gold label."""


@dataclass(frozen=True)
class Judge:
    name: str
    model: Model | JudgeFunction
    task: Task

    def requests(self, versions: Sequence[Version]) -> list[Request]:
        return [request for _, query in self._queries(versions) for request in query.requests]

    def trials(self, versions: Sequence[Version]) -> list[dict[str, Any]]:
        queries = list(self._queries(versions))
        answers = iter(self._answers([query for _, query in queries if query.requests]))
        return [
            {"item": version.item.id, "cluster": version.item.cluster, "group": version.item.group}
            | {"judge": self.name, "arm": version.arm}
            | {name: getattr(query, name) for name in _OF_QUERY}
            | self._scored(query, list(islice(answers, len(query.requests))))
            for version, query in queries
        ]

    def _queries(self, versions: Sequence[Version]) -> Iterator[tuple[Version, Query]]:
        for version in versions:
            queries = self.task.queries(version.item, version.texts)
            if version.label:
                # Only the right answer changes. The item stays in its class, so that the arms weigh it alike.
                corrected = self.task.queries(replace(version.item, label=version.label), version.texts)
                queries = [replace(old, right=new.right) for old, new in zip(queries, corrected, strict=True)]
            for query in queries:
                yield version, replace(query, requests=()) if version.cue_only else query

    def _answers(self, queries: Sequence[Query]) -> list[Answer]:
        """All arms in one batch, so that one way of reading answers serves them all."""
        if not isinstance(self.model, Model):
            return [call_judge(self.model, query) for query in queries]
        requests = [request for query in queries for request in query.requests]
        answers = self.model.ask(self.task.ability, requests, f"Judging with {self.name}")
        if self.task.ability != "choose":
            return answers
        return one_method(answers, [cast(ChoiceRequest, request).choices for request in requests])

    def _scored(self, query: Query, answers: Sequence[Answer]) -> dict[str, Any]:
        if not query.requests:
            return {"score": query.chance}
        answer = next((answer for answer in answers if answer.problem), answers[0])
        record = {"problem": answer.problem, "answer": answer.text, "thinking": answer.thinking}
        if answer.problem:
            return record
        reading = self.task.read(query, answers)
        likelihoods = zip(("log_experimental", "log_control"), (sum(a.values) for a in answers), strict=True)
        evidence = answer.probabilities or dict(likelihoods)
        return record | reading | {"method": answer.method, "probabilities": json.dumps(evidence)}
