/* Stands in for one copy of NVRTC. Like the real one, it cannot survive another copy's program. */
#include <stdlib.h>

int live_programs;

int nvrtcCreateProgram(void **program)
{
    *program = &live_programs;
    live_programs++;
    return 0;
}

int nvrtcDestroyProgram(void **program)
{
    if (*program != &live_programs) {
        abort();
    }
    live_programs--;
    return 0;
}
