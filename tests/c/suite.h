/* cmocka tests that register themselves, so that none can be written and never run. */
#ifndef SUITE_H
#define SUITE_H

#include "cmocka_include.h"

#define OK(call) assert_int_equal((call), CUDA_SUCCESS)
#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
#define EMPTY(type) ((cuh_##type){0})

#define TEST(name)                                                                                 \
    static void name(void **state);                                                                \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        suite_add(#name, name);                                                                    \
    }                                                                                              \
    static void name(void **state __attribute__((unused)))

void suite_add(const char *name, CMUnitTestFunction test);

/* A program's first argument is a pattern of the names to run. Either fixture may be null. */
int suite_run(char **argv, CMFixtureFunction before_each, CMFixtureFunction after_each);

#endif
