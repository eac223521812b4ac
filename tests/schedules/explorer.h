/* Runs a few threads one at a time, in every order that has at most two preemptions. */
#ifndef EXPLORER_H
#define EXPLORER_H

#include "points.h"

#define MOST_THREADS 3

typedef struct Group {
    const char *name;
    void (*set_up)(void);
    void (*threads[MOST_THREADS])(void); /* the last may be null */
    void (*check)(void);
} Group;

/* Gives the number of schedules. */
unsigned long explore(const Group *group);

/* Prints the schedule, and ends the process. */
_Noreturn void schedule_fails(const char *why);

#endif
