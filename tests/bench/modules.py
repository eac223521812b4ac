"""Builds the benchmark's Cython modules where it runs, since they depend on that Python."""

import importlib
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent.resolve()
WORK = HERE / f"python-{sys.version_info.major}.{sys.version_info.minor}"

SETUP = """
from Cython.Build import cythonize
from setuptools import Extension, setup
module = Extension({name!r}, [{source!r}], include_dirs={headers!r}, language="c++")
setup(ext_modules=cythonize([module], include_path={search!r}, build_dir="c", language_level=3))
"""


def python(*arguments):
    environment = {**os.environ, "PYTHONPATH": str(WORK)}
    done = subprocess.run(
        [sys.executable, *arguments], cwd=WORK, env=environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        sys.exit(done.stdout + done.stderr)


def build(name, headers, search):
    cuda = subprocess.check_output(["sh", HERE / "out/tools/find-cuda.sh"], text=True).strip()
    script = SETUP.format(
        name=name,
        source=str(HERE / f"{name}.pyx"),
        headers=[*map(str, headers), cuda],
        search=[*map(str, search)],
    )
    python("-c", script, "build_ext", "--inplace")
    return importlib.import_module(name)


def this_layer():
    if not (importlib.util.find_spec("Cython") and importlib.util.find_spec("cuda")):
        return None
    WORK.mkdir(exist_ok=True)
    sys.path.insert(0, str(WORK))
    options = ["--no-build-isolation", "--no-deps", "--no-index", "--upgrade"]
    python("-m", "pip", "install", *options, "--target", str(WORK), str(HERE / "out"))
    return build("cython_loops", [WORK / "cuhandle/include"], [WORK])


def cuda_core():
    if not (WORK.exists() and importlib.util.find_spec("cuda.core")):
        return None
    importlib.import_module("cuda.core")
    folder = Path(importlib.import_module("cuda.core._resource_handles").__file__).parent
    # The wheel keeps its files under cuda/core/cu13, and cimport wants them under cuda/core.
    link = WORK / "search/cuda/core"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(folder)
    return build("core_loops", [folder, folder / "_cpp", folder / "_include"], [WORK / "search"])
