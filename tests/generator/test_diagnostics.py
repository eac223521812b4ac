"""Each mistake in a spec gives one line with its place, exit 2, and no output."""

import re

import pytest

from project import line_of, snapshot

PAIR = """factory "make" {
  doc = "Makes.",
  returns = "EventHandle",
  params = { "ContextHandle h_ctx", "unsigned int flags" },
  context = "h_ctx",
  create = "cuEventCreate(out, flags)",
  release = "cuEventDestroy(raw)",
  keeps = { context = "h_ctx" },
}
"""
RELEASE = 'release = "cuEventDestroy(raw)",'
KEEPS = 'keeps = { context = "h_ctx" },'

# What is replaced in PAIR, by what, and the line and words expected.
EDITS = [
    ("keeps =", "keep =", 8, "make: unknown key 'keep' (did you mean 'keeps'?)"),
    ("factory", "factroy", 1, "unknown word 'factroy' (did you mean 'factory'?)"),
    (
        '"EventHandle"',
        '"EventHandel"',
        3,
        "unknown type 'EventHandel' (did you mean 'EventHandle'?)",
    ),
    ("unsigned int flags", "CUstrem flags", 4, "unknown type 'CUstrem' (did you mean 'CUstream'?)"),
    ("cuEventCreate", "cuEventCreat", 6, "function 'cuEventCreat' (did you mean 'cuEventCreate'?)"),
    ('"make"', '"create_event_handle"', 1, "already declared at spec/event.lua:"),
    ("(out, flags)", "(out)", 6, "cuEventCreate takes 2 arguments, not 1"),
    ("unsigned int flags", "size_t flags", 6, "argument 2 of cuEventCreate must be unsigned int"),
    ("(out, flags)", "(out, NULL)", 6, "must be unsigned int, and 'NULL'"),
    ("(out, flags)", "(out, flag)", 6, "unknown name 'flag' (did you mean 'flags'?)"),
    ("(out, flags)", "(out, *flags)", 6, "'flags' is not a pointer"),
    ("(out, flags)", "(out, flags.x.y)", 6, "cannot read the argument"),
    ("(out, flags)", "(out, h_ctx.nothing)", 6, "ContextHandle has no field 'nothing'"),
    ("(out, flags)", "(NULL, flags)", 6, "must come from either 'out'"),
    ("cuEventCreate(out, flags)", "cuEventCreate", 6, "is not a call"),
    ("cuEventDestroy", "cuStreamDestroy", 7, "must be CUstream, and 'raw' is CUevent"),
    ("cuEventDestroy(raw)", "cuh_buffer_fre(raw)", 7, "unknown step 'cuh_buffer_fre' (did you"),
    ('"make"', '"make_ref"', 1, "promises a direct result"),
    ('"EventHandle"', '"int"', 3, "a factory returns a handle type"),
    ('"EventHandle"', '"GraphHandle"', 3, "only a 'body' can make one"),
    (RELEASE, RELEASE + ' no_release = "No.",', 7, "'release' cannot go with 'no_release'"),
    (KEEPS, "tests = { sample = 1 },", 8, "unknown key 'sample' in 'tests'"),
    ('doc = "Makes.",', "", 1, "'doc' is missing"),
    ('"Makes."', '"Two\\nlines"', 2, "'doc' must be one line of UTF-8 text"),
    ('"Makes."', '"\\xff"', 2, "'doc' must be one line of UTF-8 text"),
    ('"Makes."', '"\\u{202e}"', 2, "'doc' must be one line of UTF-8 text"),
    ('"Makes."', "function() end", 2, "'doc' must be one line"),
    (KEEPS, '"stray",', 1, "a value has no key"),
    ('context = "h_ctx",\n', 'context = "flags",\n', 5, "'flags' is unsigned int, not a context"),
    ('{ context = "h_ctx" }', '{ "flags" }', 8, "'flags' cannot be kept"),
    (
        '{ context = "h_ctx" }',
        '{ contxt = "h_ctx" }',
        8,
        "no field 'contxt' (did you mean 'context'?)",
    ),
    ('{ context = "h_ctx" }', '{ device_id = "h_ctx" }', 8, "cannot keep 'h_ctx'"),
    ('{ context = "h_ctx" }', '{ "h_ctx", "h_ctx" }', 8, "'h_ctx' is kept twice"),
    (KEEPS, 'stores = { context = "h_ctx" },', 8, "it belongs in 'keeps'"),
    (KEEPS, 'stores = { device_id = "flags" },', 8, "cannot store 'flags'"),
    (KEEPS, 'release_context = "flags",', 8, "neither a context nor a deallocation stream"),
    (KEEPS, 'borrows_without = "flags",', 8, "needs a host object"),
    (KEEPS, 'reuses = "context",', 8, "a registered handle that has no release"),
    (KEEPS, 'optional = { "flag" },', 8, "unknown name 'flag'"),
    (
        KEEPS,
        "tests = { samples = { flag = 1 } },",
        8,
        "which is no parameter (did you mean 'flags'?)",
    ),
    (
        KEEPS,
        'tests = { samples = { h_ctx = "get_legacy_stream" } },',
        8,
        "does not give a ContextHandle",
    ),
    (
        KEEPS,
        'tests = { samples = { flags = "fixture_none" } },',
        8,
        "fixtures/ defines 'fixture_none'",
    ),
    ('flags" }', 'flags", "int flags" }', 4, "two parameters are named 'flags'"),
    ('flags" }', 'flags", "int" }', 4, "not a type followed by a name"),
    ('flags" }', 'flags", "out int x" }', 4, "must be a pointer"),
    ('flags" }', 'flags", "StreamHandle *x" }', 4, "cannot have the type"),
    ('flags" }', 'flags", "PreparedAttachment x" }', 4, "cannot be an 'in'"),
    ('flags" }', 'flags", "int class" }', 4, "'class' is reserved in C++"),
    ('flags" }', 'flags", "int lambda" }', 4, "'lambda' is reserved in Cython"),
    ('flags" }', 'flags", "int box" }', 4, "reserved for the generated code"),
    ('"make"', '"while"', 1, "'while' is reserved in C"),
    ('"make"', '"release"', 1, "every layer has it"),
    ('"make"', '"registry_add"', 1, "the runtime already has cuh_registry_add"),
    ('"make"', '"box_retain"', 1, "the runtime already has cuh_box_retain"),
    ('"make"', '"a b"', 1, "must be followed by a C name"),
    ("  context =", "  context ==  =", 5, "unexpected symbol"),
]

SPECS = [
    ('handle "Table" { doc = "A.", raw = "int" }', 1, "the runtime already has cuh_Table"),
    (
        'handle "A" { doc = "A.", raw = "int", fields = { "B b" } }\nhandle "B" { doc = "B.", raw = "int", fields = { "A a" } }',
        2,
        "ownership cycle: A keeps B keeps A",
    ),
    (
        'wrap "w" { doc = "W.", returns = "StreamHandle", params = { "CUstream s", "DevicePtrHandle p" },\n raw = "s", no_release = "No.", keeps = { "p" } }',
        2,
        "ownership cycle",
    ),
    (
        'ref "r_ref" { doc = "R.", returns = "EventHandle", params = { "CUevent e" },\n create = "cuEventCreate(out, 0)" }',
        2,
        "'create' can fail, but this ref returns its result directly",
    ),
    (
        'ref "r_ref" { doc = "R.", returns = "EventHandle", params = { "CUstream s" } }',
        1,
        "a ref takes one CUevent",
    ),
    (
        'accessor "a" { doc = "A.", returns = "bool", params = { "EventHandle h" }, field = "device_id" }',
        1,
        "is int, not bool",
    ),
    ('procedure "p" { doc = "P.", body = "cuh_nothing" }', 1, "runtime/ defines 'cuh_nothing'"),
    ('handle "A" { doc = "A.", raw = "CUmemPoolProps" }', 1, "must be a pointer or an integer"),
    (
        'handle "A" { doc = "A.", raw = "int", fields = { "int x = y" } }',
        1,
        "must be a whole number",
    ),
    ('handle "A" { doc = "A.", raw = "int", skips_superseded = true }', 1, "needs 'registry'"),
    ('handle "A"', 1, "the declaration has no table"),
    ('runtime "grap"', 1, "no runtime/grap folder (did you mean 'graph'?)"),
    ('driver "cuEventCreate" { version = 1 }', 1, "no variant has version 1; the lock has 2000"),
    ("layer { format = 1 }", 1, "already declared at spec/layer.lua:1"),
    ('driver_codes { "1 X" }', 1, "belongs only in toolkit.lock.lua"),
    (
        'sticky "CUDA_ERROR_NOT_READY" { number = 600, keyword = "x" }',
        1,
        "marks it ordinary, and the spec has it sticky",
    ),
    (
        'ordinary "CUDA_ERROR_NOT_READY" { number = 601, reason = "x" }',
        1,
        "its number is 600 in the toolkit",
    ),
    (
        'ordinary "CUDA_ERROR_NOT_REDY" { number = 600, reason = "x" }',
        1,
        "(did you mean 'CUDA_ERROR_NOT_READY'?)",
    ),
    (
        'waiver "cudaErrorNothing" { marked = "sticky", reason = "x" }',
        1,
        "the toolkit has no such code",
    ),
    ("\nx = 1", 2, "write 'local x'"),
    ("\n\nlocal x = 1 + {}", 3, "attempt to perform arithmetic"),
]


def errors_of(project, text):
    project.write("spec/zz.lua", text)
    done = project("generate", status=2)
    assert done.stdout == "" and not project.out.exists()
    lines = done.stderr.splitlines()
    assert lines and all(re.match(r"spec/[\w.]+:\d+: error: ", line) for line in lines), lines
    return lines


def assert_error(lines, line, words):
    assert any(f"spec/zz.lua:{line}: " in text and words in text for text in lines), lines


def test_the_unedited_pair_is_valid(project):
    project.write("spec/zz.lua", PAIR)
    project("generate")
    assert "cuh_make(" in (project.out / "include/cuhandle.h").read_text()


@pytest.mark.parametrize(("old", "new", "line", "words"), EDITS)
def test_mistake_in_a_factory(project, old, new, line, words):
    assert old in PAIR
    lines = errors_of(project, PAIR.replace(old, new, 1))
    assert_error(lines, line, words)
    assert len(lines) == 1


@pytest.mark.parametrize(("text", "line", "words"), SPECS)
def test_mistake_elsewhere(project, text, line, words):
    assert_error(errors_of(project, text), line, words)


def test_all_problems_come_together_and_leave_the_output_alone(project):
    project("generate")
    before = snapshot(project.out)
    project.edit("stream", "cuStreamDestroy", "cuStreamDestory")
    project.edit("stream", '{ context = "h_ctx" }', '{ context = "h_cx" }')
    project.edit("event", "registry = true", "registy = true")
    project.edit("culink", 'wrap "', 'warp "')
    lines = project("generate", status=2).stderr.splitlines()
    assert [line.split(": error")[0] for line in lines] == [
        f"spec/{family}.lua:{line_of(project.spec / f'{family}.lua', words)}"
        for family, words in [
            ("culink", "warp"),
            ("event", "registy"),
            ("stream", "Destory"),
            ("stream", "h_cx"),
        ]
    ]
    assert snapshot(project.out) == before


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1 CUDA_ERROR_INVALID_VALUE", "0 CUDA_ERROR_INVALID_VALUE"),
        ("CUDA_ERROR_INVALID_PC sticky", "CUDA_ERROR_INVALID_PC gooey"),
        ("CUstream = struct", "CUstream = ; struct"),
        ("cuInit(unsigned int)", "cuInit(unsigned int); int main()"),
    ],
)
def test_damaged_row_of_the_lock(project, old, new):
    project.edit("toolkit.lock", old, new)
    line = line_of(project.spec / "toolkit.lock.lua", new)
    errors = project("generate", status=2).stderr
    assert errors.startswith(f"spec/toolkit.lock.lua:{line}: error: this row is damaged")


def test_dropping_a_sticky_code_is_refused(project):
    project.edit("errors", 'sticky "CUDA_ERROR_INVALID_PC"', '-- "CUDA_ERROR_INVALID_PC"')
    assert (
        "CUDA_ERROR_INVALID_PC: its comment marks it sticky" in project("generate", status=2).stderr
    )


@pytest.mark.parametrize(("family", "what"), [("layer", "spec"), ("toolkit.lock", "lock")])
def test_newer_format_is_refused_by_name_and_alone(project, family, what):
    path = project.spec / f"{family}.lua"
    path.write_text(re.sub(r"format = \d", "format = 4", path.read_text()))
    project.write("spec/zz.lua", 'future_word "x" {}')
    lines = project("generate", status=2).stderr.splitlines()
    assert len(lines) == 1 and f"the {what} has format version 4" in lines[0]


@pytest.mark.parametrize(
    ("missing", "words"),
    [("toolkit.lock", "'handlegen update' writes it"), ("layer", "no 'layer' declaration")],
)
def test_missing_file_is_named(project, missing, words):
    (project.spec / f"{missing}.lua").unlink()
    assert words in project("generate", status=2).stderr
