"""A package is built for each base of StickyCUDAError: one as a wheel, one from a git URL.

The second also drops owners only on the main thread.
"""

import importlib.util
from pathlib import Path

import pytest

from building import PRELUDE, build_example, compile_module, copy_of_out, pip, runner
from project import Project, real_driver

HERE = Path(__file__).parent


def new_site(tmp_path_factory):
    if not (importlib.util.find_spec("Cython") and importlib.util.find_spec("cuda")):
        pytest.skip("no Cython and cuda-bindings: './bootstrap test' fetches them with micromamba")
    return tmp_path_factory.mktemp("python") / "site"


@pytest.fixture
def empty_site(tmp_path_factory):
    return new_site(tmp_path_factory)


def add_clients(site):
    compile_module(HERE / "first.pyx", site)
    build_example(site)
    return site


@pytest.fixture(scope="session")
def default_site(tmp_path_factory):
    site = new_site(tmp_path_factory)
    pip("wheel", "--wheel-dir", site.parent, copy_of_out(site.parent))
    pip("install", "--target", site, next(site.parent.glob("cuhandle-*.whl")))
    return add_clients(site)


@pytest.fixture(scope="session")
def base_exception_site(tmp_path_factory):
    site = new_site(tmp_path_factory)
    project = Project(site.parent / "repository")
    project.set_layer('sticky_base_exception = true, python_cleanup = "main_thread",')
    project("generate")
    project.commit()
    pip("install", "--target", site, f"git+file://{project.folder}#subdirectory=out")
    return add_clients(site)


@pytest.fixture
def python(default_site):
    return runner(default_site)


@pytest.fixture(params=["default_site", "base_exception_site"])
def python_either(request):
    """Under each base in turn. IS_EXCEPTION tells the code which."""
    python = runner(request.getfixturevalue(request.param))
    return lambda code: python(
        code, PRELUDE + f"IS_EXCEPTION = {request.param == 'default_site'}\n"
    )


@pytest.fixture
def bindings_driver():
    """Gives cuda.bindings a real libcuda of its own, which nobody initialises."""
    return {"LD_LIBRARY_PATH": real_driver().parent}
