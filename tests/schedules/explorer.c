/* Link with --wrap for free, and for the calls through which the layer locks and sleeps. */
#include "explorer.h"

#include <errno.h>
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
    void (*body)(void);    /* null once it has finished */
    const void *sleeps_on; /* a mutex, a signal, or `napping` */
} Thread;

typedef struct Choice {
    int taken;
    int options;
} Choice;

static Thread threads[MOST_THREADS];
static _Thread_local Thread *self;
static sem_t all_have_finished;
static const char napping;
static const Group *current_group;

/* A schedule follows the choices up to `planned`, and from there takes each first option. */
static Choice choices[MOST_CHOICES];
static size_t planned;
static size_t made;
static int preemptions;
static int naps;

/* What a thread frees stays poisoned until the schedule is over, so that any use of it shows. */
static char *freed[MOST_FREES];
static size_t freed_count;

void real_free(void *memory) __asm__("__real_free");
void quarantine(void *memory) __asm__("__wrap_free");
int on_lock(int *mutex) __asm__("__wrap_pthread_mutex_lock");
int on_try_lock(int *mutex) __asm__("__wrap_pthread_mutex_trylock");
int on_unlock(int *mutex) __asm__("__wrap_pthread_mutex_unlock");
int on_wait(const void *signal, int *mutex) __asm__("__wrap_pthread_cond_wait");
int wake_sleepers(const void *on) __asm__("__wrap_pthread_cond_broadcast");
int on_nap(void) __asm__("__wrap_nanosleep");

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

static bool can_run(const Thread *thread)
{
    return thread != NULL && thread->body != NULL && thread->sleeps_on == NULL;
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
    /* A nap ends only once nobody else can run, so that polling is no endless choice. */
    if (count == 0 && is_anyone_left) {
        if (++naps > MOST_CHOICES) {
            schedule_fails("every thread sleeps");
        }
        wake_sleepers(&napping);
        return choose_thread();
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

int wake_sleepers(const void *on)
{
    for (Thread *thread = threads; thread < threads + MOST_THREADS; thread++) {
        thread->sleeps_on = thread->sleeps_on == on ? NULL : thread->sleeps_on;
    }
    return 0;
}

static void sleep_on(const void *on)
{
    if (self == NULL) {
        schedule_fails("a lock was left taken");
    }
    self->sleeps_on = on;
    take_turns();
}

/* A mutex here is its first word. */
int on_try_lock(int *mutex)
{
    schedule_point(mutex);
    return *mutex != 0 ? EBUSY : (*mutex)++;
}

int on_lock(int *mutex)
{
    while (on_try_lock(mutex) != 0) {
        sleep_on(mutex);
    }
    return 0;
}

int on_unlock(int *mutex)
{
    *mutex = 0;
    return wake_sleepers(mutex);
}

int on_wait(const void *signal, int *mutex)
{
    on_unlock(mutex);
    sleep_on(signal);
    return on_lock(mutex);
}

int on_nap(void)
{
    if (self != NULL) {
        sleep_on(&napping);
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
        preemptions = naps = 0;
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
