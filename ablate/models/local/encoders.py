"""Models that only read: classifiers of one text or two, such as entailment models, and embedders."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
lazy from sentence_transformers import SentenceTransformer

from ablate.errors import InputError
from ablate.models.local.backend import LOCAL_ONLY, LocalBackend
from ablate.models.local.files import ModelFiles, read_json
from ablate.models.local.hardware import Precision, best_device, similar_lengths, tokens_per_pass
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

            def run(batch: list[int]) -> list[Answer]:
                rows = [encoded[index] for index in batch]
                inputs = tokenizer.pad(rows, padding=can_pad, padding_side="right", return_tensors="pt")
                with torch.inference_mode():
                    shares = network(**inputs.to(network.device)).logits.cpu().double().softmax(-1).tolist()
                return [Answer(probabilities=dict(zip(self.labels, row, strict=True))) for row in shares]

            lengths = [len(tokens["input_ids"]) for tokens in encoded]
            yield from _in_batches(run, lengths, self._tokenizer.limit(network.config), can_pad)


class LocalEmbedder(LocalBackend):
    def _load(self, folder: str, precision: Precision) -> Any:
        # Whatever `trust_remote_code` says, the library imports the classes that this file names.
        for module in read_json(Path(folder, "modules.json"), list):
            if not module["type"].startswith("sentence_transformers."):
                raise ValueError(f"it names the class {module['type']}")
        dtype = "bfloat16" if precision == "bf16" else "float32"
        return SentenceTransformer(folder, device=best_device(), model_kwargs={"dtype": dtype}, **LOCAL_ONLY)

    def embed(self, requests: Sequence[TextRequest]) -> Answers:
        with self._running(self._precision) as network:
            texts = [self._tokenizer.defuse(request.text) for request in requests]

            def run(batch: list[int]) -> list[Answer]:
                options = {"batch_size": len(batch), "normalize_embeddings": True, "show_progress_bar": False}
                vectors = network.encode([texts[index] for index in batch], **options)
                return [Answer(values=tuple(vector)) for vector in vectors.tolist()]

            prompt = network.prompts.get(network.default_prompt_name, "")
            lengths = [len(self._tokenizer.inner.encode(prompt + text)) for text in texts]
            yield from _in_batches(run, lengths, network.max_seq_length)


def _in_batches(
    run: Callable[[list[int]], list[Answer]], lengths: Sequence[int], limit: int, can_pad: bool = True
) -> Answers:
    """A text past the limit is never run: sentence-transformers would cut it without a word."""
    fitting = {index: length for index, length in enumerate(lengths) if length <= limit}
    yield from ((index, Answer(problem="too_long")) for index in range(len(lengths)) if index not in fitting)
    for batch in similar_lengths(fitting, tokens_per_pass() if can_pad else 0):
        for index, answer in zip(batch, run(batch), strict=True):
            yield index, replace(answer, input_tokens=lengths[index])
