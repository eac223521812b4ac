#include "library.h"

#include "report.h"

static cuh_Function find_in(const cuh_Library *library, void *opened)
{
    cuh_Function found = NULL;
    for (const char *const *symbol = library->symbols; found == NULL && *symbol != NULL; symbol++) {
        found = cuh_os_find_function(opened, *symbol);
    }
    return found;
}

/* The copy that made the object is already in the process, so loading one comes last. */
static cuh_Function find_destroy(const cuh_Library *library)
{
    cuh_Function found = find_in(library, NULL);
    for (const char *const *file = library->files; found == NULL && *file != NULL; file++) {
        void *opened = cuh_os_find_open_library(*file);
        found = opened != NULL ? find_in(library, opened) : NULL;
    }
    for (const char *const *file = library->files; found == NULL && *file != NULL; file++) {
        void *opened = cuh_os_open_library(*file, NULL, 0);
        found = opened != NULL ? find_in(library, opened) : NULL;
    }
    return found;
}

void cuh_library_destroy(cuh_Library *library, void **object)
{
    cuh_Function destroy = __atomic_load_n(&library->destroy, __ATOMIC_ACQUIRE);
    if (destroy == NULL) {
        destroy = find_destroy(library);
        if (destroy == NULL) {
            return;
        }
        __atomic_store_n(&library->destroy, destroy, __ATOMIC_RELEASE);
    }
    uintptr_t raw = (uintptr_t)*object;
    int code = ((int (*)(void **))destroy)(object);
    cuh_report_code(library->symbols[0], &raw, code);
}
