/* The reports that callers make themselves, about no raw value. */
#include "report.h"
#include "steps.h"

void cuh_report_caller_status(const char *operation, CUresult status, const char *detail)
{
    cuh_report_status(operation, NULL, status, detail);
}

void cuh_report_caller_code(const char *operation, long code)
{
    if (code != 0) {
        cuh_report_formatted("%.127s failed with status %ld",
                             operation != NULL ? operation : "a CUDA call", code);
    }
}

void cuh_report_caller_message(const char *message)
{
    cuh_report_text(message);
}
