"""A small GPU library."""

from ._handles import StickyCUDAError
from ._stream import Stream
from .errors import CUDAError, CUDAWarning

__all__ = ["CUDAError", "CUDAWarning", "StickyCUDAError", "Stream"]
