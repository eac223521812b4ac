"""Installing the package and compiling clients of it, outside the checkout."""

import shutil
import sys
import sysconfig
from pathlib import Path

from project import ROOT, cuda_include, run

# Unoptimised, since these builds are most of the test run.
QUICK = {"CFLAGS": "-O0 -g0", "CXXFLAGS": "-O0 -g0"}
PIP = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]


def copy_of_out(folder):
    ignored = shutil.ignore_patterns("build", "*.egg-info")
    return Path(shutil.copytree(ROOT / "out", folder / "out", ignore=ignored))


def pip(command, *arguments):
    run(sys.executable, "-m", "pip", command, *PIP, *arguments, env=QUICK)


def compile_module(source, site, *more, language="c++"):
    """With the package's headers and CUDA's, and no link flag but `more`."""
    env = {"PYTHONPATH": site}
    generated = site / (source.stem + (".cpp" if language == "c++" else ".c"))
    options = ["--cplus"] if language == "c++" else []
    run(sys.executable, "-m", "cython", "-3", *options, source, "-o", generated, env=env)
    ours = run(sys.executable, "-c", "import cuhandle; print(cuhandle.get_include())", env=env)
    headers = [ours.stdout.strip(), cuda_include(), sysconfig.get_path("include")]
    compiler = "c++" if language == "c++" else "cc"
    includes = [f"-I{path}" for path in headers]
    run(
        compiler,
        "-shared",
        "-fPIC",
        *includes,
        generated,
        *more,
        "-o",
        generated.with_suffix(".so"),
    )


def build_example(site):
    folder = shutil.copytree(ROOT / "examples/client", site.parent / "client")
    env = {**QUICK, "PYTHONPATH": site, "CUDA_HOME": Path(cuda_include()).parent}
    run(sys.executable, "setup.py", "build_ext", "--build-lib", site, cwd=folder, env=env)
