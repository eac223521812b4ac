"""Built on its own, to show that clients share one layer."""

from cuda.bindings.cydriver cimport CUstream
from libc.stdint cimport intptr_t

from cuhandle.handles cimport StreamHandle, as_intptr, create_stream_handle_ref, get_stream_context


cdef class Found:
    cdef StreamHandle handle

    def __init__(self, intptr_t raw):
        self.handle = create_stream_handle_ref(<CUstream>raw)

    @property
    def context(self):
        return as_intptr(get_stream_context(self.handle))
