#include "resources.h"

#include "functions.h"
#include "system.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The objects that are found by something other than their value. There are few of them. */
static FakeObject *listed;

uintptr_t fake_digest(uintptr_t so_far, const void *bytes, size_t size)
{
    for (size_t i = 0; bytes != NULL && i < size; i++) {
        so_far = so_far * 131 + ((const unsigned char *)bytes)[i];
    }
    return so_far;
}

static void unlist(FakeObject *object)
{
    FakeObject **link = &listed;
    while (*link != object) {
        link = &(*link)->next_listed;
    }
    *link = object->next_listed;
}

static FakeObject *find_listed(const FakeResource *resource, uintptr_t key,
                               const uintptr_t *repeated)
{
    FakeObject *object = listed;
    while (object != NULL && !(object->resource == resource && object->key == key &&
                               (repeated == NULL || memcmp(object->repeated, repeated,
                                                           sizeof object->repeated) == 0))) {
        object = object->next_listed;
    }
    return object;
}

FakeObject *fake_attachment_over(uintptr_t address, size_t size)
{
    FakeObject *object = listed;
    for (; object != NULL; object = object->next_listed) {
        /* Only a mapping covers whole pages, as ordinary memory may follow what is registered. */
        size_t covered =
            object->resource == &resource_mapping ? fake_rounded(object->size) : object->size;
        if (object->resource->is_attachment && address >= object->key &&
            address + size <= object->key + covered) {
            break;
        }
    }
    return object;
}

static FakeObject *new_object(const FakeMaking *making)
{
    const FakeResource *resource = making->resource;
    FakeObject *object = (FakeObject *)fake_create(resource->type, making->in_context,
                                                   making->parents[0], making->parents[1]);
    if (object != NULL) {
        object->resource = resource;
        object->size = making->size;
        object->has_one_owner = making->has_one_owner;
        object->draws_on = making->draws_on;
        memcpy(object->repeated, making->repeated, sizeof object->repeated);
        object->flags = making->flags;
        if (making->description != NULL) {
            object->description = malloc(making->description_size);
            memcpy(object->description, making->description, making->description_size);
        }
        if (making->address != 0) {
            fake_adopt_memory(object, making->address, making->size);
        } else if (resource->is_memory) {
            fake_give_memory(object, making->size);
        }
        if (resource->is_often_left) {
            fake_stop_counting(object);
        }
    }
    return object;
}

static FakeObject *find_peer_access(uintptr_t peer)
{
    FakeObject *object = listed;
    while (object != NULL && !(object->resource == &resource_peer_access && object->key == peer &&
                               object->context == (FakeObject *)fake_current_context())) {
        object = object->next_listed;
    }
    return object;
}

static void refuse_second_attachment(const FakeMaking *making)
{
    if (making->resource == &resource_peer_access && find_peer_access(making->it) != NULL) {
        fake_refuse(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
    }
    const FakeObject *other = making->resource == &resource_host_registration ? listed : NULL;
    for (; other != NULL; other = other->next_listed) {
        if (other->resource == making->resource && other->key < making->it + making->size &&
            making->it < other->key + other->size) {
            fake_refuse(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
        }
    }
}

uintptr_t fake_make(FakeMaking making)
{
    const FakeResource *resource = making.resource;
    refuse_second_attachment(&making);
    if (fake_call_failed()) {
        return 0;
    }
    if (strcmp(resource->type, "int") == 0) {
        return (uintptr_t)open(FAKE_NULL_FILE, O_RDONLY);
    }
    uintptr_t key = resource->is_attachment ? making.it : making.key;
    FakeObject *object = making.is_made_once ? find_listed(resource, key, NULL) : NULL;
    if (object != NULL) {
        object->extra_ends++;
        return object->value;
    }
    object = new_object(&making);
    if (object == NULL) {
        return 0;
    }
    if (resource->is_attachment || making.is_made_once) {
        object->key = key;
        object->next_listed = listed;
        object->on_destroy = unlist;
        listed = object;
    }
    if (making.pushes_context) {
        fake_push_context((CUcontext)object->value);
    }
    return object->value;
}

uintptr_t fake_lend(FakeMaking making)
{
    uintptr_t owner = making.parents[0];
    if (making.resource == &resource_graph_node && fake_find(owner) != NULL) {
        return fake_graph_new_node(owner);
    }
    FakeObject *view = (FakeObject *)fake_view(making.resource->type, owner, making.key);
    if (view != NULL) {
        view->draws_on = owner;
    }
    if (view != NULL && making.resource->is_memory && view->value == (uintptr_t)view) {
        fake_give_memory(view, 0);
    }
    return view != NULL ? view->value : 0;
}

uintptr_t fake_make_unchecked(const char *type)
{
    FakeObject *object = fake_call_failed() ? NULL : fake_create_any(type);
    if (object == NULL) {
        return 0;
    }
    fake_stop_counting(object);
    return object->value;
}

/* An object that a test made with fake_new is of no particular resource, so any ending fits it. */
static const FakeEnding *ending_for(const FakeObject *object, const FakeEnding *endings)
{
    while (endings->resource != NULL && object->resource != NULL &&
           object->resource != endings->resource) {
        endings++;
    }
    return endings->resource != NULL ? endings : NULL;
}

static void end_object(FakeObject *object, const FakeEnding *ending)
{
    const FakeResource *resource = ending->resource;
    FakeObject *current = (FakeObject *)fake_current_context();
    if (ending->needs_context && current == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_CONTEXT);
    } else if (ending->needs_context && object->context != NULL && object->context != current) {
        fake_violation("a %s is ended in the wrong context", resource->name);
    } else if (object->resource != NULL &&
               memcmp(object->repeated, ending->repeated, sizeof object->repeated) != 0) {
        fake_violation("a %s is ended with other arguments than it was made with", resource->name);
    } else if (object->has_one_owner && object->children > 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    } else if (object->extra_ends > 0) {
        object->extra_ends--;
    } else {
        uintptr_t start = resource->is_attachment ? object->key : object->value;
        if (ending->running_work == FAKE_WAITS) {
            fake_finish_all_work();
        }
        fake_take_from_work(start, object->size, ending->running_work == FAKE_PULLS);
        fake_free(object);
    }
}

/* A test can adopt an attachment that it never made in the fake, so one that is missing passes. */
static void end_attachment(uintptr_t it, const FakeEnding *ending)
{
    FakeObject *object = ending->resource == &resource_peer_access ? find_peer_access(it) : NULL;
    object = object != NULL ? object : find_listed(ending->resource, it, ending->repeated);
    object = object != NULL ? object : find_listed(ending->resource, it, NULL);
    if (object != NULL) {
        end_object(object, ending);
    }
}

void fake_end(uintptr_t it, const FakeEnding *endings)
{
    if (fake_call_failed()) {
        return;
    }
    if (endings->resource->is_attachment) {
        end_attachment(it, endings);
        return;
    }
    FakeObject *object = fake_use(endings->resource->type, it);
    const FakeEnding *ending = object != NULL ? ending_for(object, endings) : NULL;
    if (object == NULL) {
        fake_refuse(CUDA_ERROR_INVALID_HANDLE);
    } else if (object->is_view) {
        fake_violation("this %s is not the caller's to destroy", object->type);
    } else if (ending == NULL) {
        fake_violation("0x%" PRIxPTR " is %s, which this call does not end", it,
                       object->resource->name);
    } else {
        end_object(object, ending);
    }
}
