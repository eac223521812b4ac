"""The classes that this library's users catch. The layer's own derive from them."""

EXPLANATIONS = {101: "Devices are numbered from 0, and CUDA_VISIBLE_DEVICES can hide some."}


class CUDAError(Exception):
    """A CUDA call failed."""


class CUDAWarning(UserWarning):
    """A CUDA call failed where nothing could be raised."""


def explain(code: int, api: str) -> str | None:
    return EXPLANATIONS.get(code) if api == "driver" else None
