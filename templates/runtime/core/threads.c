#include "threads.h"

#include "os.h"
#include "postponed.h"

/* A number ends in its place here. Place zero is for threads whose exit will go unnoticed. */
#define THREAD_PLACES 1024

static uint64_t living_threads[THREAD_PLACES];
static _Thread_local uint64_t own_number;

static void note_thread_exit(void *place)
{
    cuh_postponed_untie(CUH_EXCHANGE((uint64_t *)place, 0, CUH_ACQ_REL));
}

static uint64_t new_thread_number(void)
{
    static uint64_t last;
    uint64_t base = CUH_ADD(&last, 1, CUH_RELAXED) * THREAD_PLACES;
    for (size_t place = 1; place < THREAD_PLACES; place++) {
        uint64_t vacant = 0;
        if (CUH_COMPARE_EXCHANGE(&living_threads[place], &vacant, base + place, CUH_RELAXED)) {
            (void)cuh_os_at_thread_exit(CUH_EXIT_OF_NUMBER, note_thread_exit,
                                        &living_threads[place]);
            return base + place;
        }
    }
    return base;
}

uint64_t cuh_thread_number(void)
{
    if (own_number == 0) {
        own_number = new_thread_number();
    }
    return own_number;
}

/* Inlined, its lookup would be hoisted into paths that do not need it. */
CUH_NEVER_INLINE uint64_t cuh_thread_number_if_any(void)
{
    return own_number;
}

bool cuh_thread_is_alive(uint64_t number)
{
    size_t place = number % THREAD_PLACES;
    return place == 0 || CUH_LOAD(&living_threads[place], CUH_ACQUIRE) == number;
}
