"""Attention for a packed row, whose tokens belong to several texts and see keys from earlier passes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention


@dataclass(frozen=True, slots=True)
class NewToken:
    """A token to compute: one of attention's queries."""

    row: int
    position: int
    place: int
    """In the packed row."""


class Block:
    """Neighbouring queries and the slots that any of them sees, which keeps attention's cost down."""

    def __init__(self, queries: Sequence[NewToken], slots: list[np.ndarray], device: torch.device) -> None:
        self.places = slice(queries[0].place, queries[-1].place + 1)
        runs = [(row, np.array([q.position for q in run])) for row, run in groupby(queries, lambda q: q.row)]
        seen = [slots[row][: positions[-1] + 1] for row, positions in runs]
        columns = np.flatnonzero(np.bincount(np.concatenate(seen)))
        distances = []
        for (_, positions), path in zip(runs, seen, strict=True):
            distance = np.full((len(positions), len(columns)), -1, dtype=np.int32)
            distance[:, columns.searchsorted(path)] = positions[:, None] - np.arange(len(path))
            distances.append(distance)
        self.slots = torch.from_numpy(columns).to(device)
        self._distances = torch.from_numpy(np.concatenate(distances)).to(device)
        """How far back each slot lies in each query's text; negative where it doesn't."""
        self._masks: dict[int | None, Tensor] = {}

    def mask(self, window: int | None, scores: Tensor) -> Tensor:
        """To add to attention's scores, in the format and on the device of `scores`."""
        if window not in self._masks:
            hidden = (self._distances < 0) | (self._distances >= window) if window else self._distances < 0
            self._masks[window] = torch.where(hidden, -torch.inf, 0.0)[None, None]
        self._masks[window] = self._masks[window].to(scores)
        return self._masks[window]


@dataclass(frozen=True)
class Pack:
    store: dict[Any, Tensor]
    """For each layer: slot, key or value, head, feature."""
    windows: dict[Any, int | None]
    capacity: int
    slots: Tensor
    blocks: Sequence[Block]

    def remember(self, layer: Any, keys: Tensor, values: Tensor) -> Tensor:
        new = torch.stack([keys[0].transpose(0, 1).to(values.dtype), values[0].transpose(0, 1)], dim=1)
        old = self.store.get(layer, new[:0])
        if len(old) < self.capacity:
            grown = new.new_empty(self.capacity, *new.shape[1:])
            grown[: len(old)] = old
            self.store[layer] = grown
        return self.store[layer].index_copy_(0, self.slots.to(new.device), new)


def attend(
    module: Any,
    queries: Tensor,
    keys: Tensor,
    values: Tensor,
    attention_mask: Tensor | None,
    *,
    pack: Pack,
    scaling: float | None = None,
    sliding_window: int | None = None,
    s_aux: Tensor | None = None,
    dropout: float = 0,
    position_ids: Tensor | None = None,
    **others: Any,
) -> tuple[Tensor, None]:
    """The signature is that of transformers' attention functions; `s_aux` holds gpt-oss's sinks."""
    if any(isinstance(each, Tensor | float) for each in (attention_mask, *others.values())):
        raise NotImplementedError("This model changes its attention scores in a way of its own.")
    pack.windows[module] = sliding_window
    queries = queries.to(values.dtype)
    group = queries.shape[1] // keys.shape[1]
    stored = pack.remember(module, keys, values)
    outputs = []
    for block in pack.blocks:
        seen = stored.index_select(0, block.slots.to(stored.device))
        mask = block.mask(sliding_window, queries)
        if s_aux is not None:  # a sink is one more key, with a fixed score and a value of zero
            seen = pad(seen, (0, 0, 0, 0, 0, 0, 0, 1))
            sinks = s_aux.to(mask).view(1, -1, 1, 1).expand(-1, -1, mask.shape[2], -1)
            mask = torch.cat([mask.expand(-1, len(s_aux), -1, -1), sinks], dim=-1)
        if group > 1 and seen.is_cuda:  # its quick kernel takes a mask or grouped heads, but not both
            seen = seen.repeat_interleave(group, dim=2)
        seen_keys, seen_values = seen.permute(1, 2, 0, 3)[:, None]
        output = scaled_dot_product_attention(
            queries[:, :, block.places],
            seen_keys,
            seen_values,
            mask,
            scale=scaling,
            enable_gqa=queries.shape[1] != seen_keys.shape[1],
        )
        outputs.append(output.transpose(1, 2))
    return torch.cat(outputs, dim=1), None
