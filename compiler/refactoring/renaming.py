"""Renames a node, a port, a variable or a file, in every graph that mentions it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ...graphs import EditError
from ...graphs.model import items_of
from ...nodes import Body
from ...nodes.library.field import NOT_IN_FORMULAS
from ...nodes.node_types import RESERVED_KEYS
from ...runtime.events import descriptor
from ..dataflow.events import name_fault
from ..emit.names import class_name, identifier
from ..finding import stem_of
from ..kinds import kinds
from ..workspace import Workspace
from .file_names import check_new_file
from .leftovers import plan_with_python_uses
from .mending import Mending
from .mentions import Mention, declared_reads, mentions
from .plans import Draft, Plan, require
from .recording import record
from .renaming_animation_inputs import follow_animation_input
from .renaming_events import DONE_STATE
from .renaming_in_mixers import follow_mixer_input
from .renaming_in_scenes import follow_input, follow_object, target_of
from .renaming_sounds import follow_sound
from .terms import can_stand_in_expressions, respelled
from .weights import move_weights, rename_in_weights, rename_port_in_weights


def rename_node(workspace: Workspace, path: Path, old: str, new: str) -> Plan:
    """Renames a node. An object's path changes in every graph of the scenes that hold it."""
    draft, path = Draft(workspace), path.resolve()
    graph = draft.graph(path)
    require(old, graph.nodes, "node")
    if graph.kind == "scene":
        follow_object(draft, path, old, new)
        follow_sound(draft, path, old, new)
    if draft.events(path) is not None:
        _follow_state(draft, path, old, new)
    _follow_in_own_texts(draft, path, old, new)
    draft.edit(path).rename_node(old, new)
    rename_in_weights(draft, path, old, new)
    record(draft, graph=path, node=old, to=new)
    if graph.kind == "function":  # Python can't reach its nodes
        return draft.plan(f"Rename {old} to {new}")
    return plan_with_python_uses(
        draft, f"Rename {old} to {new}", rf"""(["'/]|state\.){re.escape(old)}["'/]"""
    )


def _follow_in_own_texts(draft: Draft, path: Path, old: str, new: str) -> None:
    graph = draft.graph(path)
    if (kind := kinds().get(graph.kind)) and kind.respells:
        for location, text in kind.respells(graph, draft.workspace.catalog, old, new):
            edit = draft.edit(path)
            (edit.set_lines if "\n" in text else edit.set)(location, text)


def _follow_state(draft: Draft, path: Path, old: str, new: str) -> None:
    """Changes `In(old)`, and `done.state.old` unless the state has an `id` to go by."""
    graph, edit, events = draft.graph(path), draft.edit(path), draft.events(path)
    states = {n: each for n, each in graph.nodes.items() if each.type.startswith("chart.")}
    if holder := next((n for n, s in states.items() if n != old and s.keys.get("id") == new), None):
        raise EditError(f"{new!r} is the id of {holder!r}. Choose another name.")
    done, new_done = f"{DONE_STATE}.{old}", f"{DONE_STATE}.{new}"
    goes_by_name = old in states and not states[old].keys.get("id")
    for mention in mentions(graph, draft.workspace.compile(path)):
        if mention.is_expression:
            text = respelled(
                mention.text, events, lambda t: new if t[:2] == ("state", old) else None
            )
            if text != mention.text:
                edit.set(mention.location, text)
        elif mention.role == "event" and descriptor(mention.text) == done and goes_by_name:
            if fault := name_fault(new_done):
                raise EditError(fault)
            edit.set(mention.location, mention.text.replace(done, new_done, 1))
    if goes_by_name and done in graph.events and new != old:
        edit.rename_key(("events", done), new_done)


def rename_declaration(workspace: Workspace, path: Path, section: str, old: str, new: str) -> Plan:
    """Renames one of a graph's `inputs`, `outputs` or `variables`, wherever it is used.

    A variable of an agent, a squad or the game changes in every graph that shares it.
    """
    draft, path = Draft(workspace), path.resolve()
    require(old, getattr(draft.graph(path), section), section[:-1])
    if section == "inputs" and new in RESERVED_KEYS:
        raise EditError(f"{new!r} is a reserved key, so no node could give it a value.")
    project = workspace.project
    is_pipeline = project and target_of(draft, project.pipeline, project.file.path) == path
    if is_pipeline and (section, old) == ("outputs", "screen"):
        raise EditError("the game shows its pipeline's output 'screen', so that name stays.")
    _rename_in(draft, path, section, old, new)
    if section == "variables" and new != old:
        _follow_shared(draft, path, old, new)
    follow_animation_input(draft, path, section, old, new)
    follow_mixer_input(draft, path, section, old, new)
    declared = getattr(draft.graph(path), section)[old]
    if isinstance(declared, dict) and declared.get("scope") in ("agent", "squad", "game"):
        record(draft, scope=declared["scope"], variable=old, to=new)
    elif section != "outputs":
        record(draft, graph=path, variable=old, to=new)
    word = re.escape(identifier(old))
    pattern = rf"""\.{word}\b|\b{word}=(?!=)|["']{re.escape(old)}["']"""
    return plan_with_python_uses(draft, f"Rename {old} to {new}", pattern)


def _follow_shared(draft: Draft, path: Path, old: str, new: str) -> None:
    """Renames a shared variable in the other graphs that declare it, or reach it on an object."""

    def scope(graph: Path, name: str) -> object:
        table = draft.graph(graph).variables.get(name)
        return table.get("scope") if isinstance(table, dict) else None

    if (shared := scope(path, old)) not in ("agent", "squad", "game"):
        return
    others = [each for each in draft.workspace.graphs if each != path]
    if rival := next((each for each in others if scope(each, new) == shared), None):
        raise EditError(
            f"{rival.name} already has the {shared}'s variable {new!r}. "
            "Renaming would make the two one."
        )
    for other in (each for each in others if scope(each, old) == shared):
        try:
            _rename_in(draft, other, "variables", old, new)
        except EditError as error:
            raise EditError(f"{other.name} shares {old!r}, and there {error}") from None
    for user, mention in draft.mentions_of("agent_variable") if shared == "agent" else ():
        if mention.text == old:
            draft.edit(user).set(mention.location, new)


def _rename_in(draft: Draft, path: Path, section: str, old: str, new: str) -> None:
    graph, edit = draft.graph(path), draft.edit(path)
    for mention in mentions(graph, draft.workspace.compile(path)):
        if (mention.role, mention.text, section) == ("variable", old, "variables"):
            edit.set(mention.location, new)
        for name, reference in declared_reads(graph, mention, draft.events(path)).items():
            if reference == f"{section}.{old}":
                _follow_in_expression(draft, path, mention, name, reference, new)
    _follow_in_own_texts(draft, path, f"{section}.{old}", f"{section}.{new}")
    edit.rename_declaration(section, old, new)
    if section == "inputs":
        rename_in_weights(draft, path, f"inputs.{old}", f"inputs.{new}")
        follow_input(draft, path, old, new)
    # The outputs of a graph that runs in time are its variables.
    gives = "outputs" if draft.events(path) is None else "variables"
    for user, node in _uses(draft, path):
        if section != "outputs":
            _follow_in_crowd(draft, user, node, section, old, new)
        if section == "inputs":
            draft.edit(user).rename_key(("nodes", node, old), new)
        elif section == gives:
            rename_port_in_weights(draft, user, node, old, new)
            for wire in draft.graph(user).wires():
                if (wire.direction, wire.node, wire.port) == ("from", node, old):
                    draft.edit(user).set(wire.end, f"{node}.{new}")


def _follow_in_crowd(draft: Draft, user: Path, node: str, section: str, old: str, new: str) -> None:
    """A `scene.crowd` names some of the inputs and variables of its child."""
    graph = draft.graph(user)
    crowd = graph.nodes.get(graph.parents.get(node, ""))
    if crowd is None or crowd.type != "scene.crowd":
        return
    siblings = (graph.nodes[n] for n, above in graph.parents.items() if above == crowd.name)
    files = (target_of(draft, each.type, user) for each in siblings if each.type.endswith(".toml"))
    pair = {each.kind: each for each in map(draft.graph, filter(None, files))}
    moves, chart = pair.get("animation"), pair.get("statechart")
    if moves and chart and old in moves.inputs and old in (*chart.inputs, *chart.variables):
        message = f"its chart feeds its animation by the name {old!r}. Rename it in both"
        draft.leftovers.append(graph.toml.diagnostic(crowd.location, message, "warning"))
    for port in ("color_variable", "scale_variable"):
        if crowd.keys.get(port) == old:
            draft.edit(user).set((*crowd.location, port), new)
    for at, each in items_of(crowd.keys.get("vary"), (*crowd.location, "vary")):
        if section == "inputs" and isinstance(each, dict) and each.get("input") == old:
            draft.edit(user).set((*at, "input"), new)


def _follow_in_expression(
    draft: Draft, path: Path, mention: Mention, name: str, reference: str, new: str
) -> None:
    graph, edit = draft.graph(path), draft.edit(path)
    node = mention.location[:2]
    is_formula = mention.role == "formula"
    is_hidden = is_formula and new in (*graph.nodes[str(node[1])].keys, *RESERVED_KEYS)
    if is_formula and graph.nodes[str(node[1])].type == "field.expression":
        is_hidden |= new in (*Body._fields, *NOT_IN_FORMULAS)
    if can_stand_in_expressions(new) and not is_hidden:
        events = draft.events(path)
        text = respelled(mention.text, events, lambda t: new if t[:2] == ("value", name) else None)
        edit.set(mention.location, text)
    elif is_formula:  # it keeps its own word for the value, as a port
        edit.connect(reference, (*node, name))
    else:
        raise EditError(
            f"the expression {mention.text!r} couldn't read {new!r}. "
            "Choose a name of letters, digits and _."
        )


def _uses(draft: Draft, path: Path) -> Iterator[tuple[Path, str]]:
    """The nodes, in any file, that stand for a graph."""
    for user, mention in draft.mentions_of("path"):
        if mention.location[-1] == "type" and target_of(draft, mention.text, user) == path:
            yield user, str(mention.location[1])


def users_of(workspace: Workspace, path: Path) -> set[Path]:
    """The graphs that name a file."""
    draft = Draft(workspace)
    found = draft.mentions_of("path")
    return {user for user, mention in found if target_of(draft, mention.text, user) == path}


def rename_file(
    workspace: Workspace, path: Path, destination: Path, unsaved: Mapping[Path, bytes] | None = None
) -> Plan:
    """Renames or moves a graph file, and mends the paths to it and in it.

    A destination with no suffix takes the file's own. For `unsaved`, see `move_files`.
    """
    draft, path = Draft(workspace), path.resolve()
    suffix = "" if "." in destination.name else path.name.removeprefix(stem_of(path))
    destination = destination.parent.resolve() / (destination.name + suffix)
    if (draft.graph(path).kind == "scene") != destination.name.endswith(".scene.toml"):
        raise EditError("a scene's file ends in .scene.toml, and any other graph's in .graph.toml.")
    check_new_file(workspace, destination, path)
    for each in workspace.graphs:
        draft.graph(each)  # which refuses one that can't be read
    Mending(workspace, {path: destination}, unsaved=unsaved).write(draft)
    move_weights(draft, path, destination)
    record(draft, file=path, to=destination)
    stem = stem_of(path)
    pattern = rf"{re.escape(path.name)}|\b{identifier(stem)} import {class_name(stem)}\b"
    plan = plan_with_python_uses(draft, f"Rename {path.name} to {destination.name}", pattern)
    plan.moves[path] = destination
    return plan
