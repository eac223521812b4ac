#include "spares.h"

#include "site.h"
#include "steps.h"
#include "types.h"

bool cuh_spares_can_be_in(const cuh_Box *context)
{
    return cuh_box_is_counted(context) && !cuh_box_is_inherited(context) &&
           cuh_box_kind(context)->registry == &cuh_ContextHandle_registry;
}

static cuh_Box **context_in(cuh_Box *box)
{
    return CUH_MEMBER_AT(cuh_Box *, box, cuh_box_kind(box)->kept[0]);
}

static cuh_Life *life_in(cuh_Box *box)
{
    return CUH_MEMBER_AT(cuh_Life, box, cuh_box_kind(box)->life_offset);
}

cuh_Box *cuh_spares_take(cuh_ContextHandle context, const void *shelf)
{
    cuh_Box *box = NULL;
    while (cuh_spares_can_be_in(context.box) &&
           (box = cuh_site_unshelve(context.raw, shelf)) != NULL &&
           cuh_life_is_over(life_in(box))) {
        cuh_box_end(box);
    }
    if (box != NULL) {
        *context_in(box) = cuh_box_retain_fast(context.box);
        CUH_STORE(&box->references, 1, CUH_RELEASE);
    }
    return box;
}

bool cuh_spares_put_on(cuh_Box *box, const void *shelf)
{
    cuh_Box *context = *context_in(box);
    if (!cuh_spares_can_be_in(context) || cuh_os_is_exiting()) {
        return false;
    }
    cuh_box_reclaim(box);
    cuh_box_announce(box, CUH_ENDED);
    *context_in(box) = CUH_BORROWED;
    if (!cuh_site_shelve((cuh_Life){(CUcontext)context->entry.key, life_in(box)->id, 0}, shelf,
                         box)) {
        *context_in(box) = context;
        return false;
    }
    /* This comes last, since it may end the context, and this spare before it. */
    cuh_box_release_counted(context);
    return true;
}

bool cuh_spares_put(cuh_Box *box)
{
    return cuh_spares_put_on(box, box->kind);
}

void cuh_spares_free(cuh_ContextHandle h_context)
{
    (void)cuh_site_destroy_spares(h_context.raw, false);
}
