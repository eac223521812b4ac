import shutil
from pathlib import Path

import pytest

from project import ROOT, TALLY, run, toolkit


@pytest.fixture(scope="session")
def lying_driver(tmp_path_factory):
    library = tmp_path_factory.mktemp("driver") / "liar.so"
    source = Path(__file__).parent / "lying_driver.c"
    run("cc", "-shared", "-fPIC", "-Wl,-Bsymbolic", source, "-o", library, "-ldl")
    return library


@pytest.fixture
def tally(project):
    project.start_anew("--lean", "--only", "get_primary_context,choose_library_copy")
    shutil.copytree(ROOT / "examples/tally", project.folder / "tally")
    project.write("spec/tally.lua", TALLY)
    project("update", "--cuda-home", toolkit("13.2"))
    return project
