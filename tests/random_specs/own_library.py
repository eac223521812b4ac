"""Invents a library, with an API, a resource and factories for it."""


def gadget(inventor):
    """Gives the lock's entries for it."""
    sometimes, choice, stem = inventor.sometimes, inventor.random.choice, inventor.stem
    raw, status = f"{stem}_t", choice(["int", f"{stem}_status"])
    is_reused, by_address, end_is_void = sometimes(0.4), sometimes(0.3), sometimes(0.2)
    types = [f"struct {stem} *", "void *", *["int", "unsigned long"] * (not is_reused)]
    count, sample = ("", None) if is_reused else (", count", {"count": "3"})
    entries = [
        f"constant {stem}_FULL = 7",
        f"constant {stem}_OK = {choice([0, 1])}",
        f"function {stem}_attach({raw}, struct CUstream_st *) gives {status}",
        f"function {stem}_close({raw}{' *' * by_address}) gives {'void' if end_is_void else status}",
        f"function {stem}_name({status}) gives const char *",
        f"function {stem}_open({raw} *{count and ', int'}) gives {status}",
        f"function {stem}_reset({raw}) gives {status}",
        f"type {stem}_status = enum {stem}_status",
        f"type {raw} = {choice(types)}",
    ]
    inventor.declare(
        "api",
        stem,
        header=f"{stem}.h",
        include_folder=sometimes(0.5) and "include",
        files=[f"lib{stem}.so.1"],
        windows_files=sometimes(0.5) and [f"{stem}.dll"],
        status=status,
        success=f"{stem}_OK",
        statuses=sometimes(0.7) and {f"{stem}_FULL": "CUDA_ERROR_OUT_OF_MEMORY"},
        status_name=sometimes(0.5) and f"{stem}_name",
        aliases=sometimes(0.3) and {f"{stem}_close": f"{stem}_close_v2"},
    )
    facts = {
        "needs_context": sometimes(0.3),
        "wants_context": sometimes(0.3),
        "breaks_capture": choice([True, False, "always"] if is_reused else [True, False]),
        "running_work": choice(["waits", "spares"]),
    }
    ending = {fact: value for fact, value in facts.items() if sometimes(0.8)}
    close = f"{stem}_close({'&' * by_address}%s)"
    is_described = is_reused or sometimes(0.8)
    if is_described:
        inventor.declare(
            "resource",
            f"{stem} gadget",
            api=stem,
            type=raw,
            source=sometimes(0.5) and "Invented.",
            lives_in_context=sometimes(0.7),
            made_by=[{1: f"{stem}_open(out{count})"} | ({"samples": sample} if sample else {})],
            ended_by=[{1: close % "it"} | ending],
            reset_by=is_reused and [f"{stem}_reset(it)"],
            use=sometimes(0.3) and f"{stem}_reset(it)",
        )
    params = {"h_context": "ContextHandle"} if is_reused or sometimes(0.6) else {}
    params |= {"count": "int"} if count else {}
    create = [f"{stem}_open(out{count})"]
    if is_reused or sometimes(0.5):
        create += [f"{stem}_attach(raw, {inventor.parameter(params, 'StreamHandle', 'h_stream')})"]
    inventor.declare(
        "factory",
        f"{stem}_gadget",
        returns=inventor.result_type(raw)[0],
        context="h_context" in params and "h_context",
        create=create,
        release=(not is_described or (not is_reused and sometimes(0.3))) and close % "raw",
        recycles=is_reused,
        **inventor.signature(params),
    )
    return entries
