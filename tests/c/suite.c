#include "suite.h"

static struct CMUnitTest tests[256];
static size_t count;

void suite_add(const char *name, CMUnitTestFunction test)
{
    tests[count++] = (struct CMUnitTest){.name = name, .test_func = test};
}

int suite_run(char **argv, CMFixtureFunction before_each, CMFixtureFunction after_each)
{
    for (size_t i = 0; i < count; i++) {
        tests[i].setup_func = before_each;
        tests[i].teardown_func = after_each;
    }
    cmocka_set_test_filter(argv[1]);
    return _cmocka_run_group_tests(argv[0], tests, count, NULL, NULL) != 0;
}
