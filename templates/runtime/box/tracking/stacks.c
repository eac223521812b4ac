/* Where a handle was made. Each distinct stack is put into words once, and kept. */
#include "lock.h"
#include "table.h"
#include "tracking.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_FRAMES 20
#define LINE_SIZE 256

/* Capturing, this file and cuh_tracking_add, unless the compiler has merged some of them. */
#define OWN_FRAMES 2

typedef struct Stack {
    cuh_Entry entry; /* the key is a hash of its frames */
    char text[];
} Stack;

cuh_CallerDescriber cuh_tracking_describe_caller;

static struct {
    cuh_Mutex mutex;
    cuh_Table by_hash;
} stacks;
CUH_FORGET_AT_FORK(stacks, NULL)

/* Gives the stack with this key. If there is none yet, `fresh` becomes it. */
static Stack *find_or_add(uintptr_t key, Stack *fresh)
{
    cuh_HostPause pause = cuh_lock(&stacks.mutex);
    Stack *found = (Stack *)cuh_table_find(&stacks.by_hash, key);
    if (found == NULL && fresh != NULL) {
        fresh->entry.key = key;
        cuh_table_put(&stacks.by_hash, &fresh->entry);
    }
    cuh_unlock(&stacks.mutex, pause);
    if (found != NULL) {
        free(fresh);
    }
    return found != NULL ? found : fresh;
}

static Stack *describe(const char *caller, void **frames, size_t count)
{
    char text[(MAX_FRAMES + 1) * LINE_SIZE] = "";
    size_t length = caller[0] != '\0' ? (size_t)snprintf(text, LINE_SIZE + 1, "%s\n", caller) : 0;
    for (size_t i = OWN_FRAMES; i < count; i++) {
        cuh_os_describe_code(frames[i], text + length, LINE_SIZE);
        length += strlen(text + length);
        text[length++] = '\n';
    }
    Stack *stack = malloc(sizeof *stack + length + 1);
    if (stack != NULL) {
        memcpy(stack->text, text, length + 1);
    }
    return stack;
}

const char *cuh_tracking_stack(void)
{
    char caller[LINE_SIZE] = "";
    cuh_CallerDescriber describe_caller = CUH_LOAD(&cuh_tracking_describe_caller, CUH_ACQUIRE);
    if (describe_caller != NULL) {
        describe_caller(caller, sizeof caller);
    }
    /* Both reading the stack and naming it can wait for the dynamic loader's lock. */
    cuh_HostPause pause = cuh_host_pause();
    void *frames[MAX_FRAMES];
    /* In a forked child, that lock may belong to a thread that is not there. */
    size_t count = cuh_fork_generation == 0 ? cuh_os_capture_stack(frames, MAX_FRAMES) : 0;
    uintptr_t key = 0;
    for (size_t i = 0; i < count; i++) {
        key = cuh_hash(key ^ (uintptr_t)frames[i]);
    }
    for (const char *c = caller; *c != '\0'; c++) {
        key = cuh_hash(key ^ (unsigned char)*c);
    }
    Stack *stack = find_or_add(key, NULL);
    if (stack == NULL) {
        stack = find_or_add(key, describe(caller, frames, count));
    }
    cuh_host_resume(pause);
    return stack != NULL ? stack->text : NULL;
}
