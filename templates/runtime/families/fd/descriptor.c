#include "layer.h"

#include <stdio.h>

/* Tried once: after an interrupted close, the number may already be someone else's. */
void cuh_descriptor_close(int fd)
{
    int error = cuh_os_close(fd);
    if (error != 0) {
        char text[CUH_REPORT_SIZE];
        snprintf(text, sizeof text, "close(%d) failed with errno %d", fd, error);
        cuh_report_text(text);
    }
}
