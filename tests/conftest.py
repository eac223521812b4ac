import pytest

from project import Project

# Each of these takes long to build, so its tests go to one worker, and go first.
SHARED_BUILDS = ["default_site", "python_either", "installed"]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for name in set(SHARED_BUILDS) & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(name.replace("python_either", "default_site")))
            break
