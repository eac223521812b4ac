import pytest

ATTACH = """
alive = weakref.WeakSet()
stream = first.Stream()

def attach_and_drop():
    owner = Owner()
    alive.add(owner)
    first.Graph(fake.fake_new(b"CUgraph")).attach(owner, stream, True)
"""


@pytest.mark.parametrize("main_thread", ["worker.join()", "while not done: pass"])
def test_queue_of_owners_stays_bounded_and_empties_whatever_the_main_thread_does(
    python, main_thread
):
    rounds = 5000 if "join" in main_thread else 600
    python(
        ATTACH
        + f"""
import faulthandler
faulthandler.dump_traceback_later(120, exit=True)
sys.setswitchinterval(1e-4)
most, done = 0, False

def work():
    global most, done
    for _ in range({rounds}):
        attach_and_drop()
        most = max(most, len(alive))
    while len(alive):
        time.sleep(0.01)
    done = True

worker = threading.Thread(target=work)
worker.start()
{main_thread}
assert done and most < 300, most
"""
    )


def test_owner_is_dropped_while_the_only_python_thread_computes(python):
    python(
        ATTACH
        + """
import faulthandler
faulthandler.dump_traceback_later(120, exit=True)
fake.fake_hold_callbacks(True)
attach_and_drop()
assert len(alive) == 1
libc, thread = ctypes.PyDLL(None), ctypes.c_ulong()
libc.pthread_create(ctypes.byref(thread), None, fake.fake_run_callbacks, None)
while len(alive):
    pass
"""
    )


def test_eight_threads_share_handles_and_owners_and_the_gil_stays_as_it_was(python):
    python("""
        import sysconfig, types
        assert not (sysconfig.get_config_var("Py_GIL_DISABLED") and sys._is_gil_enabled())
        # as_py finds its class here, since not every Python has cuda.bindings.
        sys.modules["cuda.bindings.driver"] = types.SimpleNamespace(CUstream=int)
        warnings.simplefilter("ignore")
        owner, stream, barrier = Owner(), first.Stream(), threading.Barrier(8)
        alive, shared, failures = weakref.ref(owner), [first.Stream()] * 4, []
        weak = [first.WeakStream(stream)] * 4
        threading.excepthook = failures.append

        def work(owner, stream):
            barrier.wait()
            for i in range(1500):
                assert stream.copy().as_py() == stream.raw
                made = first.Stream.with_owner(64, owner) if i % 2 else first.Stream()
                weak[i % 4], shared[i % 4] = first.WeakStream(made), made
                found = weak[(i + 1) % 4]()
                assert found is None or found.raw
                if i % 10 == 0:
                    first.Graph(fake.fake_new(b"CUgraph")).attach(owner, shared[0], True)
                    first.register_category(type("Fresh", (Warning,), {}))
                    first.report(b"text")

        threads = [threading.Thread(target=work, args=(owner, stream)) for _ in range(8)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        del owner, stream, shared
        deadline = time.monotonic() + 60
        while (alive() or live() > 1) and time.monotonic() < deadline:
            time.sleep(0.01)
        assert not failures and alive() is None and live() == 1
    """)
