import pytest

from ablate.checks.checker import Checker
from ablate.checks.profile import Profile, load_profile
from ablate.checks.result import Candidate
from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.models.pool import ModelPool
from ablate.models.protocols import Answer


class ScriptedModels:
    """All is entailed, unless one text alone has "sweaters".

    The language model is surprised by "zonk", and by "whistled" among a text's first three words.
    """

    identity = None

    def __init__(self):
        self.classified = []

    def likelihood(self, requests):
        for index, request in enumerate(requests):
            tokens = tuple(f" {word}" for word in request.text.split())
            odd = ["zonk" in token or (token == " whistled" and n < 3) for n, token in enumerate(tokens)]
            yield index, Answer(values=tuple(-40.0 if is_odd else -2.0 for is_odd in odd), tokens=tokens)

    def classify(self, requests):
        for index, request in enumerate(requests):
            self.classified.append((request.text, request.second))
            follows = float(("sweaters" in request.text) == ("sweaters" in request.second))
            if len(request.text) > 500:
                yield index, Answer(problem="too_long")
            else:
                yield index, Answer(probabilities={"entailment": follows, "contradiction": 1 - follows})


class ScriptedPool(ModelPool):
    def __init__(self, backend):
        super().__init__()
        self._scripted = self.adopt("scripted", backend)

    def open(self, model):
        return self._scripted


@pytest.fixture(scope="session")
def finder(parser):
    return CueFinder(load_lexicon(["default"]), parser)


@pytest.fixture
def models():
    return ScriptedModels()


@pytest.fixture
def pool(models):
    return ScriptedPool(models)


@pytest.fixture
def checker(finder, pool):
    return Checker(load_profile("default"), finder, pool)


@pytest.fixture
def run_check(finder, pool):
    """The result of one check of the default profile."""

    def run(name, original, rewrite):
        profile = Profile({name: load_profile("default").checks[name]})
        [(result,)] = Checker(profile, finder, pool).check([Candidate(original, rewrite)])
        return result

    return run
