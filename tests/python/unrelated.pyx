"""A module of its own, because calling cuda.bindings makes its import need cuda.bindings."""

from cuda.bindings cimport cydriver

from cuhandle.handles cimport HANDLE_RETURN


def call():
    cdef int value
    HANDLE_RETURN(cydriver.cuDeviceGetAttribute(&value, cydriver.CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0))
