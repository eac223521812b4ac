#include "layer.h"

/* Tried once: after an interrupted close, the number may already be someone else's. */
void cuh_descriptor_close(int fd)
{
    int error = cuh_os_close(fd);
    if (error != 0) {
        cuh_report_formatted("close(%d) failed with errno %d", fd, error);
    }
}
