/* Who drops the owners that the driver has let go of. */
#ifndef CUH_PYTHON_DRAIN_H
#define CUH_PYTHON_DRAIN_H

#include <stdbool.h>

void cuh_python_install_drain(void);

/* The `schedule_drain` hook. */
bool cuh_python_schedule_drain(void);

#endif
