"""The rows that edit a state's transitions."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

from ...compiler.control.transitions import KEYS
from ...nodes.port_types import ANY, BOOL, FLOAT, INT, STR
from ...nodes.ports import Port, Range
from ..editors.statechart.model import TRANSITIONS, ArrowId
from ..graph_editor import GraphEditor
from .fields import BareExpressionField, NamesField
from .rows import Action, Entry, Heading, Note, Row
from .scopes import scope_of
from .slots import Slot
from .states import action_names, wired_names

_ON = Port("on", STR, doc="The events that fire it, with commas between them.", refers="event")
_IF = Port("if", BOOL, doc="It fires only while this is true.")
_AFTER = Port("after", FLOAT, doc="How long the state must have been active.", range=Range(0))
_TO = Port("to", STR, doc="The state that it leads to, or one in each of several regions.")
_DO = Port("do", STR, doc="The actions that run on the way, in order.")
_WEIGHT = Port("weight", FLOAT, doc="Its odds among neighbours that have one.", range=Range(0))
_SECONDS = Port("poll", FLOAT, doc="How often the guard is tested, if not always.", range=Range(0))
_FRAMES = Port("poll", INT, doc="How often the guard is tested, in ticks.", range=Range(1))
_INTERNAL = Port("internal", BOOL, doc="Going to a state inside its own, it doesn't leave its own.")
_ALWAYS = ("on", "if", "after", "to")
_NOT_IN_AN_NFA = ("do", "weight", "poll", "internal")


def transition_rows(slot: Slot, state: str) -> Iterator[Row]:
    """A group of rows for each, in order of priority. The rarer keys show if they are written."""
    editor, written = slot.editor, slot.written[state]
    states = sorted(editor.diagram.chart.states)
    # With no trigger it would fire at once, in a game that may be running.
    new = {"after": 1.0, "to": next((name for name in states if name != state), state)}
    yield Heading("Transitions", (Action("Add transition", lambda: slot.append(new), "add"),))
    if not isinstance(written, dict | list | None):
        yield slot.entry(TRANSITIONS, Port(TRANSITIONS, ANY))
    for index, one in enumerate(_slots(slot, state)):
        select = functools.partial(_select, editor, state, index)
        moves = slot.item_actions(index) if isinstance(written, list) else ()
        actions = (Action("All keys of transition", select, "settings"), *moves)
        numbered = (Action(f"{each.name} {index + 1}", each.run, each.icon) for each in actions)
        yield Heading(f"Transition {index + 1}", tuple(numbered), look="dim")
        yield from _rows_of_one(one, is_whole=False)


def selected_transition_rows(editor: GraphEditor, state: str, index: int) -> Iterator[Row]:
    """Every key of the transition whose arrow is selected."""
    slot = Slot(editor, (TRANSITIONS,), {state: editor.diagram.boxes[state].keys[TRANSITIONS]})
    slots = _slots(slot, state)

    def run(action: Action) -> None:
        action.run()
        shift = {"Move Up": -1, "Move Down": 1}.get(action.name)
        _select(editor, state, None if shift is None else index + shift)

    moves = slot.item_actions(index) if isinstance(slot.written[state], list) else ()
    actions = (
        Action("Show its state", lambda: _select(editor, state, None), "state"),
        *(Action(each.name, functools.partial(run, each), each.icon) for each in moves),
    )
    yield Heading(f"Transition from {state}", actions)
    if len(slots) > 1:
        yield Note(f"Priority {index + 1} of {len(slots)}. The first that can fire wins.")
    yield from _rows_of_one(slots[index], is_whole=True)


def _slots(slot: Slot, state: str) -> list[Slot]:
    written = slot.written[state]
    if isinstance(written, list):
        return [slot.inner(index) for index in range(len(written))]
    return [slot] if isinstance(written, dict) else []


def _select(editor: GraphEditor, state: str, index: int | None) -> None:
    if index is not None and (key := ArrowId(state, number=index)) in editor.diagram.chart.arrows:
        editor.canvas.select_arrow(key)
    else:
        editor.canvas.select([state])


def _rows_of_one(slot: Slot, *, is_whole: bool) -> Iterator[Entry]:
    (table,), is_flat = slot.written.values(), slot.editor.diagram.chart.is_flat
    if not isinstance(table, dict):
        yield slot.entry("", Port("transition", ANY))
        return
    for entry in _known_rows(slot, table):
        is_offered = is_whole and not (is_flat and entry.port.name in _NOT_IN_AN_NFA)
        if is_offered or entry.port.name in _ALWAYS or entry.is_written:
            yield entry
    for key in (each for each in table if each not in KEYS):
        other = slot.inner(key)
        remove = Action("Remove", functools.partial(other.write, None))
        yield other.entry(key, Port(key, ANY), actions=(remove,))


def _known_rows(slot: Slot, table: dict[str, Any]) -> Iterator[Entry]:
    editor = slot.editor

    def amount(label: str, port: Port) -> Entry:
        widget = BareExpressionField if isinstance(table.get(port.name), str) else None
        scope = scope_of(editor, FLOAT)
        return slot.inner(port.name).entry(label, port, widget=widget, scope=scope)

    def optional(port: Port) -> Entry:
        inner = slot.inner(port.name)
        return inner.entry(port.name, port, write=lambda value: inner.write(value or None))

    guard = scope_of(editor, BOOL)
    states = functools.partial(sorted, editor.diagram.chart.states)
    yield slot.inner("on").entry("on", _ON, widget=NamesField)
    yield slot.inner("if").entry("if", _IF, widget=BareExpressionField, scope=guard)
    yield amount("after (s)", _AFTER)
    yield slot.inner("to").entry("to", _TO, widget=NamesField, names=states)
    yield wired_names(slot.inner("do"), _DO, lambda: action_names(editor))
    yield amount("weight", _WEIGHT)
    yield from _poll_rows(slot.inner("poll"), table.get("poll"))
    yield optional(_INTERNAL)
    yield optional(Port("doc", STR))


def _poll_rows(slot: Slot, written: Any) -> Iterator[Entry]:
    """One row for each unit. Filling in one empties the other."""
    table = written if isinstance(written, dict) else {"seconds": written}
    if not table.keys() <= {"seconds", "frames"}:
        yield slot.entry("poll", Port("poll", ANY))
        return

    def row(unit: str, label: str, port: Port, wrap: Callable[[Any], Any]) -> Entry:
        def write(value: Any) -> None:
            slot.write(wrap(value) if value else None)

        now = table.get(unit)
        return Entry((*slot.path, unit), label, port, (now,), write, is_written=now is not None)

    yield row("seconds", "poll (s)", _SECONDS, lambda seconds: seconds)
    yield row("frames", "poll (frames)", _FRAMES, lambda frames: {"frames": frames})
