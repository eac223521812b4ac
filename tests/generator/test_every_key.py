"""Whichever key of a spec changes the output also changes what `diff` reports."""

import re
import shutil

import pytest

from project import HANDLEGEN, ROOT, run, snapshot

FUNCTION_WORDS = {"accessor", "constant", "factory", "procedure", "ref", "status", "wrap"}
RARE = ROOT / "tests/fixtures/rare_keys.lua"
SHIPPED = [*ROOT.glob("spec/*.lua"), *ROOT.glob("libraries/*.lua"), *ROOT.glob("catalogue/*/*.lua")]
# For these keys of that spec, dropping the value or changing it blindly would be refused.
EDITS = {
    ("callback", "params"): ('"int code"', '"long code"'),
    ("driver", "arguments"): ('"stream, out", made', '"queue, out", made'),
    ("function", "call"): ("cuCtxSetCurrent(h)", "cuCtxPushCurrent(h)"),
    ("function", "create"): ("cuModuleLoadData(", "cuModuleLoadFatBinary("),
    ("function", "field"): ('field = "tag"', 'field = "rank"'),
    ("function", "params"): ('"int first", "int second"', '"int second", "int first"'),
    ("function", "raw"): ('raw = "0"', 'raw = "1"'),
    ("function", "release"): ('release = "cuModuleUnload(raw)"', 'no_release = "No."'),
    ("function", "release_calls"): ('{ "cuStreamSynchronize" }', '{ "cuStreamQuery" }'),
    ("function", "returns"): ('returns = "Mine",\n  body', 'returns = "Other",\n  body'),
    ("function", "stores"): ('tag = "first", rank = "second"', 'tag = "second", rank = "first"'),
    ("handle", "raw"): ('raw = "CUevent"', 'raw = "CUstream"'),
    ("layer", "error_class"): ("error_base", "error_class"),
    ("layer", "layout"): ('layout = "lean",\n  with = { "python" },', ""),
    ("library", "takes"): ('takes = "value"', 'takes = "address"'),
    ("resource", "type"): ('type = "CUstream"', 'type = "CUevent"'),
    ("step", "params"): ('"int value" },\n  calls', '"const int value" },\n  calls'),
    ("step", "returns"): ('returns = "long"', 'returns = "int"'),
}
# No shipped API has these, so they are added to one.
CONVENTIONS = {
    "fails_if_negative": "true",
    "gives_on_failure": "true",
    "null_result": '"CUDA_ERROR_UNKNOWN"',
    "status_field": '"code"',
    "status_parameter": "true",
}
# The lock, the runtime or another key allows each of these only the value that it has.
FIXED = {
    ("api", "status"),
    ("api", "status_field"),
    ("api", "success"),
    ("callback", "role"),
    ("context_fatal", "number"),
    ("function", "ends"),
    ("function", "through"),
    ("handle", "raw_can_die"),
    ("layer", "format"),
    ("ordinary", "number"),
    ("resource", "api"),
    ("resource", "is_attachment"),
    ("sticky", "number"),
    ("transaction", "role"),
    ("waiver", "marked"),
}


def vocabulary():
    """Each key, under its word or else under "function"."""
    keys, word = set(), None
    page = (ROOT / "out/docs/vocabulary.md").read_text()
    for heading, key in re.findall(r"^## (.*)|^### `(\w+)`", page, re.M):
        word = "function" if heading.startswith("The keys") else heading or word
        keys |= {(word, key)} if key else set()
    return keys


def end_of_value(text, start):
    depth = 0
    for token in re.finditer(r'"[^"]*"|\'[^\']*\'|[{},]', text[start:]):
        if depth == 0 and token[0] in ",}":
            return start + token.start()
        depth += {"{": 1, "}": -1}.get(token[0], 0)
    raise AssertionError(text[start:])


def text_of(path):
    return re.sub(r"^(resource .*\n)", r'\1  reason = "Mine.",\n', path.read_text(), flags=re.M)


def mutants(text):
    """Gives each key of a file with texts in which it is gone, or has another value."""
    word = None
    for found in re.finditer(r'"[^"]*"|--.*|^local .*|^(\w+) |(\w+) = ', text, re.M):
        word = "function" if found[1] in FUNCTION_WORDS else found[1] or word
        if found[2]:
            end = end_of_value(text, found.end())
            value = text[found.end() : end].strip()
            others = {"true": ["false"], "false": ["true"]}.get(value, [])
            others += [value + " + 10"] * value.isdigit() + [value + ' .. "x"'] * (value[0] == '"')
            others += [re.sub(r'"', '"x', value, count=1)] * (value[0] == "{")
            yield (word, found[2]), text[: found.start()] + text[end:].removeprefix(",")
            for other in others:
                yield (word, found[2]), text[: found.end()] + other + text[end:]


def start(folder, path):
    """A small project that has the file. Gives the file's place in it."""
    is_family = path.parent.name in ("spec", "libraries") and path.stem not in ("errors", "layer")
    uses = {"nvjitlink", "nvrtc", "nvvm"} & {path.stem} or {"get_primary_context"}
    place = folder / "spec" / ("layer.lua" if path == RARE else path.name)
    if not folder.exists():
        run(HANDLEGEN, "init", folder, "--lean", "--only", path.stem if is_family else uses.pop())
        place.write_text(text_of(path))
        (folder / "spec/fd.lua").touch()
    return place.relative_to(folder)


def output_of(folder, templates):
    run(HANDLEGEN, "generate", "--templates", templates, cwd=folder, status=None)
    return {path: text for path, text in snapshot(folder / "out").items() if path[0] != "."}


@pytest.mark.plain_only
@pytest.mark.long
def test_every_key_that_changes_the_output_changes_the_report(project):
    names = ("cuh_idle", "cuh_mine", "cuh_my_body", "cuh_my_cache", "fixture_mine")
    project.write("mine/runtime/mine.c", "".join(f"void {name}(void)\n{{\n}}\n" for name in names))
    templates = project.folder / "mine"
    candidates, missed = {key: [] for key in vocabulary()}, []
    for key, edit in EDITS.items():
        assert edit[0] in text_of(RARE), key
        candidates[key].append((RARE, text_of(RARE).replace(*edit)))
    for key, value in CONVENTIONS.items():
        path = ROOT / "spec/nvvm.lua"
        text = text_of(path).replace("  status =", f"  {key} = {value},\n  status =", 1)
        candidates["api", key].append((path, text))
    for path in [RARE, *sorted(SHIPPED, key=lambda path: path.stat().st_size)]:
        for key, text in mutants(text_of(path)) if ".lock" not in path.name else []:
            candidates.get(key, []).append((path, text))

    def can_be_tried(key):
        for path, text in candidates[key][: 2 if key in FIXED else 6]:
            before = project.folder / f"{path.parent.name}-{path.stem}"
            after = project.folder / "after"
            place = start(before, path)
            shutil.rmtree(after, ignore_errors=True)
            shutil.copytree(before / "spec", after / "spec")
            (after / place).write_text(text)
            done = project("diff", before / "spec", after / "spec", status=None)
            if done.stdout == "no change\n":
                old, new = (output_of(folder, templates) for folder in (before, after))
                assert old
                missed.extend([key] * (new not in (old, {})))
            if done.returncode < 2:
                return True
        return False

    untried = {key for key in sorted(candidates) if not can_be_tried(key)}
    assert missed == [] and untried ^ FIXED == set()
