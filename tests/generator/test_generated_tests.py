"""The generated tests fail for a real mistake, and say where it is declared."""

import shutil
from xml.etree import ElementTree

import pytest

from project import FAKE_DRIVER, optional, run, toolkit

BODIES = """#include "layer.h"
CUresult cuh_crashing_body(int *value)
{
    *value = *(volatile int *)NULL;
    return CUDA_SUCCESS;
}
void cuh_idle_body(void)
{
}
"""
DECLARATIONS = """
status "crash" { doc = "Crashes.", params = { "out int *value" }, body = "cuh_crashing_body" }
procedure "idle" { doc = "Idles.", body = "cuh_idle_body", tests = { reports = true } }
"""


@pytest.mark.plain_only
def test_crash_and_missing_effect_name_their_lines_and_stop_no_other_test(project):
    project.keep_only("context")
    project.write("spec/aa.lua", DECLARATIONS)
    project.write("mine/runtime/bodies.c", BODIES)
    project("generate", "--templates", "mine")
    output = project.ninja("test", status=1, env={"VERBOSE": 1}).stdout
    assert "spec/aa.lua:2: error: crash: success crashed" in output
    assert "spec/aa.lua:3: error: idle: success failed" in output
    assert "OK ] get_primary_context: every_fault" in output


@pytest.mark.plain_only
def test_device_tests_need_no_gpu_to_be_listed_and_exit_77_without_one(project):
    project.keep_only("context")
    project("generate")
    project.ninja("device-tests")
    moved = (project.out / "build/device-tests").rename(project.folder / "elsewhere")
    no_driver = {"CUHANDLE_DRIVER": "/nowhere.so"}
    listed = run(moved / "run", "--list", "get_primary_context: *", env=no_driver).stdout
    assert len(listed.splitlines()) == 6
    assert "no GPU" in run(moved / "run", env=no_driver, status=77).stdout


@pytest.mark.plain_only
def test_driver_that_disagrees_with_the_catalogue_gives_the_edit(project):
    project.keep_only("context")
    project.write("spec/zz.lua", 'driver "cuMemFree" { breaks_capture = false, reason = "Wrong." }')
    project("generate")
    project.ninja("device-tests")
    tests, driver = project.out / "build/device-tests/run", {"CUHANDLE_DRIVER": FAKE_DRIVER}
    output = run(tests, "cuMemFree: ends device memory", env=driver, status=1).stdout
    assert 'driver "cuMemFree" { breaks_capture = true, reason = "Measured on driver' in output


@pytest.mark.plain_only
def test_options_filters_reports_and_quiet_totals(project):
    project.keep_only("context")
    project("generate")
    printed = project.ninja("--quiet", "test").stdout.splitlines()
    assert len(printed) < 6 and " passed, 0 failed, " in printed[-1]
    for name in ("tests/test_functions", "tests/test_sticky", "device-tests/run"):
        program = project.out / "build" / name
        assert "Usage: " in run(program, "--help").stdout
        assert len(run(program, "--list").stdout.splitlines()) > 3
        assert "no test matches" in run(program, "nothing*", status=1).stderr
    report = project.folder / "report.xml"
    junit = {"CMOCKA_MESSAGE_OUTPUT": "xml", "CMOCKA_XML_FILE": report}
    run(project.out / "build/tests/test_functions", "get_primary_context: success", env=junit)
    names = [case.get("name") for case in ElementTree.parse(report).iter("testcase")]
    assert names == ["get_primary_context: success"]


@pytest.mark.plain_only
@pytest.mark.other_build
def test_they_build_without_a_warning_and_pass_on_cmocka_2(project):
    cmocka = optional("cmocka-2", job="platforms")
    project("generate")
    flags = f"-isystem {cmocka}/include -B{cmocka}/lib -L{cmocka}/lib -Wl,-rpath,{cmocka}/lib"
    project.ninja("test", compiler=f"cc {flags}")
    assert str(cmocka) in run("ldd", project.out / "build/tests/test_functions").stdout


@pytest.mark.plain_only
def test_factories_that_queue_work_or_free_in_a_stated_context_pass(project):
    shutil.rmtree(project.spec)
    project("init", "--only", "deviceptr", "small")
    (project.folder / "small/spec").rename(project.spec)
    project.write(
        "spec/zeroed.lua",
        """
        factory "create_hoarding_pool" {
          doc = "Creates a pool that holds on to freed memory.",
          returns = "MemoryPoolHandle",
          params = { "const CUmemPoolProps *props", "void *limit" },
          create = {
            "cuMemPoolCreate(out, props)",
            "cuMemPoolSetAttribute(raw, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, limit)",
          },
        }
        factory "allocate_zeros" {
          doc = "Allocates from a pool, and queues a memset.",
          returns = "DevicePtrHandle",
          params = { "size_t size", "MemoryPoolHandle h_pool", "StreamHandle h_stream" },
          create = {
            "cuMemAllocFromPoolAsync(out, size, h_pool, h_stream)",
            "cuMemsetD8Async(raw, 0, size, h_stream)",
          },
        }
        factory "allocate_in_context" {
          doc = "Allocates memory whose free enters a context, whatever its stream.",
          returns = "DevicePtrHandle",
          params = { "ContextHandle h_ctx", "size_t size", "StreamHandle h_stream" },
          context = "h_ctx",
          create = "cuMemAllocAsync(out, size, h_stream)",
          release_context = "h_ctx",
        }
        factory "draw_in_context" {
          doc = "Does the same from a pool, which must outlast that free.",
          returns = "DevicePtrHandle",
          params = {
            "ContextHandle h_ctx", "size_t size", "MemoryPoolHandle h_pool", "StreamHandle h_stream",
          },
          context = "h_ctx",
          create = "cuMemAllocFromPoolAsync(out, size, h_pool, h_stream)",
          release_context = "h_ctx",
        }
        """,
    )
    project("update", "--cuda-home", toolkit("13.2"))
    project.ninja("build/tests/test_functions")
    assert "cuh_pool_free_call" in (project.out / "src/zeroed.c").read_text()
    names = ["create_hoarding_pool", "allocate_zeros", "allocate_in_context", "draw_in_context"]
    done = run(project.out / "build/tests/test_functions", *(f"{name}*" for name in names))
    assert all(f"OK ] {name}" in done.stdout for name in names)


OWN_FIXTURE = """#include <cuda.h>
#include <stdio.h>
size_t fixture_my_size(void)
{
    puts("my size was asked for");
    return 4096;
}
"""


@pytest.mark.plain_only
def test_fixture_of_the_spec_reaches_the_device_tests(project):
    project.keep_only("context", "stream", "deviceptr", "mempool")
    project.write(
        "spec/mine.lua",
        """runtime "mine"
        factory "allocate" { doc = "Mine.", returns = "DevicePtrHandle", context = "h_context",
          params = { "ContextHandle h_context", "size_t size" }, create = "cuMemAlloc(out, size)",
          tests = { samples = { size = "fixture_my_size" } } }""",
    )
    project.write("mine/runtime/mine/part.lua", 'part { doc = "Mine." }')
    project.write("mine/runtime/mine/device/sizes.c", OWN_FIXTURE)
    project("generate", "--templates", "mine")
    project.ninja("device-tests")
    tests, driver = project.out / "build/device-tests/run", {"CUHANDLE_DRIVER": FAKE_DRIVER}
    printed = run(tests, "allocate: plain", env=driver).stdout
    assert "my size was asked for" in printed and "1 passed" in printed
