"""The options of `handlegen fake`, its exit status, and the driver that it stands in for."""

import re
import shlex

import pytest
from standing_in import fake, findings, source_lines

from project import HANDLEGEN, ROOT, run


def test_misuse_is_one_finding_and_the_program_goes_on(programs):
    done = fake(programs, "use_after_destroy", status=66)
    assert done.stdout == "went on\n" and "seen 3 times" in done.stderr
    (finding,) = findings(programs, "use_after_destroy")
    lines = "".join(map(source_lines, finding["parts"]))
    assert "the use" in lines and "the stream" in lines


def test_only_what_cuda_forbids_is_a_finding(programs):
    assert fake(programs, "context_before_its_streams", options=["--leaks"]).stderr == ""


def test_without_a_finding_it_exits_as_the_program_did(programs):
    fake(programs, "exits_with_7", status=7)
    assert "nothing was checked" in fake("sh", "-c", "kill -TERM $$", status=143).stderr


def test_children_are_checked(programs):
    assert findings(programs, "has_a_wrong_child")[0]["kind"] == "misuse"


@pytest.mark.parametrize(
    ("options", "printed"),
    [
        ("", "0 0 0 0 on 1"),
        ("--devices 3", "0 0 0 0 on 3"),
        ("--memory 1M", "0 0 2 2 on 1"),
        ("--fail cuMemAlloc", "2 0 0 0 on 1"),
        ("--fail cuMemAlloc:2=CUDA_ERROR_UNKNOWN --fail cuMemAlloc_v2:3=1", "0 999 1 0 on 1"),
        ("--fail cuMemAlloc:2=700", "0 700 700 700 on 1"),
    ],
)
def test_options_shape_the_device(programs, options, printed):
    assert fake(programs, "prints_statuses", options=options.split()).stdout == printed + "\n"


@pytest.mark.parametrize(
    "options",
    [
        "--fail cuMemAloc",
        "--fail cuMemAlloc:0",
        "--fail cuMemAlloc=NONE",
        "--memory lots",
        "--devices x",
    ],
)
def test_bad_option_is_refused_before_the_program_runs(programs, options):
    done = fake(programs, "prints_statuses", options=options.split(), status=2)
    assert done.stdout == "" and options.split()[0] in done.stderr


def test_leak_is_a_finding_only_when_asked_for(programs):
    fake(programs, "leaks_memory")
    (finding,) = findings(programs, "leaks_memory", options=["--leaks"])
    assert "100 bytes" in finding["message"] and "the leak" in source_lines(finding["parts"][0])


def test_sweep_of_a_careful_program_is_clean(programs):
    assert "0 findings" in fake(programs, "allocates_twice", "exit", options=["--sweep"]).stderr


@pytest.mark.parametrize("kind", ["crash", "leak", pytest.param("hang", marks=pytest.mark.long)])
def test_sweep_finds_the_careless_path_and_says_how_to_repeat_it(programs, kind):
    (finding,) = findings(programs, "allocates_twice", kind, options=["--sweep"])
    assert finding["kind"] == kind and "--fail cuMemAlloc:2" in finding["command"]
    assert "the second allocation" in source_lines(finding["parts"][-1])
    if kind == "leak":
        run(HANDLEGEN, *shlex.split(finding["command"])[1:], status=66)


def test_every_variant_of_the_lock_is_there(programs, tmp_path):
    lock = (ROOT / "spec/toolkit.lock.lua").read_text()
    variants = re.findall(r'^  "(cu[A-Z]\w+) (\d{4,5}) (\w+)\(', lock, re.M)
    assert len({name for name, _, _ in variants}) >= 444
    (tmp_path / "list").write_text("".join(" ".join(variant) + "\n" for variant in variants))
    assert fake(programs, "finds_functions", tmp_path / "list").stdout == ""


def test_function_that_is_not_modelled_is_named_once(programs):
    done = fake(programs, "calls_what_is_not_modelled")
    assert done.stderr.count("cuFlushGPUDirectRDMAWrites") == 1
