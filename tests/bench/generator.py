"""Times the generator beside the compiler, interleaved, and on the largest spec allowed."""

import os
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HANDLEGEN = str(ROOT / "build/handlegen")
RELEASED = ROOT / "tests/fixtures/release-0.1.0/spec"
ROUNDS = 5


def enlarge(spec):
    """Adds factories until the spec is just within the limit of 10,000 declarations."""
    for number in range(97):
        (spec / f"more{number}.lua").write_text(
            f"""for i = 1, 100 do factory("make_{number}_" .. i) {{
              doc = "Makes.", returns = "EventHandle", params = {{ "ContextHandle h_ctx" }},
              context = "h_ctx", create = "cuEventCreate(out, 0)", release = "cuEventDestroy(raw)",
            }} end"""
        )


def measure(command, folder):
    """Milliseconds and MiB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    taken = time.perf_counter() - start
    process.returncode = status
    assert status == 0, command
    return taken * 1000, usage.ru_maxrss / 1024


def main():
    include = subprocess.check_output(["sh", ROOT / "out/tools/find-cuda.sh"], text=True).strip()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "empty.c").write_text("#include <cuda.h>\n")
        shutil.copytree(ROOT / "spec", folder / "spec")
        enlarge(Path(shutil.copytree(RELEASED, folder / "large")))
        commands = {
            "gcc -fsyntax-only": ["gcc", "-fsyntax-only", "-I", include, "empty.c"],
            "generate": [HANDLEGEN, "generate"],
            "generate, the spec of 0.1.0": [HANDLEGEN, "generate", "--spec", RELEASED, "--out=old"],
            "update": [HANDLEGEN, "update"],
            "generate, 9,700 more factories": [
                HANDLEGEN,
                "generate",
                "--spec=large",
                "--out=large-out",
            ],
        }
        samples = {title: [] for title in commands}
        for _ in range(ROUNDS):
            for title, command in commands.items():
                samples[title].append(measure(command, folder))
    compiler = statistics.median(taken for taken, _ in samples["gcc -fsyntax-only"])
    print("\n| | Milliseconds (quartiles) | / gcc | MiB |\n|---|---|---|---|")
    for title, runs in samples.items():
        low, median, high = statistics.quantiles([taken for taken, _ in runs], n=4)
        memory = max(size for _, size in runs)
        print(
            f"| {title} | {median:.1f} ({low:.1f}-{high:.1f}) | {median / compiler:.2f} | {memory:.0f} |"
        )


if __name__ == "__main__":
    main()
