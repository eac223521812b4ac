"""Runs the action as the two workflows do. Scripts stand in for sudo, micromamba and gh."""

import os
import re
import shutil
from pathlib import Path

import pytest

from project import COMPILE, DEPS, HANDLEGEN, ROOT, optional, replace, run, snapshot, toolkit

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


def steps_of(workflow, **context):
    """The action's scripts that a workflow's inputs choose, each with its folder and variables."""
    action = (ROOT / "action.yml").read_text()
    inputs = dict(re.findall(r"^  (\w+):\n.*\n    default: (.*)", action, re.M))
    inputs |= dict(re.findall(r'(job|folder): "?([\w./]+)', workflow))
    context = {f"inputs.{name}": value for name, value in inputs.items()} | context
    for _ in ("an input", "its default"):
        action = re.sub(r"\$\{\{ (\S+) \}\}", lambda found: context.get(found[1], ""), action)
    for step in re.split(r"^    - ", action, flags=re.M)[1:]:
        wanted = re.search(r"if: inputs.job == '(\w+)'", step)
        if "run:" in step and (not wanted or wanted[1] == inputs["job"]):
            folder = re.search(r"working-directory: (.*)", step)[1]
            env = dict(re.findall(r"^        ([A-Z_]+): (.*)", step, re.M))
            yield step.split("run: |")[1], folder, env


def run_steps(project, workflow, action=None, base="", **given):
    """Gives the job's temporary folder. Without a copy of the action, handlegen is not built."""
    text = (project.folder / ".github/workflows" / workflow).read_text()
    temporary = project.folder / "runner"
    shutil.rmtree(temporary, ignore_errors=True)
    for name, script in STAND_INS.items():
        project.write(f"runner/{name}", f"#!/bin/sh -e\n{script}\n").chmod(0o755)
    if not action:
        action = temporary / "action"
        project.write("runner/action/build.ninja", "build build/handlegen: phony\n")
        (action / "action").symlink_to(ROOT / "action")
        (action / "build").symlink_to(Path(HANDLEGEN).parent)
    env = given | {"RUNNER_TEMP": temporary, "REQUESTS": project.folder / "server/requests"}
    env |= {name: project.write(f"runner/{name}", "") for name in ("GITHUB_ENV", "GITHUB_PATH")}
    env |= {"GITHUB_STEP_SUMMARY": temporary / "summary.md", "GITHUB_ACTION_PATH": action}
    env["CC"] = COMPILE
    for script, folder, own in steps_of(text, **{"github.event.pull_request.base.sha": base}):
        folders = [*env["GITHUB_PATH"].read_text().split(), f"{temporary}/bin"]
        env |= dict(line.split("=", 1) for line in env["GITHUB_ENV"].read_text().splitlines())
        env["PATH"] = ":".join([*folders, os.environ["PATH"]])
        done = run("bash", "-e", "-c", script, cwd=project.folder / folder, env=env | own)
        (temporary / "log").write_text(done.stdout)
    return temporary


def start(project, source="acme/handlegen@v1"):
    project.keep_only("context")
    project("init", ".", "--workflows", source)
    project.write(".gitignore", "runner\nserver\n")


def test_pull_request_builds_the_actions_own_handlegen_and_reports(project):
    toolkit("13.2")
    action = project.folder / "server/action"
    for name in (
        "action",
        "gen",
        "catalogue",
        "libraries",
        "spec",
        "templates",
        "tools",
        "examples",
    ):
        shutil.copytree(ROOT / name, action / name)
    for name in ("build.ninja", "VERSION"):
        shutil.copy(ROOT / name, action)
    start(project)
    base = project.commit()
    project.edit("context", '"context_synchronize"', '"context_wait"')
    project("generate")
    job = run_steps(project, "pull-request.yml", action, base)
    assert "::error file=spec/context.lua,line=" in (job / "log").read_text()
    assert "1 breaking" in (job / "summary.md").read_text()
    assert "#define CUDA_VERSION 13020" in next(
        job.glob("cuda/targets/*/include/cuda.h")
    ).read_text(errors="replace")


def test_pull_request_that_adds_the_layer_passes_and_the_next_update_opens_none(project):
    toolkit("13.2")
    shutil.rmtree(project.spec)
    project.write(".gitignore", "runner\n")
    base = project.commit()
    project("init", "lib", "--lean", "--only", "get_primary_context", "--workflows", "a/b@v1")
    run(HANDLEGEN, "generate", cwd=project.folder / "lib")
    project.commit()
    job = run_steps(project, "pull-request.yml", base=base)
    assert "::notice file=lib/spec/layer.lua," in (job / "log").read_text()
    assert not (run_steps(project, "toolkit-update.yml") / "gh.log").exists()


def test_actionlint_holds_the_workflows_to_the_actions_inputs(project):
    actionlint = optional("linters/bin/actionlint")
    start(project)
    project.commit()
    shutil.copy(ROOT / "action.yml", project.folder)
    run(actionlint, cwd=project.folder)
    for path in project.folder.glob(".github/workflows/*"):
        replace(path, "acme/handlegen@v1", "./")
    run(actionlint, cwd=project.folder)
    replace(path, "folder:", "directory:")
    assert '"directory" is not defined' in run(actionlint, cwd=project.folder, status=1).stdout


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
            run_steps(project, "toolkit-update.yml", REFUSES="yes")
        project.git("checkout", "-q", before)
    job = run_steps(project, "toolkit-update.yml")
    assert "Update the handle layer to CUDA 13.2" in (job / "gh.log").read_text()
    report = (job / "report.md").read_text()
    assert "CUdevResource" in report and "The generated tests pass" in report
    assert ("Needs a decision" in report) == needs_decision
    changed = project.git("diff", "--name-only", before, "origin/toolkit-13.2")
    assert ("toolkit.lock.lua" in changed) != needs_decision
    project.git("checkout", "-q", before)
    assert not (run_steps(project, "toolkit-update.yml") / "gh.log").exists()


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
    assert 'folder: "lib/handles"' in text
    assert {path.name for path in project.folder.glob("lib/handles/.*")} == {".gitattributes"}


def test_linked_gitattributes_is_left_alone(project):
    (project.folder / ".gitattributes").symlink_to(project.write("shared", "*.bin binary\n"))
    assert "is a link" in project("init", ".", "--workflows", "a/b@v1", status=2).stderr
    assert (project.folder / ".gitattributes").is_symlink()
    assert not (project.folder / ".github").exists()
