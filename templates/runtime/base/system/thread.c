#include "thread.h"

_Thread_local cuh_Thread cuh_thread;

uint64_t cuh_new_number(void)
{
    static uint64_t last;
    return CUH_ADD(&last, 1, CUH_RELAXED);
}
