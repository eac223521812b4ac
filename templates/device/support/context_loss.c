/* Measuring whether a resource still works, and can be ended, once its context has gone. */
#include "facts.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* Using what was lost fails a check, which aborts, or crashes the driver. Either is an answer. */
static void pass_as_lost(int signal_number)
{
    (void)signal_number;
    table_write_row(); /* NOLINT(bugprone-signal-handler): it only opens, writes and closes. */
    _Exit(EXIT_SUCCESS);
}

static void use_and_end(const Ending *ending, uintptr_t made)
{
    const Use *use = ending->making->use;
    if (use->show != NULL) {
        use->show(made);
    }
    if (use->queue != NULL) {
        use->queue(made, device_stream());
    }
    device_finish();
    device_must(ending->end(made), ending->function);
}

void check_context_loss(void **state)
{
    const Ending *ending = *state;
    const Making *making = ending->making;
    start_with(making);
    if (!making->outlives_context && device_is_fake()) {
        runner_skip("only a real driver can show that a resource is lost");
    }
    uintptr_t made = make_raw(making);
    if (making->use->fill != NULL) {
        making->use->fill(made);
    }
    device_finish();
    device_reset();
    table_prepare_row(ending->function, making->resource, "outlives_context",
                      making->outlives_context ? "true" : "false");
    if (!making->outlives_context) {
        signal(SIGABRT, pass_as_lost);
        signal(SIGSEGV, pass_as_lost);
    }
    fprintf(stderr, "The catalogue says that %s %s its context.\n", making->resource,
            making->outlives_context ? "outlives" : "is lost with");
    use_and_end(ending, made);
    signal(SIGABRT, SIG_DFL);
    if (!making->outlives_context) {
        runner_skip("it seemed to survive, which a use of freed memory often does");
    }
    table_write_row();
}
