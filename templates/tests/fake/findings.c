/* The words of a finding, and who hears of it. */
#include "internal.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

static void (*violation_handler)(const char *);

void fake_describe_stream(FakeText *text, int stream)
{
    if (stream > 0) {
        fake_append(text, "stream %d", stream);
    } else if (stream <= FAKE_FIRST_PER_THREAD_STREAM) {
        fake_append(text, "per-thread stream %d", FAKE_FIRST_PER_THREAD_STREAM - stream + 1);
    } else {
        fake_append(text, stream == FAKE_LEGACY_STREAM ? "the legacy stream" : "the host");
    }
}

void fake_describe_act(FakeText *text, FakeAct act)
{
    fake_append(text, "%s", act.site->function);
    if (act.site->kernel != NULL) {
        fake_append(text, " of %s", act.site->kernel);
    }
    if (act.stream != FAKE_ON_THE_HOST) {
        fake_append(text, act.launch != NULL ? " in a graph on " : " on ");
        fake_describe_stream(text, act.stream);
    }
}

static void describe_part(FakeText *text, const char *role, FakeAct act)
{
    if (act.site != NULL) {
        fake_append(text, "  %s: ", role);
        fake_describe_act(text, act);
        fake_append(text, "\n");
        fake_describe_stack(text, act.site);
    }
}

static bool is_first_on_its_stream(const FakeFinding *finding, const FakePart *part)
{
    const FakePart *first = finding->parts;
    while (first->act.stream != part->act.stream) {
        first++;
    }
    return first == part;
}

/* `handlegen fake` takes this text apart again, so each kind of line keeps its indentation. */
void fake_describe_finding(FakeText *text, const FakeFinding *finding)
{
    fake_append(text, "%s: %s\n", finding->kind, finding->message.text);
    for (const FakePart *part = finding->parts; part->role != NULL; part++) {
        describe_part(text, part->role, part->act);
        describe_part(text, "launch", (FakeAct){.site = part->act.launch});
    }
    for (const FakePart *part = finding->parts; part->role != NULL; part++) {
        if (part->act.stream > 0 && is_first_on_its_stream(finding, part)) {
            char role[32];
            snprintf(role, sizeof role, "stream %d", part->act.stream);
            describe_part(text, role, (FakeAct){.site = part->act.stream_made});
        }
    }
    if (finding->advice.text != NULL) {
        fake_append(text, "  fix: %s\n", finding->advice.text);
    }
}

void fake_report(FakeFinding *finding)
{
    if (violation_handler != NULL) {
        violation_handler(finding->message.text);
    } else if (fake_machine.report != NULL) {
        fake_machine.report(finding);
    } else {
        FakeText text = {0};
        fake_describe_finding(&text, finding);
        fprintf(stderr, "violation in the fake driver, of the kind %s", text.text);
        abort();
    }
    free(finding->message.text);
    free(finding->advice.text);
}

void fake_on_violation(void (*handler)(const char *message))
{
    FAKE_LOCKED(violation_handler = handler);
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(left, right);
}

void fake_say_once(const char *format, ...)
{
    static void *said;
    FakeText text = {0};
    va_list arguments;
    va_start(arguments, format);
    fake_append_list(&text, format, arguments);
    va_end(arguments);
    if (*(char **)tsearch(text.text, &said, compare_texts) == text.text) {
        fprintf(stderr, "handlegen fake: %s\n", text.text);
    } else {
        free(text.text);
    }
}
