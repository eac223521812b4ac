import re
import shutil
import sys
import tarfile
import textwrap

import pytest

from building import PRELUDE, compile_module, on_path, pip, runner
from project import LIBRARIES, RELEASED, ROOT, Project, replace, run, without_leaks

CLIENT = """
from {package}.handles cimport HANDLE_RETURN, ContextHandle, get_primary_context, init
def retain(int device):
    cdef ContextHandle context
    HANDLE_RETURN(init())
    HANDLE_RETURN(get_primary_context(&context, device))
"""
CATCHING = """
import pickle, pytest, user, {package} as package
with pytest.raises(package.CUDAError) as raised:
    user.retain(99)
assert type(pickle.loads(pickle.dumps(raised.value))) is package.CUDAError
assert package.CUDAError.__module__ == "{package}"
"""


def small_layer(project, package, more=""):
    project.keep_only("context")
    project.set_layer(f'package = "{package}", {more}')
    project("generate")
    return project.write("user.pyx", CLIENT.format(package=package))


@pytest.mark.one_python
@pytest.mark.other_build
def test_package_with_dots_for_the_limited_api_installs_and_serves_a_client(project, empty_site):
    source = small_layer(project, "acme.gpu._handles")
    replace(project.out / "setup.py", '"extension"]()', '"extension"](limited_api=True)')
    pip("install", "--target", empty_site, project.out)
    assert (empty_site / "acme/gpu/_handles/handles.abi3.so").exists()
    compile_module(source, empty_site, "-DPy_LIMITED_API=0x030B0000", package="acme.gpu._handles")
    runner(empty_site)(CATCHING.format(package="acme.gpu._handles"), prelude="")


@pytest.mark.one_python
@pytest.mark.other_build
def test_editable_install_serves_a_client_and_raises_the_class_of_the_spec(project, empty_site):
    source = small_layer(project, "_mine", 'error_class = "builtins.LookupError",')
    pip("install", "--target", empty_site, "--editable", project.out)
    (empty_site / "sitecustomize.py").write_text(
        f"import site; site.addsitedir({str(empty_site)!r})"
    )
    compile_module(source, empty_site, package="_mine")
    code = """
        import pytest, user, _mine
        with pytest.raises(_mine.CUDAError) as raised:
            user.retain(99)
        assert type(raised.value) is LookupError and issubclass(_mine.StickyCUDAError, LookupError)
        assert (raised.value.code, raised.value.sticky) == (101, False)
    """
    runner(empty_site)(code, prelude="")


def test_example_library_carries_the_layer_in_its_wheel(tmp_path, empty_site):
    folder = shutil.copytree(ROOT / "examples/acme_gpu", tmp_path / "library")
    project = Project(folder)
    shutil.rmtree(project.spec)
    project("init", ".", "--only", "stream")
    shutil.copy(folder / "layer.lua", project.spec)
    project("generate")
    pip("wheel", "--wheel-dir", tmp_path, folder)
    shutil.rmtree(folder)
    pip("install", "--target", empty_site, next(tmp_path.glob("acme_gpu-*.whl")))
    assert (empty_site / "acme/gpu/_handles/include/cuhandle.h").exists()
    code = """
        import ctypes, os, pickle, pytest
        from acme import gpu
        stream = gpu.Stream()
        assert stream.handle and len({stream, stream, gpu.Stream()}) == 2
        with pytest.raises(gpu.CUDAError, match="INVALID_DEVICE.*\\nDevices are numbered") as raised:
            gpu.Stream(99)
        copy = pickle.loads(pickle.dumps(raised.value))
        assert (type(copy).__module__, copy.code) == ("acme.gpu._handles", 101)

        ctypes.CDLL(os.environ["CUHANDLE_DRIVER"]).fake_go_sticky(700)
        with pytest.raises(gpu.CUDAError, match="must be restarted") as raised:
            gpu.Stream()
        assert isinstance(raised.value, gpu.StickyCUDAError)
        with pytest.warns(gpu.CUDAWarning, match="cuStreamDestroy failed"):
            del stream
    """
    runner(empty_site)(code, prelude="")
    use = "from acme import gpu; stream = gpu.Stream(); assert stream.handle; del stream"
    without_leaks(sys.executable, "-c", use, env=on_path(empty_site))


def test_errors_are_caught_after_a_second_import(python):
    python("""
        for name in [name for name in sys.modules if name.startswith("cuhandle")]:
            del sys.modules[name]
        import cuhandle as again
        assert again is not cuhandle and again.CUDAError is CUDAError
        with pytest.raises(again.CUDAError):
            first.check(1)
        with pytest.warns(again.CUDAWarning):
            first.report(b"text")
    """)


def test_user_chooses_the_bindings_by_an_extra(default_site):
    metadata = next(default_site.glob("cuhandle-*.dist-info/METADATA")).read_text()
    needs = [line for line in metadata.splitlines() if line.startswith("Requires-")]
    assert needs == [
        "Requires-Python: >=3.10",
        'Requires-Dist: cuda-bindings<13,>=12.9; extra == "cu12"',
        'Requires-Dist: cuda-bindings<14,>=13.0; extra == "cu13"',
    ]


def test_cython_has_no_warning(tmp_path, empty_site):
    source = ROOT / "out/python/cuhandle/handles.pyx"
    done = run(sys.executable, "-m", "cython", "-3", "--cplus", source, "-o", tmp_path / "a.cpp")
    assert done.stderr == ""


@pytest.mark.bindings
def test_client_that_was_compiled_against_release_0_1_0_still_runs(default_site, tmp_path):
    with tarfile.open(RELEASED / "client_files.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    site = tmp_path / "python"
    (site / "cuhandle/__init__.py").write_text(f"def get_include(): return '{tmp_path}/include'")
    compile_module(tmp_path / "first.pyx", site)
    shutil.rmtree(site / "cuhandle")
    # The fake driver of that release needed no cuInit.
    prelude = "import ctypes, os; ctypes.CDLL(os.environ['CUHANDLE_DRIVER']).cuInit(0)" + PRELUDE
    code = f"""
        assert first.__file__.startswith("{site}") and first.two_line_call_site(1, 0)
        cuhandle.track_handles()
        counts = []
        first.fill_container(50, lambda: counts.append(len(cuhandle.live_handles())))
        first.Graph(fake.fake_new(b"CUgraph")).attach(Owner(), first.Stream(), False)
        assert counts == [50] and first.output_is_also_an_input(fake.fake_new(b"CUgraph"), 64) == 64
        with pytest.raises(StickyCUDAError):
            first.fail_holding(700, lambda *arguments: None, lambda: None)
    """
    runner(f"{site}:{default_site}")(code, prelude)


def test_module_in_the_migration_guide_works(default_site, python, tmp_path):
    blocks = re.findall(
        r"```cython\n(.*?)```", (ROOT / "docs/calling/migrating.md").read_text(), re.S
    )
    source = tmp_path / "migrated.pyx"
    source.write_text(blocks[-1])
    compile_module(source, default_site)
    python("""
        import migrated
        freed, resource = [], Owner()
        resource.deallocate = lambda *arguments: freed.append(arguments)
        stream = migrated.free_on_a_new_stream(resource, 4096, 16)
        assert freed == [(4096, 16, stream)] and stream != 0
    """)


SNIPPETS = """# distutils: language = c++
from cuda.bindings.cydriver cimport CUresult
from cuhandle.handles cimport Weak, get_primary_context, init
%s
def run():
    cdef ContextHandle h_ctx
    cdef unsigned int flags = 0
    cdef int priority = 0
    HANDLE_RETURN(init())
    HANDLE_RETURN(get_primary_context(&h_ctx, 0))
%s
"""


@pytest.mark.bindings
def test_snippets_and_the_client_leak_nothing(default_site, tmp_path):
    def blocks(page, language):
        text = (ROOT / "docs/calling" / page).read_text()
        return re.findall(rf"```{language}\n(.*?)```", text, re.S)

    _, migrated, module = blocks("migrating.md", "cython")
    imports, code = "".join([*blocks("cython.md", "cython"), migrated]).split("\n", 1)
    for name, text in {
        "snippets": SNIPPETS % (imports, textwrap.indent(code, "    ")),
        "guide": module,
    }.items():
        (tmp_path / f"{name}.pyx").write_text(text)
        compile_module(tmp_path / f"{name}.pyx", default_site)
    owning, tracking = *blocks("cython.md", "python"), *blocks("leaks.md", "python")
    script = f"""import cuhandle, guide, snippets, weakref
from client import Buffer, Event, Stream
class Owner:
    deallocate = staticmethod(lambda *arguments: None)
def run_the_test():
    snippets.run()
    guide.free_on_a_new_stream(Owner(), 4096, 16)
    owner = Owner()
    owner.real = Stream()
    raw = owner.real.handle
{textwrap.indent(owning, "    ")}
    buffer, event = Buffer(64, stream), Event(stream)
    event.record(stream)
    event.synchronize()
{tracking}"""
    without_leaks(sys.executable, "-c", script, env=on_path(default_site))


@pytest.mark.one_python
def test_released_spec_keeps_the_names_that_the_layer_has_gained_since(project, empty_site):
    shutil.rmtree(project.spec)
    shutil.copytree(RELEASED / "spec", project.spec)
    functions = [
        "identity",
        "use_count",
        "track",
        "track_handles",
        "live_handles",
        "check",
        "adopted",
        "detail",
    ]
    types = ["Error", "StickyError", "Handle", "Owner", "Weak", "Output", "LiveHandle"]
    lines = [
        f'status "{name}" {{ doc = "Mine.", params = {{ "StreamHandle spare" }}, '
        'call = "cuStreamSynchronize(spare)" }'
        for name in functions
    ] + [
        f'handle "{name}" {{ doc = "Mine.", raw = "CUmodule" }}\n'
        f'ref "{name.lower()}_ref" {{ doc = "Mine.", returns = "{name}", '
        'params = { "CUmodule is_green" } }'
        for name in types
    ]
    project.write("spec/mine.lua", "\n".join(lines))
    project("generate")
    header = (project.out / "include/cuhandle.h").read_text()
    assert "cuh_identity(cuh_StreamHandle spare)" in header and "define cuh_identity_(h)" in header
    pip("install", "--target", empty_site, project.out)
    runner(empty_site)("import cuhandle; cuhandle.track_handles()", prelude="")


CLASHING = """
from cuhandle.handles cimport (
    HANDLE_RETURN, ContextHandle, CublasHandle, StreamHandle, acquire_cublas_handle,
    create_stream_handle, get_primary_context, init, BUFSIZ as wait,
)
def acquire():
    cdef ContextHandle context
    cdef StreamHandle stream
    cdef CublasHandle blas
    cdef int library_status = -1
    HANDLE_RETURN(init())
    HANDLE_RETURN(get_primary_context(&context, 0))
    HANDLE_RETURN(create_stream_handle(&stream, context, 0, 0))
    HANDLE_RETURN(wait(stream))
    HANDLE_RETURN(acquire_cublas_handle(&blas, context, stream, &library_status))
    return blas.get() != NULL, library_status
"""


@pytest.mark.one_python
@pytest.mark.other_build
def test_lean_package_with_the_libraries_and_with_names_that_others_have(project, empty_site):
    project.start_anew("--lean", "--only", ",".join(["get_primary_context", *LIBRARIES]))
    project.set_layer('with = { "python" }, prefix = "link",')
    lines = [
        f'status "{name}" {{ doc = "Mine.", params = {{ "StreamHandle as_c" }}, '
        'call = "cuStreamSynchronize(as_c)" }'
        for name in ("list", "range", "CUDAError", "cuh", "BUFSIZ")
    ]
    project.write("spec/mine.lua", "\n".join(lines))
    project("generate")
    pip("install", "--target", empty_site, project.out)
    compile_module(project.write("user.pyx", CLASHING), empty_site)
    project.ninja("build/tests/libcuhandle_fake.so")
    code = f"""
        import ctypes, cuhandle, faulthandler, time, user
        ctypes.CDLL("{project.out}/build/tests/libcuhandle_fake.so", ctypes.RTLD_GLOBAL)
        cuhandle.track_handles()
        assert user.acquire() == (True, 0)
        # The released handle keeps its context until the cleanup thread sees its stream finish.
        faulthandler.dump_traceback_later(60, exit=True)
        while cuhandle.live_handles():
            time.sleep(0.01)
    """
    fake = project.out / "build/tests/libcuhandle_fake.so"
    runner(empty_site)(code, prelude="", CUHANDLE_DRIVER=fake)
