"""Times raw driver calls, this layer and cuda.core's, interleaved, and prints Markdown tables."""

import contextlib
import ctypes
import os
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import modules

ROUNDS = 101
BATCH_SECONDS = 0.002
THREADS = 8
SIDES = ["raw", "C", "Cython", "cuda.core"]
FEW = 100


class Case(NamedTuple):
    title: str
    loop: str
    threads: int = 1
    others: int = FEW  # events that each layer has alive meanwhile
    beside_busy_thread: bool = False
    needs_gpu: bool = False


CASES = [
    Case("event", "event"),
    Case("event, 8 threads", "event", THREADS),
    Case("reused event", "reuse"),
    Case("reused event, recorded and waited for", "handover"),
    Case("reused event, recorded and waited for, 8 threads", "handover", THREADS),
    Case("record and wait alone, 8 threads", "one_event", THREADS),
    Case("stream", "stream"),
    Case("asynchronous allocation", "allocation"),
    Case("allocation from an owned pool", "pool_allocation", needs_gpu=True),
    Case("empty kernel and a keep of four", "kernel", needs_gpu=True),
    Case("buffer with a callback and a default stream", "buffer"),
    Case("ref, no registry", "plain_ref"),
    Case("ref, miss", "miss"),
    Case("ref, hit", "hit"),
    Case("current context", "current"),
    Case("current context, 8 threads", "current", THREADS),
    Case("cached primary context", "primary"),
    Case("copy and drop", "copy"),
    Case("event, a million alive", "event", others=1_000_000),
    Case("owner, beside a busy Python thread", "bookkeeping", beside_busy_thread=True),
]

AGAINST_RAW = [
    "event",
    "event, 8 threads",
    "reused event",
    "reused event, recorded and waited for",
    "reused event, recorded and waited for, 8 threads",
    "stream",
    "asynchronous allocation",
    "allocation from an owned pool",
    "empty kernel and a keep of four",
]
AGAINST_CORE = [
    "buffer with a callback and a default stream",
    "ref, no registry",
    "ref, miss",
    "ref, hit",
    "current context",
    "cached primary context",
    "copy and drop",
    "owner, beside a busy Python thread",
]


def has_gpu():
    probe = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).cuh_init() != 0)"
    library = modules.HERE / "libcuhandle.so.0"
    return subprocess.run([sys.executable, "-c", probe, library], check=False).returncode == 0


@contextlib.contextmanager
def busy_python_thread():
    """Whoever gives up the GIL beside this thread waits milliseconds to get it back."""
    stop = threading.Event()

    def spin():
        while not stop.is_set():
            pass

    thread = threading.Thread(target=spin)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class Bench:
    def __init__(self):
        self.on_gpu = has_gpu()
        if not self.on_gpu:
            os.environ["CUHANDLE_DRIVER"] = str(modules.HERE / "null_driver.so")
        self.c = ctypes.CDLL(str(modules.HERE / "loops.so"))
        self.c.set_up()
        if self.on_gpu:
            self.c.set_up_keeping()
        self.cython = modules.this_layer()
        self.core = modules.cuda_core() if self.on_gpu else None
        for module in filter(None, (self.cython, self.core)):
            module.set_up()
        # These threads stay alive throughout, so that libc takes no single-thread shortcut.
        self.pool = ThreadPoolExecutor(THREADS, initializer=self.c.enter_thread)
        self.time(lambda count: None, 1, THREADS)
        self.alive = 0

    def loops(self, name, others):
        found = {}
        for side, prefix in (("raw", "raw_"), ("C", "c_")):
            if function := getattr(self.c, prefix + name, None):
                function.argtypes = [ctypes.c_long]
                found[side] = function
        for side, module in (("Cython", self.cython), ("cuda.core", others == FEW and self.core)):
            if function := getattr(module, name, None):
                found[side] = function
        return found

    def keep_alive(self, count):
        if count != self.alive:
            self.c.keep_alive(ctypes.c_long(count))
            for module in filter(None, (self.cython, self.core if count == FEW else None)):
                module.keep_alive(count)
            self.alive = count

    def time(self, loop, count, threads):
        """Nanoseconds that one pass takes on each thread."""
        barrier = threading.Barrier(threads)

        def run(_=None):
            barrier.wait()
            start = time.perf_counter_ns()
            loop(count)
            return (time.perf_counter_ns() - start) / count

        return run() if threads == 1 else statistics.mean(self.pool.map(run, range(threads)))

    def calibrate(self, loop, threads):
        seconds = BATCH_SECONDS * (1 if threads == 1 else 5)
        count = 1000
        for _ in range(3):
            count = max(8, int(seconds * 1e9 / self.time(loop, count, threads)))
        return count

    def measure(self, cases):
        """Every round times every side of every case, which have the same events alive."""
        self.keep_alive(cases[0].others)
        samples = {case.title: {} for case in cases}
        batches = [
            (samples[case.title].setdefault(side, []), loop, case.threads)
            for case in cases
            for side, loop in self.loops(case.loop, case.others).items()
        ]
        counts = [self.calibrate(loop, threads) for _, loop, threads in batches]
        for _ in range(ROUNDS):
            for (times, loop, threads), count in zip(batches, counts, strict=True):
                self.time(
                    loop, count // 8, threads
                )  # brings its code and data back into the caches
                times.append(self.time(loop, count, threads))
        return samples


def cell(samples):
    if not samples:
        return ""
    low, median, high = statistics.quantiles(samples, n=4)
    digits = 1 if median < 100 else 0
    return f"{median:.{digits}f} ({low:.{digits}f}-{high:.{digits}f})"


def comparisons(samples, side):
    """Yields the words for each ratio, and its two series."""

    def times(case, of=side):
        return samples[case].get(of, [])

    def overhead(case, of=side):
        return [a - b for a, b in zip(times(case, of), times(case, "raw"), strict=False)]

    for case in AGAINST_RAW:
        yield f"{case} / raw", times(case), times(case, "raw")
    floor = times("record and wait alone, 8 threads", "raw")
    yield (
        "reused event, recorded and waited for, 8 threads / record and wait alone",
        times("reused event, recorded and waited for, 8 threads"),
        floor,
    )
    yield "event's overhead / cuda.core's", overhead("event"), overhead("event", "cuda.core")
    for case in AGAINST_CORE:
        yield f"{case} / cuda.core's", times(case), times(case, "cuda.core")
    together = times("current context, 8 threads")
    yield "current context, 8 threads / 1", together, times("current context")
    raw = [times(case, "raw") for case in ("current context, 8 threads", "current context")]
    yield "the same for the raw call alone", *raw
    crowded = overhead("event, a million alive")
    yield "overhead, a million alive / 100", crowded, overhead("event")


def ratio(above, below):
    """The median of the rounds' own ratios, which a machine's changes of pace disturb least."""
    if not (above and below):
        return "not run"
    return f"{statistics.median(a / b for a, b in zip(above, below, strict=True)):.3f}"


def main():
    bench = Bench()
    print("On a real GPU." if bench.on_gpu else "On a driver that does nothing.")
    print(f"Nanoseconds a pass: the median of {ROUNDS} rounds, and its quartiles.\n")
    print("| | " + " | ".join(SIDES) + " |\n|---" + "|---" * len(SIDES) + "|")
    usual = [case for case in CASES if case.others == FEW and not case.beside_busy_thread]
    samples = bench.measure([case for case in usual if bench.on_gpu or not case.needs_gpu])
    with busy_python_thread():
        samples |= bench.measure([case for case in CASES if case.beside_busy_thread])
    samples |= bench.measure([case for case in CASES if case.others != FEW])
    bench.keep_alive(0)
    for title, of_sides in samples.items():
        print(f"| {title} | " + " | ".join(cell(of_sides.get(side)) for side in SIDES) + " |")
    if bench.on_gpu:
        print("\n| Ratio | C | Cython |\n|---|---|---|")
        rows = zip(comparisons(samples, "C"), comparisons(samples, "Cython"), strict=True)
        for (words, *of_c), (_, *of_cython) in rows:
            print(f"| {words} | {ratio(*of_c)} | {ratio(*of_cython)} |")


if __name__ == "__main__":
    main()
