/*
 * How the time for a graph grows with its nodes, on the driver that the layer loads. Each sample
 * has a process of its own, since the heap that one size leaves behind changes the other's time.
 */
#include "graph_driver.h"
#include "graph_work.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define DEFAULT_ROUNDS 21
#define MOST_ROUNDS 1001
#define SECONDS_FOR_A_SAMPLE 15
#define FEW_NODES (MOST_NODES / 10)
#define WARM_UP_NODES 10

/* Milliseconds for a process's first graph, and for its second, which reuses the first's memory. */
typedef struct Sample {
    double first;
    double second;
} Sample;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double milliseconds_for(void (*side)(int), int nodes)
{
    double start = now();
    graph_work_run(side, nodes);
    return now() - start;
}

/* False if it takes too long. `shared` is memory that a child can write. */
static bool take_sample(Sample *shared, void (*side)(int), int nodes)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        driver_start();
        alarm(SECONDS_FOR_A_SAMPLE);
        graph_work_run(side, WARM_UP_NODES);
        shared->first = milliseconds_for(side, nodes);
        shared->second = milliseconds_for(side, nodes);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        perror("graph_size");
        exit(EXIT_FAILURE);
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM) {
        return false;
    }
    if (status != 0) {
        exit(WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE);
    }
    return true;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The median, and the quartiles. */
static void print_cell(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare);
    printf(" %.1f (%.1f-%.1f) |", values[count / 2], values[count / 4],
           values[count - 1 - count / 4]);
}

/* One value a round for each column of the table. */
typedef struct Row {
    double columns[4][MOST_ROUNDS];
    bool is_too_slow;
} Row;

static void measure(Row *row, int round, void (*side)(int), Sample pair[2])
{
    Sample *small = &pair[0], *large = &pair[1];
    row->is_too_slow = row->is_too_slow || !take_sample(small, side, FEW_NODES) ||
                       !take_sample(large, side, MOST_NODES);
    row->columns[0][round] = small->first;
    row->columns[1][round] = large->first;
    row->columns[2][round] = large->first / small->first;
    row->columns[3][round] = large->second / small->second;
}

static void print_row(const char *title, const char *side, Row *row, int rounds)
{
    printf("| %s | %s |", title, side);
    if (row->is_too_slow) {
        printf(" two graphs take over %d s | | | |\n", SECONDS_FOR_A_SAMPLE);
        return;
    }
    for (size_t i = 0; i < sizeof row->columns / sizeof row->columns[0]; i++) {
        print_cell(row->columns[i], rounds);
    }
    putchar('\n');
}

/* The sides take turns, so that a change in the machine's pace meets both. */
static void compare_sides(const Work *work, int rounds, Sample pair[2])
{
    Row layer = {0}, raw = {0};
    for (int round = 0; round < rounds; round++) {
        measure(&layer, round, work->layer, pair);
        measure(&raw, round, work->raw, pair);
    }
    print_row(work->title, "layer", &layer, rounds);
    print_row("", "raw", &raw, rounds);
}

int main(int argc, char **argv)
{
    char *rest = "";
    long rounds = argc > 1 ? strtol(argv[1], &rest, 10) : DEFAULT_ROUNDS;
    if (argc > 2 || *rest != '\0' || rounds < 1 || rounds > MOST_ROUNDS) {
        fprintf(stderr, "usage: graph_size [ROUNDS], with 1 to %d rounds\n", MOST_ROUNDS);
        return 2;
    }
    Sample *pair =
        mmap(NULL, 2 * sizeof *pair, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (pair == MAP_FAILED) {
        perror("graph_size");
        return EXIT_FAILURE;
    }
    take_sample(pair, graph_work[0].raw, 1); /* exits before the table if there is no driver */

    printf("\nThe median of %ld rounds, and its quartiles.\n\n", rounds);
    puts("| | | 10,000 nodes, ms | 100,000 nodes, ms | Ratio | Ratio for a second graph |");
    puts("|---|---|---|---|---|---|");
    for (const Work *work = graph_work; work->title != NULL; work++) {
        compare_sides(work, (int)rounds, pair);
    }
    return EXIT_SUCCESS;
}
