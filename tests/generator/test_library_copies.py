"""Which file of a library the layer calls, where a process has several or none."""

import pytest

from project import FAKE_DRIVER, cuda_include, replace, run

pytestmark = pytest.mark.plain_only
SHARED = ["-shared", "-fPIC"]

COPIES = """
#include <assert.h>
#include <cuhandle.h>
#include <dlfcn.h>

int main(void)
{
    cuh_TallyHandle tally;
    assert(cuh_create_tally(&tally, 8, NULL) == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);

    void *first = dlopen("./libtally-first.so", RTLD_NOW);
    void *second = dlopen("./libtally-second.so", RTLD_NOW);
    assert(cuh_create_tally(&tally, 8, NULL) == CUDA_ERROR_SHARED_OBJECT_INIT_FAILED);
    assert(cuh_choose_library_copy(dlsym(second, "tally_count")) == CUDA_SUCCESS);
    assert(cuh_choose_library_copy(dlsym(first, "tally_count")) == CUDA_ERROR_NOT_PERMITTED);

    /* Only the second copy takes so many bins for a mistake. */
    assert(cuh_create_tally(&tally, 100, NULL) == CUDA_ERROR_INVALID_VALUE);
    assert(cuh_create_tally(&tally, 8, NULL) == CUDA_SUCCESS);
    cuh_release(&tally);
}
"""


def test_missing_library_is_an_error_and_the_program_chooses_between_two_copies(tally):
    source = tally.folder / "tally/tally.c"
    for name in ("first", "second"):
        flags = ["-shared", "-fPIC", "-Wl,-soname,libtally.so.1"]
        run("cc", *flags, source, "-o", tally.folder / f"libtally-{name}.so")
        replace(source, "bins <= 0", "bins <= 0 || bins > 99")
    sources = [tally.write("main.c", COPIES), tally.out / "src/cuhandle.c"]
    run("cc", "-Iout/include", "-I", cuda_include(), *sources, cwd=tally.folder)
    report = run("./a.out", cwd=tally.folder).stderr
    assert "tally cannot be used: no copy is loaded; libtally.so.1: cannot open" in report


def library(project, name, most_bins, *flags):
    """A copy that is known by the number of bins that it takes."""
    text = (project.folder / "tally/tally.c").read_text()
    source = project.write("tally/copy.c", text.replace("<= 0", f"<= 0 || bins > {most_bins}"))
    run("cc", *SHARED, *flags, source, "-o", project.folder / name)


def most_bins(project, first_step, *flags, **env):
    source = project.write("main.c", COUNTING.replace("FIRST_STEP", first_step))
    includes = ["-Iout/include", "-Itally", "-I", cuda_include()]
    run("cc", *includes, source, "out/src/cuhandle.c", *flags, cwd=project.folder)
    done = run("./a.out", cwd=project.folder, env={"LD_LIBRARY_PATH": ".", **env})
    assert done.stderr == ""
    return int(done.stdout)


COUNTING = """
#include <assert.h>
#include <cuhandle.h>
#include <dlfcn.h>
#include <stdio.h>
#include <tally.h>

int main(void)
{
    FIRST_STEP;
    int bins = 0;
    for (cuh_TallyHandle tally; cuh_create_tally(&tally, bins + 1, NULL) == CUDA_SUCCESS; bins++) {
        cuh_release(&tally);
    }
    printf("%d", bins);
}
"""


@pytest.mark.parametrize("scope", ["RTLD_LOCAL", "RTLD_GLOBAL"])
def test_component_with_the_same_symbols_is_no_second_copy(tally, scope):
    library(tally, "libtally.so.1", 3)
    library(tally, "libtally_core.so.1", 5)
    step = f'dlopen("libtally.so.1", RTLD_NOW), dlopen("libtally_core.so.1", RTLD_NOW | {scope})'
    assert most_bins(tally, step) == 3


@pytest.mark.parametrize(
    "step",
    [
        'assert(dlopen("./libtally-other.so", RTLD_NOW) && !cuh_choose_library_copy(tally_count))',
        "void *volatile taken = tally_create",
    ],
)
def test_stubs_of_a_program_that_is_not_position_independent_are_seen_through(tally, step):
    library(tally, "libtally.so.1", 3)
    library(tally, "libtally-other.so", 5)
    assert most_bins(tally, step, "-fno-pie", "-no-pie", "libtally.so.1") == 3


@pytest.mark.parametrize(("needs", "bins"), [(12000, 2), (99000, 1)])
def test_file_that_needs_a_newer_driver_is_tried_last(tally, needs, bins):
    files = f'"libtally.so.2", "libtally.so.1" }}, first_file_needs = {needs},'
    tally.edit("tally", '"libtally.so.1" },', files)
    tally("generate")
    library(tally, "libtally.so.1", 1)
    library(tally, "libtally.so.2", 2)
    assert most_bins(tally, "", CUHANDLE_DRIVER=FAKE_DRIVER) == bins
    (tally.folder / "libtally.so.1").unlink()
    assert most_bins(tally, "", CUHANDLE_DRIVER=FAKE_DRIVER) == 2
