"""Text classifiers, among them those of two texts, such as entailment cross-encoders."""

from collections.abc import Sequence
from typing import Any

import torch
lazy import transformers

from ablate.errors import InputError
from ablate.models.local.backend import LocalBackend
from ablate.models.local.batches import similar_lengths
from ablate.models.local.files import ModelFiles
from ablate.models.local.hardware import tokens_per_pass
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

    def _auto_class(self) -> Any:
        return transformers.AutoModelForSequenceClassification

    def classify(self, requests: Sequence[TextRequest]) -> Answers:
        with self._running(self._precision) as network:
            yield from self._classify(network, requests)

    @torch.inference_mode()  # type: ignore[untyped-decorator]
    def _classify(self, network: Any, requests: Sequence[TextRequest]) -> Answers:
        tokenizer = self._tokenizer
        limit = tokenizer.limit(network.config)
        encoded = {}
        for index, request in enumerate(requests):
            second = None if request.second is None else tokenizer.defuse(request.second)
            tokens = tokenizer.inner(tokenizer.defuse(request.text), second)
            if len(tokens["input_ids"]) > limit:
                yield index, Answer(problem="too_long")
            else:
                encoded[index] = tokens
        lengths = {index: len(tokens["input_ids"]) for index, tokens in encoded.items()}
        padding = tokenizer.inner.pad_token_id
        can_pad = padding is not None and padding == network.config.pad_token_id
        for batch in similar_lengths(lengths, tokens_per_pass() if can_pad else 0):
            rows = [encoded[index] for index in batch]
            if can_pad:
                inputs = tokenizer.inner.pad(rows, padding_side="right", return_tensors="pt")
            else:
                inputs = rows[0].convert_to_tensors("pt", prepend_batch_axis=True)
            shares = network(**inputs.to(network.device)).logits.cpu().double().softmax(-1).tolist()
            for index, row in zip(batch, shares, strict=True):
                probabilities = dict(zip(self.labels, row, strict=True))
                yield index, Answer(probabilities=probabilities, input_tokens=lengths[index])
