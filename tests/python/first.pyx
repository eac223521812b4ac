# cython: freethreading_compatible=True
"""A client of handles.pxd that exposes what the tests need."""

from cpython.object cimport PyObject
from cuda.bindings cimport cydriver
from libc.stdint cimport intptr_t
from libcpp.memory cimport make_shared, shared_ptr
from libcpp.vector cimport vector

from cuhandle.handles cimport HANDLE_RETURN, ContextHandle, StreamHandle, create_stream_handle
from cuhandle cimport handles as h

cdef ContextHandle h_ctx
HANDLE_RETURN(h.init())
HANDLE_RETURN(h.get_primary_context(&h_ctx, 0))


def two_line_call_site(unsigned int flags, int priority):
    cdef StreamHandle h
    HANDLE_RETURN(create_stream_handle(&h, h_ctx, flags, priority))
    return not (not h)


cdef class Stream:
    cdef StreamHandle handle

    def __init__(self):
        with nogil:
            HANDLE_RETURN(create_stream_handle(&self.handle, h_ctx, 0, 0))

    @staticmethod
    def with_owner(intptr_t raw, owner):
        cdef Stream self = Stream.__new__(Stream)
        HANDLE_RETURN(h.create_stream_handle_with_owner(&self.handle, <cydriver.CUstream>raw, <PyObject *>owner))
        return self

    @property
    def raw(self):
        cdef cydriver.CUstream raw = h.as_cu(self.handle)
        return <intptr_t>raw

    @property
    def counts(self):
        return self.handle.identity(), self.handle.use_count(), <intptr_t>self.handle.get()

    def __eq__(self, Stream other):
        return self.handle == other.handle and not self.handle != other.handle

    def copy(self):
        cdef Stream copy = Stream.__new__(Stream)
        with nogil:
            copy.handle = self.handle
        return copy

    def as_py(self):
        return h.as_py(self.handle)

    def close_without_gil(self):
        with nogil:
            self.handle.reset()


cdef class WeakStream:
    cdef h.Weak[StreamHandle] weak

    def __init__(self, Stream stream):
        self.weak.watch(stream.handle)

    def __call__(self):
        cdef Stream stream = Stream.__new__(Stream)
        with nogil:
            stream.handle = self.weak.lock()
        return stream if stream.handle else None

    def expired(self):
        return self.weak.expired()


cdef class Buffer:
    cdef h.DevicePtrHandle handle

    def __init__(self, size_t size, Stream stream):
        HANDLE_RETURN(h.deviceptr_alloc_async(&self.handle, size, stream.handle))


def fill_container(int count, while_full):
    cdef vector[StreamHandle] streams
    cdef StreamHandle made
    for _ in range(count):
        HANDLE_RETURN(create_stream_handle(&made, h_ctx, 0, 0))
        streams.push_back(made)
    made = made
    while_full()


def other_conversions():
    cdef h.GraphNodeHandle no_node
    cdef h.FileDescriptorHandle no_descriptor
    return (
        h.as_py(no_node),
        h.as_py(no_descriptor),
        h.as_py(h.deviceptr_create_ref(64)),
        h.as_py(h.create_nvrtc_program_handle_ref(<void *>128)),
        h.as_py(h.create_nvvm_program_handle_ref(<void *>256)),
    )


def adopt_and_release_program(intptr_t raw):
    cdef h.NvrtcProgramHandle program
    HANDLE_RETURN(h.create_nvrtc_program_handle(&program, <void *>raw))


def output_is_also_an_input(intptr_t raw, intptr_t child):
    cdef h.GraphHandle graph
    HANDLE_RETURN(h.create_graph_handle(&graph, <cydriver.CUgraph>raw))
    HANDLE_RETURN(h.create_child_graph_handle(&graph, <cydriver.CUgraph>child, graph, <cydriver.CUgraphNode>8))
    return h.as_intptr(graph)


def arm_restore_fault(int status):
    h.set_context_restore_fault_for_testing(<cydriver.CUresult>status)


def create_event(how):
    cdef h.EventHandle event
    cdef cydriver.CUresult restore
    if how == "with restore":
        HANDLE_RETURN(h.create_event_handle(&event, h_ctx, 0, True, False, False, 0, &restore), &restore)
    elif how == "without restore":
        HANDLE_RETURN(h.create_event_handle(&event, h_ctx, 0, True, False, False, 0))
    else:
        h.create_event_handle(&event, h_ctx, 0, True, False, False, 0, &restore)


def set_node_params():
    cdef cydriver.CUgraphNodeParams params
    cdef cydriver.CUresult restore
    HANDLE_RETURN(h.graph_node_set_params(NULL, &params, h_ctx, &restore), &restore)


def check(int status):
    with nogil:
        HANDLE_RETURN(<cydriver.CUresult>status)


def check_runtime(int status):
    with nogil:
        h.HANDLE_RUNTIME_RETURN(status)


cdef void deallocate(PyObject *mr, cydriver.CUdeviceptr ptr, size_t size, h.cuh_StreamHandle stream) noexcept:
    (<object>mr)(ptr, size, h.as_intptr(h.as_handle(stream)))


def fail_holding(int status, deallocator, before_failing):
    """The exception is in flight while each of these locals is released."""
    cdef h.DevicePtrHandle registered, own
    cdef StreamHandle stream
    h.register_mr_dealloc_callback(deallocate)
    HANDLE_RETURN(create_stream_handle(&stream, h_ctx, 0, 0))
    HANDLE_RETURN(h.deviceptr_create_with_mr(&registered, 64, 1, <PyObject *>deallocator))
    HANDLE_RETURN(h.deviceptr_create_with_deallocator(&own, 128, 2, <PyObject *>deallocator, deallocate))
    HANDLE_RETURN(h.set_deallocation_stream(own, h.create_stream_handle_ref(<cydriver.CUstream>256)))
    before_failing()
    with nogil:
        HANDLE_RETURN(<cydriver.CUresult>status)


cdef class Graph:
    cdef h.GraphHandle handle

    def __init__(self, intptr_t raw):
        HANDLE_RETURN(h.create_graph_handle(&self.handle, <cydriver.CUgraph>raw))

    def attach(self, owner, Stream stream, bint commit):
        cdef h.OpaqueHandle held, converted
        cdef h.PreparedAttachment prepared
        HANDLE_RETURN(h.make_opaque_py(&held, <PyObject *>owner))
        converted = stream.handle
        assert converted and h.as_opaque(stream.handle)
        with nogil:
            HANDLE_RETURN(h.graph_prepare_attachment(self.handle, held, converted, &prepared))
            if commit:
                HANDLE_RETURN(h.graph_commit_attachment(prepared=&prepared, node=<cydriver.CUgraphNode>8))


def register_category(category):
    h.register_warning_category(<PyObject *>category)


def report(bytes message):
    cdef const char *text = message
    with nogil:
        h.report_message(text)


def note_rollback(int status):
    with nogil:
        h.attach_rollback_failure("cuUndo", <cydriver.CUresult>status, NULL)


def churn_without_gil(int count, owner):
    cdef StreamHandle made, wrapped
    cdef int i
    with nogil:
        for i in range(count):
            HANDLE_RETURN(create_stream_handle(&made, h_ctx, 0, 0))
            HANDLE_RETURN(h.create_stream_handle_with_owner(&wrapped, <cydriver.CUstream>8, <PyObject *>owner))


cdef extern from "<pthread.h>" nogil:
    ctypedef unsigned long pthread_t
    ctypedef struct pthread_attr_t
    int pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *) noexcept nogil, void *)
    int pthread_join(pthread_t, void **)

cdef extern from "<unistd.h>" nogil:
    unsigned alarm(unsigned seconds)


cdef int succeed() except -1 nogil:
    cdef cydriver.CUresult restore = cydriver.CUDA_SUCCESS
    return HANDLE_RETURN(restore) + HANDLE_RETURN(restore, &restore) + h.HANDLE_RUNTIME_RETURN(0)


cdef void *succeed_on_a_thread(void *result) noexcept nogil:
    (<int *>result)[0] = succeed()
    return NULL


def check_while_another_thread_has_the_gil():
    """This thread keeps the GIL throughout, so taking it would end in the alarm."""
    cdef pthread_t thread
    cdef int result = -1
    alarm(60)
    pthread_create(&thread, NULL, succeed_on_a_thread, &result)
    pthread_join(thread, NULL)
    return result


cdef shared_ptr[int] shared = make_shared[int](7)


def keep(Stream stream, owner, Buffer buffer):
    cdef h.OpaqueHandle of_python, of_cpp
    HANDLE_RETURN(h.make_opaque_py(&of_python, <PyObject *>owner))
    with nogil:
        HANDLE_RETURN(h.make_opaque(&of_cpp, shared))
        HANDLE_RETURN(h.keep_until_done(stream.handle, of_python, of_cpp, buffer.handle))


def shared_owners():
    return shared.use_count() - 1


cdef void call_with_the_gil(void *function) noexcept nogil:
    with gil:
        (<object>function)()


cdef h.DevicePtrHandle alive_at_exit


def leave_work_that_takes_the_gil(Stream stream, function):
    cdef h.OpaqueHandle none
    HANDLE_RETURN(h.deviceptr_alloc(&alive_at_exit, h_ctx, 64))
    HANDLE_RETURN(h.launch_host_function(stream.handle, call_with_the_gil, <void *>function, none, none))


cdef class Allocation:
    cdef h.DevicePtrHandle handle

    def __init__(self):
        HANDLE_RETURN(h.deviceptr_alloc(&self.handle, h_ctx, 64))
