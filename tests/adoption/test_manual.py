"""The examples of the README and the tutorial, as they are printed."""

import os
import re
import shutil
from pathlib import Path

import pytest

from project import (
    BUILD,
    COMPILE,
    FAKE_DRIVER,
    HANDLEGEN,
    ROOT,
    cuda_include,
    dead_links,
    run,
    toolkit,
    without_leaks,
)

WITH_HANDLEGEN = f"{Path(HANDLEGEN).parent}:{os.environ['PATH']}"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def test_readme_shows_the_real_spec_and_output_and_its_caller_runs(project):
    _, (_, adoption), _, _, (_, declaration), (_, excerpt), (_, caller) = blocks("README.md")
    assert declaration in (ROOT / "spec/device_memory.lua").read_text()
    assert excerpt in (ROOT / "out/src/device_memory.c").read_text()
    shutil.rmtree(project.spec)
    run("sh", "-e", "-c", adoption, cwd=project.folder, env={"PATH": WITH_HANDLEGEN})
    flags = ["-Wall", "-Wextra", "-Werror", "-Iout/include", "-I", cuda_include()]
    run("cc", *flags, project.write("caller.c", caller), "out/src/cuhandle.c", cwd=project.folder)
    printed = run(project.folder / "a.out", env={"CUHANDLE_DRIVER": FAKE_DRIVER}).stdout
    assert printed.startswith("CUDA_SUCCESS: stream 0x")


@pytest.mark.parametrize(
    ("page", "saved"),
    [
        ("tutorial.md", {"lua": "spec/module.lua"}),
        ("wrapping.md", {"lua": "spec/tally.lua", "c": "main.c"}),
    ],
)
def test_tutorial(project, page, saved):
    shutil.rmtree(project.spec)
    env = {"PATH": WITH_HANDLEGEN, "CC": COMPILE}
    env["EXAMPLES"] = ROOT / "examples"
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    output, lines_seen = [], 0
    for language, text in blocks(f"docs/spec/{page}"):
        if language == "sh":
            output = run("sh", "-e", "-c", text, cwd=project.folder, env=env).stdout.splitlines()
        elif language in saved:
            # A later block of the same language is only an excerpt.
            if not (project.folder / saved[language]).exists():
                project.write(saved[language], text)
        else:
            assert set(text.splitlines()) <= set(output)
            lines_seen += len(text.splitlines())
    assert lines_seen > 0
    if "c" in saved:
        project.set_layer('with = { "tracking" },')
        project("generate")
        build = next(text for _, text in blocks(f"docs/spec/{page}") if text.startswith("cc -I"))
        run("sh", "-c", build.split("\n")[0], cwd=project.folder)
        idle = "handlegen fake: no process loaded the fake driver, so nothing was checked\n"
        without_leaks("./a.out", errors=idle, cwd=project.folder, env={"LD_LIBRARY_PATH": "."})
    project.git("init", "-q")
    assert "out/build" not in project.git("status", "--porcelain", "--untracked-files=all")


def test_every_link_leads_to_a_file():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md"), *ROOT.glob("out/docs/*.md")]
    assert dead_links(pages) == []


def test_every_key_has_an_example():
    entries = re.split(r"^###? `?", (ROOT / "out/docs/vocabulary.md").read_text(), flags=re.M)
    keys = [entry for entry in entries[1:] if not entry.startswith(("The keys", "Roles"))]
    assert len(keys) > 80
    for entry in keys:
        name = re.match(r"\w+", entry)[0]
        assert re.search(rf"```lua\n{name}\b", entry), name


def test_example_of_the_fake_driver_passes_as_c_and_as_cpp(project):
    (_, source), _ = blocks("docs/calling/fake-driver.md")
    folders = [ROOT / "out/include", ROOT / "out/tests/fake", cuda_include()]
    flags = ["-Wall", "-Wextra", "-Werror", *(f"-I{folder}" for folder in folders)]
    libraries = [BUILD / "libcuhandle.a", FAKE_DRIVER, "-ldl", "-pthread"]
    for compiler, name in (("cc", "mine.c"), ("c++", "mine.cpp")):
        run(
            compiler, *flags, project.write(name, source), *libraries, "-o", project.folder / "mine"
        )
        run(project.folder / "mine", env={"LD_LIBRARY_PATH": FAKE_DRIVER.parent})


def test_commands_of_the_readmes_review_and_of_the_lean_page_run(project):
    shutil.rmtree(project.spec)
    env = {"PATH": WITH_HANDLEGEN, "CUDA_HOME": toolkit("13.2")}
    (_, start), (_, layer) = blocks("docs/spec/lean.md")
    run("sh", "-e", "-c", start, cwd=project.folder, env=env)
    project.commit()
    review = run("sh", "-e", "-c", blocks("README.md")[2][1], cwd=project.folder, env=env)
    assert review.stdout.endswith("no change\n")
    project.write("spec/layer.lua", layer)
    project("generate")
    assert (project.out / "include/cuhandle.hpp").exists()


@pytest.mark.other_build
def test_commands_of_the_other_pages_run(project):
    """Each must end with the status that its page tells of."""
    project.start_anew("--only", "context,device_memory,stream,virtual_memory")
    project("generate")
    project.write("mine.c", blocks("docs/calling/fake-driver.md")[0][1])
    shutil.copy(ROOT / "examples/missing_wait/missing_wait.c", project.folder)
    project.write("server", "#!/bin/sh\n").chmod(0o755)
    home = project.folder / "cuda"
    (home / "lib64").mkdir(parents=True)
    (home / "include").symlink_to(cuda_include())
    (home / "lib64/stubs").symlink_to(BUILD / "fake")
    env = {"PATH": WITH_HANDLEGEN, "CC": COMPILE, "CUDA_HOME": home}
    statuses = {"handlegen fake -- ./missing_wait": 66}
    pages = ["calling/fake-driver", "calling/without-a-gpu", "spec/updating", "spec/device-tests"]
    scripts = [text for page in pages for kind, text in blocks(f"docs/{page}.md") if kind == "sh"]
    for line in "".join(scripts).replace("\\\n", "").splitlines():
        on_fake = {"CUHANDLE_DRIVER": project.out / "build/tests/libcuhandle_fake.so"}
        own = env | (on_fake if "device-tests/run" in line else {})
        run("sh", "-c", line, cwd=project.folder, env=own, status=statuses.get(line, 0))
