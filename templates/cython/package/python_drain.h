/* Getting deferred cleanup run in Python, without a call of the program's. */
#ifndef CUH_PYTHON_DRAIN_H
#define CUH_PYTHON_DRAIN_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The host's schedule_drain. */
bool cuh_python_schedule_drain(void);

/* Call this first to do without the helper thread, and without drains by busy threads. */
void cuh_python_drain_only_on_the_main_thread(void);

void cuh_python_install_drain(void);

#ifdef __cplusplus
}
#endif

#endif
