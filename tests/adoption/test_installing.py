"""From a clone, and from a package, to a working layer in an empty folder."""

import shutil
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
    run,
    snapshot,
)

VERSION = (ROOT / "VERSION").read_text().strip()
MAIN = (
    "#include <cuhandle.h>\nint main(void) { return cuh_init() || cuh_version() != CUH_VERSION; }\n"
)


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Builds, installs and packages a clone, watches what Ninja touches, and removes the clone."""
    folder = tmp_path_factory.mktemp("install")
    origin = Project(folder / "origin")
    ignored = shutil.ignore_patterns(".git", ".deps", "__pycache__", ".*_cache")

    def is_not_source(parent, names):
        products = {"build"} if Path(parent) in (ROOT, ROOT / "out") else set()
        return ignored(parent, names) | products

    shutil.copytree(ROOT, origin.folder, ignore=is_not_source, dirs_exist_ok=True)
    origin.commit()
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
    shutil.rmtree(origin.folder)
    run("dpkg-deb", "-x", next((folder / "dist").glob("*.deb")), folder / "unpacked")
    return folder, seen


def test_ninja_touches_only_what_it_should(installed):
    assert [claim for claim, held in installed[1].items() if not held] == []


@pytest.mark.parametrize("prefix", ["staged/opt/x", "unpacked/usr"])
def test_installed_generator_starts_a_project(installed, project, prefix):
    handlegen = installed[0] / prefix / "bin/handlegen"
    shutil.rmtree(project.spec)
    run(handlegen, "init", project.folder)
    run(handlegen, "generate", cwd=project.folder)
    assert snapshot(project.out) == snapshot(ROOT / "out")
    project.keep_only("context")
    run(handlegen, "generate", cwd=project.folder)
    project.ninja("test")
    assert list((installed[0] / prefix / "share/man/man1").glob("handlegen.1*"))


@pytest.mark.parametrize("prefix", ["staged/opt/x", "unpacked/usr"])
def test_installed_command_finds_a_missing_wait(installed, tmp_path, prefix):
    root = installed[0] / prefix
    source = root / "share/doc/handlegen/examples/missing_wait/missing_wait.c"
    run("cc", source, "-I", cuda_include(), f"-L{root}/lib/handlegen", "-lcuda", cwd=tmp_path)
    done = run(root / "bin/handlegen", "fake", "--", tmp_path / "a.out", status=66)
    assert "use-after-free" in done.stderr


@pytest.mark.parametrize("prefix", ["staged/opt/x", "unpacked/usr"])
def test_installed_manual_has_no_dead_link(installed, prefix):
    manual = installed[0] / prefix / "share/doc/handlegen"
    assert (manual / "out/docs/api.md").exists() and dead_links(manual.rglob("*.md")) == []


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
