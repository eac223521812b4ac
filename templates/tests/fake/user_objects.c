/* User objects, which end once neither their maker nor any graph, exec or launch holds them. */
#include "nodes.h"

#include <stdlib.h>

/* Driver 580 lets a graph give up more references than it has, so a count can be negative. */
typedef struct FakeHold {
    FakeHolds *holder;
    FakeObject *object;
    long count;
    LINKS(FakeHold) of_holder;
    LINKS(FakeHold) of_object;
} FakeHold;

typedef struct UserObject {
    FakeHold *holders;
    long own_references;
    long held_references;
    CUhostFn destructor;
    void *payload;
    FakeClock launches; /* all that its finished launches followed */
} UserObject;

static void drop_hold(FakeHold *hold)
{
    LIST_TAKE_OUT(hold, of_holder);
    LIST_TAKE_OUT(hold, of_object);
    free(hold);
}

static void free_user_object(FakeObject *object)
{
    UserObject *user_object = object->detail;
    for (FakeHold *hold = user_object->holders, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_object.next;
        drop_hold(hold);
    }
    if (user_object->destructor != NULL) {
        fake_queue_callback(user_object->destructor, user_object->payload, &user_object->launches);
    }
    fake_clock_clear(&user_object->launches);
    free(user_object);
}

static UserObject *user_object_of(FakeObject *object)
{
    return fake_detail(object, sizeof(UserObject), free_user_object);
}

static void end_if_unreferenced(FakeObject *object)
{
    const UserObject *user_object = user_object_of(object);
    if (user_object->own_references + user_object->held_references > 0) {
        return;
    }
    if (user_object->own_references > 0 || user_object->holders != NULL) {
        fake_violation("a graph has given up a reference to this user object that it did not hold");
    }
    fake_free(object);
}

static void change_hold(FakeHolds *holder, FakeObject *object, long change)
{
    UserObject *user_object = user_object_of(object);
    FakeHold *hold = *holder != NULL ? user_object->holders : NULL;
    while (hold != NULL && hold->holder != holder) {
        hold = hold->of_object.next;
    }
    if (hold == NULL) {
        hold = fake_copy(&(FakeHold){holder, .object = object}, sizeof *hold);
        LIST_ADD(holder, hold, of_holder);
        LIST_ADD(&user_object->holders, hold, of_object);
    }
    user_object->held_references += change;
    hold->count += change;
    if (hold->count == 0) {
        drop_hold(hold);
    }
    end_if_unreferenced(object);
}

void fake_holds_copy(FakeHolds *holds, const FakeHolds *source)
{
    for (const FakeHold *hold = *source, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_holder.next;
        change_hold(holds, hold->object, hold->count);
    }
}

void fake_holds_clear(FakeHolds *holds, const FakeClock *clock)
{
    for (FakeHold *hold = *holds, *next = NULL; hold != NULL; hold = next) {
        next = hold->of_holder.next;
        FakeObject *object = hold->object;
        if (clock != NULL) {
            fake_clock_join(&user_object_of(object)->launches, clock);
        }
        user_object_of(object)->held_references -= hold->count;
        drop_hold(hold);
        end_if_unreferenced(object);
    }
    *holds = NULL; /* It is already, but the static analyzer cannot follow the links. */
}

size_t fake_holds_count(const FakeHolds *holds)
{
    size_t count = 0;
    const FakeHold *hold = NULL;
    LIST_FOREACH (hold, holds, of_holder) {
        count++;
    }
    return count;
}

CUresult builtin_cuUserObjectCreate(CUuserObject *out, void *payload, CUhostFn destructor,
                                    unsigned int references, unsigned int flags)
{
    if (out == NULL || references == 0 || flags != CU_USER_OBJECT_NO_DESTRUCTOR_SYNC) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    FakeObject *object = (FakeObject *)fake_create("CUuserObject", false, 0, 0);
    *user_object_of(object) =
        (UserObject){.own_references = references, .destructor = destructor, .payload = payload};
    *out = (CUuserObject)object;
    return CUDA_SUCCESS;
}

CUresult builtin_cuUserObjectRetain(CUuserObject object, unsigned int count)
{
    if (object == NULL || count == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    user_object_of((FakeObject *)object)->own_references += count;
    return CUDA_SUCCESS;
}

CUresult builtin_cuUserObjectRelease(CUuserObject object, unsigned int count)
{
    if (object == NULL) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    UserObject *user_object = user_object_of((FakeObject *)object);
    if (user_object->own_references < (long)count) {
        fake_violation("the caller has fewer references to this user object");
    } else {
        user_object->own_references -= count;
        end_if_unreferenced((FakeObject *)object);
    }
    return CUDA_SUCCESS;
}

CUresult builtin_cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned int count,
                                         unsigned int flags)
{
    if (graph == NULL || object == NULL || count == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    change_hold(&fake_graph_of((FakeObject *)graph)->holds, (FakeObject *)object, count);
    return flags == CU_GRAPH_USER_OBJECT_MOVE ? builtin_cuUserObjectRelease(object, count)
                                              : CUDA_SUCCESS;
}

CUresult builtin_cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned int count)
{
    if (graph == NULL || object == NULL || count == 0) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    change_hold(&fake_graph_of((FakeObject *)graph)->holds, (FakeObject *)object, -(long)count);
    return CUDA_SUCCESS;
}
/* Template revision 0.4.0 */
