"""The rows that edit the selected nodes."""

import dataclasses
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...compiler.expressions.conversions import choices_of
from ...compiler.kinds.fuzzy.reading import lenient_reader
from ...compiler.kinds.fuzzy.text import Vocabulary
from ...nodes import Body
from ...nodes.library import field, structure
from ...nodes.port_types import ANY, BOOL, STR, ListOf, PortType, type_of
from ...nodes.ports import Port
from ..diagram.fuzzy_marks import BLOCK, TYPED
from ..diagram.model import Box
from ..diagram.values import default_of, toml_line
from ..editors.statechart.model import TRANSITIONS
from ..graph_editor import GraphEditor
from .expressions import Scope
from .fields import (
    BareExpressionField,
    ChildField,
    CodeField,
    ConditionField,
    FuzzyRulesField,
    OutputField,
    RulesEntry,
    WireField,
    bare,
)
from .rows import Action, Entry, Heading, Note, Row, TypeIn
from .scopes import scope_of
from .slots import MAX_ITEM_ROWS, Slot
from .states import STARTS, sort_rows, start_row
from .transitions import transition_rows


class Requests(NamedTuple):
    """The changes that reach other files, and so are not the inspector's to make."""

    rename: Callable[[str, str, str], object]
    expose: Callable[[str, str, bool], object]


def node_rows(editor: GraphEditor, box: Box, requests: Requests) -> Iterator[Row]:
    """Its name and help, its ports, and whatever else the file gives it."""
    node, node_type = editor.document.graph.nodes[box.name], box.node_type

    def slot(key: str, value: object) -> Slot:
        return Slot(editor, (key,), {box.name: value})

    def rename(new_name: str) -> None:
        requests.rename("nodes", box.name, new_name.strip())

    yield Heading(node.type or "No type")
    if node_type and node_type.doc:
        yield Note(" ".join(node_type.doc.partition("\n\n")[0].split()))
    yield Entry(("rename",), "name", Port("name", STR), (box.name,), rename)
    doc = slot("doc", node.doc or None)
    yield doc.entry("doc", Port("doc", STR), write=lambda text: doc.write(text or None))
    if node_type is None:
        yield slot("type", node.type).entry("type", Port("type", STR))

    inputs = node_type.inputs if node_type else {}
    exits = node_type.exits if node_type else ()
    starts = [key for key in STARTS if box.state and key in exits]
    yield from sort_rows(editor, box)
    for key in starts:
        if key != "initial" or node.children or key in box.keys:
            yield start_row(editor, box, key)
    yield from _input_rows(editor, [box], requests)
    if node_type and node_type.outputs and editor.document.graph.kind != "clip":
        yield Heading("Outputs")
        for name, port in node_type.outputs.items():
            expose = Action("Expose as Output", lambda n=name: requests.expose(box.name, n, True))
            shown = str(port.type)
            yield Entry(
                ("outputs", name), name, port, (shown,), str, actions=(expose,), widget=OutputField
            )
    if plain_exits := [name for name in exits if name not in (TRANSITIONS, *starts)]:
        yield Heading("Control")
    for name in plain_exits:
        yield from _ordered_rows(slot(name, box.keys.get(name)), name, WireField)
    if TRANSITIONS in exits:
        yield from transition_rows(slot(TRANSITIONS, box.keys.get(TRANSITIONS)), box.name)
    if node.children:
        yield Heading("Children")
        yield from _ordered_rows(slot("children", list(node.children)), "", ChildField)
    if others := [key for key in box.keys if key not in inputs and key not in exits]:
        yield Heading("Unknown keys" if node_type else "Values")
    for key in others:
        other = slot(key, box.keys[key])
        remove = Action("Remove", lambda other=other: other.write(None))
        yield other.entry(key, Port(key, ANY), actions=(remove,))


def shared_rows(editor: GraphEditor, boxes: Sequence[Box], requests: Requests) -> Iterator[Row]:
    """The ports that several nodes all have."""
    types = {box.subtitle for box in boxes}
    yield Heading(f"{len(boxes)} {types.pop() + ' ' if len(types) == 1 else ''}nodes")
    yield from list(_input_rows(editor, boxes, requests)) or [Note("They have no port in common.")]


def _input_rows(editor: GraphEditor, boxes: Sequence[Box], requests: Requests) -> Iterator[Row]:
    inputs = {box.name: box.node_type.inputs if box.node_type else {} for box in boxes}
    shared = {
        name: port
        for name, port in inputs[boxes[0].name].items()
        if all(name in each and _are_alike(each[name], port) for each in inputs.values())
    }
    if shared and not boxes[0].state:
        yield Heading("Inputs")
    for name, port in shared.items():
        written = {box.name: box.keys.get(name) for box in boxes}
        defaults = {box: default_of(ports[name]) for box, ports in inputs.items()}
        slot = Slot(editor, (name,), written, defaults)
        actions = [Action("Reset to Default", lambda slot=slot: slot.write(None))]
        label = f"{name} ({port.unit})" if port.unit else name
        if name == "expression" and all(map(_is_expression, boxes)):
            scope = _scope_of_node(editor, boxes[0])
            yield slot.entry(
                label, port, actions=tuple(actions), scope=scope, widget=BareExpressionField
            )
            continue
        if name == "text" and len(boxes) == 1 and boxes[0].subtitle in TYPED:
            yield _rules_entry(slot.entry(label, port, widget=FuzzyRulesField), editor, boxes[0])
            continue
        if name == "keys" and editor.document.graph.kind == "clip" and editor.page:
            continue  # the timeline has them
        if port.language:
            entry = slot.entry(label, port, actions=tuple(actions), widget=CodeField)
            open_code = functools.partial(editor.code_requested.emit, boxes[0].name)
            yield dataclasses.replace(entry, go_to=open_code)
            continue
        tree = editor.document.graph.parents.get(boxes[0].name)
        if port.in_place and tree and len(boxes) == 1 and name not in boxes[0].keys:
            yield Entry((name,), label, port, (f"that of {tree}",), str, False, widget=OutputField)
            continue
        if not port.setting:
            actions.append(Action("Use an Expression", lambda s=slot, p=port: _to_expression(s, p)))
        if not port.setting and len(boxes) == 1:
            node = boxes[0].name
            actions.append(
                Action("Expose as Input", lambda n=name, b=node: requests.expose(b, n, False))
            )
        scope = None if port.setting else scope_of(editor, _declared_type(editor, boxes[0], port))
        widget = ConditionField if _is_condition(port) else None
        yield from slot.entries(label, port, actions=tuple(actions), scope=scope, widget=widget)


def _rules_entry(entry: Entry, editor: GraphEditor, box: Box) -> Entry:
    def vocabulary() -> Vocabulary:
        return lenient_reader(editor.document.graph, editor.project.workspace.catalog).vocabulary

    return RulesEntry(**vars(entry), vocabulary=vocabulary, is_block=box.subtitle == BLOCK)


def _is_condition(port: Port) -> bool:
    is_seldom_constant = port.required or port.name in ("condition", "halt")
    return port.type == BOOL and is_seldom_constant and not port.setting


def _are_alike(a: Port, b: Port) -> bool:
    """Numbers go together whatever is inferred of them, as `1` and `1.5` do on two Add nodes."""
    numbers = {str(a.type), str(b.type)} <= {"int", "float"}
    return (a.type == b.type or numbers) and a.setting == b.setting


def _declared_type(editor: GraphEditor, box: Box, port: Port) -> PortType:
    """What a port would take, where its present type has only been inferred from its value."""
    general = editor.project.workspace.catalog.find(box.subtitle)
    if general is None:
        return port.type
    if general.name == "rules.rule" and isinstance(listed := bare(port.type), ListOf):
        return listed.item  # a rule takes one condition in place of a list of them
    return general.inputs[port.name].type if port.name in general.inputs else ANY


def _is_expression(box: Box) -> bool:
    formulas = structure.expression, field.expression
    return box.node_type is not None and box.node_type.definition in formulas


def _scope_of_node(editor: GraphEditor, box: Box) -> Scope:
    inputs = box.node_type.inputs if box.node_type else {}
    ports = {key: inputs[key].type if key in inputs else ANY for key in box.keys}
    ports.pop("expression", None)
    if box.node_type and box.node_type.definition is field.expression:
        ports = {name: each for name, each in ports.items() if name not in field.NOT_IN_FORMULAS}
        ports |= {name: type_of(each) for name, each in Body.__annotations__.items()}
    scope = scope_of(editor, ANY)
    return dataclasses.replace(scope, names={**scope.names, **ports}, makes_ports=True)


def _to_expression(slot: Slot, port: Port) -> TypeIn:
    value, kind = next(iter(slot.values.values())), bare(port.type)
    if isinstance(value, dict):
        text = value.get("expr", "")
    elif isinstance(value, list) and str(kind) in ("vec2", "vec3"):
        text = f"{kind}({toml_line(value)[1:-1]})"
    else:
        is_same = isinstance(kind, ListOf) or choices_of(kind) or not isinstance(value, list)
        text = toml_line(value) if is_same and str(kind) != "color" else ""
    slot.write({"expr": text})
    return TypeIn(slot.path)


def _ordered_rows(slot: Slot, label: str, widget: type[WireField]) -> Iterator[Entry]:
    """Control wires or children: one row for each, since their order counts."""
    (value,) = slot.written.values()
    port = Port(str(slot.path[-1]), ANY)
    if not (isinstance(value, list) and 0 < len(value) <= MAX_ITEM_ROWS):
        yield slot.entry(label, port, widget=widget)
        return
    for index in range(len(value)):
        actions = tuple(dataclasses.replace(each, icon="") for each in slot.item_actions(index))
        name = f"{label} {index + 1}".strip()
        yield slot.inner(index).entry(name, port, widget=widget, actions=actions, is_item=not label)
