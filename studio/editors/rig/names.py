"""The joints and morphs that a port could name."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from ....compiler.kinds.clip.reading import read_clip
from ....compiler.report import Problem
from ....graphs import GraphError, GraphFile
from ....runtime.object_paths import is_within, whole_path
from ...graph_editor import GraphEditor
from ..clip.targets import Target, targets_of
from ..scene.arrangement import Arrangement


def rig_names(editor: GraphEditor, sort: str) -> list[str]:
    """`sort` is `joint` or `morph`. They are those of the model that the selected node means."""
    rigs = (Target("", model=model).rig() for model in dict.fromkeys(_models(editor)))
    parts = (rig.morphs if sort == "morph" else rig.skeleton for rig in rigs if rig)
    return list(dict.fromkeys(name for part in parts for name in part.names))


def _models(editor: GraphEditor) -> list[Path]:
    """Where that can't be told, it could be any that a scene has."""
    workspace, graph = editor.project.workspace, editor.document.graph
    node = next((graph.nodes[name] for name in editor.selected_nodes()), None)
    if isinstance(model := graph.settings.get("model"), str) and "scene" not in graph.settings:
        with contextlib.suppress(Problem):
            return [workspace.find(model, graph.path)]
    meant: list[Target] = []
    if node and graph.kind == "clip":
        every = targets_of(workspace, graph.path, read_clip(graph))
        meant = [each for each in every if each.path == node.keys.get("object", ".")]
    elif node and graph.kind == "scene" and (parent := graph.parents.get(node.name)):
        path = whole_path(Arrangement(graph, {}).path(parent), str(node.keys.get("target", "")))
        meant = [each for each in _in_scene(editor, graph) if is_within(each.path, path)]
    if not any(each.model for each in meant):
        meant = [each for scene in _scenes(editor) for each in _in_scene(editor, scene)]
    return [each.model for each in meant if each.model]


def _in_scene(editor: GraphEditor, scene: GraphFile) -> list[Target]:
    no_clip = read_clip(GraphFile(scene.path, "format = 1"))
    return targets_of(editor.project.workspace, scene.path, no_clip, scene.path)


def _scenes(editor: GraphEditor) -> Iterator[GraphFile]:
    workspace = editor.project.workspace
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            if (graph := workspace.graph(path)).kind == "scene":
                yield graph
