/* The fake's objects. A raw value is the address of one, or of its memory. */
#include "regions.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OBJECTS (1 << 19)

/* Above a program's own addresses, and below any that the system maps. */
#define FIRST_NUMBER ((uintptr_t)0x7e000000)

/* A stand-in lets this many destroyed objects pile up before it reuses the oldest. */
#define QUARANTINED_OBJECTS 4096

static FakeObject objects[MAX_OBJECTS];
static size_t used;
static size_t live;
static size_t made;
static FakeObject *free_objects;
static FakeObject *last_free_object;
static size_t free_count;
static FakeObject device; /* the parent of views that have no other */
static bool tolerates_orphans;

size_t fake_next_serial(void)
{
    return ++made;
}

uintptr_t fake_number_of(uintptr_t object)
{
    return FIRST_NUMBER + (object - (uintptr_t)objects) / sizeof objects[0];
}

/* The object may have been destroyed. */
static FakeObject *slot_of(uintptr_t value)
{
    value = value - FIRST_NUMBER < used ? (uintptr_t)&objects[value - FIRST_NUMBER] : value;
    size_t index = (value - (uintptr_t)objects) / sizeof objects[0];
    return index < used && value == (uintptr_t)&objects[index] ? &objects[index] : NULL;
}

FakeObject *fake_find(uintptr_t value)
{
    FakeObject *object = slot_of(value);
    return object != NULL && object->type != NULL ? object : fake_memory_at(value);
}

FakeObject *fake_first_object(bool (*is_wanted)(const FakeObject *, const void *), const void *data)
{
    for (size_t i = 0; i < used; i++) {
        if (objects[i].type != NULL && is_wanted(&objects[i], data)) {
            return &objects[i];
        }
    }
    return NULL;
}

/* As on a real driver, a green context serves as a context, and a kernel as a function. */
static bool is_of_type(const FakeObject *object, const char *type)
{
    return strcmp(object->type, type) == 0 ||
           (strcmp(type, "CUcontext") == 0 && strcmp(object->type, "CUgreenCtx") == 0) ||
           (strcmp(type, "CUfunction") == 0 && strcmp(object->type, "CUkernel") == 0);
}

FakeObject *fake_use(const char *type, uintptr_t value)
{
    if (value == 0 || (value <= (uintptr_t)CU_STREAM_PER_THREAD && strcmp(type, "CUstream") == 0)) {
        return NULL;
    }
    FakeObject *object = fake_find(value);
    if (object != NULL && is_of_type(object, type)) {
        return object;
    }
    if (strcmp(type, "CUdeviceptr") == 0 || strcmp(type, "void *") == 0) {
        fake_misuse_of_memory(value, "0x%" PRIxPTR " is not a live %s", value, type);
    } else {
        bool is_context = fake_machine.stands_in && strcmp(type, "CUcontext") == 0;
        fake_misuse(is_context ? CUDA_ERROR_INVALID_CONTEXT : CUDA_ERROR_INVALID_HANDLE,
                    slot_of(value), "0x%" PRIxPTR " is not a live %s", value, type);
    }
    return NULL;
}

void fake_check(const char *type, uintptr_t value)
{
    if (!fake_call_failed()) {
        fake_use(type, value);
    }
}

static FakeObject *allocate(const char *type)
{
    FakeObject *object = free_objects;
    if (free_count > (fake_machine.stands_in && used < MAX_OBJECTS ? QUARANTINED_OBJECTS : 0)) {
        free_objects = object->next;
        free_count--;
    } else if (used < MAX_OBJECTS) {
        object = &objects[used++];
    } else {
        fputs("the fake driver has run out of objects\n", stderr);
        abort();
    }
    *object = (FakeObject){
        .type = type,
        .value = (uintptr_t)object,
        .serial = ++made,
        .made_at = fake_site(),
        .device = fake_current_device(),
        .pool_access = fake_machine.stands_in ? 0 : object->pool_access,
    };
    return object;
}

static void recycle(FakeObject *object)
{
    if (fake_machine.stands_in && free_count > 0) {
        last_free_object->next = object;
    } else {
        object->next = free_objects;
        free_objects = object;
    }
    last_free_object = object;
    free_count++;
}

static void count_child(FakeObject *object, int change)
{
    FakeObject *const holders[] = {object->context, object->parents[0], object->parents[1]};
    for (size_t i = 0; i < sizeof holders / sizeof holders[0]; i++) {
        if (holders[i] != NULL) {
            holders[i]->children += (size_t)change;
        }
    }
}

uintptr_t fake_create(const char *type, bool in_context, uintptr_t parent, uintptr_t other_parent)
{
    FakeObject *context =
        in_context ? fake_use("CUcontext", (uintptr_t)fake_current_context()) : NULL;
    if (in_context && context == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_CONTEXT);
    } else if (in_context) {
        fake_need_context();
    }
    if (fake_call_failed()) {
        return 0;
    }
    FakeObject *object = allocate(type);
    object->context = context;
    object->parents[0] = fake_find(parent);
    object->parents[1] = fake_find(other_parent);
    fake_set_counted(object, true);
    count_child(object, 1);
    return (uintptr_t)object;
}

FakeObject *fake_create_any(const char *type)
{
    FakeObject *object = (FakeObject *)fake_create(type, false, 0, 0);
    if (object != NULL && strcmp(type, "CUdeviceptr") == 0) {
        fake_give_memory(object, &(FakeMemory){0});
    }
    return object;
}

uintptr_t fake_view(const char *type, uintptr_t parent, uintptr_t key)
{
    if (fake_call_failed()) {
        return 0;
    }
    FakeObject *owner = fake_find(parent) != NULL ? fake_find(parent) : &device;
    FakeObject *view = owner->first_view;
    while (view != NULL && (view->key != key || !is_of_type(view, type))) {
        view = view->next;
    }
    if (view == NULL) {
        view = allocate(type);
        view->is_view = true;
        view->key = key;
        view->next = owner->first_view;
        owner->first_view = view;
    }
    return (uintptr_t)view;
}

void fake_set_counted(FakeObject *object, bool is_counted)
{
    live += (size_t)(is_counted - object->is_counted);
    object->is_counted = is_counted;
}

void *fake_detail(FakeObject *object, size_t size, void (*on_destroy)(FakeObject *object))
{
    if (object->detail == NULL) {
        object->detail = fake_zeroed(1, size);
        object->on_destroy = on_destroy;
    }
    return object->detail;
}

void fake_free_detail(FakeObject *object)
{
    free(object->detail);
}

/* A context takes its resources with it, in any order. */
void fake_empty_context(FakeObject *context)
{
    bool tolerated_orphans = tolerates_orphans;
    tolerates_orphans = true;
    for (size_t i = 0; i < used && context->children > 0; i++) {
        if (objects[i].context == context || objects[i].parents[0] == context) {
            fake_free(&objects[i]);
        }
    }
    tolerates_orphans = tolerated_orphans;
    fake_retire_default_queues(context);
    fake_forget_context((CUcontext)context);
}

void fake_free(FakeObject *object)
{
    if (object->type == NULL) {
        return;
    }
    if (is_of_type(object, "CUcontext") &&
        (object->resource == NULL || !object->resource->is_attachment)) {
        fake_empty_context(object);
    }
    bool has_orphans = object->children > 0;
    bool is_forbidden = !fake_machine.stands_in || object->resource == &resource_address_range;
    if (has_orphans && !tolerates_orphans && is_forbidden) {
        fake_misuse(CUDA_ERROR_INVALID_VALUE, object, "a %s is destroyed before its child",
                    object->type);
    }
    object->type = NULL;
    object->ended_at = fake_site();
    fake_unlist(object);
    if (object->on_destroy != NULL) {
        object->on_destroy(object);
    }
    while (object->first_view != NULL) {
        FakeObject *view = object->first_view;
        object->first_view = view->next;
        fake_free(view);
    }
    fake_take_memory(object);
    fake_refund(object);
    free(object->description);
    object->description = NULL;
    count_child(object, -1);
    fake_set_counted(object, false);
    if (!has_orphans) {
        recycle(object);
    }
}

void fake_reset_objects(void)
{
    tolerates_orphans = true;
    for (size_t i = 0; i < used; i++) {
        objects[i].first_view = NULL;
    }
    for (size_t i = 0; i < used; i++) {
        fake_free(&objects[i]);
        objects[i].pool_access = 0;
    }
    used = 0;
    free_objects = NULL;
    free_count = 0;
    device = (FakeObject){0};
    tolerates_orphans = false;
    fake_reset_contexts();
    fake_retire_default_queues(NULL);
    fake_reset_memory();
}

void fake_tolerate_orphans(void)
{
    fake_lock();
    tolerates_orphans = true;
    fake_unlock();
}

uintptr_t fake_new(const char *type)
{
    fake_lock();
    uintptr_t object = fake_create_any(type)->value;
    fake_unlock();
    return object;
}

void fake_delete(uintptr_t object)
{
    fake_lock();
    if (fake_find(object) != NULL) {
        fake_free(fake_find(object));
    } else {
        fake_violation("0x%" PRIxPTR " is not a live object", object);
    }
    fake_unlock();
}

bool fake_is_alive(uintptr_t object)
{
    fake_lock();
    const FakeObject *found = fake_find(object);
    bool is_alive = found != NULL && (found->is_counted || !found->is_reset);
    fake_unlock();
    return is_alive;
}

size_t fake_mark(void)
{
    fake_lock();
    size_t mark = made;
    fake_unlock();
    return mark;
}

void fake_abandon_since(size_t mark)
{
    fake_lock();
    for (FakeObject *object = objects; object < objects + used; object++) {
        if (object->type != NULL && object->serial > mark && object->is_counted) {
            count_child(object, -1);
            object->context = object->parents[0] = object->parents[1] = NULL;
            fake_set_counted(object, false);
        }
    }
    fake_unlock();
}

size_t fake_counted_objects(void)
{
    return live;
}

size_t fake_live_objects(void)
{
    fake_lock();
    size_t count = live;
    fake_unlock();
    return count;
}

CUcontext fake_context_of(uintptr_t object)
{
    fake_lock();
    CUcontext context = fake_find(object) != NULL ? (CUcontext)fake_find(object)->context : NULL;
    fake_unlock();
    return context;
}
/* Template revision 0.4.0 */
