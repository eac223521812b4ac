#include "processes.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char *hidden_libraries;

static const char *program;

void *real_dlopen(const char *file, int flags) __asm__("__real_dlopen");
void *real_dlsym(void *library, const char *name) __asm__("__real_dlsym");
void *filtered_dlopen(const char *file, int flags) __asm__("__wrap_dlopen");
void *filtered_dlsym(void *library, const char *name) __asm__("__wrap_dlsym");

/* Any NVVM is the fake, so that a real toolkit on this machine changes nothing. */
void *filtered_dlopen(const char *file, int flags)
{
    if (hidden_libraries != NULL && strstr(file, hidden_libraries) != NULL) {
        return real_dlopen("/no/such/library", flags);
    }
    if (strstr(file, "libnvvm") != NULL) {
        return flags & RTLD_NOLOAD ? NULL
                                   : real_dlopen(beside_program("libcuhandle_fake.so"), flags);
    }
    return real_dlopen(
        strstr(file, "libnvrtc.so.12") ? beside_program("libcuhandle_fake.so") : file, flags);
}

void *filtered_dlsym(void *library, const char *name)
{
    return hidden_libraries != NULL && library == RTLD_DEFAULT ? NULL : real_dlsym(library, name);
}

const char *beside_program(const char *name)
{
    static char path[4096];
    snprintf(path, sizeof path, "%.*s%s", (int)(strrchr(program, '/') + 1 - program), program,
             name);
    return path;
}

void run_in_child(void (*body)(void), const char *errors)
{
    int ends[2];
    OK(pipe(ends));
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        setenv("CMOCKA_TEST_ABORT", "1", 1);
        alarm(20);
        fake_install();
        body();
        exit(0);
    }
    close(ends[1]);
    char written[4096] = "";
    FILE *stream = fdopen(ends[0], "r");
    (void)!fread(written, 1, sizeof written - 1, stream);
    fclose(stream);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_string_equal(written, errors);
    assert_int_equal(status, 0);
}

int main(int argc, char **argv)
{
    (void)argc;
    program = argv[0];
    return suite_run(argv, NULL, NULL);
}
