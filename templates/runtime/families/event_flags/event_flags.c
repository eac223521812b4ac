#include "steps.h"

bool cuh_flags_enable_timing(unsigned int flags)
{
    return !(flags & CU_EVENT_DISABLE_TIMING);
}

bool cuh_flags_block(unsigned int flags)
{
    return flags & CU_EVENT_BLOCKING_SYNC;
}

bool cuh_flags_enable_ipc(unsigned int flags)
{
    return flags & CU_EVENT_INTERPROCESS;
}
