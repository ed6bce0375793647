"""Which models a graph, or one of its nodes, is about."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ....compiler.report import Problem
from ....compiler.units import Unit, with_subgraphs
from ....compiler.workspace import Workspace
from ....graphs import GraphError, GraphFile
from ....graphs.model import SUFFIXES
from ....runtime.object_paths import is_within, whole_path
from ...diagram.animation_marks import ANIMATION


def graphs_of(workspace: Workspace, kind: str) -> Iterator[GraphFile]:
    """Those that can be read."""
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            if (graph := workspace.graph(path)).kind == kind:
                yield graph


def host_of(workspace: Workspace, path: Path) -> Unit | None:
    """An animation graph itself, if it has a model, or else the first with one that uses it."""
    unit = workspace.compile(path)
    if workspace.graph(path).settings.get("model"):
        return unit
    hosts = (g for g in graphs_of(workspace, ANIMATION) if g.settings.get("model"))
    units = (workspace.compile(each.path) for each in hosts)
    return next((each for each in units if unit in with_subgraphs([each])), None)


def model_files(workspace: Workspace, written: Iterable[tuple[Any, GraphFile]]) -> list[Path]:
    """Each comes with the graph that names it. Whatever leads to no model is left out."""
    paths = dict[Path, None]()
    for text, graph in written:
        if isinstance(text, str) and text and not text.lower().endswith(SUFFIXES):
            with contextlib.suppress(Problem, GraphError):
                paths[workspace.find(text, graph.path)] = None
    return list(paths)


def models_meant(workspace: Workspace, graph: GraphFile, node: str) -> list[Path]:
    """Where that can't be told, it could be any that a scene has."""
    if graph.kind == ANIMATION and (host := host_of(workspace, graph.path)):
        graph = workspace.graph(host.path)
    own = model_files(workspace, [(graph.settings.get("model"), graph)])
    if graph.kind == ANIMATION or (own and "scene" not in graph.settings):
        return own
    return list(dict.fromkeys(_of_objects(workspace, graph, node)))


def _of_objects(workspace: Workspace, graph: GraphFile, node: str) -> list[Path]:
    # These bring in the assets' readers, which the studio starts without.
    from ....compiler.kinds.clip.reading import ClipReading, read_clip
    from ..clip.targets import Target, targets_of
    from ..scene.arrangement import Arrangement

    def in_scene(scene: GraphFile) -> list[Target]:
        return targets_of(workspace, scene.path, ClipReading({}), scene.path)

    meant: list[Target] = []
    if graph.kind == "clip" and node in graph.nodes:
        every = targets_of(workspace, graph.path, read_clip(graph))
        meant = [each for each in every if each.path == graph.nodes[node].keys.get("object", ".")]
    elif graph.kind == "scene" and (parent := graph.parents.get(node)):
        target = str(graph.nodes[node].keys.get("target", ""))
        path = whole_path(Arrangement(graph, {}).path(parent), target)
        meant = [each for each in in_scene(graph) if is_within(each.path, path)]
    if not any(each.model for each in meant):
        meant = [each for scene in graphs_of(workspace, "scene") for each in in_scene(scene)]
    return [each.model for each in meant if each.model]
