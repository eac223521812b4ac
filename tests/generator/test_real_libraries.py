"""Specs over real headers, with no hand-written C. Each library has habits of its own."""

import shutil
from pathlib import Path

import pytest

from project import ROOT, cuda_include, run, toolkit

SPECS = ROOT / "examples/libraries"
pytestmark = [pytest.mark.other_build, pytest.mark.plain_only]


def wrap(project, *names):
    for header in ("sqlite3.h", "zstd.h", "CL/cl.h", "vulkan/vulkan.h"):
        if not Path("/usr/include", header).exists():
            pytest.skip(f"no {header}: './bootstrap platforms' installs it")
    project.start_anew("--lean", "--only", "get_primary_context")
    for name in names:
        shutil.copy(SPECS / f"{name}.lua", project.spec)
    done = project("update", "--cuda-home", toolkit("13.2"))
    assert done.stderr == "" and "was not found" not in done.stdout


def test_generated_tests_of_every_library_pass(project):
    wrap(project, *[path.stem for path in SPECS.glob("*.lua")])
    assert " 0 failed" in project.ninja("test").stdout


def test_sqlite_and_zstd_work_and_leak_nothing(project):
    wrap(project, "sqlite", "zstd")
    flags = ["-fsanitize=address,undefined", "-Werror", "-Iout/include", "-isystem", cuda_include()]
    sources = [Path(__file__).with_name("real_libraries.c"), "out/src/cuhandle.c"]
    run("cc", *flags, *sources, "-lsqlite3", "-lzstd", cwd=project.folder)
    assert run("./a.out", cwd=project.folder).stderr == ""
