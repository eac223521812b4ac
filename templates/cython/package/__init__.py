"""Counted handles over the CUDA driver, for Cython extensions."""

from pathlib import Path

from ._exceptions import CUDAError, CUDAWarning, StickyCUDAError

__all__ = ["CUDAError", "CUDAWarning", "StickyCUDAError", "get_include"]


def get_include() -> str:
    """The folder of the headers that a client compiles against."""
    return str(Path(__file__).parent / "include")
