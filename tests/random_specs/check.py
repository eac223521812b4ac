"""Checks that whatever generate accepts works: check.py FIRST_SEED COUNT [--cython].

Each seed's family is added to a small layer. Many go into one build, which is far quicker.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from invent import BASE, ROOT, invent

HANDLEGEN = ROOT / "build/handlegen"
BATCH = 100


def run(folder, *command, **env):
    return subprocess.run(
        command,
        cwd=folder,
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )


def keep_the_accepted(folder, seeds):
    """A refusal must name the file that caused it, or else it counts as a failure."""
    accepted = {seed: folder / f"spec/r{seed}.lua" for seed in seeds}
    for seed, path in accepted.items():
        path.write_text(invent(seed))
    while (done := run(folder, HANDLEGEN, "generate")).returncode != 0:
        refused = set(re.findall(r"^spec/r(\d+)\.lua:\d+: error", done.stdout, re.M))
        if done.returncode != 2 or not refused:
            sys.exit(done.stdout)
        for seed in refused:
            accepted.pop(int(seed)).unlink()
    return len(accepted)


def failures_of(folder, with_cython):
    compiler = folder / "cc"
    compiler.write_text('#!/bin/sh\nexec cc "$@" -O0 -g0 -Werror\n')
    compiler.chmod(0o755)
    steps = [run(folder, "ninja", "--quiet", "-k0", "-C", "out", "test", CC=str(compiler))]
    if with_cython:
        options = ["--no-build-isolation", "--no-deps", "--no-index", "--target", "site"]
        flags = {"CFLAGS": "-O0 -g0 -Werror", "CXXFLAGS": "-O0 -g0 -Werror"}
        steps.append(
            run(folder, sys.executable, "-m", "pip", "install", *options, "./out", **flags)
        )
    return [step.stdout for step in steps if step.returncode != 0]


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    accepted, failures = 0, []
    for start in range(first, first + count, BATCH):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            run(folder, HANDLEGEN, "init", ".", "--only", BASE).check_returncode()
            accepted += keep_the_accepted(folder, range(start, min(start + BATCH, first + count)))
            failures += failures_of(folder, "--cython" in sys.argv)
    print(*failures, f"{accepted} of {count} accepted; {len(failures)} builds failed", sep="\n")
    return 1 if failures or accepted <= count / 2 else 0


if __name__ == "__main__":
    sys.exit(main())
