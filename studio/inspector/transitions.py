"""The rows that edit a state's transitions."""

from collections.abc import Iterator

from ...nodes.port_types import ANY, BOOL, FLOAT, STR
from ...nodes.ports import Port, Range
from .fields import BareExpressionField, NamesField, WireField
from .rows import Action, Heading, Row
from .slots import Slot, scope_of

_ON = Port("on", STR, doc="The events that fire it, with commas between them.", refers="event")
_IF = Port("if", BOOL, doc="It fires only while this is true.")
_AFTER = Port("after", FLOAT, doc="How long the state must have been active.", range=Range(0))
_TO = Port("to", STR, doc="The state that it leads to.")


def transition_rows(slot: Slot, state: str) -> Iterator[Row]:
    """A group of rows for each, in order of priority."""
    editor, written = slot.editor, slot.written[state]
    boxes = editor.diagram.boxes
    states = sorted(name for name, box in boxes.items() if box.category == "state")
    # With no trigger it would fire at once, in a game that may be running.
    new = {"after": 1.0, "to": next((name for name in states if name != state), state)}
    yield Heading("Transitions", (Action("Add transition", lambda: slot.append(new), "add"),))
    if isinstance(written, dict):
        yield from _rows_of_one(slot, states)
    elif not isinstance(written, list | None):
        yield slot.entry("transitions", Port("transitions", ANY))
    for index, table in enumerate(written if isinstance(written, list) else ()):
        actions = (Action(f"{a.name} {index + 1}", a.run, a.icon) for a in slot.item_actions(index))
        yield Heading(f"Transition {index + 1}", tuple(actions), look="dim")
        if isinstance(table, dict):
            yield from _rows_of_one(slot.inner(index), states)
        else:
            yield slot.inner(index).entry("", Port("transition", ANY))


def _rows_of_one(slot: Slot, states: list[str]) -> Iterator[Row]:
    editor, target = slot.editor, slot.inner("to")
    (table,) = slot.written.values()
    yield slot.inner("on").entry("on", _ON, widget=NamesField)
    yield slot.inner("if").entry(
        "if", _IF, widget=BareExpressionField, scope=scope_of(editor, BOOL)
    )
    widget = BareExpressionField if isinstance(table.get("after"), str) else None
    yield slot.inner("after").entry(
        "after (s)", _AFTER, widget=widget, scope=scope_of(editor, FLOAT)
    )
    yield target.entry("to", _TO, names=lambda: states, write=lambda to: target.write(to or None))
    for key in table:
        if key not in ("on", "if", "after", "to"):
            other = slot.inner(key)
            remove = Action("Remove", lambda other=other: other.write(None))
            widget = WireField if key == "do" else None
            yield other.entry(key, Port(key, ANY), widget=widget, actions=(remove,))
