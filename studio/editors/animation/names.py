"""The clips, joints, morphs and motions that a port could name, in any kind of graph."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....compiler.finding import source_name
from ....compiler.report import Problem
from ....compiler.units import Unit, with_subgraphs
from ....compiler.workspace import Workspace
from ....graphs import GraphError, GraphFile, Node
from ....graphs.model import SUFFIXES, items_of
from ....runtime.errors import WireworkError
from ...diagram.animation_marks import ANIMATION, CLIP, CROSS_FADE
from ...diagram.offers import Offer

if TYPE_CHECKING:
    from ....runtime.assets.rigs import Rig
    from ...graph_editor import GraphEditor

SORTS = "clip", "joint", "morph", "motion"
_PLAIN = "scene.animation"


def names_in(editor: "GraphEditor", sort: str | None, node: str = "") -> list[str]:
    """Those of the model that a node is about or, if that isn't known, of all that it could be."""
    workspace, graph = editor.project.workspace, editor.document.graph
    if sort == "motion":
        return list(dict.fromkeys(_motions(workspace, graph, node)))
    if sort != "clip" and graph.kind != ANIMATION:
        from ..rig.names import rig_names

        return rig_names(editor, sort or "")
    models = _models(workspace, graph, node, sort)
    return list(
        dict.fromkeys(name for rig in _rigs(_paths(workspace, models)) for name in _of(rig, sort))
    )


def faded_motions(workspace: Workspace) -> Iterator[str]:
    """Those of every cross-fade in the project."""
    nodes = (node for graph in _graphs(workspace, ANIMATION) for node in graph.nodes.values())
    return (name for node in nodes if node.type == CROSS_FADE for name in _motions_of(node))


def with_clips(editor: "GraphEditor", offers: list[Offer]) -> list[Offer]:
    """Some offers, with a node for each clip that the graph could play. Its kind's come first."""
    plain = next(each for each in offers if each.type == CLIP)
    workspace, keys = editor.project.workspace, [{"clip": n} for n in names_in(editor, "clip")]
    for path in _clip_files(workspace):
        file = source_name(path, workspace.root)
        keys += [{"clip": name, "file": file} for rig in _rigs([path]) for name in rig.clips]
    clips = [plain._replace(name=_node_name(e["clip"]), keys=tuple(e.items())) for e in keys]

    def is_own(offer: Offer) -> bool:
        needs = offer.node_type.needs if offer.node_type else ()
        return offer.type.startswith(f"{ANIMATION}.") and "Context" not in needs  # not logic's

    return sorted([*offers, *clips], key=lambda each: not is_own(each))


def host_of(workspace: Workspace, path: Path) -> Unit | None:
    """An animation graph itself, if it has a model, or else the first with one that uses it."""
    unit = workspace.compile(path)
    if workspace.graph(path).settings.get("model"):
        return unit
    hosts = (g for g in _graphs(workspace, ANIMATION) if g.settings.get("model"))
    units = (workspace.compile(each.path) for each in hosts)
    return next((each for each in units if unit in with_subgraphs([each])), None)


def _node_name(clip: str) -> str:
    """`Armature|Run Fast` gives `run_fast`."""
    return re.sub(r"\W+", "_", clip.rpartition("|")[2]).strip("_").lower() or "clip"


def _of(rig: "Rig", sort: str | None) -> Any:
    return {"clip": rig.clips, "joint": rig.skeleton.names}.get(sort or "", rig.morphs.names)


def _clip_files(workspace: Workspace) -> list[Path]:
    """The models that any graph takes clips from, besides its own."""
    nodes = ((n, graph) for graph in _graphs(workspace, ANIMATION) for n in graph.nodes.values())
    return _paths(workspace, ((n.keys.get("file"), graph) for n, graph in nodes if n.type == CLIP))


def _paths(workspace: Workspace, models: Iterable[tuple[Any, GraphFile]]) -> list[Path]:
    paths = dict[Path, None]()
    for written, graph in models:
        if isinstance(written, str) and written and not written.lower().endswith(SUFFIXES):
            with contextlib.suppress(Problem, GraphError):
                paths[workspace.find(written, graph.path)] = None
    return list(paths)


def _rigs(paths: list[Path]) -> "Iterator[Rig]":
    from ....runtime.assets.loading import load_rig

    for path in paths:
        with contextlib.suppress(WireworkError, OSError):  # the compiler reports it
            if rig := load_rig(path):
                yield rig


def _models(
    workspace: Workspace, graph: GraphFile, node: str, sort: str | None
) -> list[tuple[Any, GraphFile]]:
    keys = graph.nodes[node].keys if node in graph.nodes else {}
    if sort == "clip" and keys.get("file"):
        return [(keys["file"], graph)]
    if graph.kind == ANIMATION:
        host = host_of(workspace, graph.path)
        graph = workspace.graph(host.path) if host else graph
        return [(graph.settings.get("model"), graph)]
    parent = graph.nodes.get(graph.parents.get(node, ""))
    return [(parent.keys.get("model"), graph)] if parent else [*_plainly_played(workspace)]


def _plainly_played(workspace: Workspace) -> Iterator[tuple[Any, GraphFile]]:
    for scene in _graphs(workspace, "scene"):
        for name, node in scene.nodes.items():
            if node.type == _PLAIN and (parent := scene.nodes.get(scene.parents.get(name, ""))):
                yield parent.keys.get("model"), scene


def _motions(workspace: Workspace, graph: GraphFile, node: str) -> Iterator[str]:
    if node in graph.nodes and graph.nodes[node].type == CROSS_FADE:
        yield from _motions_of(graph.nodes[node])
        return
    yield from faded_motions(workspace)
    yield from (
        name for rig in _rigs(_paths(workspace, _plainly_played(workspace))) for name in rig.clips
    )


def _motions_of(fade: Node) -> Iterator[str]:
    listed = items_of(fade.keys.get("motions", ["idle"]), ())
    return (name for _, name in listed if isinstance(name, str))


def _graphs(workspace: Workspace, kind: str) -> Iterator[GraphFile]:
    for path in workspace.graphs:
        with contextlib.suppress(GraphError):
            if (graph := workspace.graph(path)).kind == kind:
                yield graph
