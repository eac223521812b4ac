from pathlib import Path

import pytest

from building import compile_module


@pytest.mark.bindings
def test_failed_restoration_reaches_its_own_call_and_no_other(
    python, default_site, bindings_driver
):
    compile_module(Path(__file__).parent / "unrelated.pyx", default_site)
    code = """
        import unrelated
        with pytest.raises(CUDAError) as baseline:
            unrelated.call()
        code = baseline.value.code

        def fail_restoration():
            fake.fake_set_current_context(None)
            first.arm_restore_fault(code)

        fail_restoration()
        with pytest.raises(CUDAError) as raised:
            first.create_event("with restore")
        assert raised.value.code == code
        assert "context could not be restored" in raised.value.__notes__[0]

        fail_restoration()
        with pytest.warns(CUDAWarning, match="not restored"), pytest.raises(CUDAError) as raised:
            first.create_event("without restore")
        assert raised.value.code == code and not hasattr(raised.value, "__notes__")

        fail_restoration()
        first.create_event("and drop the status")
        with pytest.raises(CUDAError) as raised:
            unrelated.call()
        assert raised.value.code == code and not hasattr(raised.value, "__notes__")
        assert live() == 1
    """
    python(code, **bindings_driver)


def test_restoration_alone_raises_and_beside_a_failure_is_only_a_note(python):
    python("""
        first.arm_restore_fault(201)
        with pytest.raises(CUDAError) as raised:
            first.set_node_params()
        assert raised.value.code == 201 and len(raised.value.__notes__) == 1

        fake.fake_set_current_context(None)
        first.arm_restore_fault(201)
        fake.fake_fail_function(b"cuEventCreate", 2)
        with pytest.raises(CUDAError) as raised:
            first.create_event("with restore")
        assert raised.value.code == 2 and "INVALID_CONTEXT" in raised.value.__notes__[0]
        python_shows_notes = sys.version_info >= (3, 11)
        assert ("not be restored" in str(raised.value)) != python_shows_notes
    """)


def test_messages_and_attributes_survive_pickling(python_either):
    python_either("""
        import pickle
        first.check(0)
        first.check_runtime(0)
        restart = ". The process must be restarted."
        for check, code, message, sticky, fatal in [
            (first.check, 1, "CUDA_ERROR_INVALID_VALUE: an error of the fake driver", False, False),
            (first.check, 700, "CUDA_ERROR_ILLEGAL_ADDRESS: an error of the fake driver" + restart, True, False),
            (first.check, 710, "CUDA_ERROR_ASSERT: an error of the fake driver", False, True),
            (first.check, 1234, "CUDA error 1234", False, False),
            (first.check_runtime, 2, "cudaErrorMemoryAllocation (2)", False, False),
            (first.check_runtime, 700, "cudaErrorIllegalAddress (700)" + restart, True, False),
            (first.check_runtime, 710, "cudaErrorAssert (710)", False, True),
            (first.check_runtime, 1234, "CUDA runtime error 1234", False, False),
        ]:
            with pytest.raises(BaseException) as raised:
                check(code)
            raised.value.__notes__ = ["kept"]
            error = pickle.loads(pickle.dumps(raised.value))
            api = "driver" if check is first.check else "runtime"
            assert type(error) is (StickyCUDAError if sticky else CUDAError)
            assert (str(error), error.code, error.api) == (message, code, api)
            assert (error.sticky, error.context_fatal, error.__notes__) == (sticky, fatal, ["kept"])
        warning = pickle.loads(pickle.dumps(CUDAWarning("text")))
        assert isinstance(warning, CUDAWarning) and isinstance(warning, RuntimeWarning)
    """)


def test_what_handlers_threads_pools_and_asyncio_see(python_either):
    python_either("""
        import asyncio, concurrent.futures as futures
        assert StickyCUDAError.__bases__ == ((CUDAError,) if IS_EXCEPTION else (BaseException,))
        for handler in (Exception, CUDAError):
            caught = True
            try:
                try:
                    first.check(700)
                except handler:
                    pass
            except StickyCUDAError:
                caught = False
            assert caught == IS_EXCEPTION

        seen = []
        threading.excepthook = lambda arguments: seen.append(arguments.exc_type)
        thread = threading.Thread(target=first.check, args=(700,))
        thread.start()
        thread.join()
        assert seen == [StickyCUDAError]

        for executor in (futures.ProcessPoolExecutor, futures.ThreadPoolExecutor):
            with executor(1) as pool:
                error = pool.submit(first.check, 700).exception()
                assert type(error) is StickyCUDAError and error.code == 700

        async def fault():
            first.check(700)

        async def main():
            results = await asyncio.gather(fault(), asyncio.to_thread(first.check, 700), return_exceptions=True)
            assert [type(result) for result in results] == [StickyCUDAError] * 2
            if sys.version_info >= (3, 11):
                with pytest.raises(BaseExceptionGroup) as raised:
                    async with asyncio.TaskGroup() as group:
                        group.create_task(fault())
                assert isinstance(raised.value, ExceptionGroup) == IS_EXCEPTION
            await asyncio.create_task(fault())

        with pytest.raises(StickyCUDAError):
            asyncio.run(main())
    """)


def test_every_cleanup_runs_while_a_sticky_error_is_in_flight(python_either):
    python_either("""
        freed = []
        def deallocator(*arguments):
            freed.append(arguments)

        references = sys.getrefcount(deallocator)
        with pytest.warns(CUDAWarning, match="cuStreamDestroy failed"), pytest.raises(StickyCUDAError):
            first.fail_holding(700, deallocator, lambda: fake.fake_go_sticky(700))
        assert sorted(freed) == [(64, 1, 0), (128, 2, 256)]
        assert sys.getrefcount(deallocator) == references
        fake.fake_tolerate_orphans()
        fake.fake_go_sticky(0)
    """)


def test_deallocator_that_raises_a_sticky_error_stops_no_other(python_either):
    python_either("""
        unraisable = []
        sys.unraisablehook = lambda arguments: unraisable.append(arguments.exc_type)
        sys.excepthook = lambda *arguments: None
        with pytest.raises(CUDAError, match="INVALID_VALUE"):
            first.fail_holding(1, lambda *arguments: first.check(700), lambda: None)
        assert unraisable == [StickyCUDAError] * 2 and live() == 1
    """)
