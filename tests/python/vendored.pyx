"""A plain C module that links its own copy of the layer through capi.pxd."""

from cuda.bindings.cydriver cimport CUresult, CUstream

from cuhandle.capi cimport *

cdef int reports = 0


cdef void count_report(const char *message, CUresult status) noexcept nogil:
    global reports
    reports += 1


def use_the_layer():
    cdef cuh_Host host = cuh_Host(sizeof(cuh_Host), NULL, NULL, NULL, NULL, count_report, NULL, NULL, NULL)
    cdef cuh_DriverInfo info
    cdef cuh_ContextHandle context
    cdef cuh_StreamHandle stream, copy
    cdef CUresult restore
    cdef CUstream raw
    cdef int failures
    cdef bint emptied
    info.size = sizeof(info)
    with nogil:
        failures = cuh_set_host(&host) + cuh_init() + cuh_driver_info(&info)
        failures += cuh_get_primary_context(&context, 1)
        failures += cuh_create_stream_handle(&stream, context, 0, 0, &restore)
        cuh_release(&context)
        copy = cuh_retain(stream)
        cuh_StreamHandle_release(&stream)
        raw = cuh_as_cu(copy)
        cuh_release(&copy)
        emptied = cuh_is_empty(stream) and cuh_is_empty(copy)
        cuh_report_message("once")
    return failures, raw != NULL, emptied, reports, cuh_version() == CUH_VERSION, cuh_error_name(<CUresult>700)
