/* Counting the layer's steps. A step is a basic block. */
#ifndef GROWTH_H
#define GROWTH_H

#include "suite.h"

/* Ten times `few` must take about ten times the steps. */
void assert_linear(const char *title, void (*run)(int count), int few);

#endif
