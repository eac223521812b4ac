"""Starting with a few families, adding more, and switching targets off."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from project import LIBRARIES, ROOT, cuda_include, run, snapshot

COMMON = {"layer", "errors", "toolkit.lock"}
FAMILIES = sorted({path.stem for path in (ROOT / "spec").iterdir()} - COMMON)


def start(project, families):
    project.start_anew("--only", families)


def families_of(project):
    return {path.stem for path in project.spec.iterdir()} - COMMON


@pytest.mark.plain_only
@pytest.mark.parametrize("family", FAMILIES)
def test_each_family_generates_with_only_what_it_needs(project, family):
    start(project, family)
    assert family in families_of(project)
    assert project("generate").stderr == ""


@pytest.mark.plain_only
def test_small_layer_builds_and_passes(project):
    start(project, "callback,pool_export")
    assert families_of(project) == {"callback", "pool_export", "fd", "mempool"}
    project("generate")
    assert " 0 failed" in project.ninja("test").stdout


def test_add_brings_what_is_missing_and_keeps_the_rest(project):
    start(project, "context")
    (project.spec / "context.lua").rename(project.spec / "mine.lua")
    before = snapshot(project.spec)
    assert "added keep.lua, stream.lua" in project("add", "keep").stdout
    assert snapshot(project.spec).items() > before.items()
    project("generate")


@pytest.mark.parametrize(
    ("family", "words"),
    [
        ("evnt", "unknown family 'evnt' (did you mean 'event'?)"),
        ("context", "this file is there already"),
        ("event", "already declared"),
    ],
)
def test_refused_add_writes_nothing(project, family, words):
    start(project, "context")
    project.write("spec/mine.lua", 'handle "EventHandle" { doc = "Mine.", raw = "CUevent" }')
    before = snapshot(project.spec)
    assert words in project("add", family, status=2).stderr
    assert snapshot(project.spec) == before


def test_init_with_an_unknown_family_makes_no_folder(project):
    assert "The families are array, " in project("init", "new", "--only", "x", status=2).stderr
    assert not (project.folder / "new").exists()


@pytest.mark.parametrize(
    ("target", "gone"),
    [
        ("python", ["python", "setup.py", "pyproject.toml"]),
        ("docs", ["docs"]),
        ("device_tests", ["tests/device"]),
        ("tests", ["tests"]),
    ],
)
def test_target_can_be_switched_off(project, target, gone):
    start(project, "fd")
    project("generate")
    assert all((project.out / name).exists() for name in gone)
    project.set_layer(f'without = {{ "{target}" }},')
    project("generate")
    assert not any(path.startswith(tuple(gone)) for path in snapshot(project.out))
    project.ninja("-n", "build/libcuhandle.a")


OTHER_LIBRARY = """
library "cudnnDestroyTensorDescriptor" { files = { "libcudnn.so.9" }, %s }
handle "TensorHandle" { doc = "A tensor's description.", raw = "void *" }
wrap "adopt_tensor" { doc = "Adopts.", returns = "TensorHandle", params = { "void *tensor" },
  raw = "tensor", release = "cudnnDestroyTensorDescriptor(%s)" }
"""


@pytest.mark.plain_only
def test_another_librarys_destroy_states_what_it_takes(project):
    start(project, "opaque")
    for takes, argument, words in [
        ("", "raw", "'takes' is missing"),
        ('takes = "value"', "&raw", "void *"),
    ]:
        project.write("spec/tensor.lua", OTHER_LIBRARY % (takes, argument))
        assert words in project("generate", status=2).stderr
    project.write("spec/tensor.lua", OTHER_LIBRARY % ('takes = "value"', "raw"))
    project("generate")
    assert "OK ] adopt_tensor: success" in project.ninja("test", env={"VERBOSE": 1}).stdout


def test_several_adds_at_once_each_bring_what_is_still_missing(project):
    start(project, "context")
    wanted = ["event", "host_function", "keep", "peer_access"]  # which all need streams
    with ThreadPoolExecutor(len(wanted)) as pool:
        list(pool.map(lambda family: project("add", family), wanted))
    assert families_of(project) >= {"stream", *wanted}
    project("generate")


@pytest.mark.plain_only
def test_default_of_a_field_causes_no_warning(project):
    project.keep_only("context")
    project.write(
        "spec/mine.lua",
        """
        handle "Mine" {
          doc = "Mine.",
          raw = "CUmodule",
          fields = { "unsigned int mask = -1", "size_t most = 18446744073709551615" },
        }
        wrap "adopt_mine" {
          doc = "Mine.",
          returns = "Mine",
          params = { "CUmodule module" },
          raw = "module",
          release = "cuModuleUnload(raw)",
        }
        accessor "get_mask" {
          doc = "Mine.",
          returns = "unsigned int",
          params = { "Mine h" },
          field = "mask",
        }
        """,
    )
    project("generate")
    sources = [project.out / "src/mine.c", project.out / "src/runtime/types.c"]
    headers = [f"-I{project.out}/include", f"-I{project.out}/src", "-isystem", cuda_include()]
    run(
        "cc",
        "-fsyntax-only",
        "-Wall",
        "-Wextra",
        "-Wsign-conversion",
        "-Werror",
        *headers,
        *sources,
    )


@pytest.mark.plain_only
@pytest.mark.other_build
@pytest.mark.parametrize("library", LIBRARIES)
def test_each_file_of_a_librarys_family_compiles_on_its_own(project, library):
    project.start_anew("--only", library)
    project("generate")
    flags = ["-fsyntax-only", "-Wall", "-Werror", "-Iout/include", "-isystem", cuda_include()]
    run("cc", *flags, *project.out.glob("src/**/*.c"), cwd=project.folder)
