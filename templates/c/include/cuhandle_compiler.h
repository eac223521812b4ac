/* Every compiler extension that the layer uses, as gcc and clang spell it and as MSVC does. */
#ifndef CUH_COMPILER_H
#define CUH_COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * The layer's definitions are hidden unless CUH_SHARED is defined while they are compiled. So two
 * libraries that each embed a layer never call each other's.
 */
#ifndef CUH_API
#if !defined(CUH_SHARED)
#define CUH_API
#elif defined(_WIN32)
#define CUH_API __declspec(dllexport)
#else
#define CUH_API __attribute__((visibility("default")))
#endif
#endif

/* On Windows everything is hidden unless it is exported. */
#ifdef _WIN32
#define CUH_BEGIN_HIDDEN
#define CUH_END_HIDDEN
#else
#define CUH_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define CUH_END_HIDDEN _Pragma("GCC visibility pop")
#endif

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define CUH_HAS_EXCEPTIONS 1
#endif

/* clang excuses an unused inline function only in a header, and a lean layer joins its headers. */
#ifdef __clang__
#define CUH_BEGIN_JOINED_FILES                                                                     \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wunused-function\"")
#define CUH_END_JOINED_FILES _Pragma("clang diagnostic pop")
#else
#define CUH_BEGIN_JOINED_FILES
#define CUH_END_JOINED_FILES
#endif

#ifndef _MSC_VER

#define CUH_CHECK_RESULT __attribute__((warn_unused_result))
#define CUH_NEVER_INLINE __attribute__((noinline))
#define CUH_FLATTEN __attribute__((flatten))
#define CUH_LIKELY(condition) __builtin_expect(condition, 1)
#define CUH_TYPE_OF(value) __typeof__(value)
#define CUH_KEEP_IN_REGISTER(value) __asm__("" : "+r"(value))

/* Each starts the definition of a function that runs when the layer is loaded, or at exit. */
#define CUH_AT_LOAD(name) __attribute__((constructor)) static void name(void)
/* The priority puts it after the C++ destructors of its own library, which may release handles. */
#define CUH_AT_UNLOAD(name) __attribute__((destructor(101))) static void name(void)

#define CUH_SYMBOL(name) __asm__(name)

/* Only the tests need this, and they are not built with MSVC. */
#define CUH_RETURN_ADDRESS() __builtin_return_address(0)

#if defined(_WIN32) && !defined(__clang__)
#define CUH_PRINTS(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define CUH_PRINTS(text, first) __attribute__((format(printf, text, first)))
#endif

#if __GNUC__ >= 11 || (defined(__clang__) && __clang_major__ >= 14)
#define CUH_THREAD_POINTER() __builtin_thread_pointer()
#endif

/* Atomic operations work on plain members, since a box's layout is shared with C++. */
#define CUH_RELAXED __ATOMIC_RELAXED
#define CUH_ACQUIRE __ATOMIC_ACQUIRE
#define CUH_RELEASE __ATOMIC_RELEASE
#define CUH_ACQ_REL __ATOMIC_ACQ_REL
#define CUH_SEQ_CST __ATOMIC_SEQ_CST

/* CUH_ADD and CUH_SUBTRACT give the new value. A failed comparison updates `*expected`. */
#define CUH_LOAD(at, order) __atomic_load_n(at, order)
#define CUH_STORE(at, value, order) __atomic_store_n(at, value, order)
#define CUH_EXCHANGE(at, value, order) __atomic_exchange_n(at, value, order)
#define CUH_ADD(at, value, order) __atomic_add_fetch(at, value, order)
#define CUH_SUBTRACT(at, value, order) __atomic_sub_fetch(at, value, order)
#define CUH_COMPARE_EXCHANGE(at, expected, value, order)                                           \
    __atomic_compare_exchange_n(at, expected, value, false, order, __ATOMIC_RELAXED)

#else

#include <intrin.h>
#include <sal.h>
#include <string.h>

#ifndef _M_X64
#error "With MSVC the layer relies on the memory ordering of x64."
#endif

#ifdef __cplusplus
#include <type_traits>
#define CUH_TYPE_OF(value) std::decay_t<decltype(value)>
#else
#define CUH_TYPE_OF(value) __typeof__(value)
#endif

#define CUH_CHECK_RESULT _Check_return_
#define CUH_NEVER_INLINE __declspec(noinline)
#define CUH_FLATTEN
#define CUH_PRINTS(text, first)
#define CUH_LIKELY(condition) (condition)
#define CUH_KEEP_IN_REGISTER(value) ((void)0)

/*
 * The C runtime calls each pointer in this section before main. The linker is told to keep the
 * pointer, which nothing refers to, so `name` must be unique in the layer.
 */
#pragma section(".CRT$XCU", read)
#define CUH_AT_LOAD(name)                                                                          \
    static void name(void);                                                                        \
    __pragma(comment(linker, "/include:cuh_" #name "_at_load")) __declspec(                        \
        allocate(".CRT$XCU")) void (*const cuh_##name##_at_load)(void) = name;                     \
    static void name(void)
#define CUH_AT_UNLOAD(name)                                                                        \
    static void name(void);                                                                        \
    CUH_AT_LOAD(register_##name)                                                                   \
    {                                                                                              \
        atexit(name);                                                                              \
    }                                                                                              \
    static void name(void)

/* On x64 every load acquires and every interlocked operation orders all, so no order is needed. */
#define CUH_LOAD(at, order) ((CUH_TYPE_OF(*(at)))cuh_load_word(at, sizeof *(at)))
#define CUH_STORE(at, value, order) ((void)cuh_exchange_word(at, sizeof *(at), (int64_t)(value)))
#define CUH_EXCHANGE(at, value, order)                                                             \
    ((CUH_TYPE_OF(*(at)))cuh_exchange_word(at, sizeof *(at), (int64_t)(value)))
#define CUH_ADD(at, value, order)                                                                  \
    ((CUH_TYPE_OF(*(at)))cuh_add_to_word(at, sizeof *(at), (int64_t)(value)))
#define CUH_SUBTRACT(at, value, order) CUH_ADD(at, -(int64_t)(value), order)
#define CUH_COMPARE_EXCHANGE(at, expected, value, order)                                           \
    cuh_compare_exchange_word(at, sizeof *(at), expected, (int64_t)(value))

/* A word has one, four or eight bytes. Only the last two are added to, or compared. */
static inline int64_t cuh_load_word(const volatile void *at, size_t size)
{
    int64_t word = size == 1   ? *(const volatile uint8_t *)at
                   : size == 4 ? *(const volatile int32_t *)at
                               : *(const volatile int64_t *)at;
    _ReadWriteBarrier();
    return word;
}

static inline int64_t cuh_exchange_word(volatile void *at, size_t size, int64_t value)
{
    return size == 1   ? _InterlockedExchange8((volatile char *)at, (char)value)
           : size == 4 ? _InterlockedExchange((volatile long *)at, (long)value)
                       : _InterlockedExchange64((volatile long long *)at, value);
}

static inline int64_t cuh_add_to_word(volatile void *at, size_t size, int64_t value)
{
    return value + (size == 4 ? _InterlockedExchangeAdd((volatile long *)at, (long)value)
                              : _InterlockedExchangeAdd64((volatile long long *)at, value));
}

static inline bool cuh_compare_exchange_word(volatile void *at, size_t size, void *expected,
                                             int64_t value)
{
    int64_t wanted = cuh_load_word(expected, size);
    int64_t seen = size == 4
                       ? _InterlockedCompareExchange((volatile long *)at, (long)value, (long)wanted)
                       : _InterlockedCompareExchange64((volatile long long *)at, value, wanted);
    memcpy(expected, &seen, size);
    return seen == wanted;
}

#endif

#endif
/* Template revision 0.4.0 */
