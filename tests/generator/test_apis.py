"""A library that the spec describes: its declarations and its header."""

import re
import shutil
import tarfile

import pytest
from test_update import apply_edits, found, update

from project import RELEASED, TALLY, line_of, replace, run, snapshot, toolkit

LOCK = "toolkit.lock.lua"
NOT_C = shutil.ignore_patterns("cccl", "cub", "cuda", "thrust")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"TALLY_OK"', '"TALLY_FINE"', "the lock has no 'TALLY_FINE' of tally"),
        ("CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_INVALID_VALU", "is no error of the driver"),
        ('"tally_status_name"', '"tally_destroy"', "must take the code of a tally_status"),
        ("tally_destroy(it)", "tally_destroy(it, more)", "takes 1 argument, not 2"),
        ("tally_destroy(it)", "tally_destroy(&it)", "and the resource would be"),
        ('{ bins = "8" }', '{ bits = "8" }', "has no argument 'bits'"),
        ('running_work = "spares"', 'running_work = "spare"', "running_work"),
        ('create = "tally_create(out, bins)"', 'create = "tally_create(out)"', "takes 2"),
    ],
)
def test_mistake_is_refused_at_its_line(tally, old, new, words):
    tally.edit("tally", old, new)
    errors = tally("generate", status=2).stderr.splitlines()
    message = next(line for line in errors if words in line)
    line = int(re.match(r"spec/tally.lua:(\d+): error: ", message)[1])
    assert 0 <= line_of(tally.spec / "tally.lua", new) - line <= 2


@pytest.mark.parametrize(
    ("old", "new", "kind", "subject"),
    [
        ("*tally, int bins", "*tally, long bins", "prototype-changed", "tally_create"),
        ("TALLY_BAD_BIN", "TALLY_BAD_BIN = 7", "constant-changed", "TALLY_BAD_BIN"),
        ("tally_destroy", "tally_free", "function-removed", "tally_destroy"),
    ],
)
def test_drift_of_the_header_needs_a_decision(tally, old, new, kind, subject):
    replace(tally.folder / "tally/tally.h", old, new)
    report = update(tally, toolkit("13.2"), status=1)
    assert found(report["decisions"]) == [(kind, subject)]
    if kind == "constant-changed":
        apply_edits(tally, report)
        update(tally, toolkit("13.2"))
        assert "TALLY_BAD_BIN = 7" in (tally.spec / LOCK).read_text()


def test_missing_header_is_said_and_changes_nothing(tally):
    before = snapshot(tally.spec), snapshot(tally.out)
    shutil.rmtree(tally.folder / "tally")
    assert found(update(tally, toolkit("13.2"))["notes"]) == [("header-missing", "tally")]
    tally("generate")
    assert (snapshot(tally.spec), snapshot(tally.out)) == before


def test_unstated_facts_get_the_safe_answers_and_a_warning(tally):
    text = re.sub(r", needs_context.*\"spares\"|  lives_in_context.*\n", "", TALLY)
    tally.write("spec/tally.lua", text)
    assert "handlegen assumes that it lives in the current context" in tally("generate").stderr
    explained = tally("explain", "create_tally").stdout
    assert re.search(r"keeps alive: .*context", explained) and "release is guarded" in explained


DESTROY_ONLY = """
handle "AcmeHandle" { doc = "An object.", raw = "void *" }
library "acmeDestroy" { files = { "libacme.so.1" }, takes = "value" }
wrap "adopt_acme" { doc = "Adopts.", returns = "AcmeHandle", params = { "void *acme" },
  raw = "acme", release = "acmeDestroy(raw)" }
"""


def test_destroy_that_nobody_describes_is_guarded_and_keeps_its_context(project):
    project.keep_only("context")
    project.write("spec/acme.lua", DESTROY_ONLY)
    assert "no resource describes what acmeDestroy ends" in project("generate").stderr
    source = (project.out / "src/acme.c").read_text()
    assert ".breaks_capture = true" in source and "ContextHandle_find(" in source


def test_library_without_an_api_cannot_make_anything(project):
    project.write(
        "spec/acme.lua",
        DESTROY_ONLY
        + """library "acmeCreate" { files = { "libacme.so.1" }, takes = "address" }
        factory "make" { doc = "Makes.", returns = "AcmeHandle", create = "acmeCreate(&made)",
          raw = "made", release = "acmeDestroy(raw)" }""",
    )
    assert re.match(r"spec/acme.lua:7: error: make: .*`api`", project("generate", status=2).stderr)


def test_project_of_0_2_0_takes_a_library_with_no_toolkit(project):
    shutil.rmtree(project.spec)
    with tarfile.open(RELEASED.with_name("release-0.2.0") / "spec.tar.gz") as archive:
        archive.extractall(project.folder, filter="data")
    before = (project.spec / LOCK).read_text().replace("format = 2", "format = 3")
    for command in (["add", "cublas"], ["generate"]):
        assert project(*command, env={"PATH": "", "CUDA_HOME": "/nowhere"}).stderr == ""
    assert "cuh_acquire_cublas_handle(" in (project.out / "include/cuhandle.h").read_text()
    assert set(before.splitlines()) < set((project.spec / LOCK).read_text().splitlines())


@pytest.mark.parametrize("version", ["12.9", "13.2"])
def test_real_header_of_cublas_is_accepted_until_a_prototype_is_altered(project, version):
    project.start_anew("--lean", "--only", "cublas")
    assert "cublas" not in [note["subject"] for note in update(project, toolkit(version))["notes"]]

    include = project.folder / "altered/include"
    shutil.copytree(next(toolkit(version).glob("targets/*/include")), include, ignore=NOT_C)
    replace(include / "cublas_api.h", "size_t workspaceSizeInBytes);", "int workspaceSizeInBytes);")
    decisions = update(project, include.parent, status=1)["decisions"]
    assert found(decisions) == [("prototype-changed", "cublasSetWorkspace_v2")]
    assert decisions[0]["header"]["file"].endswith("cublas_api.h")


USER_OF_CUBLAS = """
#include <%s>
#include <%s>
cublasStatus_t use(cuh_CublasHandle blas) { return cublasSetSmCountTarget(blas.raw, 0); }
"""


@pytest.mark.plain_only
def test_raw_value_needs_no_cast_in_either_order_of_the_headers(project):
    project.start_anew("--lean", "--only", "cublas")
    project("generate")
    flags = ["-Werror", "-Wall", "-fsyntax-only", "-Iout/include"]
    flags += ["-isystem", next(toolkit("13.2").glob("targets/*/include"))]
    for language in ("c", "c++"):
        for headers in (("cuhandle.h", "cublas_v2.h"), ("cublas_v2.h", "cuhandle.h")):
            source = USER_OF_CUBLAS % headers
            run("cc", *flags, "-x", language, "-", input=source, cwd=project.folder)


def test_new_setter_of_a_reused_handle_needs_a_decision(project):
    project.start_anew("--lean", "--only", "acquire_cublas_handle")
    include = project.folder / "altered/include"
    shutil.copytree(next(toolkit("13.2").glob("targets/*/include")), include, ignore=NOT_C)
    update(project, include.parent)
    with (include / "cublas_v2.h").open("a") as header:
        header.write("cublasStatus_t cublasSetMood(cublasHandle_t handle, int mood);\n")
        header.write("cublasStatus_t cublasSettle(cublasHandle_t handle, int dust);\n")
        header.write("cublasStatus_t cublasSetVerbosity(int level);\n")
    report = update(project, include.parent, status=1)
    assert found(report["decisions"]) == [("setter-added", "cublasSetMood")]
    apply_edits(project, report)
    update(project, include.parent)
