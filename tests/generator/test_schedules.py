"""The explorer of schedules, on a layer that has a known race put back in."""

import shutil

import pytest

from project import BUILD, COMPILE, FAKE_DRIVER, ROOT, cuda_include, replace, run


@pytest.mark.plain_only
@pytest.mark.parametrize(
    ("file", "fixed", "racy", "group"),
    [
        pytest.param(
            "registry.c",
            "CUH_SUBTRACT(&box->references, 1, CUH_ACQ_REL) == 0",
            "CUH_LOAD(&box->references, CUH_ACQUIRE) == 1",
            "watch",
            id="weak reference that revives a handle",
        ),
    ],
)
def test_it_finds_the_race(tmp_path, file, fixed, racy, group):
    for folder in ("src", "units"):
        shutil.copytree(ROOT / "out" / folder, tmp_path / folder)
    replace(tmp_path / "src/runtime" / file, fixed, racy)
    flags = ["-Isrc", f"-I{ROOT}/out/include", f"-I{ROOT}/out/tests/fake", "-I", cuda_include()]
    schedules = ROOT / "tests/schedules"
    flags += ["-include", schedules / "points.h"]
    run(COMPILE, *flags, "-c", "units/runtime.c", cwd=tmp_path)
    objects = ["runtime.o", BUILD / "schedules/units/families.o", FAKE_DRIVER]
    locking = [f"pthread_mutex_{verb}" for verb in ("lock", "trylock", "unlock")]
    wrapped = ["free", "nanosleep", "pthread_cond_wait", "pthread_cond_broadcast", *locking]
    linking = [*(f"-Wl,--wrap={name}" for name in wrapped), "-ldl", "-pthread"]
    run("cc", *flags, *schedules.glob("*.c"), *objects, *linking, cwd=tmp_path)
    done = run(tmp_path / "a.out", group, env={"LD_LIBRARY_PATH": FAKE_DRIVER.parent}, status=1)
    assert done.stdout.startswith(f"{group}: ") and "The schedule took" in done.stdout
