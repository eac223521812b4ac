"""The spec, the lock and the templates of each release still work."""

import shutil
import tarfile

import pytest

from project import RELEASED, ROOT, replace, snapshot


@pytest.fixture
def released(project):
    shutil.rmtree(project.spec)
    shutil.copytree(RELEASED / "spec", project.spec)
    with tarfile.open(RELEASED / "templates.tar.gz") as archive:
        archive.extractall(project.folder, filter="data")
    return project


@pytest.mark.plain_only
def test_spec_and_whole_template_folder_build_and_pass(released):
    assert released("generate", "--templates", "templates").stderr == ""
    assert "cuda-bindings>=12.8,<13" in (released.out / "pyproject.toml").read_text()
    released.ninja("test")
    with_old_folder = snapshot(released.out)
    released("generate")
    assert snapshot(released.out) == with_old_folder


def test_nothing_that_the_spec_offered_is_broken_by_todays(released):
    released("diff", "spec", ROOT / "spec")


def test_edited_files_under_their_old_names_take_effect(released):
    edited = {
        "header.h.in": "include/cuhandle.h",
        "family.c.in": "src/event.c",
        "parts/checks.c.in": "src/array.c",
        "runtime/table.c": "src/runtime/table.c",
        "runtime/deviceptr/deallocator.c": "src/runtime/deallocator.c",
        "tests/allocations.c": "tests/allocations.c",
        "fixtures/fd/fd_fixtures.c": "tests/fixtures/fd_fixtures.c",
        "ownership.md.in": "docs/ownership.md",
        "handles.hpp.in": "include/cuhandle_handles.hpp",
    }
    for name in edited:
        with (released.folder / "templates" / name).open("a") as file:
            file.write("/* mine */\n")
    added = {"runtime/a.h": "src/runtime/a.h", "fake/b.h": "tests/fake/b.h", "tools/c": "tools/c"}
    for name in added:
        released.write(f"templates/{name}", "/* mine */\n")
    warnings = released("generate", "--templates", "templates").stderr
    for path in [*edited.values(), *added.values()]:
        assert "/* mine */" in (released.out / path).read_text(), path
    assert "templates/family.c.in:1: warning: this overrides templates/c/family.c.in" in warnings
    assert "table.c" not in warnings


@pytest.mark.plain_only
def test_edited_templates_of_the_public_header_and_the_families_still_build(released):
    for name in ("header.h.in", "family.c.in"):
        with (released.folder / "templates" / name).open("a") as file:
            file.write("/* mine */\n")
    released("generate", "--templates", "templates")
    released.ninja("build/libcuhandle.so")


def test_c_of_the_release_keeps_its_names_for_the_runtime(released):
    replace(released.folder / "templates/runtime/deviceptr/ipc_import.c", "/* One mapping", "/* 1")
    released("generate", "--templates", "templates")
    assert "_retain_fast(h_pool)" in (released.out / "src/runtime/ipc_import.c").read_text()


def test_mistake_in_a_translated_key_keeps_its_line(released):
    released.edit("context", "cuDevResourceGenerateDesc(&desc", "cuDevResourceGenerateDes(&desc")
    assert released("generate", status=2).stderr.startswith("spec/context.lua:50: error: ")


@pytest.fixture
def released_0_2_0(project):
    shutil.rmtree(project.spec)
    for name in ("spec", "templates"):
        with tarfile.open(RELEASED.with_name("release-0.2.0") / f"{name}.tar.gz") as archive:
            archive.extractall(project.folder, filter="data")
    return project


@pytest.mark.plain_only
def test_spec_and_templates_of_0_2_0_build_with_names_that_the_layer_has_gained(released_0_2_0):
    project = released_0_2_0
    project("diff", "spec", ROOT / "spec")
    lines = [
        f'status "{name}" {{ doc = "Mine.", params = {{ "StreamHandle h" }}, '
        'call = "cuStreamSynchronize(h)" }'
        for name in (
            "keep_until_done",
            "prepare_for_reset",
            "make_opaque",
            "thread_number",
            "deferred_before_reset",
            "api_context",
        )
    ] + [
        f'handle "{name}" {{ doc = "Mine.", raw = "CUmodule" }}' for name in ("Timeline", "Capture")
    ]
    project.write("spec/mine.lua", "\n".join(lines))
    assert project("generate", "--templates", "templates").stderr == ""
    project.ninja("test")
    with_old_folder = snapshot(project.out)
    project("generate")
    assert snapshot(project.out) == with_old_folder


def test_edited_file_of_0_2_0_that_has_moved_takes_effect(released_0_2_0):
    with (released_0_2_0.folder / "templates/runtime/core/weak.h").open("a") as file:
        file.write("/* mine */\n")
    released_0_2_0("generate", "--templates", "templates")
    assert "/* mine */" in (released_0_2_0.out / "src/runtime/weak.h").read_text()


@pytest.mark.plain_only
@pytest.mark.long
def test_spec_of_almost_10000_declarations_that_0_2_0_accepted_still_is(released):
    """It fits the memory limit only as long as garbage does not count."""
    released.add_9700_factories("""{
      doc = "Makes.", returns = "DevicePtrHandle", params = { "size_t size", "StreamHandle h_stream" },
      optional = { "h_stream" }, create = "cuMemAllocAsync(out, size, h_stream)",
      release = "cuMemFreeAsync(raw, stream)", release_context = "stream",
      keeps = { stream = "h_stream" },
    }""")
    released("generate")
    assert "cuh_make_96_100(" in (released.out / "include/cuhandle.h").read_text()
