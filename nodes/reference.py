"""Writes the reference page of the built-in node types from their definitions.

python -m wirework.nodes.reference docs/node-reference.md
"""

import enum
import inspect
import itertools
import math
import sys
from pathlib import Path
from typing import Any

from ..runtime.maths import Color, Quat, Vec2, Vec3, shortest_float32
from ..runtime.ui.widget import Widget
from .catalog import built_in
from .node_types import NodeType
from .ports import Port
from .shaders import TextureFile

_INTRODUCTION = """\
# Node reference

This page is written from the types' definitions: `python -m wirework.nodes.reference FILE`.
An *inline* node is compiled into an expression, and folded if its inputs are known. A node with
*memory* keeps state for each instance of its graph. An *action* runs from a control wire.
A port with no default must be given a value. A *setting* can't be wired. An exit that *fails*
is a failure in a behaviour tree. A *widget* goes in a screen, and also has
[the ports of every widget](screens.md#widgets).
"""


def page() -> str:
    """The page, as Markdown."""
    parts = [_INTRODUCTION]
    types = sorted(built_in().types.values(), key=lambda each: each.name.lower())
    for topic, members in itertools.groupby(types, lambda each: each.name.partition(".")[0]):
        rows = "".join(map(_row, members))
        parts.append(f"## {topic}\n\n| Type | Does | Takes | Gives |\n|---|---|---|---|\n{rows}")
    return "\n".join(parts)


def _row(node_type: NodeType) -> str:
    declaration = node_type.declaration
    traits = {
        "inline": declaration.inline,
        "memory": node_type.has_state and not declaration.is_widget,
        "action": declaration.is_action and not declaration.is_widget,
        "widget": declaration.is_widget,
    }
    name = " ".join([f"`{node_type.name}`", *(f"*{each}*" for each in traits if traits[each])])
    sample = _sample(node_type)
    computes_exits = sample.exits != node_type.exits
    takes = [_port(each) for each in node_type.inputs.values() if not _is_common(node_type, each)]
    takes += [f"`{each}` →" for each in declaration.entries if declaration.is_widget]
    takes += ["computed ports"] * (bool(declaration.ports) and not computes_exits)
    exits = (f"→ `{each}`" + " (fails)" * (each in declaration.failures) for each in sample.exits)
    gives = [*map(_port, node_type.outputs.values()), *exits]
    if computes_exits:
        gives.append(f"→ others, as set by `{'`, `'.join(_settings(node_type))}`")
    cells = name, " ".join(node_type.doc.split()), "<br>".join(takes), "<br>".join(gives)
    return f"| {' | '.join(cell.replace('|', '&#124;') for cell in cells)} |\n"


def _is_common(node_type: NodeType, port: Port) -> bool:
    """Whether it is one that every widget has, and that this one leaves as it is."""
    fields = getattr(node_type.definition, "FIELDS", {}) if node_type.declaration.is_widget else {}
    return port.name in fields and fields[port.name] is Widget.FIELDS.get(port.name)


def _settings(node_type: NodeType) -> list[str]:
    compute = node_type.declaration.ports
    return list(inspect.signature(compute).parameters) if compute else []


def _sample(node_type: NodeType) -> NodeType:
    """An action with the exits that its default settings give it. A list with none is empty."""
    if not node_type.declaration.is_action:
        return node_type
    ports = (node_type.inputs[name] for name in _settings(node_type))
    return node_type.specialised({p.name: [] if p.required else p.default for p in ports})


def _port(port: Port) -> str:
    default = "" if port.required else f" = {_shown(port.default)}"
    notes = [port.unit, "setting" * port.setting]
    if bounds := port.range:
        is_open = bounds.high == math.inf
        notes.insert(
            0, f"{bounds.low:g} or more" if is_open else f"{bounds.low:g} to {bounds.high:g}"
        )
    note = f" ({', '.join(filter(None, notes))})" if any(notes) else ""
    return f"`{port.name}`: {port.type}{default}{note}" + (f". {port.doc}" if port.doc else "")


def _shown(value: Any) -> str:
    """A default, much as a graph file would spell it."""
    if isinstance(value, Quat):
        return _shown(Color(value.x, value.y, value.z, value.w))
    if isinstance(value, Vec2 | Vec3 | Color):
        return f"[{', '.join(f'{shortest_float32(each):g}' for each in value)}]"
    if isinstance(value, list):
        is_short = len(value) < 5 and not any(hasattr(each, "__dict__") for each in value)
        return f"[{', '.join(map(_shown, value)) if is_short else '…'}]"
    if isinstance(value, enum.Enum | str):
        return f'`"{value.name if isinstance(value, enum.Enum) else value}"`'
    if isinstance(value, TextureFile):
        return f"a blank one ({value.blank or 'white'})"
    return str(value).lower()


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(page().encode())
