"""Python clients on a real GPU, beside CuPy and PyTorch."""

import importlib.util
import sys
import textwrap

import pytest

from project import ROOT, need_gpu, run
from python.building import (
    EXIT_BEHIND_A_HOST_FUNCTION,
    build_example,
    compile_module,
    copy_of_out,
    pip,
)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    need_gpu()
    for name in ("Cython", "cupy", "torch"):
        if not importlib.util.find_spec(name):
            pytest.skip(f"no {name}")
    site = tmp_path_factory.mktemp("gpu") / "site"
    pip("install", "--target", site, copy_of_out(site.parent))
    build_example(site)
    compile_module(ROOT / "tests/python/first.pyx", site)
    prelude = "import gc, weakref, client, cuhandle, pytest\n"
    return lambda code: run(
        sys.executable, "-c", prelude + textwrap.dedent(code), env={"PYTHONPATH": site}
    )


def test_our_stream_and_buffer_work_with_cupy_and_torch(python):
    done = python("""
        import cupy, torch
        stream = client.Stream()
        buffer, event = client.Buffer(256, stream), client.Event(stream)
        with cupy.cuda.Stream.from_external(stream):
            cupy.asarray(buffer).fill(2)
        with torch.cuda.stream(torch.cuda.ExternalStream(stream.handle)):
            tensor = torch.as_tensor(buffer, device="cuda")
            tensor += 1
        event.record(stream)
        event.synchronize()
        assert tensor.data_ptr() == buffer.pointer and int(cupy.asarray(buffer).sum()) == 768
    """)
    assert done.stderr == ""


def test_their_streams_are_wrapped_with_their_owners(python):
    done = python("""
        import cupy, torch
        for make, raw in ((cupy.cuda.Stream, "ptr"), (torch.cuda.Stream, "cuda_stream")):
            theirs = make()
            alive = weakref.ref(theirs)
            ours = client.Stream.wrap(getattr(theirs, raw), theirs)
            buffer = client.Buffer(64, ours)
            ours.synchronize()
            del theirs, ours
            gc.collect()
            assert alive() is not None
            buffer.close()
            assert alive() is None
    """)
    assert done.stderr == ""


def test_illegal_address_raises_a_sticky_error(python):
    done = python("""
        import cupy
        stream = client.Stream()
        buffers = [client.Buffer(64, stream) for _ in range(20)]
        kernel = cupy.RawKernel('extern "C" __global__ void crash() { *(volatile int *)8 = 1; }', "crash")
        with cupy.cuda.Stream.from_external(stream):
            kernel((1,), (1,), ())
        for call in (stream.synchronize, client.Stream):
            with pytest.raises(cuhandle.StickyCUDAError, match="illegal memory access.*restarted") as raised:
                call()
            assert raised.value.code == 700
        del buffers
    """)
    assert done.stderr.count("CUDAWarning: cuMemFreeAsync failed") == 1


def test_exit_is_clean_while_a_host_function_takes_the_gil(python):
    done = python(EXIT_BEHIND_A_HOST_FUNCTION.format(seconds=20))
    assert done.stderr == ""


def test_exit_is_clean_before_a_host_function_that_would_take_the_gil(python):
    """A host function of the C library holds the stream up until Python has begun to end."""
    done = python("""
        import ctypes, first, signal
        signal.alarm(20)
        stream, allocation = first.Stream(), first.Allocation()
        launch = ctypes.CDLL("libcuda.so.1").cuLaunchHostFunc
        assert launch(ctypes.c_void_p(stream.raw), ctypes.CDLL(None).sleep, ctypes.c_void_p(2)) == 0
        first.leave_work_that_takes_the_gil(stream, print)
    """)
    assert (done.stdout, done.stderr) == ("", "")
