/* Link with --wrap for free and syscall, through which the layer's locks sleep. */
#include "explorer.h"

#include <linux/futex.h>
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_PREEMPTIONS 2
#define MOST_CHOICES 4096
#define MOST_FREES 256
#define POISON 0xdb

typedef struct Thread {
    sem_t turn;
    void (*body)(void); /* null once it has finished */
    const uint32_t *sleeps_on;
    uint32_t sleeps_while;
    bool has_timeout;
} Thread;

typedef struct Choice {
    int taken;
    int options;
} Choice;

static Thread threads[MOST_THREADS];
static _Thread_local Thread *self;
static sem_t all_have_finished;
static const Group *current_group;

/* A schedule follows the choices up to `planned`, and from there takes each first option. */
static Choice choices[MOST_CHOICES];
static size_t planned;
static size_t made;
static int preemptions;

/* What a thread frees stays poisoned until the schedule is over, so that any use of it shows. */
static char *freed[MOST_FREES];
static size_t freed_count;

void real_free(void *memory) __asm__("__real_free");
void quarantine(void *memory) __asm__("__wrap_free");
long on_futex(long number, const uint32_t *word, int operation, uint32_t value,
              const void *timeout) __asm__("__wrap_syscall");

void schedule_fails(const char *why)
{
    printf("%s: %s\nThe schedule took these turns:", current_group->name, why);
    for (size_t i = 0; i < made; i++) {
        if (choices[i].taken != 0) {
            printf(" option %d at choice %zu;", choices[i].taken, i);
        }
    }
    puts("");
    fflush(stdout);
    _exit(EXIT_FAILURE);
}

static int choose(int options)
{
    if (options == 1) {
        return 0;
    }
    if (made == MOST_CHOICES) {
        schedule_fails("it does not end");
    }
    /* Addresses decide which values share a lock, so a replay can find fewer options. */
    int taken = made < planned && choices[made].taken < options ? choices[made].taken : 0;
    choices[made++] = (Choice){taken, options};
    return taken;
}

/* A timeout counts only once the word has changed, so that a deadlock still shows. */
static bool is_awake(const Thread *thread)
{
    return thread->sleeps_on == NULL ||
           (thread->has_timeout && *thread->sleeps_on != thread->sleeps_while);
}

static bool can_run(const Thread *thread)
{
    return thread != NULL && thread->body != NULL && is_awake(thread);
}

/* Gives null once all have finished. */
static Thread *choose_thread(void)
{
    Thread *options[MOST_THREADS] = {self};
    int count = can_run(self);
    bool is_anyone_left = false;
    for (Thread *thread = threads; thread < threads + MOST_THREADS; thread++) {
        is_anyone_left = is_anyone_left || thread->body != NULL;
        if (thread != self && can_run(thread) &&
            (!can_run(self) || preemptions < MOST_PREEMPTIONS)) {
            options[count++] = thread;
        }
    }
    if (count == 0 && is_anyone_left) {
        schedule_fails("every thread sleeps");
    }
    Thread *next = count > 0 ? options[choose(count)] : NULL;
    preemptions += can_run(self) && next != self;
    return next;
}

static void take_turns(void)
{
    Thread *next = choose_thread();
    if (next != self) {
        sem_post(next != NULL ? &next->turn : &all_have_finished);
        sem_wait(self != NULL ? &self->turn : &all_have_finished);
    }
}

static void check_not_freed(const volatile void *at, const char *why)
{
    for (size_t i = 0; i < freed_count; i++) {
        if ((uintptr_t)at - (uintptr_t)freed[i] < malloc_usable_size(freed[i])) {
            schedule_fails(why);
        }
    }
}

void schedule_point(const volatile void *at)
{
    if (self != NULL) {
        take_turns();
    }
    check_not_freed(at, "memory is used after it was freed");
}

void quarantine(void *memory)
{
    check_not_freed(memory, "memory is freed twice");
    if (self == NULL || memory == NULL || freed_count == MOST_FREES) {
        real_free(memory);
        return;
    }
    memset(memory, POISON, malloc_usable_size(memory));
    freed[freed_count++] = memory;
}

/* A waking wakes every sleeper, which a futex's caller has to allow for. */
long on_futex(long number, const uint32_t *word, int operation, uint32_t value, const void *timeout)
{
    (void)number;
    if (operation == FUTEX_WAKE_PRIVATE) {
        for (Thread *thread = threads; thread < threads + MOST_THREADS; thread++) {
            thread->sleeps_on = thread->sleeps_on == word ? NULL : thread->sleeps_on;
        }
    } else if (self == NULL) {
        schedule_fails("a lock was left taken");
    } else if (*word == value) {
        self->sleeps_on = word;
        self->sleeps_while = value;
        self->has_timeout = timeout != NULL;
        take_turns();
        self->sleeps_on = NULL;
    }
    return 0;
}

static void *serve(void *thread)
{
    self = thread;
    sem_wait(&self->turn);
    for (;;) {
        if (self->body != NULL) {
            self->body();
        }
        self->body = NULL;
        take_turns();
    }
    return NULL;
}

/* Only one runs at a time, and handing over is far quicker on one core. */
static void start_threads(void)
{
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    sched_setaffinity(0, sizeof one_core, &one_core);
    sem_init(&all_have_finished, 0, 0);
    for (Thread *thread = threads; thread < threads + MOST_THREADS; thread++) {
        sem_init(&thread->turn, 0, 0);
        pthread_create(&(pthread_t){0}, NULL, serve, thread);
    }
}

static bool plan_next_schedule(void)
{
    planned = made;
    while (planned > 0 && ++choices[planned - 1].taken == choices[planned - 1].options) {
        planned--;
    }
    return planned > 0;
}

unsigned long explore(const Group *group)
{
    if (current_group == NULL) {
        start_threads();
    }
    current_group = group;
    unsigned long count = 0;
    do {
        made = 0;
        preemptions = 0;
        group->set_up();
        for (size_t i = 0; i < MOST_THREADS; i++) {
            threads[i].body = group->threads[i];
        }
        take_turns();
        group->check();
        while (freed_count > 0) {
            real_free(freed[--freed_count]);
        }
        count++;
    } while (plan_next_schedule());
    return count;
}
