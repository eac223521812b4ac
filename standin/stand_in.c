/*
 * Makes the fake driver a stand-in for libcuda. `handlegen fake` gives it its settings in the
 * environment, and reads what it appends to a log. Each record there is a line that says what it
 * is, then any text, and an empty line.
 */
#include "functions.h"

#include <fcntl.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* What makes two findings the same: the kind, and the places of their calls. */
typedef struct Seen {
    const char *kind;
    const FakeSite *sites[4];
    FakeText text;
    size_t repeats; /* that the log lacks */
} Seen;

typedef struct Planned {
    const FakeFunction *function;
    size_t n;
} Planned;

int __cxa_atexit(void (*handler)(void *), void *argument, void *library);

static const char *log_path;
static bool lists_calls;
static bool checks_leaks;
static void *seen_findings;
static Planned *planned;
static size_t planned_count;
static size_t serial_at_fork; /* What is older is the parent's. */

/* The log is opened for each record, since a program may close every descriptor that it finds. */
static void write_record(const char *word, const char *subject, size_t number, const char *text)
{
    FakeText record = {0};
    fake_append(&record, "%s %s %zu\n%s\n", word, subject, number, text);
    int log = log_path != NULL ? open(log_path, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
    if (log < 0 || write(log, record.text, record.length) != (ssize_t)record.length) {
        fputs(text, stderr);
    }
    if (log >= 0) {
        close(log);
    }
    free(record.text);
}

static int compare_seen(const void *left, const void *right)
{
    const Seen *a = left;
    const Seen *b = right;
    int order = strcmp(a->kind, b->kind);
    for (size_t i = 0; order == 0 && i < sizeof a->sites / sizeof a->sites[0]; i++) {
        order = fake_compare((uintptr_t)a->sites[i], (uintptr_t)b->sites[i]);
    }
    return order;
}

static void report_once(const FakeFinding *finding)
{
    Seen wanted = {.kind = finding->kind};
    for (size_t i = 0; finding->parts[i].role != NULL; i++) {
        wanted.sites[i] = finding->parts[i].act.site;
    }
    Seen **found = tfind(&wanted, &seen_findings, compare_seen);
    if (found != NULL) {
        (*found)->repeats++;
        return;
    }
    fake_describe_finding(&wanted.text, finding);
    tsearch(fake_copy(&wanted, sizeof wanted), &seen_findings, compare_seen);
    write_record("finding", finding->kind, 1, wanted.text.text);
}

static void log_repeats(void *item)
{
    Seen *seen = item;
    if (seen->repeats > 0) {
        write_record("finding", seen->kind, seen->repeats, seen->text.text);
    }
    free(seen->text.text);
    free(seen);
}

/* The pytest plugin calls this between tests, so that each test's findings are logged as its own.
 */
void fake_forget_findings(void)
{
    fake_lock();
    tdestroy(seen_findings, log_repeats);
    seen_findings = NULL;
    fake_unlock();
}

/* The plugin has these three to itself too. */
void fake_log_to(const char *path)
{
    FAKE_LOCKED(log_path = strdup(path));
}

bool fake_has_function(const char *name)
{
    return fake_find_function(name) != NULL;
}

void fake_forget_failures(void)
{
    FAKE_LOCKED(fake_reset_failures());
}

static void note_call(const FakeCall *call)
{
    const FakeFunction *function = call->function;
    if (lists_calls && function->makes_or_queues) {
        write_record("call", function->name, function->calls, "");
    }
    for (size_t i = 0; i < planned_count; i++) {
        if (planned[i].function == function && planned[i].n == function->calls) {
            FakeText stack = {0};
            fake_append(&stack, "  failed: %s\n", function->name);
            fake_describe_stack(&stack, fake_site());
            write_record("failed", function->name, function->calls, stack.text);
            free(stack.text);
        }
    }
}

static bool report_if_leaked(const FakeObject *object, const void *unused)
{
    (void)unused;
    if (object->is_counted && object->serial > serial_at_fork &&
        object->resource != &resource_primary_context && !fake_is_being_captured(object)) {
        FakeFinding finding = {"leak", .parts = {{"made", {.site = object->made_at}}}};
        fake_append(&finding.message, "The %s",
                    object->resource != NULL ? object->resource->name : object->type);
        if (object->size > 0) {
            fake_append(&finding.message, " of %zu bytes", object->size);
        }
        fake_append(&finding.message, " that %s made is still alive at exit.",
                    object->made_at->function);
        fake_report(&finding);
    }
    return false;
}

static void conclude(void *unused)
{
    (void)unused;
    if (checks_leaks) {
        FAKE_LOCKED(fake_first_object(report_if_leaked, NULL));
    }
    fake_forget_findings();
}

/* A handler that is registered this late runs after the destructors of every library. */
__attribute__((destructor)) static void conclude_last(void)
{
    __cxa_atexit(conclude, NULL, NULL);
}

static void do_nothing(void)
{
}

static void start_child(void)
{
    serial_at_fork = fake_next_serial();
    seen_findings = NULL;
}

/* Each is "FUNCTION N CODE ". */
static void plan_failures(const char *list)
{
    for (const char *space = NULL; list != NULL && (space = strchr(list, ' ')) != NULL;) {
        char *name = strndup(list, (size_t)(space - list));
        char *rest = NULL;
        size_t n = strtoull(space, &rest, 10);
        fake_fail_nth(name, n, (CUresult)strtol(rest, &rest, 10));
        planned = fake_with_room(planned, planned_count, sizeof *planned);
        planned[planned_count++] = (Planned){fake_function(name), n};
        free(name);
        list = rest + strspn(rest, " ");
    }
}

static size_t setting(const char *name, size_t otherwise)
{
    const char *text = getenv(name);
    return text != NULL && text[0] != '\0' ? strtoull(text, NULL, 10) : otherwise;
}

__attribute__((constructor)) static void stand_in(void)
{
    const char *path = getenv("HANDLEGEN_FAKE_LOG");
    size_t devices = setting("HANDLEGEN_FAKE_DEVICES", 1);
    log_path = path != NULL ? strdup(path) : NULL;
    lists_calls = setting("HANDLEGEN_FAKE_CALLS", 0);
    checks_leaks = setting("HANDLEGEN_FAKE_LEAKS", 0);
    fake_machine = (FakeMachine){
        .stands_in = true,
        .device_count = devices < FAKE_MOST_DEVICES ? (int)devices : FAKE_MOST_DEVICES,
        .memory = setting("HANDLEGEN_FAKE_MEMORY", fake_machine.memory),
        .report = report_once,
        .note_call = note_call,
    };
    plan_failures(getenv("HANDLEGEN_FAKE_FAIL"));
    fake_system_around_fork(do_nothing, do_nothing, start_child);
    write_record("loaded", "process", (size_t)getpid(), "");
}

/* cudaProfiler.h declares these, and so the lock lacks them. */
CUresult cuProfilerStart(void)
{
    return CUDA_SUCCESS;
}

CUresult cuProfilerStop(void)
{
    return CUDA_SUCCESS;
}
