/* Numbers for the threads that something is tied to. No later thread gets an earlier one's. */
#ifndef CUH_THREADS_H
#define CUH_THREADS_H

#include <cuhandle_compiler.h>

CUH_BEGIN_HIDDEN

/* Never zero. */
uint64_t cuh_thread_number(void);

/* The same, but zero for a thread that has not asked for a number. */
uint64_t cuh_thread_number_if_any(void);

static inline bool cuh_thread_is_current(uint64_t number)
{
    return number == cuh_thread_number_if_any();
}

bool cuh_thread_is_alive(uint64_t number);

CUH_END_HIDDEN

#endif
