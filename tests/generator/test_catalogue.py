"""The catalogue covers the headers, fills in what a spec leaves out, and refuses what is wrong."""

import re

import pytest

from project import RELEASED, ROOT, toolkit

PAGE = (ROOT / "out/docs/catalogue.md").read_text()
VERBS = (
    "Create|Destroy|Alloc(?!ation)|Free|Load|Unload|Import|Export|Open|Close|Retain|Release|"
    "Register|Unregister|Deregister|Map(?!ped)|Unmap|Reserve|Bind|Unbind|Enable|Disable|"
    "Instantiate|Clone|Attach|Detach"
)

# The calls that end something and that the default spec never makes.
UNUSED_ENDINGS = {
    "cuCoredumpDeregisterCompleteCallback": "Its types would rule out the cuda-bindings of CUDA 12.",
    "cuCoredumpDeregisterStartCallback": "Its types would rule out the cuda-bindings of CUDA 12.",
    "cuTexRefDestroy": "Texture references are deprecated.",
}


@pytest.mark.parametrize("version", ["12.0", "12.4", "12.6", "12.9", "13.0", "13.2"])
def test_whatever_looks_like_making_or_ending_is_catalogued_or_excused(version):
    header = next(toolkit(version).glob("targets/*/include/cuda.h")).read_text(errors="replace")
    declared = set(re.findall(r"CUresult\s+CUDAAPI\s+(cu[A-Z][A-Za-z0-9]*)", header))
    suspects = {name for name in declared if re.search(VERBS, name)}
    assert len(suspects) > 80
    assert suspects - set(re.findall(r"`(cu\w+)", PAGE)) == set()


def test_every_ending_is_used_by_the_default_spec_or_has_a_reason():
    sources = "".join(path.read_text() for path in (ROOT / "catalogue/resources").glob("*.lua"))
    endings = set(re.findall(r'"(cu[A-Z]\w+)\([^"]*",\s*needs_context = [^(]*?breaks_', sources))
    layer = "".join(path.read_text() for path in (ROOT / "out/src").rglob("*.c"))
    used = {f"cu{name}" for name in re.findall(r"cuh_driver\.(\w+)\(", layer)}
    assert len(endings) > 30
    assert endings - used == set(UNUSED_ENDINGS)


def factory(returns, params, keys):
    listed = ", ".join(f'"{param}"' for param in params)
    return (
        f'\nfactory "make" {{ doc = "M.", returns = "{returns}", params = {{ {listed} }}, {keys} }}'
    )


def pointer(keys, *params):
    return factory("DevicePtrHandle", ["size_t size", *params], keys)


def recycling(returns, call, *params):
    keys = f'context = "h_context", create = "{call}", recycles = true'
    return factory(returns, ["ContextHandle h_context", *params], keys)


MAPPING = factory(
    "DevicePtrHandle",
    ["AddressRangeHandle h_range", "size_t size", "PhysicalMemoryHandle h_memory"],
    'create = "cuMemMap(h_range, size, 0, h_memory, 0)", raw = "h_range", '
    'release = "cuMemUnmap(raw, size)"',
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            pointer('create = "cuMemAlloc(out, size)", release = "cuMemFreeHost(pointer(raw))"'),
            "by cuMemFree,",
        ),
        (
            pointer(
                'create = "cuMemAllocHost(pointer(out), size)", release = "cuMemFree(raw)"',
            ),
            "by cuMemFreeHost,",
        ),
        (
            pointer(
                'create = "cuMemAddressReserve(out, size, other, 0, 0)", '
                'release = "cuMemAddressFree(raw, other)"',
                "size_t other",
            ),
            "which is 'size' and not 'other'",
        ),
        (
            factory(
                "MemoryPoolHandle",
                ["CUdevice device"],
                'create = "cuDeviceGetDefaultMemPool(out, device)", '
                'release = "cuMemPoolDestroy(raw)"',
            ),
            "lends",
        ),
        (MAPPING, "wait"),
        (
            factory(
                "MemoryPoolHandle",
                [],
                'create = "cuDeviceGetMemPool(out, 0)", release = "cuDevicePrimaryCtxRelease(0)"',
            ),
            "makes none",
        ),
        (
            pointer(
                'create = "cuMemAddressReserve(out, alignment, size, 0, 0)"', "size_t alignment"
            ),
            "looks swapped",
        ),
        (factory("DevicePtrHandle", [], 'create = "cuMemAlloc(out, 0)"'), "always fails with 0"),
        (pointer('create = "cuMemAlloc(out, size)"', "int forgotten"), "nothing uses 'forgotten'"),
        ('\ndriver "cuMemFree" { breaks_capture = false }', "reason"),
        (
            pointer('create = "cuMemAlloc(out, size)"')
            .replace("size)", "BUFSIZ)")
            .replace(" size", " BUFSIZ"),
            "macro",
        ),
        (
            factory(
                "DevicePtrHandle",
                ["size_t shared"],
                'create = "cuMemAddressReserve(out, shared, 0, 0, 0)"',
            ),
            "'shared' is reserved",
        ),
        ('\nhandle "EventHandleBox" { doc = "B.", raw = "int" }', "the code for EventHandle"),
        (
            pointer(
                'create = { "cuCtxSetCurrent(h_other)", "cuMemAlloc(out, size)" }',
                "ContextHandle h_other",
            ),
            "cuCtxSetCurrent changes the current context",
        ),
        (
            recycling("EventHandle", "cuEventCreate(out, 0)").replace("h_context", "spare"),
            "'spare' is reserved",
        ),
        (
            factory(
                "StreamHandle",
                ["ContextHandle is_green"],
                'context = "is_green", create = { "cuStreamCreate(out, 0)", '
                'if_green = "cuGreenCtxStreamCreate(out, is_green.green_ctx, 1, 0)" }',
            ),
            "'is_green' is reserved",
        ),
        ('\nhandle "Owner" { doc = "O.", raw = "int" }', "every layer has it"),
        (recycling("StreamHandle", "cuStreamCreate(out, 0)"), "safe to reuse, such as"),
        (
            recycling("EventHandle", "cuEventCreate(out, CU_EVENT_INTERPROCESS)"),
            "CU_EVENT_INTERPROCESS is not known to be safe",
        ),
        (
            recycling("EventHandle", "cuEventCreate(out, flags)", "unsigned int flags"),
            "the one parameter must be the 'context'",
        ),
    ],
)
def test_contradiction_is_refused_at_its_line(project, text, words):
    project.write("spec/zz.lua", text)
    errors = project("generate", status=2).stderr
    assert errors.startswith("spec/zz.lua:2: error: ") and words in errors
    assert not project.out.exists()


def test_name_parameters_and_making_call_are_enough(project):
    project.write("spec/zz.lua", pointer('create = "cuMemHostAlloc(pointer(out), size, 0)"'))
    project("generate")
    source = (project.out / "src/zz.c").read_text()
    for derived in ("cuh_driver.MemFreeHost(", ".breaks_capture = true", "ContextHandle_find("):
        assert derived in source


@pytest.mark.parametrize(
    ("family", "kept"),
    [("deviceptr", 'stream = "h_stream"'), ("deviceptr", '"owner"'), ("opaque", '"obj"')],
)
def test_stream_and_owner_cannot_be_forgotten(project, family, kept):
    project.edit(family, f"  keeps = {{ {kept} }},\n", "")
    assert project("diff", ROOT / "spec", "spec").stdout == "no change\n"


@pytest.mark.parametrize(
    ("family", "kept"),
    [
        ("array", '"h_mip", context = "h_mip.context"'),
        ("external", 'context = "h_external.context"'),
    ],
)
def test_parents_context_cannot_be_forgotten(project, family, kept):
    project.edit(family, f"  keeps = {{ {kept} }},\n", "")
    project("generate")
    source = f"src/{family}.c"
    assert (project.out / source).read_text() == (ROOT / "out" / source).read_text()


def test_context_that_a_handle_shows_must_be_the_one_it_was_made_in(project):
    project.edit("event", '  context = "stream_context",\n', "")
    assert 'add context = "stream_context"' in project("generate", status=2).stderr


def test_fact_can_be_overruled_with_a_reason(project):
    project.write("spec/zz.lua", 'driver "cuMemFree" { breaks_capture = false, reason = "Seen." }')
    project("generate")
    assert (project.out / "src/device_memory.c").read_text().count("breaks_capture") == 0


def test_release_without_a_wait_is_only_a_warning_in_format_1(project):
    sources = [*(RELEASED / "spec").iterdir(), *(RELEASED / "extension").iterdir()]
    for path in project.spec.iterdir():
        path.unlink()
    for path in sources:
        project.write(f"spec/{path.name}", path.read_text())
    assert re.fullmatch(
        r"spec/virtual_memory.lua:\d+: warning: map_memory: .*wait.*\n", project("generate").stderr
    )


WIDGET = """handle "WidgetHandle" { doc = "W.", raw = "CUlinkState" }
factory "make" { doc = "M.", returns = "WidgetHandle",
  create = "cuWidgetCreate(out)", release = "cuWidgetDestroy(raw)" }
"""


def test_newer_function_is_unchecked_until_the_spec_states_its_facts(project):
    lock = project.spec / "toolkit.lock.lua"
    row = re.search(r'  "cuLinkDestroy .*\n', lock.read_text())[0]
    destroy = row.replace("cuLinkDestroy", "cuWidgetDestroy")
    create = destroy.replace("Destroy", "Create").replace("CUlinkState", "CUlinkState *")
    project.edit("toolkit.lock", row, row + create + destroy)
    project.write("spec/zz.lua", WIDGET)
    assert "unchecked" in project("generate").stderr
    project.write(
        "spec/facts.lua",
        'driver "cuWidgetCreate" { makes = "widget", arguments = "out" }\n'
        'driver "cuWidgetDestroy" { ends = "widget", arguments = "it", breaks_capture = true }',
    )
    assert project("generate").stderr == ""
    assert ".breaks_capture = true" in (project.out / "src/zz.c").read_text()


@pytest.mark.parametrize("name", ["module2.LUA", "module2.lua.txt", "more/module2.lua"])
def test_skipped_file_gets_a_warning(project, name):
    project.write(f"spec/{name}", "")
    assert project("generate").stderr.startswith(
        f"spec/{name.split('/')[0]}: warning: this is skip"
    )


def test_conflict_in_the_lock_gets_the_fix(project):
    project.edit(
        "toolkit.lock", "\ndriver_codes", "\n<<<<<<< ours\n=======\n>>>>>>> b\ndriver_codes"
    )
    errors = project("generate", status=2).stderr
    assert errors.startswith("spec/toolkit.lock.lua:6: error: ") and "handlegen update" in errors


@pytest.mark.parametrize(
    ("params", "keys", "kept"),
    [(["ContextHandle h"], 'context = "h",', "h"), ([], "", "current_context")],
)
def test_factory_that_only_a_step_makes_keeps_its_context(project, params, keys, kept):
    steps = """
    step "cuh_open" { doc = "O.", returns = "CUresult", params = { "out CUdeviceptr *made" },
      calls = { "cuMemAlloc" } }
    step "cuh_close" { doc = "C.", params = { "CUdeviceptr made" } }"""
    keys += 'create = "cuh_open(out)", release = "cuh_close(raw)"'
    project.write("spec/zz.lua", steps + factory("DevicePtrHandle", params, keys))
    assert re.search(rf"keeps alive: +{kept}", project("explain", "make").stdout)
