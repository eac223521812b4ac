"""What the header and the libraries promise a compiler and a linker."""

import re

import pytest

from project import BUILD, ROOT, cuda_include, optional, replace, run

LIBRARY = BUILD / "libcuhandle.so"
LANGUAGES = [
    ["gcc", "-xc", "-std=c11"],
    ["clang", "-xc", "-std=c11"],
    ["g++", "-xc++", "-std=c++11"],
]


def compile_body(language, body, status):
    source = f"#include <cuhandle.h>\nvoid f(cuh_StreamHandle s, cuh_PreparedAttachment p) {{ (void)s; (void)p; {body} }}\n"
    flags = [
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Werror",
        f"-I{ROOT}/out/include",
        "-isystem",
        cuda_include(),
    ]
    run(*language, *flags, "-c", "-o", "/dev/null", "-", input=source, status=status)


@pytest.mark.parametrize("language", LANGUAGES)
def test_generic_operations_compile(language):
    compile_body(
        language,
        "cuh_StreamHandle t = cuh_retain(s); CUstream r = cuh_as_cu(t); (void)r; cuh_release(&t); cuh_release(&p);"
        "if (cuh_keep(s, s, s, s, s, s, s, s, s)) return;",
        0,
    )


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "body",
    [
        "(void)cuh_get_event_device_id(s);",
        "if (cuh_keep(s, s, s, s, s, s, s, s, s, s)) return;",
        "if (cuh_keep(s, s.raw)) return;",
        "if (cuh_keep(s, p)) return;",
        "cuh_keep(s, s);",
        "cuh_init();",
        "cuh_retain(s);",
        "cuh_get_stream_context(s);",
        "cuh_release(s);",
        "p = cuh_retain(p);",
        "(void)cuh_as_cu(cuh_create_fd_handle_ref(0));",
        "(void)cuh_as_intptr(cuh_as_opaque(s));",
    ],
)
def test_misuse_does_not_compile(language, body):
    compile_body(language, body, 1)


def test_only_prefixed_symbols_are_exported_and_only_libc_is_needed():
    exported = {
        line.split()[-1] for line in run("nm", "-D", "--defined-only", LIBRARY).stdout.splitlines()
    }
    header = "".join(path.read_text() for path in ROOT.glob("out/include/*.h"))
    assert exported == set(re.findall(r"^CUH_(?:API|MUST_USE) [^(]*?(cuh_\w+)\(", header, re.M))
    archive = run("nm", "-g", "--defined-only", BUILD / "libcuhandle.a").stdout
    assert all(name.startswith("cuh_") for name in re.findall(r"^\w+ \w (\S+)", archive, re.M))
    dynamic = run("readelf", "-d", LIBRARY).stdout
    assert all(
        re.match(r"lib(c|dl|pthread)\.|ld-", name)
        for name in re.findall(r"NEEDED.*\[(.*)\]", dynamic)
    )
    assert "[libcuhandle.so.0]" in dynamic


def test_capi_declares_every_exported_function():
    declared = set(re.findall(r"(cuh_\w+)\(", (ROOT / "out/python/cuhandle/capi.pxd").read_text()))
    assert {
        line.split()[-1] for line in run("nm", "-D", "--defined-only", LIBRARY).stdout.splitlines()
    } <= declared


def compare_abi(library):
    options = ["--leaf-changes-only", "--no-architecture", "--no-added-syms"]
    options += ["--suppressions", "abi.suppressions"]
    return run("abidiff", *options, "libcuhandle.abi", library, cwd=ROOT / "packaging", status=None)


def test_recorded_abi_still_holds():
    done = compare_abi(LIBRARY)
    assert done.returncode == 0, done.stdout


def test_abi_check_notices_a_changed_parameter_and_a_changed_struct(project):
    project.edit("stream", '"unsigned int flags", "int priority" }', '"unsigned int flags" }')
    project.edit("stream", ", priority = 0 }", " }")
    for _ in ("green", "ordinary"):
        project.edit("stream", "flags, priority)", "flags, 0)")
    project("generate")
    replace(project.out / "include/cuhandle.h", "    CUevent raw;", "    CUevent raw, more;")
    sources = ["units/families.c", "units/runtime.c"]
    run(
        "cc",
        "-g",
        "-shared",
        "-DCUH_SHARED",
        "-fPIC",
        "-Wl,-soname,libcuhandle.so.0",
        "-Iinclude",
        "-I",
        cuda_include(),
        *sources,
        "-o",
        "l.so",
        cwd=project.out,
    )
    done = compare_abi(project.out / "l.so")
    assert done.returncode != 0
    assert "cuh_create_stream_handle" in done.stdout and "'struct cuh_EventHandle" in done.stdout


def test_editor_annotations_accept_the_spec_and_catch_a_mistake(project):
    server = optional("linters/bin/lua-language-server")
    (project.spec / "toolkit.lock.lua").unlink()
    project.write("spec/.luarc.json", f'{{"workspace.library": ["{ROOT}/out/docs"]}}')
    replace(project.spec / "stream.lua", "registry = true", 'registry = "yes"')
    options = [
        "--checklevel=Warning",
        f"--logpath={project.folder}/log",
        f"--metapath={project.folder}/meta",
    ]
    report = run(server, "--check", project.spec, *options, status=None).stdout
    assert "stream.lua" in report and "1 problems found" in report
