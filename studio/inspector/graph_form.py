"""The rows that edit the graph itself: its help, and all that it declares."""

import functools
from collections.abc import Iterator
from typing import Any

from ...compiler.kinds import kinds
from ...compiler.kinds.material.outputs import Settings
from ...compiler.kinds.nfa.machine import ON_MATCH
from ...graphs.model import BOUNDARIES
from ...nodes.port_types import BOOL, FLOAT, STR, Choice, Maybe
from ...nodes.ports import Port, fields_of
from ...runtime.assets.formats import MODEL_SUFFIXES
from ...runtime.particles.tables import DEFAULT_REACH
from ..diagram.material_marks import has_surface, surface_ports
from ..diagram.model import End
from ..diagram.values import default_of
from ..editing.values import set_value
from ..graph_editor import GraphEditor
from ..kind_titles import kind_title
from . import training
from .declarations import NEW, Declaration, declare, name_row
from .events_form import event_rows
from .fields import NamesField
from .names import names_for
from .node_form import Requests
from .rows import Action, Entry, Heading, Row
from .scopes import scope_of
from .slots import FILE, Slot

# The kinds' own keys that aren't plain text.
_SETTINGS = {
    "while_paused": Port("while_paused", BOOL, False, doc="Attached, it goes on during a pause."),
    "anywhere": Port("anywhere", BOOL, True, doc="A match may begin at any event."),
    "on_match": Port("on_match", Choice(ON_MATCH), ON_MATCH[0], doc="What follows a match."),
    "length": Port("length", Maybe(FLOAT), None, doc="In seconds. By default, to the last key."),
    "loop": Port("loop", BOOL, False, doc="Whether the clip starts over at its end."),
    "fps": Port("fps", FLOAT, 30, doc="The frames a second that the timeline snaps to."),
    "model": Port("model", STR, doc="What it animates.", asset=tuple(MODEL_SUFFIXES)),
    **fields_of(Settings),
}
_PARTICLE_SETTINGS = {
    "prewarm": Port("prewarm", BOOL, False, doc="It has been playing when its object comes in."),
    "reach": Port("reach", FLOAT, DEFAULT_REACH, doc="It is stepped while so many metres show."),
}
_REPEATS = {"unless nested": None, "always": True, "never": False}
_REPEAT = Port("repeat", Choice(tuple(_REPEATS)), doc="Whether the tree starts over at its end.")


def graph_rows(editor: GraphEditor, requests: Requests) -> Iterator[Row]:
    """What is shown while no node is selected."""
    graph = editor.document.graph
    kind = kinds().get(graph.kind)
    yield Heading(kind_title(graph.kind) if kind else "Graph")
    for key in ("doc", *(kind.settings if kind else ("kind",))):
        if key == training.KEY and isinstance(table := graph.settings.get(key, {}), dict):
            yield from training.training_rows(editor, table)
        else:
            yield _repeat_row(editor) if key == "repeat" else _setting_row(editor, key)
    for section in BOUNDARIES:
        if getattr(graph, section) or (kind and section in kind.sections):
            yield from section_rows(editor, section, requests)
    if graph.events or (kind and "events" in kind.sections):
        yield from event_rows(editor, requests)


def _setting_row(editor: GraphEditor, key: str) -> Entry:
    graph = editor.document.graph
    ports = _SETTINGS | (_PARTICLE_SETTINGS if graph.kind == "particles" else {})
    port = ports.get(key, Port(key, STR))
    slot = Slot(editor, (key,), {FILE: graph.toml.data.get(key)}, {FILE: default_of(port)})
    names = {"initial": lambda: sorted(editor.diagram.chart.states), "kind": lambda: list(kinds())}
    reset = (Action("Reset to Default", lambda: slot.write(None)),) if port.type != STR else ()
    return slot.entry(
        key,
        port,
        write=lambda value: slot.write(None if value == "" else value),
        names=names.get(key) or names_for(editor, port),
        widget=NamesField if key == "initial" else None,
        actions=reset,
    )


def _repeat_row(editor: GraphEditor) -> Entry:
    """Leaving the key out is a third value, which a tick box couldn't show."""
    written = editor.document.graph.toml.data.get("repeat")
    slot = Slot(editor, ("repeat",), {FILE: written})
    shown = next((text for text, value in _REPEATS.items() if value is written), written)

    def write(value: Any) -> None:
        slot.write(_REPEATS.get(value, value) if isinstance(value, str) else value)

    return Entry(slot.path, "repeat", _REPEAT, (shown,), write, written is not None)


def _surface_rows(editor: GraphEditor) -> Iterator[Row]:
    """A material's outputs are ports, with no names or types to choose."""
    yield Heading("Outputs")
    for name, port in surface_ports(editor.document.graph).items():
        end, written = (
            End("outputs", False, "data", (name,)),
            editor.document.graph.outputs.get(name),
        )
        value = written.get("value", written) if isinstance(written, dict) else written
        write = functools.partial(set_value, editor, end)
        yield Entry(
            ("outputs", name),
            name,
            port,
            (default_of(port) if value is None else value,),
            write,
            value is not None,
            (Action("Reset to Default", functools.partial(write, None)),),
            scope=scope_of(editor, port.type),
            go_to=editor.go_to,
        )


def section_rows(editor: GraphEditor, section: str, requests: Requests) -> Iterator[Row]:
    """The declarations of `inputs`, `variables` or `outputs`."""
    if section == "outputs" and has_surface(editor.document.graph):
        yield from _surface_rows(editor)
        return
    one = section[:-1]
    table = {"type": "float"} if section == "outputs" else NEW
    ports = getattr(editor.project.unit(editor.document.path).interface, section)
    add = functools.partial(declare, editor, section, table)

    def remove(name: str) -> None:
        editor.apply(f"Remove {name}", lambda c: c.edit.remove_declaration(section, name))

    yield Heading(section.capitalize(), (Action(f"Add {one}", add, "add"),))
    for name, written in getattr(editor.document.graph, section).items():
        rename = functools.partial(requests.rename, section, name)
        yield name_row((section, name), "name", rename, functools.partial(remove, name))
        yield from Declaration(editor, (section, name), written, ports.get(name)).rows()
