"""The cross-check reads its evidence as it runs, and so can fail."""

import pytest

from project import BUILD, ROOT, line_of, real_driver, replace, run

pytestmark = pytest.mark.plain_only
TEST_STICKY = BUILD / "tests/test_sticky"
MARK = "The process must be\n * terminated and relaunched."


def spec_line(name):
    return f"spec/errors.lua:{line_of(ROOT / 'spec/errors.lua', name)}: "


@pytest.mark.parametrize(
    ("header", "old", "new", "place", "words"),
    [
        (
            "cuda.h",
            "CUDA_ERROR_NOT_READY  ",
            f"/* {MARK} */ CUDA_ERROR_NOT_READY",
            "evidence {",
            "600 is CUDA_ERROR_NOT_READY and ordinary",
        ),
        (
            "cuda.h",
            "CUDA_ERROR_INVALID_PC  ",
            "CUDA_ERROR_X = 1718, /* Harmless. */ CUDA_ERROR_INVALID_PC",
            "INVALID_PC",
            'marked ordinary: "Harmless. "',
        ),
        ("cuda.h", "= 721,", "= 1721,", "TENSOR_MEMORY_LEAK", "has no such code"),
        (
            "driver_types.h",
            "cudaErrorNotReady  ",
            f"/* {MARK} */ cudaErrorNotReady",
            "evidence {",
            "600 is cudaErrorNotReady",
        ),
    ],
)
def test_altered_header_turns_it_red(project, header, old, new, place, words):
    include = project.copy_headers("13.0")
    run(TEST_STICKY, env={"CUDA_HOME": include.parent})
    replace(include / header, old, new)
    errors = run(TEST_STICKY, env={"CUDA_HOME": include.parent}, status=1).stderr
    assert any(spec_line(place) in line and words in line for line in errors.splitlines()), errors


@pytest.mark.parametrize(
    ("lie", "place", "words"),
    [
        (
            "name",
            "ILLEGAL_ADDRESS",
            '700 is CUDA_ERROR_ILLEGAL_ADDRESS, but the driver calls it "CUDA_ERROR_INVALID_VALUE"',
        ),
        (
            "text",
            "MISALIGNED",
            '716 CUDA_ERROR_MISALIGNED_ADDRESS should mention "misaligned", but the driver says "invalid',
        ),
    ],
)
def test_lying_driver_turns_it_red(lying_driver, lie, place, words):
    env = {"CUHANDLE_DRIVER": lying_driver, "REAL_DRIVER": real_driver()}
    assert (
        "names 998 CUDA_ERROR_INVENTED, which the table lacks"
        in run(TEST_STICKY, env={**env, "LIE": "newer"}).stdout
    )
    assert spec_line(place) + words in run(TEST_STICKY, env={**env, "LIE": lie}, status=1).stderr


@pytest.mark.parametrize("variable", ["CUDA_HOME", "CUHANDLE_DRIVER"])
def test_evidence_that_was_named_and_is_missing_fails(variable):
    assert "/nowhere" in run(TEST_STICKY, env={variable: "/nowhere"}, status=1).stderr
