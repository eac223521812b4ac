# cython: freethreading_compatible=True
"""Streams, events and buffers, as a library would build them on cuhandle."""

cimport cython
from cuda.bindings cimport cydriver
from cpython.object cimport PyObject
from libc.stdint cimport intptr_t

from cuhandle.handles cimport (
    HANDLE_RETURN,
    ContextHandle,
    DevicePtrHandle,
    EventHandle,
    StreamHandle,
    as_cu,
    as_intptr,
    create_event_handle_for_stream,
    create_stream_handle,
    create_stream_handle_with_owner,
    deviceptr_alloc_async,
    get_primary_context,
    init,
)


@cython.final
cdef class Stream:
    """A non-blocking stream in a device's primary context."""

    cdef StreamHandle h
    cdef object __weakref__

    def __init__(self, int device=0, int priority=0):
        cdef ContextHandle h_ctx
        cdef cydriver.CUresult restore
        cdef unsigned int flags = cydriver.CU_STREAM_NON_BLOCKING
        with nogil:
            HANDLE_RETURN(init())
            HANDLE_RETURN(get_primary_context(&h_ctx, device))
            HANDLE_RETURN(create_stream_handle(&self.h, h_ctx, flags, priority, &restore), &restore)

    @staticmethod
    def wrap(intptr_t raw, owner):
        """Another library's stream. `owner` stays alive while anything here uses the stream.

        The collector cannot see that reference, so `owner` must not refer back to the result.
        """
        cdef Stream stream = Stream.__new__(Stream)
        HANDLE_RETURN(
            create_stream_handle_with_owner(&stream.h, <cydriver.CUstream>raw, <PyObject *>owner)
        )
        return stream

    @property
    def handle(self):
        return as_intptr(self.h)

    def __cuda_stream__(self):
        return 0, as_intptr(self.h)

    def synchronize(self):
        with nogil:
            HANDLE_RETURN(cydriver.cuStreamSynchronize(as_cu(self.h)))

    def close(self):
        self.h.reset()


@cython.final
cdef class Event:
    """An event in a stream's context."""

    cdef EventHandle h

    def __init__(self, Stream stream not None):
        with nogil:
            HANDLE_RETURN(
                create_event_handle_for_stream(
                    &self.h, as_cu(stream.h), cydriver.CU_EVENT_DISABLE_TIMING
                )
            )

    @property
    def handle(self):
        return as_intptr(self.h)

    def record(self, Stream stream not None):
        with nogil:
            HANDLE_RETURN(cydriver.cuEventRecord(as_cu(self.h), as_cu(stream.h)))

    def synchronize(self):
        with nogil:
            HANDLE_RETURN(cydriver.cuEventSynchronize(as_cu(self.h)))


@cython.final
cdef class Buffer:
    """Device memory that is allocated and freed in a stream's order, and keeps that stream."""

    cdef DevicePtrHandle h
    cdef readonly size_t size

    def __init__(self, size_t size, Stream stream not None):
        self.size = size
        with nogil:
            HANDLE_RETURN(deviceptr_alloc_async(&self.h, size, stream.h))

    @property
    def pointer(self):
        return as_intptr(self.h)

    @property
    def __cuda_array_interface__(self):
        return {
            "version": 3,
            "shape": (self.size,),
            "typestr": "|u1",
            "data": (self.pointer, False),
        }

    def close(self):
        self.h.reset()
