import pkgutil

import pytest

from ablate.checks import catalog
from ablate.checks.checker import Checker
from ablate.checks.profile import load_profile
from ablate.checks.result import Candidate
from ablate.errors import InputError


@pytest.fixture
def load(tmp_path):
    def written(text):
        path = tmp_path / "mine.toml"
        path.write_text(text)
        return load_profile(str(path))

    return written


def test_the_bundled_profiles_use_every_check_but_those_for_own_profiles():
    used = load_profile("default").checks.keys() | load_profile("placebo").checks.keys()
    assert used | {"metric", "entailed", "entails_back"} == {
        module.name for module in pkgutil.iter_modules(catalog.__path__)
    }


def test_the_digest_follows_settings_and_not_layout(load):
    digest = load("version = 1\n[checks.names]\n").digest
    assert load("# mine\nversion = 1\nchecks.names.threshold = 0\n").digest == digest
    assert load("version = 1\n[checks.names]\nthreshold = 1\n").digest != digest
    assert load_profile("default").digest != load_profile("placebo").digest


def test_a_placebo_keeps_the_users_checks_of_meaning(load):
    profile = load('version = 1\n[checks.cues]\n[checks.entailed]\nmodel = "hf:some/nli"\nthreshold = 0.9\n')
    placebo = profile.for_placebo()
    assert placebo.checks.keys() == {"cues_kept", "reworded", "entailed"}
    assert placebo.checks["entailed"] == profile.checks["entailed"]


def test_a_profile_of_format_1_gets_the_successors_of_deleted_checks(load):
    profile = load(
        'version = 1\n[checks.names]\nthreshold = 2\n[checks.roles]\n[checks.style]\ncheck = "stumps"\n'
        '[checks.nothing_lost]\nmodel = "hf:some/embedder"\nthreshold = 0.4\n'
        '[checks.entailed]\nmodel = "hf:some/nli"\nthreshold = 0.9\n'
    )
    assert profile.checks.keys() == {"names", "entailed", "panel", "verified"}
    assert (profile.checks["names"].threshold, profile.checks["entailed"].model) == (2, "hf:some/nli")
    assert profile.without_models().skipped == {"panel", "verified"}


def test_the_released_default_profile_opens_as_todays(load):
    gone = "pronouns roles grammar stumps swapped_cues nothing_lost nothing_added"
    kept = "passage protected cues cues_kept names mended polarity order"
    tables = "".join(f"[checks.{name}]\nthreshold = 0\n" for name in f"{gone} {kept}".split())
    assert load(f"version = 1\n{tables}").checks == load_profile("default").checks
    with pytest.raises(InputError, match="no check 'pronouns'"):
        load(f"version = 2\n{tables}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 3\n[checks.names]", "mine.toml: version"),
        ("version = 1\n[checks]", "mine.toml: checks"),
        ("version = 1\n[checks.nmes]", "no check 'nmes'. Choose from: cues, "),
        ("version = 1\n[checks.names]\ntreshold = 1", r"\[checks.names\]: treshold: unknown setting"),
        ("version = 1\n[checks.names]\nthreshold = nan", r"\[checks.names\]: threshold"),
        ("version = 1\n[checks.entailed]", r"\[checks.entailed\]: model"),
        ('version = 1\n[checks.entailed]\nmodel = "nli"', r"entailed\]: model: unknown model 'nli'"),
    ],
)
def test_a_bad_profile_names_the_place(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


@pytest.mark.parametrize("name", ["entailed", "entails_back"])
def test_an_entailment_model_can_decide_alone(load, finder, pool, name):
    checker = Checker(load(f'version = 1\n[checks.{name}]\nmodel = "hf:some/nli"'), finder, pool)
    rows = checker.check(
        [Candidate("Ada often knits sweaters.", new) for new in ("Ada knits sweaters.", "Ada knits.")]
    )
    assert [(result.passed, result.value) for (result,) in rows] == [(True, 1), (False, 0)]
