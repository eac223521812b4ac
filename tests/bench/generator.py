"""Times the generator beside the compiler, interleaved, and on a spec ten times the size."""

import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HANDLEGEN = str(ROOT / "build/handlegen")
ROUNDS = 41
RENAMED = "handle|transaction|callback|factory|wrap|ref|constant|accessor|status|procedure"


def enlarge(spec):
    """Nine more copies of every type and function, under new names."""
    families = {
        path: path.read_text()
        for path in spec.glob("*.lua")
        if path.stem not in ("layer", "errors", "toolkit.lock")
    }
    names = {
        name
        for text in families.values()
        for name in re.findall(rf'^(?:{RENAMED}) "(\w+)"', text, re.M)
    }
    # The runtime knows these types by name, so the copies go on using the originals.
    names -= {"ContextHandle", "GreenCtxHandle", "StreamHandle", "MRDeallocCallback"}
    pattern = re.compile(r"\b(" + "|".join(sorted(names)) + r")\b")
    for copy in range(2, 11):
        for path, text in families.items():
            blocks = [
                block
                for block in re.findall(r"^(?:local .*?$|\w+ \"\w+\" \{$.*?^\})", text, re.M | re.S)
                if block.startswith("local") or block.split('"')[1] in names
            ]
            renamed = pattern.sub(rf"\g<1>{copy}", "\n\n".join(blocks))
            path.with_stem(f"{path.stem}{copy}").write_text(renamed + "\n")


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
        enlarge(Path(shutil.copytree(ROOT / "spec", folder / "large")))
        commands = {
            "gcc -fsyntax-only": ["gcc", "-fsyntax-only", "-I", include, "empty.c"],
            "generate": [HANDLEGEN, "generate"],
            "update": [HANDLEGEN, "update"],
            "generate, ten times the spec": [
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
