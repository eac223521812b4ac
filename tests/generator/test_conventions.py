"""The ways in which real libraries declare their objects, statuses and constants."""

import re

import pytest
import test_update

from project import cuda_include, replace, run, toolkit

ENUM_STATUS = "typedef enum { KILN_OK, KILN_FULL } kiln_status;"
TAGGED = "typedef struct kiln *kiln_t;"
FUNCTIONS = """
kiln_status kiln_light(kiln_t *kiln, unsigned long long heat);
kiln_status kiln_quench(kiln_t kiln);
"""
SPEC = """
api "kiln" {
  header = "kiln.h",
  include_folder = "library",
  files = { "libkiln.so" },
  status = "kiln_status",
  success = "KILN_OK",
  statuses = { KILN_FULL = "CUDA_ERROR_OUT_OF_MEMORY" },
}

resource "kiln" {
  api = "kiln",
  type = "kiln_t",
  lives_in_context = false,
  made_by = { { "kiln_light(out, heat)" } },
  ended_by = { { "kiln_quench(it)", SPARING } },
}

handle "KilnHandle" { doc = "A kiln.", raw = "kiln_t" }

factory "light_kiln" { doc = "Lights one.", returns = "KilnHandle", create = "kiln_light(out, HEAT)" }
"""
SPARING = 'needs_context = false, breaks_capture = false, running_work = "spares"'

LIBRARY = """
#include <kiln.h>
#include <stdio.h>

kiln_status kiln_light(kiln_t *kiln, unsigned long long heat)
{
    static long room[8];
    static int lit;
    printf("heat %llu\\n", heat);
    *kiln = (kiln_t)room;
    return lit++ == 0 ? KILN_OK : KILN_FULL;
}

kiln_status kiln_quench(kiln_t kiln)
{
    puts(kiln != NULL ? "quenched" : "null");
    return KILN_OK;
}
"""
PROGRAM = """
#include <assert.h>
#include <cuhandle.h>
#include <kiln.h>

int main(void)
{
    cuh_KilnHandle first, second;
    int why;
    assert(cuh_light_kiln(&first, &why) == CUDA_SUCCESS && why == KILN_OK);
    kiln_t raw = first.raw;
    assert(raw != NULL);
    assert(cuh_light_kiln(&second, &why) == CUDA_ERROR_OUT_OF_MEMORY && why == KILN_FULL);
    cuh_release(&first);
}
"""

SHAPES = {
    "pointer to a named record": (
        f"{ENUM_STATUS} typedef struct {{ long a[4]; }} bricks; typedef bricks *kiln_t;",
        "7",
        7,
    ),
    "pointer to an unnamed record": (
        f"{ENUM_STATUS} typedef struct {{ long a[4]; }} *kiln_t;",
        "7",
        7,
    ),
    "static const": (
        f"""{ENUM_STATUS} {TAGGED}
        typedef unsigned long long kiln_flags;
        static const kiln_flags KILN_WHITE = 1ULL << 40;
        static const long long values[] = {{5, 6}};""",
        "KILN_WHITE",
        1 << 40,
    ),
    "constant that starts as the driver's do": (
        f"{ENUM_STATUS} {TAGGED} enum {{ CURE_SLOWLY = 9 }};",
        "CURE_SLOWLY",
        9,
    ),
    "fixed-width status with macros": (
        f"""#include <stdint.h>
        typedef int32_t kiln_status; {TAGGED}
        #define KILN_OK 0
        #define KILN_FULL -6""",
        "7",
        7,
    ),
}


def describe(project, header, spec):
    project.start_anew("--lean", "--only", "get_primary_context")
    project.write("library/kiln.h", header)
    project.write("spec/kiln.lua", spec.replace("SPARING", SPARING))


def update(project, status=0):
    return project("update", "--cuda-home", toolkit("13.2"), status=status)


def output_of_program(project):
    project.write("kiln.c", LIBRARY)
    project.write("main.c", PROGRAM)
    flags = ["-Werror", "-Ilibrary", "-Iout/include", "-isystem", cuda_include()]
    run("cc", *flags, "-shared", "-fPIC", "kiln.c", "-o", "libkiln.so", cwd=project.folder)
    run("cc", *flags, "main.c", "out/src/cuhandle.c", "-ldl", "-pthread", cwd=project.folder)
    return run("./a.out", cwd=project.folder, env={"LD_LIBRARY_PATH": "."}).stdout.splitlines()


@pytest.mark.plain_only
@pytest.mark.parametrize(("declarations", "heat", "value"), SHAPES.values(), ids=SHAPES.keys())
def test_layer_agrees_with_the_library(project, declarations, heat, value):
    describe(project, declarations + FUNCTIONS, SPEC.replace("HEAT", heat))
    update(project)
    lines = output_of_program(project)
    assert set(lines[:-1]) == {f"heat {value}"} and lines[-1] == "quenched"


@pytest.mark.plain_only
def test_what_a_failed_call_gives_is_ended_where_the_spec_says_so(project):
    spec = SPEC.replace("HEAT", "7").replace('heat)" }', 'heat)", gives_on_failure = true }')
    describe(project, ENUM_STATUS + TAGGED + FUNCTIONS, spec)
    update(project)
    lines = output_of_program(project)
    assert lines.count("quenched") == lines.count("heat 7") > 1
    assert " 0 failed" in project.ninja("test").stdout

    replace(project.out / "src/cuhandle.c", "CUDA_SUCCESS && raw != 0", "CUDA_SUCCESS && false")
    failed = run("ninja", "test", cwd=project.out, status=1).stdout
    assert "[  FAILED  ] light_kiln" in failed


@pytest.mark.plain_only
def test_library_may_make_objects_of_the_drivers_types(project):
    header = ENUM_STATUS + "typedef struct CUstream_st *kiln_t;" + FUNCTIONS
    describe(project, header, SPEC.replace("HEAT", "7"))
    update(project)
    assert " 0 failed" in project.ninja("test").stdout


PLAN = """
typedef struct { int width, depth; } kiln_floor;
typedef struct kiln_plan kiln_plan;
struct kiln_plan {
    kiln_floor floor;
    unsigned vents : 3, doors : 2;
    float heat;
    void (*on_cold)(int, int);
};
kiln_status kiln_light(kiln_t *kiln, const kiln_plan *heat);
kiln_status kiln_quench(kiln_t kiln);
"""


@pytest.mark.parametrize(
    ("old", "new", "subject", "field"),
    [
        ("width, depth", "depth, width", "kiln_floor", "0 int depth"),
        ("float heat", "int heat", "kiln_plan", "12 int heat"),
        ("vents : 3", "vents : 4", "kiln_plan", ":4 unsigned int vents"),
    ],
)
def test_struct_that_changes_within_its_size_needs_a_decision(project, old, new, subject, field):
    describe(project, ENUM_STATUS + TAGGED + PLAN, SPEC.replace("HEAT", "NULL"))
    update(project)
    replace(project.folder / "library/kiln.h", old, new)
    report = test_update.update(project, toolkit("13.2"), status=1)
    assert test_update.found(report["decisions"]) == [("layout-changed", subject)]
    assert field in report["decisions"][0]["message"]
    test_update.apply_edits(project, report)
    update(project)


def test_lock_without_fields_gains_them_with_no_decision(project):
    describe(project, ENUM_STATUS + TAGGED + PLAN, SPEC.replace("HEAT", "NULL"))
    update(project)
    lock = project.spec / "toolkit.lock.lua"
    whole = lock.read_text()
    lock.write_text(re.sub(r'(type kiln_.*), fields [^"]*', r"\1", whole))
    assert lock.read_text() != whole
    project("generate")
    assert "lock.lua was written" in update(project).stdout
    assert lock.read_text() == whole and "lock.lua is up to date" in update(project).stdout


MAPPING = """
factory "map_graphics" {
  doc = "Maps.",
  returns = "DevicePtrHandle",
  params = { "GraphicsResourceHandle h_resource", "StreamHandle h_stream", "out size_t *size" },
  create = {
    "cuGraphicsMapResources(1, &h_resource, h_stream)",
    "cuGraphicsResourceGetMappedPointer(out, size, h_resource)",
  },
  release = "cuGraphicsUnmapResources(1, &h_resource, stream)",
  release_context = "stream",
  keeps = { "h_resource", stream = "h_stream" },
}
"""


def test_undo_may_take_the_address_of_a_handle(project):
    project.write("spec/mapping.lua", MAPPING)
    project("generate")
    flags = ["-fsyntax-only", "-Werror", "-Iout/include", "-isystem", cuda_include()]
    run("cc", *flags, "out/src/mapping.c", cwd=project.folder)


def test_status_that_no_int_can_hold_is_refused(project):
    status = "typedef long long kiln_status; enum { KILN_OK, KILN_FULL };"
    describe(project, status + TAGGED + FUNCTIONS, SPEC.replace("HEAT", "7"))
    assert "must be an enum or a 32-bit integer" in update(project, status=2).stderr


POTS = """
typedef struct { long clay[2]; } *pot_t;
kiln_status kiln_load(kiln_t kiln, pot_t *pot);
kiln_status kiln_unload(kiln_t kiln, pot_t pot);
"""
POT_SPEC = """
resource "pot" {
  api = "kiln",
  type = "pot_t",
  lives_in_context = false,
  made_by = { { "kiln_load(kiln, out)", parents = { kiln = "kiln" } } },
  ended_by = { { "kiln_unload(kiln, it)", SPARING } },
}

handle "PotHandle" { doc = "A pot.", raw = "pot_t", fields = { "KilnHandle kiln" } }

factory "load_pot" {
  doc = "Loads one.",
  returns = "PotHandle",
  params = { "KilnHandle h_kiln" },
  create = "kiln_load(h_kiln, out)",
  keeps = { kiln = "h_kiln" },
  release = "kiln_unload(kiln, raw)",
}

step "cuh_glaze" { doc = "Glazes.", returns = "CUresult", params = { "int coats" } }
status "glaze_pots" { doc = "Glazes.", params = { "int coats" }, call = "cuh_glaze(coats)" }
"""
STEP = """
#include "layer.h"

void glaze_apply(int coats);

CUresult cuh_glaze(int coats)
{
    glaze_apply(coats);
    return CUDA_SUCCESS;
}
"""


@pytest.mark.plain_only
def test_generated_tests_pass_a_parent_again_and_link_what_a_step_calls(project, monkeypatch):
    describe(project, ENUM_STATUS + TAGGED + FUNCTIONS + POTS, SPEC.replace("HEAT", "7") + POT_SPEC)
    project.write("mine/runtime/glaze.c", STEP)
    project.write("glaze.c", "void glaze_apply(int coats) { (void)coats; }\n")
    run("cc", "-shared", "-fPIC", "glaze.c", "-o", "libglaze.so", cwd=project.folder)
    project("update", "--cuda-home", toolkit("13.2"), "--templates", "mine")
    monkeypatch.setenv("LDFLAGS", f"-L{project.folder} -Wl,-rpath,{project.folder} -lglaze")
    assert " 0 failed" in project.ninja("test").stdout
