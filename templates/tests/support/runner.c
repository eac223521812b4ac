#include "runner.h"

#include "isolation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const Suite *running;
static const char *running_test;
static bool shares_process;

void runner_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    printf("skipped: ");
    vprintf(format, arguments);
    printf(running_test != NULL ? " [%s]\n" : "\n", running_test);
    va_end(arguments);
    exit(EXIT_SKIPPED);
}

/* The tests run from the project's root, from the output, or from a folder that was built there. */
static FILE *open_nearby(const char *file)
{
    static const char upwards[] = "../../../../";
    FILE *opened = NULL;
    for (int start = (int)strlen(upwards); start >= 0 && opened == NULL; start -= 3) {
        char path[256];
        snprintf(path, sizeof path, "%s%s", upwards + start, file);
        opened = fopen(path, "r");
    }
    return opened;
}

/* No generated file has a line's number, since then a new comment in the spec would change it. */
const char *runner_place(const char *file, const char *name)
{
    static char place[256];
    char declaration[128];
    snprintf(declaration, sizeof declaration, "\"%s\" {", name);
    snprintf(place, sizeof place, "%s", file);
    FILE *spec = open_nearby(file);
    char line[4096];
    for (int number = 1; spec != NULL && fgets(line, sizeof line, spec) != NULL; number++) {
        if (strstr(line, declaration) != NULL || strncmp(line, name, strlen(name)) == 0) {
            snprintf(place, sizeof place, "%s:%d", file, number);
            break;
        }
    }
    if (spec != NULL) {
        fclose(spec);
    }
    return place;
}

/* The longest name wins, since one function's name can start another's. */
static const char *place_of(const char *test)
{
    const Place *best = NULL;
    for (const Place *place = running->places; place != NULL && place->name != NULL; place++) {
        size_t length = strlen(place->name);
        if (strncmp(test, place->name, length) == 0 &&
            (best == NULL || length > strlen(best->name))) {
            best = place;
        }
    }
    return best != NULL ? runner_place(best->where, best->name) : running->name;
}

_Noreturn static void run_alone(const struct CMUnitTest *test)
{
    running_test = test->name;
    void *state = test->initial_state;
    test->test_func(&state);
    exit(EXIT_SUCCESS);
}

static void run_isolated(void **state)
{
    const struct CMUnitTest *test = *state;
    char written[2048] = "";
    fflush(NULL);
    Ending ending = isolation_run(test, run_alone, written, sizeof written);
    if (ending == ENDED_SKIPPED) {
        skip();
    } else if (ending != ENDED_WELL) {
        const char *how = ending == ENDED_LATE      ? "ran out of time"
                          : ending == ENDED_CRASHED ? "crashed"
                                                    : "failed";
        char message[sizeof written + 512];
        snprintf(message, sizeof message, "%s: error: %s %s\n%s", place_of(test->name), test->name,
                 how, written);
        /* Unlike fail_msg, this puts the text into a JUnit report too. */
        _assert_true(false, message, __FILE__, __LINE__);
    }
}

static bool is_wanted(const char *name, char **patterns)
{
    bool is_matched = *patterns == NULL;
    for (; *patterns != NULL && !is_matched; patterns++) {
        is_matched = isolation_matches(*patterns, name);
    }
    return is_matched;
}

/* Counts the wanted tests, and puts them in `tests` unless that is null. */
static size_t gather(struct CMUnitTest *tests, char **patterns)
{
    size_t count = 0;
    for (const struct CMUnitTest *const *list = running->lists; *list != NULL; list++) {
        for (const struct CMUnitTest *test = *list; test->name != NULL; test++) {
            struct CMUnitTest isolated = {
                .name = test->name, .test_func = run_isolated, .initial_state = (void *)test};
            if (isolation_was_started_for(test)) {
                run_alone(test);
            }
            if (!is_wanted(test->name, patterns)) {
                continue;
            }
            if (tests != NULL) {
                tests[count] = shares_process ? *test : isolated;
            }
            count++;
        }
    }
    return count;
}

static int print_usage(const char *program, FILE *stream, int status)
{
    fprintf(stream,
            "Usage: %s [--list | --one-process] [PATTERN]...\n\n%s\n\n"
            "It runs the tests whose names match a PATTERN, such as 'create_*: success', or all.\n"
            "With --list it only names them. A run of no tests fails.\n"
            "With --one-process they share a process, which suits a debugger or a leak checker.\n"
            "For JUnit XML, set CMOCKA_MESSAGE_OUTPUT=xml and CMOCKA_XML_FILE.\n",
            program, running->description);
    return status;
}

int runner_main(int argc, char **argv, const Suite *suite)
{
    running = suite;
    bool only_lists = argc > 1 && strcmp(argv[1], "--list") == 0;
    bool wants_one_process = argc > 1 && strcmp(argv[1], "--one-process") == 0;
    shares_process = suite->shares_process || wants_one_process;
    char **patterns = argv + 1 + (only_lists || wants_one_process);
    for (char **pattern = patterns; *pattern != NULL; pattern++) {
        if (**pattern == '-') {
            bool is_help = strcmp(*pattern, "--help") == 0;
            return print_usage(argv[0], is_help ? stdout : stderr, is_help ? 0 : 2);
        }
    }
    size_t count = gather(NULL, patterns);
    if (count == 0) {
        fprintf(stderr, "%s: error: no test matches; --list names them all\n", argv[0]);
        return EXIT_FAILURE;
    }
    if (!only_lists && suite->can_run != NULL && !suite->can_run()) {
        return EXIT_SKIPPED;
    }
    /* Static, so that a child's leak checker still sees a pointer to it. */
    static struct CMUnitTest *tests;
    tests = calloc(count, sizeof *tests);
    gather(tests, patterns);
    for (size_t i = 0; only_lists && i < count; i++) {
        puts(tests[i].name);
    }
    int failed = only_lists ? 0 : _cmocka_run_group_tests(suite->name, tests, count, NULL, NULL);
    free(tests);
    return failed != 0;
}
