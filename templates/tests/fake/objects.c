/* The fake's objects. A raw value is the address of one, or of its memory. */
#include "functions.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OBJECTS (1 << 19)

/* Above a program's own addresses, and below any that the system maps. */
#define FIRST_NUMBER ((uintptr_t)0x7e000000)

static FakeObject objects[MAX_OBJECTS];
static size_t used;
static size_t live;
static size_t made;
static FakeObject *free_objects;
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

FakeObject *fake_find(uintptr_t value)
{
    value = value - FIRST_NUMBER < used ? (uintptr_t)&objects[value - FIRST_NUMBER] : value;
    size_t index = (value - (uintptr_t)objects) / sizeof objects[0];
    bool is_live = index < used && value == (uintptr_t)&objects[index] && objects[index].type;
    return is_live ? &objects[index] : fake_memory_at(value);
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
    if (object == NULL || !is_of_type(object, type)) {
        fake_violation("0x%" PRIxPTR " is not a live %s", value, type);
        return NULL;
    }
    return object;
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
    if (object != NULL) {
        free_objects = object->next;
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
        .pool_access = object->pool_access,
    };
    return object;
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
    object->is_counted = true;
    live++;
    count_child(object, 1);
    return (uintptr_t)object;
}

FakeObject *fake_create_any(const char *type)
{
    FakeObject *object = (FakeObject *)fake_create(type, false, 0, 0);
    if (object != NULL && strcmp(type, "CUdeviceptr") == 0) {
        fake_give_memory(object, 0);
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

void fake_stop_counting(FakeObject *object)
{
    live -= object->is_counted;
    object->is_counted = false;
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
    if (has_orphans && !tolerates_orphans) {
        fake_violation("a %s is destroyed before its child", object->type);
    }
    object->type = NULL;
    if (object->on_destroy != NULL) {
        object->on_destroy(object);
    }
    while (object->first_view != NULL) {
        FakeObject *view = object->first_view;
        object->first_view = view->next;
        fake_free(view);
    }
    fake_take_memory(object);
    free(object->description);
    object->description = NULL;
    count_child(object, -1);
    fake_stop_counting(object);
    if (!has_orphans) {
        object->next = free_objects;
        free_objects = object;
    }
}

void fake_destroy(const char *type, uintptr_t value, bool in_own_context)
{
    FakeObject *object = fake_use(type, value);
    if (object == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_HANDLE);
    } else if (object->is_view) {
        fake_violation("this %s is not the caller's to destroy", type);
    } else if (in_own_context && object->context != (FakeObject *)fake_current_context()) {
        fake_violation("a %s is destroyed in the wrong context", type);
    } else if (!fake_call_failed()) {
        fake_free(object);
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
    device = (FakeObject){0};
    tolerates_orphans = false;
    fake_reset_contexts();
    fake_retire_default_queues(NULL);
    fake_reset_pools();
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
    bool is_alive = fake_find(object) != NULL;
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
            fake_stop_counting(object);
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
