"""Runs the tests two programs at a time, and ends with one line of totals: run.py [platforms]."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

SUITES = ["threads", "layer", "processes"]
FOLDERS = ["tests/python", "tests/adoption", "tests/generator", "tests/fake"]
ON_BOTH_CORES = ["-n2", "--dist=loadgroup"]
DRIVER = Path(".deps/driver/cuda-compat/libcuda.so.1").resolve()


def execute(command, env):
    done = subprocess.run(
        command,
        env={**os.environ, **env},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )
    return done.returncode, done.stdout


def program(*command, **env):
    """A cmocka program, or one that is a single test. Gives results, skip reasons and output."""
    status, output = execute(command, env)
    marks = re.findall(r"^\[ +(OK|FAILED|SKIPPED) +\] (?!\d+ test)(.*)", output, re.M)
    names = {"OK": "passed", "FAILED": "failed", "SKIPPED": "skipped"}
    results = {name: names[mark] for mark, name in marks}
    if status != 0 or not results:
        results[command[0]] = {0: "passed", 77: "skipped"}.get(status, "failed")
    skips = re.findall(r"^skipped: (.*?)(?: \[(.*)\])?$", output, re.M)
    reasons = {name: reason for reason, name in skips}
    others = "; ".join(sorted({reason for reason, name in skips if not name}))
    return {name: (result, reasons.get(name, others)) for name, result in results.items()}, output


def pytest(*arguments, python=sys.executable, **env):
    with tempfile.TemporaryDirectory() as folder:
        report = f"{folder}/report.xml"
        options = ["-q", f"--junitxml={report}", f"--basetemp={folder}/work"]
        status, output = execute([python, "-m", "pytest", *options, *arguments], env)
        cases = ElementTree.parse(report).iter("testcase") if Path(report).exists() else []
    results = {}
    for case in cases:
        skip = case.find("skipped")
        failed = case.find("failure") is not None or case.find("error") is not None
        result = "failed" if failed else "passed" if skip is None else "skipped"
        reason = "" if skip is None else skip.get("message")
        results[f"{case.get('classname')}.{case.get('name')}"] = (result, reason)
    if status != 0 and all(result != "failed" for result, _ in results.values()):
        results["pytest"] = ("failed", "")
    return results, output


def libraries():
    """The library families on their fakes."""
    status, output = execute(["tests/libraries/build", "--unoptimised"], {})
    if status != 0:
        return {"build": ("failed", "")}, output
    built = Path("build/libraries/built").resolve()
    fake = {"CUHANDLE_DRIVER": str(built / "tests/libcuhandle_fake.so")}
    results = {}
    for name in ("built/tests/test_functions", "gpu/test_leases", "gpu/device_tests"):
        more, printed = program(f"build/libraries/{name}", **fake)
        # The device tests skip what no fake can show, as they do for the driver.
        results |= {
            test: result
            for test, result in more.items()
            if result[0] != "skipped" or "device" not in name
        }
        output += printed
    return results, output


def jobs():
    """Yields titles and how to run them, the slowest first. A GPU job's title starts with 'GPU'."""
    usual = [*ON_BOTH_CORES, *FOLDERS, "-m", "not (other_build or long)"]
    yield "generator, Python and adoption", pytest, usual, {}
    yield "libraries", libraries, [], {}
    yield "random specs", program, [sys.executable, "tests/random_specs/check.py", "0", "60"], {}
    yield "fuzzing corpus", program, ["tests/fuzz/run"], {}

    include = subprocess.check_output(["sh", "out/tools/find-cuda.sh"], text=True).strip()
    stub = next(Path(include).parent.glob("lib*/stubs/libcuda.so"), None)
    env = {"TOOLKIT_STUB": str(stub)} if stub else {}
    for folder in ("build/thread", "build/address", "build"):
        for suite in SUITES + ["scale"] * (folder != "build/thread"):
            yield f"{folder}: {suite}", program, [f"{folder}/tests/test_{suite}"], env
        on_fake = {"CUHANDLE_DRIVER": str(Path(folder, "tests/libcuhandle_fake.so").resolve())}
        on_fake["ASAN_OPTIONS"] = "detect_leaks=0"  # A scenario leaves its handles to the exit.
        yield f"{folder}: scenarios", program, [f"{folder}/tests/test_scenarios"], on_fake
        count = "2000" if folder == "build" else "200"
        yield f"{folder}: programs", program, [f"{folder}/tests/test_programs", "0", count], on_fake
        # A sanitizer scans for leaks whenever a process ends.
        options = ["--one-process"] * (folder != "build")
        yield f"{folder}: functions", program, [f"{folder}/tests/test_functions", *options], env
    yield "growth", program, ["build/tests/test_growth"], {}
    yield "schedules", program, ["build/tests/test_schedules"], {}
    asks = DRIVER.exists() and not os.environ.get("CUHANDLE_DRIVER")
    yield (
        "cross-check",
        program,
        ["build/tests/test_sticky"],
        {"CUHANDLE_DRIVER": str(DRIVER)} if asks else {},
    )

    fake = {"CUHANDLE_DRIVER": str(Path("build/tests/libcuhandle_fake.so").resolve())}
    yield "GPU trials, on the fake driver", program, ["build/device-tests/device_tests"], fake

    yield "GPU trials", program, ["build/device-tests/device_tests"], {}
    for name in ("on_gpu", "scenarios", "launch_races"):
        yield f"GPU {name}", program, [f"build/gpu-tests/test_{name}"], {}
    yield "GPU programs", program, ["build/gpu-tests/test_programs"], {"PROGRAM_SECONDS": "60"}
    yield "GPU Python", pytest, ["tests/gpu"], {}


def on_another_python(name):
    """It has no cuda.bindings, so it gets the declarations of this Python's."""
    python = Path(f".deps/{name}/bin/python").resolve()
    if not python.exists():
        return {name: ("skipped", "'./bootstrap platforms' fetches it with micromamba")}, ""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cuda/bindings").mkdir(parents=True)
        for path in Path(sysconfig.get_path("purelib"), "cuda/bindings").glob("*.px[di]"):
            shutil.copy(path, f"{folder}/cuda/bindings")
        chosen = "not bindings and not one_python"
        return pytest("tests/python", "-m", chosen, python=python, PYTHONPATH=folder)


def platform_jobs():
    """Other systems and builds, and the longest tests, which would make the usual run too slow."""
    yield "Windows", pytest, ["tests/platforms/test_windows.py"], {}
    sanitized = {"HANDLEGEN": str(Path("build/address/handlegen").resolve())}
    yield "generator, sanitized", pytest, ["tests/generator", "-m", "not plain_only"], sanitized
    yield "other builds and long tests", pytest, [*FOLDERS, "-m", "other_build or long"], {}
    for name in ("python-3.10", "python-3.14t"):
        yield name, on_another_python, [name], {}
    yield "Arm and musl", pytest, ["tests/platforms/test_linux.py"], {}


def run_job(job):
    title, runner, arguments, env = job
    start = time.monotonic()
    results, output = runner(*arguments, **env)
    return title, results, output, time.monotonic() - start


def main():
    # Hundreds of Python processes import the same large packages.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if sys.argv[1:] == ["platforms"]:
        chosen, targets = platform_jobs(), ["build/address/handlegen"]
    else:
        chosen = jobs()
        targets = ["build/address/suites", "build/address/tests/test_scale", "build/thread/suites"]
        targets += ["build/tests/test_scale", "build/tests/test_growth", "build/tests/test_sticky"]
        targets += ["build/tests/test_schedules", "build/device-tests/all", "gpu-tests"]
    if subprocess.call(["tools/layer-ninja", "--quiet", "build/suites", *targets]):
        print("0 passed, 1 failed, 0 skipped")
        return 1
    totals = Counter()
    with ThreadPoolExecutor(2) as pool:
        for title, results, output, seconds in pool.map(run_job, chosen):
            counts = Counter()
            for name, (result, reason) in results.items():
                if result == "skipped":
                    print(f"  skipped {name}: {reason}")
                    if os.environ.get("CI") and not title.startswith("GPU"):
                        print("  In CI only GPU tests may skip.")
                        result = "failed"
                counts[result] += 1
            if counts["failed"]:
                print(output[-20000:])
            summary = ", ".join(f"{result} {count}" for result, count in sorted(counts.items()))
            print(f"{title}: {summary} ({seconds:.0f} s)", flush=True)
            totals += counts
    print(f"{totals['passed']} passed, {totals['failed']} failed, {totals['skipped']} skipped")
    return 1 if totals["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
