"""The random programs, on a layer that has a known fault put back in."""

import shutil

import pytest

from project import BUILD, COMPILE, FAKE_DRIVER, ROOT, cuda_include, replace, run

HARNESS = (
    "c/program_search c/program_stage c/program_steps c/device c/device_samples isolation runner"
)


@pytest.mark.plain_only
@pytest.mark.long
@pytest.mark.parametrize(
    ("file", "fixed", "faulty", "symptom"),
    [
        pytest.param(
            "deallocation_stream.c",
            "stream->raw = cuh_stream_within_reach(stream->raw, recorded->life.thread);",
            "",
            "use-after-free",
            id="another thread's stream",
        ),
        pytest.param(
            "life.h",
            "status == CUDA_ERROR_CONTEXT_IS_DESTROYED ||",
            "false && id &&",
            "a reset",
            id="reset without a warning",
        ),
        pytest.param(
            "occasions.c",
            "return CUH_WITHOUT_WAITS |",
            "return",
            "a wait outside the table",
            id="keep that waits",
        ),
        pytest.param(
            "free.c", "now == made_in", "false", "capture(", id="graph that launches once"
        ),
    ],
)
def test_they_find_the_fault_and_shrink_the_program(tmp_path, file, fixed, faulty, symptom):
    for folder in ("src", "units"):
        shutil.copytree(ROOT / "out" / folder, tmp_path / folder)
    replace(tmp_path / "src/runtime" / file, fixed, faulty)
    flags = ["-Isrc", f"-I{ROOT}/out/include", "-I", cuda_include()]
    run(COMPILE, *flags, "-c", "units/runtime.c", cwd=tmp_path)
    objects = [BUILD / f"tests/{name}.o" for name in HARNESS.split()]
    run(
        "cc",
        "runtime.o",
        *objects,
        BUILD / "libcuhandle.a",
        "-lcmocka",
        "-ldl",
        "-pthread",
        cwd=tmp_path,
    )
    done = run(tmp_path / "a.out", env={"CUHANDLE_DRIVER": FAKE_DRIVER}, status=1)
    assert symptom in done.stdout + done.stderr
    assert done.stdout.count("(") < 30
