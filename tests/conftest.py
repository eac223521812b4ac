import pytest

from project import Project

# Each of these takes long to build, so its tests go to one worker, and go first.
SHARED_BUILDS = {
    "default_site": "python",
    "base_exception_site": "python",
    "python_either": "python",
    "installed": "installed",
}


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name in set(SHARED_BUILDS) & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(SHARED_BUILDS[name]))
            break
