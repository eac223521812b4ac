/* User objects, which end once neither their maker nor any graph, exec or launch holds them. */
#include "holds.h"

#include <stdlib.h>

typedef struct FakeHold {
    FakeHolds *holder;
    FakeObject *object;
    LINKS(FakeHold) of_holder;
    LINKS(FakeHold) of_object;
} FakeHold;

typedef struct UserObject {
    FakeHold *holders;
    unsigned own_references;
    CUhostFn destructor;
    void *payload;
} UserObject;

static void end_if_unreferenced(FakeObject *object)
{
    const UserObject *user_object = object->detail;
    if (user_object->own_references == 0 && user_object->holders == NULL) {
        fake_free(object);
    }
}

static void remove_hold(FakeHold *hold)
{
    FakeObject *object = hold->object;
    LIST_TAKE_OUT(hold, of_holder);
    LIST_TAKE_OUT(hold, of_object);
    free(hold);
    end_if_unreferenced(object);
}

static void free_user_object(FakeObject *object)
{
    UserObject *user_object = object->detail;
    for (FakeHold *hold = user_object->holders, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_object.next;
        remove_hold(hold);
    }
    if (user_object->destructor != NULL) {
        fake_queue_callback(user_object->destructor, user_object->payload);
    }
    free(user_object);
}

static UserObject *user_object_of(FakeObject *object)
{
    if (object->detail == NULL) {
        object->detail = calloc(1, sizeof(UserObject));
        object->on_destroy = free_user_object;
    }
    return object->detail;
}

static void add_hold(FakeHolds *holder, FakeObject *object)
{
    FakeHold *hold = calloc(1, sizeof *hold);
    hold->holder = holder;
    hold->object = object;
    LIST_ADD(holder, hold, of_holder);
    LIST_ADD(&user_object_of(object)->holders, hold, of_object);
}

void fake_holds_copy(FakeHolds *holds, const FakeHolds *source)
{
    FakeHold *hold = NULL;
    LIST_FOREACH (hold, source, of_holder) {
        add_hold(holds, hold->object);
    }
}

void fake_holds_clear(FakeHolds *holds)
{
    for (FakeHold *hold = *holds, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_holder.next;
        remove_hold(hold);
    }
    *holds = NULL; /* It is already, but the static analyzer cannot follow the links. */
}

CUresult builtin_cuUserObjectCreate(CUuserObject *out, void *payload, CUhostFn destructor,
                                    unsigned int references, unsigned int flags)
{
    if (references == 0 || flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *object = (FakeObject *)fake_create("CUuserObject", false, 0, 0);
    *user_object_of(object) = (UserObject){NULL, references, destructor, payload};
    *out = (CUuserObject)object;
    return CUDA_SUCCESS;
}

static void give_up_references(FakeObject *object, unsigned int count)
{
    if (user_object_of(object)->own_references < count) {
        fake_violation("the caller has fewer references to this user object");
        return;
    }
    user_object_of(object)->own_references -= count;
    end_if_unreferenced(object);
}

CUresult builtin_cuUserObjectRelease(CUuserObject user_object, unsigned int count)
{
    FakeObject *object = fake_use("CUuserObject", (uintptr_t)user_object);
    if (object == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    give_up_references(object, count);
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphRetainUserObject(CUgraph graph, CUuserObject user_object,
                                         unsigned int count, unsigned int flags)
{
    FakeObject *holder = fake_use("CUgraph", (uintptr_t)graph);
    FakeObject *object = fake_use("CUuserObject", (uintptr_t)user_object);
    if (holder == NULL || object == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    for (unsigned int i = 0; i < count; i++) {
        add_hold(fake_graph_holds(holder), object);
    }
    give_up_references(object, flags == CU_GRAPH_USER_OBJECT_MOVE ? count : 0);
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphReleaseUserObject(CUgraph graph, CUuserObject user_object,
                                          unsigned int count)
{
    FakeObject *holder = fake_use("CUgraph", (uintptr_t)graph);
    FakeObject *object = fake_use("CUuserObject", (uintptr_t)user_object);
    if (holder == NULL || object == NULL || count != 1) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeHold *hold = NULL;
    LIST_FOREACH (hold, &user_object_of(object)->holders, of_object) {
        if (hold->holder == fake_graph_holds(holder)) {
            remove_hold(hold);
            return CUDA_SUCCESS;
        }
    }
    fake_violation("the graph holds no reference to this user object");
    return CUDA_ERROR_INVALID_VALUE;
}
