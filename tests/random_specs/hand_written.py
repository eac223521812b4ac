"""Invents declarations that name a user's own C, and writes that C."""

BOX = """static const cuh_Kind {stem}_plain_kind = {{.head = {{cuh_box_release_counted}}}};

static CUresult {stem}_new_box(cuh_Box **out, uintptr_t raw)
{{
    *out = malloc(sizeof **out);
    if (*out == NULL) {{
        return CUDA_ERROR_OUT_OF_MEMORY;
    }}
    **out = cuh_box_start(&{stem}_plain_kind);
    (*out)->entry.key = raw;
    return CUDA_SUCCESS;
}}"""


def define(inventor, result, name, params, statements=""):
    unused = " ".join(f"(void){param.split()[-1].lstrip('*')};" for param in params)
    inventor.runtime.append(
        f"{result} {name}({', '.join(params) or 'void'})\n{{ {unused} {statements} }}"
    )


def steps(inventor):
    """A factory that runs the user's steps before, beside or after the driver's calls."""
    stem, sometimes = inventor.stem, inventor.sometimes
    can_fail, asks_driver = sometimes(0.5), sometimes(0.3)
    inventor.declare(
        "step",
        f"cuh_{stem}_note",
        params=["CUevent event", "int mark"],
        returns=(can_fail or asks_driver) and "CUresult",
        calls=asks_driver and ["cuDeviceGetCount"],
        samples=sometimes(0.3) and {"mark": 7},
        **{
            key: not asks_driver and sometimes(0.3)
            for key in ("bookkeeping", "survives_fork", "waits")
        },
    )
    result = "cuh_driver.DeviceGetCount(&mark)" if asks_driver else can_fail and "CUDA_SUCCESS"
    define(
        inventor,
        "CUresult" if result else "void",
        f"cuh_{stem}_note",
        ["CUevent event", "int mark"],
        f"return {result};" if result else "",
    )
    inventor.declare("step", f"cuh_{stem}_flags", params=["out unsigned int *flags"])
    define(inventor, "void", f"cuh_{stem}_flags", ["unsigned int *flags"], "*flags = 2;")

    params = {}
    note = f"cuh_{stem}_note(raw, {inventor.parameter(params, 'int', 'number')})"
    asks_first, notes_release = sometimes(0.5), sometimes(0.6)
    inventor.declare(
        "factory",
        f"{stem}_noted",
        returns=inventor.result_type("CUevent")[0],
        context=sometimes(0.5) and inventor.parameter(params, "ContextHandle", "h_context"),
        create=[f"cuh_{stem}_flags(&chosen)"] * asks_first
        + [f"cuEventCreate(out, {'chosen' if asks_first else 0})"]
        + [note] * (not notes_release or sometimes(0.3)),
        release=notes_release and [note, "cuEventDestroy(raw)"],
        **inventor.signature(params),
    )


def bodies(inventor):
    stem, sometimes = inventor.stem, inventor.sometimes
    body = {"name": f"cuh_{stem}_count_body"}
    key = inventor.random.choice(["calls", "may_call", "bookkeeping"])
    body[key] = key == "bookkeeping" or ["cuDeviceGetCount"]
    asking = "CUresult status = CUH_DRIVER_WITH(cuh_driver.DeviceGetCount); "
    asking += "return status == CUDA_SUCCESS ? cuh_driver.DeviceGetCount(count) : status;"
    statements = "*count = 1; return CUDA_SUCCESS;" if key == "bookkeeping" else asking
    inventor.declare("status", f"{stem}_count", params=["out int *count"], body=body)
    define(inventor, "CUresult", body["name"], ["int *count"], statements)

    reports = sometimes(0.4)
    tests = {"arrange": f"fixture_{stem}_clear", "effect": f"fixture_{stem}_is_set"}
    inventor.declare(
        "procedure",
        f"{stem}_set",
        params=["int number"],
        body=f"cuh_{stem}_set_body",
        tests=tests | ({"reports": True} if reports else {}),
    )
    inventor.runtime.append(f"int cuh_{stem}_number;")
    statements = f"cuh_{stem}_number = number;" + 'cuh_report_text("Set.");' * reports
    define(inventor, "void", f"cuh_{stem}_set_body", ["int number"], statements)
    inventor.fixtures += [
        f"extern int cuh_{stem}_number;",
        f"void {tests['arrange']}(void)\n{{ cuh_{stem}_number = -1; }}",
        f"bool {tests['effect']}(int number)\n{{ return cuh_{stem}_number == number; }}",
    ]


def handle_with_a_body(inventor):
    stem, sometimes = inventor.stem, inventor.sometimes
    name = f"{stem.title()}Ticket"
    inventor.declare(
        "handle",
        name,
        raw="void *",
        raw_can_die=sometimes(0.5),
        tests=sometimes(0.5) and {"sample": f"{stem}_take"},
    )
    body = {"name": f"cuh_{stem}_take_body"}
    if sometimes(0.4):
        body["cached"] = f"cuh_{stem}_cached"
        define(inventor, f"cuh_{name}", body["cached"], [], f"return (cuh_{name}){{0}};")
    inventor.declare("factory", f"{stem}_take", returns=name, body=body, no_release="Invented.")
    inventor.runtime.append(BOX.format(stem=stem))
    statements = f"CUresult status = {stem}_new_box(&out->box, 8); "
    statements += "out->raw = out->box ? (void *)8 : NULL; return status;"
    define(inventor, "CUresult", body["name"], [f"cuh_{name} *out"], statements)
    inventor.declare(
        "factory",
        f"{stem}_ticketed",
        returns=inventor.result_type("CUevent")[0],
        params=[f"{name} ticket"],
        create="cuEventCreate(out, 0)",
        keeps=["ticket"],
    )


OWNING_BODY = """static CUresult {stem}_end(cuh_Box *box)
{{
    return cuh_driver.MemRelease(box->entry.key);
}}

static const cuh_Kind {stem}_owning_kind = {{
    .head = {{cuh_box_release_counted}},
    .attempt = cuh_cleanup_attempt,
    .call = {stem}_end,
    .call_name = "cuMemRelease",
}};

CUresult cuh_{stem}_own_body(cuh_{name} *out, const CUmemAllocationProp *sample)
{{
    cuh_Box *box = malloc(sizeof *box);
    if (box == NULL) {{
        return CUDA_ERROR_OUT_OF_MEMORY;
    }}
    *box = cuh_box_start(&{stem}_owning_kind);
    CUmemGenericAllocationHandle raw = 0;
    CUresult status = cuh_driver.MemCreate(&raw, 2 << 20, sample, 0);
    if (status != CUDA_SUCCESS) {{
        return cuh_box_discard(box, status);
    }}
    box->entry.key = (uintptr_t)raw;
    *out = (cuh_{name}){{raw, box}};
    return CUDA_SUCCESS;
}}"""


def body_that_owns(inventor):
    stem, name = inventor.stem, f"{inventor.stem.title()}Mark"
    inventor.declare("handle", name, raw="CUmemGenericAllocationHandle")
    calls = {"calls": ["cuMemCreate"], "release_calls": ["cuMemRelease"]}
    body = {"name": f"cuh_{stem}_own_body", **calls}
    inventor.declare(
        "factory",
        f"{stem}_own",
        returns=name,
        params=["const CUmemAllocationProp *sample"],
        body=body,
    )
    inventor.runtime.append(OWNING_BODY.format(stem=stem, name=name))


def transaction(inventor):
    stem, name = inventor.stem, f"{inventor.stem.title()}Change"
    fixture = f"fixture_{stem}_change"
    inventor.declare("transaction", name, tests={"sample": fixture})
    inventor.runtime.append(BOX.format(stem=stem))
    for verb, direction, statements in (
        ("prepare", "out", f"return {stem}_new_box(&change->box, 0);"),
        ("commit", "inout", "cuh_release(change); return CUDA_SUCCESS;"),
    ):
        body = f"cuh_{stem}_{verb}_body"
        inventor.declare(
            "status", f"{stem}_{verb}", params=[f"{direction} {name} *change"], body=body
        )
        define(inventor, "CUresult", body, [f"cuh_{name} *change"], statements)
    inventor.fixtures.append(
        f"cuh_{name} {fixture}(void)\n{{ cuh_{name} change; "
        f"assert_int_equal(cuh_{stem}_prepare(&change), 0); return change; }}"
    )


def callback(inventor):
    stem, name = inventor.stem, f"{inventor.stem.title()}Listener"
    choices = ["int number", "HostObject data", "StreamHandle stream", "CUdeviceptr ptr"]
    params = [param for param in choices if inventor.sometimes(0.5)]
    in_c = [p.replace("HostObject ", "void *").replace("StreamH", "cuh_StreamH") for p in params]
    inventor.declare("callback", name, params=params)
    inventor.declare("step", f"cuh_{stem}_tell", params=[f"{name} listener"])
    define(inventor, "void", f"cuh_{stem}_tell", [f"cuh_{name} listener"])
    define(inventor, "void", f"cuh_{stem}_listen", in_c)
    inventor.fixtures += [
        f"extern void cuh_{stem}_listen({', '.join(in_c) or 'void'});",
        f"cuh_{name} fixture_{stem}_listener(void)\n{{ return cuh_{stem}_listen; }}",
    ]
    inventor.declare(
        "factory",
        f"{stem}_heard",
        returns=inventor.result_type("CUevent")[0],
        params=[f"{name} listener"],
        optional=["listener"] * inventor.sometimes(0.5),
        create="cuEventCreate(out, 0)",
        release=[f"cuh_{stem}_tell(listener)", "cuEventDestroy(raw)"],
        tests={"samples": {"listener": f"fixture_{stem}_listener"}},
    )


def library(inventor):
    stem, sometimes = inventor.stem, inventor.sometimes
    takes = inventor.random.choice(["value", "address"])
    inventor.declare(
        "library",
        f"{stem}Destroy",
        files=[f"lib{stem}.so.1"] + [f"lib{stem}.so.2"] * sometimes(0.3),
        windows_files=sometimes(0.3) and [f"{stem}64.dll"],
        takes=takes,
        aliases=sometimes(0.3) and [f"{stem}Destroy_v2"],
        cython_module=sometimes(0.3) and f"{stem}.bindings",
    )
    release = f"{stem}Destroy({'&' * ((takes == 'address') != sometimes(0.05))}raw)"
    params = {"given": "void *"}
    if sometimes(0.4):
        release = {1: release, "through": inventor.parameter(params, "void *", "ender")}
    inventor.declare(
        "wrap",
        f"{stem}_adopt",
        returns=inventor.result_type("void *")[0],
        raw="given",
        keeps=sometimes(0.3) and [inventor.parameter(params, "HostObject", "owner")],
        release=release,
        **inventor.signature(params),
    )


INVENTIONS = [steps, bodies, handle_with_a_body, body_that_owns, transaction, callback, library]
