from hypothesis import given
from hypothesis import strategies as st

from ablate.models.local.prefixes import PrefixTree

sequences = st.lists(st.integers(0, 2), max_size=6).map(tuple)


@given(st.lists(st.lists(sequences, max_size=4), max_size=8))
def test_a_computed_slot_always_holds_its_own_prefix(calls):
    tree = PrefixTree(capacity=4)
    store = {}
    for call in calls:
        paths = tree.paths(call)
        prefixes = {
            n: tokens[: i + 1] for tokens, p in zip(call, paths, strict=True) for i, n in enumerate(p)
        }
        for node, prefix in prefixes.items():
            if not node.computed:
                store[node.slot], node.computed = prefix, True
        assert all(store[node.slot] == prefix for node, prefix in prefixes.items())
        assert all(0 <= slot < tree.capacity <= 30 for slot in store)
