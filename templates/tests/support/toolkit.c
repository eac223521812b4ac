#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include "toolkit.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool choose(Toolkit *toolkit, const char *chosen_by, const char *home)
{
    if (home == NULL || home[0] == '\0') {
        return false;
    }
    toolkit->chosen_by = chosen_by;
    snprintf(toolkit->home, sizeof toolkit->home, "%s", home);
    return true;
}

static bool has_headers(Toolkit *toolkit, const char *middle, const char *target)
{
    char header[TOOLKIT_PATH_SIZE + 8];
    int length = snprintf(toolkit->include, sizeof toolkit->include, "%s%s%s/include",
                          toolkit->home, middle, target);
    snprintf(header, sizeof header, "%s/cuda.h", toolkit->include);
    return length < (int)sizeof toolkit->include && access(header, R_OK) == 0;
}

/* On Windows the toolkit's installer sets CUDA_PATH, and its headers are always in include/. */
#ifdef _WIN32
#define choose_by_nvcc(toolkit) false
#define has_target_headers(toolkit) false
#else

static void drop_last_name(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash != NULL) {
        *slash = '\0';
    }
}

static bool choose_by_nvcc(Toolkit *toolkit)
{
    const char *folder = getenv("PATH");
    while (folder != NULL && *folder != '\0') {
        char nvcc[TOOLKIT_PATH_SIZE];
        char resolved[TOOLKIT_PATH_SIZE];
        int length = (int)strcspn(folder, ":");
        snprintf(nvcc, sizeof nvcc, "%.*s/nvcc", length, folder);
        if (access(nvcc, X_OK) == 0 && realpath(nvcc, resolved) != NULL) {
            drop_last_name(resolved);
            drop_last_name(resolved);
            return choose(toolkit, "the nvcc on PATH", resolved[0] != '\0' ? resolved : "/");
        }
        folder += length + (folder[length] == ':');
    }
    return false;
}

static bool has_target_headers(Toolkit *toolkit)
{
    char targets[TOOLKIT_PATH_SIZE + 16];
    snprintf(targets, sizeof targets, "%s/targets", toolkit->home);
    struct dirent **entries = NULL;
    int count = scandir(targets, &entries, NULL, alphasort);
    bool found = false;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        found = found || (name[0] != '.' && has_headers(toolkit, "/targets/", name));
        free(entries[i]);
    }
    free(entries);
    return found;
}

#endif

bool toolkit_find(Toolkit *toolkit, const char *cuda_home)
{
    (void)(choose(toolkit, "--cuda-home", cuda_home) ||
           choose(toolkit, "CUDA_HOME", getenv("CUDA_HOME")) ||
           choose(toolkit, "CUDA_PATH", getenv("CUDA_PATH")) || choose_by_nvcc(toolkit) ||
           choose(toolkit, "the default", "/usr/local/cuda"));
    return has_headers(toolkit, "", "") || has_target_headers(toolkit);
}
