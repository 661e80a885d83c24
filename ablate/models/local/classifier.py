"""Classifiers of one text or two, such as entailment models."""

from collections.abc import Sequence

import torch

from ablate.errors import InputError
from ablate.models.local.backend import LocalBackend
from ablate.models.local.files import ModelFiles
from ablate.models.local.hardware import similar_lengths, tokens_per_pass
from ablate.models.protocols import Answer, Answers, TextRequest
from ablate.models.settings import ModelSettings
from ablate.progress import Progress


class LocalClassifier(LocalBackend):
    def __init__(self, files: ModelFiles, settings: ModelSettings, progress: Progress) -> None:
        super().__init__(files, settings, progress)
        config = files.config
        names = config.get("id2label") or {str(n): f"label_{n}" for n in range(config.get("num_labels", 2))}
        self.labels = tuple(str(names[number]).lower() for number in sorted(names, key=int))
        exclusive = config.get("problem_type") in (None, "single_label_classification")
        if len(self.labels) < 2 or len(set(self.labels)) < len(self.labels) or not exclusive:
            raise InputError(
                f"{settings.model} doesn't choose one of several distinct labels. Name one that does."
            )

    def classify(self, requests: Sequence[TextRequest]) -> Answers:
        with self._running(self._precision) as network:
            tokenizer, defuse = self._tokenizer.inner, self._tokenizer.defuse
            encoded = [tokenizer(defuse(each.text), each.second and defuse(each.second)) for each in requests]
            padding = tokenizer.pad_token_id
            can_pad = padding is not None and padding == network.config.pad_token_id
            lengths = {index: len(tokens["input_ids"]) for index, tokens in enumerate(encoded)}
            limit = self._tokenizer.limit(network.config)
            fitting = {index: length for index, length in lengths.items() if length <= limit}
            yield from ((index, Answer(problem="too_long")) for index in lengths if index not in fitting)
            for batch in similar_lengths(fitting, tokens_per_pass() if can_pad else 0):
                rows = [encoded[index] for index in batch]
                inputs = tokenizer.pad(rows, padding=can_pad, padding_side="right", return_tensors="pt")
                with torch.inference_mode():
                    shares = network(**inputs.to(network.device)).logits.cpu().double().softmax(-1).tolist()
                for index, row in zip(batch, shares, strict=True):
                    probabilities = dict(zip(self.labels, row, strict=True))
                    yield index, Answer(probabilities=probabilities, input_tokens=lengths[index])
