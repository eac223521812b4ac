/* What the spec says of the error codes, beyond the classes that the layer itself gives. */
#ifndef STICKY_EXPECTATIONS_H
#define STICKY_EXPECTATIONS_H

#include <cuhandle.h>

typedef struct DeclaredCode {
    const char *name;
    int number;
    int since; /* the first toolkit that has it, or zero */
    const char *keyword;
    const char *place;
} DeclaredCode;

typedef struct Waiver {
    const char *name;
    cuh_ErrorClass marked;
    const char *place;
} Waiver;

extern const char sticky_mark[];
extern const char context_fatal_mark[];
extern const char marks_place[];

/* Each ends with a null name. */
extern const DeclaredCode declared_codes[];
extern const Waiver waivers[];

#endif
