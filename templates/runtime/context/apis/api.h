/* Calling libraries other than the driver, such as cuBLAS or NVRTC. */
#ifndef CUH_API_H
#define CUH_API_H

#include "life.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_ApiFunction {
    const char *const *symbols; /* its names, up to null */
    void *slot;                 /* its member of the API's table */
} cuh_ApiFunction;

typedef struct cuh_ApiStatus {
    int64_t value;
    CUresult nearest;
} cuh_ApiStatus;

typedef struct cuh_Api {
    const char *name;
    const char *const *files;         /* its sonames, up to null */
    const cuh_ApiFunction *functions; /* up to null symbols; a copy is known by the first */
    int first_file_needs;             /* the oldest driver that it works with */
    int64_t success;
    bool fails_if_negative;
    bool has_wide_status;
    CUresult null_result;
    const cuh_ApiStatus *statuses; /* up to CUDA_SUCCESS */
    const char *status_name;       /* the function that names a status, or null */
    const char *cython_module;     /* where cuda.bindings declares it, or null */

    /* Written once, before `is_loaded`. */
    bool is_loaded;
    cuh_Function known_by;
    cuh_Function name_status;

    bool has_reported; /* that it cannot be loaded; atomic */
} cuh_Api;

#define CUH_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

CUresult cuh_api_load_once(cuh_Api *api);

/* After success the API's table is filled in, with null for whatever this copy lacks. */
static inline CUresult cuh_api_load(cuh_Api *api)
{
    return CUH_LOAD(&api->is_loaded, CUH_ACQUIRE) ? CUDA_SUCCESS : cuh_api_load_once(api);
}

/* A process can hold several copies of a library, and only an object's maker can destroy it. */
typedef struct cuh_LibraryCopy {
    cuh_Function destroy; /* null where the copy is unknown */
    bool has_rivals;      /* more than one copy is loaded */
} cuh_LibraryCopy;

/* Set by a host that knows which of several copies makes its objects. It may give null. */
typedef cuh_Function (*cuh_LibraryChooser)(const char *cython_module, const char *function);
extern cuh_LibraryChooser cuh_library_chooser;

/* The copy whose destroy function is `given`, or else the one that is loaded. It loads none. */
cuh_LibraryCopy cuh_api_find_maker(const cuh_Api *api, const char *destroy, void *given);

/* Some libraries leave the primary context current. Without a driver this does nothing. */
void cuh_api_restore_context(CUcontext noted);

/* Stands for the status of a function that returned no object, and gave no reason. */
#define CUH_API_GAVE_NULL INT64_MIN

/* The nearest CUresult. The status itself goes to `library_status`, unless that is null. */
CUresult cuh_api_result(const cuh_Api *api, int *library_status, int64_t status);
CUresult cuh_api_wide_result(const cuh_Api *api, int64_t *library_status, int64_t status);

/* These are for a release or an undo, and give CUH_REPORTED after a failure. */
CUresult cuh_api_report(const cuh_Api *api, const char *function, uintptr_t raw, int64_t status);
CUresult cuh_api_report_no_maker(cuh_LibraryCopy copy, const char *function, uintptr_t raw);

CUH_END_HIDDEN

#endif
