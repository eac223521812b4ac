/* Tests of what happens once per process. Each runs in a child that has never used the layer. */
#ifndef PROCESSES_H
#define PROCESSES_H

#include "support.h"

/* The body must exit 0, and write exactly `errors` to stderr. */
#define PROCESS_TEST(name, errors)                                                                 \
    static void name##_body(void);                                                                 \
    TEST(name)                                                                                     \
    {                                                                                              \
        run_in_child(name##_body, errors);                                                         \
    }                                                                                              \
    static void name##_body(void)

void run_in_child(void (*body)(void), const char *errors);

/* A file in the folder of this program. */
const char *beside_program(const char *name);

/* libcuda.so.1 cannot be opened, even on a machine that has one. */
extern bool hides_the_driver;

/* No file of NVRTC or nvJitLink can be opened by its soname. */
extern bool hides_the_compilers;

/* The next child does not call the fake driver's cuInit first. */
extern bool starts_uninitialized;

/* No symbol of the program itself is found, which hides the fake driver's destroy functions. */
extern bool hides_global_symbols;

#endif
