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
    "macro with arithmetic": (
        f"""{ENUM_STATUS} {TAGGED} typedef unsigned kiln_flags;
        #define KILN_WHITE ((kiln_flags)(KILN_RED | (1 << 4)))
        #define KILN_RED 3
        #define KILN_EXPORTED extern
        #define KILN_TWICE KILN_TWICE""",
        "KILN_WHITE",
        19,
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


def output_of_program(project, library=LIBRARY, program=PROGRAM):
    project.write("kiln.c", library)
    project.write("main.c", program)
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
    spec = SPEC.replace("HEAT", "7").replace("  statuses", "gives_on_failure = true, statuses")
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


STATUSES = {
    "64 bits": ("long long", "1LL << 40", ""),
    "one byte": ("unsigned char", "200", ""),
    "unsigned with its top bit": ("unsigned", "0x80004005u", ""),
    "negative failures": ("short", "-3", "fails_if_negative = true,"),
}


@pytest.mark.plain_only
@pytest.mark.parametrize(("integer", "full", "keys"), STATUSES.values(), ids=STATUSES.keys())
def test_status_may_be_any_integer(project, integer, full, keys):
    header = f"typedef {integer} kiln_status;\n#define KILN_OK 0\n#define KILN_FULL ({full})\n"
    spec = SPEC.replace("HEAT", "7").replace("  statuses", keys + " statuses")
    describe(project, header + TAGGED + FUNCTIONS, spec)
    update(project)
    program = PROGRAM.replace("int why", "int64_t why" if "long" in integer else "int why")
    assert output_of_program(project, program=program)[-1] == "quenched"


RECORDS = {
    "code first": "kiln_code code; int detail;",
    "code in the second word": "const char *text; char mood; kiln_code code;",
    "returned in memory": "double heat[3]; kiln_code code;",
}


def describe_with_a_record(project, fields, key='status_field = "code",'):
    header = "typedef enum { KILN_OK, KILN_FULL } kiln_code;"
    header += f"typedef struct {{ {fields} }} kiln_status;"
    spec = SPEC.replace("HEAT", "7").replace("  statuses", key + " statuses")
    describe(project, header + TAGGED + FUNCTIONS, spec)


@pytest.mark.plain_only
@pytest.mark.parametrize("fields", RECORDS.values(), ids=RECORDS.keys())
def test_status_may_be_a_field_of_a_struct(project, fields):
    describe_with_a_record(project, fields)
    update(project)
    library = re.sub(r"return (.*);", r"return (kiln_status){.code = \1};", LIBRARY)
    assert output_of_program(project, library)[-1] == "quenched"


@pytest.mark.parametrize(
    ("fields", "key", "words"),
    [
        ("kiln_code code;", "", "'status_field' must name the one of its fields"),
        ("kiln_code code;", 'status_field = "cod",', "holds the code: 0 enum code"),
        ("float code;", 'status_field = "code",', "neither an enum nor an integer"),
        ("double heat; kiln_code code;", 'status_field = "code",', "only its header can tell"),
    ],
)
def test_struct_whose_code_cannot_be_found_is_refused(project, fields, key, words):
    describe_with_a_record(project, fields, key)
    assert words in update(project, status=2).stderr


RETURNING = """
kiln_t kiln_light(unsigned long long heat REASON);
kiln_status kiln_quench(kiln_t kiln);
"""
RETURNING_KEYS = 'null_result = "CUDA_ERROR_OUT_OF_MEMORY", status_parameter = true,'


def describe_returning(project, reason, keys=RETURNING_KEYS):
    spec = SPEC.replace("HEAT", "7").replace("kiln_light(out, ", "out = kiln_light(")
    header = ENUM_STATUS + TAGGED + RETURNING.replace("REASON", reason)
    describe(project, header, spec.replace("  statuses", keys + " statuses"))


@pytest.mark.plain_only
@pytest.mark.parametrize("reason", ["", ", kiln_status *why"])
def test_create_may_return_its_object(project, reason):
    describe_returning(project, reason)
    update(project)
    library = LIBRARY.replace("kiln_status kiln_light(kiln_t *kiln, ", "kiln_t kiln_light(")
    library = library.replace("long heat)", f"long heat{reason})").replace(
        "*kiln = (kiln_t)room;", "*why = lit == 0 ? KILN_OK : KILN_FULL;" if reason else ""
    )
    library = library.replace("== 0 ? KILN_OK : KILN_FULL;\n}", "== 0 ? (kiln_t)room : NULL;\n}")
    program = PROGRAM if reason else PROGRAM.replace("why == KILN_FULL", "why == KILN_OK")
    lines = output_of_program(project, library, program)
    assert lines.count("quenched") == 1 and "null" not in lines


@pytest.mark.parametrize(
    ("keys", "old", "new", "words"),
    [
        ("", "", "", "the api needs a 'null_result'"),
        (RETURNING_KEYS, "out = kiln_light(7", "kiln_light(out, 7", "write out = kiln_light(...)"),
        (RETURNING_KEYS, "light(7", "light(7, NULL", "1 argument beside the one for its status"),
        (RETURNING_KEYS, "kiln_quench(it", "it = kiln_quench(", "returns no object"),
    ],
)
def test_returned_object_in_the_wrong_words_is_refused(project, keys, old, new, words):
    describe_returning(project, ", kiln_status *why", keys)
    project.edit("kiln", old, new)
    assert words in update(project, status=2).stderr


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
