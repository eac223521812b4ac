"""A copy of out/, in someone else's build."""

import re
import shutil

import pytest

from project import BUILD, COMPILE, FAKE_DRIVER, HANDLEGEN, ROOT, cuda_include, run, toolkit

CALLER = """#include <%(library)s.h>
int use_%(prefix)s(void) {
    %(prefix)s_ContextHandle context;
    %(prefix)s_StreamHandle stream;
    if (%(prefix)s_init() || %(prefix)s_get_primary_context(&context, 0)) return 1;
    if (%(prefix)s_create_stream_handle(&stream, context, 0, 0, NULL)) return 2;
    %(prefix)s_release(&context);
    %(prefix)s_release(&stream);
    return 0;
}
"""
DEFAULT = CALLER % {"library": "cuhandle", "prefix": "cuh"}
MAIN = DEFAULT + "int main(void) { return use_cuh(); }\n"
ON_FAKE = {"CUHANDLE_DRIVER": FAKE_DRIVER}
OTHER_TOOLKITS = [
    pytest.param(version, marks=pytest.mark.other_build)
    for version in ("12.0", "12.4", "12.9", "13.2")
]


@pytest.mark.parametrize("version", ["13.0", *OTHER_TOOLKITS])
def test_committed_output_passes_its_tests_on_each_toolkit(project, version):
    shutil.copytree(ROOT / "out", project.out, ignore=shutil.ignore_patterns("build"))
    shutil.rmtree(project.spec)
    env = {"CUDA_HOME": toolkit(version), "VERBOSE": 1}
    done = project.ninja("test", env=env)
    assert f"version {version[:2]}0{version[3]}0" in done.stdout
    assert int(re.search(r"^(\d+) passed, 0 failed", done.stdout, re.M)[1]) > 400


@pytest.mark.other_build
def test_one_compiler_command_even_with_per_thread_default_streams(project):
    sources = sorted((ROOT / "out/src").rglob("*.c"))
    flags = [f"-I{ROOT}/out/include", "-I", cuda_include(), "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]
    run(
        "cc",
        *flags,
        project.write("main.c", MAIN),
        *sources,
        "-o",
        "main",
        "-ldl",
        "-pthread",
        cwd=project.folder,
    )
    run(project.folder / "main", env=ON_FAKE)


def test_cmake_subdirectory_regenerates_through_the_depfile(project):
    project.keep_only("context", "stream")
    project("generate")
    project.write("main.c", MAIN)
    project.write(
        "CMakeLists.txt",
        f"""cmake_minimum_required(VERSION 3.20)
project(user C)
add_custom_command(OUTPUT stamp DEPFILE stamp.d
  COMMAND {HANDLEGEN} generate --spec ${{CMAKE_SOURCE_DIR}}/spec --out ${{CMAKE_SOURCE_DIR}}/out --depfile stamp.d
  COMMAND ${{CMAKE_COMMAND}} -E touch stamp)
add_custom_target(regenerate DEPENDS stamp)
add_subdirectory(out)
add_executable(main main.c)
target_link_libraries(main cuhandle::cuhandle)
""",
    )
    run("cmake", "-G", "Ninja", "-B", "b", cwd=project.folder)
    run("ninja", "-C", "b", "main", "regenerate", cwd=project.folder)
    run(project.folder / "b/main", env=ON_FAKE)
    assert "no work" in run("ninja", "-C", "b", "regenerate", cwd=project.folder).stdout
    project.edit("stream", "Creates a", "Makes a")
    run("ninja", "-C", "b", "regenerate", cwd=project.folder)
    assert "Makes a stream" in (project.out / "include/cuhandle.h").read_text()


def test_ninja_depfile_notices_edits_and_new_files(project):
    project.spec.rename(project.folder / "my spec")
    project.write("mine/runtime/extra.h", "")
    command = (
        f"{HANDLEGEN} generate --spec 'my spec' --templates mine --depfile $out.d && touch $out"
    )
    project.write(
        "build.ninja", f"rule g\n  command = {command}\n  depfile = $out.d\nbuild stamp: g\n"
    )
    for name in (
        "my spec/new.lua",
        "my spec/new.lua",
        "mine/runtime/new.h",
        "mine/runtime/extra.h",
    ):
        run("ninja", cwd=project.folder)
        assert "no work" in run("ninja", cwd=project.folder).stdout
        run("sleep", "0.02")
        project.write(name, "\n")
        assert "written" in run("ninja", cwd=project.folder).stdout


def test_renamed_smaller_layer_with_its_own_runtime_file_lives_beside_the_default(project):
    others = {path.stem for path in project.spec.iterdir()} - {
        "layer",
        "errors",
        "toolkit.lock",
        "context",
        "stream",
    }
    omitted = ", ".join(f'"{name}"' for name in sorted(others))
    project.set_layer(
        f'prefix = "my", library = "mylayer", package = "mypackage", omit = {{ {omitted} }},'
    )
    project.write(
        "spec/extra.lua",
        'status "answer" { doc = "Answers.", params = { "out int *value" }, body = "cuh_answer_body" }',
    )
    project.write(
        "mine/runtime/answer.c",
        '#include "layer.h"\nCUresult cuh_answer_body(int *value)\n{\n    *value = 42;\n    return CUDA_SUCCESS;\n}\n',
    )
    project("generate", "--templates", "mine")
    project.ninja("test", "build/libmylayer.so", "build/libmylayer.a")
    assert (project.out / "python/mypackage/handles.pxd").exists()
    assert not list((project.out / "src").rglob("graph*"))

    mine = CALLER % {"library": "mylayer", "prefix": "my"}
    main = "int main(void) { int v; return use_cuh() || use_my() || my_answer(&v) || v != 42; }"
    libraries = [project.out / "build/libmylayer.a", BUILD / "libcuhandle.a", "-ldl", "-pthread"]
    includes = [f"-I{ROOT}/out/include", "-Iout/include", "-I", cuda_include()]
    run(
        "cc",
        *includes,
        project.write("main.c", DEFAULT + mine + main),
        *libraries,
        "-o",
        "main",
        cwd=project.folder,
    )
    run(project.folder / "main", env=ON_FAKE)


def test_editing_one_function_recompiles_one_file(project):
    project.keep_only("context", "stream")
    project("generate")
    project.ninja()
    project.edit(
        "stream", "Priority(out, flags, priority)", "Priority(out, CU_STREAM_DEFAULT, priority)"
    )
    project("generate")
    compiled = set(re.findall(r"\] CC (.*)", project.ninja().stdout))
    assert compiled == {"build/src/stream.o", "build/shared/src/stream.o"}


@pytest.mark.other_build
def test_cmake_builds_and_runs_the_generated_tests(project):
    project.keep_only("context")
    project("generate")
    run("cmake", "-G", "Ninja", "-S", "out", "-B", "b", cwd=project.folder, env={"CC": COMPILE})
    run("ninja", "-C", "b", cwd=project.folder)
    assert "100% tests passed" in run("ctest", "--test-dir", "b", cwd=project.folder).stdout


@pytest.mark.parametrize("prefix", ["cuda", "pthread"])
@pytest.mark.other_build
def test_prefix_that_the_system_has_too(project, prefix):
    project.start_anew("--lean", "--only", "create_stream_handle")
    project.set_layer(f'prefix = "{prefix}", with = {{ "cpp" }}, without = {{ "device_tests" }},')
    project("generate")
    project.ninja("test")
    source = f"#include <cuhandle.hpp>\n#include <thread>\n{prefix}::StreamHandle stream;"
    flags = ["-fsyntax-only", "-Werror", "-Iout/include", "-isystem", cuda_include()]
    run("c++", *flags, "-xc++", "-", input=source, cwd=project.folder)


def test_library_may_have_the_name_of_a_header_that_only_newer_layers_include(project):
    project.keep_only("context", "stream", "keep", "deferred_cleanup", "opaque")
    project.set_layer('library = "signal",')
    project("generate")
    project.ninja("build/tests/liblayer.a")


@pytest.mark.parametrize("library", ["cuda", "string"])
def test_library_whose_header_would_hide_the_systems_is_refused(project, library):
    project.set_layer(f'library = "{library}",')
    assert f"would hide <{library}.h>" in project("generate", status=2).stderr
