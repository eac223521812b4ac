import re
from pathlib import Path

import pytest

from building import compile_module, pip
from project import BUILD, ROOT

HERE = Path(__file__).parent


def test_two_line_call_site(python):
    text = (HERE / "first.pyx").read_text()
    assert (
        "\nfrom cuhandle.handles cimport HANDLE_RETURN, ContextHandle, StreamHandle, create_stream_handle\n"
        in text
    )
    assert (
        "    cdef StreamHandle h\n    HANDLE_RETURN(create_stream_handle(&h, h_ctx, flags, priority))\n"
        in text
    )
    python("""
        assert first.two_line_call_site(1, 0) and live() == 1
        fake.fake_fail_function(b"cuStreamCreateWithPriority", 2)
        with pytest.raises(CUDAError, match="CUDA_ERROR_OUT_OF_MEMORY: an error of the fake driver"):
            first.two_line_call_site(1, 0)
    """)


def test_every_c_function_of_a_family_has_its_name_here():
    header = (ROOT / "out/include/cuhandle.h").read_text()
    families = header[header.index("/* Group:") : header.index("/* What the generic")]
    declared = re.findall(
        r"^cdef \S+ (\w+)\(.* noexcept nogil$",
        (ROOT / "out/python/cuhandle/handles.pxd").read_text(),
        re.M,
    )
    only_here = {"init", "register_warning_category", "attach_rollback_failure"}
    # One that takes any number of handles is a C++ template around the function with an underscore.
    declared = [name.removeprefix("_") for name in declared]
    assert set(declared) == set(re.findall(r" cuh_(\w+)\(", families)) | only_here


def test_handles_release_themselves_as_attributes_and_in_containers(python):
    python("""
        stream = first.Stream()
        assert live() == 2
        del stream
        counts = []
        first.fill_container(50, lambda: counts.append(live()))
        assert counts == [51] and live() == 1
        assert first.output_is_also_an_input(fake.fake_new(b"CUgraph"), 64) == 64 and live() == 1
    """)


@pytest.mark.bindings
def test_as_py_gives_the_objects_of_cuda_bindings(python):
    python("""
        from cuda.bindings import driver, nvrtc
        stream = first.Stream()
        assert type(stream.as_py()) is driver.CUstream and int(stream.as_py()) == stream.raw
        node, descriptor, pointer, program, module = first.other_conversions()
        assert (node, descriptor, module) == (None, -1, 256)
        assert (type(pointer), int(pointer)) == (driver.CUdeviceptr, 64)
        assert (type(program), int(program)) == (nvrtc.nvrtcProgram, 128)
    """)


def test_separately_built_modules_share_handles_and_identity(python, default_site):
    compile_module(HERE / "second.pyx", default_site)
    python("import second; assert second.Found(64).context == 0", prelude="")
    python("""
        import second
        stream = first.Stream()
        found = second.Found(stream.raw)
        del stream
        assert found.context != 0 and live() == 2
        del found
        assert live() == 1
    """)


def test_capi_under_nogil_with_its_own_copy(python, default_site):
    compile_module(HERE / "vendored.pyx", default_site, BUILD / "libcuhandle.a", language="c")
    python("""
        import vendored
        assert vendored.use_the_layer() == (0, True, True, 1, True, b"CUDA_ERROR_ILLEGAL_ADDRESS")
        assert live() == 2
    """)


def test_package_imports_without_a_driver_and_has_its_files(python, default_site):
    code = """
        import cuhandle, cuhandle.handles
        assert sorted(cuhandle.__all__) == sorted(name for name in cuhandle.__all__ if hasattr(cuhandle, name))
        assert {"CUDAError", "CUDAWarning", "StickyCUDAError", "get_include"} < set(cuhandle.__all__)
    """
    python(code, prelude="", CUHANDLE_DRIVER="/nowhere")
    for name in ("capi.pxd", "handles.pxd", "handles.pyi", "py.typed", "include/cuhandle.h"):
        assert (default_site / "cuhandle" / name).exists()


@pytest.mark.one_python
def test_layer_with_its_own_names_and_fewer_families_lives_beside_the_default(
    python, default_site, project
):
    project.keep_only("context", "stream")
    project.set_layer('prefix = "my", library = "mylayer", package = "mypackage",')
    project("generate")
    pip("install", "--target", default_site, project.out)
    client = """
from mypackage.handles cimport HANDLE_RETURN, ContextHandle, get_primary_context, init
def retain(int device):
    cdef ContextHandle context
    HANDLE_RETURN(init())
    HANDLE_RETURN(get_primary_context(&context, device))
"""
    compile_module(
        project.write("renamed.pyx", client), default_site, f"-I{default_site}/mypackage/include"
    )
    python("""
        import mypackage, renamed
        renamed.retain(1)
        assert live() == 2
        with pytest.raises(mypackage.CUDAError) as raised:
            renamed.retain(99)
        assert not isinstance(raised.value, CUDAError)
    """)


def test_success_needs_no_gil(python):
    python("assert first.check_while_another_thread_has_the_gil() == 0")


@pytest.mark.bindings
def test_example_client(python_either):
    python_either("""
        import client
        stream = client.Stream()
        event, buffer = client.Event(stream), client.Buffer(64, stream)
        assert event.handle and buffer.__cuda_array_interface__["data"][0] == buffer.pointer
        stream.close()
        assert live() == 4
        buffer.close()
        assert live() == 2
        with pytest.raises(CUDAError, match="INVALID_DEVICE"):
            client.Stream(device=99)
    """)
