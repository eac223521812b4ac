/* Finding the copy of a library that the program itself calls. */
#include "layer.h"

#include <stdio.h>
#include <string.h>

#define LONGEST_FILE_NAME 4096

/* The loaded copies that have some function. A null library is the program and what it links. */
typedef struct Copies {
    const char *const *symbols;
    const char *wanted_file; /* null where any will do */
    void *library;           /* of the first */
    cuh_Function function;
    bool has_rivals;
} Copies;

cuh_LibraryChooser cuh_library_chooser;

static cuh_Mutex tables_mutex;
CUH_FORGET_AT_FORK(tables_mutex, NULL)

static cuh_Function find_symbol(void *library, const char *const *symbols)
{
    cuh_Function found = NULL;
    for (; found == NULL && *symbols != NULL; symbols++) {
        found = cuh_os_behind_stub(cuh_os_find_function(library, *symbols));
    }
    return found;
}

static bool is_in_file(cuh_Function function, const char *file)
{
    char path[LONGEST_FILE_NAME] = "";
    cuh_os_file_of(function, path, sizeof path);
    return strcmp(path, file) == 0;
}

static void count_copy(Copies *copies, void *library)
{
    cuh_Function found = find_symbol(library, copies->symbols);
    if (found == NULL || (copies->wanted_file != NULL && !is_in_file(found, copies->wanted_file))) {
        return;
    }
    if (copies->function == NULL) {
        copies->library = library;
        copies->function = found;
    }
    copies->has_rivals = copies->has_rivals || copies->function != found;
}

/* cuDNN 9 passes each call on to a file such as libcudnn_graph.so, which has the same symbols. */
static bool is_in_a_component(cuh_Function function, const char *file)
{
    char path[LONGEST_FILE_NAME] = "";
    cuh_os_file_of(function, path, sizeof path);
    const char *name = strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
    size_t length = strcspn(file, ".");
    return strncmp(name, file, length) == 0 && name[length] == '_';
}

/* Two copies can share a soname, and wheels rename theirs, so file names are searched as well. */
static Copies find_copies(const cuh_Api *api, const char *const *symbols, const char *wanted_file)
{
    Copies copies = {.symbols = symbols, .wanted_file = wanted_file};
    for (const char *const *file = api->files; *file != NULL; file++) {
        void *opened = cuh_os_find_open_library(*file);
        size_t next = 0;
        do {
            if (opened != NULL) {
                count_copy(&copies, opened);
            }
        } while (cuh_os_find_nth_open_library(&opened, *file, strcspn(*file, "."), next++));
    }
    cuh_Function global = find_symbol(NULL, symbols);
    if (global != NULL && !(api->files[0] != NULL && is_in_a_component(global, api->files[0]))) {
        count_copy(&copies, NULL);
    }
    return copies;
}

static cuh_Function ask_host(const cuh_Api *api, const char *function)
{
    cuh_LibraryChooser choose = CUH_LOAD(&cuh_library_chooser, CUH_ACQUIRE);
    return choose != NULL && api->cython_module != NULL ? choose(api->cython_module, function)
                                                        : NULL;
}

/* The lookups come before the lock, since they wait for the dynamic loader or run a hook. */
static CUresult fill_table(cuh_Api *api, const Copies *copies)
{
    size_t count = 0;
    while (api->functions[count].symbols != NULL) {
        count++;
    }
    cuh_Function *found = calloc(count + 1, sizeof *found);
    if (found == NULL) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < count; i++) {
        const char *const *symbols = api->functions[i].symbols;
        found[i] =
            copies->has_rivals ? ask_host(api, symbols[0]) : find_symbol(copies->library, symbols);
    }
    if (api->status_name != NULL && !copies->has_rivals) {
        found[count] = cuh_os_find_function(copies->library, api->status_name);
    }
    cuh_mutex_lock(&tables_mutex);
    if (!api->is_loaded) {
        for (size_t i = 0; i < count; i++) {
            memcpy(api->functions[i].slot, &found[i], sizeof found[i]);
        }
        api->known_by = found[0];
        api->name_status = found[count];
        CUH_STORE(&api->is_loaded, true, CUH_RELEASE);
    }
    cuh_mutex_unlock(&tables_mutex);
    free(found);
    return CUDA_SUCCESS;
}

/* A program may try again after it has loaded the library itself, so only the report is final. */
static CUresult refuse_to_load(cuh_Api *api, const char *why)
{
    if (!CUH_EXCHANGE(&api->has_reported, true, CUH_RELAXED)) {
        cuh_report_formatted("%s cannot be used: %s", api->name, why);
    }
    return CUDA_ERROR_SHARED_OBJECT_INIT_FAILED;
}

static bool is_too_old(int needed)
{
    cuh_DriverInfo driver = {.size = sizeof driver};
    return needed != 0 && cuh_driver_info(&driver) == CUDA_SUCCESS && driver.version < needed;
}

static CUresult open_a_copy(cuh_Api *api, Copies *copies)
{
    char tried[CUH_REPORT_SIZE] = "no copy is loaded";
    size_t count = 0;
    while (api->files[count] != NULL) {
        count++;
    }
    size_t first = is_too_old(api->first_file_needs) ? 1 : 0;
    for (size_t i = 0; i < count; i++) {
        const char *const *file = &api->files[(first + i) % count];
        char why[CUH_REPORT_SIZE] = "";
        void *opened = cuh_os_open_library(*file, false, why, sizeof why);
        if (opened != NULL) {
            count_copy(copies, opened);
            snprintf(why, sizeof why, "%s has no %s", *file, copies->symbols[0]);
        }
        if (copies->function != NULL) {
            return fill_table(api, copies);
        }
        size_t length = strlen(tried);
        snprintf(tried + length, sizeof tried - length, "; %.180s", why);
    }
    return refuse_to_load(api, tried);
}

CUresult cuh_api_load_once(cuh_Api *api)
{
    Copies copies = find_copies(api, api->functions[0].symbols, NULL);
    if (copies.function == NULL) {
        return open_a_copy(api, &copies);
    }
    if (copies.has_rivals && ask_host(api, copies.symbols[0]) == NULL) {
        return refuse_to_load(api, "several copies are loaded, so call choose_library_copy first");
    }
    return fill_table(api, &copies);
}

CUresult cuh_api_choose(const void *function)
{
    char file[LONGEST_FILE_NAME] = "?";
    cuh_os_file_of(cuh_os_behind_stub((cuh_Function)(uintptr_t)function), file, sizeof file);
    CUresult status = CUDA_ERROR_INVALID_VALUE;
    for (cuh_Api *const *api = cuh_apis; *api != NULL; api++) {
        Copies copies = find_copies(*api, (*api)->functions[0].symbols, file);
        if (copies.function == NULL) {
            continue;
        }
        status =
            CUH_LOAD(&(*api)->is_loaded, CUH_ACQUIRE) ? CUDA_SUCCESS : fill_table(*api, &copies);
        if (status != CUDA_SUCCESS || (*api)->known_by != copies.function) {
            return status != CUDA_SUCCESS ? status : CUDA_ERROR_NOT_PERMITTED;
        }
    }
    return status;
}

cuh_LibraryCopy cuh_api_find_maker(const cuh_Api *api, const char *destroy, void *given)
{
    if (given != NULL) {
        return (cuh_LibraryCopy){.destroy = (cuh_Function)(uintptr_t)given};
    }
    const cuh_ApiFunction *function = api->functions;
    while (strcmp(function->symbols[0], destroy) != 0) {
        function++;
    }
    /* The search can wait for the dynamic loader's lock. */
    cuh_HostPause pause = cuh_host_pause();
    Copies copies = find_copies(api, function->symbols, NULL);
    cuh_host_resume(pause);
    return (cuh_LibraryCopy){copies.has_rivals ? ask_host(api, destroy) : copies.function,
                             copies.has_rivals};
}
