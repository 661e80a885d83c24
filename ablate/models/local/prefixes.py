"""Remembers which tokens have been read, as a prefix tree, and where each one's keys and values lie."""

from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ablate.models.local.tokens import Tokens


@dataclass(eq=False, slots=True)
class Node:
    token: int
    siblings: dict[int, "Node"]
    children: dict[int, "Node"] = field(default_factory=dict)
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
        paths = [self._path(tokens) for tokens in sequences]
        slots_given = len(self._by_last_use)
        for path in paths:
            # A node is used later than its children, so the one to give way is always a leaf.
            for node in reversed(path):
                self._by_last_use[node] = None
                self._by_last_use.move_to_end(node)
        needed = dict.fromkeys(node for path in paths for node in path)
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

    def _path(self, tokens: Tokens) -> list[Node]:
        path = []
        siblings = self._roots
        for token in tokens:
            node = siblings.get(token)
            if node is None:
                node = siblings[token] = Node(token, siblings)
            path.append(node)
            siblings = node.children
        return path


def shared_length(first: Tokens, second: Tokens) -> int:
    differences = (place for place, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
