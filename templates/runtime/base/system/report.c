#include "report.h"

#include "driver.h"
#include "host.h"
#include "os.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Far more than there are pairs of call and fatal status. Past it, repeats are printed. */
#define REMEMBERED_REPORTS 256

static uint64_t printed[REMEMBERED_REPORTS];

bool cuh_report_is_fatal(CUresult status)
{
    cuh_ErrorClass class = cuh_error_class(status);
    return class == CUH_ERROR_STICKY || class == CUH_ERROR_CONTEXT_FATAL;
}

static bool is_first_time(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (const char *c = text; *c != '\0'; c++) {
        hash = (hash ^ (unsigned char)*c) * UINT64_C(0x100000001b3);
    }
    hash |= 1; /* zero marks a free slot */
    for (size_t i = 0; i < REMEMBERED_REPORTS; i++) {
        uint64_t seen = 0;
        if (CUH_COMPARE_EXCHANGE(&printed[i], &seen, hash, CUH_RELAXED)) {
            return true;
        }
        if (seen == hash) {
            return false;
        }
    }
    return true;
}

void cuh_print_line(const char *format, ...)
{
    char line[CUH_REPORT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (char *end = line; (end = strpbrk(end, "\r\n")) != NULL;) {
        *end = ' ';
    }
    fprintf(stderr, "cuhandle: %s\n", line);
    fflush(stderr);
}

void cuh_report_to_stderr(const char *text, CUresult status)
{
    if (!cuh_report_is_fatal(status) || is_first_time(text)) {
        cuh_print_line("%s", text);
    }
}

static void deliver(const char *text, CUresult status)
{
    const cuh_Host *host = cuh_host();
    if (host != NULL && host->report != NULL && cuh_host_is_alive()) {
        host->report(text, status);
    } else {
        cuh_report_to_stderr(text, status);
    }
}

bool cuh_report_is_due(CUresult status)
{
    return status != CUDA_SUCCESS && status != CUDA_ERROR_DEINITIALIZED && status != CUH_REPORTED;
}

static const char *ask_driver(CUresult (*lookup)(CUresult, const char **), CUresult status)
{
    const char *text = NULL;
    return lookup != NULL && lookup(status, &text) == CUDA_SUCCESS ? text : NULL;
}

void cuh_describe_status(char *text, size_t size, CUresult status)
{
    const char *name = NULL;
    const char *description = NULL;
    cuh_HostPause pause = cuh_host_pause();
    if (cuh_driver_load() == CUDA_SUCCESS) {
        name = ask_driver(cuh_driver.GetErrorName, status);
        description = ask_driver(cuh_driver.GetErrorString, status);
    }
    cuh_host_resume(pause);
    if (name == NULL && cuh_error_class(status) != CUH_ERROR_UNKNOWN) {
        name = cuh_error_name(status);
    }
    if (name == NULL) {
        snprintf(text, size, "CUDA error %d", (int)status);
    } else if (description == NULL) {
        snprintf(text, size, "%s (%d)", name, (int)status);
    } else {
        snprintf(text, size, "%s: %s", name, description);
    }
}

void cuh_report_format(char text[CUH_REPORT_SIZE], const char *operation, const uintptr_t *raw,
                       CUresult status, const char *detail)
{
    char argument[32] = "";
    char error[192];
    if (raw != NULL && !cuh_report_is_fatal(status)) {
        snprintf(argument, sizeof argument, "(0x%" PRIxPTR ")", *raw);
    }
    cuh_describe_status(error, sizeof error, status);
    snprintf(text, CUH_REPORT_SIZE, "%.96s%s %.188s: %s",
             operation != NULL ? operation : "a CUDA call", argument,
             detail != NULL ? detail : "failed", error);
}

/* Inlined into a release at each of its uses, the buffers would fill a small stack. */
CUH_NEVER_INLINE void cuh_report_status(const char *operation, const uintptr_t *raw,
                                        CUresult status, const char *detail)
{
    if (cuh_report_is_due(status)) {
        char text[CUH_REPORT_SIZE];
        cuh_report_format(text, operation, raw, status, detail);
        deliver(text, status);
    }
}

void cuh_report_formatted(const char *format, ...)
{
    char text[CUH_REPORT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    deliver(text, CUDA_SUCCESS);
}

CUH_NEVER_INLINE void cuh_report_text(const char *text)
{
    if (text != NULL) {
        deliver(text, CUDA_SUCCESS);
    }
}
