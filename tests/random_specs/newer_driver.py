"""Invents driver functions that the catalogue lacks, as a newer toolkit would bring them."""


def widget(inventor):
    """Gives the lock's new rows. Most of the time the spec states their facts."""
    sometimes, choice, stem = inventor.sometimes, inventor.random.choice, inventor.stem
    raw, make, lend, end = (
        f"CU{stem}",
        *(f"cu{stem.title()}{v}" for v in ("Create", "Get", "Destroy")),
    )
    if sometimes(0.8):
        inventor.declare(
            "driver",
            make,
            makes=stem,
            arguments="out, module, size",
            parents=sometimes(0.6) and ["module"],
            needs_context=sometimes(0.5),
            made_twice=sometimes(0.3) and choice(["new", "same", "one_owner"]),
            version=sometimes(0.3) and 12000,
        )
        inventor.declare("driver", lend, lends=stem, arguments="out, module, size")
        inventor.declare(
            "driver",
            end,
            ends=stem,
            arguments="it, size",
            needs_context=sometimes(0.3),
            breaks_capture=sometimes(0.5),
            running_work=choice(["waits", "ordered", "spares", "pulls"]),
        )
    params, is_lent = {"h_module": "ModuleHandle", "length": "size_t"}, sometimes(0.2)
    inventor.declare(
        "factory",
        f"{stem}_widget",
        returns=inventor.result_type(raw)[0],
        context=sometimes(0.6) and inventor.parameter(params, "ContextHandle", "h_context"),
        create=f"{lend if is_lent else make}(out, h_module, length)",
        release=not is_lent and sometimes(0.6) and f"{end}(raw, length)",
        **inventor.signature(params),
    )
    beginning = f"{raw} *, CUmodule, size_t"
    return raw, {make: beginning, lend: beginning, end: f"{raw}, size_t"}
