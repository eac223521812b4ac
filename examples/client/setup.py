"""Build with: python setup.py build_ext --inplace"""

import os
from pathlib import Path

import cuhandle
from Cython.Build import cythonize
from setuptools import Extension, setup

cuda = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))
cuda_headers = [str(path) for path in (cuda / "include", *cuda.glob("targets/*/include"))]

client = Extension(
    "client",
    ["client.pyx"],
    include_dirs=[cuhandle.get_include(), *cuda_headers],
    language="c++",
)

setup(name="client", ext_modules=cythonize([client], language_level=3))
