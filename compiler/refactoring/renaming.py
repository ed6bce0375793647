"""Renames a node, a port, a variable, an event or a file, in every graph that mentions it."""

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ...graphs import Diagnostic, EditError, GraphFile
from ...graphs.diagnostics import suggestion
from ...nodes.node_types import RESERVED_KEYS
from ..emit.names import class_name, identifier
from ..finding import stem_of
from ..projects import walk
from ..report import Problem
from ..units import with_subgraphs
from ..workspace import Workspace
from .file_names import check_new_file
from .mentions import (
    Mention,
    can_stand_in_expressions,
    declared_reads,
    mentions,
    path_from,
    renamed_in,
)
from .plans import Draft, Plan


def rename_node(workspace: Workspace, path: Path, old: str, new: str) -> Plan:
    """Renames a node. An object's path changes in every graph that its scene uses."""
    draft, path = Draft(workspace), path.resolve()
    graph = draft.graph(path)
    _require(old, graph.nodes, "node")
    if graph.kind == "scene":
        ancestors = "".join(f"{name}/" for name in _ancestors(graph, old))
        before, after = ancestors + old, ancestors + new
        for unit in with_subgraphs([workspace.compile(path)]):
            for mention in mentions(draft.graph(unit.path), unit):
                if mention.role == "object" and f"{mention.text}/".startswith(f"{before}/"):
                    draft.edit(unit.path).set(mention.location, after + mention.text[len(before) :])
    draft.edit(path).rename_node(old, new)
    if graph.kind == "function":  # Python can't reach its nodes
        return draft.plan(f"Rename {old} to {new}")
    return _finish(draft, f"Rename {old} to {new}", rf"""["'/]{re.escape(old)}["'/]""")


def _ancestors(graph: GraphFile, name: str) -> list[str]:
    parent = graph.parents.get(name)
    return [*_ancestors(graph, parent), parent] if parent else []


def rename_declaration(workspace: Workspace, path: Path, section: str, old: str, new: str) -> Plan:
    """Renames one of a graph's `inputs`, `outputs` or `variables`, wherever it is used."""
    draft, path = Draft(workspace), path.resolve()
    graph, edit = draft.graph(path), draft.edit(path)
    _require(old, getattr(graph, section), section[:-1])
    if section == "inputs" and new in RESERVED_KEYS:
        raise EditError(f"{new!r} is a reserved key, so no node could give it a value.")
    project = workspace.project
    is_pipeline = project and _target(draft, project.pipeline, project.file.path) == path
    if is_pipeline and (section, old) == ("outputs", "screen"):
        raise EditError("the game shows its pipeline's output 'screen', so that name stays.")
    for mention in mentions(graph, workspace.compile(path)):
        if (mention.role, mention.text, section) == ("variable", old, "variables"):
            edit.set(mention.location, new)
        for name, reference in declared_reads(graph, mention).items():
            if reference == f"{section}.{old}":
                _follow_in_expression(draft, path, mention, name, reference, new)
    edit.rename_declaration(section, old, new)
    for user, node in _uses(draft, path):
        if section == "inputs":
            draft.edit(user).rename_key(("nodes", node, old), new)
        elif section == "outputs":
            for wire in draft.graph(user).wires():
                if (wire.node, wire.port) == (node, old):
                    draft.edit(user).set(wire.end, f"{node}.{new}")
    word = re.escape(identifier(old))
    pattern = rf"""\.{word}\b|\b{word}=(?!=)|["']{re.escape(old)}["']"""
    return _finish(draft, f"Rename {old} to {new}", pattern)


def _follow_in_expression(
    draft: Draft, path: Path, mention: Mention, name: str, reference: str, new: str
) -> None:
    graph, edit = draft.graph(path), draft.edit(path)
    node = mention.location[:2]
    is_formula = mention.role == "formula"
    is_hidden = is_formula and new in (*graph.nodes[str(node[1])].keys, *RESERVED_KEYS)
    if can_stand_in_expressions(new) and not is_hidden:
        edit.set(mention.location, renamed_in(mention.text, name, new))
    elif is_formula:  # it keeps its own word for the value, as a port
        edit.connect(reference, (*node, name))
    else:
        raise EditError(
            f"the expression {mention.text!r} couldn't read {new!r}. "
            "Choose a name of letters, digits and _."
        )


def _uses(draft: Draft, path: Path) -> Iterator[tuple[Path, str]]:
    """The nodes, in any file, that stand for a graph."""
    for user, mention in _everywhere(draft, "path"):
        if mention.location[-1] == "type" and _target(draft, mention.text, user) == path:
            yield user, str(mention.location[1])


def users_of(workspace: Workspace, path: Path) -> set[Path]:
    """The graphs that name a file."""
    draft = Draft(workspace)
    found = _everywhere(draft, "path")
    return {user for user, mention in found if _target(draft, mention.text, user) == path}


def event_names(workspace: Workspace) -> list[str]:
    """Every event that is declared, sent or heard."""
    draft = Draft(workspace)
    used = {mention.text for _, mention in _everywhere(draft, "event")}
    return sorted(used.union(*_declared_events(draft).values()))


def _declared_events(draft: Draft) -> dict[Path, Collection[str]]:
    declared: dict[Path, Collection[str]] = {
        path: draft.graph(path).events for path in draft.workspace.graphs
    }
    if project := draft.workspace.project:
        events = project.file.data.get("events")
        declared[project.file.path] = events if isinstance(events, dict) else ()
    return declared


def rename_event(workspace: Workspace, old: str, new: str) -> Plan:
    """Renames an event wherever it is declared, sent or heard."""
    draft = Draft(workspace)
    if not (new := new.strip()):
        raise EditError("a name can't be blank.")
    found = list(_everywhere(draft, "event"))
    declared = _declared_events(draft)
    known = {mention.text for _, mention in found}.union(*declared.values())
    _require(old, known, "event")
    if new in known:
        raise EditError(f"there is already an event {new!r}. Renaming would make the two one.")
    for path, mention in found:
        if mention.text == old:
            draft.edit(path).set(mention.location, new)
    for path, events in declared.items():
        if old in events:
            draft.edit(path).rename_key(("events", old), new)
    plan = _finish(draft, f"Rename {old} to {new}", rf"""["']{re.escape(old)}["']""")
    plan.leftovers += _plain_texts(draft, old, {(path, each.location) for path, each in found})
    return plan


def _plain_texts(draft: Draft, text: str, known: set[tuple[Path, object]]) -> Iterator[Diagnostic]:
    """Ports that hold a name without saying what it is the name of."""
    for path in draft.workspace.graphs:
        graph = draft.graph(path)
        for node in graph.nodes.values():
            for key, value in node.keys.items():
                if value == text and (path, location := (*node.location, key)) not in known:
                    yield graph.toml.diagnostic(location, f"{key} = {text!r}", "warning")


def rename_file(workspace: Workspace, path: Path, destination: Path) -> Plan:
    """Renames or moves a graph file, and mends the paths to it and in it.

    A destination with no suffix takes the file's own.
    """
    draft, path = Draft(workspace), path.resolve()
    suffix = "" if "." in destination.name else path.name.removeprefix(stem_of(path))
    destination = destination.parent.resolve() / (destination.name + suffix)
    if (draft.graph(path).kind == "scene") != destination.name.endswith(".scene.toml"):
        raise EditError("a scene's file ends in .scene.toml, and any other graph's in .graph.toml.")
    check_new_file(workspace, destination, path)
    project = workspace.project
    found = list(_everywhere(draft, "path"))
    if project:
        written = {key: project.file.data.get(key) for key in ("scene", "pipeline")}
        found += [
            (project.file.path, Mention((k,), "path", v))
            for k, v in written.items()
            if isinstance(v, str)
        ]
    for user, mention in found:
        target = _target(draft, mention.text, user)
        if target == path:
            draft.edit(user).set(mention.location, path_from(workspace, user, destination))
        elif user == path and target and _target(draft, mention.text, destination) != target:
            draft.edit(user).set(mention.location, path_from(workspace, destination, target))
    stem = stem_of(path)
    pattern = rf"{re.escape(path.name)}|\b{identifier(stem)} import {class_name(stem)}\b"
    plan = _finish(draft, f"Rename {path.name} to {destination.name}", pattern)
    plan.moves[path] = destination
    return plan


def _target(draft: Draft, written: str, user: Path) -> Path | None:
    try:
        return draft.workspace.find(written, user)
    except Problem:
        return None


def _everywhere(draft: Draft, role: str) -> Iterator[tuple[Path, Mention]]:
    for path in draft.workspace.graphs:
        found = mentions(draft.graph(path), draft.workspace.compile(path))
        yield from ((path, mention) for mention in found if mention.role == role)


def _require(name: str, known: Collection[str], what: str) -> None:
    if name not in known:
        raise EditError(f"there is no {what} {name!r}.{suggestion(name, known)}")


def _finish(draft: Draft, label: str, python_pattern: str) -> Plan:
    """The plan, with the lines of the project's Python that may use the old name."""
    plan = draft.plan(label)
    if draft.workspace.project:
        for folder, _, files in walk(draft.workspace.root):
            for file in (folder / name for name in files if name.endswith(".py")):
                if not os.access(file, os.R_OK):  # such as a link to nowhere
                    continue
                lines = file.read_text("utf-8", errors="replace").split("\n")
                plan.leftovers += [
                    Diagnostic(file, number, line.strip(), severity="warning")
                    for number, line in enumerate(lines, 1)
                    if re.search(python_pattern, line)
                ]
    return plan
