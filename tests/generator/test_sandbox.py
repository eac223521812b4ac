"""A stranger's spec can do nothing but declare, and cannot cost much."""

import json
import resource

import pytest

from project import ROOT, cuda_include, run, snapshot


@pytest.mark.parametrize(
    "code",
    [
        "io.open('made', 'w')",
        "os.execute('touch made')",
        "require 'host'",
        "load('return 1')()",
        "dofile '/etc/passwd'",
        "pcall(error)",
        "debug.getregistry()",
        "setmetatable({}, {})",
        "_G.x = 1",
        "local x = ('a'):rep(9)",
        "local x = ('a'):find('a')",
        "local x = _ENV[1].y",
    ],
)
def test_no_library_is_within_reach(project, code):
    project.write("spec/zz.lua", code)
    assert project("generate", status=2).stderr.startswith("spec/zz.lua:1: error: ")
    assert not (project.folder / "made").exists()


def test_one_file_cannot_change_the_words_of_the_next(project):
    project.write("spec/aa.lua", "_ENV.factory = nil")
    project("generate")
    assert snapshot(project.out) == snapshot(ROOT / "out")


DOUBLING = "local s = 'x'\nfor i = 1, %d do s = s .. s end\n"
HOSTILE = {
    "instruction limit": "\nwhile true do end",
    "memory limit": DOUBLING % 99,
    "memory limit of 64": "local t = {}\nfor i = 1, 1e9 do t[i] = { i, i } end",
    "size limit": "--" + "x" * (1 << 20),
    "nesting limit of 200": "local t = " + "{" * 300 + "}" * 300,
    "nesting limit of 10": "local t = {}\nt[1] = t handle 'A' (t)",
    "limit of 100,000 values": "local t = {}\nfor i = 1, 8 do t = { t, t, t, t, t, t, t, t } end handle 'A' (t)",
    "limit of 1000 bytes": DOUBLING % 12 + "handle 'A' { doc = s }",
    "limit of 10,000 declarations": "for i = 1, 11000 do runtime('r' .. i) end",
    "recurses without end": "local function f() return 1 + f() end\nf()",
    "bytecode": "\x1bLuaT\x00",
}


def limit_memory():
    resource.setrlimit(resource.RLIMIT_AS, (512 << 20, 512 << 20))


@pytest.mark.parametrize("words", HOSTILE)
def test_limit_is_named(project, words):
    project.write("spec/zz.lua", HOSTILE[words])
    errors = project("generate", status=2).stderr
    assert errors.startswith("spec/zz.lua:")
    assert words in errors or (words == "recurses without end" and "memory limit" in errors)


@pytest.mark.plain_only
@pytest.mark.parametrize("words", HOSTILE)
def test_limit_holds_within_512_mib(project, words):
    for number in range(3):
        project.write(f"spec/zz{number}.lua", HOSTILE[words])
    assert "error: " in project("generate", status=2, preexec_fn=limit_memory).stderr


@pytest.mark.plain_only
def test_clock_stops_what_no_count_can_see(project):
    project.write("spec/zz.lua", DOUBLING % 23 + "local t = s .. 'y' while s < t do end")
    timer = project.folder / "timer.so"
    run("cc", "-shared", "-fPIC", ROOT / "tests/generator/short_timer.c", "-o", timer)
    errors = project("generate", status=2, env={"LD_PRELOAD": timer}).stderr
    assert "time limit of 120 seconds" in errors


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("for i = 1, 9e6 do end", "instruction limit of 50 million in all"),
        ("local t = {} for i = 1, 45000 do t[i] = i end layer(t)", "a million values in all"),
    ],
)
def test_work_is_counted_over_all_files(project, text, words):
    for number in range(12):
        project.write(f"spec/zz{number}.lua", text)
    assert words in project("generate", status=2).stderr


@pytest.mark.plain_only
@pytest.mark.long
def test_spec_just_within_the_limit_on_declarations_is_accepted(project):
    project.add_9700_factories("""{
      doc = "Makes.", returns = "EventHandle", params = { "ContextHandle h_ctx" },
      context = "h_ctx", create = "cuEventCreate(out, 0)", release = "cuEventDestroy(raw)",
      keeps = { context = "h_ctx" },
    }""")
    project("generate")
    assert "cuh_make_96_100(" in (project.out / "include/cuhandle.h").read_text()


@pytest.mark.plain_only
def test_output_that_outgrows_the_memory_limit_is_refused_within_512_mib(project):
    loops = "% for function in functions\n" * 3
    project.write("mine/docs/ownership.md.in", loops + "x" * 1000 + "\n% end" * 3)
    done = project("generate", "--templates", "mine", status=2, preexec_fn=limit_memory)
    assert "memory limit of 320 MiB" in done.stderr and not project.out.exists()


def test_endless_loop_is_blamed_on_its_line(project):
    project.write("spec/zz.lua", HOSTILE["instruction limit"])
    assert project("generate", status=2).stderr.startswith("spec/zz.lua:2: ")


def test_too_many_files(project):
    for number in range(500):
        project.write(f"spec/f{number}.lua", "")
    assert "limit of 500 files" in project("generate", status=2).stderr


def test_link_cannot_pull_a_file_into_a_message(project):
    (project.spec / "zz.lua").symlink_to(project.write("secret", "top secret"))
    errors = project("generate", status=2).stderr
    assert "regular file" in errors and "secret" not in errors


def test_terminal_escapes_in_a_message_are_spelled_out(project):
    project.write("spec/zz.lua", 'handle "A" { ["\\27[2J\\n"] = 1, doc = "A.", raw = "int" }')
    assert "unknown key '\\x1b[2J\\x0a'" in project("generate", status=2).stderr


SAVED = {
    "crlf": lambda text: text.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda text: b"\xef\xbb\xbf" + text,
    "no final newline": bytes.rstrip,
    "tabs": lambda text: text.replace(b"  ", b"\t"),
}


@pytest.mark.parametrize("form", SAVED)
def test_however_it_is_saved_the_output_is_the_same(project, form):
    for path in project.spec.iterdir():
        path.write_bytes(SAVED[form](path.read_bytes()))
    for litter in (
        "stream.lua~",
        "#stream.lua#",
        ".stream.lua.swp",
        "stream.lua.bak",
        "._stream.lua",
    ):
        project.write(f"spec/{litter}", "not Lua")
    (project.spec / ".#stream.lua").symlink_to("nobody@nowhere.1")
    project("generate")
    assert snapshot(project.out) == snapshot(ROOT / "out")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf16_is_named(project, encoding):
    project.write("spec/stream.lua", (project.spec / "stream.lua").read_text().encode(encoding))
    assert "spec/stream.lua:1: error: the file is in UTF-16" in project("generate", status=2).stderr


HOSTILE_TEXTS = [
    '*/ #error escaped /* "quoted" %s %n ??/ {{ name }} | <script> é ' + "pad\\ " * 30 + "\\",
    "distutils: libraries = escaped",
    "# [x](http://example.invalid) `code` @someone ??/",
]


@pytest.mark.plain_only
@pytest.mark.parametrize("text", HOSTILE_TEXTS)
def test_text_stays_text(project, text):
    literal = f"[==[{text}]==]"
    project.keep_only("context", "stream")
    old = project.commit()
    project.edit("stream", '"Creates a stream in a context."', literal)
    project.edit("stream", '"A token is not a resource."', literal)
    project.edit("stream", '"A stream, or one of the default-stream tokens."', literal)
    project.edit("errors", '"timed out"', literal)
    project.edit("errors", """"The driver's header gives""", literal + ' .. "')
    project("generate")

    flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-I", cuda_include()]
    project.write(
        "out/show.c",
        '#include "tests/sticky_expectations.c"\n#include <stdio.h>\nint main(void) { fputs(declared_codes[4].keyword, stdout); }',
    )
    run("cc", *flags, "show.c", "-o", "show", cwd=project.out)
    assert run(project.out / "show").stdout == text
    run("cc", *flags, "-fsyntax-only", "src/stream.c", cwd=project.out)
    for name in ("capi.pxd", "handles.pxd"):
        lines = (project.out / "python/cuhandle" / name).read_text().splitlines()
        assert {line.strip() for line in lines if text in line} <= {f"# {text}", f"# ({text})"}
        assert not any(line.strip().startswith("# distutils:") for line in lines)

    report = project("diff", old, "spec", "--format", "markdown").stdout
    for markdown in (report, (project.out / "docs/api.md").read_text()):
        for markup in ("<script>", "[x](", "://", "@someone", " `code`", "{ name }} |", "\n# ["):
            assert markup not in markdown
    changes = json.loads(project("diff", old, "spec", "--format", "json").stdout)["changes"]
    assert text in [change["new"] for change in changes]
