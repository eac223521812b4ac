"""The spec and the lock of each release still work."""

import shutil
import tarfile

import pytest

from project import RELEASED, ROOT


@pytest.fixture
def released(project):
    shutil.rmtree(project.spec)
    shutil.copytree(RELEASED / "spec", project.spec)
    return project


@pytest.mark.plain_only
def test_spec_of_0_1_0_builds_and_passes(released):
    assert released("generate").stderr == ""
    assert "cuda-bindings>=12.8,<13" in (released.out / "pyproject.toml").read_text()
    released.ninja("test")


def test_nothing_that_the_spec_offered_is_broken_by_todays(released):
    released("diff", "spec", ROOT / "spec")


def test_mistake_in_a_translated_key_keeps_its_line(released):
    released.edit("context", "cuDevResourceGenerateDesc(&desc", "cuDevResourceGenerateDes(&desc")
    assert released("generate", status=2).stderr.startswith("spec/context.lua:50: error: ")


@pytest.mark.plain_only
@pytest.mark.parametrize(
    ("version", "functions", "types"),
    [
        (
            "0.2.0",
            "keep_until_done prepare_for_reset make_opaque thread_number deferred_before_reset api_context",
            "Timeline Capture",
        ),
        pytest.param(
            "0.3.0",
            "collect life_of free_call room_start box_hold",
            "Life Room Policy",
            marks=pytest.mark.long,
        ),
    ],
)
def test_spec_builds_with_names_that_the_layer_has_gained(project, version, functions, types):
    shutil.rmtree(project.spec)
    with tarfile.open(RELEASED.with_name(f"release-{version}") / "spec.tar.gz") as archive:
        archive.extractall(project.folder, filter="data")
    project("diff", "spec", ROOT / "spec")
    lines = [
        f'status "{name}" {{ doc = "Mine.", params = {{ "StreamHandle h" }}, '
        'call = "cuStreamSynchronize(h)" }'
        for name in functions.split()
    ] + [f'handle "{name}" {{ doc = "Mine.", raw = "CUmodule" }}' for name in types.split()]
    project.write("spec/mine.lua", "\n".join(lines))
    assert project("generate").stderr == ""
    project.ninja("test")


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
