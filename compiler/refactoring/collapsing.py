"""Collapses nodes into a graph of their own."""

from collections.abc import Collection, Mapping
from pathlib import Path

from ...graphs import EditError
from ...graphs.edits import Edit, Position
from ...graphs.fragments import with_descendants
from ...graphs.migrations import current_format
from ...graphs.model import split_reference
from ...nodes.library.structure import CONSTANTS
from ...nodes.node_types import RESERVED_KEYS
from ...nodes.shaders import TEXTURE
from ..finding import stem_of
from ..kinds import kinds
from ..report import Problem
from ..units import Unit
from ..workspace import Workspace
from .boundaries import (
    declaration_of,
    default_of,
    full_reference,
    port_at,
    short_reference,
    title_of,
)
from .file_names import check_new_file
from .mentions import declared_reads, mentions, path_from
from .placing import keep_places, middle_of, take_routes
from .plans import Draft, Plan, verified
from .terms import live_term
from .tree_members import hand_target_in, members_among, replace_members

_MARGIN = 280  # from the outermost nodes to the boxes of inputs and outputs


def collapse(
    workspace: Workspace,
    path: Path,
    names: Collection[str],
    destination: Path,
    shown: Mapping[str, Position] | None = None,
) -> Plan:
    """Moves data nodes to a new file. One node, named after the file, takes their place.

    A renderer tree takes its children along.

    `shown` says where a canvas has the nodes, so that those with no `[layout]` entry stay there.
    """
    draft, path, destination = Draft(workspace), path.resolve(), destination.resolve()
    check_new_file(workspace, destination)
    graph, unit, outer = draft.graph(path), workspace.compile(path), draft.edit(path)
    inner = Edit(f"format = {current_format()}\n")
    inner.set(("kind",), kind_for(unit, names := with_descendants(graph, names)))
    if unit.kind == "material":
        inner.set(("fragment",), True)
    for name in sorted(names):
        inner.copy_node(outer, name)
    inputs: dict[str, str] = {}  # the name of each, by what feeds it
    outputs: dict[str, str] = {}
    members = members_among(graph, unit, names) if graph.kind == "render" else []
    if last := hand_target_in(inner, graph, unit, members):
        outputs[last] = inner.declare("outputs", "target", {"from": last})

    def input_for(reference: str, wanted: str) -> str:
        if reference not in inputs:
            table = declaration_of(source := port_at(unit, reference))
            node, port = split_reference(reference)
            is_copied = node == "inputs" and source.type != TEXTURE  # a path may not hold there
            if is_copied and (default := default_of(graph.inputs[port or ""])) is not None:
                table["default"] = default
            wanted += "_" * (wanted in RESERVED_KEYS)
            inputs[reference] = inner.declare("inputs", wanted, table)
        return inputs[reference]

    # Expressions read by name, so these inputs choose first.
    for mention in mentions(graph, unit):
        if mention.location[0] == "nodes" and mention.location[1] in names:
            if mention.is_expression and (term := live_term(mention.text, draft.events(path))):
                raise EditError(
                    f"{mention.location[1]!r} reads the {term.role} {term.name!r}, which a "
                    "function graph can't see. Leave that node out of the selection."
                )
            for name, reference in declared_reads(graph, mention).items():
                input_for(reference, name)
            if mention.role == "path":
                try:
                    target = workspace.find(mention.text, path)
                except Problem:
                    raise EditError(f"mend the path {mention.text!r} first.") from None
                inner.set(mention.location, path_from(workspace, destination, target))
    leaving = []
    for wire in graph.wires():
        is_inside = wire.location[0] == "nodes" and wire.location[1] in names
        if is_inside != (wire.node in names):
            reference = full_reference(unit, wire)
            if is_inside:
                title = title_of(reference)
                title += "_" * (title in CONSTANTS)  # or expressions would take it for their `pi`
                inner.connect(f"inputs.{input_for(reference, title)}", wire.location)
                continue
            if reference not in outputs:
                outputs[reference] = inner.declare(
                    "outputs", title_of(reference), {"from": short_reference(reference)}
                )
            leaving.append((wire, outputs[reference]))

    places = keep_places(outer, graph, shown)
    for route, dots in take_routes(outer, graph, names).items():
        inner.reroute(route, dots)
    for name in names:  # first, since the new node may take one of their names
        outer.unset(("nodes", name))
        outer.unset(("layout", name))
    title = outer.free_name(stem_of(destination).replace(".", "_"))
    for wire, output in leaving:
        outer.connect(f"{title}.{output}", wire.location)
    replace_members(outer, graph, members, [title])
    keys = {name: {"from": short_reference(reference)} for reference, name in inputs.items()}
    centre = _place_inside({n: places[n] for n in names if n in places}, inner)
    outer.add_node(title, path_from(workspace, path, destination), keys, centre)
    plan = draft.plan(f"Collapse into {destination.name}")
    plan.texts[destination] = inner.text()
    return verified(workspace, plan, path)


def kind_for(unit: Unit, names: Collection[str]) -> str:
    """The kind of graph that some nodes would make. Raises `EditError` if there is none."""
    if not names:
        raise EditError("select the nodes to collapse first.")
    types, misfits = {name: unit.nodes.get(name) for name in sorted(names)}, []
    # Arithmetic too stays a material, since only there do colours and vectors fit each other.
    for kind in (unit.kind,) if unit.kind in ("material", "audio") else ("function", "render"):
        misfits = [
            name
            for name, each in types.items()
            if each is None
            or not kinds()[kind].admits(each)
            or getattr(each.definition, "kind", "function") not in kinds()[kind].subgraphs
        ]
        if not misfits:
            return kind
    raise EditError(
        f"only data nodes and passes of known types can be collapsed, not {misfits[0]!r}."
    )


def _place_inside(places: dict[str, Position], inner: Edit) -> Position | None:
    """Lays the new graph out as its nodes were, and returns their middle."""
    if not places:
        return None
    xs = [at[0] for at in places.values()]
    middle = middle_of(places.values())
    places |= {"inputs": (min(xs) - _MARGIN, middle[1]), "outputs": (max(xs) + _MARGIN, middle[1])}
    inner.move_nodes(places)
    return middle
