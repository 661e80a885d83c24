import re
from pathlib import Path
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.errors import InputError
from ablate.scenarios.fill import fill
from ablate.scenarios.pattern import parse_pattern
from ablate.scenarios.template import BUNDLED, load_templates


def sides(path):
    [template] = load_templates([path])
    draws = (fill(template, Random(seed)) for seed in range(40))
    return {(control, experimental) for control, experimental, _ in draws}


def test_a_choice_is_made_once_for_both_sides(template_file):
    assert sides(template_file("The {cat / dog}\n [slept | ran].")) == {
        ("The cat slept.", "The cat ran."),
        ("The dog slept.", "The dog ran."),
    }


def test_linked_slots_come_from_one_row(template_file):
    slots = 'slots."pet sound" = [["owl", "hooted"], ["dog", "barked"]]'
    assert sides(template_file("A {pet} [sat | {sound}]. {Pet} gone.", slots)) == {
        ("An owl sat. Owl gone.", "An owl hooted. Owl gone."),
        ("A dog sat. Dog gone.", "A dog barked. Dog gone."),
    }


def test_pronouns_agree_with_each_other(template_file):
    found = {control for control, _ in sides(template_file("{He} told {himself} {his} [news | lie]."))}
    assert found == {"He told himself his news.", "She told herself her news."}


def test_a_templates_slot_replaces_the_files(template_file):
    head = 'version = 1\nillusion = "mine"\nslots.drink = ["tea"]\nslots.food = ["rice"]'
    path = template_file("{Drink} [and | or] {food}.", 'slots.drink = ["milk"]', head)
    assert sides(path) == {("Milk and rice.", "Milk or rice.")}


@pytest.mark.parametrize(
    "phrase",
    ["an apple", "an hour", "a uniform", "an unusual hat", "a one-way street", "an 8-day trip", "a user"],
)
def test_the_article_agrees_on_each_side(template_file, phrase):
    path = template_file(f"It is a [pear | {phrase.split(' ', 1)[1]}].")
    assert sides(path) == {("It is a pear.", f"It is {phrase}.")}


@pytest.mark.parametrize("start", ["Plan A", "Maria", "Ian"])
def test_only_articles_are_changed(template_file, start):
    assert sides(template_file(f"{start} [ended | won].")) == {(f"{start} ended.", f"{start} won.")}


def test_an_empty_side_leaves_no_gap_and_a_slash_is_text(template_file):
    path = template_file("[ | Suddenly,] 1/2 of an [ | huge] egg fell [ | down].")
    assert sides(path) == {("1/2 of an egg fell.", "Suddenly, 1/2 of a huge egg fell down.")}


@pytest.mark.parametrize(
    ("text", "slots", "message"),
    [
        ("It rained.", "", "has no contrast"),
        ("It [rained | snowed.", "", "[ is never closed"),
        ("It [rained | snowed]}.", "", "} is out of place"),
        ("It {rained | snowed}.", "", "| is out of place"),
        ("It [rained/snowed].", "", "two different sides"),
        ("It [rained | rained].", "", "two different sides"),
        ("It [a | [b | c]].", "", "inside another"),
        ("{a hat} [a | b]", "", "braces hold"),
        ("{" * 50, "", "deep"),
        ("{nmae} [sat | ran].", "", "unknown slot {nmae}"),
        ("{pet} [sat | ran].", "slots.pet = []", "slots.pet has no list"),
        ("{pet} [sat | ran].", 'slots.pet = "cat"', "slots.pet has no list"),
        ("{pet} [sat | ran].", "slots.pet = [3]", "value 1: give one text"),
        ("{pet} [sat | ran].", 'slots.pet = ["{pet}"]', "unknown slot {pet}"),
        ("{pet} [sat | ran].", 'slots.pet = ["[a | b]"]', "holds a contrast"),
        ("{pet} [sat | ran].", 'slots."pet sound" = [["a", "b"], ["c"]]', "value 2: give one text"),
        ("{name} [sat | ran].", 'slots.name = ["Jo"]', "'name' is taken"),
        ("{name} [sat | ran].", 'lenght = "long"', "lenght: unknown setting"),
    ],
)
def test_a_faulty_template_is_refused_with_its_place(template_file, text, slots, message):
    with pytest.raises(InputError, match=rf"mine\.toml: template\.one.*{re.escape(message)}"):
        load_templates([template_file(text, slots)])


def test_another_version_is_refused(template_file):
    with pytest.raises(InputError, match="version"):
        load_templates([template_file("[a | b]", head='version = 2\nillusion = "mine"')])


def test_a_template_cannot_be_given_twice(tmp_path):
    with pytest.raises(InputError, match="same name"):
        load_templates([BUNDLED[0], BUNDLED[0]])
    copy = tmp_path / "copy.toml"
    copy.write_text(BUNDLED[0].read_text().replace('illusion = "emotional"', 'illusion = "copy"'))
    with pytest.raises(InputError, match="same text"):
        load_templates([BUNDLED[0], copy])


@given(st.text("{}[]|/ a", max_size=12))
def test_any_markup_is_parsed_or_refused_with_its_place(text):
    try:
        assert bool(parse_pattern(text, "here")) == bool(text.strip())
    except InputError as error:
        assert str(error).startswith("here: near")


def test_the_example_in_the_docs_works(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "benchmark.md").read_text(encoding="utf-8")
    path = tmp_path / "example.toml"
    path.write_text(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1], encoding="utf-8")
    [template] = load_templates([*BUNDLED, path])[-1:]
    assert fill(template, Random(0))[1].endswith("had stopped breathing.")


@pytest.mark.parametrize(("typed", "illusion"), [("Order.", "order"), ("My Own", "My Own")])
def test_a_bundled_illusion_is_known_in_any_spelling(tmp_path, typed, illusion):
    entry = 'template.a = { subtype = "s", length = "short", text = "A [cat | lion] sat." }'
    (tmp_path / "a.toml").write_text(f'version = 1\nillusion = "{typed}"\n{entry}')
    assert load_templates([tmp_path / "a.toml"])[0].illusion == illusion
