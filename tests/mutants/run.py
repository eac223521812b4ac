"""Seeds one fault at a time into a copy of out/src, and reports those that no test notices."""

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
from pathlib import Path
from typing import NamedTuple

SOURCE = Path("out/src")
# The quickest come first. The last two load the fake as they would a real driver.
SUITES = ["layer", "processes", "functions", "threads", "scale", "scenarios", "programs"]
ARGUMENTS = {"programs": ["0", "150"]}
REQUIRED_SHARE = 0.95
SECONDS_FOR_A_SUITE = 20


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
    path: Path
    line: int
    original: str
    text: str

    @property
    def key(self):
        """Its file, function and code, which outlast edits elsewhere."""
        before = "\n".join(self.text.split("\n")[: self.line - 1])
        owners = re.findall(r"^\w.*?(\w+)(?:\([^()]*\)?$|(?:\[\])? = \{)", before, re.M)
        return f"{self.path.name} {owners[-1] if owners else ''}: {self.original}"


def mutants():
    for path in sorted(SOURCE.rglob("*.[ch]")):
        text = path.read_text()
        for kind, pattern, replacement in OPERATORS:
            for match in re.finditer(pattern, text, re.M):
                line = text.count("\n", 0, match.start()) + 1
                changed = text[: match.start()] + match.expand(replacement) + text[match.end() :]
                yield Mutant(kind, path, line, text.split("\n")[line - 1].strip(), changed)


def quietly(command, **options):
    try:
        return subprocess.run(command, capture_output=True, check=False, **options).returncode == 0
    except subprocess.TimeoutExpired:
        return False


def link_command(suite):
    query = ["tools/layer-ninja", "-t", "commands", "-s", f"build/tests/test_{suite}"]
    return shlex.split(subprocess.check_output(query, text=True))[1:]


def compile_layer(mutant, folder):
    """A copy of the archive with the mutant's objects in it, or None if it does not compile."""
    source = shutil.copytree(SOURCE, folder / "src")
    changed = source / mutant.path.relative_to(SOURCE)
    changed.write_text(mutant.text)
    files = [changed] if changed.suffix == ".c" else sorted(source.rglob("*.c"))
    flags = ["-w", "-fPIC", f"-I{Path.cwd()}/out/include", f"@{Path.cwd()}/build/cuda.flags"]
    archive = folder / "libcuhandle.a"
    objects = [
        path
        for path in Path("build/src").rglob("*.o")
        if source / path.relative_to("build/src").with_suffix(".c") not in files
        and (SOURCE / path.relative_to("build/src").with_suffix(".c")).exists()
    ]
    for file in files:
        objects.append(file.with_suffix(".o"))
        if not quietly(["cc", *flags, "-c", file, "-o", objects[-1]]):
            return None
    subprocess.run(["ar", "qcsT", archive, *(path.resolve() for path in objects)], check=True)
    return archive


def outcome(mutant, links):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        archive = compile_layer(mutant, folder)
        if archive is None:
            return "does not compile"
        for library in Path("build/tests").glob("*.so"):
            (folder / library.name).symlink_to(library.resolve())
        for suite, words in links.items():
            swaps = dict.fromkeys(["build/libcuhandle.a", "build/tests/liblayer.a"], archive)
            swaps[f"build/tests/test_{suite}"] = folder / suite
            subprocess.run(["cc", *(swaps.get(word, word) for word in words)], check=True)
            env = {**os.environ, "CMOCKA_TEST_ABORT": "1", "MALLOC_PERTURB_": "165"}
            if suite in SUITES[-2:]:
                env["CUHANDLE_DRIVER"] = str(folder / "libcuhandle_fake.so")
            if not quietly(
                [folder / suite, *ARGUMENTS.get(suite, [])], timeout=SECONDS_FOR_A_SUITE, env=env
            ):
                return "killed"
    return "survived"


def main():
    subprocess.run(
        ["tools/layer-ninja", "--quiet", "build/suites", "build/tests/test_scale"], check=True
    )
    links = {suite: link_command(suite) for suite in SUITES}
    equivalent = tomllib.loads((Path(__file__).parent / "equivalent.toml").read_text())
    chosen = [mutant for mutant in mutants() if re.search("".join(sys.argv[1:]), mutant.key)]
    unchanged = Mutant("none", SOURCE / "stream.c", 1, "", (SOURCE / "stream.c").read_text())
    if outcome(unchanged, links) != "survived":
        sys.exit("the tests fail with no fault seeded")

    counts = Counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for mutant, result in zip(
            chosen, pool.map(lambda m: outcome(m, links), chosen), strict=True
        ):
            if result == "survived":
                reason = equivalent.get(mutant.key)
                result = "equivalent" if reason else result
                print(
                    f"{mutant.path}:{mutant.line}: {mutant.kind}: {mutant.key}\n  {reason or 'SURVIVED'}",
                    flush=True,
                )
            counts[result] += 1
    tried = counts.total() - counts["does not compile"]
    print(
        f"{tried} mutants tried: {counts['killed']} killed ({counts['killed'] / tried:.1%}), "
        f"{counts['equivalent']} equivalent, {counts['survived']} unexplained. "
        f"{counts['does not compile']} more did not compile."
    )
    return 0 if counts["survived"] == 0 and counts["killed"] >= REQUIRED_SHARE * tried else 1


if __name__ == "__main__":
    sys.exit(main())
