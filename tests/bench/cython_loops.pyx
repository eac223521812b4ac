"""The loops that run.py times: this layer, from Cython. Only the last two hold the GIL."""

from cpython.object cimport PyObject
from cuda.bindings.cydriver cimport CU_EVENT_DISABLE_TIMING, CU_STREAM_NON_BLOCKING, CUdeviceptr, CUevent
from libc.stdint cimport uintptr_t
from libcpp.vector cimport vector

from cuhandle.handles cimport (
    HANDLE_RETURN,
    ContextHandle,
    DevicePtrHandle,
    EventHandle,
    StreamHandle,
    acquire_event_handle,
    as_cu,
    create_event_handle,
    create_event_handle_ref,
    create_stream_handle,
    cuh_StreamHandle,
    deviceptr_alloc_async,
    deviceptr_create_ref,
    deviceptr_create_with_mr,
    deviceptr_create_with_owner,
    get_current_context,
    get_legacy_stream,
    get_primary_context,
    register_mr_dealloc_callback,
    set_deallocation_stream,
)

cdef StreamHandle kept_stream
cdef EventHandle kept_event
cdef vector[EventHandle] crowd


cdef ContextHandle primary_context() except *:
    cdef ContextHandle context
    HANDLE_RETURN(get_primary_context(&context, 0))
    return context


def set_up():
    global kept_stream, kept_event
    cdef ContextHandle context = primary_context()
    HANDLE_RETURN(create_stream_handle(&kept_stream, context, CU_STREAM_NON_BLOCKING, 0))
    HANDLE_RETURN(create_event_handle(&kept_event, context, CU_EVENT_DISABLE_TIMING, False, False, False, 0))
    assert as_cu(kept_stream) != NULL and as_cu(kept_event) != NULL


def keep_alive(long count):
    cdef ContextHandle context = primary_context()
    cdef long i
    crowd.clear()
    crowd.resize(count)
    for i in range(count):
        HANDLE_RETURN(create_event_handle(&crowd[i], context, CU_EVENT_DISABLE_TIMING, False, False, False, 0))


def event(long count):
    cdef ContextHandle context = primary_context()
    cdef EventHandle made
    cdef long i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(create_event_handle(&made, context, CU_EVENT_DISABLE_TIMING, False, False, False, 0))
            made.reset()


def reuse(long count):
    cdef ContextHandle context = primary_context()
    cdef EventHandle made
    cdef long i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(acquire_event_handle(&made, context))
            made.reset()


def stream(long count):
    cdef ContextHandle context = primary_context()
    cdef StreamHandle made
    cdef long i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(create_stream_handle(&made, context, CU_STREAM_NON_BLOCKING, 0))
            made.reset()


def allocation(long count):
    cdef DevicePtrHandle made
    cdef long i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(deviceptr_alloc_async(&made, 1024, kept_stream))
            made.reset()


def plain_ref(long count):
    cdef DevicePtrHandle made
    cdef long i
    with nogil:
        for i in range(count):
            made = deviceptr_create_ref(i + 1)
            made.reset()


def miss(long count):
    cdef EventHandle made
    cdef long i
    with nogil:
        for i in range(count):
            made = create_event_handle_ref(<CUevent><uintptr_t>((i & 63) * 2 + 1))
            made.reset()


def hit(long count):
    cdef EventHandle made
    cdef long i
    with nogil:
        for i in range(count):
            made = create_event_handle_ref(as_cu(kept_event))
            made.reset()


def current(long count):
    cdef ContextHandle context = primary_context()
    cdef ContextHandle made
    cdef long i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(get_current_context(&made))
            made.reset()


def primary(long count):
    cdef ContextHandle made
    cdef long i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(get_primary_context(&made, 0))
            made.reset()


def copy(long count):
    cdef EventHandle made
    cdef long i
    with nogil:
        for i in range(count):
            made = kept_event
            made.reset()


def bookkeeping(long count):
    cdef DevicePtrHandle made
    cdef long i
    owner = object()
    for i in range(count):
        HANDLE_RETURN(deviceptr_create_with_owner(&made, i + 1, <PyObject *>owner))
        made.reset()


cdef void deallocate(PyObject *mr, CUdeviceptr ptr, size_t size, cuh_StreamHandle stream) noexcept:
    (<object>mr)(size)


def buffer(long count):
    """What a library's Buffer does when Python makes it and drops it."""
    cdef DevicePtrHandle made
    cdef long i
    resource = abs
    register_mr_dealloc_callback(deallocate)
    for i in range(count):
        HANDLE_RETURN(deviceptr_create_with_mr(&made, i + 1, 64, <PyObject *>resource))
        HANDLE_RETURN(set_deallocation_stream(made, get_legacy_stream()))
        made.reset()
