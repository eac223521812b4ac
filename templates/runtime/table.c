#include "table.h"

#include <stdlib.h>

static size_t bucket_count(const cuh_Table *table)
{
    return table->buckets != NULL ? table->bucket_count : CUH_TABLE_INLINE_BUCKETS;
}

static cuh_Entry **buckets(cuh_Table *table)
{
    return table->buckets != NULL ? table->buckets : table->inline_buckets;
}

static size_t bucket_of(const cuh_Table *table, uintptr_t key)
{
    return cuh_hash(key) & (bucket_count(table) - 1);
}

/* The link that points to the entry with `key`, or the null link that ends its chain. */
static cuh_Entry **link_to(cuh_Table *table, uintptr_t key)
{
    cuh_Entry **link = &buckets(table)[bucket_of(table, key)];
    while (*link != NULL && (*link)->key != key) {
        link = &(*link)->next;
    }
    return link;
}

cuh_Entry *cuh_table_take_all(cuh_Table *table)
{
    cuh_Entry *all = NULL;
    for (size_t i = 0; i < bucket_count(table); i++) {
        cuh_Entry *entry = buckets(table)[i];
        while (entry != NULL) {
            cuh_Entry *next = entry->next;
            entry->next = all;
            all = entry;
            entry = next;
        }
    }
    free(table->buckets);
    *table = (cuh_Table){0};
    return all;
}

/* Without memory the table keeps its buckets, and is only slower. */
static void resize(cuh_Table *table, size_t count)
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
    *table = (cuh_Table){.size = size, .bucket_count = count, .buckets = resized};
    while (entry != NULL) {
        cuh_Entry *next = entry->next;
        cuh_Entry **bucket = &buckets(table)[bucket_of(table, entry->key)];
        entry->next = *bucket;
        *bucket = entry;
        entry = next;
    }
}

cuh_Entry *cuh_table_find(cuh_Table *table, uintptr_t key)
{
    return *link_to(table, key);
}

cuh_Entry *cuh_table_put(cuh_Table *table, cuh_Entry *entry)
{
    cuh_Entry **link = link_to(table, entry->key);
    cuh_Entry *replaced = *link;
    entry->next = replaced != NULL ? replaced->next : NULL;
    *link = entry;
    if (replaced == NULL && ++table->size > bucket_count(table)) {
        resize(table, bucket_count(table) * 4);
    }
    return replaced;
}

void cuh_table_remove(cuh_Table *table, cuh_Entry *entry)
{
    cuh_Entry **link = link_to(table, entry->key);
    if (*link != entry) {
        return;
    }
    *link = entry->next;
    table->size--;
    if (table->buckets != NULL && table->size <= table->bucket_count / 16) {
        resize(table, table->bucket_count / 4);
    }
}

cuh_Entry *cuh_table_next(cuh_Table *table, const cuh_Entry *entry)
{
    if (entry != NULL && entry->next != NULL) {
        return entry->next;
    }
    size_t first = entry != NULL ? bucket_of(table, entry->key) + 1 : 0;
    for (size_t i = first; i < bucket_count(table); i++) {
        if (buckets(table)[i] != NULL) {
            return buckets(table)[i];
        }
    }
    return NULL;
}
