"""The fast reader. It reads each distinct prefix once and pads nothing.

The tokens of a pass that haven't been read before go through the model as one row. Each keeps its position in
its own text, and attends only to the tokens before it there, whose keys and values are in a shared store.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
lazy from transformers import AttentionInterface

from ablate.batching import sized_batches
from ablate.models.local.attention import Block, NewToken, Pack, attend
from ablate.models.local.hardware import Precision, tokens_per_pass
from ablate.models.local.prefixes import Node, PrefixTree, shared_length
from ablate.models.local.readers import Reader, Reading
from ablate.models.local.tokens import Tokenizer

_ATTENTION = "cue_ablate_packed"
# Not cuDNN's, which compiles a kernel for each new shape.
_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]
_QUERIES_A_BLOCK = {"cpu": 64}
_PROBES = ("The cat sat by the door, and would not move.", "The cat was born in Paris in 2019")
_ROUNDING = {"fp32": 1e-3, "bf16": 0.05, "int8": 0.2}  # the most that a format alone moves logits, relatively


@torch.inference_mode()  # type: ignore[untyped-decorator]
def causal_reader(network: Any, tokenizer: Tokenizer, precision: Precision) -> Reader:
    """The packed reader if this model gives the same logits with it as alone; otherwise the plain one."""
    config = network.config.get_text_config()
    # What happens only in long texts wouldn't show in the probe.
    rope = str(getattr(config, "rope_parameters", ""))
    kinds = set(getattr(config, "layer_types", None) or ())
    if "dynamic" in rope or "longrope" in rope or kinds - {"full_attention", "sliding_attention"}:
        return Reader(network, tokenizer)
    window = getattr(config, "sliding_window", None) if hasattr(type(config), "sliding_window") else None
    slides = bool(window) and kinds != {"full_attention"}

    probes = [Reading((tokenizer.start, *tokenizer.text(text)), count=5) for text in _PROBES]
    (expected,) = Reader(network, tokenizer).read(probes[-1:])
    usual_attention = network.config._attn_implementation
    AttentionInterface.register(_ATTENTION, attend)
    trial = PackedReader(network, tokenizer)
    try:
        network.set_attn_implementation(_ATTENTION)
        error = trial.read(probes)[-1] - expected
    except Exception:  # a model that can't be packed may fail in any way
        error = expected * torch.inf
    rounding = _ROUNDING["int8" if getattr(network, "is_quantized", False) else precision]
    # The median, since rounding may send one token to another expert.
    agrees = (error.std(-1) / expected.std(-1)).median() <= rounding
    if agrees and len(trial.windows) == config.num_hidden_layers and any(trial.windows.values()) == slides:
        return PackedReader(network, tokenizer)
    network.set_attn_implementation(usual_attention)
    return Reader(network, tokenizer)


class PackedReader(Reader):
    checks_guesses = True

    def __init__(self, network: Any, tokenizer: Tokenizer) -> None:
        super().__init__(network, tokenizer)
        self._budget = tokens_per_pass()
        self.rows = self._budget // 16
        self.windows: dict[Any, int | None] = {}
        """How far back each attention layer has looked."""
        self._tree = PrefixTree(2 * self._budget)
        self._store: dict[Any, Tensor] = {}

    def _passes(self, readings: Sequence[Reading]) -> Iterator[list[int]]:
        ordered = sorted((reading.tokens, index) for index, reading in enumerate(readings))
        new = {
            index: max(len(tokens) - shared_length(previous, tokens), readings[index].count)
            for (previous, _), (tokens, index) in pairwise([((), -1), *ordered])
        }
        return sized_batches(new, new.__getitem__, self._budget)

    def read(self, readings: Sequence[Reading]) -> list[Tensor]:
        _, *paths = self._tree.paths([self.kept, *(reading.tokens for reading in readings)])
        queries: dict[Node, NewToken] = {}
        for row, (reading, path) in enumerate(zip(readings, paths, strict=True)):
            first = len(path) - reading.count
            while first and not path[first - 1].computed:
                first -= 1
            for position, node in enumerate(path[first:], start=first):
                if node not in queries:
                    queries[node] = NewToken(row, position, len(queries))
        device = self.network.device
        slots = [np.array([node.slot for node in path]) for path in paths]
        ordered = list(queries.values())
        size = _QUERIES_A_BLOCK.get(device.type, 1024)
        pack = Pack(
            self._store,
            self.windows,
            self._tree.capacity,
            torch.tensor([node.slot for node in queries], device=device),
            [Block(ordered[start : start + size], slots, device) for start in range(0, len(ordered), size)],
        )
        counts = [reading.count for reading in readings]
        wanted = [queries[node].place for n, path in zip(counts, paths, strict=True) for node in path[-n:]]
        places = torch.tensor(wanted, device=device)
        with sdpa_kernel(_KERNELS), _last_layer_only_at(self.network, places.unique(), len(queries)):
            logits = self.network(
                input_ids=torch.tensor([[node.token for node in queries]], device=device),
                position_ids=torch.tensor([[query.position for query in ordered]], device=device),
                logits_to_keep=places.cpu(),
                use_cache=False,
                pack=pack,
            ).logits[0]
        for node in queries:
            node.computed = True
        return list(logits.float().split(counts))


@contextmanager
def _last_layer_only_at(network: Any, places: Tensor, length: int) -> Iterator[None]:
    """Nothing reads the last feed-forward block's output, but where a prediction is wanted."""
    block = getattr(getattr(network.get_decoder(), "layers", [None])[-1], "mlp", None)
    if block is None or not hasattr(block, "down_proj"):
        yield
        return

    def spread(_block: Any, _inputs: Any, outputs: Tensor) -> Tensor:
        blank = outputs.new_zeros(1, length, outputs.shape[-1])
        return blank.index_copy_(1, places.to(outputs.device), outputs)

    with (
        block.register_forward_pre_hook(lambda _block, inputs: inputs[0][:, places.to(inputs[0].device)]),
        block.register_forward_hook(spread),
    ):
        yield
