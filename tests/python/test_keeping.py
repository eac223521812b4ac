"""Queued work as an owner, with no call that collects."""

from building import EXIT_BEHIND_A_HOST_FUNCTION, runner


def test_owners_stay_while_the_work_runs_and_then_go_without_any_call(python):
    python("""
        import faulthandler
        faulthandler.dump_traceback_later(60, exit=True)
        stream, owner, gate = first.Stream(), Owner(), threading.Event()
        alive, before = weakref.ref(owner), live()
        wait = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(lambda data: gate.wait() and None)
        assert fake.cuLaunchHostFunc(ctypes.c_void_p(stream.raw), wait, None) == 0
        first.keep(stream, owner, first.Buffer(1, stream))
        del owner
        for _ in range(100):
            first.keep(stream, None, first.Buffer(1, stream))
        assert alive() and first.shared_owners() == 101

        gate.set()
        while alive() or first.shared_owners() or live() > before:
            time.sleep(0.001)
    """)


def test_exit_is_clean_behind_a_host_function_that_takes_the_gil(python):
    python(EXIT_BEHIND_A_HOST_FUNCTION.format(seconds=60))


def test_spec_can_have_every_owner_dropped_on_the_main_thread(base_exception_site):
    runner(base_exception_site)("""
        import faulthandler
        faulthandler.dump_traceback_later(120, exit=True)
        stream, droppers = first.Stream(), []

        class Witness:
            def __del__(self):
                droppers.append(threading.current_thread())

        # A free-threaded Python may hand an object back to the thread that made it, to end it.
        witnesses = [Witness() for _ in range(600)]

        # The graph outlives the call, or the call's own reference to the witness could be the last.
        def work():
            while witnesses:
                graph = first.Graph(fake.fake_new(b"CUgraph"))
                graph.attach(witnesses.pop(), stream, True)

        worker = threading.Thread(target=work)
        worker.start()
        worker.join()
        while len(droppers) < 600:
            time.sleep(0.001)
        assert set(droppers) == {threading.main_thread()}
    """)


def test_drain_returns_to_the_main_thread_although_owners_keep_coming(base_exception_site):
    runner(base_exception_site)("""
        import faulthandler
        faulthandler.dump_traceback_later(60, exit=True)
        stream, dropped, is_over = first.Stream(), [], False

        class Breeder:
            def __del__(self):
                dropped.append(None)
                if not is_over:
                    first.Graph(fake.fake_new(b"CUgraph")).attach(Breeder(), stream, True)

        Breeder()
        while len(dropped) < 100:
            time.sleep(0)
        is_over = True
    """)
