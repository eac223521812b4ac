/* How each kind of resource is shown to work. The catalogue names one of these for each. */
#ifndef USES_H
#define USES_H

#include "device.h"

/* Each member may be null. All but the first run with the primary context current. */
typedef struct Use {
    void (*prepare)(uintptr_t raw); /* what any owner does once, before using it */
    void (*show)(uintptr_t raw);    /* a call that the driver refuses for a dead one */
    void (*queue)(uintptr_t raw, CUstream stream); /* work that uses it, without waiting for that */
    void (*fill)(uintptr_t raw); /* gives it contents that belong to the current context */
} Use;

extern const Use use_address_range, use_array, use_context, use_descriptor, use_event, use_exec,
    use_external_memory, use_function, use_graph, use_green_context, use_imported_pool, use_library,
    use_link_state, use_mapping, use_memory, use_mipmapped_array, use_module, use_multicast_object,
    use_nothing, use_physical_memory, use_pool, use_stream, use_surface, use_texture,
    use_user_object;

#endif
