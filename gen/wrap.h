/* Line breaking for generated C, so that no outside formatter becomes an input. */
#ifndef WRAP_H
#define WRAP_H

#include <stdio.h>

/* Copies `text`, breaking long code after a comma or a logical operator, and long comments. */
void wrap_c(const char *text, size_t size, FILE *out);

#endif
