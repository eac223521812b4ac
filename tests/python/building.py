"""Installing the package and compiling clients of it, outside the checkout."""

import os
import shutil
import sys
import sysconfig
import textwrap
from pathlib import Path

from project import COMPILE, FAKE_DRIVER, ROOT, cuda_include, run

QUICK = {"CC": COMPILE, "CXX": COMPILE, "COMPILER": "cc", "LDFLAGS": "-Wl,--no-as-needed -lstdc++"}
NO_COLLECTION = Path(__file__).parent / "no_collection"
PIP = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]


PRELUDE = """
import ctypes, gc, os, sys, threading, time, warnings, weakref
import pytest
import cuhandle, first
from cuhandle import CUDAError, CUDAWarning, StickyCUDAError

fake = ctypes.CDLL(os.environ["CUHANDLE_DRIVER"])
fake.fake_new.restype = ctypes.c_size_t
live = fake.fake_live_objects
warnings.simplefilter("error")

class Owner:
    pass
"""

EXIT_BEHIND_A_HOST_FUNCTION = """
import first, signal, threading, time
signal.alarm({seconds})
stream, allocation = first.Stream(), first.Allocation()
has_begun = threading.Event()

def never_finish():
    has_begun.set()
    while True:
        time.sleep(0.001)

first.leave_work_that_takes_the_gil(stream, never_finish)
has_begun.wait()
"""


def on_path(*folders):
    folders = filter(None, [*folders, os.environ.get("PYTHONPATH")])
    return {"PYTHONPATH": os.pathsep.join(map(str, folders))}


def runner(site):
    def python(code, prelude=PRELUDE, errors="", **env):
        """In a process of its own, which must exit 0 and write only `errors` to stderr."""
        env = {**on_path(site), "CUHANDLE_DRIVER": FAKE_DRIVER, **env}
        assert run(sys.executable, "-c", prelude + textwrap.dedent(code), env=env).stderr == errors

    return python


def copy_of_out(folder):
    ignored = shutil.ignore_patterns("build", "*.egg-info")
    return Path(shutil.copytree(ROOT / "out", folder / "out", ignore=ignored))


def pip(command, *arguments):
    run(sys.executable, "-m", "pip", command, *PIP, *arguments, env=QUICK | on_path(NO_COLLECTION))


def compile_module(source, site, *more, language="c++", package="cuhandle"):
    """With the package's headers and CUDA's, and no link flag but `more`."""
    env = on_path(site, NO_COLLECTION)
    generated = site / (source.stem + (".cpp" if language == "c++" else ".c"))
    options = ["-Xfreethreading_compatible=True", *(["--cplus"] if language == "c++" else [])]
    run(sys.executable, "-m", "cython", "-3", *options, source, "-o", generated, env=env)
    ours = run(sys.executable, "-c", f"import {package} as p; print(p.get_include())", env=env)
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
    env = {**QUICK, **on_path(site, NO_COLLECTION), "CUDA_HOME": Path(cuda_include()).parent}
    run(sys.executable, "setup.py", "build_ext", "--build-lib", site, cwd=folder, env=env)
