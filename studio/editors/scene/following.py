"""Keeps objects' paths true, where graphs name them, when the objects change parents."""

import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path

from ....compiler.kinds.scene.contents import contents_of, paths_in
from ....compiler.refactoring.mentions import Mention, mentions
from ....compiler.units import Unit, with_subgraphs
from ....compiler.workspace import Workspace
from ....graphs.diagnostics import Location
from ....runtime.object_paths import is_within
from .arrangement import Arrangement, is_prefab

Moves = Mapping[str, str]  # the new path of each object that moves, by its old one


def respelled_paths(
    workspace: Workspace, scene: Arrangement, moves: Moves
) -> Iterator[tuple[Path, Location, str]]:
    """The texts that must change, in the scene, in those that place it, and in their graphs.

    A graph's relative path follows only if it comes out the same for every object that has it.
    """
    if not moves:
        return
    own = workspace.compile(scene.graph.path)
    units = dict.fromkeys([own, *map(workspace.compile, workspace.graphs)])
    scenes = [each for each in units if each.kind == "scene"]
    # By unit: the moves in each scene that has it. A path that starts with no dot is that scene's.
    seen_by: dict[Unit, list[Moves]] = {}
    for outer in scenes:
        if own in (family := with_subgraphs([outer])):
            there = moves if outer is own else _placed_in(outer, own, moves)
            for unit in family:
                seen_by.setdefault(unit, []).append(there)
    for unit, all_moves in seen_by.items():
        for mention in mentions(workspace.graph(unit.path), unit):
            if mention.role != "object":
                continue
            if not mention.text.startswith("."):
                texts = {_moved(mention.text, each) for each in all_moves} - {mention.text}
            elif unit is own:
                texts = {
                    _from_node(scene, node, mention.text, moves) for node in _own(scene, mention)
                }
            else:
                users = [] if unit.kind == "scene" else _attachments(scenes, own, unit)
                texts = {_from_node(scene, node, mention.text, moves) for node in users}
            if len(texts) == 1 and texts != {mention.text}:
                yield unit.path, mention.location, texts.pop()


def _moved(path: str, moves: Moves) -> str:
    old = next((each for each in moves if is_within(path, each)), None)
    return path if old is None else moves[old] + path[len(old) :]


def _placed_in(outer: Unit, prefab: Unit, moves: Moves) -> Moves:
    """The moves in each copy of a prefab, unless they change what its outer object is."""
    contents, paths = contents_of(prefab), [*moves, *moves.values()]
    tops = {name for name, inner in contents.nodes.items() if inner.parent is None}
    tops = (tops - moves.keys()) | {path.partition("/")[0] for path in moves.values()}
    root = f"{contents.root}/" if contents.root else ""
    if not all(path.startswith(root) for path in paths) or (not root and len(tops) == 1):
        return {}
    found, by_node = {}, {old.rpartition("/")[2]: old for old in moves}
    for steps, unit, node in paths_in(outer):
        if unit is prefab and (old := by_node.get(node)):
            start = (path := "/".join(steps)).removesuffix(old.removeprefix(root))
            found[path] = start + moves[old].removeprefix(root)
    return found


def _own(scene: Arrangement, mention: Mention) -> list[str]:
    """The node whose parent a path of the scene starts from, if there is such a one."""
    section, node, port = map(str, mention.location[:3])
    is_own = section == "nodes" and node in scene.graph.parents and "." not in port
    return [node] if is_own and not is_prefab(scene.boxes[node].node_type) else []


def _attachments(scenes: list[Unit], own: Unit, graph: Unit) -> list[str]:
    """The nodes of a scene that run a graph, or none if another scene's do too."""
    users = [
        (scene, name)
        for scene in scenes
        for name, node_type in scene.nodes.items()
        if isinstance(unit := node_type.definition, Unit)
        and unit.kind != "scene"
        and graph in with_subgraphs([unit])
    ]
    return [name for _, name in users] if all(scene is own for scene, _ in users) else []


def _from_node(scene: Arrangement, node: str, text: str, moves: Moves) -> str:
    path = scene.path(node)
    old, new = posixpath.dirname(path), posixpath.dirname(_moved(path, moves))
    target = posixpath.normpath(f"{old}/{text}")
    # `.` and `..` mean whichever object is there, and so does a path that leaves a prefab.
    if (
        not text.strip("./")
        or target.startswith(".")
        or (old == new and _moved(target, moves) == target)
    ):
        return text
    found = posixpath.relpath(f"/{_moved(target, moves)}", f"/{new}")
    return found if found.startswith(".") else f"./{found}"
