# cython: freethreading_compatible=True

from cuda.bindings.cydriver cimport CU_STREAM_NON_BLOCKING, CUresult

from acme.gpu._handles.handles cimport (
    HANDLE_RETURN,
    ContextHandle,
    StreamHandle,
    as_intptr,
    create_stream_handle,
    get_primary_context,
    init,
)


cdef class Stream:
    """A non-blocking stream in a device's primary context."""

    cdef StreamHandle h

    def __cinit__(self, int device=0):
        cdef ContextHandle h_ctx
        cdef CUresult restore
        with nogil:
            HANDLE_RETURN(init())
            HANDLE_RETURN(get_primary_context(&h_ctx, device))
            HANDLE_RETURN(
                create_stream_handle(&self.h, h_ctx, CU_STREAM_NON_BLOCKING, 0, &restore), &restore
            )

    @property
    def handle(self):
        return as_intptr(self.h)

    def __eq__(self, other):
        return isinstance(other, Stream) and self.h == (<Stream>other).h

    def __hash__(self):
        return hash(self.h.identity())
