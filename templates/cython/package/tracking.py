"""The handles that are alive, for finding a leak."""

from collections import Counter
from dataclasses import dataclass, field

from . import handles


@dataclass(eq=False)
class LiveHandle:
    """A root has a reference that no listed handle holds. `pending` says why one lingers."""

    type: str
    function: str
    raw: int
    size: int | None
    is_root: bool
    stack: str | None
    keepers: list["LiveHandle"] = field(default_factory=list, repr=False)
    pending: str | None = None


def track_handles(stacks: bool = False) -> None:
    """Tracks each handle that is made from now on. CUHANDLE_TRACK does so from the start."""
    handles._track(stacks)


def live_handles() -> list[LiveHandle]:
    """The tracked handles that are alive, roots first. It raises if tracking is off."""
    rows = handles._live_rows()
    found = {address: LiveHandle(*facts) for address, facts, _, _ in rows}
    for address, _, keepers, pending in rows:
        found[address].pending = pending
        found[address].keepers = [found[keeper] for keeper in keepers]
    return list(found.values())


def live_handles_graph() -> str:
    """A Mermaid graph of the live handles. Repeats share a node, and an arrow means "keeps"."""
    nodes: dict[tuple[str, str, bool], list[LiveHandle]] = {}
    for handle in live_handles():
        nodes.setdefault((handle.type, handle.function, handle.is_root), []).append(handle)
    name_of = {handle: f"n{n}" for n, group in enumerate(nodes.values()) for handle in group}
    lines = ["flowchart TD"]
    for (type_name, function, is_root), group in nodes.items():
        label = f"{len(group)} x {type_name}" if group[1:] else f"{type_name} {group[0].raw:#x}"
        size = sum(handle.size or 0 for handle in group)
        label += f"<br>from {function}" + (f"<br>{size} bytes" if size else "")
        lines.append(f'    {name_of[group[0]]}["{label}"]' + (":::root" if is_root else ""))
    edges = Counter((name_of[keeper], name_of[kept]) for kept in name_of for keeper in kept.keepers)
    for (keeper, kept), count in edges.items():
        lines.append(f"    {keeper} -->{f'|{count}|' if count > 1 else ''} {kept}")
    return "\n".join([*lines, "    classDef root stroke-width:3px", ""])
