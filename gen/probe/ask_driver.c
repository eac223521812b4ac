/*
 * Asks the libcuda that is its argument what it knows, and prints one answer to a line. Its input
 * has the name and the pinned version of each function to look up. It needs no GPU and no header.
 *
 * handlegen compiles and runs this, since a statically linked program cannot load a driver.
 */
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CODES_TO_ASK 2000
#define LEGACY_STREAM_VARIANTS 1
#define LONGEST_LINE 512

typedef int (*GetVersion)(int *);
typedef int (*GetErrorText)(int, const char **);
typedef int (*GetProcAddress)(const char *, void **, int, uint64_t, int *);

static uintptr_t find(void *library, const char *name)
{
    return (uintptr_t)dlsym(library, name);
}

static void print_texts(const char *kind, GetErrorText get_text)
{
    for (int code = 0; get_text != NULL && code < CODES_TO_ASK; code++) {
        const char *text = NULL;
        if (get_text(code, &text) == 0 && text != NULL) {
            printf("%s %d %s\n", kind, code, text);
        }
    }
}

static void print_resolved(GetProcAddress get_address)
{
    char name[LONGEST_LINE];
    while (fgets(name, sizeof name, stdin) != NULL) {
        char *space = name + strcspn(name, " ");
        int version = (int)strtol(space, NULL, 10);
        *space = '\0';
        void *address = NULL;
        int found = 0;
        if (get_address(name, &address, version, LEGACY_STREAM_VARIANTS, &found) == 0 &&
            address != NULL) {
            printf("resolved %s\n", name);
        }
    }
}

static int refuse(const char *why)
{
    printf("refused %s\n", why);
    return 0;
}

int main(int argc, char **argv)
{
    void *library = dlopen(argv[argc - 1], RTLD_LAZY | RTLD_LOCAL);
    if (library == NULL) {
        return refuse(dlerror());
    }
    GetVersion get_version = (GetVersion)find(library, "cuDriverGetVersion");
    GetProcAddress get_address = (GetProcAddress)find(library, "cuGetProcAddress_v2");
    int version = 0;
    if (get_version == NULL || get_address == NULL) {
        return refuse("it is not a CUDA driver of 12.0 or later");
    }
    if (get_version(&version) != 0) {
        return refuse("it does not answer, so it may be the toolkit's stub");
    }
    printf("version %d\n", version);
    print_texts("names", (GetErrorText)find(library, "cuGetErrorName"));
    print_texts("strings", (GetErrorText)find(library, "cuGetErrorString"));
    print_resolved(get_address);
    return 0;
}
