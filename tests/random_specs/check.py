"""Checks that whatever generate accepts works: check.py FIRST_SEED COUNT [--cython].

Each seed's family is added to a small layer. Many go into one build, which is far quicker.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from from_catalogue import BASE, ROOT
from invent import invent_family, invent_layer

HANDLEGEN = ROOT / "build/handlegen"
BATCH = 63

# What the seeds of CI do not reach. A new word or key must be invented, or else be added here.
UNUSED_IN_CI = """
    accept any_caller cached cython_module draws_on ends_with_context error_base error_class
    explain_error fails_if_negative first_file_needs header_macro null_result status_field
    status_parameter waits_for_graphs gives_on_failure in_context is_attachment is_memory is_often_left
    is_tied_to_thread layout lent_by
    loses_memory may_call needs_devices needs_hardware never_zero notice now omit outlasts_frees
    package prefix pushes_context python_cleanup raw_can_die reusable_with sticky_base_exception
    survives_fork warning_base with without
"""
SEEDS_OF_CI = (0, 60)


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
    invent_layer(folder, seeds[0])
    accepted = {seed: invent_family(folder, seed) for seed in seeds}
    while (done := run(folder, HANDLEGEN, "generate", "--templates=mine")).returncode != 0:
        refused = set(re.findall(r"^spec/r(\d+)\.lua:\d+: error", done.stdout, re.M))
        if done.returncode != 2 or not refused:
            sys.exit(done.stdout)
        for seed in refused:
            for path in accepted.pop(int(seed)):
                path.unlink()
    return len(accepted)


def unused_vocabulary(specs):
    """The words and keys that the reference lists, and that no accepted spec had."""
    reference = (ROOT / "out/docs/vocabulary.md").read_text()
    words = {w for w in re.findall(r"^## (\w+)$", reference, re.M) if w.islower()}
    keys = set(re.findall(r"^### `(\w+)`", reference, re.M))
    return sorted((words | keys) - set(re.findall(r'(\w+) [="{]', specs)))


def use_newer_toolkit(folder):
    """Makes a toolkit whose cuda.h also has the invented driver functions."""
    real = Path(run(folder, "sh", "out/tools/find-cuda.sh").stdout.strip())
    include = folder / "toolkit/include"
    include.mkdir(parents=True)
    for header in real.iterdir():
        if header.name != "cuda.h":
            (include / header.name).symlink_to(header)
    newer = (folder / "newer.h").read_text() if (folder / "newer.h").exists() else ""
    (include / "cuda.h").write_bytes((real / "cuda.h").read_bytes() + newer.encode())
    return {"CUDA_HOME": str(include.parent)}


def use_newer_bindings(folder):
    """Makes declarations of cuda.bindings that also have the invented types."""
    real = next(p for entry in sys.path for p in Path(entry).glob("cuda/bindings/cydriver.pxd"))
    header = (folder / "toolkit/include/cuda.h").read_text(errors="replace")
    types = re.findall(r"struct (CUr\d+)_st", header)
    newer = "".join(f'cdef extern from "cuda.h":\n    ctypedef void *{name}\n' for name in types)
    path = folder / "bindings/cuda/bindings/cydriver.pxd"
    path.parent.mkdir(parents=True, exist_ok=True)
    for package in path.parents[:2]:
        (package / "__init__.pxd").touch()
    path.write_text(real.read_text() + "\n" + newer)
    return {"PYTHONPATH": str(folder / "bindings")}


def failures_of(folder, with_cython):
    toolkit = use_newer_toolkit(folder)
    compiler = {"CC": str(ROOT / "tests/compile"), "COMPILER": "cc -Werror"}
    steps = [run(folder, "ninja", "--quiet", "-k0", "-C", "out", "test", **compiler, **toolkit)]
    if with_cython:
        options = ["--no-build-isolation", "--no-deps", "--no-index", "--target", "site"]
        flags = (
            toolkit
            | use_newer_bindings(folder)
            | {"CFLAGS": "-O0 -g0 -Werror", "CXXFLAGS": "-O0 -g0 -Werror"}
        )
        steps.append(
            run(folder, sys.executable, "-m", "pip", "install", *options, "./out", **flags)
        )
    return [step.stdout for step in steps if step.returncode != 0]


def main():
    first, count = int(sys.argv[1]), int(sys.argv[2])
    accepted, failures, specs = 0, [], ""
    for start in range(first, first + count, BATCH):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            run(folder, HANDLEGEN, "init", ".", "--only", BASE).check_returncode()
            accepted += keep_the_accepted(folder, range(start, min(start + BATCH, first + count)))
            specs += "".join(path.read_text() for path in folder.glob("spec/*.lua"))
            failures += failures_of(folder, "--cython" in sys.argv)
    print(
        *(failure[:6000] for failure in failures),
        f"{accepted} of {count} accepted; {len(failures)} builds failed",
        sep="\n",
    )
    unused = unused_vocabulary(specs)
    print("Never used:", ", ".join(unused) or "nothing")
    wrong = set(UNUSED_IN_CI.split()).symmetric_difference(unused)
    is_list_wrong = (first, count) == SEEDS_OF_CI and wrong
    if is_list_wrong:
        print("UNUSED_IN_CI is wrong about:", *sorted(wrong))
    return 1 if failures or is_list_wrong or accepted <= count / 2 else 0


if __name__ == "__main__":
    sys.exit(main())
