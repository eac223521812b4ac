"""What is written, when, and what is left alone."""

import difflib
import resource
import shutil
import subprocess

import pytest

from project import HANDLEGEN, ROOT, replace, run, snapshot


def times(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("locale", ["C", "C.UTF-8", "tr_TR.UTF-8"])
def test_any_folder_and_locale_give_the_committed_bytes(project, locale):
    out = project.folder / "a b/é"
    env = {"LC_ALL": locale, "PATH": "", "CUDA_HOME": "/nowhere", "TZ": "Asia/Tokyo"}
    run(HANDLEGEN, "generate", "--spec", f"{project.spec}/", "--out", out, cwd="/", env=env)
    assert snapshot(out) == snapshot(ROOT / "out")


def test_only_changed_files_are_touched_and_only_in_that_functions_lines(project):
    project("generate")
    before, stamps = snapshot(project.out), times(project.out)
    project.edit("pool_export", "DESCRIPTOR, 0)", "DESCRIPTOR, 1)")
    project("generate")
    touched = {path for path, stamp in times(project.out).items() if stamp != stamps[path]}
    assert touched == {project.out / "src/pool_export.c", project.out / ".handlegen-record"}
    for path in touched:
        old, new = before[str(path.relative_to(project.out))].decode(), path.read_text()
        lines = difflib.ndiff(old.splitlines(), new.splitlines())
        assert sum(line[0] in "+-" for line in lines) == 2


def test_new_function_only_adds_lines(project):
    project("generate")
    before = snapshot(project.out)
    addition = 'status "wait" { doc = "Waits.", params = { "StreamHandle h" }, call = "cuStreamSynchronize(h)" }'
    project.edit("stream", 'ref "', addition + ' ref "')
    project("generate")
    for name, new in snapshot(project.out).items():
        lines = iter(new.splitlines())
        # The first test to need a sample of a type brings it, as an addition too.
        assert all(line in lines for line in before[name].splitlines()), name


def test_check_prints_a_patch_that_applies_and_the_fix(project):
    project("generate")
    assert "up to date" in project("generate", "--check").stdout
    (project.spec / "nvvm.lua").unlink()
    (project.out / "src/fd.c").unlink()
    replace(project.out / "src/event.c", "/* create_event_handle */", "/* by hand */")
    before = snapshot(project.out)
    report = project("generate", "--check", status=1).stdout
    assert snapshot(project.out) == before
    assert report.splitlines()[-1].endswith("Run: handlegen generate")
    assert "--- out/src/nvvm.c\n+++ /dev/null\n" in report
    run("git", "apply", "-p0", cwd=project.folder, input=report)
    project("generate", "--check")


def test_check_of_a_missing_folder_makes_none(project):
    report = project("generate", "--check", "--out", "a b", status=1).stdout
    assert report.endswith("Run: handlegen generate --out 'a b'\n")
    assert not (project.folder / "a b").exists()


def test_crlf_checkout_and_build_products_are_not_stale(project):
    project("generate")
    for path in times(project.out):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    for name in ("build/x.o", "python/cuhandle.egg-info/PKG-INFO", "src/event.c~"):
        project.write(f"out/{name}", "")
    project("generate", "--check")


def test_only_its_own_leftovers_are_deleted(project):
    project("generate")
    outside = project.write("outside.c", (project.out / "src/fd.c").read_text())
    copy = project.write("out/src/mine.c", outside.read_text())
    listed = project.write("out/notes.txt", "mine")
    with open(project.out / ".handlegen-files", "a") as manifest:
        manifest.write(f"../outside.c\n{outside}\nnotes.txt\n")
    (project.spec / "nvvm.lua").unlink()
    assert "out/src/mine.c: warning:" in project("generate").stderr
    assert not (project.out / "src/nvvm.c").exists()
    assert outside.exists() and copy.exists() and listed.exists()
    assert "out/src/mine.c is left over" in project("generate", "--check", status=1).stdout


def test_someone_elses_file_is_never_replaced(project):
    mine = project.write("out/build.ninja", "mine")
    assert "will not replace it" in project("generate", status=2).stderr
    assert snapshot(project.out) == {"build.ninja": b"mine"} and mine.exists()


@pytest.mark.parametrize("name", ["src", "src/event.c", ".handlegen-files"])
@pytest.mark.parametrize("check", [[], ["--check"]])
def test_link_in_the_output_is_neither_written_nor_read_through(project, name, check):
    target = project.write("elsewhere/event.c", "secret")
    link = project.out / name
    link.parent.mkdir(parents=True, exist_ok=True)
    link.symlink_to(target.parent if name == "src" else target)
    done = project("generate", *check, status=2)
    assert "this is a link" in done.stderr and "secret" not in done.stdout
    assert snapshot(target.parent) == {"event.c": b"secret"}


def test_staging_name_that_is_a_link_is_not_followed(project):
    target = project.write("elsewhere", "secret")
    (project.out / "src").mkdir(parents=True)
    (project.out / "src/.event.c.handlegen-tmp").symlink_to(target)
    project("generate")
    assert target.read_text() == "secret" and snapshot(project.out) == snapshot(ROOT / "out")


def test_full_disk_changes_nothing_and_the_next_run_succeeds(project):
    project("generate")
    before = snapshot(project.out)
    project.set_layer('prefix = "other",')

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20000, 20000))

    assert "cannot write out/" in project("generate", status=3, preexec_fn=limit_file_size).stderr
    assert snapshot(project.out) == before
    project("generate")
    project("generate", "--check")


KILLER = """
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>
int renameat(int a, const char *b, int c, const char *d) {
    static int count;
    if (++count == atoi(getenv("KILL_AT"))) raise(SIGKILL);
    return syscall(SYS_renameat2, a, b, c, d, 0);
}
"""


@pytest.mark.plain_only
@pytest.mark.parametrize("renames", [1, 2, 40])
def test_kill_leaves_whole_files_and_the_next_run_repairs(project, renames):
    run("cc", "-shared", "-fPIC", project.write("kill.c", KILLER), "-o", project.folder / "kill.so")
    project.set_layer('prefix = "other", library = "other",')
    project("generate")
    old, new = snapshot(project.out), snapshot(ROOT / "out")
    shutil.copy(ROOT / "spec/layer.lua", project.spec)
    project(
        "generate", status=-9, env={"LD_PRELOAD": project.folder / "kill.so", "KILL_AT": renames}
    )
    for name, contents in snapshot(project.out).items():
        assert name.endswith(".handlegen-tmp") or contents in (old.get(name), new.get(name))
    project("generate")
    assert snapshot(project.out) == new


@pytest.mark.plain_only
@pytest.mark.parametrize("renames", [1, 2, 4])
def test_killed_add_can_be_repeated(project, renames):
    run("cc", "-shared", "-fPIC", project.write("kill.c", KILLER), "-o", project.folder / "kill.so")
    project.keep_only("context")
    whole = shutil.copytree(project.spec, project.folder / "whole")
    project("add", "cublas", "--spec", whole)
    killing = {"LD_PRELOAD": project.folder / "kill.so", "KILL_AT": renames}
    project("add", "cublas", status=-9, env=killing)
    project("add", "cublas")
    assert snapshot(project.spec) == snapshot(whole)


def test_runs_at_once_leave_one_whole_output(project):
    other = shutil.copytree(project.spec, project.folder / "other")
    replace(other / "layer.lua", "format = 3,", 'format = 3, prefix = "x", library = "x",')
    runs = [
        subprocess.Popen(
            [HANDLEGEN, "generate", "--spec", spec], cwd=project.folder, stdout=subprocess.DEVNULL
        )
        for spec in ["spec", "other"] * 4
    ]
    assert [process.wait() for process in runs] == [0] * 8
    checks = [
        project("generate", "--check", "--spec", spec, status=None) for spec in ("spec", "other")
    ]
    assert sorted(check.returncode for check in checks) == [0, 1]


def test_notice_starts_each_source_file_which_is_still_known_as_ours(project):
    project.keep_only("context")
    project.set_layer(f'notice = "SPDX-License-Identifier: MIT\\nNo */ warranty{"." * 60}",')
    project("generate")
    files = snapshot(project.out)
    assert files["src/context.c"].startswith(b"/* SPDX-License-Identifier: MIT */\n/* No * / w")
    for name, contents in files.items():
        assert b"SPDX-License-Identifier: MIT" in contents[:60], name

    (project.out / ".handlegen-files").unlink()
    project.edit("layer", "MIT", "BSD-2-Clause")
    project("generate")
    assert "BSD-2-Clause" in (project.out / "src/context.c").read_text()


def test_file_that_only_quotes_the_banner_far_down_is_not_ours(project):
    project.keep_only("context")
    project("generate")
    quoting = "Mine.\n" * 2000 + (project.out / "src/context.c").read_text()
    (project.out / ".handlegen-files").unlink()
    project.write("out/src/context.c", quoting)
    assert "did not write this file" in project("generate", status=2).stderr
