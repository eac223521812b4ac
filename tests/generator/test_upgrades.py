"""What `diff` and `generate` make of the output of another release of handlegen."""

import re
import shutil
import tarfile

import pytest

from project import RELEASED, ROOT, replace, snapshot, toolkit

OF_THE_RUNTIME = """factory "mine" {
  doc = "Mine.", returns = "ContextHandle", body = "cuh_runtime_context", borrowed = true
}"""
VERSION = (ROOT / "VERSION").read_text().strip()


@pytest.fixture
def record(project):
    project.start_anew("--lean", "--only", "device_memory,stream")
    project("generate")
    return project.out / ".handlegen-record"


def test_diff_tells_what_the_new_release_changed(project, record):
    text = record.read_text().replace(f"version: {VERSION}", "version: 0.2.9")
    text = re.sub(r"function get_legacy_stream\n(  .*\n)*", "", text)
    for label in ("keeps alive", "release is guarded"):
        text = re.sub(rf"(function deviceptr_alloc\n(?:  .*\n)*?)  {label}: .*\n", r"\1", text)
    record.write_text(text)
    project.commit()
    project("generate")
    project.commit()
    for new in ("HEAD", "spec"):
        assert [
            line.split(" (")[0] for line in project("diff", "HEAD~1", new).stdout.splitlines()
        ] == [
            "behavioural function deviceptr_alloc: keeps alive: none -> h_context",
            "behavioural function deviceptr_alloc: release is guarded: none -> yes",
            f"compatible  generator handlegen: version: 0.2.9 -> {VERSION}",
            "compatible  function get_legacy_stream: added",
            "2 behavioural, 2 compatible",
        ]


def test_output_with_no_record_is_said_to_tell_nothing(project, record):
    record.unlink()
    project.commit()
    printed = project("diff", "HEAD", "spec").stdout
    assert "cannot tell what else" in printed and f"0.2.0 or older -> {VERSION}" in printed


def test_revision_whose_output_is_stale_still_shows_its_spec(project, record):
    project.commit()
    project.write("spec/mine.lua", 'use { "create_event_handle" }')
    project.commit()
    assert "create_event_handle: added" in project("diff", "HEAD~1", "HEAD").stdout


@pytest.mark.parametrize("command", ["generate", "update"])
def test_newer_output_is_replaced_only_on_request(project, record, command):
    env = {"CUDA_HOME": toolkit("13.2")}
    replace(record, f"version: {VERSION}", "version: 10.0.0")
    before = snapshot(project.folder)
    errors = project(command, env=env, status=2).stderr
    assert all(words in errors for words in ("10.0.0", VERSION, "--allow-downgrade"))
    assert snapshot(project.folder) == before
    project(command, "--allow-downgrade", env=env)
    assert f"version: {VERSION}" in record.read_text()


@pytest.fixture
def of_0_3_0(project):
    shutil.rmtree(project.spec)
    with tarfile.open(RELEASED.with_name("release-0.3.0") / "spec.tar.gz") as archive:
        archive.extractall(project.folder, filter="data")
    project.keep_only("context", "stream", "event", "keep", "opaque")
    return project


def test_upgrade_names_what_a_copy_lacks_once_with_a_command_that_brings_it(of_0_3_0):
    project = of_0_3_0
    assert project("generate").stderr == ""
    replace(project.out / ".handlegen-record", f"version: {VERSION}", "version: 0.3.0")
    project.edit("event", "Creates", "Makes")
    commands = re.findall(r"run: handlegen (.*)", project("generate").stderr)
    assert commands == ["add get_runtime_context", "add create_event"]
    assert project("generate").stderr == ""
    for command in commands:
        project(*command.split())
    assert "is there already" in project(*commands[0].split(), status=2).stderr
    project("generate")
    header = (project.out / "include/cuhandle.h").read_text()
    for words in ("cuh_create_event(", "cuh_get_runtime_context(", "cuh_keep(", "Makes"):
        assert words in header
    assert "lock { format = 3," in (project.spec / "toolkit.lock.lua").read_text()


def words_of(folder):
    """The runtime's functions that a spec names, and the functions that it declares."""
    text = "".join(path.read_text() for path in folder.glob("*.lua") if ".lock" not in path.name)
    return set(re.findall(r'cuh_\w+|(?<=^factory ")\w+|(?<=^status ")\w+', text, re.M))


def test_each_name_that_is_new_since_0_3_0_needs_a_format_that_says_so(project):
    shutil.rmtree(project.spec)
    with tarfile.open(RELEASED.with_name("release-0.3.0") / "spec.tar.gz") as archive:
        archive.extractall(project.folder, filter="data")
    newer = words_of(ROOT / "spec") - words_of(project.spec)
    listed = (ROOT / "gen/lua/spec/released/format_2.lua").read_text()
    assert newer and newer <= set(re.findall(r"\w+", listed))


@pytest.mark.parametrize(
    ("family", "old", "new", "word"),
    [
        ("stream", "  create =", "  defaults = { priority = 0 },\n  create =", "defaults"),
        ("keep", "status ", 'use { "create_event" }\nstatus ', "create_event"),
        ("context", "\nfactory", f"\n{OF_THE_RUNTIME}\nfactory", "cuh_runtime_context"),
    ],
)
def test_newer_word_is_refused_until_a_version_says_so(of_0_3_0, family, old, new, word):
    of_0_3_0.edit(family, old, new)
    errors = of_0_3_0("generate", status=2).stderr
    assert errors.startswith(f"spec/{family}.lua:") and word in errors and "format = 3" in errors
    of_0_3_0.edit("layer", "format = 2", "format = 3")
    of_0_3_0("generate")


@pytest.mark.parametrize("start", ["--only stream", "--lean --only acquire_cublas_handle"])
def test_update_on_the_locks_own_toolkit_changes_nothing(project, start):
    project.start_anew(*start.split())
    project("add", "cublas")
    project("generate")
    before = snapshot(project.folder)
    printed = project("update", "--cuda-home", toolkit("13.2")).stdout
    assert snapshot(project.folder) == before
    assert "is up to date. out: 0 written" in printed and len(printed.splitlines()) < 10


def test_drafts_come_only_on_request_and_after_the_findings(project):
    project.start_anew("--only", "stream")
    project.edit("toolkit.lock", "MODE_RELAXED = 2", "MODE_RELAXED = 5")
    command = ["update", "--dry-run", "--cuda-home", toolkit("13.2")]
    assert len(project(*command, status=1).stdout.splitlines()) < 12
    printed = project(*command, "--drafts", status=1).stdout
    assert printed.index("MODE_RELAXED") < printed.index('factory "')
