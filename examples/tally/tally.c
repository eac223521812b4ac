#include "tally.h"

#include <stdlib.h>

struct tally {
    int bins;
    long totals[];
};

tally_status tally_create(tally_t *tally, int bins)
{
    if (bins <= 0) {
        return TALLY_BAD_BIN;
    }
    *tally = calloc(1, sizeof **tally + (size_t)bins * sizeof(long));
    if (*tally == NULL) {
        return TALLY_NO_MEMORY;
    }
    (*tally)->bins = bins;
    return TALLY_OK;
}

tally_status tally_count(tally_t tally, int bin, long *total)
{
    if (bin < 0 || bin >= tally->bins) {
        return TALLY_BAD_BIN;
    }
    *total = ++tally->totals[bin];
    return TALLY_OK;
}

tally_status tally_destroy(tally_t tally)
{
    free(tally);
    return TALLY_OK;
}

const char *tally_status_name(tally_status status)
{
    return status == TALLY_OK ? "ok" : status == TALLY_NO_MEMORY ? "no memory" : "bad bin";
}
