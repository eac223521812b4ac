"""Goes through cuda.core's public API. test_python.py runs this under `handlegen fake`."""

import ctypes
import multiprocessing
import pickle

import pytest
from cuda import core
from cuda.bindings import driver

SOURCE = r"""
struct Span { int count; float *data; };
extern "C" __global__ void fill(Span span) { span.data[0] = span.count; }
extern "C" __global__ void touch(float *data) { data[0] = 1; }
template <typename T> __global__ void generic(T *data) {}
"""
SIZE = 4096


@pytest.fixture
def device():
    device = core.Device(0)
    device.set_current()
    return device


def compiled(kind, **options):
    program = core.Program(SOURCE, "c++", core.ProgramOptions(arch="sm_90", **options))
    return program.compile(kind, name_expressions=["generic<int>"])


def synchronize():
    """Device.sync goes through the CUDA runtime."""
    assert driver.cuCtxSynchronize() == (driver.CUresult.CUDA_SUCCESS,)


def bytes_of(buffer):
    return ctypes.string_at(int(buffer.handle), buffer.size)


def test_device_is_an_h100(device):
    assert "H100" in device.name and device.compute_capability == (9, 0) and device.arch == "90"
    assert len(device.uuid) == 36
    names = [name for name in dir(device.properties) if not name.startswith("_")]
    values = {name: getattr(device.properties, name) for name in names}
    assert values["multiprocessor_count"] == 132 and values["warp_size"] == 32
    assert device.can_access_peer(1)


def test_streams_and_events(device):
    stream = device.create_stream(options=core.StreamOptions(nonblocking=True, priority=-1))
    assert stream.is_nonblocking and stream.priority == -1 and stream.device == device
    assert stream.context == device.context
    timed = core.EventOptions(enable_timing=True)
    first, second = stream.record(options=timed), stream.record(options=timed)
    other = device.create_stream()
    other.wait(stream)
    other.wait(second)
    second.sync()
    assert second.is_done and second - first >= 0
    with pytest.raises(RuntimeError):
        stream.record() - first
    with pytest.raises(ValueError):
        device.create_stream(options=core.StreamOptions(priority=-99))
    device.default_stream.sync()
    synchronize()


RESOURCES = {
    "default": lambda device: device.memory_resource,
    "own pool": lambda device: core.DeviceMemoryResource(
        device, core.DeviceMemoryResourceOptions(max_size=1 << 24)
    ),
    "pinned pool": lambda _: core.PinnedMemoryResource(core.PinnedMemoryResourceOptions()),
    "managed pool": lambda _: core.ManagedMemoryResource(core.ManagedMemoryResourceOptions()),
    "legacy pinned": lambda _: core.LegacyPinnedMemoryResource(),
    "virtual": lambda device: core.VirtualMemoryResource(
        device, core.VirtualMemoryResourceOptions()
    ),
}


@pytest.mark.parametrize("kind", RESOURCES)
def test_memory_keeps_its_bytes(device, kind):
    stream = device.create_stream()
    resource = RESOURCES[kind](device)
    buffer = (
        resource.allocate(SIZE) if kind == "virtual" else resource.allocate(SIZE, stream=stream)
    )
    host = core.LegacyPinnedMemoryResource().allocate(buffer.size)
    buffer.fill(7, stream=stream)
    buffer.copy_to(host, stream=stream)
    stream.sync()
    assert bytes_of(host) == b"\7" * buffer.size
    foreign = core.Buffer.from_handle(int(buffer.handle), buffer.size)
    assert foreign.is_device_accessible
    assert foreign.is_host_accessible == ("pinned" in kind or "managed" in kind)
    buffer.close()


def test_pool_counts_and_peers(device):
    pool = RESOURCES["own pool"](device)
    buffer = pool.allocate(SIZE)
    assert pool.attributes.used_mem_current == SIZE <= pool.attributes.reserved_mem_current
    pool.peer_accessible_by = [1]
    assert tuple(pool.peer_accessible_by) == (1,)
    buffer.close()
    synchronize()
    assert pool.attributes.used_mem_current == 0 and pool.attributes.used_mem_high == SIZE


def test_virtual_memory_grows(device):
    resource = RESOURCES["virtual"](device)
    buffer = resource.allocate(SIZE)
    assert resource.modify_allocation(buffer, 6 << 20).size >= 6 << 20


def fill_in_a_child(queue):
    core.Device(0).set_current()
    _pool, buffer, event = queue.get()
    stream = core.Device(0).create_stream()
    stream.wait(event)
    buffer.fill(9, stream=stream)
    stream.sync()
    buffer.close()


def test_memory_and_events_cross_processes(device):
    options = core.DeviceMemoryResourceOptions(max_size=1 << 24, ipc_enabled=True)
    pool = core.DeviceMemoryResource(device, options)
    stream = device.create_stream()
    buffer = pool.allocate(SIZE, stream=stream)
    event = stream.record(options=core.EventOptions(ipc_enabled=True))
    stream.sync()
    multiprocessing.set_start_method("spawn")
    queue = multiprocessing.Queue()
    child = multiprocessing.Process(target=fill_in_a_child, args=(queue,))
    child.start()
    queue.put((pool, buffer, event))
    child.join()
    host = core.LegacyPinnedMemoryResource().allocate(SIZE)
    buffer.copy_to(host, stream=stream)
    stream.sync()
    assert child.exitcode == 0 and bytes_of(host) == b"\x09" * SIZE


@pytest.mark.parametrize("kind", ["ptx", "cubin"])
def test_kernels_describe_themselves_and_launch(device, kind):
    code = pickle.loads(pickle.dumps(compiled(kind)))
    kernel = code.get_kernel("touch")
    assert [(info.offset, info.size) for info in code.get_kernel("fill").arguments_info] == [
        (0, 16)
    ]
    assert code.get_kernel("generic<int>").num_arguments == 1
    assert kernel.attributes.max_threads_per_block() == 1024 and kernel.attributes.num_regs() > 0
    assert kernel.occupancy.max_active_blocks_per_multiprocessor(256, 0) == 8
    assert kernel.occupancy.max_potential_block_size(0, 0).max_block_size == 1024
    assert kernel.occupancy.available_dynamic_shared_memory_per_block(2, 256) > 0
    clustered = core.LaunchConfig(grid=2, cluster=2, block=32)
    assert kernel.occupancy.max_active_clusters(clustered) > 0
    assert kernel.occupancy.max_potential_cluster_size(clustered) > 0
    with pytest.raises(Exception, match="NOT_FOUND"):
        code.get_kernel("absent")
    stream = device.create_stream()
    buffer = device.allocate(SIZE, stream)
    for config in (clustered, core.LaunchConfig(grid=1, block=1, cooperative_launch=True)):
        core.launch(stream, config, kernel, buffer)
    buffer.close()


def test_linker_gives_a_loadable_image(device):
    pieces = [compiled("ptx", relocatable_device_code=True)]
    linked = core.Linker(*pieces, options=core.LinkerOptions(arch="sm_90")).link("cubin")
    assert linked.get_kernel("touch").num_arguments == 1


def test_graphs_of_every_shape(device, tmp_path):
    kernel = compiled("cubin").get_kernel("touch")
    buffer = device.allocate(SIZE)
    synchronize()

    def touch(builder):
        core.launch(builder, core.LaunchConfig(grid=1, block=1), kernel, buffer)

    def build():
        child = device.create_graph_builder().begin_building()
        touch(child)
        child.end_building()
        builder = device.create_graph_builder().begin_building()
        left, right = builder.split(2)
        touch(left)
        touch(right)
        builder = core.GraphBuilder.join(left, right)
        touch(builder)
        builder.add_child(child)
        temporary = core.GraphMemoryResource(device).allocate(SIZE, stream=builder)
        temporary.close()
        return builder.end_building()

    def build_with_conditions():
        builder = device.create_graph_builder().begin_building()
        bodies = [
            builder.if_cond(builder.create_conditional_handle(1)),
            *builder.if_else(builder.create_conditional_handle()),
            *builder.switch(builder.create_conditional_handle(), 3),
            builder.while_loop(builder.create_conditional_handle(0)),
        ]
        for body in bodies:
            touch(body.begin_building())
            body.end_building()
        return builder.end_building()

    stream = device.create_stream()
    for make in (build, build_with_conditions):
        builder = make()
        builder.debug_dot_print(str(tmp_path / "graph.dot").encode())
        graph = builder.complete(core.GraphCompleteOptions(upload_stream=stream))
        graph.upload(stream)
        graph.launch(stream)
        graph.launch(stream)
        stream.sync()
    graph.update(build_with_conditions())
    with pytest.raises(Exception, match="UPDATE_FAILURE"):
        graph.update(build())
    assert (tmp_path / "graph.dot").read_text().startswith("digraph")
    assert core.GraphMemoryResource(device).attributes.used_mem_high > 0


def test_bindings_see_the_drivers_errors(device):
    assert driver.cuMemAlloc(1 << 50)[0] == driver.CUresult.CUDA_ERROR_OUT_OF_MEMORY
    assert driver.cuGetErrorName(driver.CUresult(2))[1] == b"CUDA_ERROR_OUT_OF_MEMORY"
