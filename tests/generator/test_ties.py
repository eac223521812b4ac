"""The parts of a layer find each other by what they declare, not by alphabet or by name."""

import re

import pytest

from project import ROOT, replace, run, snapshot


def rename_everywhere(project, names):
    for path in project.spec.glob("*.lua"):
        text = re.sub(r"\w+", lambda word: names.get(word[0], word[0]), path.read_text())
        path.write_text(text)


def test_another_type_of_the_same_raw_value_changes_nothing_else(project):
    project.write(
        "spec/aa.lua",
        'handle "AuxStream" { doc = "A.", raw = "CUstream" }\nhandle "Count" { doc = "C.", raw = "int" }',
    )
    project("generate")
    ours, theirs = snapshot(project.out / "src"), snapshot(ROOT / "out/src")
    assert [name for name in theirs if ours[name] != theirs[name]] == ["runtime/types.h"]
    header = (project.out / "include/cuhandle.h").read_text()
    assert "int cuh_Count_as_cu(" in header and "cuh_FileDescriptorHandle_as_cu(" not in header


@pytest.mark.plain_only
def test_every_type_and_function_can_be_renamed_and_deferred_cleanup_omitted(project):
    text = "".join(path.read_text() for path in project.spec.glob("*.lua"))
    types = re.findall(r'^(?:handle|transaction|callback) "(\w+)"', text, re.M)
    functions = re.findall(r'^(?:factory|wrap|status|procedure|accessor) "(\w+)"', text, re.M)
    rename_everywhere(
        project, {name: f"My{name}" for name in types} | {name: f"my_{name}" for name in functions}
    )
    project.set_layer('omit = { "deferred_cleanup" },')
    project("generate")
    project.ninja("test")


@pytest.mark.parametrize(
    ("family", "old", "new", "words"),
    [
        ("stream", '  role = "stream",\n', "", 'needs a handle with role = "stream"'),
        ("stream", 'role = "stream"', 'role = "steam"', "(did you mean 'stream'?)"),
        (
            "event",
            "registry = true,",
            'registry = true, role = "stream",',
            "is for a handle of CUstream",
        ),
        ("context", "  registry = true,\n", "", "needs ContextHandle to have registry = true"),
        ("graph", '{ "GraphHandle graph" }', "{}", "to have the field 'GraphHandle graph'"),
        (
            "deviceptr",
            '"CUdeviceptr ptr", "size_t size", "StreamHandle',
            '"StreamHandle',
            "to take (",
        ),
        (
            "graph",
            '"GraphNodeHandle h" },\n  body',
            '"GraphHandle h" },\n  body',
            "is void (GraphNodeHandle), and this function is void (GraphHandle)",
        ),
        (
            "graph",
            '  body = "cuh_exec_instantiate",',
            '  body = "cuh_exec_instantiate", keeps = { "h_source" },',
            "cuh_exec_instantiate does not keep 'h_source'",
        ),
        (
            "graph",
            '  body = "cuh_exec_update",',
            '  body = "cuh_exec_update", optional = { "h_exec" },',
            "cannot do without 'h_exec'",
        ),
    ],
)
def test_broken_tie_is_refused(project, family, old, new, words):
    project.edit(family, old, new)
    assert words in project("generate", status=2).stderr


def test_what_a_body_keeps_reaches_the_header_without_being_said(project):
    project.edit(
        "deviceptr",
        '  body = "cuh_deviceptr_import",\n',
        '  body = "cuh_deviceptr_import", keeps = {},\n',
    )
    replace(project.spec / "graph.lua", '  keeps = { graph = "h_graph" },\n', "")
    project("generate")
    assert snapshot(project.out / "include") == snapshot(ROOT / "out/include")


def test_new_names_change_only_our_text(project):
    project.set_layer('prefix = "acme", library = "acmehandles",')
    project.edit("stream", "Creates a stream", "Unlike cuh_create in cuhandle, creates a stream")
    project.edit("nvvm", "libnvvm.so.4", "libcuhandle_cuh_x.so.4")
    project("generate")
    assert "Unlike cuh_create in cuhandle," in (project.out / "include/acmehandles.h").read_text()
    assert '"libcuhandle_cuh_x.so.4"' in (project.out / "src/runtime/api_table.c").read_text()
    for name, contents in snapshot(project.out).items():
        lines = [
            line
            for line in contents.decode().splitlines()[1:]  # the banner names the template
            if re.search(r"\bcuh_|CUH_|cuhandle", line)
        ]
        if name not in ("docs/vocabulary.md", "docs/catalogue.md", "docs/spec.meta.lua"):
            assert all("Unlike" in line or "cuh_x" in line for line in lines), (name, lines)
    assert "acme_create_stream_handle(" in project("explain", "create_stream_handle").stdout


def test_requires_run_one_way(project):
    run(ROOT / "tools/check-requires", cwd=ROOT)
    for module, required in [
        ("model/a", "targets.c.layer"),
        ("targets/docs/a", "targets.tests.fake"),
    ]:
        path = project.write(f"lua/{module}.lua", f'require("{required}")')
        assert (
            required in run(ROOT / "tools/check-requires", project.folder / "lua", status=1).stdout
        )
        path.unlink()
