"""The examples of the README and the tutorial, as they are printed."""

import os
import re
import shutil
from pathlib import Path

from project import BUILD, FAKE_DRIVER, HANDLEGEN, ROOT, cuda_include, run


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)


def test_readme_shows_the_real_spec_and_output_and_its_caller_runs(project):
    _, (_, declaration), (_, excerpt), (_, caller) = blocks("README.md")
    assert declaration in (ROOT / "spec/array.lua").read_text()
    assert excerpt in (ROOT / "out/src/array.c").read_text()
    flags = ["-Wall", "-Wextra", "-Werror", f"-I{ROOT}/out/include", "-I", cuda_include()]
    program = project.folder / "caller"
    run("cc", *flags, project.write("caller.c", caller), f"-L{BUILD}", "-lcuhandle", "-o", program)
    env = {"LD_LIBRARY_PATH": BUILD, "CUHANDLE_DRIVER": FAKE_DRIVER}
    assert run(program, env=env).stdout.startswith("CUDA_SUCCESS: stream 0x")


def test_tutorial(project):
    shutil.rmtree(project.spec)
    env = {"PATH": f"{Path(HANDLEGEN).parent}:{os.environ['PATH']}"}
    for role in ("AUTHOR", "COMMITTER"):
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.invalid"}
    output, lines_seen = [], 0
    for language, text in blocks("docs/tutorial.md"):
        if language == "sh":
            output = run("sh", "-e", "-c", text, cwd=project.folder, env=env).stdout.splitlines()
        elif language == "lua":
            project.write("spec/module.lua", text)
        else:
            assert set(text.splitlines()) <= set(output)
            lines_seen += len(text.splitlines())
    assert lines_seen > 0
    assert "out/build" not in project.git("status", "--porcelain")


def test_every_link_leads_to_a_file():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target in re.findall(r"\]\(([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
