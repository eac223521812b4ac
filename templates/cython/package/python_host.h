/* Python as the layer's host. */
#ifndef CUH_PYTHON_HOST_H
#define CUH_PYTHON_HOST_H

#include <Python.h>
#include <cuhandle.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each works with or without the GIL. */
CUresult cuh_python_install_host(void);
void cuh_python_set_category(PyObject *category);
void cuh_python_note_rollback(const char *operation, CUresult status, const char *detail);

/* "NAME: description", or as much as is known. */
void cuh_python_describe(char *text, size_t size, CUresult status);

/* The WeakFunctions of cuhandle_handles.hpp. */
const void *cuh_python_weak_functions(void);

#ifdef __cplusplus
}
#endif

#endif
