"""Writes the family of one seed, and the settings of one layer, into a project."""

import random

import hand_written
import newer_driver
import own_library
from from_catalogue import Inventor, lua

LAYERS = [
    "",
    'prefix = "acme", library = "acmehandles", package = "acme_handles",',
    'sticky_base_exception = true, without = { "docs" }, omit = { "external" },',
    'package = "acme._gpu", error_base = "acme.Error", warning_base = "acme.Warning", '
    'explain_error = "acme.explain",',
]
OVERRULED = [
    'driver "cuEventDestroy" { breaks_capture = true, reason = "Invented." }',
    'driver "cuMemFree" { needs_context = true, reason = "Invented." }',
    'accept "CU_STREAM_LEGACY" { now = "1", reason = "Invented." }',
    'stand_in "CU_STREAM_NON_BLOCKING" { before = 13020 }',
    'ordinary "CUDA_ERROR_INVALID_PTX" { number = 218, reason = "Invented." }',
]


def append(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(text + "\n")


def insert(path, after, text):
    path.write_text(path.read_text().replace(after, after + text, 1))


def invent_layer(folder, seed):
    chosen = random.Random(seed)
    insert(folder / "spec/layer.lua", "format = 3,", LAYERS[seed % len(LAYERS)])
    append(folder / "spec/errors.lua", "\n".join(chosen.sample(OVERRULED, 2)))
    append(folder / "mine/runtime/own/part.lua", 'part { doc = "Invented." }')
    append(folder / "spec/layer.lua", 'runtime "own"')


def add_to_toolkit(folder, raw, functions):
    lock, header = folder / "spec/toolkit.lock.lua", folder / "newer.h"
    insert(lock, "driver_types {\n", f'"{raw} = struct {raw}_st *",\n')
    append(header, f"typedef struct {raw}_st *{raw};")
    for name, params in functions.items():
        insert(lock, "driver_functions {\n", f'"{name} 12000 {name}({params}) selected",\n')
        append(header, f"typedef CUresult (*PFN_{name}_v12000)({params});")


def invent_family(folder, seed):
    """Gives the files that it wrote, of which the first is the spec's."""
    inventor = Inventor(seed)
    if seed % 7 == 6:
        entries = lua(own_library.gadget(inventor))
        append(folder / "spec/toolkit.lock.lua", f'api_entries "{inventor.stem}" {entries}')
    elif inventor.sometimes(0.3):
        inventor.random.choice(hand_written.INVENTIONS)(inventor)
    elif inventor.sometimes(0.12):
        add_to_toolkit(folder, *newer_driver.widget(inventor))
    elif inventor.sometimes(0.07):
        inventor.recycling_factory()
    else:
        inventor.factory()
    if inventor.sometimes(0.4):
        inventor.status()
    texts = {
        f"spec/r{seed}.lua": inventor.lines,
        f"mine/runtime/own/own{seed}.c": inventor.runtime
        and ['#include "layer.h"', *inventor.runtime],
        f"mine/runtime/own/fixtures/own{seed}.c": inventor.fixtures
        and ['#include "trial.h"', *inventor.fixtures],
    }
    written = [folder / name for name, lines in texts.items() if lines]
    for path in written:
        append(path, "\n".join(texts[str(path.relative_to(folder))]))
    return written
