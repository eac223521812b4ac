#include "table.h"

#include <stdlib.h>
#include <string.h>

cuh_Entry *cuh_table_take_all(cuh_Table *table)
{
    cuh_Entry *all = NULL;
    for (size_t i = 0; i < cuh_table_bucket_count(table); i++) {
        cuh_Entry *entry = cuh_table_buckets(table)[i];
        while (entry != NULL) {
            cuh_Entry *next = entry->next;
            entry->next = all;
            all = entry;
            entry = next;
        }
    }
    free(table->buckets);
    memset(table, 0, sizeof *table);
    return all;
}

void cuh_table_resize(cuh_Table *table, size_t count)
{
    cuh_Entry **resized = NULL;
    if (count > CUH_TABLE_INLINE_BUCKETS) {
        resized = calloc(count, sizeof(cuh_Entry *));
        if (resized == NULL) {
            return;
        }
    }
    size_t size = table->size;
    cuh_Entry *entry = cuh_table_take_all(table);
    table->size = size;
    table->bucket_count = count;
    table->buckets = resized;
    while (entry != NULL) {
        cuh_Entry *next = entry->next;
        cuh_Entry **bucket = &cuh_table_buckets(table)[cuh_table_bucket_of(table, entry->key)];
        entry->next = *bucket;
        *bucket = entry;
        entry = next;
    }
}

cuh_Entry *cuh_table_next(cuh_Table *table, const cuh_Entry *entry)
{
    if (entry != NULL && entry->next != NULL) {
        return entry->next;
    }
    size_t first = entry != NULL ? cuh_table_bucket_of(table, entry->key) + 1 : 0;
    for (size_t i = first; i < cuh_table_bucket_count(table); i++) {
        if (cuh_table_buckets(table)[i] != NULL) {
            return cuh_table_buckets(table)[i];
        }
    }
    return NULL;
}
