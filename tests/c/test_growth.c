/* Ten times the nodes take about ten times the steps. A step is a basic block of the layer. */
#include "../bench/graph_driver.h"
#include "../bench/graph_work.h"
#include "fake.h"
#include "growth.h"

#include <stdio.h>

/* Above ten, as a growing table is rehashed in bursts. Quadratic work would give a hundred. */
#define MOST_GROWTH 12

static unsigned long steps;
static unsigned long step_limit;

/* The compiler calls this in each block. Failing at once spares the wait for quadratic work. */
void count_step(void) __asm__("__sanitizer_cov_trace_pc");
void count_step(void)
{
    if (++steps == step_limit) {
        fail_msg("ten times as many take over %d times the steps", MOST_GROWTH);
    }
}

static unsigned long steps_for(void (*run)(int), int count, unsigned long limit)
{
    steps = 0;
    step_limit = limit;
    run(count);
    step_limit = 0;
    return steps;
}

void assert_linear(const char *title, void (*run)(int count), int few)
{
    printf("%s: ", title);
    unsigned long for_few = steps_for(run, few, 0);
    assert_true(for_few > (unsigned long)few);
    unsigned long for_many = steps_for(run, few * 10, for_few * MOST_GROWTH);
    printf("%.2f times the steps\n", (double)for_many / (double)for_few);
}

static const Work *current_work;

static void run_current_work(int nodes)
{
    graph_work_run(current_work->layer, nodes);
}

TEST(work_on_a_graph_grows_with_its_nodes_and_no_faster)
{
    for (current_work = graph_work; current_work->title != NULL; current_work++) {
        assert_linear(current_work->title, run_current_work, MOST_NODES / 10);
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    fake_install();
    driver_start();
    return suite_run(argv, NULL, NULL);
}
