"""What `diff` and `generate` make of the output of another release of handlegen."""

import re

import pytest

from project import ROOT, replace, snapshot, toolkit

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
