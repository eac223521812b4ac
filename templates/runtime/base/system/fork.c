#include "fork.h"

#include <string.h>

uint16_t cuh_fork_generation;

static cuh_ForkEntry *fork_entries;

static void start_child(void)
{
    cuh_fork_generation++;
    for (const cuh_ForkEntry *entry = fork_entries; entry != NULL; entry = entry->next) {
        memset(entry->state, 0, entry->size);
        if (entry->handler != NULL) {
            entry->handler();
        }
    }
}

/* Only constructors call it, and those run one at a time. */
void cuh_fork_add(cuh_ForkEntry *entry)
{
    if (fork_entries == NULL) {
        cuh_os_after_fork(start_child);
    }
    entry->next = fork_entries;
    fork_entries = entry;
}
