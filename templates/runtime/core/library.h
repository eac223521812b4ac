/* Destroying the objects of libraries other than the driver, such as NVRTC. */
#ifndef CUH_LIBRARY_H
#define CUH_LIBRARY_H

#include "os.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Library {
    const char *const *files;   /* its sonames, up to null */
    const char *const *symbols; /* the destroy function's names, up to null */
    const char *cython_module;  /* where cuda.bindings declares that function, or null */
} cuh_Library;

/* A process can hold several copies of a library, and only an object's maker can destroy it. */
typedef struct cuh_LibraryCopy {
    cuh_Function destroy; /* null where the copy is unknown */
    bool has_rivals;      /* more than one copy is loaded */
} cuh_LibraryCopy;

/* Set by a host that knows which of several copies makes its objects. It may give null. */
typedef cuh_Function (*cuh_LibraryChooser)(const cuh_Library *library);
extern cuh_LibraryChooser cuh_library_chooser;

/* The copy whose destroy function is `given`, or else the one that is loaded. It loads none. */
cuh_LibraryCopy cuh_library_choose(const cuh_Library *library, void *given);

/* Reports a nonzero result. Without a copy it leaks the object, and reports why. */
void cuh_library_destroy(const cuh_Library *library, cuh_LibraryCopy copy, void **object);

/* The same, for a destroy function that takes the object itself. */
void cuh_library_destroy_value(const cuh_Library *library, cuh_LibraryCopy copy, void *object);

CUH_END_HIDDEN

#endif
