"""The examples of the README and the tutorial, as they are printed."""

import os
import re
import shutil
from pathlib import Path

import pytest

from project import BUILD, COMPILE, FAKE_DRIVER, HANDLEGEN, ROOT, cuda_include, dead_links, run

WITH_HANDLEGEN = f"{Path(HANDLEGEN).parent}:{os.environ['PATH']}"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def test_readme_shows_the_real_spec_and_output_and_its_caller_runs(project):
    _, (_, adoption), _, (_, declaration), (_, excerpt), (_, caller) = blocks("README.md")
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
            project.write(saved[language], text)
        else:
            assert set(text.splitlines()) <= set(output)
            lines_seen += len(text.splitlines())
    assert lines_seen > 0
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


@pytest.mark.parametrize(
    ("name", "printed"),
    [("growing_buffer", "The bytes at the seam are 1 and 2."), ("pipeline", "0 1 4 9 16 25 36 49")],
)
def test_example_in_c_prints_what_it_should(project, name, printed):
    source, program = ROOT / f"examples/{name}/{name}.c", project.folder / name
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{ROOT}/out/include", "-I", cuda_include()]
    run(
        "cc",
        *flags,
        source,
        BUILD / "libcuhandle.a",
        FAKE_DRIVER,
        "-ldl",
        "-pthread",
        "-o",
        program,
    )
    env = {"CUHANDLE_DRIVER": FAKE_DRIVER, "LD_LIBRARY_PATH": FAKE_DRIVER.parent}
    assert run(program, env=env).stdout == printed + "\n"
