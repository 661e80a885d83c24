import pytest

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon


@pytest.fixture(scope="session")
def finder(parser):
    return CueFinder(load_lexicon(["default"]), parser)
