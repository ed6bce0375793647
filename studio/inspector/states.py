"""The rows that only a state has: its sort, and where it starts."""

from collections.abc import Callable
from typing import Any

from ...graphs import EditError
from ...graphs.model import items_of
from ...nodes.port_types import ANY, STR, Choice
from ...nodes.ports import Port
from ..diagram.changes import Changes
from ..diagram.model import Box
from ..editors.statechart.model import CHART, TRANSITIONS
from ..graph_editor import GraphEditor
from .fields import NamesField
from .rows import Entry
from .slots import Slot

STARTS = {
    "initial": "The state inside it to start in, if not its first child. Actions may follow.",
    "default": "Where it leads until there is something to remember. Actions may follow.",
}
_SORTS = ("state", "parallel", "final")


def sort_rows(editor: GraphEditor, box: Box) -> list[Entry]:
    """What turns a state into a parallel or a final one, or back."""
    if box.state is None or box.state.shape not in _SORTS:
        return []
    is_flat = editor.diagram.chart.is_flat
    sorts = tuple(each for each in _SORTS if not (is_flat and each == "parallel"))
    held = {"children": editor.document.graph.nodes[box.name].children, **box.keys}

    def change(changes: Changes, sort: str) -> None:
        barred = [key for key in ("children", TRANSITIONS, "tick") if held.get(key)]
        if sort == "final" and barred and not is_flat:
            raise EditError(f"A final state can't have `{barred[0]}`. Remove that first.")
        if sort != "state":
            changes.set(box.name, ("initial",), None)
        changes.set(box.name, ("type",), f"chart.{sort}")

    def write(sort: str) -> None:
        editor.apply("Set type", lambda changes: change(changes, sort))

    doc = "A parallel state's children are all active at once. A final state ends its parent."
    return [
        Entry(("sort",), "type", Port("type", Choice(sorts), doc=doc), (box.state.shape,), write)
    ]


def start_row(editor: GraphEditor, box: Box, key: str) -> Entry:
    """A state's `initial`, or a history's `default`."""

    def names() -> list[str]:
        chart = editor.diagram.chart
        outer = box.name if key == "initial" else chart.states[box.name].parent
        inside = chart.states if outer == CHART else chart.family(outer)
        return [name for name in inside if name not in (outer, box.name)]

    slot = Slot(editor, (key,), {box.name: box.keys.get(key)})
    return wired_names(slot, Port(key, STR, doc=STARTS[key]), names)


def action_names(editor: GraphEditor) -> list[str]:
    """The nodes, other than states, that a control wire can lead to."""
    types = ((name, box.node_type) for name, box in editor.diagram.boxes.items() if not box.state)
    return sorted(
        n for n, t in types if t and t.declaration.is_action and not t.declaration.trigger
    )


def wired_names(slot: Slot, port: Port, names: Callable[[], list[str]]) -> Entry:
    """Control wires, as the names that they lead to. One with more to it is a line of TOML."""
    (written,) = slot.written.values()
    wires = [wire for _, wire in items_of(written, ())]
    if not all(isinstance(wire, dict) and wire.keys() == {"to"} for wire in wires):
        return slot.entry(port.name, Port(port.name, ANY))
    shown = [wire["to"] for wire in wires] or None
    if not NamesField.suits(port, shown):
        return slot.entry(port.name, Port(port.name, ANY))

    def write(value: Any) -> None:
        tables = [{"to": name} for _, name in items_of(value, ())]
        slot.write(tables if len(tables) > 1 else next(iter(tables), None))

    return Entry(
        slot.path, port.name, port, (shown,), write, bool(wires), widget=NamesField, names=names
    )
