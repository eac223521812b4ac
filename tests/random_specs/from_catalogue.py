"""Invents declarations that need no hand-written C, out of the catalogue's calls."""

import random
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LOCK = (ROOT / "spec/toolkit.lock.lua").read_text()
PROTOTYPES = {
    name: types.split(", ") if types else []
    for name, types in re.findall(r'"(cu\w+) \d+ \w+\((.*)\) selected"', LOCK)
}

# The invented families stand on these shipped ones.
BASE = "virtual_memory,event,array,library,module,opaque,external,multicast"
HANDLES = {
    "CUcontext": "ContextHandle",
    "CUstream": "StreamHandle",
    "CUevent": "EventHandle",
    "CUdeviceptr": "DevicePtrHandle",
    "CUmemoryPool": "MemoryPoolHandle",
    "CUarray": "OpaqueArrayHandle",
    "CUmipmappedArray": "MipmappedArrayHandle",
    "CUlibrary": "LibraryHandle",
    "CUkernel": "KernelHandle",
    "CUmodule": "ModuleHandle",
    "CUfunction": "FunctionHandle",
    "CUgreenCtx": "GreenCtxHandle",
    "CUexternalMemory": "ExternalMemoryHandle",
    "CUmemGenericAllocationHandle": "PhysicalMemoryHandle",
}
AWKWARD_NAMES = [
    "shared",
    "scene",
    "mark",
    "is_green",
    "current_context",
    "context",
    "stream",
    "size",
    "h",
    "value",
    "name",
    "self",
    "len",
    "text",
    "make_raw",
    "sample_zeros",
    "subject",
    "i",
    "index",
    "type",
    "major",
    "read",
]
EVERYDAY_CALLS = [
    "cuEventRecord",
    "cuEventSynchronize",
    "cuStreamSynchronize",
    "cuStreamWaitEvent",
    "cuMemGetInfo",
    "cuStreamGetPriority",
    "cuStreamGetFlags",
    "cuDeviceGetCount",
    "cuCtxGetDevice",
    "cuCtxGetApiVersion",
    "cuDriverGetVersion",
    "cuEventElapsedTime",
    "cuMemPoolTrimTo",
    "cuStreamGetId",
    "cuMemsetD8",
    "cuMemcpyDtoD",
    "cuCtxSetCurrent",
    "cuCtxSynchronize",
    "cuArray3DGetDescriptor",
    "cuDeviceTotalMem",
    "cuStreamQuery",
]
UNDONE_CALLS = [
    ("cuMemAlloc(made, 64)", "cuMemFree(*made)"),
    ("cuEventCreate(made, 0)", "cuEventDestroy(*made)"),
]


def patterns(text):
    found = re.findall(r'"(cu[A-Z]\w+)\(([^"]*)\)"', text)
    return [(name, roles.split(", ")) for name, roles in found if name in PROTOTYPES]


def read_catalogue():
    """Gives each call that makes or lends something, with its raw type and its ending calls."""
    for path in sorted((ROOT / "catalogue/resources").glob("*.lua")):
        beginnings, _, endings = path.read_text().partition("ended_by")
        lending = patterns(beginnings.partition("lent_by")[2])
        raw = re.search(r'type = "(\w+)"', beginnings)[1]
        for name, roles in patterns(beginnings):
            fits = len(roles) == len(PROTOTYPES[name]) or roles[-1] == "..."
            if fits and ("out" in roles or "is_attachment" in beginnings):
                yield name, roles, raw, [] if (name, roles) in lending else patterns(endings)


BEGINNINGS = list(read_catalogue())
# Some keys go only with a few calls, which an even draw would seldom reach.
FAVOURED = {
    "cu": 8,
    "cuStreamCreate|cuEventCreate": 1,
    "cuMemMap|cuMemHostRegister|cuCtxEnable|cuMulticastBind": 1,
}
ENDINGS = [ending for *_, endings in BEGINNINGS for ending in endings]


def lua(value):
    if isinstance(value, dict):
        pairs = (f"{key} = {lua(inner)}" for key, inner in value.items() if key != 1)
        return "{ " + ", ".join([*([lua(value[1])] if 1 in value else []), *pairs]) + " }"
    if isinstance(value, list):
        return "{ " + ", ".join(map(lua, value)) + " }"
    return str(value).lower() if isinstance(value, int) else f'"{value}"'


class Inventor:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.stem = f"r{seed}"
        self.lines, self.runtime, self.fixtures = [], [], []

    def sometimes(self, chance):
        return self.random.random() < chance

    def declare(self, word, name, **keys):
        keys = {key: value for key, value in keys.items() if value}
        doc = {} if word in ("api", "driver", "library", "resource") else {"doc": "Invented."}
        self.lines.append(f'{word} "{name}" {lua(doc | keys)}')

    def parameter(self, params, c_type, name):
        """Adds one for an argument of this type, and gives the argument."""
        if self.sometimes(0.15):
            name = self.random.choice(AWKWARD_NAMES)
        while name in params or name in ("out", "object", "from", "..."):
            name = "the_" + name.strip(".")
        is_output = c_type.endswith("*") and not re.match("const |void |char ", c_type)
        if is_output and re.match(r"(unsigned |int|size_t|float|CUdevice )", c_type):
            c_type = "out " + c_type
        elif c_type in HANDLES and self.sometimes(0.9):
            c_type = HANDLES[c_type]
        params[name] = c_type
        return name

    def signature(self, params):
        optional = [
            name for name, c_type in params.items() if c_type.startswith("out ") and name != "made"
        ]
        return {
            "params": [f"{c_type} {name}" for name, c_type in params.items()],
            "optional": [name for name in optional if self.sometimes(0.3)],
        }

    def result_type(self, raw, is_attachment=False):
        if raw in HANDLES and self.sometimes(0.4):
            return HANDLES[raw], []
        name, has_registry = self.stem.title() + "Handle", self.sometimes(0.4)
        fields = [
            f
            for f in ("ContextHandle home", "OpaqueHandle parent", "int tag = -1")
            if self.sometimes(0.4)
        ] + ["DeallocationStream queue"] * self.sometimes(0.8 if is_attachment else 0.1)
        self.declare(
            "handle",
            name,
            raw=raw,
            fields=fields,
            registry=has_registry,
            skips_superseded=has_registry and self.sometimes(0.3),
            null_is_none=self.sometimes(0.2),
            python=raw in HANDLES and self.sometimes(0.1) and f"driver.{raw}",
        )
        for field in fields:
            returns, field_name = field.split()[:2]
            returns = returns.replace("DeallocationStream", "StreamHandle")
            accessor = f"{self.stem}_{field_name}"
            self.declare(
                "accessor", accessor, returns=returns, params=[f"{name} h"], field=field_name
            )
        if self.sometimes(0.4):
            self.declare("ref", f"{self.stem}_ref", returns=name, params=[f"{raw} given"])
        if self.sometimes(0.1):
            self.declare("constant", f"{self.stem}_none", returns=name, raw="0")
        return name, fields

    def release(self, endings, passed):
        """Usually nothing or the right call, and sometimes any call at all."""
        if self.sometimes(0.05):
            return {"no_release": "Invented."}
        endings = ENDINGS if self.sometimes(0.05) else endings
        if not endings or self.sometimes(0.5):
            return {}
        name, roles = self.random.choice(endings)
        arguments = [
            ("pointer(raw)" if c_type == "void *" else "raw")
            if role == "it"
            else passed.get(role, "0")
            for role, c_type in zip(roles, PROTOTYPES[name], strict=False)
        ]
        return {"release": f"{name}({', '.join(arguments)})"}

    def factory(self):
        kind = self.random.choices(list(FAVOURED), list(FAVOURED.values()))[0]
        call, roles, raw, endings = self.random.choice(
            [b for b in BEGINNINGS if re.match(kind, b[0])]
        )
        if "out" not in roles:
            raw = PROTOTYPES[call][roles.index("it")]
        returns, fields = self.result_type(raw, "out" not in roles)
        params, passed, arguments, keys = {}, {}, [], {}
        for position, c_type in enumerate(PROTOTYPES[call]):
            role = roles[min(position, len(roles) - 1)]
            if role == "out":
                arguments.append("pointer(out)" if c_type == "void **" else "out")
            elif (role == "..." and not c_type.startswith("CU")) or (
                role == "flags" and self.sometimes(0.5)
            ):
                arguments.append("NULL" if c_type.endswith("*") else "0")
            else:
                passed[role] = self.parameter(params, c_type, role)
                arguments.append(passed[role])
        if "out" not in roles:
            keys["raw"] = passed["it"]
        if "DeallocationStream queue" in fields or (
            returns != "ContextHandle" and self.sometimes(0.1)
        ):
            self.parameter(params, "StreamHandle", "h_queue")
        keeps = [
            name for name in params if params[name] in HANDLES.values() and self.sometimes(0.3)
        ]
        # A shipped type that kept another could close a cycle with the other families of a build.
        keeps = [] if returns in HANDLES.values() else keeps
        if self.sometimes(0.5):
            keys["context"] = self.parameter(params, "ContextHandle", "h_context")
            if "ContextHandle home" in fields and not keeps:
                keeps = {"home": keys["context"]}
            if self.sometimes(0.2):
                keys["release_context"] = keys["context"]
        if isinstance(keeps, list) and self.sometimes(0.2):
            keeps.append(
                self.parameter(params, self.random.choice(["HostObject", "OpaqueHandle"]), "owner")
            )
        if "OpaqueHandle parent" in fields and not keeps:
            keeps = {"parent": self.parameter(params, "OpaqueHandle", "parent")}
        if "DeallocationStream queue" in fields and not keeps:
            keeps = {
                "queue": next(
                    n for n in reversed(params) if "Stream" in params[n] or n == "h_queue"
                )
            }
        if "ContextHandle home" in fields and self.sometimes(0.05 if endings else 0.5):
            keys["reuses"] = "home"
        if "int tag = -1" in fields and self.sometimes(0.5):
            keys["stores"] = {"tag": self.parameter(params, "int", "tag")}
        for rare in ("borrowed", "unregistered", "empty_gives_empty"):
            keys[rare] = self.sometimes(0.04)
        creation = [f"{call}({', '.join(arguments)})"]
        if call.startswith("cuStreamCreate") and "context" in keys and self.sometimes(0.6):
            green = f"cuGreenCtxStreamCreate(out, {keys['context']}.green_ctx, 1, 0)"
            creation = [{1: creation[0], "if_green": green}]
        if self.sometimes(0.15):
            creation.insert(self.random.randrange(2), self.everyday_call(params))
        numbers = [name for name in params if params[name] in ("size_t", "int")]
        if numbers and self.sometimes(0.2):
            key = self.random.choice(["samples", "also_with"])
            keys["tests"] = {key: {self.random.choice(numbers): 1}}
        keys["origin"] = self.sometimes(0.1) and "another library"
        keys |= self.release(endings, passed) | self.signature(params)
        self.declare(
            "factory", f"{self.stem}_make", returns=returns, create=creation, keeps=keeps, **keys
        )
        if self.sometimes(0.25):
            self.wrap(returns, raw, endings)

    def recycling_factory(self):
        returns, fields = self.result_type("CUevent")
        flags = self.random.choice(["CU_EVENT_DISABLE_TIMING", "0", "CU_EVENT_BLOCKING_SYNC"])
        self.declare(
            "factory",
            f"{self.stem}_acquire",
            returns=returns,
            params=["ContextHandle h_context"],
            context="h_context",
            create=f"cuEventCreate(out, {flags})",
            keeps="ContextHandle home" in fields and {"home": "h_context"},
            unregistered=self.sometimes(0.2),
            recycles=True,
        )

    def wrap(self, returns, raw, endings):
        params = {"given": raw}
        owner = self.sometimes(0.5) and self.parameter(params, "HostObject", "owner")
        keys = self.release(endings, {}) or {"no_release": "Invented."}
        keys |= self.signature(params) | {"keeps": owner and [owner]}
        keys["reuses"] = self.sometimes(0.2) and self.random.choice(["home", "context"])
        if owner and self.sometimes(0.4):
            keys |= {"borrows_without": owner, "optional": [owner]}
        self.declare("wrap", f"{self.stem}_wrap", returns=returns, raw="given", **keys)

    def everyday_call(self, params):
        call = self.random.choice(EVERYDAY_CALLS)
        arguments = [self.parameter(params, c_type, "given") for c_type in PROTOTYPES[call]]
        return f"{call}({', '.join(arguments)})"

    def status(self):
        params = {}
        calls = [self.everyday_call(params) for _ in range(self.random.choice([1, 1, 2]))]
        if self.sometimes(0.3):
            making, undo = self.random.choice(UNDONE_CALLS)
            params["made"] = "out CUevent *" if "Event" in making else "out CUdeviceptr *"
            calls.insert(self.random.randrange(2), {1: making, "undo": undo})
        context = self.sometimes(0.4) and self.parameter(params, "ContextHandle", "h_context")
        self.declare(
            "status",
            f"{self.stem}_do",
            call=calls,
            context=context,
            irreversible=context and self.sometimes(0.3),
            **self.signature(params),
        )
