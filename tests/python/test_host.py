import pytest

from project import BUILD


def test_owner_lives_as_long_as_its_handle_with_or_without_the_gil(python):
    python("""
        owner = Owner()
        alive = weakref.ref(owner)
        streams = [first.Stream.with_owner(64, owner) for _ in range(2)]
        del owner
        streams.pop()
        assert alive()
        streams[0].close_without_gil()
        assert not alive()
    """)


def test_reports_are_warnings_of_the_registered_category(python):
    code = """
        with pytest.warns(CUDAWarning, match="100%s \\ufffd"):
            first.report(b"100%s \\xff")
        first.register_category(UserWarning)
        unraisable = []
        sys.unraisablehook = lambda arguments: unraisable.append(arguments.exc_type)
        first.report(b"made an error by the filter")
        assert unraisable == [UserWarning]
        first.register_category(None)
        first.report(b"no category")
    """
    python(code, errors="cuhandle: no category\n")


def test_rollback_failure_is_a_note_or_else_a_warning(python):
    python("""
        try:
            raise KeyError
        except KeyError as error:
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always")
                for status in (0, 4, 999):
                    first.note_rollback(status)
            told = error.__notes__ if sys.version_info >= (3, 11) else [str(warned.pop().message)]
            assert told == ["cuUndo failed: CUDA_ERROR_UNKNOWN: an error of the fake driver"] and not warned
        with pytest.warns(CUDAWarning, match="cuUndo failed"):
            first.note_rollback(999)
    """)


@pytest.mark.parametrize("commit", [True, False])
def test_attached_owners_are_dropped_later_and_never_on_the_drivers_thread(python, commit):
    python(f"""
        dropped_on = []
        owner = Owner()
        weakref.finalize(owner, lambda: dropped_on.append(threading.current_thread()))
        fake.fake_hold_callbacks(True)
        graph = first.Graph(fake.fake_new(b"CUgraph"))
        graph.attach(owner, first.Stream(), {commit})
        del owner
        if {commit}:
            assert live() == 4
            del graph
        assert not dropped_on

        driver_thread = threading.Thread(target=fake.fake_run_callbacks)
        driver_thread.start()
        driver_thread.join()
        for _ in range(5000):
            if not dropped_on:
                time.sleep(0.001)
        assert len(dropped_on) == 1 and dropped_on[0] is not driver_thread
        while live() > {1 if commit else 2}:
            time.sleep(0.001)
        assert live() == {1 if commit else 2}
    """)


def test_threads_the_collector_and_a_warning_handler_never_hang(python):
    python("""
        import faulthandler
        faulthandler.dump_traceback_later(120, exit=True)
        sys.setswitchinterval(1e-5)
        gc.set_threshold(5)
        handled = []

        def handler(*arguments):
            first.Stream().close_without_gil()
            handled.append(None)

        warnings.simplefilter("always")
        warnings.showwarning = handler

        class Reentering:
            def __del__(self):
                first.Stream()
                first.report(b"from a finalizer")

        def with_gil():
            for _ in range(1000):
                cycle = [first.Stream(), first.Stream.with_owner(64, Reentering())]
                cycle.append(cycle)

        def without_gil():
            for _ in range(20):
                first.churn_without_gil(100, Reentering())

        threads = [threading.Thread(target=work) for work in (with_gil, without_gil) * 3]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        gc.collect()
        assert len(handled) == 3060 and live() == 1
    """)


@pytest.mark.parametrize("attempt", range(8))
def test_exit_with_live_handles_owners_and_daemon_threads_is_silent(python, attempt):
    python(f"""
        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.001)

        kept = [first.Stream(), first.Stream.with_owner(64, Owner()), Slow(), Slow()]
        graph = first.Graph(fake.fake_new(b"CUgraph"))
        graph.attach(Owner(), first.Stream(), True)

        def forever(work):
            while True:
                work()

        for work in (
            lambda: first.churn_without_gil(1000, Owner()),
            lambda: first.fill_container(20, list),
            lambda: first.Stream.with_owner(64, Slow()),
        ):
            threading.Thread(target=forever, args=(work,), daemon=True).start()
        time.sleep(0.003 * {attempt})
    """)


@pytest.mark.bindings
def test_program_goes_back_to_the_copy_of_nvrtc_that_cuda_bindings_loaded(python):
    code = """
        from cuda.bindings import nvrtc
        used = ctypes.CDLL(os.environ["COPIES"] + "/libnvrtc-second.so")
        _, program = nvrtc.nvrtcCreateProgram(b"", b"name", 0, [], [])
        ctypes.CDLL(os.environ["COPIES"] + "/libnvrtc-first.so", ctypes.RTLD_GLOBAL)
        live_programs = ctypes.c_int.in_dll(used, "live_programs")
        assert live_programs.value == 1
        first.adopt_and_release_program(int(program))
        assert live_programs.value == 0
    """
    python(code, COPIES=BUILD / "tests")
