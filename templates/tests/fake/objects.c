/* The fake's objects. A raw value is the address of one. */
#include "functions.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_OBJECTS (1 << 19)

static FakeObject objects[MAX_OBJECTS];
static size_t used;
static size_t live;
static FakeObject *free_objects;
static FakeObject device; /* the parent of views that have no other */
static bool tolerates_orphans;
static _Thread_local CUcontext current;

static FakeObject *find(uintptr_t value)
{
    size_t index = (value - (uintptr_t)objects) / sizeof objects[0];
    bool is_live = index < used && value == (uintptr_t)&objects[index] && objects[index].type;
    return is_live ? &objects[index] : NULL;
}

/* A green context and its context have one address, as on a real driver. */
static bool is_of_type(const FakeObject *object, const char *type)
{
    return strcmp(object->type, type) == 0 ||
           (strcmp(type, "CUcontext") == 0 && strcmp(object->type, "CUgreenCtx") == 0);
}

FakeObject *fake_use(const char *type, uintptr_t value)
{
    if (value == 0 || (value <= (uintptr_t)CU_STREAM_PER_THREAD && strcmp(type, "CUstream") == 0)) {
        return NULL;
    }
    FakeObject *object = find(value);
    if (object == NULL || !is_of_type(object, type)) {
        fake_violation("0x%" PRIxPTR " is not a live %s", value, type);
        return NULL;
    }
    return object;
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
    *object = (FakeObject){.type = type};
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
    FakeObject *context = in_context ? fake_use("CUcontext", (uintptr_t)current) : NULL;
    if (in_context && context == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_CONTEXT);
    }
    if (fake_call_failed()) {
        return 0;
    }
    FakeObject *object = allocate(type);
    object->context = context;
    object->parents[0] = find(parent);
    object->parents[1] = find(other_parent);
    object->is_counted = true;
    live++;
    count_child(object, 1);
    return (uintptr_t)object;
}

uintptr_t fake_view(const char *type, uintptr_t parent, uintptr_t key)
{
    if (fake_call_failed()) {
        return 0;
    }
    FakeObject *owner = find(parent) != NULL ? find(parent) : &device;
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

void fake_free(FakeObject *object)
{
    if (object->type == NULL) {
        return;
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
    } else if (in_own_context && object->context != (FakeObject *)current) {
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
    }
    used = 0;
    free_objects = NULL;
    device = (FakeObject){0};
    tolerates_orphans = false;
    current = NULL;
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
    uintptr_t object = fake_create(type, false, 0, 0);
    fake_unlock();
    return object;
}

void fake_delete(uintptr_t object)
{
    fake_lock();
    if (find(object) != NULL) {
        fake_free(find(object));
    } else {
        fake_violation("0x%" PRIxPTR " is not a live object", object);
    }
    fake_unlock();
}

bool fake_is_alive(uintptr_t object)
{
    fake_lock();
    bool is_alive = find(object) != NULL;
    fake_unlock();
    return is_alive;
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
    CUcontext context = find(object) != NULL ? (CUcontext)find(object)->context : NULL;
    fake_unlock();
    return context;
}

CUcontext fake_current_context(void)
{
    return current;
}

void fake_set_current_context(CUcontext context)
{
    current = context;
}

CUresult fake_cuCtxGetCurrent(CUcontext *context)
{
    *context = current;
    return CUDA_SUCCESS;
}

CUresult fake_cuCtxSetCurrent(CUcontext context)
{
    fake_use("CUcontext", (uintptr_t)context);
    if (!fake_call_failed()) {
        current = context;
    }
    return CUDA_SUCCESS;
}
