#include "processes.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

bool hides_the_driver;
bool hides_the_compilers;
bool hides_global_symbols;
bool starts_uninitialized;

static const char *program;

void *real_dlopen(const char *file, int flags) __asm__("__real_dlopen");
void *filtered_dlopen(const char *file, int flags) __asm__("__wrap_dlopen");
void *real_dlsym(void *library, const char *name) __asm__("__real_dlsym");
void *filtered_dlsym(void *library, const char *name) __asm__("__wrap_dlsym");

void *filtered_dlopen(const char *file, int flags)
{
    bool is_hidden = (hides_the_driver && strcmp(file, "libcuda.so.1") == 0) ||
                     (hides_the_compilers && strncmp(file, "libnv", strlen("libnv")) == 0);
    return real_dlopen(is_hidden ? "/no/such/library" : file, flags);
}

void *filtered_dlsym(void *library, const char *name)
{
    return hides_global_symbols && library == RTLD_DEFAULT ? NULL : real_dlsym(library, name);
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
        if (!starts_uninitialized) {
            OK(cuInit(
                0)); /* as an embedding program does, and without loading the layer's driver */
        }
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
