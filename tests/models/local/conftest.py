from functools import cache

import pytest

from tests.models.local import tiny


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Family -> its folder and its plain model."""

    @cache
    def save(family):
        folder = tmp_path_factory.mktemp(family)
        return folder, tiny.save(family, folder)

    return save
