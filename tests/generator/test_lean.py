"""The lean layout: how little it commits, and that it lacks nothing."""

import shutil

import pytest

from project import COMPILE, LIBRARIES, cuda_include, run, snapshot

FOUR = "get_primary_context,create_stream_handle,create_event_handle,deviceptr_alloc"


def committed(project):
    """The lines of each file that git takes."""
    project("generate")
    project.commit()
    names = project.git("ls-files").splitlines()
    return {name: (project.folder / name).read_text().count("\n") for name in names}


@pytest.mark.parametrize(
    ("options", "most"),
    [
        (["--only", FOUR], 6500),
        (["--only", FOUR.replace("_event_handle", "_event")], 6500),
        ([], 24000),
    ],
)
def test_little_is_committed(project, options, most):
    project.start_anew("--lean", *options)
    lines = committed(project)
    assert {"out/include/cuhandle.h", "out/src/cuhandle.c"} < set(lines) and len(lines) <= 12
    assert sum(lines.values()) - lines["spec/toolkit.lock.lua"] <= most


@pytest.mark.plain_only
def test_fresh_clone_builds_checks_and_tests_and_stays_clean(project):
    project.start_anew("--lean", "--only", FOUR)
    committed(project)
    project.git("clean", "-qfdx")
    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-Iout/include", "-isystem", cuda_include()]
    run(COMPILE, *flags, "-c", "out/src/cuhandle.c", "-o", "/dev/null", cwd=project.folder)
    project("generate", "--check")
    project("generate")
    assert " 0 failed" in project.ninja("test").stdout
    assert project.git("status", "--porcelain") == ""


def test_function_brings_only_what_it_needs(project):
    project.start_anew("--lean", "--only", "create_stream_handle")
    project("generate")
    source = (project.out / "src/cuhandle.c").read_text()
    assert "cuh_create_stream_handle(" in source and "cuh_get_primary_context(" in source
    for absent in ("get_legacy_stream", "cuMemAlloc", "cuh_graph_", "census", "cuh_timeline_mark"):
        assert absent not in source


@pytest.mark.parametrize(("asked", "most"), [("tracking", 0), ("cpp", 1), ("python", 20)])
def test_what_is_asked_for_adds_few_files(project, asked, most):
    project.start_anew("--lean", "--only", FOUR)
    before = committed(project)
    project.set_layer(f'with = {{ "{asked}" }},')
    after = committed(project)
    assert len(after) - len(before) <= most and sum(after.values()) > sum(before.values()) + 300


def test_added_family_is_a_copy_that_wins_over_the_used_one(project):
    project.start_anew("--lean", "--only", "stream")
    project("generate")
    before = snapshot(project.out)
    assert "added stream.lua." in project("add", "stream").stdout
    project("generate")
    assert snapshot(project.out / "src") == {"cuhandle.c": before["src/cuhandle.c"]}
    project.edit("stream", "Creates a", "Makes a")
    project("generate")
    assert "Makes a" in (project.out / "include/cuhandle.h").read_text()


def test_unknown_name_in_use_is_refused_at_its_line(project):
    project.write("spec/mine.lua", '\nuse { "deviceptr_aloc" }')
    errors = project("generate", status=2).stderr
    assert errors.startswith("spec/mine.lua:2: error: ") and "'deviceptr_alloc'?" in errors


@pytest.mark.parametrize("options", [["--lean"], ["--only", ",".join(LIBRARIES)]])
def test_comment_in_the_spec_changes_no_output(project, options):
    project.start_anew(*options)
    project("generate")
    before = snapshot(project.out)
    for path in project.spec.iterdir():
        path.write_text("-- A remark.\n\n" + path.read_text())
    project("generate")
    assert snapshot(project.out) == before


def test_layout_can_be_changed_in_place(project):
    project.keep_only("context")
    project("generate")
    project.set_layer('layout = "lean",')
    project("generate")
    moved = snapshot(project.out)
    shutil.rmtree(project.out)
    project("generate")
    assert snapshot(project.out) == moved
