"""Renames a screen's exit, or a style class."""

import ast
import re
from pathlib import Path

from ...graphs import EditError, GraphFile
from ...graphs.diagnostics import Location
from ...graphs.edits import Edit
from ...graphs.model import items_of
from ...nodes.library.screen import CLOSED
from ...nodes.library.structure import parse_expression
from ...runtime.ui.styles import SUFFIX, default_theme
from ..kinds.screen.ports import TAKEN
from ..places import path_of, why_read_only
from ..workspace import Workspace
from .leftovers import plain_texts, plan_with_python_uses
from .plans import Draft, Plan, require
from .renaming import _uses


def exits_of(graph: GraphFile) -> dict[Location, str]:
    """By the node that takes each."""
    leavers = (each for each in graph.nodes.values() if each.type == "screen.exit")
    return {each.location: str(each.keys.get("exit", CLOSED)) for each in leavers}


def own_classes(workspace: Workspace) -> list[str]:
    """The style classes that can be renamed."""
    draft = Draft(workspace)
    screens = _screens(draft)
    themes = (workspace.compile(path).screen for path in screens)
    names = {name for each in themes if each and each.theme for name in each.theme.classes}
    return sorted(names - {*default_theme().classes, *_named_as_types(draft, screens)})


def rename_exit(workspace: Workspace, path: Path, old: str, new: str) -> Plan:
    """Changes each `screen.exit` that takes it, and the wires from it wherever the screen is."""
    draft, path = Draft(workspace), path.resolve()
    graph = draft.graph(path)
    exits = exits_of(graph)
    require(old, set(exits.values()), "exit")
    if not new.isidentifier():
        raise EditError(f"{new!r} can't name an exit. Use letters, digits and `_`.")
    if new != old:
        if new in (*TAKEN, *graph.inputs, *exits.values()):
            raise EditError(f"this screen's node already has a key {new!r}. Choose another name.")
        for location in (each for each in exits if exits[each] == old):
            draft.edit(path).set((*location, "exit"), new)
        for user, node in _uses(draft, path):
            if old in draft.graph(user).nodes[node].keys:
                draft.edit(user).rename_key(("nodes", node, old), new)
    return plan_with_python_uses(draft, f"Rename {old} to {new}", _quoted(old))


def rename_style(workspace: Workspace, old: str, new: str) -> Plan:
    """Changes it in every screen of the project, and in their themes."""
    draft = Draft(workspace)
    screens = _screens(draft)
    themes = {path: Edit(path.read_bytes().decode("utf-8-sig")) for path in _themes(draft, screens)}
    tables = {path: draft.graph(path).settings.get("styles") for path in screens}
    tables |= {path: edit.get(("styles",)) for path, edit in themes.items()}
    defined = {path: list(table) for path, table in tables.items() if isinstance(table, dict)}
    own = {name for names in defined.values() for name in names}
    given = {*default_theme().classes, *_named_as_types(draft, screens)}
    if old in given:
        raise EditError(f"{old!r} is the default theme's class, or a widget's own, so it stays.")
    require(old, own, "style class")
    if new != old and (new in own | given or not re.fullmatch(r"[^\s,]+", new)):
        raise EditError(f"{new!r} is a class already, or isn't one word. Choose another name.")
    holders = [path for path, names in defined.items() if old in names and new != old]
    for path in holders:
        if why := why_read_only(path, workspace.root):
            raise EditError(why)
        (themes.get(path) or draft.edit(path)).rename_key(("styles", old), new)
    for path in screens:
        _follow_classes(draft, path, old, new)
    plan = plan_with_python_uses(draft, f"Rename {old} to {new}", _quoted(old))
    plan.texts |= {path: themes[path].text() for path in holders if path in themes}
    plan.leftovers += (
        each for each in plain_texts(draft, old, ()) if "classes" not in each.message
    )
    return plan


def _screens(draft: Draft) -> list[Path]:
    return [path for path in draft.workspace.graphs if draft.graph(path).kind == "screen"]


def _themes(draft: Draft, screens: list[Path]) -> set[Path]:
    workspace = draft.workspace
    units = [workspace.compile(path) for path in screens]
    if faulty := next((each for each in units if each.screen and not each.screen.theme), None):
        raise EditError(f"mend the theme of {faulty.source} first.")
    used = (source for unit in units for source, _ in unit.assets if source.endswith(SUFFIX))
    return {path_of(source, workspace.root) for source in used}


def _named_as_types(draft: Draft, screens: list[Path]) -> set[str]:
    types = (each for path in screens for each in draft.workspace.compile(path).nodes.values())
    return {each.name.rpartition(".")[2] for each in types if each.declaration.is_widget}


def _follow_classes(draft: Draft, path: Path, old: str, new: str) -> None:
    for node in draft.graph(path).nodes.values():
        for at, written in items_of(node.keys.get("classes"), (*node.location, "classes")):
            if isinstance(written, str):
                text = re.sub(r"[^\s,]+", lambda word: new if word[0] == old else word[0], written)
            elif isinstance(written, dict) and isinstance(written.get("expr"), str):
                at, written = (*at, "expr"), written["expr"]
                text = _respelled(written, old, new)
            else:
                continue
            if text != written:
                draft.edit(path).set(at, text)


def _respelled(expression: str, old: str, new: str) -> str:
    """Only the texts that it gives: those in a condition are no classes."""
    try:
        waiting = [parse_expression(expression)]
    except ValueError:
        return expression
    lines = f"({expression}".encode().splitlines(keepends=True)  # as it was parsed
    while waiting:  # from the right, so that the columns hold
        match tree := waiting.pop():
            case ast.IfExp(_, first, last) | ast.BinOp(first, _, last):
                waiting += first, last
            case ast.List(items):
                waiting += items
            case ast.Constant(value) if value == old:
                line = lines[tree.lineno - 1]
                before, after = line[: tree.col_offset], line[tree.end_col_offset :]
                lines[tree.lineno - 1] = before + repr(new).encode() + after
    return b"".join(lines).decode()[1:]


def _quoted(name: str) -> str:
    return rf"""["']{re.escape(name)}["']"""
