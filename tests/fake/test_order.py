"""Mistakes of stream order: every wrong program is found, and no right one is blamed."""

import re

import pytest
from standing_in import HERE, LINKING, fake, findings, source_lines

from project import BUILD, ROOT, run

KINDS = {"FREE": "use-after-free", "ALLOCATION": "use-before-allocation", "RACE": "race"}
CASES = re.findall(r"^CASE\((\w+), (\w+)\)", (HERE / "order.c").read_text(), re.M)
IMAGES = ROOT / "tests/fuzz/corpus/image"
PIPELINE = (ROOT / "examples/pipeline/pipeline.c").read_text()


@pytest.mark.parametrize(("case", "kind"), CASES)
def test_one_wait_makes_the_difference(order, case, kind):
    assert fake(order, case, "right").stderr == ""
    assert {finding["kind"] for finding in findings(order, case, "wrong")} == {KINDS[kind]}


def test_finding_names_both_calls_their_streams_the_allocation_and_the_wait(order):
    (finding,) = findings(order, "a_user_objects_end_tells_of_its_launches", "wrong")
    parts = {part["role"]: part for part in finding["parts"]}
    assert "cuMemFreeAsync(pooled, b)" in source_lines(parts["free"])
    assert "the allocation" in source_lines(parts["allocation"])
    assert parts["use"]["kernel"] == "plain" and parts["use"]["stream"] != parts["free"]["stream"]
    assert parts["use"]["stream"] in finding["fix"] and "wait" in finding["fix"]


@pytest.mark.parametrize("image", ["kernels.ptx", "kernels.cubin", "plain.fatbin"])
def test_pointer_inside_a_struct_is_a_use(programs, image):
    (finding,) = findings(programs, "launches_from_an_image", IMAGES / image)
    assert finding["kind"] == "use-after-free"


def test_kernel_that_cannot_be_read_is_named_once(programs):
    done = fake(programs, "launches_from_an_image", IMAGES / "compressed.fatbin")
    assert done.stderr.count("not checked") == 1 and "fill" in done.stderr


@pytest.mark.parametrize(
    ("image", "status"), [("kernels.ptx", 218), ("kernels.cubin", 200), ("plain.fatbin", 200)]
)
def test_broken_image_gets_the_drivers_error(programs, tmp_path, image, status):
    whole = (IMAGES / image).read_bytes()
    (tmp_path / image).write_bytes(whole[: len(whole) * 3 // 4])
    assert fake(programs, "launches_from_an_image", tmp_path / image).stdout == f"{status}\n"


def build_example(source, tmp_path):
    (tmp_path / "example.c").write_text(source)
    flags = ["-g", f"-I{ROOT}/out/include", BUILD / "libcuhandle.a"]
    run("cc", "example.c", *flags, *LINKING, cwd=tmp_path)
    return tmp_path / "a.out"


@pytest.mark.parametrize("index", range(max(1, PIPELINE.count("cuh_keep("))))
def test_any_keep_that_the_pipeline_lacks_is_found(tmp_path, index):
    pieces = PIPELINE.split("cuh_keep(")
    assert len(pieces) > 1
    source = (
        "cuh_keep(".join(pieces[: index + 1]) + "NO_KEEP(" + "cuh_keep(".join(pieces[index + 1 :])
    )
    program = build_example("#define NO_KEEP(...) CUDA_SUCCESS\n" + source, tmp_path)
    assert findings(program)


@pytest.mark.long
@pytest.mark.parametrize("tests", ["device-tests/device_tests", "tests/test_programs 0 100"])
def test_tests_for_a_real_driver_are_clean(tests):
    program, *arguments = tests.split()
    assert "handlegen fake" not in fake(BUILD / program, *arguments).stderr


def test_manual_and_readme_show_a_real_finding(tmp_path):
    source = ROOT / "examples/missing_wait/missing_wait.c"
    run("cc", "-g", source, *LINKING, cwd=tmp_path)
    printed = fake(tmp_path / "a.out", status=66).stderr.replace(f"{source.parent}/", "").strip()
    assert printed in (ROOT / "docs/calling/without-a-gpu.md").read_text()
    assert "\n".join(printed.split("\n")[:5]) in (ROOT / "README.md").read_text()
