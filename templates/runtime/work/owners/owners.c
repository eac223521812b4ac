#include "owners.h"

#include "tracked.h"

static void drop_owners(cuh_Box *base)
{
    cuh_Owners *owners = (cuh_Owners *)base;
    for (size_t i = owners->count; i-- > 0;) {
        cuh_box_let_go(owners->handles[i].box);
    }
}

const cuh_Kind cuh_owners_kind = {.head = {cuh_box_release_counted}, .drop = drop_owners};

cuh_Owners *cuh_owners_new(const cuh_OpaqueHandle *handles, size_t count, cuh_Box *keeper)
{
    cuh_Owners *owners = cuh_box_new(&cuh_owners_kind, sizeof *owners + count * sizeof *handles);
    if (owners != NULL) {
        owners->count = count;
        for (size_t i = 0; i < count; i++) {
            owners->handles[i] = (cuh_OpaqueHandle){handles[i].raw, cuh_box_hold(handles[i].box)};
        }
        cuh_tracking_hold(&owners->base, owners->handles, count, keeper);
    }
    return owners;
}
