"""The pytest plugin of `handlegen fake`, which fails the test in which a finding arose."""

import ctypes
import functools
import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

OUT_OF_MEMORY = 2
LOG = os.environ.get("HANDLEGEN_FAKE_LOG")
READ_SO_FAR = pytest.StashKey[int]()


@functools.cache
def driver() -> ctypes.CDLL:
    """The same library that the tests load."""
    library = ctypes.CDLL("libcuda.so.1")
    library.fake_fail_nth.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_int]
    return library


def take_findings(config: pytest.Config) -> list[str]:
    """Gives the findings that any process has logged since the last call."""
    if LOG is None:
        return []
    driver().fake_forget_findings()
    with Path(LOG).open("rb") as log:
        log.seek(config.stash.get(READ_SO_FAR, 0))
        records = log.read().decode(errors="replace").split("\n\n")
        config.stash[READ_SO_FAR] = log.tell()
    own = [record for record in records if record.startswith("finding ")]
    return list(dict.fromkeys(record.partition("\n")[2] for record in own))


def pytest_configure() -> None:
    """Gives each worker of pytest-xdist its own log, so that none fails for another's finding."""
    global LOG
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if LOG is not None and worker is not None:
        LOG = os.environ["HANDLEGEN_FAKE_LOG"] = f"{LOG}-{worker}"
        Path(LOG).touch()
        driver().fake_log_to(LOG.encode())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    """Leaves what was found before the first test to the command's own report."""
    take_findings(session.config)


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, Any, None]:
    """Fails the set-up, the call or the teardown that has just ended, if it had a finding."""
    report = (yield).get_result()
    findings = "\n\n".join(take_findings(item.config))
    if findings and report.failed:
        report.sections.append(("handlegen fake", findings))
    elif findings:
        report.outcome = "failed"
        report.longrepr = findings
        vars(report).pop("wasxfail", None)


class FakeDriver:
    """What the fixture `fake_driver` gives."""

    def fail(self, function: str, n: int = 1, code: int = OUT_OF_MEMORY) -> None:
        """Fails the nth call of a driver function from now. A sticky code stays for this test."""
        if not driver().fake_has_function(function.encode()):
            raise ValueError(f"the driver has no function {function}")
        if n < 1:
            raise ValueError("calls are counted from 1")
        driver().fake_fail_nth(function.encode(), n, int(code))


@pytest.fixture
def fake_driver() -> Iterator[FakeDriver]:
    """Injects failures, and takes back those that are left when the test ends."""
    if LOG is None:
        pytest.skip("it needs 'handlegen fake'")
    yield FakeDriver()
    driver().fake_forget_failures()
