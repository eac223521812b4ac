import os
import pty
import subprocess

import pytest

from project import HANDLEGEN, ROOT, line_of, run, snapshot


def test_version_is_the_one_in_the_version_file(project):
    version = (ROOT / "VERSION").read_text().strip()
    assert project("--version").stdout == f"handlegen {version}\n"
    assert f'version = "{version}"' in (ROOT / "out/pyproject.toml").read_text()


def test_help_and_man_page_name_the_same_options(project):
    manual = (ROOT / "packaging/handlegen.1.in").read_text().replace("\\-", "-")
    options = {word.strip("[]") for word in project("--help").stdout.split() if "--" in word}
    assert len(options) == 22
    assert all(option in manual for option in options)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name a command"),
        ("make", "'make' is not one of"),
        ("generate --dry-run", "generate has no option '--dry-run'"),
        ("generate --che", "no option '--che'"),
        ("generate --spec", "--spec needs a value"),
        ("generate --check=yes", "takes no value"),
        ("generate extra", "takes no arguments"),
        ("diff one", "takes OLD and NEW"),
        ("update --format yaml", "not 'yaml'"),
        ("generate --spec nowhere", "nowhere: error: the spec folder does not exist"),
        ("generate --templates nowhere", "nowhere: error: the templates folder does not exist"),
        ("generate --out spec/layer.lua", "the output must be a folder"),
        ("update --cuda-home nowhere", "nowhere: error: no cuda.h in include/"),
        ("update --driver nowhere.so", "nowhere.so: error: cannot ask this driver"),
        ("explain create_event_handel", "did you mean 'create_event_handle'?"),
        ("explain 1234", "no function, type or error is called '1234'"),
        ("diff nowhere spec", "neither a spec folder nor a git revision"),
    ],
)
def test_bad_usage(project, arguments, words):
    done = project(*arguments.split(), status=2)
    assert words in done.stderr and len(done.stderr.splitlines()) == 1
    assert not project.out.exists()


def test_init_writes_the_default_spec_and_replaces_nothing(project):
    project("init", "new/place")
    assert snapshot(project.folder / "new/place/spec") == snapshot(ROOT / "spec")
    project.edit("stream", "Creates", "Makes")
    before = snapshot(project.spec)
    assert "init replaces nothing" in project("init", ".", status=2).stderr
    assert snapshot(project.spec) == before


def test_explain_a_function(project):
    text = project("explain", "cuh_create_green_ctx_handle").stdout
    line = line_of(project.spec / "context.lua", '"create_green_ctx_handle"')
    for words in (
        "CUresult cuh_create_green_ctx_handle(",
        "cuGreenCtxCreate(",
        "cuGreenCtxDestroy(raw)",
        "12.4",
        f"spec/context.lua:{line}",
    ):
        assert words in text
    assert "h_backing, h_context" in project("explain", "create_surf_object_handle").stdout


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("700", "must be terminated and relaunched"),
        ("CUDA_ERROR_ASSERT", "context-fatal"),
        ("cudaErrorAssert", "that would make it sticky"),
        ("ECC_UNCORRECTABLE", "neither header asks for a new process"),
        ("StreamHandle", "create_stream_handle_ref"),
    ],
)
def test_explain_a_code_or_a_type(project, name, words):
    assert words in project("explain", name).stdout


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_needs_a_terminal_and_no_objection(project, no_color, coloured):
    command = [HANDLEGEN, "generate", "--spec", "nowhere"]
    env = {"TERM": "xterm", "NO_COLOR": no_color}
    ours, theirs = pty.openpty()
    subprocess.run(command, stderr=theirs, env=env, check=False)
    assert (b"\x1b[" in os.read(ours, 1000)) == coloured
    assert "\x1b" not in run(*command, env=env, status=2).stderr
