/* Finding a CUDA Toolkit's headers. */
#ifndef TOOLKIT_H
#define TOOLKIT_H

#include <stdbool.h>

#define TOOLKIT_PATH_SIZE 4096

typedef struct Toolkit {
    const char *chosen_by; /* the option, variable or default that named it */
    char home[TOOLKIT_PATH_SIZE];
    char include[TOOLKIT_PATH_SIZE];
} Toolkit;

/*
 * The first of `cuda_home` (may be null), CUDA_HOME, CUDA_PATH, the nvcc on PATH and
 * /usr/local/cuda. False if that one has no cuda.h: a wrong setting must not pass unnoticed.
 */
bool toolkit_find(Toolkit *toolkit, const char *cuda_home);

#endif
