/* Telling the host about failures that no caller can receive. Nothing here allocates. */
#ifndef CUH_REPORT_H
#define CUH_REPORT_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

#define CUH_REPORT_SIZE 512

/* Stands for a library's failure, which has been reported with the library's own status. */
#define CUH_REPORTED ((CUresult)1023)

/* False for success, for a driver that is exiting, and for CUH_REPORTED. */
bool cuh_report_is_due(CUresult status);

/* After such a status every release fails alike, which would bury the first report. */
bool cuh_report_is_fatal(CUresult status);

/* Whether the device can use nothing after this status, so that owners may go. */
static inline bool cuh_report_is_moot(CUresult status)
{
    return status == CUDA_ERROR_DEINITIALIZED || cuh_report_is_fatal(status);
}

/* Writes "NAME: description", or as much of it as is known. */
void cuh_describe_status(char *text, size_t size, CUresult status);

/* `raw` and `detail` may be null. */
void cuh_report_format(char text[CUH_REPORT_SIZE], const char *operation, const uintptr_t *raw,
                       CUresult status, const char *detail);
void cuh_report_status(const char *operation, const uintptr_t *raw, CUresult status,
                       const char *detail);

void cuh_report_text(const char *text);
CUH_PRINTS(1, 2) void cuh_report_formatted(const char *format, ...);

/* What happens to a report that no host takes. */
void cuh_report_to_stderr(const char *text, CUresult status);

/* Writes one line on stderr, under the layer's name. */
CUH_PRINTS(1, 2) void cuh_print_line(const char *format, ...);

CUH_END_HIDDEN

#endif
