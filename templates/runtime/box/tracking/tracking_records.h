/* What tracking.c keeps, for census.c to read. */
#ifndef CUH_TRACKING_RECORDS_H
#define CUH_TRACKING_RECORDS_H

#include "table.h"
#include "tracking.h"

CUH_BEGIN_HIDDEN

typedef struct cuh_Hold {
    const cuh_OpaqueHandle *handles;
    size_t count;
    const cuh_Box *keeper;
} cuh_Hold;

typedef struct cuh_Record {
    cuh_Entry entry; /* the key is the box's address */
    uint64_t number; /* in the order of making */
    cuh_LiveHandle facts;
    cuh_Hold hold;           /* of a holder, which is no handle and has no facts */
    cuh_Outcome outcome;     /* of its last release, where that did not end it */
    cuh_LiveHandle *counted; /* its place in the census that is being taken, if it has one */
} cuh_Record;

typedef struct cuh_Records {
    cuh_Mutex mutex; /* while it is held, no recorded box is freed */
    cuh_Table table;
    uint64_t last_number;
    bool is_incomplete; /* memory ran out */
} cuh_Records;

extern cuh_Records cuh_records;

static inline cuh_Record *cuh_record_of(const cuh_Box *box)
{
    return (cuh_Record *)cuh_table_find(&cuh_records.table, (uintptr_t)box);
}

CUH_END_HIDDEN

#endif
