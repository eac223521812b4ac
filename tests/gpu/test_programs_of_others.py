"""Programs that know nothing of the tests' harness, on a real GPU."""

import re
import shutil

import pytest

from project import BUILD, ROOT, cuda_include, need_gpu, run

AFTER_A_RESET = """#include <cuhandle.hpp>
__global__ void nothing() {}
int main() {
    for (int life = 0; life < 3; life++) {
        cuh::ContextHandle context = cuh::get_runtime_context();
        cuh::StreamHandle stream = cuh::create_stream_handle(context);
        nothing<<<1, 1, 0, stream.get()>>>();
        cuh::keep_until_done(stream, cuh::deviceptr_alloc(context, 64));
        cuh::check(cudaStreamSynchronize(stream.get()));
        if (cuh::get_current_context().get() != context.get()) return 1;
        cuh::check(cudaDeviceReset());
    }
    cuh::retry_deferred_cleanup();
}
"""


@pytest.fixture(scope="module", autouse=True)
def gpu():
    need_gpu()


def run_with_nvcc(source, folder):
    if not shutil.which("nvcc"):
        pytest.skip("no nvcc")
    layer = [f"-I{ROOT}/out/include", BUILD / "libcuhandle.a"]
    run("nvcc", "-std=c++17", "-arch=native", source, *layer, cwd=folder)
    done = run(folder / "a.out", env={"CUHANDLE_TRACK": 1})
    assert done.stderr == ""
    return done.stdout


def test_example_on_the_runtime_api_gives_the_sum_of_its_squares(tmp_path):
    printed = run_with_nvcc(ROOT / "examples/runtime_api/squares.cu", tmp_path)
    assert printed == f"The sum is {sum(number**2 for number in range(256))}.\n"


def test_runtime_context_is_the_runtimes_own_also_after_a_reset(tmp_path):
    (tmp_path / "reset.cu").write_text(AFTER_A_RESET)
    run_with_nvcc("reset.cu", tmp_path)


def test_programs_that_the_fake_calls_right_pass(tmp_path):
    flags = ["-D_GNU_SOURCE", "-I", cuda_include(), "-l:libcuda.so.1", "-ldl", "-pthread"]
    source = ROOT / "tests/fake/order.c"
    run("cc", source, *flags, cwd=tmp_path)
    cases = re.findall(r"^CASE\((\w+),", source.read_text(), re.M)
    statuses = {
        case: run(tmp_path / "a.out", case, "right", status=None).returncode for case in cases
    }
    assert statuses and set(statuses.values()) == {0}, statuses
