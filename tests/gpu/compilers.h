/* Objects of the real compiler libraries. Each function skips the test without its library. */
#ifndef COMPILERS_H
#define COMPILERS_H

#include "kernels.h"

cuh_NvrtcProgramHandle new_nvrtc_program(void);
cuh_NvvmProgramHandle new_nvvm_program(void);
cuh_NvJitLinkHandle new_jit_linker(void);

#endif
