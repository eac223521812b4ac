/* A finding is one mistake of the program, told with the calls that had a part in it. */
#ifndef FAKE_FINDINGS_H
#define FAKE_FINDINGS_H

#include "system.h"

#include <cuhandle_compiler.h>

#define FAKE_MOST_FRAMES 8

/* A driver function, and the program's stack when it called that. Equal sites are one and the same.
 */
typedef struct FakeSite {
    const char *function;
    const char *kernel; /* null unless it launches one */
    size_t depth;
    void *frames[FAKE_MOST_FRAMES];
} FakeSite;

/* Created streams count from one, in the order of their first use. */
enum {
    FAKE_ON_THE_HOST = 0,
    FAKE_LEGACY_STREAM = -1,
    FAKE_FIRST_PER_THREAD_STREAM = -2
};

/* A call, and where its work ran. */
typedef struct FakeAct {
    const FakeSite *site;
    const FakeSite *launch; /* of the graph that it is a node of, or null */
    const FakeSite *stream_made;
    int stream;
} FakeAct;

typedef struct FakePart {
    const char *role; /* null ends the list */
    FakeAct act;
} FakePart;

typedef struct FakeFinding {
    const char *kind;
    FakeText message;
    FakePart parts[4];
    FakeText advice;
} FakeFinding;

/* sites.c. `caller` is where the driver's function returns to. */
const FakeSite *fake_site_of_call(const char *function, const void *caller);
const FakeSite *fake_site_with_kernel(const FakeSite *site, const char *kernel);
void fake_describe_stack(FakeText *text, const FakeSite *site);

void fake_describe_stream(FakeText *text, int stream);
void fake_describe_act(FakeText *text, FakeAct act);
void fake_describe_finding(FakeText *text, const FakeFinding *finding);

/* Hands a finding to whoever listens, and frees its texts. With nobody listening, it aborts. */
void fake_report(FakeFinding *finding);

/* Says something that is no finding on stderr, unless that has been said before. */
CUH_PRINTS(1, 2) void fake_say_once(const char *format, ...);

#endif
