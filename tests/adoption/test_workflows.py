"""Runs the steps of the two workflows. Scripts stand in for sudo, micromamba and gh."""

import os
import re
import shutil
import textwrap

import pytest

from project import COMPILE, DEPS, HANDLEGEN, ROOT, Project, run, snapshot, toolkit

STAND_INS = {
    "bin/sudo": '[ "$2" = update ] || { shift 4; dpkg-query -W "$@"; }',
    "bin/micromamba": f"""for last; do :; done
        case $last in *=*) version=${{last#*=}} ;; *) version=13.2 ;; esac
        cp -r "{DEPS}/toolkit-$version" "$5" """,
    "bin/gh": """case $2 in
        list) ls "$REQUESTS" | wc -l ;;
        *) [ -z "$REFUSES" ] || { echo gh refuses; exit 1; }
           printf "%s\\n" "$@" | tee "$REQUESTS/1" >"$RUNNER_TEMP/gh.log" ;;
        esac""",
}


def run_steps(project, workflow, without="", **given):
    """Gives the job's temporary folder."""
    text = (project.folder / ".github/workflows" / workflow).read_text()
    temporary = project.folder / "runner"
    shutil.rmtree(temporary, ignore_errors=True)
    for name, script in STAND_INS.items():
        project.write(f"runner/{name}", f"#!/bin/sh -e\n{script}\n").chmod(0o755)
    env = dict(re.findall(r'^  (HANDLEGEN_\w+): "(.*)"', text, re.M)) | given
    env |= {"RUNNER_TEMP": temporary, "REQUESTS": project.folder / "server/requests"}
    env |= {name: project.write(f"runner/{name}", "") for name in ("GITHUB_ENV", "GITHUB_PATH")}
    env["GITHUB_STEP_SUMMARY"] = temporary / "summary.md"
    env["CC"] = COMPILE
    if without:
        (temporary / "bin/handlegen").symlink_to(HANDLEGEN)
    for step in re.split(r"^      - ", text, flags=re.M)[1:]:
        script = re.search(r"^        run: \|?\n?(.*)", step, re.M | re.S)
        if script and not (without and without in step):
            folders = [*env["GITHUB_PATH"].read_text().split(), f"{temporary}/bin"]
            env |= dict(line.split("=", 1) for line in env["GITHUB_ENV"].read_text().splitlines())
            env["PATH"] = ":".join([*folders, os.environ["PATH"]])
            run("bash", "-e", "-c", textwrap.dedent(script[1]), cwd=project.folder, env=env)
    return temporary


def start(project, source="acme/handlegen@v1"):
    project.keep_only("context")
    project("init", ".", "--workflows", source)
    project.write(".gitignore", "runner\nserver\n")


def test_pull_request_builds_the_pinned_handlegen_and_reports(project):
    toolkit("13.2")
    repository = project.folder / "server/acme/handlegen"
    for name in ("gen", "catalogue", "libraries", "templates", "tools", "examples"):
        shutil.copytree(ROOT / name, repository / name)
    for name in ("build.ninja", "VERSION"):
        shutil.copy(ROOT / name, repository)
    upstream = Project(repository)
    start(project, f"acme/handlegen@{upstream.commit()}")
    upstream.write("gen/main.c", "#error a later revision")
    upstream.commit()
    base = project.commit()
    project.edit("context", '"context_synchronize"', '"context_wait"')
    project("generate")
    job = run_steps(
        project, "pull-request.yml", BASE=base, GITHUB_SERVER_URL=project.folder / "server"
    )
    assert "1 breaking" in (job / "summary.md").read_text()
    assert "#define CUDA_VERSION 13020" in next(
        job.glob("cuda/targets/*/include/cuda.h")
    ).read_text(errors="replace")


@pytest.mark.parametrize("needs_decision", [False, True])
def test_scheduled_update_opens_one_pull_request_with_the_report(project, needs_decision):
    start(project)
    (project.spec / "toolkit.lock.lua").unlink()
    project("update", "--cuda-home", toolkit("13.0"))
    if needs_decision:
        project.edit("toolkit.lock", "MODE_RELAXED = 2", "MODE_RELAXED = 5")
    before = project.commit()
    project.git("clone", "-q", "--bare", ".", "server")
    project.git("remote", "add", "origin", "server")
    (project.folder / "server/requests").mkdir()
    if needs_decision:  # As in a new repository, whose settings do not allow it yet.
        with pytest.raises(AssertionError, match="gh refuses"):
            run_steps(project, "toolkit-update.yml", without="Build handlegen", REFUSES="yes")
        project.git("checkout", "-q", before)
    job = run_steps(project, "toolkit-update.yml", without="Build handlegen")
    assert "Update the handle layer to CUDA 13.2" in (job / "gh.log").read_text()
    report = (job / "report.md").read_text()
    assert "CUdevResource" in report and "The generated tests pass" in report
    assert ("Needs a decision" in report) == needs_decision
    changed = project.git("diff", "--name-only", before, "origin/toolkit-13.2")
    assert ("toolkit.lock.lua" in changed) != needs_decision
    project.git("checkout", "-q", before)
    assert not (
        run_steps(project, "toolkit-update.yml", without="Build handlegen") / "gh.log"
    ).exists()


def test_init_keeps_what_is_there_and_folds_only_the_tests(project):
    project.write(".gitattributes", "*.bin binary")
    project.edit("stream", "Creates", "Makes")
    before = snapshot(project.spec)
    for _ in range(2):
        project("init", ".", "--workflows", "acme/handlegen@v1")
    project.commit()
    paths = ["a.bin", "out/src/event.c", "out/tests/fake/calls.c", "out/tests/families/event.c"]
    folded = project.git("check-attr", "linguist-generated", *paths).splitlines()
    assert [line.endswith(": set") for line in folded] == [False, False, True, True]
    assert (project.folder / ".gitattributes").read_text().count("binary\n") == 1
    assert snapshot(project.spec) == before
    assert "replaces nothing" in project("init", ".", "--workflows", "a/b@v2", status=2).stderr
    assert "OWNER/NAME@REVISION" in project("init", ".", "--workflows", "a/b", status=2).stderr


def test_workflows_of_a_subfolder_go_to_the_top_of_the_repository(project):
    project.commit()
    project("init", "lib/handles", "--lean", "--workflows", "acme/handlegen@v1")
    text = (project.folder / ".github/workflows/pull-request.yml").read_text()
    assert 'working-directory: "lib/handles"' in text
    assert {path.name for path in project.folder.glob("lib/handles/.*")} == {".gitattributes"}


def test_linked_gitattributes_is_left_alone(project):
    (project.folder / ".gitattributes").symlink_to(project.write("shared", "*.bin binary\n"))
    assert "is a link" in project("init", ".", "--workflows", "a/b@v1", status=2).stderr
    assert (project.folder / ".gitattributes").is_symlink()
    assert not (project.folder / ".github").exists()
