#include "trials.h"

#include "facts.h"
#include "recording_host.h"
#include "runtime/steps.h"

#include <pthread.h>
#include <time.h>

#define MOST_CYCLES 100
#define FEWEST_CYCLES 3

/* Less than all cycles would leak of any sample that takes memory, and more than caches take. */
#define MEMORY_TOLERANCE ((size_t)64 << 20)

void scene_add(Scene *scene, cuh_Box *box, uintptr_t raw, const Use *use)
{
    assert_true(scene->count < MAX_SCENE_HANDLES);
    scene->boxes[scene->count++] = box;
    scene->raw = raw;
    scene->use = use;
    scene->stream = use == &use_stream ? (CUstream)raw : scene->stream;
    bool is_adopted = raw == latest_raw; /* and so prepared already */
    if (use->prepare != NULL && !is_adopted) {
        use->prepare(raw);
    }
    latest_raw = 0;
}

void scene_borrow_context(Scene *scene)
{
    scene->context = device_enter();
    scene->context_box = scene->context_box != NULL ? scene->context_box : CUH_BORROWED;
}

static const Factory *start_trial(void **state)
{
    const Factory *factory = *state;
    if (factory->make == NULL) {
        runner_skip("%s", factory->obstacle);
    }
    cuh_Host host = recording_host();
    MUST(cuh_set_host(&host));
    device_start();
    return factory;
}

static Scene make(const Factory *factory)
{
    Scene scene = {0};
    scene_open(&scene);
    factory->make(&scene);
    assert_ptr_equal(device_current_context(), scene.context);
    return scene;
}

static void release(Scene *scene, size_t count)
{
    CUcontext before = device_current_context();
    for (size_t i = 0; i < count; i++) {
        cuh_OpaqueHandle handle = {NULL, scene->boxes[i]};
        scene->boxes[i] = NULL;
        cuh_release(&handle);
    }
    assert_ptr_equal(device_current_context(), before);
    assert_string_equal(recording.reports[0].text, "");
}

static void release_parents(Scene *scene)
{
    release(scene, scene->count - 1);
}

static void release_all(Scene *scene)
{
    release(scene, scene->count);
}

static void use(const Scene *scene)
{
    device_enter();
    device_finish();
    if (scene->use->show != NULL) {
        scene->use->show(scene->raw);
    }
    if (scene->use->queue != NULL) {
        scene->use->queue(scene->raw, device_stream());
    }
    device_finish();
}

void trial_plain(void **state)
{
    Scene scene = make(start_trial(state));
    use(&scene);
    release_all(&scene);
    device_finish();
}

typedef struct Errand {
    const Factory *factory;
    Scene scene;
} Errand;

static void *make_and_leave(void *argument)
{
    Errand *errand = argument;
    errand->scene = make(errand->factory);
    release_parents(&errand->scene);
    return NULL;
}

static void *release_without_context(void *argument)
{
    assert_null(device_current_context());
    release_all(&((Errand *)argument)->scene);
    return NULL;
}

static void on_new_thread(void *(*function)(void *), Errand *errand)
{
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, function, errand), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
}

/* Once the maker has gone, only the handle itself keeps the primary context from being reset. */
void trial_other_threads(void **state)
{
    Errand errand = {.factory = start_trial(state)};
    on_new_thread(make_and_leave, &errand);
    use(&errand.scene);
    on_new_thread(release_without_context, &errand);
    device_finish();
}

void trial_parents_first(void **state)
{
    Scene scene = make(start_trial(state));
    release_parents(&scene);
    use(&scene);
    release_all(&scene);
    device_finish();
}

void trial_during_capture(void **state)
{
    Scene scene = make(start_trial(state));
    use(&scene);
    device_begin_capture();
    release_all(&scene);
    assert_true(device_end_capture());
    device_finish();
}

void trial_behind_work(void **state)
{
    Scene scene = make(start_trial(state));
    use(&scene); /* loading a kernel waits for all work, so that has to be over with */
    CUstream stream = scene.stream != NULL ? scene.stream : device_stream();
    device_keep_busy(stream);
    if (scene.use->queue != NULL) {
        scene.use->queue(scene.raw, stream);
    }
    release_all(&scene);
    device_finish();
}

static size_t free_memory_after(const Factory *factory, int most_cycles)
{
    time_t deadline = time(NULL) + 2;
    for (int i = 0; i < most_cycles && (i < FEWEST_CYCLES || time(NULL) < deadline); i++) {
        Scene scene = make(factory);
        release_all(&scene);
    }
    size_t available = 0;
    device_finish();
    cuh_deferred_retry(); /* a workspace is kept until its work is done */
    MUST(DRIVER(cuMemGetInfo, 3020)(&available, &(size_t){0}));
    return available;
}

/* Free memory is the whole device's, so nothing else may run beside this trial. */
void trial_many_times(void **state)
{
    const Factory *factory = start_trial(state);
    if (factory->leaks_by_design) {
        runner_skip("the spec or the driver never frees it, or something that it needs");
    }
    device_enter();
    size_t before = free_memory_after(factory, 1);
    size_t after = free_memory_after(factory, MOST_CYCLES);
    if (after + MEMORY_TOLERANCE < before) {
        fail_msg("%zu MiB of device memory did not come back", (before - after) >> 20);
    }
}
