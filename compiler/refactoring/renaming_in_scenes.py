"""Follows a renamed object or input into paths, prefabs' overrides and CSV tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...graphs import Diagnostic, GraphError
from ...graphs.diagnostics import Location
from ...graphs.files import read_bytes
from ..dataflow.values import is_computed
from ..kinds.scene.contents import TABLE, contents_of, paths_in
from ..kinds.scene.tables import NAME
from ..report import Problem
from ..tables.cells import loosely
from ..tables.respelling import respelled_table
from ..units import Unit, with_subgraphs
from .mentions import mentions
from .plans import Draft


def follow_object(draft: Draft, path: Path, old: str, new: str) -> None:
    """In the graphs of its scene, and of every scene that places that one."""
    home = draft.workspace.compile(path)
    line = [old]
    while line[0] in draft.graph(path).parents:
        line.insert(0, draft.graph(path).parents[line[0]])
    is_root = contents_of(home).root == old  # whose name is lost where it is placed
    for scene in dict.fromkeys([home, *_scenes(draft)]):
        if home not in (family := with_subgraphs([scene])) or (is_root and scene is not home):
            continue
        paths = {each for each, *origin in paths_in(scene) if origin == [home, old]}
        paths = {tuple(line)} if scene is home else {each for each in paths if each[-1] == old}
        # A relative path could start anywhere, so it changes unless a namesake may be meant.
        rivals = [e for e in family if e.kind == "scene" and e is not home and old in e.nodes]
        doubtful = with_subgraphs(each for each in rivals if scene is home or each is not scene)
        for unit in dict.fromkeys([*family, *_clips_made_on(draft, scene)]):
            is_sure = unit not in doubtful and (scene is home or not rivals)
            _follow_paths(draft, unit, paths, old if is_sure else None, new)
    _follow_keys(draft, _Renaming(draft, path, old, new, is_node=True))


def follow_input(draft: Draft, path: Path, old: str, new: str) -> None:
    """Wherever a scene sets it from outside its node, and in nodes that spawn or wear its graph."""
    for user, mention in draft.mentions_of("path"):
        takes_inputs = mention.location[-1] in ("prefab", "graph")
        if takes_inputs and target_of(draft, mention.text, user) == path:
            draft.edit(user).rename_key((*mention.location[:2], old), new)
    _follow_keys(draft, _Renaming(draft, path, old, new, is_node=False))


def target_of(draft: Draft, written: object, user: Path) -> Path | None:
    """The file that a graph names, if there is one."""
    try:
        return draft.workspace.find(written, user) if isinstance(written, str) else None
    except Problem:
        return None


def _scenes(draft: Draft) -> list[Unit]:
    units = map(draft.workspace.compile, draft.workspace.graphs)
    return [unit for unit in units if unit.kind == "scene"]


def _clips_made_on(draft: Draft, scene: Unit) -> list[Unit]:
    """Those that name it as their `scene`. It may be that nothing plays them yet."""
    clips = (e for e in map(draft.workspace.compile, draft.workspace.graphs) if e.kind == "clip")
    return [
        each
        for each in clips
        if target_of(draft, draft.graph(each.path).settings.get("scene"), each.path) == scene.path
    ]


def _follow_paths(
    draft: Draft, unit: Unit, paths: set[tuple[str, ...]], relative: str | None, new: str
) -> None:
    for mention in mentions(draft.graph(unit.path), unit):
        steps = mention.text.split("/") if mention.role == "object" else []
        for index, step in enumerate(steps):
            if step == relative if steps[0].startswith(".") else tuple(steps[: index + 1]) in paths:
                text = "/".join([*steps[:index], new, *steps[index + 1 :]])
                draft.edit(unit.path).set(mention.location, text)


@dataclass(frozen=True)
class _Renaming:
    draft: Draft
    path: Path
    old: str
    new: str
    is_node: bool  # or else an input

    def step_in(self, start: Path | None, steps: Sequence[str], loose: bool = False) -> int | None:
        """Which step of `node.node.port` has the old name, if that is read from some scene."""
        spelled = loosely if loose else str
        for index, step in enumerate(map(spelled, steps)):
            if start is None:
                break
            graph = self.draft.graph(start)
            nodes = {spelled(name): each for name, each in graph.nodes.items()}
            is_node = graph.kind == "scene" and step in nodes and index + 1 < len(steps)
            if (start, step, is_node) == (self.path, spelled(self.old), self.is_node):
                return index
            if is_node and nodes[step].type == "scene.material":
                start = target_of(self.draft, nodes[step].keys.get("graph"), start)
            else:
                start = self.graph_of(start, nodes[step].type) if is_node else None
        return None

    def graph_of(self, user: Path, node_type: str) -> Path | None:
        """The file that a node's type is, if it is one."""
        return target_of(self.draft, node_type, user) if node_type.endswith(".toml") else None


def _follow_keys(draft: Draft, renaming: _Renaming) -> None:
    for scene in _scenes(draft):
        nodes, user = draft.graph(scene.path).nodes.values(), scene.path
        files = {node.name: renaming.graph_of(user, node.type) for node in nodes}
        prefabs = {
            n: each for n, each in files.items() if each and draft.graph(each).kind == "scene"
        }
        for node in nodes:
            if prefab := prefabs.get(node.name):
                _follow_overrides(renaming, user, node.location, node.keys, prefab)
                table = target_of(draft, node.keys.get(TABLE), user)
                _follow_table(renaming, table, [prefab], draft.workspace.compile(prefab), None)
            elif node.type == "scene.table":
                table = target_of(draft, node.keys.get("file"), user)
                _follow_table(renaming, table, [user, *prefabs.values()], scene, user)


def _follow_overrides(
    renaming: _Renaming, user: Path, node: Location, keys: Any, prefab: Path
) -> None:
    renamed = {}
    for written in _leaves(keys):
        steps = [(depth, step) for depth, key in enumerate(written) for step in key.split(".")]
        index = renaming.step_in(prefab, [step for _, step in steps])
        if index is None or (index == 0 and not renaming.is_node):  # that is the node's own port
            continue
        depth = steps[index][0]
        steps[index] = depth, renaming.new
        renamed[written[: depth + 1]] = ".".join(step for at, step in steps if at == depth)
    for written, key in renamed.items():
        renaming.draft.edit(user).rename_key((*node, *written), key)


def _leaves(table: Any) -> Iterator[tuple[str, ...]]:
    for key, value in table.items():
        if isinstance(value, dict) and not is_computed(value):
            yield from ((key, *rest) for rest in _leaves(value))
        else:
            yield (key,)


def _follow_table(
    renaming: _Renaming, table: Path | None, starts: list[Path], scene: Unit, rows_in: Path | None
) -> None:
    """A heading is read from one of `starts`. The rows name the objects of `rows_in`."""
    draft, old = renaming.draft, renaming.old
    inputs = (each for each in with_subgraphs([scene]) if old in each.interface.inputs)
    takers = {each.path for each in inputs if each.interface.exits or each.kind == "scene"}

    def heading(cell: str) -> str:
        steps = cell.strip().split(".")
        found = (renaming.step_in(start, steps, loose=True) for start in starts)
        index = next((each for each in found if each is not None), None)
        is_bare = loosely(steps[0]) == loosely(old) and renaming.path in takers
        if table and index is None and is_bare and not renaming.is_node:
            if len(takers) == 1:
                index = 0
            else:
                message = f"column {cell.strip()!r} may also be for other graphs"
                draft.leftovers.append(Diagnostic(table, 1, message, severity="warning"))
        if index is None:
            return cell
        return ".".join([*steps[:index], renaming.new, *steps[index + 1 :]])

    names = {old: renaming.new} if renaming.is_node and rows_in == renaming.path else {}
    try:
        content = table and (draft.files.get(table) or read_bytes(table))
    except GraphError:
        return  # the scene's own check says why
    if table and content and (after := respelled_table(content, heading, NAME, names)) != content:
        draft.files[table] = after
