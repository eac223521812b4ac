"""Building programs against the driver, and running them under `handlegen fake`."""

import json
from pathlib import Path

from project import BUILD, HANDLEGEN, cuda_include, run

HERE = Path(__file__).parent
LINKING = ["-I", cuda_include(), f"-L{BUILD}/fake", "-lcuda", "-ldl", "-pthread"]


def build(name, tmp_path_factory):
    program = tmp_path_factory.mktemp(name) / name
    run("cc", "-g", "-D_GNU_SOURCE", HERE / f"{name}.c", "-o", program, *LINKING)
    return program


def fake(*words, options=(), status=0, **more):
    return run(HANDLEGEN, "fake", *options, "--", *words, status=status, **more)


def findings(*words, options=()):
    done = fake(*words, options=["--format", "json", *options], status=66)
    return json.loads(done.stdout)["findings"]


def source_lines(part):
    """The text of each line of a finding's part that is in a test's own source."""
    own = [frame for frame in part["stack"] if Path(frame.get("file", "")).parent == HERE]
    return "\n".join(Path(each["file"]).read_text().split("\n")[each["line"] - 1] for each in own)
