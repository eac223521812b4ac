/* The hand-written tests that share one process, one driver and the recording host. */
#include "support.h"

int main(int argc, char **argv)
{
    (void)argc;
    cuh_Host host = recording_host();
    fake_install();
    if (cuh_set_host(&host) != CUDA_SUCCESS || cuh_init() != CUDA_SUCCESS) {
        return 1;
    }
    return suite_run(argv, begin_test, end_test);
}
