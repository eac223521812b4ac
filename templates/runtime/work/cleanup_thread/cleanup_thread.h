#ifndef CUH_CLEANUP_THREAD_H
#define CUH_CLEANUP_THREAD_H

#include <cuhandle_compiler.h>

CUH_BEGIN_HIDDEN

/* For a host: the thread starts by itself once something is pending that no drain would end. */
void cuh_cleanup_thread_start_when_needed(void);

/* Ends the thread, as the process's exit does. True if there was one. */
bool cuh_cleanup_thread_stop(void);

CUH_END_HIDDEN

#endif
