"""Each snippet of the manual and each example, under tracking and `handlegen fake --leaks`."""

import re
import shutil
from pathlib import Path

import pytest

from project import BUILD, ROOT, cuda_include, run, toolkit, without_leaks

HERE = Path(__file__).parent
DRIVER = [f"-L{BUILD}/fake", "-lcuda", "-ldl", "-pthread"]
LAYER = [f"-I{ROOT}/out/include", "-isystem", cuda_include(), BUILD / "libcuhandle.a", *DRIVER]
STRICT = ["-g", "-Wall", "-Wextra", "-Werror"]
PAGES = [ROOT / "README.md", ROOT / "docs/concepts.md", *sorted(ROOT.glob("docs/calling/*.md"))]
# The first leaks on purpose, and the second links the fake. Each has a test of its own.
ELSEWHERE = ("leaks.md", "fake-driver.md")

COMMON = """#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define CHECK(call) do { if (call) { puts(#call); exit(1); } } while (0)
"""
AROUND = {
    "c": """#include <cuhandle.h>
void print_message(void *message) { puts(message); }
void add_reference(void *object) { (void)object; }
void remove_reference(void *object) { (void)object; }
bool post_to_event_loop(void) { return true; }
CUresult snippet(cuh_ContextHandle context, cuh_StreamHandle stream) {
    (void)context, (void)stream;
    %s
    return CUDA_SUCCESS;
}
int main(void) {
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    CHECK(cuh_get_runtime_context(&context) || cuCtxSetCurrent(context.raw));
    CUcontext outlasting; /* or else its end would take every leak with it */
    CHECK(cuDevicePrimaryCtxRetain(&outlasting, 0));
    CHECK(cuh_create_stream_handle(&stream, context, 0, 0, NULL));
    CHECK(snippet(context, stream) || cuCtxSynchronize());
    cuh_release(&stream);
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
}
""",
    "cpp": """#include <cuhandle.hpp>
void launch(float *values, CUstream stream) { CHECK(cuMemsetD32Async((CUdeviceptr)values, 0, 1, stream)); }
int main() { %s }
""",
}


def snippets(*languages, pages=PAGES):
    return [
        pytest.param(language, text, id=f"{page.stem}-{number}")
        for page in pages
        for number, (language, text) in enumerate(
            re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S)
        )
        if language in languages and page.name not in ELSEWHERE and "cuh_Scope" not in text
    ]


def build(folder, language, text, flags=LAYER, head=""):
    source = folder / f"snippet.{language}"
    source.write_text(head + (text if "int main(" in text else COMMON + AROUND[language] % text))
    run("cc" if language == "c" else "c++", *STRICT, source, *flags, cwd=folder)
    return folder / "a.out"


@pytest.mark.parametrize(
    ("language", "text"),
    snippets("c", "cpp", pages=[page for page in PAGES if page.stem != "libraries"]),
)
def test_snippet(tmp_path, language, text):
    without_leaks(build(tmp_path, language, text))


@pytest.mark.parametrize(
    "text",
    [
        "CUdeviceptr raw; CHECK(cuMemAlloc(&raw, 1));",
        "cuh_OpaqueHandle h; CHECK(cuh_make_opaque_with_deleter(&h, malloc(1), free));",
    ],
)
def test_leak_in_a_snippet_would_be_noticed(tmp_path, text):
    program = build(tmp_path, "c", text)
    with pytest.raises(AssertionError, match=r"leak:|alive at exit"):
        without_leaks(program)


@pytest.mark.parametrize(
    ("name", "printed"),
    [("growing_buffer", "The bytes at the seam are 1 and 2."), ("pipeline", "0 1 4 9 16 25 36 49")],
)
def test_example(tmp_path, name, printed):
    program = build(tmp_path, "c", (ROOT / f"examples/{name}/{name}.c").read_text())
    assert without_leaks(program) == printed + "\n"


@pytest.mark.other_build
def test_example_and_snippets_that_call_cublas(project):
    example = (ROOT / "examples/captured_gemm/captured_gemm.c").read_text()
    used = re.search(r"used=(\S+)", example)[1]
    project.start_anew("--lean", "--only", f"{used},get_runtime_context")
    project.set_layer('with = { "tracking" },')
    project("generate")
    folders = toolkit("13.2").glob("targets/*/include")
    flags = ["-Iout/include", *(word for folder in folders for word in ("-isystem", folder))]
    run("cc", "-c", *flags, "out/src/cuhandle.c", cwd=project.folder)
    library = project.folder / "libcublas.so.13"
    options = ["-shared", "-fPIC", f"-Wl,-soname,{library.name}", "-o", library]
    run("cc", *flags, *options, HERE / "on_the_driver/cublas.c", *DRIVER)
    flags += ["cuhandle.o", library, f"-Wl,-rpath,{project.folder}", *DRIVER]
    assert without_leaks(build(project.folder, "c", example, flags)) == "1 2 3 4\n"
    shown = snippets("c", pages=[ROOT / "docs/calling/libraries.md"])
    assert shown
    for snippet in shown:
        without_leaks(build(project.folder, *snippet.values, flags, "#include <cublas_v2.h>\n"))


@pytest.mark.other_build
def test_example_on_the_runtime_api_is_clean_and_needs_its_keep(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    example = (ROOT / "examples/runtime_api/squares.cu").read_text()
    (shown,) = snippets("cuda")
    assert " ".join(shown.values[1].split()) in " ".join(example.split())
    run("c++", "-w", "-c", HERE / "on_the_driver/runtime.cpp", *LAYER[:3], cwd=tmp_path)

    def compile_example(text):
        (tmp_path / "squares.cu").write_text(text)
        options = ["-std=c++17", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
        run("nvcc", *options, LAYER[0], "-c", "squares.cu", cwd=tmp_path)
        run("c++", "squares.o", "runtime.o", *LAYER, cwd=tmp_path)
        return tmp_path / "a.out"

    assert without_leaks(compile_example(example)).startswith("The sum is ")
    program = compile_example(example.replace("cuh::keep_until_done(working, memory);", ""))
    with pytest.raises(AssertionError, match="use-after-free"):
        without_leaks(program)
