#include "library.h"

#include "host.h"
#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

cuh_LibraryChooser cuh_library_chooser;

/* Counts the copy in `opened`, if it has one. Null stands for the program and what it links. */
static void consider(cuh_LibraryCopy *copy, const cuh_Library *library, void *opened)
{
    cuh_Function found = NULL;
    for (const char *const *symbol = library->symbols; found == NULL && *symbol != NULL; symbol++) {
        found = cuh_os_find_function(opened, *symbol);
    }
    if (found != NULL) {
        copy->has_rivals = copy->has_rivals || (copy->destroy != NULL && copy->destroy != found);
        copy->destroy = found;
    }
}

/* Two copies can share a soname, and wheels rename theirs, so file names are searched as well. */
static void consider_file(cuh_LibraryCopy *copy, const cuh_Library *library, const char *soname)
{
    void *opened = cuh_os_find_open_library(soname);
    if (opened != NULL) {
        consider(copy, library, opened);
    }
    size_t stem_length = strcspn(soname, ".");
    for (size_t i = 0; cuh_os_find_nth_open_library(&opened, soname, stem_length, i); i++) {
        if (opened != NULL) {
            consider(copy, library, opened);
        }
    }
}

cuh_LibraryCopy cuh_library_choose(const cuh_Library *library, void *given)
{
    cuh_LibraryCopy copy = {.destroy = (cuh_Function)(uintptr_t)given};
    if (given != NULL) {
        return copy;
    }
    /* The search can wait for the dynamic loader's lock. */
    cuh_HostPause pause = cuh_host_pause();
    consider(&copy, library, NULL);
    for (const char *const *file = library->files; *file != NULL; file++) {
        consider_file(&copy, library, *file);
    }
    cuh_host_resume(pause);
    if (copy.has_rivals) {
        cuh_LibraryChooser choose = CUH_LOAD(&cuh_library_chooser, CUH_ACQUIRE);
        copy.destroy = choose != NULL ? choose(library) : NULL;
    }
    return copy;
}

/* `argument` is what the destroy function takes: the object `raw`, or its address. */
static void destroy(const cuh_Library *library, cuh_LibraryCopy copy, uintptr_t raw, void *argument)
{
    if (copy.destroy != NULL) {
        cuh_report_code(library->symbols[0], &raw, ((int (*)(void *))copy.destroy)(argument));
        return;
    }
    char text[CUH_REPORT_SIZE];
    snprintf(text, sizeof text, "%s(0x%" PRIxPTR ") was skipped and the object leaked, as %s",
             library->symbols[0], raw,
             copy.has_rivals ? "several copies of its library are loaded and nobody said which "
                               "one made it"
                             : "no copy of its library was found in the process");
    cuh_report_text(text);
}

void cuh_library_destroy(const cuh_Library *library, cuh_LibraryCopy copy, void **object)
{
    destroy(library, copy, (uintptr_t)*object, object);
}

void cuh_library_destroy_value(const cuh_Library *library, cuh_LibraryCopy copy, void *object)
{
    destroy(library, copy, (uintptr_t)object, object);
}
