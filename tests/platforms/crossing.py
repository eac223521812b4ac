"""Building out/ with CMake for another system, and running the result here."""

import re
from pathlib import Path

from project import ROOT, cuda_include, optional, run

MINGW = "x86_64-w64-mingw32-gcc"
# At a random address, Wine's heap now and then covers a page that every Windows process needs.
WINE = "setarch;--addr-no-randomize;wine"
TARGETS = {
    "windows": (MINGW, "Windows", WINE),
    "arm": ("aarch64-linux-gnu-gcc", "Linux", "qemu-aarch64;-L;/usr/aarch64-linux-gnu"),
    "musl": ("musl-gcc", "Linux", "env"),
}
CUDA = {"CUDA_HOME": Path(cuda_include()).parent}


def build(target, folder, source=ROOT / "out", *options):
    """With every warning an error."""
    compiler, system, emulator = TARGETS[target]
    cmocka = optional(f"cmocka-{target}", "platforms")
    settings = {
        "CMAKE_C_COMPILER": compiler,
        "CMAKE_SYSTEM_NAME": system,
        "CMAKE_CROSSCOMPILING_EMULATOR": emulator,
        "CMAKE_C_FLAGS": "-O1 -Wall -Wextra -Werror",
        "CMAKE_RUNTIME_OUTPUT_DIRECTORY": folder,
        "cmocka_INCLUDE_DIR": cmocka / "include",
        "cmocka_LIBRARY": next(cmocka.glob("lib/libcmocka.[sd][ol]*")),
    }
    definitions = [f"-D{name}={value}" for name, value in settings.items()]
    run("cmake", "-G", "Ninja", "-S", source, "-B", folder, *definitions, *options, env=CUDA)
    run("ninja", "-C", folder, env=CUDA)
    return folder


def start(target, program, *arguments, env=None, **options):
    libraries = [
        Path(run(MINGW, f"-print-file-name={name}").stdout.strip()).resolve().parent
        for name in ("libgcc_s_seh-1.dll", "libwinpthread-1.dll")
    ]
    folders = [*libraries, ROOT / ".deps/cmocka-windows/bin"]
    wine = {
        "WINEPREFIX": ROOT / "build/wine",
        "WINEDEBUG": "-all",
        "WINEPATH": ";".join(f"Z:{folder}" for folder in folders),
    }
    command = [*TARGETS[target][2].split(";"), program, *arguments]
    return run(*command, env={**wine, **CUDA, **(env or {})}, **options)


def passed(done):
    return len(re.findall(r"^\[ +OK \]", done.stdout, re.M))
