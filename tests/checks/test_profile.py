import pkgutil

import pytest

from ablate.checks import catalog
from ablate.checks.profile import load_profile
from ablate.errors import InputError


@pytest.fixture
def load(tmp_path):
    def written(text):
        path = tmp_path / "mine.toml"
        path.write_text(text)
        return load_profile(str(path))

    return written


def test_the_bundled_profiles_use_every_check_but_metric():
    used = load_profile("default").checks.keys() | load_profile("placebo").checks.keys()
    assert used | {"metric"} == {module.name for module in pkgutil.iter_modules(catalog.__path__)}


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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2\n[checks.names]", "mine.toml: version"),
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
