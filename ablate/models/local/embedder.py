"""Sentence embeddings."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

lazy from sentence_transformers import SentenceTransformer

from ablate.models.local.backend import LOCAL_ONLY, LocalBackend
from ablate.models.local.batches import similar_lengths
from ablate.models.local.files import read_json
from ablate.models.local.hardware import Precision, best_device, tokens_per_pass
from ablate.models.protocols import Answer, Answers, TextRequest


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
            yield from self._embed(network, requests)

    def _embed(self, network: Any, requests: Sequence[TextRequest]) -> Answers:
        tokenizer = self._tokenizer
        prompt = network.prompts.get(network.default_prompt_name, "")
        texts = [tokenizer.defuse(request.text) for request in requests]
        lengths = {}
        for index, text in enumerate(texts):
            length = len(tokenizer.inner.encode(prompt + text))
            if length > network.max_seq_length:  # the library would cut it without a word
                yield index, Answer(problem="too_long")
            else:
                lengths[index] = length
        for batch in similar_lengths(lengths, tokens_per_pass()):
            vectors = network.encode(
                [texts[index] for index in batch],
                batch_size=len(batch),
                normalize_embeddings=True,
                show_progress_bar=False,
            )
            for index, vector in zip(batch, vectors.tolist(), strict=True):
                yield index, Answer(values=tuple(vector), input_tokens=lengths[index])
