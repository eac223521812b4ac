"""A clone of a lean project, in the builds that people have."""

import re

import pytest
from test_vendoring import MAIN, ON_FAKE

from project import ROOT, cuda_include, run, without_leaks

HEADERS = ["-Iout/include", "-isystem", cuda_include()]
KEEPER = """#include <cuhandle.h>
static int deletions;
static void count(void *address) { ++*(int *)address; }
int NAME(void) {
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    cuh_OpaqueHandle held;
    if (cuh_get_runtime_context(&context) || cuh_create_stream_handle(&stream, context, 0, 0, NULL) ||
        cuh_make_opaque_with_deleter(&held, &deletions, count) || cuh_keep(stream, held)) return 1;
    cuh_release(&held);
    cuh_release(&stream);
    if (cuh_context_synchronize(context, NULL)) return 1;
    cuh_retry_deferred_cleanup();
    cuh_release(&context);
    return deletions-- != 1;
}
"""
UNITY = """cmake_minimum_required(VERSION 3.16)
project(user C)
set(CMAKE_UNITY_BUILD ON)
add_compile_options(-Wall -Wextra -Wshadow -Werror)
add_subdirectory(out)
target_precompile_headers(cuhandle PRIVATE <stdio.h>)
add_executable(main main.c)
target_link_libraries(main cuhandle::cuhandle)
"""


def clone(project, *options):
    project.start_anew(*options)
    project("generate")
    project.commit()
    project.git("clean", "-qfdx")


def test_two_shared_objects_each_keep_their_own_copy(project):
    used = "context,create_stream_handle,keep,deleter,deferred_cleanup"
    clone(project, "--lean", "--only", used)
    run("cc", "-c", "-fPIC", *HEADERS, "out/src/cuhandle.c", cwd=project.folder)
    for name in ("one", "two"):
        sources = [project.write("keeper.c", KEEPER), "cuhandle.o", f"-DNAME={name}"]
        run("cc", "-shared", "-fPIC", *HEADERS, *sources, "-o", f"{name}.so", cwd=project.folder)
        exported = run("nm", "-D", "--defined-only", project.folder / f"{name}.so").stdout
        assert exported.split()[2::3] == [name]
    main = "int one(void), two(void);\nint main(void) { return one() || two() || one(); }"
    libraries = [project.folder / "one.so", project.folder / "two.so"]
    run("cc", project.write("main.c", main), *libraries, cwd=project.folder)
    without_leaks(project.folder / "a.out")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
@pytest.mark.parametrize(
    "options",
    [
        ["--lean", "--only", "create_stream_handle"],
        pytest.param(["--lean"], marks=pytest.mark.other_build),
        pytest.param([], marks=pytest.mark.other_build),
    ],
    ids=["small", "lean", "full"],
)
def test_clone_builds_in_a_strict_unity_build_after_a_precompiled_header(
    project, compiler, options
):
    clone(project, *options)
    project.write("main.c", MAIN)
    project.write("CMakeLists.txt", UNITY)
    run("cmake", "-G", "Ninja", "-B", "b", cwd=project.folder, env={"CC": compiler})
    run("ninja", "-C", "b", cwd=project.folder)
    run(project.folder / "b/main", env=ON_FAKE)


@pytest.mark.other_build
@pytest.mark.parametrize("options", [["--lean"], []], ids=["lean", "full"])
def test_manuals_compiler_command_gives_a_library_that_exports_the_layer(project, options):
    clone(project, *options, "--only", "stream")
    command = re.search(r"`(cc -shared .*?)`", (ROOT / "docs/calling/installing.md").read_text())[1]
    (project.folder / "cuda").mkdir()
    (project.folder / "cuda/include").symlink_to(cuda_include())
    run("sh", "-c", command, cwd=project.folder, env={"CUDA_HOME": "cuda"})
    sources = [project.write("main.c", MAIN), project.folder / "libcuhandle.so"]
    run("cc", *HEADERS, *sources, cwd=project.folder)
    without_leaks(project.folder / "a.out")
