"""The fast reader. It reads each distinct prefix once and pads nothing.

The tokens of a pass that haven't been read before go through the model as one row. Each keeps its position in
its own text, and attends only to the tokens before it there, whose keys and values are in a shared store.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import ModuleList
from torch.nn.functional import linear, scaled_dot_product_attention

from ablate.models.local.hardware import tokens_per_pass
from ablate.models.local.prefixes import Node, PrefixTree, shared_length
from ablate.models.local.readers import Reading
from ablate.models.local.tokens import Tokens

# Each is tested against its plain forward pass. Others may mix tokens outside attention, or rescale logits.
FAMILIES = ("gemma", "gemma3_text", "gpt2", "llama", "mistral", "olmo2", "phi3", "qwen2", "qwen3", "smollm3")
_ATTENTION = "cue_ablate_packed"


def can_pack(config: Any) -> bool:
    rope = str(getattr(config, "rope_parameters", ""))
    rope_depends_on_length = "dynamic" in rope or "longrope" in rope
    unusual = getattr(config, "final_logit_softcapping", None) or getattr(
        config, "use_bidirectional_attention", None
    )
    return config.model_type in FAMILIES and not rope_depends_on_length and not unusual


class PackedReader:
    checks_guesses = True

    def __init__(self, network: Any) -> None:
        from transformers import AttentionInterface

        AttentionInterface.register(_ATTENTION, _attend)
        network.set_attn_implementation(_ATTENTION)
        self._network = network
        self._budget = tokens_per_pass()
        self.rows = self._budget // 16
        self._tree = PrefixTree(2 * self._budget)
        self._store: dict[int, Tensor] = {}
        self._kept: Tokens = ()

    def keep(self, prefix: Tokens) -> None:
        self._kept = prefix

    def passes(self, readings: Sequence[Reading]) -> Iterator[list[int]]:
        group: list[int] = []
        size = 0
        previous: Tokens = ()
        for tokens, index in sorted((reading.tokens, index) for index, reading in enumerate(readings)):
            new = max(len(tokens) - shared_length(previous, tokens), readings[index].count)
            if group and size + new > self._budget:
                yield group
                group, size = [], 0
            group.append(index)
            size += new
            previous = tokens
        if group:
            yield group

    def read(self, readings: Sequence[Reading]) -> list[Tensor]:
        _, *paths = self._tree.paths([self._kept, *(reading.tokens for reading in readings)])
        queries: dict[Node, _Query] = {}
        for row, (reading, path) in enumerate(zip(readings, paths, strict=True)):
            for position, node in enumerate(path):
                if node not in queries and (not node.computed or position >= len(path) - reading.count):
                    queries[node] = _Query(row, position, len(queries))
        device = self._network.device
        slots = [np.array([node.slot for node in path]) for path in paths]
        ordered = list(queries.values())
        block_size = 64 if device.type == "cpu" else 512
        pack = _Pack(
            self._store,
            self._tree.capacity,
            torch.tensor([node.slot for node in queries], device=device),
            [_Block(ordered[n : n + block_size], slots, device) for n in range(0, len(ordered), block_size)],
        )
        wanted = [
            [queries[node].place for node in path[-reading.count :]]
            for reading, path in zip(readings, paths, strict=True)
        ]
        with _last_layer_only_at(self._network, sorted(set().union(*wanted)), len(queries)):
            states = self._network.base_model(
                input_ids=torch.tensor([[node.token for node in queries]], device=device),
                position_ids=torch.tensor([[query.position for query in ordered]], device=device),
                use_cache=False,
                pack=pack,
            ).last_hidden_state[0]
        for node in queries:
            node.computed = True
        return [states[places] for places in wanted]

    def logits(self, states: Tensor, among: Tokens | None = None) -> Tensor:
        weight = self._network.get_output_embeddings().weight
        return linear(states, weight if among is None else weight[list(among)])


@contextmanager
def _last_layer_only_at(network: Any, places: list[int], length: int) -> Iterator[None]:
    """Nothing reads the last feed-forward block's output, but where a prediction is wanted."""
    block = next(stack for stack in network.base_model.children() if isinstance(stack, ModuleList))[-1].mlp
    index = torch.tensor(places, device=network.device)

    def spread(_block: Any, _inputs: Any, outputs: Tensor) -> Tensor:
        return outputs.new_zeros(1, length, outputs.shape[-1]).index_copy_(1, index, outputs)

    with (
        block.register_forward_pre_hook(lambda _block, inputs: inputs[0][:, index]),
        block.register_forward_hook(spread),
    ):
        yield


@dataclass(frozen=True, slots=True)
class _Query:
    """A token to compute."""

    row: int
    position: int
    place: int
    """In the packed row."""


class _Block:
    """Neighbouring queries and the slots that any of them sees, which keeps attention's cost down."""

    def __init__(self, queries: Sequence[_Query], slots: Sequence[np.ndarray], device: torch.device) -> None:
        self.places = slice(queries[0].place, queries[-1].place + 1)
        runs = [(row, np.array([q.position for q in run])) for row, run in groupby(queries, lambda q: q.row)]
        seen = [slots[row][: positions[-1] + 1] for row, positions in runs]
        columns = np.unique(np.concatenate(seen))
        distances = []
        for (_, positions), path in zip(runs, seen, strict=True):
            distance = np.full((len(positions), len(columns)), -1, dtype=np.int32)
            distance[:, columns.searchsorted(path)] = positions[:, None] - np.arange(len(path))
            distances.append(distance)
        self.slots = torch.from_numpy(columns).to(device)
        self._distances = torch.from_numpy(np.concatenate(distances)).to(device)
        """How far back each slot lies in each query's text; negative where it doesn't."""

    def mask(self, window: int | None) -> Tensor:
        visible = self._distances >= 0
        return (visible & (self._distances < window) if window else visible)[None, None]


@dataclass(frozen=True)
class _Pack:
    store: dict[int, Tensor]
    """For each layer: slot, key or value, head, feature."""
    capacity: int
    slots: Tensor
    blocks: Sequence[_Block]

    def remember(self, layer: int, keys: Tensor, values: Tensor) -> Tensor:
        new = torch.stack([keys[0].transpose(0, 1), values[0].transpose(0, 1)], dim=1)
        old = self.store.get(layer, new[:0])
        if len(old) < self.capacity:
            grown = new.new_empty(self.capacity, *new.shape[1:])
            grown[: len(old)] = old
            self.store[layer] = grown
        return self.store[layer].index_copy_(0, self.slots, new)


def _attend(
    module: Any,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    mask: None,
    *,
    pack: _Pack,
    scaling: float,
    sliding_window: int | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    stored = pack.remember(module.layer_idx, keys, values)
    outputs = []
    for block in pack.blocks:
        seen_keys, seen_values = stored.index_select(0, block.slots).permute(1, 2, 0, 3)[:, None]
        output = scaled_dot_product_attention(
            queries[:, :, block.places],
            seen_keys,
            seen_values,
            block.mask(sliding_window),
            scale=scaling,
            enable_gqa=queries.shape[1] != keys.shape[1],
        )
        outputs.append(output.transpose(1, 2))
    return torch.cat(outputs, dim=1), None
