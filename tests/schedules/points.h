/* Included before the layer's sources, this makes each atomic operation a scheduling point. */
#ifndef POINTS_H
#define POINTS_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <cuhandle_compiler.h>

/* Another thread may run before this returns. */
void schedule_point(const volatile void *at);

#define AT_A_POINT(at)                                                                             \
    __extension__({                                                                                \
        __auto_type address_at_point = (at);                                                       \
        schedule_point(address_at_point);                                                          \
        address_at_point;                                                                          \
    })

#undef CUH_LOAD
#undef CUH_STORE
#undef CUH_EXCHANGE
#undef CUH_ADD
#undef CUH_SUBTRACT
#undef CUH_COMPARE_EXCHANGE
#define CUH_LOAD(at, order) __atomic_load_n(AT_A_POINT(at), order)
#define CUH_STORE(at, value, order) __atomic_store_n(AT_A_POINT(at), value, order)
#define CUH_EXCHANGE(at, value, order) __atomic_exchange_n(AT_A_POINT(at), value, order)
#define CUH_ADD(at, value, order) __atomic_add_fetch(AT_A_POINT(at), value, order)
#define CUH_SUBTRACT(at, value, order) __atomic_sub_fetch(AT_A_POINT(at), value, order)
#define CUH_COMPARE_EXCHANGE(at, expected, value, order)                                           \
    __atomic_compare_exchange_n(AT_A_POINT(at), expected, value, false, order, __ATOMIC_RELAXED)

#endif
