"""`--format github`, and the places in the JSON of `diff`."""

import json
import re
import shutil
from urllib.parse import unquote

import pytest

from project import HANDLEGEN, line_of, replace, run, toolkit


def annotations(done):
    """Each as its level, file, line and message. Any other line must be unable to act."""
    found = []
    for line in (done.stdout + done.stderr).splitlines():
        parts = re.fullmatch(r"::(\w+) (?:file=([^,:]*),line=(\d+),)?title=[^,:]*::(.*)", line)
        if parts:
            found.append((parts[1], unquote(parts[2] or ""), int(parts[3] or 0), unquote(parts[4])))
        else:
            assert "::" not in line and "##[" not in line
    return found


@pytest.fixture
def small(project):
    project.start_anew("--only", "stream,create_fd_handle")
    project("generate")
    project.commit()
    return project


def test_changes_are_on_their_declarations_also_in_json(small):
    stream, layer = small.spec / "stream.lua", small.spec / "layer.lua"
    removed_at = line_of(stream, '"get_per_thread_stream"')
    small.edit("stream", '"get_per_thread_stream"', '"per_thread"')
    stream.write_text("\n\n" + stream.read_text().replace("Creates a", "Makes a"))
    layer.write_text(layer.read_text() + '\nuse {\n  "create_fd_handle_ref",\n}\n')
    expected = [
        ("error", "spec/stream.lua", removed_at),
        ("notice", "spec/layer.lua", line_of(layer, '"create_fd_handle_ref"')),
        ("notice", "spec/stream.lua", line_of(stream, '"create_stream_handle"')),
        ("notice", "spec/stream.lua", removed_at + 2),
    ]
    found = annotations(small("diff", "HEAD", "spec", "--format", "github", status=1))
    assert [one[:3] for one in found] == expected
    assert found[0][3] == "function get_per_thread_stream: removed"
    report = json.loads(small("diff", "HEAD", "spec", "--format", "json", status=1).stdout)
    places = [change["place"] for change in report["changes"]]
    assert places == [{"file": file, "line": line} for _, file, line in expected]


def test_change_that_only_the_lock_has_is_on_its_row(small):
    small.edit("toolkit.lock", "MODE_RELAXED = 2", "MODE_RELAXED = 5")
    line = line_of(small.spec / "toolkit.lock.lua", "MODE_RELAXED = 5")
    found = annotations(small("diff", "HEAD", "spec", "--format", "github"))
    assert [one[:3] for one in found] == [("warning", "spec/toolkit.lock.lua", line)]


def test_text_of_the_spec_stays_text(small):
    words = "100%0A ::set-output name=a::b ##[error]c"
    small.edit("stream", "Creates a", words)
    ((_, _, _, message),) = annotations(small("diff", "HEAD", "spec", "--format", "github"))
    assert words in message
    assert len(annotations(small("generate", "--check", "--format", "github", status=1))) > 1
    small.write("out/a,b:c\n::error::d", "")
    small.git("checkout", "spec")
    ((_, file, _, _),) = annotations(small("generate", "--check", "--format", "github", status=1))
    assert file == "out/a,b:c\n::error::d"


@pytest.mark.parametrize("command", ["generate --check", "update", "diff HEAD spec"])
def test_error_of_the_spec_is_on_its_line(small, command):
    small.edit("stream", "  returns =", "  retruns =")
    env = {"CUDA_HOME": toolkit("13.2")}
    found = annotations(small(*command.split(), "--format", "github", env=env, status=2))
    line = line_of(small.spec / "stream.lua", "retruns")
    assert ("error", "spec/stream.lua", line) in [one[:3] for one in found]


def test_stale_file_is_marked_at_its_first_stale_line_as_seen_from_the_repository(small):
    folder = small.folder / "lib/handles"
    folder.mkdir(parents=True)
    for name in ("spec", "out"):
        shutil.move(small.folder / name, folder)
    replace(folder / "out/src/stream.c", "CUresult cuh_create_stream_handle(", "int edited(")
    (folder / "out/src/fd.c").unlink()
    done = run(HANDLEGEN, "generate", "--check", "--format", "github", cwd=folder, status=1)
    assert [one[:3] for one in annotations(done)] == [
        ("error", "lib/handles/out/src/fd.c", 1),
        ("error", "lib/handles/out/src/stream.c", line_of(folder / "out/src/stream.c", "edited")),
    ]


def test_decision_of_an_update_is_an_error_with_its_edit(small):
    small.edit("toolkit.lock", "MODE_RELAXED = 2", "MODE_RELAXED = 5")
    done = small("update", "--cuda-home", toolkit("13.2"), "--format", "github", status=1)
    ((level, file, line, message),) = annotations(done)
    assert level == "error" and (small.folder / file).read_text().split("\n")[line - 1]
    assert '\naccept "CU_STREAM_CAPTURE_MODE_RELAXED"' in message


def test_first_layer_is_all_additions(project):
    shutil.rmtree(project.spec)
    project.write("README", "")
    project.commit()
    project("init", ".", "--only", "stream")
    changes = json.loads(project("diff", "HEAD", "spec", "--format", "json").stdout)["changes"]
    assert {(change["impact"], change["change"]) for change in changes} == {("compatible", "added")}
    assert "create_stream_handle" in [change["name"] for change in changes]
    assert "does not exist" in project("diff", "spec", "HEAD", status=2).stderr
    assert "neither" in project("diff", "no-such-revision", "spec", status=2).stderr
