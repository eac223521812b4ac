// The C++ header on the fake driver. It also builds without exceptions.
#include <cuhandle.hpp>
#include <fake.h>

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <set>
#include <string>
#include <unordered_set>
#include <vector>

#define CLAIM(claim) ((claim) ? (void)0 : (std::printf("line %d\n", __LINE__), std::exit(1)))

static_assert(sizeof(cuh::StreamHandle) == sizeof(cuh_StreamHandle));
static_assert(std::is_nothrow_move_constructible_v<cuh::StreamHandle>);
static_assert(std::is_nothrow_move_assignable_v<cuh::StreamHandle>);
static_assert(std::is_nothrow_move_constructible_v<cuh::PreparedAttachment>);
static_assert(!std::is_copy_constructible_v<cuh::PreparedAttachment>);
static_assert(std::is_convertible_v<cuh::StreamHandle, cuh::OpaqueHandle>);
static_assert(!std::is_convertible_v<cuh::OpaqueHandle, cuh::StreamHandle>);
static_assert(!std::is_convertible_v<cuh::EventHandle, cuh::StreamHandle>);
static_assert(!std::is_convertible_v<cuh::StreamHandle, bool>);

static void own_and_share(const cuh::ContextHandle &context)
{
    cuh::StreamHandle stream, other;
    CLAIM(!stream && cuh::create_stream_handle(&stream, context, 0, 0) == CUDA_SUCCESS && stream);
    CLAIM(cuh::create_stream_handle(&other, context, 0, 0) == CUDA_SUCCESS);
    cuh::StreamHandle copy = stream, moved = std::move(other);
    CLAIM(copy == stream && moved != stream && (moved < stream) != (stream < moved));
    CLAIM(stream.use_count() == 2 && moved.use_count() == 1);
    CLAIM((std::unordered_set<cuh::StreamHandle>{stream, copy, moved}.size() == 2));
    CLAIM((std::set<cuh::StreamHandle>{stream, copy, moved}.size() == 2));
    CLAIM(cuh::create_stream_handle_ref(stream.get()) == stream);
    CLAIM(cuh::get_stream_context(stream) == context);

    cuh::OpaqueHandle opaque = moved;
    uintptr_t raw = (uintptr_t)moved.get();
    moved.reset();
    CLAIM(fake_is_alive(raw));
    opaque = stream;
    CLAIM(!fake_is_alive(raw));

    fake_fail_function("cuStreamCreateWithPriority", CUDA_ERROR_OUT_OF_MEMORY);
    CLAIM(cuh::create_stream_handle(&copy, context, 0, 0) == CUDA_ERROR_OUT_OF_MEMORY && !copy);
    CLAIM(cuh::create_stream_handle(nullptr, context, 0, 0) == CUDA_ERROR_INVALID_VALUE);
    CLAIM(cuh::context_synchronize(std::nothrow, context) == CUDA_SUCCESS);
}

static void use_graphs(const cuh::ContextHandle &context)
{
    cuh::GraphHandle graph;
    CLAIM(cuh::create_graph_handle(&graph, (CUgraph)fake_new("CUgraph")) == CUDA_SUCCESS);
    size_t uses = context.use_count();
    {
        cuh::PreparedAttachment prepared;
        CLAIM(cuh::graph_prepare_attachment(graph, context, {}, &prepared) == CUDA_SUCCESS);
        cuh::PreparedAttachment moved = std::move(prepared);
        CLAIM(moved && context.use_count() == uses + 1);
    }
    cuh::retry_deferred_cleanup();
    CLAIM(context.use_count() == uses);

    cuh::GraphHandle root = graph;
    CLAIM(cuh::create_child_graph_handle(&graph, (CUgraph)64, graph, (CUgraphNode)8) ==
          CUDA_SUCCESS);
    uintptr_t identity = graph.identity();
    CLAIM(graph.get() == (CUgraph)64);
    cuh::invalidate_child_graph_state(root, (CUgraphNode)8);
    CLAIM(graph.get() == nullptr && graph.identity() == identity);
}

static CUresult deny_that_work_is_done(const FakeCall *call)
{
    return std::string(call->name) == "cuEventQuery" ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
}

static void keep_for_work(const cuh::ContextHandle &context)
{
    auto shared = std::make_shared<int>(7);
    cuh::StreamHandle stream;
    cuh::OpaqueHandle copied, moved;
    CLAIM(cuh::create_stream_handle(&stream, context, CU_STREAM_NON_BLOCKING, 0) == CUDA_SUCCESS);
    CLAIM(cuh::make_opaque(&copied, shared) == CUDA_SUCCESS);
    CLAIM(cuh::make_opaque(&moved, std::make_unique<std::shared_ptr<int>>(shared)) == CUDA_SUCCESS);
    fake_intercept(deny_that_work_is_done, nullptr);
    CLAIM(cuh::keep_until_done(std::nothrow, stream, copied, stream, moved) == CUDA_SUCCESS);
#ifdef __cpp_exceptions
    cuh::keep_until_done(stream, cuh::make_opaque(std::vector{shared}), cuh::EventHandle());
#endif
    long while_running = shared.use_count();
    copied.reset();
    moved.reset();
    cuh::retry_deferred_cleanup();
    CLAIM(while_running >= 3 && shared.use_count() == while_running);
    fake_intercept(nullptr, nullptr);
    cuh::retry_deferred_cleanup();
    CLAIM(shared.use_count() == 1);
}

#ifdef __cpp_exceptions
template <typename Call> static cuh::Error error_of(Call call, bool is_sticky = false)
{
    try {
        call();
    } catch (const std::runtime_error &error) {
        CLAIM((dynamic_cast<const cuh::StickyError *>(&error) != nullptr) == is_sticky);
        return dynamic_cast<const cuh::Error &>(error);
    }
    std::puts("nothing was thrown");
    std::exit(1);
}

static void throw_errors()
{
    cuh::init();
    cuh::ContextHandle context = cuh::get_primary_context(0);
    cuh::StreamHandle stream = cuh::create_stream_handle(context, CU_STREAM_NON_BLOCKING, 0);
    CLAIM(stream.get() != nullptr && cuh::context_get_device(context) == 0);
    auto create = [&] { cuh::create_stream_handle(context, 0, 0); };

    fake_fail_function("cuStreamCreateWithPriority", CUDA_ERROR_OUT_OF_MEMORY);
    cuh::set_context_restore_fault_for_testing(CUDA_ERROR_INVALID_CONTEXT);
    cuh::Error both = error_of(create);
    CLAIM(both.code() == CUDA_ERROR_OUT_OF_MEMORY &&
          both.restore_status() == CUDA_ERROR_INVALID_CONTEXT);
    CLAIM(std::string(both.what()).find("create_stream_handle failed with CUDA_ERROR_OUT_OF") == 0);

    fake_fail_function("cuCtxSynchronize", CUDA_ERROR_ILLEGAL_ADDRESS);
    cuh::Error sticky = error_of([&] { cuh::context_synchronize(context); }, true);
    CLAIM(sticky.code() == CUDA_ERROR_ILLEGAL_ADDRESS && sticky.restore_status() == CUDA_SUCCESS);
}
#endif

int main() // NOLINT(bugprone-exception-escape): an exception is meant to fail the test
{
    fake_install();
    cuh::ContextHandle context;
    CLAIM(cuh::init(std::nothrow) == CUDA_SUCCESS);
    CLAIM(cuh::get_primary_context(&context, 0) == CUDA_SUCCESS);
    own_and_share(context);
    use_graphs(context);
    keep_for_work(context);
#ifdef __cpp_exceptions
    throw_errors();
#endif
    CLAIM(fake_live_objects() == 1);
    std::puts("all held");
}
