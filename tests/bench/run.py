"""Times raw driver calls, this layer and cuda.core's, interleaved, and prints Markdown tables."""

import ctypes
import os
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import modules

ROUNDS = 31
BATCH_SECONDS = 0.01
THREADS = 8
SIDES = ["raw", "C", "Cython", "cuda.core"]

# Title, loop, threads, other events alive.
CASES = [
    ("event", "event", 1, 100),
    ("event, 8 threads", "event", THREADS, 100),
    ("stream", "stream", 1, 100),
    ("asynchronous allocation", "allocation", 1, 100),
    ("ref, no registry", "plain_ref", 1, 100),
    ("ref, miss", "miss", 1, 100),
    ("ref, hit", "hit", 1, 100),
    ("current context", "current", 1, 100),
    ("current context, 8 threads", "current", THREADS, 100),
    ("cached primary context", "primary", 1, 100),
    ("copy and drop", "copy", 1, 100),
    ("event, a million alive", "event", 1, 1_000_000),
]


def has_gpu():
    probe = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).cuh_init() != 0)"
    library = modules.HERE / "libcuhandle.so.0"
    return subprocess.run([sys.executable, "-c", probe, library], check=False).returncode == 0


class Bench:
    def __init__(self):
        self.on_gpu = has_gpu()
        if not self.on_gpu:
            os.environ["CUHANDLE_DRIVER"] = str(modules.HERE / "null_driver.so")
        self.c = ctypes.CDLL(str(modules.HERE / "loops.so"))
        self.c.set_up()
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
        if self.cython:
            found["Cython"] = getattr(self.cython, name)
        if self.core and others <= 100:
            found["cuda.core"] = getattr(self.core, name)
        return found

    def keep_alive(self, count):
        if count != self.alive:
            self.c.keep_alive(ctypes.c_long(count))
            for module in filter(None, (self.cython, self.core if count <= 100 else None)):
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

    def measure(self, name, threads, others):
        self.keep_alive(others)
        loops = self.loops(name, others)
        seconds = BATCH_SECONDS * (4 if threads > 1 else 1)
        counts = {
            side: int(seconds * 1e9 / min(self.time(loop, 3000, threads) for _ in range(2)))
            for side, loop in loops.items()
        }
        samples = {side: [] for side in loops}
        for _ in range(ROUNDS):
            for side, loop in loops.items():
                samples[side].append(self.time(loop, counts[side], threads))
        return samples


def cell(samples):
    if not samples:
        return ""
    low, median, high = statistics.quantiles(samples, n=4)
    digits = 1 if median < 100 else 0
    return f"{median:.{digits}f} ({low:.{digits}f}-{high:.{digits}f})"


def targets(median, side):
    """Yields each target's words, its figure and its bound. A KeyError means it was not run."""

    def ratio(case, other):
        return median[case][side] / median[case][other]

    def overhead(case, of=side):
        return median[case][of] - median[case]["raw"]

    yield "event / raw", lambda: ratio("event", "raw"), 1.35
    yield (
        "event's overhead / cuda.core's",
        lambda: overhead("event") / overhead("event", "cuda.core"),
        0.25,
    )
    yield "event, 8 threads / raw", lambda: ratio("event, 8 threads", "raw"), 1.2
    yield "stream / raw", lambda: ratio("stream", "raw"), 1.06
    yield "asynchronous allocation / raw", lambda: ratio("asynchronous allocation", "raw"), 1.06
    for case, bound in [
        ("ref, no registry", 1 / 10),
        ("ref, miss", 1 / 4),
        ("ref, hit", 1 / 1.3),
        ("current context", 1 / 2),
        ("cached primary context", 1.1),
        ("copy and drop", 1.1),
    ]:
        yield f"{case} / cuda.core's", lambda case=case: ratio(case, "cuda.core"), bound
    yield (
        "current context, 8 threads / 1 thread",
        lambda: median["current context, 8 threads"][side] / median["current context"][side],
        1.0,
    )
    yield (
        "overhead, a million alive / 100",
        lambda: overhead("event, a million alive") / overhead("event"),
        2.0,
    )


def verdict(figure, bound):
    try:
        value = figure()
    except KeyError:
        return "not run"
    return f"{value:.3f}" + ("" if value <= bound else " (missed)")


def main():
    bench = Bench()
    print("On a real GPU." if bench.on_gpu else "On a driver that does nothing.")
    print(f"Nanoseconds a pass: the median of {ROUNDS} rounds, and its quartiles.\n")
    print("| | " + " | ".join(SIDES) + " |\n|---" + "|---" * len(SIDES) + "|")
    median = {}
    for title, *case in CASES:
        samples = bench.measure(*case)
        median[title] = {side: statistics.median(values) for side, values in samples.items()}
        print(f"| {title} | " + " | ".join(cell(samples.get(side)) for side in SIDES) + " |")
    bench.keep_alive(0)
    if bench.on_gpu:
        print("\n| Ratio | At most | C | Cython |\n|---|---|---|---|")
        rows = zip(targets(median, "C"), targets(median, "Cython"), strict=True)
        for (words, of_c, bound), (_, of_cython, _) in rows:
            print(
                f"| {words} | {bound:.2f} | {verdict(of_c, bound)} | {verdict(of_cython, bound)} |"
            )


if __name__ == "__main__":
    main()
