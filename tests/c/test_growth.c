/* Ten times the nodes take about ten times the steps. A step is a basic block of the layer. */
#include "../bench/graph_driver.h"
#include "../bench/graph_work.h"
#include "fake.h"
#include "suite.h"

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
        fail_msg("ten times the nodes take over %d times the steps", MOST_GROWTH);
    }
}

static unsigned long steps_for(const Work *work, int nodes, unsigned long limit)
{
    steps = 0;
    step_limit = limit;
    graph_work_run(work->layer, nodes);
    return steps;
}

TEST(work_on_a_graph_grows_with_its_nodes_and_no_faster)
{
    for (const Work *work = graph_work; work->title != NULL; work++) {
        printf("%s: ", work->title);
        unsigned long few = steps_for(work, MOST_NODES / 10, 0);
        assert_true(few > MOST_NODES / 10);
        unsigned long many = steps_for(work, MOST_NODES, few * MOST_GROWTH);
        printf("%.2f times the steps\n", (double)many / (double)few);
    }
}

int main(int argc, char **argv)
{
    (void)argc;
    fake_install();
    driver_start();
    return suite_run(argv, NULL, NULL);
}
