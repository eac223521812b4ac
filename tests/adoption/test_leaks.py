"""What CUHANDLE_TRACK prints."""

import re

import pytest

from project import BUILD, FAKE_DRIVER, ROOT, cuda_include, run

GRAPHS = """#include <cuhandle.hpp>
#include <fake.h>
static cuh::StreamHandle released_by_its_destructor;
int main()
{
    cuh::init();
    cuh::ContextHandle context = cuh::get_primary_context(0);
    released_by_its_destructor = cuh::create_stream_handle(context, 0, 0);
    cuh::acquire_event_handle(context);
    cuh::GraphHandle graph = cuh::create_graph_handle((CUgraph)fake_new("CUgraph"));
    size_t pitch;
    cuh::DevicePtrHandle memory = cuh::deviceptr_alloc_pitched(context, 100, 3, 4, &pitch);
    cuh::PreparedAttachment prepared = cuh::graph_prepare_attachment(graph, memory, {});
    cuh::graph_commit_attachment(&prepared, (CUgraphNode)8);
    if (getenv("LEAK")) {
        new cuh::GraphNodeHandle(cuh::create_graph_node_handle((CUgraphNode)8, graph));
    }
}
"""


def compile_program(project, name, source, *options):
    headers = [f"-I{ROOT}/out/include", f"-I{ROOT}/out/tests/fake", "-I", cuda_include()]
    libraries = [BUILD / "libcuhandle.a", FAKE_DRIVER, "-ldl", "-pthread"]
    compiler = "c++" if name.endswith("cpp") else "cc"
    run(
        compiler,
        "-g",
        *options,
        *headers,
        project.write(name, source),
        *libraries,
        "-o",
        project.folder / "a",
    )
    env = {"LD_LIBRARY_PATH": FAKE_DRIVER.parent, "CUHANDLE_DRIVER": FAKE_DRIVER}
    return lambda **more: run(project.folder / "a", env=env | more).stderr


def without_addresses(text):
    return re.sub(r"0x[0-9a-f]+", "0x…", text)


@pytest.fixture
def manual():
    return re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/calling/leaks.md").read_text(), re.S)


def test_manuals_leak_prints_what_the_manual_shows(project, manual):
    start = compile_program(project, "leak.c", manual[0])
    shown = manual[1].split("\n", 1)[1]
    assert without_addresses(start(CUHANDLE_TRACK=1)) == without_addresses(shown)
    assert start() == start(CUHANDLE_TRACK=0) == ""


@pytest.mark.parametrize("position", ["-pie", "-no-pie"])
def test_stack_leads_to_the_line_that_made_the_handle(project, manual, position):
    printed = compile_program(project, "leak.c", manual[0], position)(CUHANDLE_TRACK="stack")
    offsets = re.findall(r"made at \S+/a\+(0x\w+)", printed.split("StreamHandle")[0])
    lines = run("addr2line", "-e", project.folder / "a", *offsets).stdout
    line = manual[0][: manual[0].index("cuh_deviceptr_alloc_async")].count("\n") + 1
    assert f"leak.c:{line}" in lines


def test_caches_spares_and_static_objects_are_no_leak_and_a_graph_names_its_owners(project):
    start = compile_program(project, "graphs.cpp", GRAPHS)
    assert start(CUHANDLE_TRACK=1) == ""
    assert without_addresses(start(CUHANDLE_TRACK=1, LEAK=1)).replace(
        "cuhandle: ", ""
    ).splitlines() == [
        "4 handles are alive at exit:",
        "  root: GraphNodeHandle 0x… from create_graph_node_handle",
        "  ContextHandle 0x… from get_primary_context",
        "    kept by DevicePtrHandle 0x… from deviceptr_alloc_pitched",
        "  DevicePtrHandle 0x… from deviceptr_alloc_pitched, 300 bytes",
        "    kept by GraphHandle 0x… from create_graph_handle",
        "  GraphHandle 0x… from create_graph_handle",
        "    kept by GraphNodeHandle 0x… from create_graph_node_handle",
    ]


def test_global_of_a_shared_library_that_embeds_the_layer_is_no_leak(project):
    library = project.write(
        "library.cpp",
        "#include <cuhandle.hpp>\n"
        "static cuh::OpaqueHandle global;\n"
        "int fill(bool leaks) {\n"
        "    return cuh::make_opaque_malloc(leaks ? new cuh::OpaqueHandle : &global, malloc(1));\n"
        "}\n",
    )
    main = project.write("main.cpp", "int fill(bool); int main(int n, char **) { fill(n > 1); }")
    shared, program = project.folder / "library.so", project.folder / "main"
    headers = [f"-I{ROOT}/out/include", "-I", cuda_include()]
    run("c++", "-shared", "-fPIC", *headers, library, BUILD / "libcuhandle.a", "-o", shared)
    run("c++", main, shared, "-o", program)
    assert run(program, env={"CUHANDLE_TRACK": 1}).stderr == ""
    assert "1 handle is alive" in run(program, "leak", env={"CUHANDLE_TRACK": 1}).stderr


FORKS = """#include <cuhandle.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
static int is_child;
/* A parent's thread may hold the loader's lock at a fork, and backtrace would wait for it. */
int backtrace(void **frames, int most) { if (is_child) abort(); *frames = NULL; return 0 * most; }
int main(void)
{
    cuh_OpaqueHandle buffer;
    int status = -1;
    is_child = fork() == 0;
    if (cuh_make_opaque_malloc(&buffer, malloc(1)) != CUDA_SUCCESS) return 1;
    cuh_release(&buffer);
    return is_child ? 0 : (wait(&status), status != 0);
}
"""


def test_forked_child_takes_no_stack(project):
    assert compile_program(project, "forks.c", FORKS)(CUHANDLE_TRACK="stack") == ""
