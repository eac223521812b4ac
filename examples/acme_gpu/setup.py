"""Builds the library's own module, and the layer as its private subpackage."""

import runpy

from Cython.Build import cythonize
from setuptools import Extension, setup

layer = runpy.run_path("out/setup_helper.py")

stream = Extension(
    "acme.gpu._stream",
    ["src/acme/gpu/_stream.pyx"],
    include_dirs=layer["include_dirs"](),
    language="c++",
)

setup(
    packages=["acme.gpu", layer["PACKAGE"]],
    package_dir={"": "src", layer["PACKAGE"]: layer["PACKAGE_DIR"]},
    include_package_data=False,
    cmdclass={"build_py": layer["BuildWithHeaders"]},  # so that others can cimport the layer
    ext_modules=cythonize(
        [layer["extension"](), stream],
        include_path=[layer["CYTHON_PATH"]],
        build_dir="build",
        language_level=3,
    ),
)
