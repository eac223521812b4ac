/* What a generated test says about one function, and the checks that it makes along the way. */
#ifndef SUBJECT_H
#define SUBJECT_H

#include "cmocka_include.h"
#include "fake/fake.h"
#include "runtime/steps.h"
#include "runtime/types.h"

#include <string.h>

/* An argument to leave null or empty, and what must come of that. */
typedef struct Omission {
    const char *name;
    CUresult status;
    bool gives_nothing;
} Omission;

typedef struct Subject {
    const char *name;
    void (*drive)(void);      /* makes the arguments, calls once, and releases everything */
    const char *const *calls; /* the driver functions that the call makes, or with a body may */
    const char *const *needs; /* without any of these it must refuse to start */
    const char *const
        *skipped; /* calls that need a history, so the fake only checks their handles */
    const char *const *reported; /* calls of a step in its release that passes a failure on */
    const char *operation;       /* the call that runs in the target context */
    const char *release;         /* the call that ends the result */
    const Omission *omissions;   /* up to a null name */
    int allocations;             /* of a successful call of a generated function */
    int64_t library_success;     /* what `library_status` is unless a library fails */
    int library_failure;         /* it and the next further from zero are codes that no API maps */
    const char *const *reasonless; /* calls that only return null when they fail */
    CUresult null_result;          /* of those */
    bool has_library_status;
    bool is_generated;
    bool is_users_body;
    bool has_restore_status;
    bool switches;
    bool breaks_capture;  /* by a call of its own, which is not the layer's to guard */
    bool spoils_captures; /* by a destroy that no guard helps */
    bool ends_early;      /* if that fails, the resource is never ended */
    bool leases;          /* its release keeps a spare, and never calls `release` */
    bool changes_context; /* for a moment, by making one */
    bool leaves_context_changed;
    bool releases_in_context;
    bool needs_descriptors; /* it refuses on a system that has none */
    bool irreversible;
    bool reports;
} Subject;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The cmocka tests. Each takes a Subject as its state. */
void test_success(void **state);
void test_missing_arguments(void **state);
void test_missing_driver_functions(void **state);
void test_every_fault(void **state);
void test_four_outcomes(void **state);

#define SUBJECT_TEST(subject, test)                                                                \
    {                                                                                              \
        .name = #subject ": " #test, .test_func = test_##test, .initial_state = &subject##_subject \
    }

/* Arguments. */
bool trial_omits(const char *name);
bool trial_omits_any(void);
uintptr_t trial_object(const char *type);
uintptr_t trial_numbered_object(const char *type);
void *trial_host_object(void);
void *trial_memory(void);
void trial_callback(void);
CUresult *trial_restore_status(void);
int *trial_library_status(void);
int64_t *trial_wide_library_status(void);

/* Takes over a reference, and drops it once the result is released. */
void trial_keep_to_the_end(cuh_OpaqueHandle handle);

#define GIVEN(name) (trial_omits(#name) ? (CUH_TYPE_OF(name)){0} : (name))
#define ADDRESS_OF(name) (trial_omits(#name) ? NULL : &(name))

/* An output starts as garbage, since it must be overwritten and never read. */
#define POISON(name) memset(&(name), trial_omits(#name) ? 0 : 0xa5, sizeof(name))

/* The stages of a drive. trial_end_call is true after a plain success. */
void trial_begin_call(CUcontext target);
bool trial_end_call(CUresult status);
void trial_begin_release(void);

/* A raw value that the test made must end exactly once: by the layer if it was adopted. */
void trial_track(uintptr_t raw, bool (*is_alive)(uintptr_t), void (*dispose)(uintptr_t));
void trial_adopted(uintptr_t raw);

/* The call ends this value itself, or fails to. */
void trial_may_end(uintptr_t raw);

/* What the call made is its caller's to end, so it is no leak. */
void trial_left_to_caller(void);
void trial_left_since(size_t mark); /* the same for a sample, with the fake_mark before it */

void trial_check(bool holds, const char *claim);
void trial_check_output(const char *name, const void *output, size_t size);
void trial_check_result(bool is_empty);

#define CHECK(claim) trial_check((claim), #claim)
#define CHECK_OUTPUT(name) trial_check_output(#name, &(name), sizeof(name))

/* Empty and borrowed handles have no count, and pass. */
static inline bool has_references(cuh_Box *box, uint32_t at_least)
{
    return !cuh_box_is_counted(box) || cuh_box_use_count(box) >= at_least;
}

/* A sample may have other references, so what a call keeps is counted before it and after. */
void trial_count_references(cuh_Box *box);
bool trial_has_gained_a_reference(cuh_Box *box);

#define CHECK_KEPT(h) trial_check(trial_has_gained_a_reference((h).box), #h " is kept")

/* Checks a handle that a call gives, as `got`, and that each call gives a new reference. */
#define CHECK_HANDLE(call, claim)                                                                  \
    do {                                                                                           \
        CUH_TYPE_OF(call) got = (call);                                                            \
        uint32_t before = (uint32_t)cuh_box_use_count(got.box);                                    \
        CUH_TYPE_OF(call) again = (call);                                                          \
        trial_check((claim) && has_references(again.box, before + 1), #call ": " #claim);          \
        cuh_release(&again);                                                                       \
        cuh_release(&got);                                                                         \
    } while (0)

/* A copy and an opaque handle each count beside the result itself. */
#define CHECK_SHARING(h)                                                                           \
    do {                                                                                           \
        CUH_TYPE_OF(h) copy = cuh_retain(h);                                                       \
        cuh_OpaqueHandle opaque = cuh_as_opaque(h);                                                \
        CHECK(copy.box == (h).box && opaque.box == (h).box && has_references((h).box, 3));         \
        CHECK(cuh_identity(copy) == cuh_identity(h) &&                                             \
              (cuh_identity(h) != 0 || !cuh_box_is_counted((h).box)));                             \
        CHECK(cuh_box_is_counted((h).box) ? cuh_use_count(h) >= 3 : cuh_use_count(h) == 0);        \
        cuh_release(&copy);                                                                        \
        cuh_release(&opaque);                                                                      \
    } while (0)

/* For fixtures: `settle` drops what is cached, and `tidy` what a fixture made. */
void trial_on_settle(void (*settle)(void));
void trial_on_tidy(void (*tidy)(void));

/*
 * Has the calls start in a context that the layer owns. It is closed before the result is released,
 * so a result that fails to keep it alive is lost with it.
 */
void trial_use_home(CUcontext (*open)(void), void (*close)(void));

/* `slot_of` gives the layer's pointer to a library's function, or null for any other name. */
void trial_use_libraries(void (*load)(void), void *(*slot_of)(const char *name));

/* The driver calls whose failure a release ignores, up to null. Generated. */
extern const char *const best_effort_calls[];

/* Installs the fake driver and the recording host. */
int trial_set_up(void **state);

#endif
/* Template revision 0.4.0 */
