"""Seeds one fault at a time into a copy of the layer's C, and reports those that no test notices."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

REQUIRED_SHARE = 0.95
SECONDS_FOR_A_SUITE = 20

# These load the fake as they would a real driver.
ARGUMENTS_OF_LOADERS = {"test_scenarios": [], "test_programs": ["0", "150"], "test_leases": []}

# The heap spoils what is freed only where that does not go to a thread's cache.
SPOIL_FREED_MEMORY = {"MALLOC_PERTURB_": "165", "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0"}


class Layer(NamedTuple):
    ninja: tuple[str, ...]
    out: Path
    built: Path
    suites: tuple[Path, ...]  # the quickest come first

    @property
    def source(self):
        return self.out / "src"


SHIPPED = Layer(
    ("tools/layer-ninja",),
    Path("out"),
    Path("build"),
    tuple(
        Path(f"build/tests/test_{name}")
        for name in ["layer", "processes", "functions", "threads", "scale", "scenarios", "programs"]
    ),
)

# Some of the runtime exists, or is reached, only beside the libraries' families.
WITH_LIBRARIES = Layer(
    ("ninja", "-f", "tests/libraries/libraries.ninja"),
    Path("build/libraries/out"),
    Path("build/libraries/built"),
    (Path("build/libraries/built/tests/test_functions"), Path("build/libraries/gpu/test_leases")),
)


def statement(call):
    return rf"^ +(?:\(void\))?(?:{call})\([^;{{]*\);$"


# A kind of fault, what it matches, and what it leaves.
OPERATORS = [
    (
        "drop a retain",
        r"(?<=[ {(])(?:cuh_\w+_retain_fast|cuh_box_retain|cuh_host_hold)(?=\((?!cuh_\w+ [*h]|void))",
        "",
    ),
    (
        "drop a release",
        statement(r"cuh_box_release|cuh_host_drop|cuh_\w+_drop_fields|free|free_tree"),
        "",
    ),
    ("drop a release", r"^ +\.(?:drop|destroy) = .*", ""),
    ("drop an undo", statement("cuh_cleanup_undo|truncate_list|cuh_graph_kill"), ""),
    ("drop an undo", r"return cuh_box_discard\([^,]*, (\w+)\);", r"return \1;"),
    ("drop an undo", r"(?<=undone = )[^;]*", "CUDA_SUCCESS"),
    ("drop a restoration", r"cuh_scope_leave\((?!const)[^)]*\)", "CUDA_SUCCESS"),
    ("drop a restoration", r"(?<== )cuh_cleanup_leave_scope\([^;]*", "status"),
    ("drop a restoration", statement("cuh_capture_restore|cuh_host_resume"), ""),
    ("drop a trait", r"^ +\.(?:place|breaks_capture|skips_superseded|survives_fork) = .*", ""),
    ("drop a trait", statement("cuh_registry_add|cuh_registry_remove"), ""),
    ("drop a hold", statement(r"cuh_box_(?:hold|hold_kept|let_go)|cuh_site_leave"), ""),
    ("drop a collection", statement(r"cuh_collect\w*|cuh_pending_(?:add|reconsider)"), ""),
    ("drop a report", statement(r"cuh_report_(?:status|code|text)|cuh_\w+_report"), ""),
    ("swap a status", r"\bCUDA_ERROR_[A-Z_]+(?=[;)])", "CUDA_ERROR_NOT_READY"),
    ("swap a status", r"(?<=return )status;", "CUDA_SUCCESS;"),
    ("leave an output unset", r"^ +\*(?!box|loan|link|table|registry)\w+ = [^;]*;$", ""),
    ("change the sticky set", r"(?<=\d, )CUH_ERROR_(?:STICKY|CONTEXT_FATAL)", "CUH_ERROR_ORDINARY"),
    ("change the sticky set", r"(?<=\{(?:214|220|701), )CUH_ERROR_ORDINARY", "CUH_ERROR_STICKY"),
]


class Mutant(NamedTuple):
    kind: str
    path: Path  # within the source of its layers
    layers: list[Layer]
    line: int
    original: str
    text: str

    @property
    def key(self):
        """Its file, function and code, which outlast edits elsewhere."""
        before = "\n".join(self.text.split("\n")[: self.line - 1])
        owners = re.findall(r"^\w.*?(\w+)(?:\(.*[^;]$|(?:\[\])? = \{)", before, re.M)
        return f"{self.path.name} {owners[-1] if owners else ''}: {self.original}"


def files():
    """Each file of the shipped layer and of the runtime, with the layers that have that very text."""
    found = {}
    for layer, pattern in [(SHIPPED, "**/*.[ch]"), (WITH_LIBRARIES, "runtime/*.[ch]")]:
        for file in sorted(layer.source.glob(pattern)):
            text, layers = found.setdefault(file.relative_to(layer.source), (file.read_text(), []))
            if file.read_text() == text:
                layers.append(layer)
    return found


def mutants():
    for path, (text, layers) in files().items():
        for kind, pattern, replacement in OPERATORS:
            for match in re.finditer(pattern, text, re.M):
                line = text.count("\n", 0, match.start()) + 1
                changed = text[: match.start()] + match.expand(replacement) + text[match.end() :]
                yield Mutant(kind, path, layers, line, text.split("\n")[line - 1].strip(), changed)


def quietly(command, **options):
    try:
        return subprocess.run(command, capture_output=True, check=False, **options).returncode == 0
    except subprocess.TimeoutExpired:
        return False


@cache
def link_command(layer, suite):
    query = [*layer.ninja, "-t", "commands", "-s", suite]
    return shlex.split(subprocess.check_output(query, text=True))[1:]


def compile_layer(layer, mutant, folder):
    """A copy of the archive with the mutant's objects in it, or None if it does not compile."""
    source = shutil.copytree(layer.source, folder / "src")
    (source / mutant.path).write_text(mutant.text)
    flags = ["-w", "-fPIC", f"-I{layer.out}/include", f"@{layer.built}/cuda.flags"]
    objects = []
    for file in sorted(source.rglob("*.c")):
        if mutant.path.suffix == ".h" or file == source / mutant.path:
            objects.append(file.with_suffix(".o"))
            if not quietly(["cc", *flags, "-c", file, "-o", objects[-1]]):
                return None
        else:
            objects.append((layer.built / file.relative_to(folder)).with_suffix(".o").resolve())
    archive = folder / "libcuhandle.a"
    subprocess.run(["ar", "qcsT", archive, *objects], check=True)
    return archive


def passes(layer, suite, archive):
    program = archive.with_name(suite.name)
    swaps = {f"{layer.built}/libcuhandle.a": archive, f"{layer.built}/tests/liblayer.a": archive}
    swaps[str(suite)] = program
    subprocess.run(["cc", *(swaps.get(w, w) for w in link_command(layer, suite))], check=True)
    env = {**os.environ, "CMOCKA_TEST_ABORT": "1", **SPOIL_FREED_MEMORY}
    if suite.name in ARGUMENTS_OF_LOADERS:
        env["CUHANDLE_DRIVER"] = str(archive.with_name("libcuhandle_fake.so"))
    arguments = ARGUMENTS_OF_LOADERS.get(suite.name, [])
    return quietly([program, *arguments], timeout=SECONDS_FOR_A_SUITE, env=env)


def outcome(mutant):
    for layer in mutant.layers:
        with tempfile.TemporaryDirectory() as name:
            archive = compile_layer(layer, mutant, Path(name))
            if archive is None:
                return "does not compile"
            for library in (layer.built / "tests").glob("*.so"):
                archive.with_name(library.name).symlink_to(library.resolve())
            if not all(passes(layer, suite, archive) for suite in layer.suites):
                return "killed"
    return "survived"


def main():
    subprocess.run([*SHIPPED.ninja, "--quiet", *SHIPPED.suites], check=True)
    subprocess.run(["tests/libraries/build", "--in-files"], check=True)
    explained = tomllib.loads((Path(__file__).parent / "explained.toml").read_text())
    chosen = [mutant for mutant in mutants() if re.search("".join(sys.argv[1:]), mutant.key)]
    if not chosen:
        sys.exit("no mutant matches that pattern")
    path = Path("runtime/box.c")
    text, layers = files()[path]
    if outcome(Mutant("none", path, layers, 1, "", text)) != "survived":
        sys.exit("the tests fail with no fault seeded")

    counts = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for mutant, result in zip(chosen, pool.map(outcome, chosen), strict=True):
            if result == "survived":
                reason = explained.get(mutant.key)
                result = "explained" if reason else result
                print(
                    f"{mutant.path}:{mutant.line}: {mutant.kind}: {mutant.key}\n  {reason or 'SURVIVED'}",
                    flush=True,
                )
            counts[result] += 1
    tried = counts.total() - counts["does not compile"]
    print(
        f"{tried} mutants tried: {counts['killed']} killed ({counts['killed'] / tried:.1%}), "
        f"{counts['explained']} explained, {counts['survived']} unexplained. "
        f"{counts['does not compile']} more did not compile."
    )
    return 0 if counts["survived"] == 0 and counts["killed"] >= REQUIRED_SHARE * tried else 1


if __name__ == "__main__":
    sys.exit(main())
