/* The command line that the generated test programs share, and a process for each test. */
#ifndef RUNNER_H
#define RUNNER_H

#include "cmocka_include.h"

#include <stdbool.h>

#define EXIT_SKIPPED 77

typedef struct Place {
    const char *name; /* a test's name up to its colon starts with this */
    const char *where;
} Place;

typedef struct Suite {
    const char *name;
    const char *description;
    const struct CMUnitTest *const *lists; /* up to null, each up to a null name */
    const Place *places;                   /* up to a null name; may be null */
    bool (*can_run)(void);                 /* may be null; false skips all with EXIT_SKIPPED */
    bool shares_process;
} Suite;

/* Generated: where the spec declares each function. */
extern const Place places[];

/* `file`, with the line that declares `name` if the spec is at hand. It lasts until the next call.
 */
const char *runner_place(const char *file, const char *name);

/* The whole of `main`. */
int runner_main(int argc, char **argv, const Suite *suite);

/* Ends a test that has a process of its own as skipped, with the reason. */
CUH_PRINTS(1, 2) _Noreturn void runner_skip(const char *format, ...);

#endif
/* Template revision 0.4.0 */
