/* A small library, for the tutorial to wrap. A tally counts things in numbered bins. */
#ifndef TALLY_H
#define TALLY_H

typedef struct tally *tally_t;
typedef enum {
    TALLY_OK,
    TALLY_NO_MEMORY,
    TALLY_BAD_BIN
} tally_status;

tally_status tally_create(tally_t *tally, int bins);
tally_status tally_count(tally_t tally, int bin, long *total);
tally_status tally_destroy(tally_t tally);
const char *tally_status_name(tally_status status);

#endif
