import pytest
from crossing import build, passed, start

from project import BUILD, ROOT, run


@pytest.mark.parametrize("target", ["arm", "musl"])
def test_generated_tests_and_thread_tests_pass(target, tmp_path):
    generated = build(target, tmp_path / "generated")
    listed = run(BUILD / "tests/test_functions", "--list").stdout.splitlines()
    assert passed(start(target, generated / "test_functions")) == len(listed)
    assert passed(start(target, generated / "test_sticky", "*_header_*")) == 2
    threads = build(target, tmp_path / "threads", ROOT / "tests/platforms")
    assert passed(start(target, threads / "test_threads", env={"STRESS_OPERATIONS": 16000})) > 12
