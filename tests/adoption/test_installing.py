"""From a clone, and from a package, to a working layer in an empty folder."""

import platform
import re
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from project import (
    COMPILE,
    FAKE_DRIVER,
    ROOT,
    Project,
    cuda_include,
    dead_links,
    keep_only,
    real_driver,
    run,
    snapshot,
    toolkit,
)

VERSION = (ROOT / "VERSION").read_text().strip()
PREFIXES = ["staged/opt/x", "unpacked/usr", "binaries", "wheel"]
MAIN = (
    "#include <cuhandle.h>\nint main(void) { return cuh_init() || cuh_version() != CUH_VERSION; }\n"
)


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def install_with_pip(environment, requirement):
    run(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", environment)
    pip = [environment / "bin/python", "-m", "pip", "install", "--no-index", "--no-cache-dir"]
    run(*pip, requirement, env={"CC": COMPILE})


def copy_of_the_repository(folder):
    origin = Project(folder)
    ignored = shutil.ignore_patterns(".git", ".deps", "__pycache__", ".*_cache")

    def is_not_source(parent, names):
        products = {"build"} if Path(parent) in (ROOT, ROOT / "out") else set()
        return ignored(parent, names) | products

    shutil.copytree(ROOT, folder, ignore=is_not_source, dirs_exist_ok=True)
    origin.commit()
    return origin


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Builds, installs and packages a clone, watches what Ninja touches, and removes the clone."""
    folder = tmp_path_factory.mktemp("install")
    origin = copy_of_the_repository(folder / "origin")
    clone = folder / "clone"
    run("git", "clone", "-q", f"file://{origin.folder}", clone)

    def ninja(*targets, **env):
        quick = {"CC": COMPILE, "DPKG_DEB_COMPRESSOR_LEVEL": 1}
        return run("ninja", *targets, cwd=clone, env=quick | env).stdout

    seen = {}
    # A new function recompiles every family, so the first build has only a few.
    keep_only(clone / "spec", "context", "stream", "deferred_cleanup")
    (clone / "spec/extra.lua").write_text(
        'constant "null_stream" { doc = "Null.", returns = "StreamHandle", raw = "NULL" }'
    )
    before = times(clone / "out")
    ninja("build/handlegen")
    seen["generator leaves out alone"] = times(clone / "out") == before
    ninja()
    seen["new family is built"] = (
        "cuh_null_stream" in run("nm", "-D", clone / "build/libcuhandle.so").stdout
    )
    seen["second run does nothing"] = "no work to do" in ninja()
    (clone / "spec/extra.lua").unlink()
    run("git", "checkout", "spec", cwd=clone)
    ninja("install", "dist", PREFIX="/opt/x", DESTDIR=folder / "staged", DIST=folder / "dist")
    seen["out is as committed"] = run("git", "status", "--porcelain", cwd=clone).stdout == ""
    before = times(clone / "out")
    ninja("-t", "clean")
    seen["clean leaves out alone"] = times(clone / "out") == before
    shutil.rmtree(clone)
    (folder / "binaries").mkdir()
    archive = folder / f"dist/handlegen-{VERSION}-linux-{platform.machine()}.tar.gz"
    run("tar", "-xf", archive, "--strip-components=1", "-C", folder / "binaries")
    install_with_pip(folder / "wheel", next((folder / "dist").glob("*.whl")))
    shutil.rmtree(origin.folder)
    run("dpkg-deb", "-x", next((folder / "dist").glob("*.deb")), folder / "unpacked")
    return folder, seen


def test_ninja_touches_only_what_it_should(installed):
    assert [claim for claim, held in installed[1].items() if not held] == []


@pytest.mark.parametrize("prefix", PREFIXES)
def test_installed_generator_starts_a_project(installed, project, prefix):
    handlegen = installed[0] / prefix / "bin/handlegen"
    shutil.rmtree(project.spec)
    run(handlegen, "init", project.folder)
    run(handlegen, "generate", cwd=project.folder)
    assert snapshot(project.out) == snapshot(ROOT / "out")
    project.keep_only("context")
    run(handlegen, "generate", cwd=project.folder)
    project.ninja("test")
    options = ["--cuda-home", toolkit("13.2"), "--driver", real_driver()]
    assert "driver 13.2" in run(handlegen, "update", *options, cwd=project.folder).stdout


@pytest.mark.parametrize("prefix", PREFIXES)
def test_installed_command_finds_a_missing_wait(installed, tmp_path, prefix):
    root = installed[0] / prefix
    source = ROOT / "examples/missing_wait/missing_wait.c"
    run("cc", source, "-I", cuda_include(), f"-L{root}/lib/handlegen", "-lcuda", cwd=tmp_path)
    done = run(root / "bin/handlegen", "fake", "--", tmp_path / "a.out", status=66)
    assert "use-after-free" in done.stderr


@pytest.mark.parametrize("prefix", ["staged/opt/x", "unpacked/usr"])
def test_installed_manual_has_no_dead_link(installed, prefix):
    assert list((installed[0] / prefix / "share/man/man1").glob("handlegen.1*"))
    manual = installed[0] / prefix / "share/doc/handlegen"
    assert (manual / "out/docs/api.md").exists() and dead_links(manual.rglob("*.md")) == []


@pytest.mark.parametrize("prefix", ["binaries", "wheel"])
def test_command_is_static_and_comes_with_luas_notice(installed, prefix):
    root = installed[0] / prefix
    assert "no dynamic section" in run("readelf", "-d", root / "bin/handlegen").stdout
    notice = (root / "share/doc/handlegen/LUA-NOTICE.txt").read_text()
    assert "Lua.org, PUC-Rio" in notice and notice.endswith("DEALINGS IN THE SOFTWARE.\n")


def test_wheels_tag_names_the_newest_glibc_that_the_fake_needs(installed):
    driver = installed[0] / "wheel/lib/handlegen/libcuda.so.1"
    minors = re.findall(r"@GLIBC_2\.(\d+)", run("nm", "-D", driver).stdout)
    (wheel,) = installed[0].glob("dist/*.whl")
    assert f"-manylinux_2_{max(map(int, minors))}_" in wheel.name
    needed = re.findall(r"NEEDED.*\[(.*)\]", run("readelf", "-d", driver).stdout)
    assert all(re.match(r"lib(c|dl|pthread)\.|ld-", name) for name in needed)


def test_wheels_plugin_injects_a_failure_into_the_one_driver_and_skips_without_it(
    installed, project
):
    test = """import ctypes
def test_it(fake_driver):
    fake_driver.fail("cuInit")
    assert ctypes.CDLL("libcuda.so").cuInit(0) == 2
"""
    tools = installed[0] / "wheel/bin"
    command = [tools / "python", "-m", "pytest", "-q", project.write("test_it.py", test)]
    assert "1 passed" in run(tools / "handlegen", "fake", "--", *command).stdout
    assert "1 skipped" in run(*command).stdout


def test_python_project_generates_with_handlegen_as_a_build_requirement(installed, project):
    backend = """import subprocess
def build_wheel(*arguments, **more):
    subprocess.check_call(["handlegen", "generate"])
    subprocess.check_call(["handlegen", "fake", "--", "true"])
    raise SystemExit("generated")
"""
    project.write("backend.py", backend)
    system = f'requires = ["handlegen=={VERSION}"]\nbuild-backend = "backend"\nbackend-path = ["."]'
    project.write("pyproject.toml", f"[build-system]\n{system}\n")
    pip = [
        sys.executable,
        "-m",
        "pip",
        "wheel",
        "--no-index",
        "--find-links",
        installed[0] / "dist",
    ]
    done = run(*pip, ".", cwd=project.folder, status=1)
    assert "generated" in done.stderr and (project.out / "include/cuhandle.h").exists()


@pytest.mark.other_build
def test_pip_builds_the_same_from_a_git_url(tmp_path):
    origin = copy_of_the_repository(tmp_path / "origin")
    install_with_pip(tmp_path / "tools", f"git+file://{origin.folder}")
    shutil.rmtree(origin.folder)
    handlegen = tmp_path / "tools/bin/handlegen"
    run(handlegen, "init", ".", cwd=tmp_path)
    run(handlegen, "generate", cwd=tmp_path)
    assert snapshot(tmp_path / "out") == snapshot(ROOT / "out")
    load = "import ctypes; exit(ctypes.CDLL('libcuda.so.1').cuInit(0) + 5)"
    run(handlegen, "fake", "--", sys.executable, "-c", load, status=5)


def test_cmake_package_has_the_fake_for_the_manuals_test(installed, project):
    page = (ROOT / "docs/calling/fake-driver.md").read_text()
    project.write("main.c", re.search(r"```c\n(.*?)```", page, re.S)[1])
    lists = (
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(cuhandle REQUIRED)\n"
    )
    lists += "add_executable(main main.c)\ntarget_link_libraries(main cuhandle::cuhandle cuhandle::fake)\n"
    project.write("CMakeLists.txt", lists)
    prefix = f"-DCMAKE_PREFIX_PATH={installed[0]}/unpacked/usr"
    run("cmake", "-G", "Ninja", "-B", "b", prefix, cwd=project.folder)
    run("ninja", "-C", "b", cwd=project.folder)
    run(project.folder / "b/main", env={"CUHANDLE_TRACK": 1})


def test_source_archive_has_the_tracked_files(installed):
    with tarfile.open(installed[0] / f"dist/handlegen-{VERSION}.tar.gz") as archive:
        names = set(archive.getnames())
    assert {f"handlegen-{VERSION}/{name}" for name in ("bootstrap", "out/src/stream.c")} <= names
    assert not any(name.split("/")[1:2] == ["build"] for name in names)


def test_pkg_config(installed, project):
    lib = installed[0] / "staged/opt/x/lib"
    env = {
        "PKG_CONFIG_PATH": lib / "pkgconfig",
        "LD_LIBRARY_PATH": lib,
        "CUHANDLE_DRIVER": FAKE_DRIVER,
    }
    assert run("pkg-config", "--modversion", "cuhandle", env=env).stdout.strip() == VERSION
    flags = run(
        "pkg-config",
        f"--define-variable=cuda_include={cuda_include()}",
        "--cflags",
        "--libs",
        "cuhandle",
        env=env,
    ).stdout.split()
    run("cc", project.write("main.c", MAIN), *flags, "-o", "main", cwd=project.folder)
    run(project.folder / "main", env=env)


@pytest.mark.parametrize("target", ["cuhandle::cuhandle", "cuhandle::static"])
def test_cmake_package(installed, project, target):
    project.write("main.c", MAIN)
    lists = f"cmake_minimum_required(VERSION 3.16)\nproject(user C)\nfind_package(cuhandle {VERSION} REQUIRED)\nadd_executable(main main.c)\ntarget_link_libraries(main {target})\n"
    project.write("CMakeLists.txt", lists)
    run(
        "cmake",
        "-G",
        "Ninja",
        "-B",
        "b",
        f"-DCMAKE_PREFIX_PATH={installed[0]}/unpacked/usr",
        cwd=project.folder,
    )
    run("ninja", "-C", "b", cwd=project.folder)
    run(project.folder / "b/main", env={"CUHANDLE_DRIVER": FAKE_DRIVER})


@pytest.mark.parametrize("name", ["lua5.4", "lua-5.4", "lua"])
def test_lua_is_found_under_each_of_its_names(project, name):
    description = "Name: Lua\nDescription: Lua\nVersion: %s\nLibs: -l%s\n"
    project.write("pc/lua.pc", description % ("5.3.6", "older"))
    project.write(f"pc/{name}.pc", description % ("5.4.6", "wanted"))
    env = {"PKG_CONFIG_LIBDIR": project.folder / "pc"}
    assert run(ROOT / "tools/lua-flags", "--libs", env=env).stdout.split() == ["-lwanted"]
