from pathlib import Path

import pytest

from project import run


@pytest.fixture(scope="session")
def lying_driver(tmp_path_factory):
    library = tmp_path_factory.mktemp("driver") / "liar.so"
    source = Path(__file__).parent / "lying_driver.c"
    run("cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", source, "-o", library, "-ldl")
    return library
