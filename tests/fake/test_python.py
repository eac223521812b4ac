"""The pytest plugin, and NVIDIA's Python packages on the fake driver."""

import sys

import pytest
from standing_in import HERE, fake

from project import ROOT, optional

PYTEST = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
TESTS = """
import ctypes
from ctypes import byref, c_void_p

cuda, context, stream = ctypes.CDLL("libcuda.so.1"), c_void_p(), c_void_p()
cuda.cuInit(0)
cuda.cuDevicePrimaryCtxRetain(byref(context), 0)
cuda.cuCtxSetCurrent(context)

def test_wrong():
    cuda.cuStreamCreate(byref(stream), 0)
    cuda.cuStreamDestroy_v2(stream)
    cuda.cuStreamQuery(stream)

def test_injects(fake_driver):
    fake_driver.fail("cuStreamCreate", n=2, code=700)
    assert [cuda.cuStreamCreate(byref(stream), 0) for _ in range(3)] == [0, 700, 700]

def test_right():
    assert cuda.cuStreamCreate(byref(stream), 0) == 0
"""


@pytest.mark.parametrize("workers", ["-n0", "-n2"])
def test_plugin_fails_only_the_test_with_the_finding(tmp_path, workers):
    (tmp_path / "test_mine.py").write_text(TESTS)
    printed = fake(sys.executable, *PYTEST, workers, cwd=tmp_path, status=66).stdout
    assert "1 failed, 2 passed" in printed and "FAILED test_mine.py::test_wrong" in printed


@pytest.mark.bindings
def test_program_is_told_that_the_cuda_runtime_cannot_work():
    code = "from cuda.bindings import runtime; print(int(runtime.cudaDeviceSynchronize()[0]))"
    done = fake(sys.executable, "-c", code)
    assert done.stdout != "0\n" and "the CUDA runtime, which cannot work" in done.stderr


@pytest.mark.long
def test_cuda_core_works():
    python = optional("cuda-core/bin/python", "platforms")
    done = fake(python, *PYTEST, HERE / "on_cuda_core.py", options=["--devices", "2"])
    assert " passed" in done.stdout and "skipped" not in done.stdout


CALL_EVERYTHING = r"""
import ctypes, os, re, sys
cuda = ctypes.CDLL("libcuda.so.1")
cuda.cuInit(0)
for symbol in re.findall(r'^  "cu[A-Z]\w+ \d+ (\w+)\(', open(sys.argv[1]).read(), re.M):
    if os.fork() == 0:
        getattr(cuda, symbol)(*[ctypes.c_size_t(0)] * 16)
        os._exit(0)
    if os.wait()[1] != 0:
        print(symbol)
"""


def test_no_function_crashes_on_null_arguments():
    lock = ROOT / "spec/toolkit.lock.lua"
    assert fake(sys.executable, "-c", CALL_EVERYTHING, lock, status=None).stdout == ""
