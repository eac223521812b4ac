"""A user's repository in a temporary folder, and the optional parts that tests can ask for."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
DEPS = ROOT / ".deps"
RELEASED = ROOT / "tests/fixtures/release-0.1.0"
HANDLEGEN = os.environ.get("HANDLEGEN", str(BUILD / "handlegen"))
FAKE_DRIVER = BUILD / "tests/libcuhandle_fake.so"
COMPILE = ROOT / "tests/compile"
TALLY = re.search(r"```lua\n(.*?)```", (ROOT / "docs/spec/wrapping.md").read_text(), re.S)[1]
LIBRARIES = ["cublas", "cublaslt", "cudnn", "cufft", "curand", "cusolver", "cusparse", "nccl"]


def run(*command, cwd=None, env=None, status=0, **options):
    done = subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=600,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout[-4000:] + done.stderr[-4000:]
    return done


def without_leaks(*command, errors="", env=None, **options):
    """Gives the output of a program in which neither the fake nor tracking finds anything."""
    env = {"CUHANDLE_TRACK": 1, **(env or {})}
    done = run(HANDLEGEN, "fake", "--leaks", "--", *command, env=env, **options)
    assert done.stderr == errors, done.stderr
    return done.stdout


def optional(path, job="test"):
    if not (DEPS / path).exists():
        pytest.skip(f"no .deps/{path}: './bootstrap {job}' fetches it")
    return DEPS / path


def toolkit(version):
    return optional(f"toolkit-{version}")


def real_driver():
    return optional("driver/cuda-compat/libcuda.so.1")


def need_gpu():
    if run(BUILD / "gpu-tests/test_on_gpu", "captured_kernel_*", status=None).returncode == 77:
        pytest.skip("no GPU")


def cuda_include():
    return run("sh", ROOT / "out/tools/find-cuda.sh").stdout.strip()


def snapshot(folder):
    return {
        str(path.relative_to(folder)): path.read_bytes()
        for path in sorted(Path(folder).rglob("*"))
        if path.is_file() and "build" not in path.relative_to(folder).parts
    }


def dead_links(pages):
    return [
        f"{page.name}: {target}"
        for page in pages
        for target in re.findall(r"\]\(([^)#]+)", page.read_text())
        if not (page.parent / target).exists()
    ]


def replace(path, old, new):
    text = Path(path).read_text(errors="surrogateescape")
    assert old in text, f"{path} lacks {old!r}"
    Path(path).write_text(text.replace(old, new, 1), errors="surrogateescape")


def line_of(path, words):
    text = Path(path).read_text(errors="replace")
    return text[: text.index(words)].count("\n") + 1


def keep_only(spec, *families):
    for path in spec.iterdir():
        if path.stem not in (*families, "layer", "errors", "toolkit.lock"):
            path.unlink()


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.spec = Path(shutil.copytree(ROOT / "spec", folder / "spec"))
        self.out = folder / "out"

    def __call__(self, *arguments, **options):
        return run(HANDLEGEN, *arguments, cwd=self.folder, **options)

    def write(self, name, contents):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return path

    def edit(self, family, old, new):
        replace(self.spec / f"{family}.lua", old, new)

    def set_layer(self, keys):
        self.edit("layer", "format = 3,", f"format = 3, {keys}")

    def keep_only(self, *families):
        keep_only(self.spec, *families)

    def add_9700_factories(self, settings):
        """The last of them is make_96_100."""
        for number in range(97):
            loop = f'for i = 1, 100 do factory("make_{number}_" .. i) {settings} end'
            self.write(f"spec/zz{number}.lua", loop)

    def start_anew(self, *options):
        shutil.rmtree(self.spec)
        self("init", ".", *options)

    def copy_headers(self, version, name="tool kit"):
        """A toolkit that a test may alter. Gives its include folder."""
        include = self.folder / name / "include"
        include.mkdir(parents=True)
        for header in ("cuda.h", "cudaTypedefs.h", "driver_types.h"):
            shutil.copy(next(toolkit(version).glob(f"targets/*/include/{header}")), include)
        return include

    def ninja(self, *targets, compiler="cc", **options):
        """Builds out/ on its own, unoptimised and with warnings as errors."""
        env = {"CC": COMPILE, "COMPILER": f"{compiler} -Werror", **options.pop("env", {})}
        return run("ninja", "-C", self.out, *targets, env=env, **options)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        return run("git", *identity, *arguments, cwd=self.folder).stdout.strip()

    def commit(self):
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-qm", "state")
        return self.git("rev-parse", "HEAD")
