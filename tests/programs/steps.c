/* The steps of one thread. Each is right with the raw calls, whatever came before it. */
#include "stage.h"

#define WORD sizeof(unsigned)

typedef struct Actor {
    StreamKind kind;
    cuh_ContextHandle context;
    cuh_StreamHandle stream;
    cuh_StreamHandle side;
    cuh_MemoryPoolHandle pool;
    Parcel slots[SLOTS];
    cuh_GraphExecHandle execs[SLOTS];
} Actor;

static unsigned limits_of_a_keep(void)
{
    return stage.program->has_cleanup_thread ? 0 : MAY_RUN_USER_CODE;
}

static void keep_on(cuh_StreamHandle stream, cuh_OpaqueHandle owner)
{
    WITHIN(limits_of_a_keep(), cuh_keep_until_done(stream, &owner, 1));
    cuh_release(&owner);
}

static cuh_EventHandle record_on(const Actor *actor, cuh_StreamHandle stream)
{
    cuh_EventHandle event;
    WITHIN(0, cuh_acquire_event_handle(&event, actor->context, NULL));
    MUST(RAW(cuEventRecord)(event.raw, stream.raw));
    return event;
}

static void follow(const Actor *actor, cuh_StreamHandle later, cuh_StreamHandle earlier)
{
    cuh_EventHandle event = record_on(actor, earlier);
    MUST(RAW(cuStreamWaitEvent)(later.raw, event.raw, 0));
    cuh_release(&event);
}

static void read_and_keep(cuh_StreamHandle stream, cuh_DevicePtrHandle memory, CUdeviceptr result)
{
    MUST(RAW(cuMemcpyAsync)(result, memory.raw, WORD, stream.raw));
    keep_on(stream, cuh_as_opaque(memory));
}

static cuh_DevicePtrHandle new_mapped_memory(const Actor *actor)
{
    cuh_AddressRangeHandle range;
    cuh_PhysicalMemoryHandle physical;
    cuh_DevicePtrHandle memory;
    MUST(cuh_reserve_address_range(&range, SAMPLE_SIZE, 0, 0));
    MUST(cuh_create_physical_memory(&physical, SAMPLE_SIZE, sample_memory_properties()));
    MUST(cuh_map_memory(&memory, range, 0, SAMPLE_SIZE, physical, sample_access(), 1,
                        actor->stream));
    cuh_release(&range);
    cuh_release(&physical);
    return memory;
}

static void replace_pool(Actor *actor)
{
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED};
    properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
#if CUDA_VERSION >= 12020
    properties.maxSize = (size_t)64 << 20; /* or else each reserves twice the device's memory */
#endif
    cuh_release(&actor->pool);
    MUST(cuh_create_mempool_handle(&actor->pool, &properties));
}

static void step_release(Actor *actor, Step step)
{
    cuh_release(&actor->slots[step.slot].memory);
}

static void step_allocate(Actor *actor, Step step)
{
    static atomic_uint last_value;
    Parcel *parcel = &actor->slots[step.slot];
    unsigned kind = step.variant % 10;
    step_release(actor, step);
    if (kind < 3) {
        WITHIN(0, cuh_deviceptr_alloc_async(&parcel->memory, WORD, actor->stream));
    } else if (kind < 7) {
        if (kind == 3 || cuh_is_empty(actor->pool)) {
            replace_pool(actor);
        }
        WITHIN(0, cuh_deviceptr_alloc_from_pool(&parcel->memory, WORD, actor->pool, actor->stream));
    } else if (kind == 7) {
        WITHIN(0, cuh_deviceptr_alloc(&parcel->memory, actor->context, WORD, NULL));
    } else if (kind == 8) {
        WITHIN(0, cuh_deviceptr_alloc_host(&parcel->memory, WORD));
    } else {
        parcel->memory = new_mapped_memory(actor);
    }
    parcel->value = ++last_value;
    parcel->life = stage.life;
    MUST(RAW(cuMemsetD32Async)(parcel->memory.raw, parcel->value, 1, actor->stream.raw));
}

/* A borrowed stream ends with its thread, so nothing that is freed on it may outlast that. */
static void step_send(Actor *actor, Step step)
{
    Parcel parcel = actor->slots[step.slot];
    if (cuh_is_empty(parcel.memory) || actor->kind == BORROWED_STREAM) {
        return;
    }
    parcel.memory = cuh_retain(parcel.memory);
    parcel.ready = record_on(actor, actor->stream);
    pthread_mutex_lock(&stage.mutex);
    Parcel older = stage.mailboxes[step.variant % SLOTS];
    stage.mailboxes[step.variant % SLOTS] = parcel;
    pthread_mutex_unlock(&stage.mutex);
    cuh_release(&older.memory);
    cuh_release(&older.ready);
}

static void step_receive(Actor *actor, Step step)
{
    pthread_mutex_lock(&stage.mutex);
    Parcel parcel = stage.mailboxes[step.slot];
    stage.mailboxes[step.slot] = (Parcel){0};
    pthread_mutex_unlock(&stage.mutex);
    if (!cuh_is_empty(parcel.memory) && parcel.life == stage.life && step.variant % 4 != 0) {
        MUST(RAW(cuStreamWaitEvent)(actor->stream.raw, parcel.ready.raw, 0));
        read_and_keep(actor->stream, parcel.memory, stage_expect(parcel.value));
    }
    cuh_release(&parcel.memory);
    cuh_release(&parcel.ready);
}

/* On its own stream memory needs no keep. */
static void step_use_on_side(Actor *actor, Step step)
{
    const Parcel *parcel = &actor->slots[step.slot];
    if (!cuh_is_empty(parcel->memory)) {
        follow(actor, actor->side, actor->stream);
        read_and_keep(actor->side, parcel->memory, stage_expect(parcel->value));
    }
    if (!cuh_is_empty(parcel->memory) && step.variant % 2 == 0) {
        MUST(RAW(cuMemcpyAsync)(stage_expect(parcel->value), parcel->memory.raw, WORD,
                                actor->stream.raw));
    }
}

static void step_stall(Actor *actor, Step step)
{
    CUstream stream = step.variant % 2 == 0 ? actor->stream.raw : actor->side.raw;
    MUST(RAW(cuStreamWaitValue32)(stream, (uintptr_t)stage.clock, *stage.clock + 1 + step.slot,
                                  CU_STREAM_WAIT_VALUE_GEQ));
}

/* The temporary is released before the stream that reads it has joined the capture again. */
static void capture_through_a_temporary(Actor *actor, cuh_DevicePtrHandle memory,
                                        CUdeviceptr result)
{
    cuh_DevicePtrHandle temporary;
    WITHIN(0, cuh_deviceptr_alloc_async(&temporary, WORD, actor->stream));
    read_and_keep(actor->stream, memory, temporary.raw);
    follow(actor, actor->side, actor->stream);
    read_and_keep(actor->side, temporary, result);
    cuh_release(&temporary);
    follow(actor, actor->stream, actor->side);
}

static void step_launch(Actor *actor, Step step)
{
    if (!cuh_is_empty(actor->execs[step.slot])) {
        MUST(RAW(cuGraphLaunch)(actor->execs[step.slot].raw, actor->stream.raw));
    }
}

static void step_release_exec(Actor *actor, Step step)
{
    cuh_release(&actor->execs[step.slot]);
}

/* A blocking stream's capture would forbid other threads the legacy stream. */
static void step_capture(Actor *actor, Step step)
{
    const Parcel *parcel = &actor->slots[step.slot];
    if (cuh_is_empty(parcel->memory) ||
        (actor->kind != OWN_STREAM && actor->kind != BORROWED_STREAM)) {
        return;
    }
    CUgraph raw = NULL;
    cuh_GraphHandle graph;
    step_release_exec(actor, step);
    pthread_rwlock_rdlock(&stage.captures);
    MUST(RAW(cuStreamBeginCapture)(actor->stream.raw, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    if (step.variant % 2 == 0) {
        capture_through_a_temporary(actor, parcel->memory, stage_expect(parcel->value));
    } else {
        read_and_keep(actor->stream, parcel->memory, stage_expect(parcel->value));
    }
    keep_on(actor->stream, stage_new_witness());
    if (step.variant % 3 == 0 && actor->kind == OWN_STREAM) {
        step_release(actor, (Step){.slot = step.variant % SLOTS});
    }
    MUST(RAW(cuStreamEndCapture)(actor->stream.raw, &raw));
    pthread_rwlock_unlock(&stage.captures);
    MUST(cuh_create_graph_handle(&graph, raw));
    WITHIN(limits_of_a_keep(), cuh_create_graph_exec_handle(&actor->execs[step.slot], graph,
                                                            &(CUDA_GRAPH_INSTANTIATE_PARAMS){0}));
    cuh_release(&graph);
    /* With raw calls too, driver 580 crashes if such an exec ends while another thread waits. */
    if (step.variant % 2 == 0 && !device_is_fake()) {
        stage_release_after_the_act(actor->execs[step.slot]);
    }
    step_launch(actor, step);
}

static void step_acquire_event(Actor *actor, Step step)
{
    cuh_EventHandle event = record_on(actor, step.variant % 2 == 0 ? actor->stream : actor->side);
    keep_on(actor->side, cuh_as_opaque(event));
    cuh_release(&event);
}

static void step_keep_witness(Actor *actor, Step step)
{
    keep_on(step.variant % 2 == 0 ? actor->stream : actor->side, stage_new_witness());
}

static void step_host_function(Actor *actor, Step step)
{
    cuh_OpaqueHandle witness = stage_new_witness();
    cuh_OpaqueHandle memory = cuh_as_opaque(actor->slots[step.slot].memory);
    WITHIN(limits_of_a_keep(),
           cuh_launch_host_function(actor->side, stage_do_nothing, NULL, witness, memory));
    cuh_release(&witness);
    cuh_release(&memory);
}

static void step_retry(Actor *actor, Step step)
{
    (void)actor, (void)step;
    cuh_retry_deferred_cleanup();
}

static void step_synchronize(Actor *actor, Step step)
{
    if (step.variant % 2 == 0 && pthread_rwlock_trywrlock(&stage.captures) == 0) {
        WITHIN(MAY_WAIT, cuh_context_synchronize(actor->context, NULL));
        pthread_rwlock_unlock(&stage.captures);
    }
}

static cuh_StreamHandle open_stream(cuh_ContextHandle context, StreamKind kind)
{
    cuh_StreamHandle stream =
        kind == PER_THREAD_STREAM ? cuh_get_per_thread_stream() : cuh_get_legacy_stream();
    if (kind == BORROWED_STREAM) {
        MUST(RAW(cuStreamCreate)(&stream.raw, CU_STREAM_NON_BLOCKING));
    } else if (kind == OWN_STREAM || kind == BLOCKING_STREAM) {
        MUST(cuh_create_stream_handle(
            &stream, context, kind == OWN_STREAM ? CU_STREAM_NON_BLOCKING : CU_STREAM_DEFAULT, 0,
            NULL));
    }
    return stream;
}

void script_run(const Script *script)
{
#define AS_FUNCTION(name) step_##name,
    static void (*const steps[])(Actor *, Step) = {STEP_KINDS(AS_FUNCTION)};
    Actor actor = {.kind = script->stream};
    MUST(cuh_get_primary_context(&actor.context, 0));
    device_set_context(actor.context.raw);
    actor.stream = open_stream(actor.context, actor.kind);
    actor.side = open_stream(actor.context, OWN_STREAM);
    for (size_t i = 0; i < script->count; i++) {
        steps[script->steps[i].kind](&actor, script->steps[i]);
    }
    for (unsigned slot = 0; slot < SLOTS; slot++) {
        step_release(&actor, (Step){.slot = slot});
        step_release_exec(&actor, (Step){.slot = slot});
    }
    if (actor.kind == BORROWED_STREAM) {
        MUST(RAW(cuStreamDestroy)(actor.stream.raw));
    }
    cuh_release(&actor.pool);
    cuh_release(&actor.side);
    cuh_release(&actor.stream);
    cuh_release(&actor.context);
}
