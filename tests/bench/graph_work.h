/* The work that graph_size times: through the layer, and as the same driver calls without it. */
#ifndef GRAPH_WORK_H
#define GRAPH_WORK_H

#define MOST_NODES 100000

typedef struct Work {
    const char *title;
    void (*raw)(int nodes);
    void (*layer)(int nodes);
} Work;

/* Ends with a null title. */
extern const Work graph_work[];

/* Runs a side of a work, and waits until each owner that it attached has been released. */
void graph_work_run(void (*side)(int nodes), int nodes);

#endif
