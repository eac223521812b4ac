"""What a keep costs as more are pending, its memory, and PyTorch's record_stream. Needs a GPU."""

import ctypes
import importlib
import importlib.util
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from run import cell, has_gpu, ratio

ROUNDS = 21
PASSES = 1000
PILES = {
    "one keep": (1, 1),
    "a million keeps": (1, 1_000_000),
    "one on each of 1,000 streams": (1000, 1),
}


def nanoseconds(loop: Callable[[int], object], count: int = PASSES) -> float:
    start = time.perf_counter_ns()
    loop(count)
    return (time.perf_counter_ns() - start) / count


def resident_mib() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) / 256


def print_memory(loops: ctypes.CDLL) -> None:
    print("| Keeps so far, each after a kernel | Resident MiB |\n|---|---|")
    for millions in range(1, 11):
        loops.c_kernel(1_000_000)
        if millions in (1, 2, 5, 10):
            print(f"| {millions},000,000 | {resident_mib():.1f} |")


def print_growth(loops: ctypes.CDLL) -> None:
    """The piles come one after another, so each round times a raw event for the machine's pace."""
    print("\n| Pending at the start | Nanoseconds for a keep alone | / raw event |\n|---|---|---|")
    for title, pile in PILES.items():
        loops.pile_up(*map(ctypes.c_long, pile))
        keeps, events = [], []
        for _ in range(ROUNDS):
            keeps.append(nanoseconds(loops.keep_alone))
            events.append(nanoseconds(loops.raw_event))
        print(f"| {title} | {cell(keeps)} | {ratio(keeps, events)} |")
        loops.clear_pile()


def print_beside_pytorch(loops: ctypes.CDLL) -> None:
    """record_stream costs when a tensor is freed, so both of PyTorch's loops make four each pass."""
    torch = importlib.import_module("torch")
    other = torch.cuda.Stream()

    def tensors(count: int, is_recorded: bool) -> None:
        for _ in range(count):
            for tensor in [torch.empty(256, device="cuda") for _ in range(4)]:
                if is_recorded:
                    tensor.record_stream(other)
        torch.cuda.synchronize()

    pairs = {
        "`keep_until_done`": (loops.c_kernel, loops.raw_kernel),
        "PyTorch's `record_stream`": (lambda n: tensors(n, True), lambda n: tensors(n, False)),
    }
    print("\n| For four owners | Nanoseconds added |\n|---|---|")
    for title, (with_it, without) in pairs.items():
        added = [nanoseconds(with_it, 2000) - nanoseconds(without, 2000) for _ in range(ROUNDS)]
        print(f"| {title} | {statistics.median(added):.0f} |")


def main() -> None:
    if not has_gpu():
        sys.exit(77)
    loops = ctypes.CDLL(str(Path(__file__).parent.resolve() / "loops.so"))
    for loop in (loops.c_kernel, loops.raw_kernel, loops.raw_event, loops.keep_alone):
        loop.argtypes = [ctypes.c_long]
    loops.set_up()
    loops.set_up_keeping()
    print_memory(loops)
    if importlib.util.find_spec("torch"):
        print_beside_pytorch(loops)
    print_growth(loops)


if __name__ == "__main__":
    main()
