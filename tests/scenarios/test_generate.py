import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ablate.errors import InputError
from ablate.scenarios.generate import MAX_PER_ILLUSION, Count, DuplicateFilter, generate_pairs
from ablate.scenarios.template import ILLUSIONS


def assert_well_formed(row):
    assert row["control"] != row["experimental"]
    for text in (row["control"], row["experimental"]):
        assert re.fullmatch(r"""[A-Z][A-Za-z ,.:'"-]+\.""", text), text
        assert not re.search(r"  | [,.:]|[,.:]{2}|\. [a-z]|\b(\w+) \1\b", text), text
        assert not re.search(r"\b[Aa] (?!uni[cfv]|one-)([aeiou]|hour)", text), text
        assert not re.search(r"\b[Aa]n (?!hour)([^aeiouAEIOU]|uni[cfv]|one-)", text), text


def test_the_default_set_is_as_large_as_the_papers_and_well_formed(default_set):
    assert len({row["id"] for row in default_set.rows}) == len(default_set.rows) >= 6684
    for row in default_set.rows:
        assert_well_formed(row)


def test_each_illusion_has_enough_templates_of_both_lengths(default_set):
    templates = {(row["illusion"], row["length"], row["template"]) for row in default_set.rows}
    cells = Counter((illusion, length) for illusion, length, _ in templates)
    for illusion in ILLUSIONS:
        assert cells[illusion, "short"] >= 14
        assert cells[illusion, "long"] >= 6


def test_counts_describe_the_rows(default_set):
    kept = Counter((row["illusion"], row["length"]) for row in default_set.rows)
    assert {(count.illusion, count.length): count.after for count in default_set.counts} == kept
    assert all(count.after < count.before for count in default_set.counts)
    for illusion in ILLUSIONS:
        assert sum(count.before for count in default_set.counts if count.illusion == illusion) == 2000


def test_length_does_not_give_the_side_away(default_set):
    for illusion in ILLUSIONS:
        rows = [row for row in default_set.rows if row["illusion"] == illusion]
        assert 0.3 < sum(len(row["experimental"]) > len(row["control"]) for row in rows) / len(rows) < 0.7


@settings(max_examples=5)
@given(st.integers())
def test_any_seed_is_reproducible_and_well_formed(seed):
    rows = generate_pairs(seed=seed, per_illusion=48).rows
    assert rows == generate_pairs(seed=seed, per_illusion=48).rows
    assert rows != generate_pairs(seed=seed + 1, per_illusion=48).rows
    for row in rows:
        assert_well_formed(row)


def test_an_id_names_the_same_pair_whatever_else_is_generated(default_set, template_file):
    added = template_file("{name} [sat | fell].", head='version = 1\nillusion = "oddball"')
    by_id = {row["id"]: row for row in default_set.rows}
    rows = generate_pairs(per_illusion=50, templates=[added]).rows
    assert [row["id"] for row in rows if row != by_id.get(row["id"])] == ["oddball-one-1"]


def test_a_new_name_alone_makes_a_duplicate(template_file):
    added = template_file("{name} [found | lost] {his} {keys/hat}.")
    assert generate_pairs(per_illusion=40, templates=[added]).counts[-1] == Count("mine", "short", 40, 2)


def test_the_filter_allows_for_one_word_in_twenty():
    words = [f"word{n}" for n in range(40)]
    duplicates = DuplicateFilter()
    assert duplicates.admit(words)
    assert not duplicates.admit(words)
    assert not duplicates.admit(["x", "y", *words[2:]])
    assert duplicates.admit(["x", "y", "z", *words[3:]])


@pytest.mark.parametrize("per_illusion", [0, -1, MAX_PER_ILLUSION + 1])
def test_a_size_out_of_range_is_refused(per_illusion):
    with pytest.raises(InputError, match="out of range"):
        generate_pairs(per_illusion=per_illusion)


@pytest.mark.parametrize("text", ["It was [{red/blue} | {red/green}].", "[ | It rained.]"])
def test_equal_or_empty_sides_are_refused(template_file, text):
    with pytest.raises(InputError, match="mine-one gave two equal sides or an empty one"):
        generate_pairs(per_illusion=40, templates=[template_file(text)])
