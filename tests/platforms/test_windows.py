"""MinGW's builds under Wine, and the MSVC dialect through clang-cl."""

import re
import shutil
from pathlib import Path

import pytest
from crossing import MINGW, build, passed, start

from project import BUILD, ROOT, cuda_include, run

HERE = Path(__file__).parent
HEADERS = [f"-I{ROOT}/out/include", f"-I{ROOT}/out/tests/fake", "-isystem", cuda_include()]
STRICT = ["-Wall", "-Wextra", "-Werror"]
WINE_HEADERS = "/usr/include/wine/wine"


@pytest.fixture(scope="module")
def dll(tmp_path_factory):
    return build("windows", tmp_path_factory.mktemp("dll"), ROOT / "out", "-DBUILD_SHARED_LIBS=ON")


def link(dll, name, *options, compiler=MINGW):
    libraries = [f"-L{dll}", "-lcuhandle", "-lcuhandle_fake"]
    run(compiler, *STRICT, *HEADERS, *options, *libraries, "-o", dll / name)
    return dll / name


def test_generated_tests_pass(dll):
    listed = run(BUILD / "tests/test_functions", "--list").stdout.splitlines()
    done = start("windows", dll / "test_functions.exe")
    skipped = re.findall(r"^skipped: (\w+) needs file descriptors", done.stdout, re.M)
    assert sorted(skipped) == [
        "create_fd_handle",
        "export_mempool",
        "export_physical_memory",
        "import_external_memory_from_fd",
        "import_external_semaphore_from_fd",
    ]
    assert passed(done) == len(listed) - len(skipped)
    assert passed(start("windows", dll / "test_sticky.exe", "*_header_*")) == 2


def test_thread_tests_pass_on_the_static_layer(tmp_path):
    folder = build("windows", tmp_path, HERE)
    assert passed(start("windows", folder / "test_threads.exe")) > 10


def test_dll_exports_the_interface_and_imports_only_the_system(dll):
    table = run("x86_64-w64-mingw32-objdump", "-p", dll / "libcuhandle.dll").stdout
    on_linux = run("nm", "-D", "--defined-only", BUILD / "libcuhandle.so").stdout
    assert set(re.findall(r"\] (cuh_\w+)", table)) == set(re.findall(r"cuh_\w+", on_linux))
    assert set(re.findall(r"DLL Name: (\S+)", table)) <= {"KERNEL32.dll", "msvcrt.dll"}


def test_driver_comes_from_the_system_folder_alone(dll):
    program = link(dll, "rules.exe", HERE / "windows_rules.c")
    start("windows", "cmd", "/c", "exit")
    system = ROOT / "build/wine/drive_c/windows/system32/nvcuda.dll"
    system.unlink(missing_ok=True)
    shutil.copy(dll / "libcuhandle_fake.dll", dll / "nvcuda.dll")
    assert "nvcuda.dll cannot be loaded" in start("windows", program, "load", cwd=dll).stdout
    shutil.copy(dll / "libcuhandle_fake.dll", system)
    assert "system32\\nvcuda.dll" in start("windows", program, "load", cwd=dll).stdout.lower()


def test_driver_is_never_called_under_the_loaders_lock_or_at_exit(dll):
    link(dll, "plugin.dll", "-shared", HERE / "windows_plugin.c")
    program = link(dll, "rules.exe", HERE / "windows_rules.c")
    assert start("windows", program, "plugin").stdout.splitlines() == [
        "at load: CUDA_ERROR_NOT_PERMITTED",
        "at unload: 0 driver calls",
        "at load: CUDA_ERROR_NOT_PERMITTED",
        "at unload: 0 driver calls",
    ]


def test_threads_end_releases_its_primary_context(dll):
    program = link(dll, "rules.exe", HERE / "windows_rules.c")
    assert start("windows", program, "thread").stdout.split() == ["1", "0"]


def test_release_under_the_loaders_lock_at_a_threads_exit_runs_at_the_next_retry(dll):
    link(dll, "plugin.dll", "-shared", HERE / "windows_plugin.c")
    program = link(dll, "rules.exe", HERE / "windows_rules.c")
    assert "2 alive, and 1 after a retry" in start("windows", program, "exit").stdout


def test_fiber_that_is_deleted_on_another_thread_frees_nothing_of_either(dll):
    program = link(dll, "rules.exe", HERE / "windows_rules.c")
    # The third number counts releases of the context, and the others count live objects.
    assert start("windows", program, "fiber").stdout.split() == ["1", "1", "0", "1"]


def test_paths_need_not_fit_the_code_page(dll):
    folder = dll / "\u9a71\u52a8"
    folder.mkdir()
    shutil.copy(dll / "libcuhandle_fake.dll", folder / "driver.dll")
    program = link(dll, "rules.exe", HERE / "windows_rules.c")
    env = {"CUHANDLE_DRIVER": f"Z:{folder}/driver.dll", "LC_ALL": "C.UTF-8"}
    loaded = start("windows", program, "load", env=env).stdout.strip()
    assert loaded.replace("\\", "/") == env["CUHANDLE_DRIVER"]


@pytest.mark.parametrize(("name", "left"), [("nvrtc64_130_0.dll", "0"), ("unknown.dll", "1")])
def test_compiler_library_is_found_by_the_dll_name_in_the_spec(dll, name, left):
    run(MINGW, "-shared", ROOT / "tests/c/compiler_copy.c", "-o", dll / name)
    program = link(dll, "compiler.exe", HERE / "windows_compiler.c")
    assert start("windows", program, name).stdout.strip() == left


def test_second_compiler_library_is_noticed_in_a_folder_with_a_chinese_name(dll):
    name = "nvrtc64_130_0.dll"
    (dll / "\u5e93").mkdir()
    for folder in (dll, dll / "\u5e93"):
        run(MINGW, "-shared", ROOT / "tests/c/compiler_copy.c", "-o", folder / name)
    program = link(dll, "compiler.exe", HERE / "windows_compiler.c")
    done = start("windows", program, "both", name, cwd=dll, env={"LC_ALL": "C.UTF-8"})
    assert done.stdout.strip() == "1" and "several copies" in done.stderr


def test_cpp_header_works_on_the_dll(dll):
    compiler = "x86_64-w64-mingw32-g++"
    options = ["-std=c++17", "-static-libstdc++", ROOT / "tests/adoption/owners.cpp"]
    assert (
        "all held" in start("windows", link(dll, "owners.exe", *options, compiler=compiler)).stdout
    )


def clang_cl(*arguments, cwd, headers=()):
    """Wine's headers stand in for the SDK's."""
    compiler = next(Path("/usr/lib").glob("llvm-*/bin/clang-cl"))
    folders = [f"{WINE_HEADERS}/msvcrt", f"{WINE_HEADERS}/windows", cuda_include()]
    includes = [word for folder in folders for word in ("/imsvc", folder)]
    includes += [f"/I{folder}" for folder in (ROOT / "out/include", *headers)]
    includes.append(f"/FI{HERE}/wine_gaps.h")
    run(compiler, "/c", "/O2", "/W4", "/WX", "/GS-", *includes, *arguments, cwd=cwd)


def test_layer_compiles_in_the_dialect_of_msvc(tmp_path):
    sources = sorted((ROOT / "out/src").rglob("*.c"))
    clang_cl("/std:c11", "/DCUH_SHARED", "--", *sources, cwd=tmp_path)
    assert len(list(tmp_path.glob("*.obj"))) == len({source.name for source in sources})

    # The functions that run at load survive the optimizer, and no two of them clash in a link.
    symbols = run("x86_64-w64-mingw32-nm", "-g", *tmp_path.glob("*.obj")).stdout
    kept = re.findall(r"\w+_at_load", symbols)
    written = sum(
        len(re.findall(r"^CUH_(?:FORGET_)?AT_", path.read_text(), re.M)) for path in sources
    )
    assert len(set(kept)) == written


@pytest.mark.parametrize("options", [["/std:c++17", "/EHsc"], ["/std:c++17"], ["/EHsc"]])
def test_both_headers_compile_in_the_dialect_of_msvc(tmp_path, options):
    """Wine has no C++ library, so LLVM's stands in."""
    library = next(Path("/usr/lib").glob("llvm-*/include/c++/v1"))
    source = HERE / "msvc_headers.cpp"
    clang_cl(*options, "--", source, cwd=tmp_path, headers=[library])


def test_atomics_in_the_spelling_of_msvc_behave_as_in_gccs(tmp_path):
    clang_cl("/std:c11", "--", HERE / "atomics.c", cwd=tmp_path)
    run(MINGW, tmp_path / "atomics.obj", "-o", tmp_path / "atomics.exe")
    start("windows", tmp_path / "atomics.exe")
    run("cc", *HEADERS, HERE / "atomics.c", "-o", tmp_path / "atomics")
    run(tmp_path / "atomics")
