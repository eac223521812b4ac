/* A hash table of entries that live inside their owners, so that adding one cannot fail. */
#ifndef CUH_TABLE_H
#define CUH_TABLE_H

#include <cuhandle_box.h>

#pragma GCC visibility push(hidden)

#define CUH_TABLE_INLINE_BUCKETS 8

/* All zeros is an empty table. The caller does the locking. */
typedef struct cuh_Table {
    size_t size;
    size_t bucket_count; /* of `buckets` */
    cuh_Entry **buckets; /* null while the inline ones suffice */
    cuh_Entry *inline_buckets[CUH_TABLE_INLINE_BUCKETS];
} cuh_Table;

/* Raw values are aligned addresses or small numbers: every bit has to count. */
static inline uint64_t cuh_hash(uintptr_t key)
{
    uint64_t mixed = key * UINT64_C(0x9e3779b97f4a7c15);
    return mixed ^ (mixed >> 32);
}

cuh_Entry *cuh_table_find(cuh_Table *table, uintptr_t key);

/* Adds `entry`, and returns the entry with the same key that it replaces, if any. */
cuh_Entry *cuh_table_put(cuh_Table *table, cuh_Entry *entry);

/* Removes this very entry. One that has replaced it stays. */
void cuh_table_remove(cuh_Table *table, cuh_Entry *entry);

/* Empties the table, and returns its entries as a list. */
cuh_Entry *cuh_table_take_all(cuh_Table *table);

/* The entry after `entry` in no particular order; the first for null. */
cuh_Entry *cuh_table_next(cuh_Table *table, const cuh_Entry *entry);

#pragma GCC visibility pop

#endif
