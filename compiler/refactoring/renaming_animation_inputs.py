"""Follows a renamed input or variable of an animation graph into the logic that sets it."""

import functools
from collections.abc import Collection
from pathlib import Path

from ...nodes.library.animation_actions import set_input
from ..animation_offers import Reach
from ..units import with_subgraphs
from .plans import Draft


def follow_animation_input(draft: Draft, path: Path, section: str, old: str, new: str) -> None:
    """An `animation.set` that may also be for another's input of that name is only listed."""
    workspace = draft.workspace
    if section == "outputs" or new == old:
        return
    renamed = _declaring(draft, path, section, old)
    if not any(draft.graph(each).kind == "animation" for each in renamed):
        return
    units = [*map(workspace.compile, workspace.graphs)]
    reach = functools.cache(lambda: Reach(units, workspace.root))
    for unit in units:
        graph = draft.graph(unit.path)
        for name in (name for name, each in unit.nodes.items() if each.definition is set_input):
            node = graph.nodes[name]
            if node.keys.get("input") != old:
                continue
            takers = reach().takers(unit, node.keys.get("object", "."), old)
            # A subgraph's variables join its user's, and its inputs don't.
            within = with_subgraphs if section == "variables" else list
            ours = [bool(t) and any(e.path in renamed for e in within([t])) for t in takers]
            at = (*node.location, "input")
            if all(ours):
                draft.edit(unit.path).set(at, new)
            elif any(ours):
                message = f"input = {old!r} may also be for another animator"
                draft.leftovers.append(graph.toml.diagnostic(at, message, "warning"))


def _declaring(draft: Draft, path: Path, section: str, name: str) -> Collection[Path]:
    """The graphs in which the name changes: a shared variable's does in all that have it."""

    def scope(graph: Path) -> object:
        table = draft.graph(graph).variables.get(name)
        return table.get("scope") if isinstance(table, dict) else None

    if section != "variables" or scope(path) not in ("agent", "squad", "game"):
        return {path}
    return {path, *(each for each in draft.workspace.graphs if scope(each) == scope(path))}
