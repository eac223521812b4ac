import json
import re
import shutil

import pytest

from project import ROOT

OLD = ROOT / "spec"


def changes(project, status):
    report = json.loads(project("diff", OLD, "spec", "--format", "json", status=status).stdout)
    assert report["format"] == 1 and sum(report["summary"].values()) == len(report["changes"])
    return [(c["impact"], c["name"], c["aspect"] or c["change"]) for c in report["changes"]]


CASES = [
    ("stream", "Creates a", "Makes a", [("compatible", "create_stream_handle", "description")]),
    ("stream", '"get_per_thread_stream"', '"get_per_thread_stream"', []),
    (
        "fd",
        '"create_fd_handle_ref"',
        '"fd_ref"',
        [("breaking", "create_fd_handle_ref", "removed"), ("compatible", "fd_ref", "added")],
    ),
    (
        "stream",
        '"unsigned int flags", "int priority" }',
        '"int priority", "unsigned int flags" }',
        [
            ("breaking", "create_stream_handle", "signature"),
            ("breaking", "create_stream_handle", "defaults"),
        ],
    ),
    (
        "virtual_memory",
        '"size_t size", "size_t alignment"',
        '"size_t alignment", "size_t size"',
        [("breaking", "reserve_address_range", "signature")],
    ),
    (
        "array",
        '{ "h_mip", context',
        "{ context",
        [],  # the catalogue has it kept anyway
    ),
    (
        "virtual_memory",
        '  keeps = { "h_memory" },\n',
        "",
        [("behavioural", "map_memory", "keeps alive")],
    ),
    (
        "culink",
        'release = "cuLinkDestroy(raw)"',
        'no_release = "No."',
        [
            ("behavioural", "create_culink_handle", "driver calls"),
            ("behavioural", "create_culink_handle", "keeps alive"),
            ("behavioural", "create_culink_handle", "release"),
            ("compatible", "create_culink_handle", "never released"),
            ("compatible", "create_culink_handle", "minimum driver"),
        ],
    ),
    (
        "texture",
        '  release_context = "h_context",\n',
        "",
        [],  # the catalogue has it released there anyway
    ),
    (
        "array",
        '  create = "cuArray3DCreate',
        '  release_context = "h_context", create = "cuArray3DCreate',
        [("behavioural", "create_array_handle", "releases in context")],
    ),
    (
        "context",
        '"cuCtxSynchronize()"',
        '{ "cuCtxSynchronize()", "cuCtxGetCurrent(NULL)" }',
        [("behavioural", "context_synchronize", "driver calls")],
    ),
    (
        "texture",
        '  optional = { "h_backing" },\n',
        "",
        [("breaking", "create_tex_object_handle_array", "required")],
    ),
    (
        "library",
        '"const char *path" },',
        '"const char *path" }, optional = { "path" },',
        [("compatible", "create_library_handle_from_file", "required")],
    ),
    (
        "array",
        'handle "',
        'driver "cuArrayDestroy" { breaks_capture = false, reason = "Measured." }\nhandle "',
        [
            ("behavioural", "cuArrayDestroy", "capture guard"),
            ("behavioural", "create_array_handle", "release is guarded"),
            ("behavioural", "create_array_handle_owning", "release is guarded"),
            ("compatible", "cuArrayDestroy", "added"),
        ],
    ),
    ("event", "device_id = -1", "device_id = 0", [("behavioural", "EventHandle", "fields")]),
    (
        "layer",
        "format = 3,",
        "format = 3, sticky_base_exception = true,",
        [("breaking", "layer", "base of StickyCUDAError")],
    ),
]


@pytest.mark.parametrize(("family", "old", "new", "expected"), CASES)
def test_change_and_its_impact(project, family, old, new, expected):
    project.edit(family, old, new)
    is_break = any(impact == "breaking" for impact, _, _ in expected)
    assert changes(project, 1 if is_break else 0) == expected


def test_higher_minimum_driver_is_a_break(project):
    project.edit("context", "cuCtxSynchronize()", "cuCtxSynchronize(h_context)")
    project.write("spec/pin.lua", 'driver "cuCtxSynchronize" { version = 13000 }')
    assert changes(project, 1) == [
        ("breaking", "context_synchronize", "minimum driver"),
        ("behavioural", "cuCtxSynchronize", "ABI"),
        ("behavioural", "context_synchronize", "driver calls"),
        ("compatible", "cuCtxSynchronize", "added"),
    ]


def test_error_class(project):
    project.edit("errors", 'context_fatal "CUDA', 'sticky "CUDA')
    project.write(
        "spec/zz.lua", 'waiver "CUDA_ERROR_ASSERT" { marked = "context_fatal", reason = "Seen." }'
    )
    assert ("behavioural", "CUDA_ERROR_ASSERT", "class") in changes(project, 0)


def test_renamed_parameter_is_one_compatible_change(project):
    path = project.spec / "array.lua"
    path.write_text(path.read_text().replace("h_mip", "parent"))
    assert changes(project, 0) == [("compatible", "create_array_level_handle", "parameter names")]


def test_reordering_and_reformatting_is_no_change(project):
    for name in ("event", "deviceptr", "graph"):
        blocks = (project.spec / f"{name}.lua").read_text().split("\n\n")
        (project.spec / f"{name}.lua").unlink()
        text = "\n".join(reversed(blocks)).replace("(out, ", "( out ,").replace(" *", "* ")
        project.write(f"spec/moved_{name}.lua", re.sub(r"\n +", " ", text))
    project.edit("texture", '"h_context", "h_backing"', '"h_backing", "h_context"')
    assert project("diff", OLD, "spec").stdout == "no change\n"


def test_markdown_leads_with_the_counts_and_the_breaks(project):
    project.edit("stream", "Creates a", "Makes a")
    project.edit("fd", '"create_fd_handle_ref"', '"fd_ref"')
    lines = project("diff", OLD, "spec", "--format", "markdown", status=1).stdout.splitlines()
    assert lines[0] == "## Handle layer: 1 breaking, 2 compatible"
    assert lines[4] == "| **breaking** | function `create_fd_handle_ref` | removed |  |  |"


def test_revisions_with_the_spec_in_a_subfolder(project):
    shutil.copytree(project.spec, project.folder / "lib/my spec")
    project.commit()
    (project.folder / "lib/my spec/nvvm.lua").unlink()
    project.commit()
    assert "5 compatible" in project("diff", "HEAD", "HEAD~1", "--spec", "lib/my spec").stdout
    assert (
        "does not exist in this revision"
        in project("diff", "HEAD", "HEAD", "--spec", "x", status=2).stderr
    )


@pytest.mark.parametrize("revision", ["--output=made", "-h", "--all", "HEAD; touch made"])
def test_revision_cannot_act_as_an_option(project, revision):
    project.commit()
    assert "nor a git revision" in project("diff", "--", revision, "HEAD", status=2).stderr
    assert not (project.folder / "made").exists()


def test_added_function_shows_what_it_calls_keeps_and_releases(project):
    project.edit(
        "toolkit.lock",
        "driver_functions {",
        'driver_functions { "cuNew 13020 cuNew(CUevent *) selected",',
    )
    project.write(
        "spec/new.lua",
        """factory "pinned" { doc = "Pins.", returns = "DevicePtrHandle", context = "h_context",
          params = { "ContextHandle h_context" }, create = "cuMemHostAlloc(pointer(out), 8, 0)" }
        factory "newer" { doc = "Is new.", returns = "EventHandle", create = "cuNew(out)",
          release = "cuEventDestroy(raw)" }""",
    )
    newer, pinned, _ = project("diff", OLD, "spec").stdout.splitlines()
    for words in ("calls: cuMemHostAlloc(", "keeps alive: h_context", "release: cuMemFreeHost("):
        assert words in pinned
    assert "unchecked: " in newer and "unchecked" not in pinned


def test_another_prefix_is_printed_as_it_is(project):
    project.set_layer('prefix = "acme",')
    shutil.copytree(project.spec, project.folder / "before")
    for family in ("multicast", "host_function"):
        (project.folder / f"before/{family}.lua").unlink()
    printed = project("diff", "before", "spec").stdout
    assert "acme_wait_for_stream(" in printed and "cuh_" not in printed


def test_diff_and_explain_take_the_users_own_runtime_part(project):
    project.write(
        "mine/runtime/own/part.lua",
        'part { doc = "Mine." }\nstep "cuh_trace" { doc = "Logs.", params = { "int value" } }',
    )
    project.write(
        "spec/mine.lua",
        'status "traced" { doc = "Mine.", params = { "StreamHandle h", "int value" }, '
        'call = { "cuStreamSynchronize(h)", "cuh_trace(value)" } }',
    )
    assert "cuh_trace" in project("explain", "traced", status=2).stderr
    assert "spec/mine.lua:1" in project("explain", "traced", "--templates", "mine").stdout
    assert "traced: added" in project("diff", OLD, "spec", "--templates", "mine").stdout


def test_dropped_file_name_of_a_library_is_a_change(project):
    project.edit("nvrtc", ', "libnvrtc.so.12"', "")
    assert changes(project, 0) == [("behavioural", "nvrtc", "files")]


def test_leaving_a_kind_of_output_out_is_a_break_and_bringing_it_back_is_none(project):
    project.set_layer('without = { "python" },')
    assert changes(project, 1) == [("breaking", "layer", "output left out")]
    assert "output left out" in project("diff", "spec", OLD).stdout
