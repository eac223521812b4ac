/*
 * Makes random programs, runs each in a process of its own, and shrinks the first that fails.
 *
 *     test_programs [FIRST_SEED [COUNT [STEPS]]]
 *
 * PROGRAM_SECONDS, if it is set, ends the search after that long.
 */
#include "device/device.h"
#include "program.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_UNTIL_A_HANG 30

/* Threads race, so a smaller program gets this many chances to fail too. */
#define RUNS_OF_A_CANDIDATE 3

static Program invent(unsigned seed, size_t most_steps)
{
    static const StepKind favourites[] = {STEP_allocate, STEP_allocate,    STEP_send,
                                          STEP_receive,  STEP_use_on_side, STEP_release};
    seed = seed * 2654435761u + 1;
    Program program = {.has_cleanup_thread = rand_r(&seed) % 2, .tracks = rand_r(&seed) % 2};
    for (Act *act = program.acts; act < program.acts + MOST_ACTS; act++) {
        act->ends_in_reset = rand_r(&seed) % 4 == 0;
        act->warns_of_reset = rand_r(&seed) % 3 == 0;
        for (Script *script = act->scripts; script < act->scripts + MOST_THREADS; script++) {
            script->stream = rand_r(&seed) % 3 == 0
                                 ? OWN_STREAM
                                 : (StreamKind)(rand_r(&seed) % STREAM_KIND_COUNT);
            script->count = (size_t)rand_r(&seed) % (most_steps + 1);
            for (Step *step = script->steps; step < script->steps + script->count; step++) {
                size_t choice = (size_t)rand_r(&seed) % (STEP_KIND_COUNT + COUNT_OF(favourites));
                step->kind = choice < STEP_KIND_COUNT ? (StepKind)choice
                                                      : favourites[choice - STEP_KIND_COUNT];
                step->slot = (unsigned)rand_r(&seed) % SLOTS;
                step->variant = (unsigned)rand_r(&seed) % 60;
            }
        }
    }
    return program;
}

static bool fails(const Program *program, bool is_quiet)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        if (is_quiet) {
            dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
            dup2(STDOUT_FILENO, STDERR_FILENO);
        }
        alarm(SECONDS_UNTIL_A_HANG);
        program_run(program);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) {
        perror("fork");
        exit(2);
    }
    if (WIFSIGNALED(status) && !is_quiet) {
        printf("The program ended with: %s\n", strsignal(WTERMSIG(status)));
    }
    return status != 0;
}

static bool adopt_if_it_fails(Program *program, const Program *candidate)
{
    for (int run = 0; run < RUNS_OF_A_CANDIDATE; run++) {
        if (fails(candidate, true)) {
            *program = *candidate;
            return true;
        }
    }
    return false;
}

static void shrink_script(Program *program, size_t act, size_t thread, size_t chunk)
{
    for (size_t at = 0; at < program->acts[act].scripts[thread].count;) {
        Program candidate = *program;
        Script *script = &candidate.acts[act].scripts[thread];
        size_t cut = chunk < script->count - at ? chunk : script->count - at;
        script->count -= cut;
        memmove(script->steps + at, script->steps + at + cut, (script->count - at) * sizeof(Step));
        at += adopt_if_it_fails(program, &candidate) ? 0 : cut;
    }
}

static void shrink(Program *program)
{
    for (size_t chunk = MOST_STEPS; chunk > 0; chunk = chunk > 8 ? 8 : chunk / 2) {
        for (size_t i = 0; i < (size_t)MOST_ACTS * MOST_THREADS; i++) {
            shrink_script(program, i / MOST_THREADS, i % MOST_THREADS, chunk);
        }
    }
    for (size_t act = 0; act <= MOST_ACTS; act++) {
        Program candidate = *program;
        *(act < MOST_ACTS ? &candidate.acts[act].ends_in_reset : &candidate.has_cleanup_thread) =
            false;
        (void)adopt_if_it_fails(program, &candidate);
    }
}

static void print_program(const Program *program)
{
#define AS_TEXT(name) #name,
    static const char *const steps[] = {STEP_KINDS(AS_TEXT)};
    static const char *const streams[] = {"its own", "a blocking", "a borrowed", "its per-thread",
                                          "the legacy"};
    printf("%s the cleanup thread:\n", program->has_cleanup_thread ? "With" : "Without");
    for (const Act *act = program->acts; act < program->acts + MOST_ACTS; act++) {
        for (const Script *script = act->scripts; script < act->scripts + MOST_THREADS; script++) {
            if (script->count > 0) {
                printf("  in act %td, a thread on %s stream:", act - program->acts + 1,
                       streams[script->stream]);
                for (const Step *step = script->steps; step < script->steps + script->count;
                     step++) {
                    printf(" %s(%u, %u)", steps[step->kind], step->slot, step->variant);
                }
                puts("");
            }
        }
        if (act->ends_in_reset) {
            printf("  after act %td, a reset\n", act - program->acts + 1);
        }
    }
}

int main(int argc, char **argv)
{
    unsigned first = argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 0;
    unsigned count = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 2000;
    size_t steps = argc > 3 ? strtoul(argv[3], NULL, 10) : 24;
    const char *seconds = getenv("PROGRAM_SECONDS");
    time_t deadline = seconds != NULL ? time(NULL) + strtol(seconds, NULL, 10) : 0;
    if (!device_is_there()) {
        return 77;
    }
    unsigned seed = first;
    for (; seed - first < count && (deadline == 0 || time(NULL) < deadline); seed++) {
        Program program = invent(seed, steps < MOST_STEPS ? steps : MOST_STEPS);
        if (fails(&program, false)) {
            printf("The program of seed %u fails, and so does this part of it.\n", seed);
            fflush(stdout);
            shrink(&program);
            print_program(&program);
            return EXIT_FAILURE;
        }
    }
    printf("%u programs kept the promise\n", seed - first);
    return EXIT_SUCCESS;
}
