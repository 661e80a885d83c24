import importlib.util
import os
import shutil
from pathlib import Path

import pytest
from huggingface_hub import constants
from hypothesis import settings

from ablate.checks.profile import load_profile
from ablate.models.local.files import limit_hub_waits
from ablate.places import cache_folder
from ablate.progress import SILENT
from ablate.text.parser import Parser
from ablate.text.pipeline import load_pipeline

limit_hub_waits()  # some tests, and servers that they start, download by themselves
os.environ["HF_HUB_ETAG_TIMEOUT"] = str(constants.HF_HUB_ETAG_TIMEOUT)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def pipeline_folders(tmp_path_factory):
    """spaCy's pipeline, fetched once for all the tests unless it is installed."""
    if importlib.util.find_spec("en_core_web_sm"):
        return []
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CUE_ABLATE_CACHE", str(tmp_path_factory.mktemp("pipeline")))
        load_pipeline(None, SILENT)
        return list(cache_folder().iterdir())


@pytest.fixture(scope="session")
def parser(pipeline_folders):
    return Parser(*map(str, pipeline_folders))


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch, pipeline_folders):
    """No test touches the user's cache, or sees another test's answers."""
    folder = tmp_path_factory.mktemp("cache")
    for pipeline in pipeline_folders:
        (folder / pipeline.name).symlink_to(pipeline)
    monkeypatch.setenv("CUE_ABLATE_CACHE", str(folder))
    return folder


@pytest.fixture(scope="session")
def quick_checks(tmp_path_factory):
    """The default profile, less the checks that need a model."""
    default = load_profile("default").checks
    lines = [f"{name} = {{ threshold = {c.threshold} }}" for name, c in default.items() if not c.cost]
    path = tmp_path_factory.mktemp("profile") / "quick.toml"
    path.write_text("\n".join(["version = 2", "[checks]", *lines]))
    return str(path)


@pytest.fixture(scope="session")
def first_release_run(tmp_path_factory):
    """A run folder as version 0.1.0 wrote it."""
    folder = tmp_path_factory.mktemp("stored")
    shutil.unpack_archive(Path(__file__).parent / "fixtures" / "run-0.1.0.tar.xz", folder)
    return folder
