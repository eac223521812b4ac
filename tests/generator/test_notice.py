"""The layer's notice, in every file that handlegen writes."""

import re

import pytest

from project import ROOT, replace, snapshot, toolkit

NOTICE = r'notice = "Copyright 2026 Acme\n\nSPDX-License-Identifier: MIT",'
AT_THE_TOP = re.compile(
    rb"(#!.*\n)?(\S+) Copyright 2026 Acme(.*)\n\2\3\n\2 SPDX-License-Identifier: MIT\3\n"
)


def lacking(project):
    files = snapshot(project.folder)
    del files["spec/layer.lua"]
    return [name for name, text in files.items() if not AT_THE_TOP.match(text)]


@pytest.mark.parametrize("command", ["generate", "update"])
@pytest.mark.parametrize("options", [["--lean"], []])
def test_every_file_starts_with_it_and_has_its_blank_line(project, command, options):
    env = {"CUDA_HOME": toolkit("13.2")}
    project.start_anew(*options, "--only", "stream")
    project.set_layer(NOTICE)
    assert "spec/errors.lua was written" in project(command, env=env).stdout
    project("add", "cublas")
    project("init", ".", "--workflows", "acme/handlegen@v1")
    assert lacking(project) == []
    project(command, env=env)
    before = snapshot(project.folder)
    project("update", env=env)
    project("generate", "--check")
    assert lacking(project) == [] and snapshot(project.folder) == before


def test_change_replaces_it_and_removal_gives_the_files_back_as_they_were_saved(project):
    project.start_anew("--lean", "--only", "stream")
    errors = project.spec / "errors.lua"
    errors.write_bytes(b"\xef\xbb\xbf" + errors.read_bytes().replace(b"\n", b"\r\n"))
    project.write("spec/mine.lua", "-- Mine.\n")
    project("generate")
    before = snapshot(project.folder)
    project.set_layer(NOTICE)
    assert "spec/errors.lua" in project("generate", "--check", status=1).stdout
    project("generate")
    assert errors.read_bytes().startswith(b"\xef\xbb\xbf-- Copyright 2026 Acme\r\n--\r\n")
    assert (project.spec / "mine.lua").read_text() == "-- Mine.\n"

    replace(project.spec / "layer.lua", f" {NOTICE}", ' notice = "Another.",')
    project("generate")
    assert not any(b"Acme" in text for text in snapshot(project.folder).values())
    project.edit("layer", ' notice = "Another.",', "")
    project("generate")
    assert snapshot(project.folder) == before


def test_comment_above_it_and_a_notice_that_the_author_wrote_stay(project):
    project.start_anew("--lean", "--only", "stream")
    project.set_layer('notice = "Ours.",')
    copy = project.write("spec/fd.lua", "-- Ours.\n" + (ROOT / "spec/fd.lua").read_text())
    before = copy.read_text()
    project("generate")
    assert copy.read_text() == before
    errors = project.write(
        "spec/errors.lua", "-- Mine.\n" + (project.spec / "errors.lua").read_text()
    )
    project.edit("layer", '"Ours."', '"Theirs."')
    project("generate")
    assert errors.read_text().startswith("-- Mine.\n-- Theirs.\n")


def test_declaration_above_a_notice_that_was_cut_by_hand_stays(project):
    project.start_anew("--lean", "--only", "stream")
    project.set_layer(NOTICE)
    project("generate")
    project.edit("errors", "-- Copyright 2026 Acme\n--\n", 'use { "fd" }\n')
    project("generate")
    assert (project.spec / "errors.lua").read_text().startswith('use { "fd" }\n-- Copyright')


def test_step_of_a_build_leaves_the_spec_alone(project):
    project.start_anew("--lean", "--only", "stream")
    project.set_layer(NOTICE)
    before = snapshot(project.spec)
    project("generate", "--depfile", "stamp.d")
    assert snapshot(project.spec) == before


def test_it_cannot_end_its_comment(project):
    project.start_anew("--lean", "--only", "stream")
    project.set_layer('notice = "a */ b --> c",')
    project("generate")
    for name, end in (("src/cuhandle.c", "*/"), ("docs/api.md", "-->")):
        assert (project.out / name).read_text().split("\n")[0].count(end) == 1
