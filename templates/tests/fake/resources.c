#include "resources.h"

#include "regions.h"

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

void fake_unlist(FakeObject *object)
{
    if (!object->is_listed) {
        return;
    }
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

/* Gives null if the call has failed. */
static FakeObject *new_object(const FakeMaking *making)
{
    const FakeResource *resource = making->resource;
    FakeObject *object = (FakeObject *)fake_create(resource->type, making->in_context,
                                                   making->parents[0], making->parents[1]);
    if (object == NULL) {
        return NULL;
    }
    object->resource = resource;
    object->size = making->size;
    object->key = resource->is_attachment ? making->it : making->key;
    object->has_one_owner = making->has_one_owner;
    object->draws_on = making->draws_on;
    memcpy(object->repeated, making->repeated, sizeof object->repeated);
    object->flags = making->flags;
    object->priority = making->priority;
    object->device = making->device != NULL ? *making->device : object->device;
    if (making->description != NULL) {
        object->description = fake_copy(making->description, making->description_size);
    }
    fake_set_counted(object, !resource->is_often_left);
    if (resource->is_memory) {
        fake_give_memory(object, making->memory != NULL ? making->memory : &(FakeMemory){0});
    } else if (resource == &resource_mapping || resource == &resource_host_registration) {
        fake_attach_memory(object);
    } else if (resource == &resource_physical_memory) {
        (void)fake_charge(object, making->size);
    }
    if (fake_call_failed()) {
        fake_free(object);
        return NULL;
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
    fake_refuse(making.device != NULL && fake_machine.stands_in ? fake_check_device(*making.device)
                                                                : CUDA_SUCCESS);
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
        object->next_listed = listed;
        object->is_listed = true;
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
        fake_give_memory(view, &(FakeMemory){0});
    }
    return view != NULL ? view->value : 0;
}

uintptr_t fake_make_unchecked(const char *type)
{
    FakeObject *object = fake_call_failed() ? NULL : fake_create_any(type);
    if (object == NULL) {
        return 0;
    }
    fake_set_counted(object, false);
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
        fake_misuse(CUDA_ERROR_INVALID_VALUE, object,
                    "a %s is ended with other arguments than it was made with", resource->name);
    } else if (object->has_one_owner && object->children > 0) {
        fake_refuse(CUDA_ERROR_INVALID_VALUE);
    } else if (object->extra_ends > 0) {
        object->extra_ends--;
    } else {
        if (ending->running_work == FAKE_WAITS) {
            fake_finish_work_in(NULL);
        }
        if (ending->running_work == FAKE_PULLS && object->region != NULL) {
            fake_check_free(object->region, (FakeAct){.site = fake_site()}, &fake_host_clock);
        }
        fake_take_from_work(object->value, ending->running_work == FAKE_PULLS);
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
    } else if (fake_machine.stands_in) {
        fake_refuse(ending->resource == &resource_peer_access ? CUDA_ERROR_PEER_ACCESS_NOT_ENABLED
                    : ending->resource == &resource_host_registration
                        ? CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED
                        : CUDA_ERROR_INVALID_VALUE);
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
        fake_refuse(endings->resource->is_memory ? CUDA_SUCCESS : CUDA_ERROR_INVALID_HANDLE);
    } else if (object->is_view) {
        fake_misuse(CUDA_ERROR_INVALID_VALUE, object, "this %s is not the caller's to destroy",
                    object->type);
    } else if (ending == NULL) {
        fake_misuse(CUDA_ERROR_INVALID_VALUE, object,
                    "0x%" PRIxPTR " is %s, which this call does not end", it,
                    object->resource->name);
    } else if (object->value != (uintptr_t)object && object->value != it) {
        fake_misuse(CUDA_ERROR_INVALID_VALUE, object,
                    "0x%" PRIxPTR " is not the start of its allocation", it);
    } else {
        end_object(object, ending);
    }
}
/* Template revision 0.4.0 */
