"""Keeps objects' paths true, where graphs name them, when the objects change parents."""

import posixpath
from collections.abc import Iterator, Mapping
from pathlib import Path

from ....compiler.refactoring.mentions import Mention, mentions
from ....compiler.units import with_subgraphs
from ....compiler.workspace import Workspace
from ....graphs.diagnostics import Location
from .arrangement import Arrangement, is_prefab


def respelled_paths(
    workspace: Workspace, scene: Arrangement, moves: Mapping[str, str]
) -> Iterator[tuple[Path, Location, str]]:
    """The texts that must change, given the old and the new path of each object that moves.

    A relative path follows only in the scene's own file: a graph's may start from many objects.
    """

    def moved(path: str) -> str:
        old = next((each for each in moves if f"{path}/".startswith(f"{each}/")), None)
        return path if old is None else moves[old] + path[len(old) :]

    def from_owner(mention: Mention) -> str:
        section, node, port = map(str, mention.location[:3])
        is_own = section == "nodes" and node in scene.graph.parents and "." not in port
        if not is_own or is_prefab(scene.boxes[node].node_type):
            return mention.text
        old, new = (posixpath.dirname(each) for each in (scene.path(node), moved(scene.path(node))))
        target = posixpath.normpath(f"{old}/{mention.text}")
        # `.` and `..` mean whichever object is there, and so does a path that leaves a prefab.
        if not mention.text.strip("./") or target.startswith("."):
            return mention.text
        text = posixpath.relpath(f"/{moved(target)}", f"/{new}")
        return text if text.startswith(".") else f"./{text}"

    own = workspace.compile(scene.graph.path)
    for unit in with_subgraphs([own]) if moves else ():
        for mention in mentions(workspace.graph(unit.path), unit):
            if mention.role == "object" and (unit is own or not mention.text.startswith(".")):
                text = from_owner(mention) if mention.text.startswith(".") else moved(mention.text)
                if text != mention.text:
                    yield unit.path, mention.location, text
