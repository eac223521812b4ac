/*
 * One owner for an object that the driver counts the imports of, such as a pool. With a handle for
 * each import, the first release would fail while anything made through another handle lives.
 */
#ifndef CUH_IMPORTS_H
#define CUH_IMPORTS_H

#include "box.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Imports {
    cuh_Entry listing;
    cuh_Box *box;
    size_t count;
} cuh_Imports;

/* Gives the owner of what was just imported into `box`: that box, or an older one in its place. */
cuh_Box *cuh_imports_join(cuh_Box *box);

/* The `attempt` of such a box. It makes the kind's call once for each import. */
cuh_Outcome cuh_imports_attempt(cuh_Box *box);

CUH_END_HIDDEN

#endif
