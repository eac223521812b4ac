/* The list of live handles as lines on stderr, with repeats counted. */
#include "report.h"
#include "tracking.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CUH_BEGIN_HIDDEN

#define TEXT_SIZE 160

static int compare_makers(const cuh_LiveHandle *a, const cuh_LiveHandle *b)
{
    int order = strcmp(a->type, b->type);
    return order != 0 ? order : strcmp(a->function, b->function);
}

/* How many of `handles`, from the first on, are alike. */
static size_t run_length(const cuh_LiveHandle *const *handles, size_t count,
                         int (*compare)(const cuh_LiveHandle *, const cuh_LiveHandle *))
{
    size_t length = 1;
    while (length < count && compare(handles[0], handles[length]) == 0) {
        length++;
    }
    return length;
}

/* Two handles are repeats if they were made in one place, and the same kinds keep them. */
static int compare_stories(const cuh_LiveHandle *a, const cuh_LiveHandle *b)
{
    int order = a->is_root != b->is_root ? b->is_root - a->is_root : compare_makers(a, b);
    if (order == 0 && a->stack != b->stack) {
        order = strcmp(a->stack != NULL ? a->stack : "", b->stack != NULL ? b->stack : "");
    }
    if (order == 0 && a->pending != b->pending) {
        order = strcmp(a->pending != NULL ? a->pending : "", b->pending != NULL ? b->pending : "");
    }
    size_t i = 0;
    size_t j = 0;
    while (order == 0 && i < a->keeper_count && j < b->keeper_count) {
        order = compare_makers(a->keepers[i], b->keepers[j]);
        i += run_length(a->keepers + i, a->keeper_count - i, compare_makers);
        j += run_length(b->keepers + j, b->keeper_count - j, compare_makers);
    }
    return order != 0 ? order : (i < a->keeper_count) - (j < b->keeper_count);
}

/* A census has its handles in the order of their making, which breaks ties. */
static int sort_by_maker(const void *left, const void *right)
{
    const cuh_LiveHandle *a = *(const cuh_LiveHandle *const *)left;
    const cuh_LiveHandle *b = *(const cuh_LiveHandle *const *)right;
    int order = compare_makers(a, b);
    return order != 0 ? order : (a > b) - (a < b);
}

static int sort_by_story(const void *left, const void *right)
{
    int order = compare_stories(*(const cuh_LiveHandle *const *)left,
                                *(const cuh_LiveHandle *const *)right);
    return order != 0 ? order : sort_by_maker(left, right);
}

static void name_run(char text[TEXT_SIZE], const cuh_LiveHandle *first, size_t count)
{
    if (count == 1) {
        snprintf(text, TEXT_SIZE, "%s 0x%" PRIxPTR " from %s", first->type, first->raw,
                 first->function);
    } else {
        snprintf(text, TEXT_SIZE, "%zu x %s from %s, the first 0x%" PRIxPTR, count, first->type,
                 first->function, first->raw);
    }
}

static void print_run(const cuh_LiveHandle *const *run, size_t count)
{
    const cuh_LiveHandle *first = run[0];
    char name[TEXT_SIZE];
    char size[TEXT_SIZE] = "";
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += run[i]->bytes;
    }
    if (bytes > 0) {
        snprintf(size, sizeof size, ", %zu bytes%s", bytes, count > 1 ? " in all" : "");
    }
    name_run(name, first, count);
    cuh_print_line("  %s%s%s", first->is_root ? "root: " : "", name, size);
    if (first->pending != NULL) {
        cuh_print_line("    %s", first->pending);
    }
    for (size_t i = 0, length = 0; i < first->keeper_count; i += length) {
        length = run_length(first->keepers + i, first->keeper_count - i, compare_makers);
        name_run(name, first->keepers[i], length);
        cuh_print_line("    %skept by %s", count > 1 ? "the first is " : "", name);
    }
    for (const char *at = first->stack; at != NULL && *at != '\0'; at += strcspn(at, "\n") + 1) {
        cuh_print_line("    made at %.*s", (int)strcspn(at, "\n"), at);
    }
}

CUresult cuh_census_print(bool is_at_exit)
{
    cuh_Census census;
    CUresult status = cuh_census_take(&census);
    census.count = is_at_exit && census.leak_count == 0 ? 0 : census.count;
    if (census.count > 0) {
        cuh_print_line("%zu %s alive%s:", census.count,
                       census.count == 1 ? "handle is" : "handles are",
                       is_at_exit ? " at exit" : "");
        for (size_t i = 0; i < census.count; i++) {
            const cuh_LiveHandle *handle = census.order[i];
            qsort((void *)handle->keepers, handle->keeper_count, sizeof(cuh_LiveHandle *),
                  sort_by_maker);
        }
        qsort((void *)census.order, census.count, sizeof(cuh_LiveHandle *), sort_by_story);
    }
    for (size_t i = 0, length = 0; i < census.count; i += length) {
        length = run_length(census.order + i, census.count - i, compare_stories);
        print_run(census.order + i, length);
    }
    cuh_census_free(&census);
    return status;
}

CUresult cuh_print_live_handles(void)
{
    return cuh_census_print(false);
}

CUH_END_HIDDEN
