import re
import shutil
from pathlib import Path

import pytest

from project import BUILD, FAKE_DRIVER, ROOT, cuda_include, run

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
    families = header[header.index("/* Family:") : header.index("/* What the generic")]
    defined = re.findall(r"inline \S+ (\w+)\(", (ROOT / "out/include/cuhandle.hpp").read_text())
    for result, name in re.findall(r"(\S+) cuh_(\w+)\(", families):
        forms = 2 if name == "keep_until_done" else 1  # for an array, and for handles one by one
        assert defined.count(name) == forms * (2 if result == "CUresult" else 1), name


@pytest.mark.other_build
def test_example_compiles_under_nvcc(tmp_path):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    options = ["-std=c++17", "-Werror=all-warnings", "-Xcompiler=-Wall,-Wextra,-Werror"]
    source = ROOT / "examples/cpp/fill.cu"
    run("nvcc", *options, f"-I{ROOT}/out/include", "-c", source, "-o", tmp_path / "fill.o")


def test_manual_example_runs(project):
    example = re.search(r"```cpp\n(.*?)```", (ROOT / "docs/calling/cpp.md").read_text(), re.S)[1]
    source = f"#include <cuhandle.hpp>\nvoid launch(CUstream) {{}}\nint main() {{\n{example}return status; }}"
    run("g++", *STRICT, project.write("a.cpp", source), *LIBRARIES, "-o", project.folder / "a")
    run(project.folder / "a", env=ON_FAKE)


def test_compiler_extensions_are_in_one_header():
    pattern = r"__attribute__|__builtin|__atomic|__asm|__typeof|__declspec|#pragma|_Pragma"
    sources = [path for path in (ROOT / "out").rglob("*.[ch]*") if "build" not in path.parts[-4:]]
    assert [
        path.name for path in sources if re.search(pattern, path.read_text(errors="replace"))
    ] == ["cuhandle_compiler.h"]
