import re
from pathlib import Path

import pytest

from project import BUILD, FAKE_DRIVER, ROOT, cuda_include, run, toolkit

HEADERS = [f"-I{ROOT}/out/include", f"-I{ROOT}/out/tests/fake", "-isystem", cuda_include()]
STRICT = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror", *HEADERS]
LIBRARIES = [BUILD / "libcuhandle.a", FAKE_DRIVER, "-ldl", "-pthread"]
ON_FAKE = {"LD_LIBRARY_PATH": FAKE_DRIVER.parent, "CUHANDLE_DRIVER": FAKE_DRIVER}


@pytest.mark.parametrize("compiler", ["g++", "clang++"])
@pytest.mark.parametrize("options", [["-fsanitize=address,undefined"], ["-fno-exceptions", "-O2"]])
def test_owners_compile_cleanly_and_behave(tmp_path, compiler, options):
    source = Path(__file__).parent / "owners.cpp"
    run(compiler, *STRICT, *options, source, *LIBRARIES, "-o", tmp_path / "owners")
    assert run(tmp_path / "owners", env=ON_FAKE).stdout == "all held\n"


@pytest.mark.parametrize(
    ("statement", "options", "words"),
    [
        ("cuh::get_primary_context(0);", ["-fno-exceptions"], "get_primary_context"),
        ("cuh::init();", ["-fno-exceptions"], "init"),
        ("cuh::init(std::nothrow);", [], "unused-result"),
        ("(void)(cuh::StreamHandle() == cuh::EventHandle());", [], "operator=="),
    ],
)
def test_misuse_does_not_compile(statement, options, words):
    source = f"#include <cuhandle.hpp>\nvoid f() {{ {statement} }}"
    command = ["g++", *STRICT, *options, "-xc++", "-c", "-o", "/dev/null", "-"]
    assert words in run(*command, input=source, status=1).stderr


def test_every_function_is_there_and_every_fallible_one_twice():
    header = (ROOT / "out/include/cuhandle.h").read_text()
    families = header[header.index("/* Group:") : header.index("/* What the generic")]
    defined = re.findall(r"inline \S+ (\w+)\(", (ROOT / "out/include/cuhandle.hpp").read_text())
    for result, name in re.findall(r"(\S+) cuh_(\w+)\(", families):
        forms = 2 if name == "keep_until_done" else 1  # for an array, and for handles one by one
        assert defined.count(name) == forms * (2 if result == "CUresult" else 1), name


RUNTIME_ERRORS = """#include <cuhandle.hpp>
#include <cuda_runtime_api.h>
#include <cstring>
template <typename Error> bool throws(cudaError_t code, const char *name) {
    try { cuh::check(code); } catch (const Error &error) {
        return typeid(error) == typeid(Error) && error.runtime_code() == code && std::strstr(error.what(), name);
    }
    return false;
}
int main() {
    cuh::check(cudaSuccess);
    return !(throws<cuh::Error>(cudaErrorInvalidValue, "cudaErrorInvalidValue") &&
             throws<cuh::StickyError>(cudaErrorIllegalAddress, "cudaErrorIllegalAddress"));
}
"""


def test_check_takes_a_code_of_the_runtime_with_its_name_and_class(project):
    headers = ["-isystem", next(toolkit("13.2").glob("targets/*/include")), *STRICT]
    run("g++", *headers, project.write("a.cpp", RUNTIME_ERRORS), *LIBRARIES, cwd=project.folder)
    run(project.folder / "a.out", env=ON_FAKE)


@pytest.mark.parametrize(
    ("header", "mode", "status"),
    [
        ("", "1", 0),
        ("#include <cublas_v2.h>", "CUBLAS_POINTER_MODE_DEVICE", 0),
        ("#include <cublas_v2.h>", "1", 1),
    ],
)
def test_enum_is_the_librarys_own_where_its_header_is_included(project, header, mode, status):
    project.start_anew("--lean", "--only", "get_primary_context")
    project("add", "cublas")
    project.set_layer('with = { "cpp" },')
    project.edit("cublas", "  status =", '  header_macro = "CUBLAS_VER_MAJOR",\n  status =')
    project.write(
        "spec/mine.lua",
        'status "set_mode" { doc = "Sets.", params = { "CublasHandle h", "cublasPointerMode_t mode" },'
        ' call = "cublasSetPointerMode_v2(h, mode)" }',
    )
    project("generate")
    source = f"{header}\n#include <cuhandle.hpp>\nvoid f() {{ cuh::set_mode({{}}, {mode}); }}"
    headers = ["-Iout/include", "-isystem", next(toolkit("13.2").glob("targets/*/include"))]
    command = ["g++", "-std=c++17", "-fsyntax-only", *headers, "-xc++", "-"]
    run(*command, input=source, cwd=project.folder, status=status)


def test_compiler_extensions_are_in_one_header():
    pattern = r"__attribute__|__builtin|__atomic|__asm|__typeof|__declspec|#pragma|_Pragma"
    sources = [path for path in (ROOT / "out").rglob("*.[ch]*") if "build" not in path.parts[-4:]]
    assert [
        path.name for path in sources if re.search(pattern, path.read_text(errors="replace"))
    ] == ["cuhandle_compiler.h"]
