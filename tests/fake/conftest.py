import pytest
from standing_in import build


@pytest.fixture(scope="session")
def order(tmp_path_factory):
    return build("order", tmp_path_factory)


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    return build("programs", tmp_path_factory)
