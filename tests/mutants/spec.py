"""Puts one mistake at a time into the shipped spec, and prints what becomes of each."""

import os
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# Each destroy, with another that takes the same type.
WRONG_DESTROYS = {
    r"cuMemFreeAsync\(raw, \w+\)": ["cuMemFree(raw)", "cuMemFreeHost(pointer(raw))"],
    r"cuMemFreeHost\(pointer\(raw\)\)": ["cuMemFree(raw)", "cuMemHostUnregister(pointer(raw))"],
    r"cuMemFree\(\*ptr\)": ["cuIpcCloseMemHandle(*ptr)"],
    r"cuTexObjectDestroy\(raw\)": ["cuSurfObjectDestroy(raw)"],
    r"cuSurfObjectDestroy\(raw\)": ["cuTexObjectDestroy(raw)"],
}
SIZES = r"(?:size|offset|alignment|width|height|memory_offset)\w*"


def mutants(text):
    """Yields the kind of mistake, where it is, and what replaces that."""
    for kind in ("keeps", "context", "release_context"):
        for match in re.finditer(rf"^  {kind} = .*,\n", text, re.M):
            yield f"drop {kind}", match, ""
    for right, wrongs in WRONG_DESTROYS.items():
        for match in re.finditer(right, text):
            for wrong in wrongs:
                yield "change a destroy", match, wrong
    for match in re.finditer(r'  create = "cu(Mem|Ipc)\w+\(out,.*\n(?!  release)', text):
        yield "change a destroy", match, match[0] + 'release = "cuMemFreeHost(pointer(raw))",'
    for match in re.finditer(rf"(?<=[ (])({SIZES}), ({SIZES})(?=[,)])", text):
        yield "swap two sizes", match, f"{match[2]}, {match[1]}"


def c_code(folder):
    return {path: path.read_text() for path in (folder / "out/src").rglob("*.[ch]")}


def outcome(folder, original):
    def passes(*command):
        env = {**os.environ, "CC": str(folder / "cc")}
        return subprocess.run(command, cwd=folder, env=env, capture_output=True).returncode == 0

    if not passes(ROOT / "build/handlegen", "generate"):
        return "refused"
    if c_code(folder) == original:
        return "the same C"
    return "survives" if passes("ninja", "-C", "out", "test") else "fails a test"


def main():
    totals = Counter()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "spec", folder / "spec")
        (folder / "cc").write_text('#!/bin/sh\nexec cc "$@" -O0 -g0\n')
        (folder / "cc").chmod(0o755)
        assert outcome(folder, None) == "survives", "the spec must pass as it is"
        original = c_code(folder)
        for path in sorted((folder / "spec").glob("*.lua")):
            text = path.read_text()
            for kind, match, replacement in mutants(text):
                path.write_text(text[: match.start()] + replacement + text[match.end() :])
                totals[result := outcome(folder, original)] += 1
                if result == "survives":
                    line = text.count("\n", 0, match.start()) + 1
                    print(f"spec/{path.name}:{line}: {kind}: {match[0].strip()}", flush=True)
            path.write_text(text)
    print(f"{totals.total()} mutants:", ", ".join(f"{n} {what}" for what, n in totals.items()))


if __name__ == "__main__":
    main()
