#include "table.h"

#include <stdlib.h>
#include <string.h>

void cuh_table_forget(cuh_Table *table)
{
    /* In this order, so that a child forked meanwhile does not free the buckets again. */
    cuh_Entry **buckets = table->buckets;
    memset(table, 0, sizeof *table);
    free(buckets);
}

cuh_Entry *cuh_table_next(cuh_Table *table, const cuh_Entry *entry)
{
    cuh_Entry *next = entry != NULL ? entry->next : NULL;
    size_t bucket = entry != NULL ? cuh_table_bucket_of(table, entry->key) + 1 : 0;
    while (next == NULL && bucket < cuh_table_bucket_count(table)) {
        next = cuh_table_buckets(table)[bucket++];
    }
    return next;
}

cuh_Entry *cuh_table_take_all(cuh_Table *table)
{
    cuh_Entry *all = NULL;
    for (cuh_Entry *entry = cuh_table_next(table, NULL), *next = NULL; entry != NULL;
         entry = next) {
        next = cuh_table_next(table, entry);
        entry->next = all;
        all = entry;
    }
    cuh_table_forget(table);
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

void cuh_table_push(cuh_Table *table, cuh_Sibling *sibling)
{
    sibling->newer = NULL;
    sibling->older = (cuh_Sibling *)cuh_table_put(table, &sibling->entry);
    if (sibling->older != NULL) {
        sibling->older->newer = sibling;
    }
}

void cuh_table_pull(cuh_Table *table, cuh_Sibling *sibling)
{
    if (sibling->older != NULL) {
        sibling->older->newer = sibling->newer;
    }
    if (sibling->newer != NULL) {
        sibling->newer->older = sibling->older;
    } else if (sibling->older != NULL) {
        cuh_table_put(table, &sibling->older->entry);
    } else {
        cuh_table_remove(table, &sibling->entry);
    }
}

void cuh_entries_free(cuh_Entry *first)
{
    for (cuh_Entry *next = NULL; first != NULL; first = next) {
        next = first->next;
        free(first);
    }
}
