/* The places in the program that call the driver. Each is stored once, and never freed. */
#include "findings.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Room for the fake's own frames, which come first. */
#define OWN_FRAMES 10

typedef struct Frame {
    const void *address;
    FakeText lines;
} Frame;

static void *known_sites;
static void *known_frames;

static int compare_sites(const void *left, const void *right)
{
    const FakeSite *a = left;
    const FakeSite *b = right;
    int order = memcmp(a->frames, b->frames, sizeof a->frames);
    order = order != 0 ? order : strcmp(a->function, b->function);
    if (order != 0 || a->kernel == NULL || b->kernel == NULL) {
        return order != 0 ? order : (a->kernel != NULL) - (b->kernel != NULL);
    }
    return strcmp(a->kernel, b->kernel);
}

static const FakeSite *stored(const FakeSite *site)
{
    const FakeSite **found = tfind(site, &known_sites, compare_sites);
    if (found != NULL) {
        return *found;
    }
    FakeSite *copy = fake_copy(site, sizeof *site);
    copy->kernel = site->kernel != NULL ? fake_copy(site->kernel, strlen(site->kernel) + 1) : NULL;
    tsearch(copy, &known_sites, compare_sites);
    return copy;
}

const FakeSite *fake_site_of_call(const char *function, const void *caller)
{
    void *frames[OWN_FRAMES + FAKE_MOST_FRAMES];
    size_t count = fake_system_stack(frames, sizeof frames / sizeof frames[0]);
    size_t first = 0;
    while (first < count && frames[first] != caller) {
        first++;
    }
    FakeSite site = {function, .depth = 1, .frames = {(void *)caller}};
    for (; site.depth < FAKE_MOST_FRAMES && first + site.depth < count; site.depth++) {
        site.frames[site.depth] = frames[first + site.depth];
    }
    return stored(&site);
}

const FakeSite *fake_site_with_kernel(const FakeSite *site, const char *kernel)
{
    FakeSite named = *site;
    named.kernel = kernel;
    return stored(&named);
}

static int compare_frames(const void *left, const void *right)
{
    return fake_compare((uintptr_t)((const Frame *)left)->address,
                        (uintptr_t)((const Frame *)right)->address);
}

static const char *lines_of(const void *address)
{
    Frame **found = tfind(&(Frame){.address = address}, &known_frames, compare_frames);
    if (found != NULL) {
        return (*found)->lines.text;
    }
    Frame *frame = fake_copy(&(Frame){.address = address}, sizeof *frame);
    fake_system_describe_code(&frame->lines, address);
    tsearch(frame, &known_frames, compare_frames);
    return frame->lines.text;
}

/* What lies beyond `main`, or beyond a thread's function, is the C library's. */
void fake_describe_stack(FakeText *text, const FakeSite *site)
{
    for (size_t i = 0; i < site->depth && !fake_system_is_c_library(site->frames[i]); i++) {
        fake_append(text, "%s", lines_of(site->frames[i]));
    }
}
