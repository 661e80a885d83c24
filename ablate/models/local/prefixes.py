"""Remembers which tokens have been read, as a prefix tree, and where each one's keys and values lie."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress, count, pairwise
from operator import ne

from ablate.models.local.tokens import Tokens


@dataclass(eq=False, slots=True)
class Node:
    token: int
    siblings: dict[int, Node]
    children: dict[int, Node] = field(default_factory=dict)
    slot: int = -1
    computed: bool = False


class PrefixTree:
    """Once its slots are used up, the tokens that have gone unused for longest give theirs away."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self._roots: dict[int, Node] = {}
        self._by_last_use: OrderedDict[Node, None] = OrderedDict()

    def paths(self, sequences: Sequence[Tokens]) -> list[list[Node]]:
        """Each sequence's nodes, all with slots. The capacity grows if they need it to."""
        paths: list[list[Node]] = []
        needed: dict[Node, None] = {}
        for previous, tokens in pairwise([(), *sequences]):
            path = paths[-1][: shared_length(previous, tokens)] if paths else []
            siblings = path[-1].children if path else self._roots
            for token in tokens[len(path) :]:
                node = siblings.get(token) or siblings.setdefault(token, Node(token, siblings))
                path.append(node)
                needed[node] = None
                siblings = node.children
            paths.append(path)
        slots_given = len(self._by_last_use)
        # A node is used later than its children, so the one to give way is always a leaf.
        for node in reversed(needed):
            self._by_last_use[node] = None
            self._by_last_use.move_to_end(node)
        if len(needed) > self.capacity:
            self.capacity = len(needed) * 5 // 4
        for node in needed:
            if node.slot < 0 and slots_given < self.capacity:
                node.slot = slots_given
                slots_given += 1
            elif node.slot < 0:
                oldest, _ = self._by_last_use.popitem(last=False)
                del oldest.siblings[oldest.token]
                node.slot = oldest.slot
        return paths


def shared_length(first: Tokens, second: Tokens) -> int:
    return next(compress(count(), map(ne, first, second, strict=False)), min(len(first), len(second)))
