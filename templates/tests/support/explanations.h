/* Reading the error codes of a CUDA header, with the comment that explains each. */
#ifndef EXPLANATIONS_H
#define EXPLANATIONS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct Explanation {
    char name[128];
    int number;
    int line;
    char text[4096]; /* on one line, with single spaces and no comment marks */
} Explanation;

typedef struct ExplanationError {
    int line;
    const char *message;
} ExplanationError;

typedef void (*ExplanationVisitor)(const Explanation *explanation, void *data);

/* Visits each member of the enum that starts with `first`. It skips none: it fails instead. */
bool explanations_read(const char *header, size_t size, const char *first, ExplanationVisitor visit,
                       void *data, ExplanationError *error);

#endif
