# Most of this module is for Cython to cimport: see handles.pxd.
from ._exceptions import CUDAError as CUDAError
from ._exceptions import CUDAWarning as CUDAWarning
from ._exceptions import StickyCUDAError as StickyCUDAError

_Facts = tuple[str, str, int, int | None, bool, str | None]

def _track(stacks: bool) -> None: ...
def _live_rows() -> list[tuple[int, _Facts, list[int], str | None]]: ...
