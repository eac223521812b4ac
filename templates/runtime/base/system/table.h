/* A hash table of entries that live inside their owners, so that adding one cannot fail. */
#ifndef CUH_TABLE_H
#define CUH_TABLE_H

#include <cuhandle_box.h>

CUH_BEGIN_HIDDEN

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

/* Without memory the table keeps its buckets, and is only slower. */
void cuh_table_resize(cuh_Table *table, size_t count);

static inline size_t cuh_table_bucket_count(const cuh_Table *table)
{
    return table->buckets != NULL ? table->bucket_count : CUH_TABLE_INLINE_BUCKETS;
}

static inline cuh_Entry **cuh_table_buckets(cuh_Table *table)
{
    return table->buckets != NULL ? table->buckets : table->inline_buckets;
}

static inline size_t cuh_table_bucket_of(const cuh_Table *table, uintptr_t key)
{
    return cuh_hash(key) & (cuh_table_bucket_count(table) - 1);
}

/* The link that points to the entry with `key`, or the null link that ends its chain. */
static inline cuh_Entry **cuh_table_link_to(cuh_Table *table, uintptr_t key)
{
    cuh_Entry **link = &cuh_table_buckets(table)[cuh_table_bucket_of(table, key)];
    while (*link != NULL && (*link)->key != key) {
        link = &(*link)->next;
    }
    return link;
}

static inline cuh_Entry *cuh_table_find(cuh_Table *table, uintptr_t key)
{
    return *cuh_table_link_to(table, key);
}

/* Adds `entry`, and returns the entry with the same key that it replaces, if any. */
static inline cuh_Entry *cuh_table_put(cuh_Table *table, cuh_Entry *entry)
{
    cuh_Entry **link = cuh_table_link_to(table, entry->key);
    cuh_Entry *replaced = *link;
    entry->next = replaced != NULL ? replaced->next : NULL;
    *link = entry;
    if (replaced == NULL && ++table->size > cuh_table_bucket_count(table)) {
        cuh_table_resize(table, cuh_table_bucket_count(table) * 4);
    }
    return replaced;
}

/* Removes this very entry, if it is there. One that has replaced it stays. */
static inline bool cuh_table_remove(cuh_Table *table, cuh_Entry *entry)
{
    cuh_Entry **link = cuh_table_link_to(table, entry->key);
    if (*link != entry) {
        return false;
    }
    *link = entry->next;
    table->size--;
    if (table->buckets != NULL && table->size <= table->bucket_count / 16) {
        cuh_table_resize(table, table->bucket_count / 4);
    }
    return true;
}

/* The entry after this one in no particular order, or with null the first. Null after the last. */
cuh_Entry *cuh_table_next(cuh_Table *table, const cuh_Entry *entry);

/* An entry that may share its key. The table finds the newest of them. */
typedef struct cuh_Sibling {
    cuh_Entry entry;
    struct cuh_Sibling *older;
    struct cuh_Sibling *newer;
} cuh_Sibling;

void cuh_table_push(cuh_Table *table, cuh_Sibling *sibling);
void cuh_table_pull(cuh_Table *table, cuh_Sibling *sibling);

#define CUH_OWNER_OF(type, member, pointer) ((type *)((char *)(pointer)-offsetof(type, member)))

/* Empties the table, and returns its entries as a list. */
cuh_Entry *cuh_table_take_all(cuh_Table *table);

/* Frees a list of entries, each of which starts a block from malloc. */
void cuh_entries_free(cuh_Entry *first);

/* Empties the table without a look at its entries. */
void cuh_table_forget(cuh_Table *table);

CUH_END_HIDDEN

#endif
