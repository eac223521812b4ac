"""The real libraries, alone and in a process where CuPy or PyTorch has loaded them already."""

import importlib.util
import sys

import pytest

from project import BUILD, need_gpu, run

BUILT = BUILD / "libraries/gpu"
PROGRAM = """
import ctypes as c, re, sys
import {name} as theirs

class Handle(c.Structure):
    _fields_ = [("raw", c.c_void_p), ("box", c.c_void_p)]

def copies():
    return set(re.findall(r"/\\S*libcublas\\.so\\S*", open("/proc/self/maps").read()))

matrix = {ones}
assert float((matrix @ matrix).sum()) == 8 ** 3
(path,) = copies()
layer, cublas = c.CDLL(sys.argv[1]), c.CDLL(path)
context, stream, blas, total = Handle(), Handle(), Handle(), c.c_float()
assert layer.cuh_init() == 0 and layer.cuh_get_primary_context(c.byref(context), 0) == 0
assert layer.cuh_create_stream_handle(c.byref(stream), context, 0, 0, None) == 0
assert layer.cuh_acquire_cublas_handle(c.byref(blas), context, stream, None, None) == 0
assert cublas.cublasSasum_v2(c.c_void_p(blas.raw), 64, c.c_void_p({address}), 1, c.byref(total)) == 0
assert total.value == 64 and copies() == {{path}}
layer.cuh_CublasHandle_release(c.byref(blas))
layer.cuh_destroy_library_spares(context)
assert float((matrix @ matrix).sum()) == 8 ** 3
"""


@pytest.fixture(scope="module", autouse=True)
def whole_toolkit():
    need_gpu()
    if not (BUILT / "test_results").exists():
        pytest.skip("the toolkit lacks some of the libraries")


@pytest.mark.parametrize("program", ["test_leases", "test_results"])
def test_scenarios_pass(program):
    assert "SKIPPED" not in run(BUILT / program).stdout


def test_example_replays_its_graph():
    assert run(BUILT / "captured_gemm").stdout == "21 30 45 66\n"


@pytest.mark.parametrize(
    ("name", "ones", "address"),
    [
        ("cupy", "theirs.ones((8, 8), 'f')", "matrix.data.ptr"),
        ("torch", "theirs.ones(8, 8, device='cuda')", "matrix.data_ptr()"),
    ],
)
def test_handle_comes_from_their_copy_and_leaves_theirs_working(name, ones, address):
    if not importlib.util.find_spec(name):
        pytest.skip(f"no {name}")
    program = PROGRAM.format(name=name, ones=ones, address=address)
    assert run(sys.executable, "-c", program, BUILT / "libcuhandle.so").stderr == ""
