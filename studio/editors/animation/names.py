"""The clips, joints, morphs and motions that a port could name, in any kind of graph."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ....compiler.finding import source_name, stem_of
from ....compiler.workspace import Workspace
from ....graphs import GraphFile, Node
from ....graphs.model import items_of
from ....runtime.errors import WireworkError
from ...diagram.animation_marks import ANIMATION, CLIP, CROSS_FADE
from ...diagram.offers import Offer
from .models import graphs_of, model_files, models_meant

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
    file = graph.nodes[node].keys.get("file") if sort == "clip" and node in graph.nodes else None
    models = (
        model_files(workspace, [(file, graph)]) if file else models_meant(workspace, graph, node)
    )
    return list(dict.fromkeys(name for rig in _rigs(models) for name in _of(rig, sort)))


def faded_motions(workspace: Workspace) -> Iterator[str]:
    """Those of every cross-fade in the project."""
    nodes = (node for graph in graphs_of(workspace, ANIMATION) for node in graph.nodes.values())
    return (name for node in nodes if node.type == CROSS_FADE for name in _motions_of(node))


def with_clips(editor: "GraphEditor", offers: list[Offer]) -> list[Offer]:
    """Some offers, with a node for each clip that the graph could play. Its kind's come first."""
    plain = next(each for each in offers if each.type == CLIP)
    workspace, keys = editor.project.workspace, [{"clip": n} for n in names_in(editor, "clip")]
    for path in _clip_files(workspace):
        file = source_name(path, workspace.root)
        keys += [{"clip": name, "file": file} for rig in _rigs([path]) for name in rig.clips]
    clips = [plain._replace(name=_node_name(e["clip"]), keys=tuple(e.items())) for e in keys]
    for keyed in filter(_poses_its_object, graphs_of(workspace, "clip")):
        file = source_name(keyed.path, workspace.root)
        clips.append(plain._replace(name=_node_name(stem_of(keyed.path)), keys=(("file", file),)))

    def is_own(offer: Offer) -> bool:
        needs = offer.node_type.needs if offer.node_type else ()
        return offer.type.startswith(f"{ANIMATION}.") and "Context" not in needs  # not logic's

    marked = (each._replace(is_preferred=is_own(each)) for each in (*offers, *clips))
    return sorted(marked, key=lambda each: not each.is_preferred)


def _poses_its_object(clip: GraphFile) -> bool:
    tracks = (node.keys for node in clip.nodes.values())
    return any(t.get("object", ".") == "." and (t.get("joint") or t.get("morph")) for t in tracks)


def _node_name(clip: str) -> str:
    """`Armature|Run Fast` gives `run_fast`."""
    return re.sub(r"\W+", "_", clip.rpartition("|")[2]).strip("_").lower() or "clip"


def _of(rig: "Rig", sort: str | None) -> Any:
    return {"clip": rig.clips, "joint": rig.skeleton.names}.get(sort or "", rig.morphs.names)


def _clip_files(workspace: Workspace) -> list[Path]:
    """The models that any graph takes clips from, besides its own."""
    nodes = ((n, graph) for graph in graphs_of(workspace, ANIMATION) for n in graph.nodes.values())
    return model_files(
        workspace, ((n.keys.get("file"), graph) for n, graph in nodes if n.type == CLIP)
    )


def _rigs(paths: list[Path]) -> "Iterator[Rig]":
    from ....runtime.assets.loading import load_rig

    for path in paths:
        with contextlib.suppress(WireworkError, OSError):  # the compiler reports it
            if rig := load_rig(path):
                yield rig


def _plainly_played(workspace: Workspace) -> Iterator[tuple[Any, GraphFile]]:
    for scene in graphs_of(workspace, "scene"):
        for name, node in scene.nodes.items():
            if node.type == _PLAIN and (parent := scene.nodes.get(scene.parents.get(name, ""))):
                yield parent.keys.get("model"), scene


def _motions(workspace: Workspace, graph: GraphFile, node: str) -> Iterator[str]:
    if node in graph.nodes and graph.nodes[node].type == CROSS_FADE:
        yield from _motions_of(graph.nodes[node])
        return
    yield from faded_motions(workspace)
    yield from (
        name
        for rig in _rigs(model_files(workspace, _plainly_played(workspace)))
        for name in rig.clips
    )


def _motions_of(fade: Node) -> Iterator[str]:
    listed = items_of(fade.keys.get("motions", ["idle"]), ())
    return (name for _, name in listed if isinstance(name, str))
