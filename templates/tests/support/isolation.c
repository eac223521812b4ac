#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "isolation.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TIME_LIMIT_SECONDS 120

static void read_and_close(FILE *file, char *text, size_t size)
{
    rewind(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
}

#ifdef _WIN32

#include <io.h>
#include <windows.h>

/* This needs what windows.h declares. */
#include <shlwapi.h>

#define CHOSEN_TEST "CUHANDLE_TEST_ALONE"
#define FIRST_EXCEPTION_CODE 0xc0000000

Ending isolation_run(const struct CMUnitTest *test, void (*run)(const struct CMUnitTest *),
                     char *errors, size_t size)
{
    (void)run;
    FILE *file = fopen(_tempnam(NULL, "test"), "w+bTD");
    assert_non_null(file);
    STARTUPINFOA startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = (HANDLE)_get_osfhandle(_fileno(file)),
    };
    char program[MAX_PATH];
    PROCESS_INFORMATION child;
    GetModuleFileNameA(NULL, program, sizeof program);
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    SetEnvironmentVariableA(CHOSEN_TEST, test->name);
    SetEnvironmentVariableA("CMOCKA_TEST_ABORT", "1");
    assert_true(CreateProcessA(program, NULL, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child));
    bool is_late = WaitForSingleObject(child.hProcess, TIME_LIMIT_SECONDS * 1000) != WAIT_OBJECT_0;
    DWORD code = 0;
    GetExitCodeProcess(child.hProcess, &code);
    TerminateProcess(child.hProcess, EXIT_FAILURE);
    CloseHandle(child.hProcess);
    CloseHandle(child.hThread);
    read_and_close(file, errors, size);
    return is_late                        ? ENDED_LATE
           : code == EXIT_SUCCESS         ? ENDED_WELL
           : code == EXIT_SKIPPED         ? ENDED_SKIPPED
           : code >= FIRST_EXCEPTION_CODE ? ENDED_CRASHED
                                          : ENDED_FAILED;
}

bool isolation_was_started_for(const struct CMUnitTest *test)
{
    const char *chosen = getenv(CHOSEN_TEST);
    return chosen != NULL && strcmp(chosen, test->name) == 0;
}

bool isolation_matches(const char *pattern, const char *name)
{
    return PathMatchSpecA(name, pattern);
}

#else

#include <fnmatch.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static void prepare_child(int errors)
{
    static const int caught_by_cmocka[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS};
    for (size_t i = 0; i < sizeof caught_by_cmocka / sizeof caught_by_cmocka[0]; i++) {
        signal(caught_by_cmocka[i], SIG_DFL);
    }
    dup2(errors, STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    alarm(TIME_LIMIT_SECONDS);
}

Ending isolation_run(const struct CMUnitTest *test, void (*run)(const struct CMUnitTest *),
                     char *errors, size_t size)
{
    FILE *file = tmpfile();
    assert_non_null(file);
    pid_t child = fork();
    if (child == 0) {
        prepare_child(fileno(file));
        run(test);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    read_and_close(file, errors, size);
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGABRT) {
        return WTERMSIG(status) == SIGALRM ? ENDED_LATE : ENDED_CRASHED;
    }
    bool is_skipped = WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIPPED;
    return status == 0 ? ENDED_WELL : is_skipped ? ENDED_SKIPPED : ENDED_FAILED;
}

bool isolation_was_started_for(const struct CMUnitTest *test)
{
    (void)test;
    return false;
}

bool isolation_matches(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}

#endif
