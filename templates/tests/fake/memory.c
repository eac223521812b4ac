/* Memory. A device pointer is the address of real memory, so copies and sets have their effect. */
#include "regions.h"

#include <search.h>
#include <stdlib.h>
#include <unistd.h>

#define PAGE 4096

/* Past this many, the addresses of the oldest freed allocation go back to the system. */
#define MOST_IDLE_PAGES 1024

/* How many of the newest a linked fake looks at for reuse. */
#define REUSE_CANDIDATES 64

/* Freed memory of this size gives its contents back at once. */
#define LARGE ((size_t)64 << 10)

/* Search trees of pages. */
static void *allocations;
static void *attachments;

static FakePages *idle_pages; /* the newest first */
static FakePages *oldest_idle;
static size_t idle_count;

/* Two that overlap are equal, which makes a lookup by any address within one find it. */
static int compare_pages(const void *left, const void *right)
{
    const FakePages *a = left;
    const FakePages *b = right;
    return (a->start >= b->start + b->size) - (b->start >= a->start + a->size);
}

static FakePages *find_pages(void *const *tree, uintptr_t start, size_t size)
{
    FakePages **found = tfind(&(FakePages){.start = start, .size = size}, tree, compare_pages);
    return found != NULL ? *found : NULL;
}

FakeRegion *fake_region_at(uintptr_t address)
{
    const FakePages *pages = find_pages(&attachments, address, 1);
    pages = pages != NULL ? pages : find_pages(&allocations, address, 1);
    return pages != NULL ? pages->region : NULL;
}

FakeObject *fake_memory_at(uintptr_t address)
{
    const FakePages *pages = find_pages(&allocations, address, 1);
    return pages != NULL ? pages->region->object : NULL;
}

FakeRegion *fake_region_retain(FakeRegion *region)
{
    if (region != NULL) {
        region->references++;
    }
    return region;
}

static bool is_unused(const FakePages *pages)
{
    return pages->among_idle.to_self != NULL && pages->references == 1 &&
           pages->region->references == 1;
}

void fake_region_release(FakeRegion *region)
{
    if (region == NULL) {
        return;
    }
    FakePages *pages = region->pages;
    if (--region->references > 0) {
        if (is_unused(pages) && !pages->is_attachment && pages->size >= LARGE) {
            fake_system_blank((void *)pages->start, pages->size);
        }
        return;
    }
    if (--pages->references == 0) {
        if (!pages->is_attachment) {
            fake_system_unmap((void *)pages->start, pages->size);
        }
        free(pages);
    }
    fake_forget_bytes(region);
    fake_forget_signals(region);
    free(region->uses);
    free(region);
}

static void leave_idle_list(FakePages *pages)
{
    if (pages->among_idle.to_self == NULL) {
        return;
    }
    if (pages == oldest_idle) {
        char *link = (char *)pages->among_idle.to_self;
        oldest_idle =
            pages == idle_pages ? NULL : (FakePages *)(link - offsetof(FakePages, among_idle.next));
    }
    LIST_TAKE_OUT(pages, among_idle);
    pages->among_idle.to_self = NULL;
    idle_count--;
}

static void forget_pages(FakePages *pages)
{
    leave_idle_list(pages);
    tdelete(pages, pages->is_attachment ? &attachments : &allocations, compare_pages);
    fake_region_release(pages->region);
}

static void let_idle(FakePages *pages)
{
    if (pages->graph_nodes > 0 || pages->region->object != NULL) {
        return;
    }
    if (idle_count == MOST_IDLE_PAGES) {
        forget_pages(oldest_idle);
    }
    oldest_idle = idle_count++ == 0 ? pages : oldest_idle;
    LIST_ADD(&idle_pages, pages, among_idle);
}

void fake_reset_memory(void)
{
    while (idle_count > 0) {
        forget_pages(oldest_idle);
    }
}

static FakeRegion *new_region(FakePages *pages, FakeObject *object, size_t size, FakeSide side)
{
    FakeRegion *older = pages->region;
    FakeRegion region = {pages->start, size, side, 1, pages, .object = object};
    region.made.act.site = fake_site();
    pages->references++;
    pages->region = fake_copy(&region, sizeof region);
    pages->freed_on = NULL;
    leave_idle_list(pages);
    fake_region_release(older);
    if (object != NULL) {
        object->region = fake_region_retain(pages->region);
        pages->region->pool = object->draws_on;
    }
    return pages->region;
}

static FakePages *add_pages(uintptr_t start, size_t size, bool is_attachment)
{
    FakePages *pages = fake_zeroed(1, sizeof *pages);
    *pages = (FakePages){start, size, .is_attachment = is_attachment, .file = -1};
    tsearch(pages, is_attachment ? &attachments : &allocations, compare_pages);
    return pages;
}

/* With a byte to spare, a pointer to the end of one allocation is never within the next. */
static size_t size_of_pages(size_t size, FakeSide side)
{
    return fake_round_up(size + (side != FAKE_NO_MEMORY), PAGE);
}

static bool can_reuse(const FakePages *pages, size_t size, const FakeMemory *how)
{
    return pages->size == size && !pages->is_attachment && !pages->is_shared &&
           how->alignment == 0 &&
           (is_unused(pages) || (how->queue != NULL && pages->freed_on == how->queue));
}

static FakePages *reusable_pages(size_t size, const FakeMemory *how)
{
    if (fake_machine.stands_in) {
        bool is_due = idle_count >= MOST_IDLE_PAGES && can_reuse(oldest_idle, size, how);
        return is_due ? oldest_idle : NULL;
    }
    FakePages *pages = idle_pages;
    for (size_t seen = 0; pages != NULL && seen < REUSE_CANDIDATES; seen++) {
        if (can_reuse(pages, size, how)) {
            return pages;
        }
        pages = pages->among_idle.next;
    }
    return NULL;
}

static FakePages *take_pages(size_t asked, FakeSide side, const FakeMemory *how)
{
    size_t size = size_of_pages(asked, side);
    FakePages *pages = reusable_pages(size, how);
    void *memory =
        pages == NULL && size >= asked ? fake_system_map(size, how->alignment, how->hint) : NULL;
    pages = memory != NULL ? add_pages((uintptr_t)memory, size, false) : pages;
    fake_refuse(pages != NULL ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY);
    return pages;
}

static FakeSide side_of(const FakeObject *object, const FakeMemory *how)
{
    return object->resource == &resource_address_range        ? FAKE_NO_MEMORY
           : object->resource == &resource_page_locked_memory ? FAKE_HOST_MEMORY
                                                              : how->side;
}

void fake_give_memory(FakeObject *object, const FakeMemory *how)
{
    FakeSide side = side_of(object, how);
    bool is_own =
        object->resource == &resource_device_memory || object->resource == &resource_pool_memory;
    if (side == FAKE_DEVICE_MEMORY && is_own && !fake_charge(object, object->size)) {
        return;
    }
    object->size = object->size > 0 ? object->size : PAGE;
    FakePages *pages = how->pages != NULL ? how->pages : take_pages(object->size, side, how);
    if (pages != NULL) {
        object->value = new_region(pages, object, object->size, side)->start;
    }
}

FakeRegion *fake_hidden_memory(FakeObject *object, size_t size)
{
    FakePages *pages = take_pages(size, FAKE_DEVICE_MEMORY, &(FakeMemory){0});
    if (pages == NULL) {
        return NULL;
    }
    FakeRegion *region = new_region(pages, object, size, FAKE_DEVICE_MEMORY);
    region->made.act.site = object->made_at;
    return region;
}

/* False if a live one is there. */
static bool clear_attachments(uintptr_t start, size_t size)
{
    FakePages *pages = NULL;
    while ((pages = find_pages(&attachments, start, size)) != NULL && !pages->region->object) {
        forget_pages(pages);
    }
    return pages == NULL;
}

/* A test can make up the address, so an attachment may have no region. */
void fake_attach_memory(FakeObject *object)
{
    if (object->size > 0 && object->key + object->size > object->key &&
        clear_attachments(object->key, object->size)) {
        new_region(add_pages(object->key, object->size, true), object, object->size,
                   object->resource == &resource_mapping ? FAKE_DEVICE_MEMORY : FAKE_HOST_MEMORY);
    }
}

void fake_take_memory(FakeObject *object)
{
    FakeRegion *region = object->region;
    if (region == NULL) {
        return;
    }
    FakePages *pages = region->pages;
    fake_pool_take_back(object);
    region->object = NULL;
    object->region = NULL;
    if (pages->freed_on == NULL) {
        region->freed = (FakeAct){.site = fake_site()};
    }
    if (pages->file >= 0) {
        close(pages->file);
        pages->file = -1;
    }
    bool is_mapping = object->resource == &resource_mapping;
    if (is_mapping && pages->is_shared) {
        fake_system_blank((void *)pages->start, pages->size);
    }
    /* Memory that is registered no more is the program's again, and so are freed addresses. */
    if (region->side == FAKE_NO_MEMORY || (pages->is_attachment && !is_mapping)) {
        (void)(pages->is_attachment || clear_attachments(pages->start, pages->size));
        forget_pages(pages);
    } else {
        let_idle(pages);
    }
    fake_region_release(region);
}

FakePages *fake_pages_for_graph(size_t size)
{
    FakePages *pages = take_pages(size, FAKE_DEVICE_MEMORY, &(FakeMemory){0});
    if (pages != NULL) {
        new_region(pages, NULL, size, FAKE_DEVICE_MEMORY)->is_unmade = true;
        pages->graph_nodes = 1;
    }
    return pages;
}

void fake_pages_leave_graph(FakePages *pages)
{
    pages->graph_nodes--;
    let_idle(pages);
}

void fake_misuse_of_memory(uintptr_t address, const char *format, ...)
{
    FakeFinding finding = {0};
    fake_append(&finding.message, "%s: ", fake_site()->function);
    va_list arguments;
    va_start(arguments, format);
    fake_append_list(&finding.message, format, arguments);
    va_end(arguments);
    const FakeRegion *region = fake_region_at(address);
    if (region != NULL) {
        finding.parts[1] = (FakePart){"free", region->freed};
        finding.parts[2] = (FakePart){"allocation", region->made.act};
    }
    fake_report_misuse(CUDA_ERROR_INVALID_VALUE, &finding);
}
/* Template revision 0.4.0 */
