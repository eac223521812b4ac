"""What update and diff say of types and constants, on real headers and on altered copies."""

import json
import re
import shutil

import pytest
from test_update import apply_edits, found, source_line, update

from project import RELEASED, ROOT, run, snapshot, toolkit

VERSIONS = ["12.0", "12.4", "12.6", "12.9", "13.0", "13.2"]
LOCK = "toolkit.lock.lua"


def alter(project, *edits, version="13.2"):
    """Each edit is the tag of a type, a pattern within its body, and the replacement."""
    header = project.copy_headers(version) / "cuda.h"
    text = header.read_text(errors="surrogateescape")
    for tag, old, new in edits:
        start = re.search(rf"(struct|enum|union|define) +{tag}\b", text).start()
        rest, count = re.subn(old, new, text[start:], count=1)
        assert count == 1
        text = text[:start] + rest
    header.write_text(text, errors="surrogateescape")
    return header.parents[1]


def relock(project, version):
    (project.spec / LOCK).unlink()
    update(project, toolkit(version))


# The edit, the subject, words of the message, and what the header's line must show.
GRAVE = [
    (
        "CUmemAccessDesc_st",
        "{",
        "{ int first;",
        "CUmemAccessDesc",
        "location moved from",
        "location",
    ),
    ("CUmemAccessDesc_st", "}", "int last; }", "CUmemAccessDesc", "from 12 to 16 bytes", "last"),
    (
        "CUmemLocation_st",
        "int id",
        "float id",
        "CUmemLocation",
        "was int32, and is now float",
        "id",
    ),
    ("CUmemLocation_st", "int id", "unsigned id", "CUmemLocation", "is now uint32", "id"),
    (
        "CUmemPoolProps_st",
        "unsigned short +usage",
        "short reserved0",
        "CUmemPoolProps",
        "usage is gone",
        "CUmemPoolProps",
    ),
    (
        "CUDA_MEMSET_NODE_PARAMS_v2_st",
        "{",
        "{ long first;",
        "CUDA_MEMSET_NODE_PARAMS_v2",
        "dst moved",
        "dst",
    ),
    (
        "CUstream_flags_enum",
        "= 0x1",
        "= 0x4",
        "CU_STREAM_NON_BLOCKING",
        "from 1 to 4",
        "NON_BLOCKING",
    ),
    (
        "CUstreamCaptureMode_enum",
        "= 2",
        "= 3",
        "CU_STREAM_CAPTURE_MODE_RELAXED",
        "2 to 3",
        "RELAXED",
    ),
    (
        "CU_STREAM_LEGACY",
        "0x1",
        "0x7",
        "CU_STREAM_LEGACY",
        "from 1 to 7",
        "define CU_STREAM_LEGACY",
    ),
]


@pytest.mark.plain_only
@pytest.mark.parametrize(("tag", "old", "new", "subject", "words", "shown"), GRAVE)
def test_grave_change_needs_a_decision_that_its_edit_settles(
    project, tag, old, new, subject, words, shown
):
    home = alter(project, (tag, old, new))
    report = update(project, home, status=1)
    (decision,) = report["decisions"]
    assert decision["subject"] == subject and words in decision["message"]
    assert shown in source_line(project, decision["header"])
    apply_edits(project, report)
    update(project, home)
    assert update(project, home)["notes"] == []
    changes = project("diff", ROOT / "spec", "spec", "--format=json", status=None)
    gravest = json.loads(changes.stdout)["changes"][0]
    assert gravest["name"] == subject and words in gravest["new"]
    assert changes.returncode == (decision["kind"] == "layout-changed")


def test_acceptance_does_not_cover_a_later_change(project):
    home = alter(project, ("CUmemAccessDesc_st", "}", "int last; }"))
    apply_edits(project, update(project, home, status=1))
    shutil.rmtree(home)
    home = alter(project, ("CUmemAccessDesc_st", "}", "int last, more; }"))
    assert found(update(project, home, status=1)["decisions"]) == [
        ("layout-changed", "CUmemAccessDesc")
    ]


@pytest.mark.parametrize(
    ("tag", "old", "new", "subject", "words"),
    [
        (
            "CUmemPoolProps_st",
            r"unsigned char reserved\[54",
            "short a; char reserved[52",
            "CUmemPoolProps",
            "a is a new field",
        ),
        (
            "CUDA_RESOURCE_DESC_st",
            "union {",
            "union { struct { char *a[2]; int b : 3; } odd;",
            "CUDA_RESOURCE_DESC",
            "res.odd.a is a new union member",
        ),
        (
            "CUDA_EVENT_WAIT_NODE_PARAMS_st",
            "}",
            "void (*a)(int, int); }",
            "CUDA_EVENT_WAIT_NODE_PARAMS",
            "from 8 to 16 bytes",
        ),
        (
            "CUmemAccessDesc_st",
            "flags;",
            "access;",
            "CUmemAccessDesc",
            "flags is now called access",
        ),
        (
            "CUmemLocationType_enum",
            "{",
            "{ CU_MOON = (1 << 5),",
            "CUmemLocationType",
            "CU_MOON = 32 is new",
        ),
    ],
)
def test_harmless_change_is_worth_knowing(project, tag, old, new, subject, words):
    notes = update(project, alter(project, (tag, old, new)))["notes"]
    assert words in next(note["message"] for note in notes if note["subject"] == subject)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_comment_or_respelling_is_nothing(project, compiler):
    home = alter(
        project,
        ("CUDA_ARRAY3D_DESCRIPTOR_st", "unsigned int Flags", "/* } ; */ cuuint32_t\n\n Flags"),
        (
            "CUDA_ARRAY3D_DESCRIPTOR_st",
            r"size_t Width;.*\s*size_t Height",
            "unsigned long long Width, Height",
        ),
        ("CUmemAccessDesc_st", "CUmemLocation ", "struct CUmemLocation_st "),
        ("CUstream_flags_enum", "= 0x1", "= 1 << 0"),
    )
    assert update(project, home, env={"CC": compiler})["notes"] == []
    assert snapshot(project.spec) == snapshot(ROOT / "spec")


def test_lock_agrees_with_a_program_that_measures_the_types(project):
    rows = re.findall(
        r'"(\w+)\.([\w.]+): .*, size (\d+), offset (\d+)', (project.spec / LOCK).read_text()
    )
    claims = [
        f"offsetof({t}, {f}) == {at} && sizeof((({t} *)0)->{f}) == {n}" for t, f, n, at in rows
    ]
    source = "#include <cuda.h>\n#include <stddef.h>\n"
    source += "".join(f'_Static_assert({claim}, "");\n' for claim in claims)
    assert len(rows) > 200
    run("cc", "-fsyntax-only", "-I", project.copy_headers("13.2"), project.write("a.c", source))


@pytest.mark.plain_only
@pytest.mark.parametrize("first", VERSIONS[:-1])
def test_no_real_toolkit_raises_a_false_alarm(project, first):
    lacking = {"12.4": "callback owned_context", "12.6": "callback"}
    if first == "12.4":
        project.edit("stream", "    if_green =", "    -- if_green =")
    if first == "12.0":
        project.keep_only("opaque", "mempool", "culink")
        project.write("spec/more.lua", USES_OF_12_0)
    else:
        for family in lacking.get(first, "").split():
            (project.spec / f"{family}.lua").unlink()
    errors = project.spec / "errors.lua"
    if first < "12.8":
        errors.write_text(re.sub(r".*since = 12080.*\n", "", errors.read_text()))
    relock(project, first)
    for version in VERSIONS[VERSIONS.index(first) + 1 :]:
        done = project(
            "update", "--dry-run", "--format=json", "--cuda-home", toolkit(version), status=None
        )
        kinds = {decision["kind"] for decision in json.loads(done.stdout)["decisions"]}
        assert kinds <= ({"class-changed"} if first < "12.8" else set())


USES_OF_12_0 = """status "describe" {
  doc = "Reaches many types.",
  params = { "CUtexObject texture", "out CUDA_RESOURCE_DESC *resource", "out CUDA_TEXTURE_DESC *sampling" },
  call = { "cuTexObjectGetResourceDesc(resource, texture)", "cuTexObjectGetTextureDesc(sampling, texture)" },
}"""


def test_real_changes_from_13_0_to_13_2_are_worth_knowing(project):
    relock(project, "13.0")
    notes = {note["subject"]: note["message"] for note in update(project, toolkit("13.2"))["notes"]}
    assert "nextResource is a new field at offset 136" in notes["CUdevResource"]
    assert "from 16 to 24 bytes" in notes["CUDA_HOST_NODE_PARAMS_v2"]
    assert "id is now in a union" in notes["CUmemLocation"]
    assert "CU_JIT_NUM_OPTIONS went from 35 to 36" in notes["CUjit_option"]


def test_manual_shows_the_real_update_from_13_0_to_13_2(project):
    relock(project, "13.0")
    project.commit()
    project.copy_headers("13.2", "cuda-13.2")
    page = (ROOT / "docs/spec/updating.md").read_text()
    sessions = re.findall(r"```console\n\$ handlegen (.*)\n([^$]*?)```", page)
    assert len(sessions) == 2
    for command, shown in sessions:
        printed = project(*command.split()).stdout.splitlines()
        if any("driver 1" in line for line in printed[:1]):
            printed = [*printed, *shown.splitlines()[:1]]  # this machine has a driver to ask
        assert set(shown.splitlines()) - {"…", "  …"} <= set(printed)


def test_lock_of_format_1_gains_layouts_at_its_next_update(project):
    shutil.copy(RELEASED / "spec" / LOCK, project.spec)
    # No spec could declare an API when that lock was written.
    project.set_layer('omit = { "nvjitlink", "nvrtc", "nvvm" },')
    project("generate")
    shutil.copy(ROOT / "spec/layer.lua", project.spec)
    assert ("not-compared", "layouts") in found(update(project, toolkit("13.2"))["notes"])
    assert snapshot(project.spec) == snapshot(ROOT / "spec")


NEWER_CONSTANT = """status "prefer" {
  doc = "Passes a constant of CUDA 12.4.",
  params = { "out int *value" },
  call = "cuDeviceGetAttribute(value, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID, 0)",
}"""


@pytest.mark.plain_only
def test_constant_that_an_older_toolkit_lacks_is_found_and_stood_in(project):
    project.keep_only("context")
    project.write("spec/newer.lua", NEWER_CONSTANT)
    update(project, toolkit("13.2"))
    shutil.rmtree(project.out)
    report = update(project, toolkit("12.0"), status=1)
    assert found(report["decisions"]) == [("constant-missing", "CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID")]
    assert report["decisions"][0]["spec"]["line"] == 4
    apply_edits(project, report)
    update(project, toolkit("12.0"))
    project.ninja("test", env={"CUDA_HOME": toolkit("12.0")})


def test_misspelt_constant_and_missing_struct_are_found(project):
    project.edit("stream", "CU_STREAM_PER_THREAD", "CU_STREAM_PER_TREAD")
    assert found(update(project, toolkit("13.2"), status=1)["decisions"]) == [
        ("constant-missing", "CU_STREAM_PER_TREAD")
    ]
    project.edit("stream", "PER_TREAD", "PER_THREAD")
    project.write(
        "spec/newer.lua",
        """status "ask" { doc = "Asks.", params = { "out CUdevResource *resource" },
          call = "cuDeviceGetDevResource(0, resource, 1)" }""",
    )
    assert found(update(project, toolkit("12.0"), status=1)["decisions"]) == [
        ("type-missing", "CUdevResource")
    ]


def test_stand_in_for_a_callback_is_a_pointer_to_a_function(project):
    source = "#include <cuhandle.h>\nvoid f(void); CUlogsCallback callback = f;"
    include = project.copy_headers("12.0")
    flags = [
        "-fsyntax-only",
        "-Wpedantic",
        "-Werror",
        "-I",
        ROOT / "out/include",
        "-isystem",
        include,
    ]
    run("cc", *flags, project.write("a.c", source))


def test_first_update_does_not_date_an_old_code(project):
    (project.spec / LOCK).unlink()
    errors = project.spec / "errors.lua"
    errors.write_text(re.sub(r'sticky "CUDA_ERROR_ILLEGAL_ADDRESS".*\n', "", errors.read_text()))
    (decision,) = update(project, toolkit("13.2"), status=1)["decisions"]
    assert "number = 700" in decision["edit"] and "since" not in decision["edit"]


def test_damaged_row_is_refused_with_its_line(project):
    project.edit("toolkit.lock", "CUmemAccessDesc.flags: ", "CUmemAccessDesc.flags ")
    assert "this row is damaged" in project("generate", status=2).stderr
