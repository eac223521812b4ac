"""Counted handles over the CUDA driver, for Cython extensions."""

from pathlib import Path

# The compiled module is set up once in a process, so its classes are the same on a second import.
from .handles import CUDAError, CUDAWarning, StickyCUDAError
from .tracking import LiveHandle, live_handles, live_handles_graph, track_handles

__all__ = [
    "CUDAError",
    "CUDAWarning",
    "LiveHandle",
    "StickyCUDAError",
    "get_include",
    "live_handles",
    "live_handles_graph",
    "track_handles",
]


def get_include() -> str:
    """The folder of the headers that a client compiles against."""
    package = Path(__file__).parent
    # An editable install leaves the package in python/, beside the generated include/.
    in_place = package.parents[__name__.count(".")].parent / "include"
    return str(package / "include" if (package / "include").is_dir() else in_place)
