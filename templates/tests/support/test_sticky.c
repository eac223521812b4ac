/* Holds the layer's error classes against the installed headers and a real driver, as it runs. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "cmocka_include.h"
#include "explanations.h"
#include "runner.h"
#include "runtime/os.h"
#include "sticky_expectations.h"
#include "toolkit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <shlwapi.h>
#define strcasestr StrStrIA
#endif

#define CODES_TO_ASK 2000

static const char *const class_names[] = {"ordinary", "context-fatal", "sticky", "unknown"};

typedef struct Reading {
    char path[TOOLKIT_PATH_SIZE + 32];
    bool is_runtime;
    bool has_code[CODES_TO_ASK];
    int disagreements;
} Reading;

static const DeclaredCode *declared(int number)
{
    const DeclaredCode *code = declared_codes;
    while (code->name != NULL && code->number != number) {
        code++;
    }
    return code->name != NULL ? code : NULL;
}

static const char *place_of(int number)
{
    return declared(number) != NULL ? runner_place(declared(number)->place, declared(number)->name)
                                    : runner_place(marks_place, "evidence");
}

static bool is_waived(const char *name, cuh_ErrorClass marked)
{
    const Waiver *waiver = waivers;
    while (waiver->name != NULL && strcmp(waiver->name, name) != 0) {
        waiver++;
    }
    return waiver->name != NULL && waiver->marked == marked;
}

static void check_explanation(const Explanation *code, void *data)
{
    Reading *reading = data;
    cuh_ErrorClass marked = strstr(code->text, sticky_mark)          ? CUH_ERROR_STICKY
                            : strstr(code->text, context_fatal_mark) ? CUH_ERROR_CONTEXT_FATAL
                                                                     : CUH_ERROR_ORDINARY;
    cuh_ErrorClass class = cuh_error_class((CUresult)code->number);
    if (class == CUH_ERROR_UNKNOWN) {
        class = CUH_ERROR_ORDINARY;
    }
    const char *name = reading->is_runtime ? cuh_runtime_error_name(code->number)
                                           : cuh_error_name((CUresult)code->number);
    bool is_sticky = reading->is_runtime ? cuh_runtime_is_sticky(code->number)
                                         : cuh_is_sticky((CUresult)code->number);
    bool is_renamed = declared(code->number) != NULL && strcmp(name, code->name) != 0;
    if (is_renamed || is_sticky != (class == CUH_ERROR_STICKY) ||
        (marked != class && !is_waived(code->name, marked))) {
        print_error("%s: %d is %s and %s, but %s:%d has %s, marked %s: \"%.400s\"\n",
                    place_of(code->number), code->number, name, class_names[class], reading->path,
                    code->line, code->name, class_names[marked], code->text);
        reading->disagreements++;
    }
    if (code->number < CODES_TO_ASK) {
        reading->has_code[code->number] = true;
    }
}

static char *read_header(Reading *reading, const Toolkit *toolkit, const char *name, size_t *size)
{
    snprintf(reading->path, sizeof reading->path, "%s/%s", toolkit->include, name);
    FILE *file = fopen(reading->path, "rb");
    if (file == NULL) {
        fail_msg("cannot read %s", reading->path);
    }
    fseek(file, 0, SEEK_END);
    size_t capacity = (size_t)ftell(file);
    char *text = calloc(capacity + 1, 1);
    rewind(file);
    *size = text != NULL ? fread(text, 1, capacity, file) : 0;
    fclose(file);
    return text;
}

static long toolkit_version(Reading *reading, const Toolkit *toolkit)
{
    static const char definition[] = "#define CUDA_VERSION";
    size_t size = 0;
    char *text = read_header(reading, toolkit, "cuda.h", &size);
    const char *found = text != NULL ? strstr(text, definition) : NULL;
    long version = found != NULL ? strtol(found + strlen(definition), NULL, 10) : 0;
    free(text);
    assert_int_not_equal(version, 0);
    return version;
}

static void check_header(const char *name, const char *first_code, bool is_runtime)
{
    Toolkit toolkit;
    if (!toolkit_find(&toolkit, NULL)) {
        if (strcmp(toolkit.chosen_by, "the default") != 0) {
            fail_msg("%s, named by %s, has no cuda.h", toolkit.home, toolkit.chosen_by);
        }
        print_message("skipped: no CUDA Toolkit; set CUDA_HOME\n");
        skip();
    }
    Reading reading = {.is_runtime = is_runtime};
    long version = toolkit_version(&reading, &toolkit);
    size_t size = 0;
    char *text = read_header(&reading, &toolkit, name, &size);
    ExplanationError error;
    bool is_read = explanations_read(text, size, first_code, check_explanation, &reading, &error);
    free(text);
    if (!is_read) {
        fail_msg("%s:%d: %s", reading.path, error.line, error.message);
    }
    for (const DeclaredCode *code = declared_codes; code->name != NULL; code++) {
        if (code->since <= version && code->number < CODES_TO_ASK &&
            !reading.has_code[code->number]) {
            print_error("%s: %d is %s, but %s has no such code\n", place_of(code->number),
                        code->number, code->name, reading.path);
            reading.disagreements++;
        }
    }
    print_message("read %s, version %ld\n", reading.path, version);
    assert_int_equal(reading.disagreements, 0);
}

static void driver_header_marks_the_same_codes(void **state)
{
    (void)state;
    check_header("cuda.h", "CUDA_SUCCESS", false);
}

static void runtime_header_marks_the_same_codes(void **state)
{
    (void)state;
    check_header("driver_types.h", "cudaSuccess", true);
}

typedef CUresult (*GetText)(CUresult, const char **);

static GetText find_in_driver(const char *name)
{
    cuh_DriverInfo info = {.size = sizeof info};
    if (cuh_driver_info(&info) != CUDA_SUCCESS) {
        const char *chosen = getenv("CUHANDLE_DRIVER");
        if (chosen != NULL && chosen[0] != '\0') {
            fail_msg("CUHANDLE_DRIVER names %s: %s", info.path, info.failure);
        }
        print_message("skipped: no real driver; set CUHANDLE_DRIVER (%s)\n", info.failure);
        skip();
    }
    GetText function = (GetText)cuh_os_find_function(cuh_os_find_open_library(info.path), name);
    assert_non_null(function);
    print_message("asked %s, version %d\n", info.path, info.version);
    return function;
}

static const char *ask(GetText function, int number)
{
    const char *text = NULL;
    return function != NULL && function((CUresult)number, &text) == CUDA_SUCCESS ? text : NULL;
}

static void driver_gives_the_same_names(void **state)
{
    (void)state;
    GetText get_name = find_in_driver("cuGetErrorName");
    int named = 0;
    int disagreements = 0;
    for (int number = 0; number < CODES_TO_ASK; number++) {
        const char *name = ask(get_name, number);
        named += name != NULL;
        if (name != NULL && cuh_error_class((CUresult)number) == CUH_ERROR_UNKNOWN) {
            print_message("the driver names %d %s, which the table lacks\n", number, name);
        } else if (name != NULL && strcmp(name, cuh_error_name((CUresult)number)) != 0) {
            print_error("%s: %d is %s, but the driver calls it \"%s\"\n", place_of(number), number,
                        cuh_error_name((CUresult)number), name);
            disagreements++;
        }
    }
    print_message("the driver names %d codes\n", named);
    assert_int_not_equal(named, 0);
    assert_int_equal(disagreements, 0);
}

static void driver_describes_each_sticky_code_as_expected(void **state)
{
    (void)state;
    GetText get_string = find_in_driver("cuGetErrorString");
    cuh_DriverInfo info = {.size = sizeof info};
    assert_int_equal(cuh_driver_info(&info), CUDA_SUCCESS);
    int disagreements = 0;
    for (const DeclaredCode *code = declared_codes; code->name != NULL; code++) {
        const char *text = ask(get_string, code->number);
        bool is_excused = text == NULL && code->since > info.version;
        if (!is_excused && strcasestr(text != NULL ? text : "", code->keyword) == NULL) {
            print_error("%s: %d %s should mention \"%s\", but the driver says \"%s\"\n",
                        place_of(code->number), code->number, code->name, code->keyword,
                        text != NULL ? text : "");
            disagreements++;
        }
    }
    assert_int_equal(disagreements, 0);
}

int main(int argc, char **argv)
{
    static const struct CMUnitTest tests[] = {
        cmocka_unit_test(driver_header_marks_the_same_codes),
        cmocka_unit_test(runtime_header_marks_the_same_codes),
        cmocka_unit_test(driver_gives_the_same_names),
        cmocka_unit_test(driver_describes_each_sticky_code_as_expected),
        {0},
    };
    static const struct CMUnitTest *const lists[] = {tests, NULL};
    static const Suite suite = {
        .name = "sticky",
        .description = "Checks the classes of the error codes against the toolkit and the driver.",
        .lists = lists,
        .shares_process = true,
    };
    return runner_main(argc, argv, &suite);
}
