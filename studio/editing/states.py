"""Turns the gestures and commands of a state diagram into steps of undo."""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING

from ...graphs import EditError, GraphFile
from ...nodes.library.structure import CONSTANTS
from ...nodes.port_types import STR
from ...nodes.ports import Port
from ..canvas.node_item import BoxItem
from ..canvas.states.arrow_item import label_size, qt_rect
from ..canvas.states.state_item import own_size
from ..diagram.changes import Changes
from ..diagram.model import End, Thing
from ..diagram.offers import Offer
from ..diagram.reading import data_outputs, diagram_of
from ..editors.statechart.geometry import Point, Rect, clear_corner, snapped
from ..editors.statechart.labels import EXAMPLE, Known, as_typed, event_at, from_typed
from ..editors.statechart.model import CHART, TRANSITIONS, Arrow, ArrowId
from ..editors.statechart.nesting import GAP, PADDING, TITLE, Measures, pushed_aside

if TYPE_CHECKING:
    from ..graph_editor import GraphEditor

Target = str | Point  # a state, or the place for a new one
_NEW_SIZE = 100, 48
_TYPING_SIZE = 280, 24


def carry(
    editor: "GraphEditor", places: Mapping[Thing, Point], names: list[str], home: str
) -> None:
    """Moves things, and puts the states of `names` inside another or out in the chart."""

    def change(changes: Changes) -> None:
        changes.move(places)
        if names:
            changes.chart.adopt(home, names)
        make_room(editor, changes, [thing for thing in places if isinstance(thing, str)])

    editor.apply(f"Move {'Out' if home == CHART else 'Inside'}" if names else "Move", change)


def link(editor: "GraphEditor", source: str, target: Target) -> None:
    """Adds a transition, and asks for its label, after the name of any new state.

    Escape takes it back, since with no label it would fire at once.
    """
    made: list[ArrowId] = []
    names: list[str] = []

    def change(changes: Changes) -> None:
        name = _state_for(editor, changes, target)
        names.append(name)
        made.append(changes.chart.link(source, name))
        make_room(editor, changes, [name, source])

    if not (editor.apply("Add Transition", change) and made[0] in editor.diagram.chart.arrows):
        return
    key, graph = made[0], editor.document.graph

    def take_back() -> None:
        arrow = editor.diagram.chart.arrows.get(key)
        editor.canvas.select(())
        if editor.document.graph is graph:
            editor.document.retract()
            editor.project.recompile()
        elif arrow and not arrow.words and key.key == TRANSITIONS:  # the state has its name by now
            editor.apply("Disconnect", lambda changes: changes.chart.remove([arrow]))

    def ask_label() -> None:
        editor.canvas.select_arrow(key)
        edit_label(editor, key, escaped=take_back)

    if isinstance(target, str):
        ask_label()
    else:
        editor.canvas.select_arrow(key)
        edit_new_name(editor, names[0], entered=ask_label, escaped=take_back)


def edit_new_name(
    editor: "GraphEditor", name: str, typed: str | None = None, **ends: Callable[[], object]
) -> None:
    """Lets a state that nothing outside its file knows yet be named. `ends` are for the box."""

    def take(text: str) -> None:
        new_name = text.strip() or name

        def change(changes: Changes) -> None:
            changes.edit.rename_node(name, new_name)
            make_room(editor, changes, [new_name])

        was_selected = selected_state(editor) == name
        if editor.apply("Rename", change):
            if was_selected:
                editor.canvas.select([new_name])
        elif editor.canvas.hasFocus():
            edit_new_name(editor, name, text, **ends)

    if rect := editor.canvas.mirror.chart.rects.get(name):
        over = qt_rect(Rect.about(rect.centre, (rect.size[0], TITLE - 6)))
        editor.typing.open(over, name, take, has_lines=False, hint="", **ends)
        if typed is not None:
            editor.typing.line.setText(typed)


def retarget(editor: "GraphEditor", arrow: Arrow, former: str | None, target: Target) -> None:
    """Leads an arrow to another state, or with no `former` to one more."""

    def change(changes: Changes) -> None:
        name = _state_for(editor, changes, target)
        changes.chart.retarget(arrow, former, name)
        if name != target:
            make_room(editor, changes, [name])

    if target != former and editor.apply("Retarget", change):
        editor.canvas.select_arrow(arrow.id)


def make_initial(editor: "GraphEditor") -> None:
    """Makes the selected state the first of its parent."""
    if name := selected_state(editor):
        editor.apply("Make Initial", lambda changes: changes.chart.make_initial(name))


def selected_state(editor: "GraphEditor") -> str | None:
    """The selection, if it is one state."""
    names = editor.canvas.selection()
    is_one = len(names) == 1 and not editor.canvas.selected_arrow()
    return names[0] if is_one and names[0] in editor.diagram.chart.states else None


def edit_label(
    editor: "GraphEditor",
    key: ArrowId,
    typed: str | None = None,
    escaped: Callable[[], object] = lambda: None,
) -> None:
    """Lets a transition's label be typed where it is. Text that is refused stays to be mended."""
    from ..inspector.names import names_for  # it imports the editor

    arrow, view = editor.diagram.chart.arrows.get(key), editor.canvas.mirror.chart
    if arrow is None or key.key != TRANSITIONS:
        return
    table = editor.diagram.boxes[key.state].keys[TRANSITIONS]
    table = table[key.number] if isinstance(table, list) else table
    boxes, graph = editor.diagram.boxes, editor.document.graph
    known = Known(
        [n for n, box in boxes.items() if box.category in ("action", "graph", "unknown")],
        [n for n, box in boxes.items() if data_outputs(box) or box.category == "unknown"],
        [*graph.variables, *graph.inputs, *CONSTANTS],
    )

    def take(text: str) -> None:
        def change(changes: Changes) -> None:
            if changes.edit.get(changes.chart.table_of(arrow)) != table:
                raise EditError("The transition changed while its label was being typed.")
            changes.chart.relabel(arrow, from_typed(text, table, known))
            make_room(editor, changes, [key.state])

        if not editor.apply("Set Label", change) and editor.canvas.hasFocus():
            edit_label(editor, key, text, escaped)

    if arrow.targets:
        centre = view.arrows[key].spot().centre
    else:
        row = view.state(key.state).row_of(arrow.path)
        centre = row.center().x(), row.center().y()
    size = _TYPING_SIZE[0] / editor.canvas.zoom, _TYPING_SIZE[1] / editor.canvas.zoom
    events = names_for(editor, Port("on", STR, refers="event"))
    editor.typing.open(
        qt_rect(Rect.about(centre, size)), as_typed(table), take, hint=EXAMPLE, escaped=escaped
    )
    if typed is not None:
        editor.typing.line.setText(typed)
    editor.typing.completions.offer(events() if events else [], event_at)


def edit_selected_label(editor: "GraphEditor") -> None:
    """Lets the selected transition's label be typed."""
    if arrow := editor.canvas.selected_arrow():
        edit_label(editor, arrow.id)


def settle(editor: "GraphEditor", changes: Changes, names: Collection[str], at: Point) -> None:
    """Puts new states inside the state at a point of the scene, and makes room for them."""
    changes.chart.adopt(editor.canvas.mirror.chart.home_at(at), names)
    make_room(editor, changes, names)


def add_state(editor: "GraphEditor", offer: Offer, at: Point, anchor: End | None) -> None:
    """Adds a state at a point of the scene, inside the one that is there."""
    chart, view = editor.diagram.chart, editor.canvas.mirror.chart
    x, y = at
    if (home := view.home_at(at)) != CHART:  # so that it grows only right and down
        left, top = view.rects[home].corner
        x = max(x, left + 2 * PADDING)
        y = max(y, top + PADDING + view.state(home).own_size[1] * bool(chart.children(home)))
    corner = snapped(x), snapped(y + _NEW_SIZE[1] / 2) - _NEW_SIZE[1] / 2
    before = editor.document.graph
    editor.apply_and_select(
        "Add Node",
        lambda changes: settle(editor, changes, [changes.add(offer, corner, anchor)], at),
    )
    for name in editor.document.graph.nodes.keys() - before.nodes.keys():
        edit_new_name(editor, name)


def clear_of_all(editor: "GraphEditor", corner: Point, size: Point) -> Point:
    """The nearest place for a new node that covers no box and no label."""
    mirror = editor.canvas.mirror
    boxes = [Rect.at((item.x(), item.y()), item.size) for item in mirror.boxes.values()]
    labels = [item.course.label for item in mirror.chart.arrows.values() if item.course.label]
    seen = editor.canvas.mapToScene(editor.canvas.rect()).boundingRect()
    view = Rect(seen.left(), seen.top(), seen.right(), seen.bottom())
    return clear_corner(Rect.at(corner, size), [*boxes, *labels], GAP, view)


def make_room(editor: "GraphEditor", changes: Changes, kept: Collection[str]) -> None:
    """Ends an edit by moving aside what some states, and those round them, now overlap."""
    mirror, path = editor.canvas.mirror, editor.document.path
    graph = GraphFile(path, changes.edit.text())
    diagram = diagram_of(graph, editor.project.unit(path))
    positions = mirror.positions | graph.positions
    if not diagram.chart.states or not diagram.boxes.keys() <= positions.keys():
        return
    sizes = {
        name: own_size(box) if box.state else (mirror.boxes.get(name) or BoxItem(box)).size
        for name, box in diagram.boxes.items()
    }
    labels = {key: size for key, a in diagram.chart.arrows.items() if (size := label_size(a))}
    places = {name: positions[name] for name in diagram.boxes}
    states = [name for name in kept if name in diagram.chart.states]
    moved = pushed_aside(diagram.chart, places, Measures(sizes, labels), states, mirror.chart.rects)
    if moved:
        changes.edit.move_nodes(
            {name: at for name, at in places.items() if name not in graph.positions} | moved
        )


def _state_for(editor: "GraphEditor", changes: Changes, target: Target) -> str:
    if isinstance(target, str):
        return target
    name = changes.edit.free_name("state")
    changes.edit.add_node(name, "chart.state")
    corner = target[0] - _NEW_SIZE[0] / 2, target[1] - _NEW_SIZE[1] / 2
    changes.move({name: (snapped(corner[0]), snapped(target[1]) - _NEW_SIZE[1] / 2)})
    changes.chart.adopt(editor.canvas.mirror.chart.home_at(target), [name])
    return name
