"""Every finding comes from a real header, altered as the test runs."""

import json
import re
import resource
import textwrap
from pathlib import Path

import pytest

from project import ROOT, line_of, real_driver, replace, run, snapshot, toolkit

COMPILERS = ("nvjitlink", "nvrtc", "nvvm")
MARK = "/* The process must be terminated and relaunched. */"


def update(project, home, *arguments, status=0, **options):
    before = snapshot(project.spec), project.out.exists()
    done = project(
        "update", "--cuda-home", home, "--format", "json", *arguments, status=status, **options
    )
    if status != 0 or "--dry-run" in arguments:
        assert (snapshot(project.spec), project.out.exists()) == before
    if status >= 2:
        return done.stderr
    # Most of these toolkits lack the compiler libraries' headers.
    report = json.loads(done.stdout)
    return report | {"notes": [n for n in report["notes"] if n["subject"] not in COMPILERS]}


def found(findings):
    return [(finding["kind"], finding["subject"]) for finding in findings]


def apply_edits(project, report):
    project.write("spec/settled.lua", "\n".join(d["edit"] for d in report["decisions"]))


def source_line(project, place):
    return (
        (project.folder / place["file"]).read_text(errors="replace").split("\n")[place["line"] - 1]
    )


def test_first_lock_is_the_committed_one(project):
    (project.spec / "toolkit.lock.lua").unlink()
    assert update(project, toolkit("13.2"))["written"]
    assert snapshot(project.spec) == snapshot(ROOT / "spec")
    assert snapshot(project.out) == snapshot(ROOT / "out")


@pytest.mark.parametrize("version", ["12.0", "12.4", "12.6", "12.9", "13.0", "13.2"])
def test_dry_run_accepts_every_supported_toolkit(project, version):
    report = update(project, toolkit(version), "--dry-run")
    assert report["decisions"] == [] and not report["written"]


def test_older_toolkit_leaves_the_lock_as_it_is(project):
    assert update(project, toolkit("12.0"))["notes"] == []
    assert snapshot(project.spec) == snapshot(ROOT / "spec")


def test_history_from_12_6_to_13_2(project):
    (project.spec / "toolkit.lock.lua").unlink()
    errors = project.spec / "errors.lua"
    errors.write_text(re.sub(r".*since = 12080.*\n", "", errors.read_text()))
    assert errors.read_text().count('sticky "') == 10
    project.set_layer('omit = { "callback" },')  # log callbacks came with 12.9
    update(project, toolkit("12.6"))

    report = update(project, toolkit("12.9"), "--driver", real_driver(), status=1)
    assert found(report["decisions"]) == [
        ("class-changed", "CUDA_ERROR_CONTAINED"),
        ("class-changed", "CUDA_ERROR_TENSOR_MEMORY_LEAK"),
    ]
    apply_edits(project, report)
    update(project, toolkit("12.9"), "--driver", real_driver())
    assert "{226, CUH_ERROR_STICKY" in (project.out / "src/runtime/error_table.c").read_text()

    notes = update(project, toolkit("13.2"))["notes"]
    new_codes = [
        n["message"] for n in notes if n["kind"] == "new-code" and n["subject"].startswith("CUDA_")
    ]
    assert new_codes == ["36 is a new ordinary code", "917 is a new ordinary code"]
    assert ("newer-variant", "cuCtxSynchronize") in found(notes)
    assert "toolkit = 13020" in (project.spec / "toolkit.lock.lua").read_text()


DESTROY = "CUresult CUDAAPI cuLinkDestroy(CUlinkState state);"
TYPEDEF = "typedef CUresult (CUDAAPI *PFN_cuLinkDestroy_v5050)(CUlinkState state);"


def alter(project, *edits):
    include = project.copy_headers("13.2")
    text = (include / "cuda.h").read_text(errors="surrogateescape")
    text = re.sub(r"CUresult CUDAAPI\s+cuLinkDestroy", "CUresult CUDAAPI cuLinkDestroy", text)
    (include / "cuda.h").write_text(text, errors="surrogateescape")
    for header, old, new in edits:
        replace(include / header, old, new)
    return include.parent


def newer_variant(params):
    declaration = f"#define cuLinkDestroy cuLinkDestroy_v2\nCUresult cuLinkDestroy({params});"
    typedef = f"{TYPEDEF}\ntypedef CUresult (*PFN_cuLinkDestroy_v13000)({params});"
    return [("cuda.h", DESTROY, declaration), ("cudaTypedefs.h", TYPEDEF, typedef)]


def retyped(text):
    return text.replace("state)", "state, int flags)")


# The edits, the kind and subject of the decision, and whether its edit settles it as it stands.
DECISIONS = [
    (
        [("cuda.h", DESTROY, ""), ("cudaTypedefs.h", TYPEDEF, "")],
        "function-removed",
        "cuLinkDestroy",
        False,
    ),
    (newer_variant("CUlinkState state"), "symbol-changed", "cuLinkDestroy", True),
    (newer_variant("CUlinkState state, int flags"), "prototype-changed", "cuLinkDestroy", True),
    ([("cuda.h", DESTROY, retyped(DESTROY))], "prototype-changed", "cuLinkDestroy", True),
    (
        [("cuda.h", DESTROY, retyped(DESTROY)), ("cudaTypedefs.h", TYPEDEF, retyped(TYPEDEF))],
        "prototype-changed",
        "cuLinkDestroy",
        False,
    ),
    (
        [("cudaTypedefs.h", "PFN_cuLinkDestroy_v5050", "PFN_cuLinkDestroy_v13000")],
        "variant-removed",
        "cuLinkDestroy",
        True,
    ),
    (
        [("cuda.h", "CUDA_ERROR_UNKNOWN  ", f"{MARK} CUDA_ERROR_DOOM = 990,\nCUDA_ERROR_UNKNOWN")],
        "class-changed",
        "CUDA_ERROR_DOOM",
        True,
    ),
    (
        [("cuda.h", "cannot be used anymore", "is fine")],
        "class-changed",
        "CUDA_ERROR_ASSERT",
        False,
    ),
    (
        [("cuda.h", "= 718,", "= 1718,"), ("driver_types.h", "718,", "1718,")],
        "code-renumbered",
        "CUDA_ERROR_INVALID_PC",
        False,
    ),
    ([("cuda.h", "= 600,", "= 601,")], "code-renumbered", "CUDA_ERROR_NOT_READY", True),
    ([("driver_types.h", "600,", "601,")], "code-renumbered", "cudaErrorNotReady", True),
    (
        [("driver_types.h", "cudaErrorNotReady  ", f"{MARK} cudaErrorNotReady")],
        "tables-disagree",
        "cudaErrorNotReady",
        True,
    ),
]


@pytest.mark.parametrize(("edits", "kind", "subject", "settles"), DECISIONS)
def test_decision_has_both_places_and_an_edit(project, edits, kind, subject, settles):
    home = alter(project, *edits)
    report = update(project, home, status=1)
    decision = report["decisions"][0]
    assert (decision["kind"], decision["subject"]) == (kind, subject) and decision["edit"]
    assert kind == "function-removed" or subject in source_line(project, decision["header"])
    assert re.search(f"{subject}|evidence", source_line(project, decision["spec"]))
    if settles:
        assert len(report["decisions"]) == 1
        apply_edits(project, report)
        update(project, home)
        assert update(project, home)["decisions"] == []


def test_changed_function_can_be_taken_up_instead_of_pinned_back(project):
    home = alter(project, *newer_variant("CUlinkState state, int flags"))
    project.set_layer('omit = { "new_link" },')
    project.edit("culink", "cuLinkDestroy(raw)", "cuLinkDestroy(raw, 0)")
    project.write("spec/pin.lua", 'driver "cuLinkDestroy" { version = 13000 }')
    update(project, home)
    assert '{"cuLinkDestroy", 13000,' in (project.out / "src/runtime/driver_table.c").read_text()


WIDGETS = """typedef struct CUwidget_st *CUwidget;
CUresult cuWidgetCreate(CUwidget *out, CUstream hStream, unsigned int class);
CUresult cuWidgetDestroy(CUwidget widget);
"""
WIDGET_TYPEDEFS = """typedef CUresult (*PFN_cuWidgetCreate_v13000)(CUwidget *, CUstream, unsigned);
typedef CUresult (*PFN_cuWidgetDestroy_v13000)(CUwidget);
typedef CUresult (*PFN_cuLinkDestroy_v13000)(CUlinkState, int);
"""


def test_things_worth_knowing_stop_nothing_and_a_suggested_pair_generates(project):
    home = alter(
        project,
        ("cuda.h", DESTROY, f"{WIDGETS}__CUDA_DEPRECATED {DESTROY}"),
        ("cuda.h", "CUDA_ERROR_UNKNOWN  ", "CUDA_ERROR_MILD = 990, CUDA_ERROR_UNKNOWN"),
        ("cudaTypedefs.h", TYPEDEF, WIDGET_TYPEDEFS + TYPEDEF),
    )
    notes = update(project, home)["notes"]
    assert found(notes) == [
        ("newer-variant", "cuLinkDestroy"),
        ("deprecated", "cuLinkDestroy"),
        ("new-code", "CUDA_ERROR_MILD"),
        ("new-pair", "CUwidget"),
    ]
    assert notes[-1]["edit"] is None
    drafts = {note["subject"]: note["edit"] for note in update(project, home, "--drafts")["notes"]}
    project.write("spec/widget.lua", drafts["CUwidget"])
    assert update(project, home)["notes"] == []
    assert "cuh_widget_create(" in (project.out / "python/cuhandle/capi.pxd").read_text()


@pytest.mark.plain_only
@pytest.mark.parametrize("families", [["context"], ["context", "stream", "mempool", "deviceptr"]])
def test_every_draft_passes_as_it_is_printed(project, families):
    project.keep_only(*families)
    drafts = []
    # A draft can bring the type that the next one needs.
    for round_number in range(3):
        notes = update(project, toolkit("13.2"), "--dry-run", "--drafts")["notes"]
        drafts.append([note["edit"] for note in notes if note["kind"] == "new-pair"])
        project.write(f"spec/pasted{round_number}.lua", "\n".join(drafts[-1]))
    assert len(drafts[0]) > 10
    project("generate")
    project.ninja("test")


@pytest.mark.parametrize(
    ("lie", "kind", "subject"),
    [
        ("name", "driver-name", "CUDA_ERROR_ILLEGAL_ADDRESS"),
        ("text", "driver-text", "CUDA_ERROR_MISALIGNED_ADDRESS"),
        ("gap", "driver-unresolved", "cuEventCreate"),
    ],
)
def test_driver_that_disagrees_needs_a_decision(project, lying_driver, lie, kind, subject):
    env = {"REAL_DRIVER": real_driver(), "LIE": lie}
    report = update(project, toolkit("13.2"), "--driver", lying_driver, status=1, env=env)
    assert found(report["decisions"]) == [(kind, subject)]
    for place in ("header", "spec"):
        assert subject in source_line(project, report["decisions"][0][place])


def test_newer_and_older_drivers_are_worth_knowing_and_leave_no_trace(project, lying_driver):
    (project.spec / "toolkit.lock.lua").unlink()
    update(project, toolkit("13.0"))
    report = update(project, toolkit("13.0"), env={"LD_LIBRARY_PATH": real_driver().parent})
    assert found(report["notes"]) == [("driver-only-code", "CUDA_ERROR_STREAM_DETACHED")]
    env = {"REAL_DRIVER": real_driver(), "LIE": "age"}
    report = update(project, toolkit("13.2"), "--driver", lying_driver, env=env)
    assert ("driver-too-old", "cuGreenCtxCreate") in found(report["notes"])
    assert snapshot(project.spec) == snapshot(ROOT / "spec")


def test_line_endings_rewrapping_and_strange_syntax_change_nothing(project):
    strange = """static inline int f(void) { return '}' + sizeof ";"; }
    _Static_assert(1, "{"); int (*(*table[3])(void))[2]; CUresult cuUnneeded(void (*f)(int, int));"""
    include = (
        alter(project, ("cuda.h", DESTROY, strange + DESTROY.replace("(", " (\n"))) / "include"
    )

    def rewrap(comment):
        words = comment[1].replace("*", " ").split()
        return (
            "/**\n"
            + textwrap.fill(
                " ".join(words),
                17,
                subsequent_indent=" * ",
                break_on_hyphens=False,
                break_long_words=False,
            )
            + " */"
        )

    for path in include.iterdir():
        text = re.sub(
            r"/\*\*\n((?:(?!\*/).)*)\*/(?=\s+(?:CUDA_ERROR|cudaError))",
            rewrap,
            path.read_text(errors="replace"),
            flags=re.S,
        )
        path.write_bytes(text.replace("\n", "\r\n").encode())
    assert update(project, include.parent)["notes"] == []
    assert snapshot(project.spec) == snapshot(ROOT / "spec")


@pytest.mark.parametrize(
    ("header", "old", "new", "words"),
    [
        (
            "cuda.h",
            DESTROY,
            "CUresult cuLinkDestroy(void (*odd)(int));",
            "cannot read this declaration of cuLinkDestroy",
        ),
        (
            "cuda.h",
            DESTROY,
            "CUresult (cuLinkDestroy)(CUlinkState odd);",
            "cannot read this declaration of cuLinkDestroy",
        ),
        (
            "cudaTypedefs.h",
            TYPEDEF,
            "typedef int (*PFN_cuLinkDestroy_v5050)(CUlinkState odd);",
            "cannot read this declaration",
        ),
        ("cuda.h", "= 600,", "= 599 + odd,", "expected ',' or '}'"),
        ("cuda.h", DESTROY, "#error odd", "odd"),
    ],
)
def test_unreadable_declaration_that_is_needed_is_an_error(project, header, old, new, words):
    home = alter(project, (header, old, new))
    path = home / "include" / header
    errors = update(project, home, status=2)
    assert errors.startswith(f"{path}:{line_of(path, new)}: error: ") and words in errors


def test_missing_header_and_missing_preprocessor(project):
    home = alter(project)
    assert "cannot start the C preprocessor" in update(
        project, home, status=3, env={"CC": "no-such-cc"}
    )
    (home / "include/driver_types.h").unlink()
    assert "driver_types.h: error: this header is missing" in update(project, home, status=2)


def test_toolkit_is_the_first_of_option_variables_and_nvcc(project):
    homes = [project.copy_headers("13.2", name).parent for name in ("a", "b", "c", "$(touch made)")]
    project.write(homes[3] / "bin/nvcc", "").chmod(0o755)
    env = {"CUDA_HOME": homes[1], "CUDA_PATH": homes[2], "PATH": f"{homes[3]}/bin:/usr/bin:/bin"}
    assert Path(update(project, homes[0], env=env)["toolkit"]["path"]).parent == homes[0]
    for home, variable in zip(homes[1:], ("CUDA_HOME", "CUDA_PATH", "NOTHING"), strict=True):
        report = json.loads(project("update", "--format", "json", env=env).stdout)
        assert Path(report["toolkit"]["path"]).parent == home
        env[variable] = ""
    assert not (project.folder / "made").exists()


@pytest.mark.parametrize(
    ("form", "heading"), [("text", "Needs a decision:"), ("markdown", "### Needs a decision")]
)
def test_decisions_come_first_in_every_format(project, form, heading):
    edit = (
        "cuda.h",
        "CUDA_ERROR_UNKNOWN  ",
        f"A_MILD = 989, {MARK} CUDA_ERROR_DOOM = 990, CUDA_ERROR_UNKNOWN",
    )
    text = project("update", "--cuda-home", alter(project, edit), "--format", form, status=1).stdout
    assert (
        text.index(heading) < text.index('sticky "CUDA_ERROR_DOOM"') < text.index("Worth knowing")
    )


def test_spec_and_output_may_be_one_folder(project):
    options = ["--spec", "spec", "--out", "spec", "--cuda-home", toolkit("13.2")]
    (project.spec / "toolkit.lock.lua").unlink()
    project("update", *options)
    assert (project.spec / "toolkit.lock.lua").exists() and (project.spec / "src").is_dir()


def test_toolkit_before_12_gets_one_line(project):
    include = project.copy_headers("12.0")
    replace(include / "cuda.h", "#define CUDA_VERSION 12000", "#define CUDA_VERSION 11080")
    (line,) = project("update", "--cuda-home", include.parent, status=2).stderr.splitlines()
    assert line.endswith("the layer needs toolkit 12.0 or later, and this is 11.8")


def test_layer_on_a_toolkit_before_12_stops_with_one_error(project):
    include = project.copy_headers("12.0")
    replace(include / "cuda.h", "#define CUDA_VERSION 12000", "#define CUDA_VERSION 11080")
    flags = ["-fsyntax-only", f"-I{ROOT}/out/include", f"-I{include}"]
    printed = run("cc", *flags, ROOT / "out/src/stream.c", status=1).stderr
    (error,) = re.findall("error: .*", printed)
    assert "12.0 or later" in error


@pytest.mark.parametrize("version", ["12.0", "12.4"])
def test_deleted_lock_is_made_again_on_an_old_toolkit(project, version):
    (project.spec / "toolkit.lock.lua").unlink()
    assert update(project, toolkit(version))["decisions"] == []
    assert snapshot(project.out) == snapshot(ROOT / "out")


@pytest.mark.parametrize("most", [0, 20000])
def test_full_disk_is_the_systems_failure(project, most):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))

    before = snapshot(project.spec)
    project("update", "--cuda-home", toolkit("13.2"), status=3, preexec_fn=limit_file_size)
    assert snapshot(project.spec) == before


def test_header_of_the_project_is_no_part_of_the_program_that_asks_the_driver(project):
    project.write("dlfcn.h", "#error the project's own")
    assert update(project, toolkit("13.2"), "--dry-run", "--driver", real_driver())["driver"]
