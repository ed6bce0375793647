"""Compiles a pipeline together with the effects that a scene's objects list."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..graphs import GraphError
from ..runtime.world.looks import SHADOW
from .baking.first_need import bake_needed
from .kinds import a_graph
from .loading import build_folder, import_build, variant_folder
from .output import write
from .places import node_files, root_of
from .stamps import Stamp
from .units import Unit
from .workspace import Workspace


def frame_of(workspace: Workspace, pipeline: Unit, scene: Unit) -> Unit:
    """The graph that draws a scene: the pipeline itself, unless the scene has more effects."""
    effects = _effects_of(workspace, scene)
    if not (effects and pipeline.code and scene.code):
        return pipeline
    frame = workspace.compile_with(pipeline, scene, effects)
    left_out = frame.schedule.culled if frame.schedule else {}
    for unit in workspace.with_used([scene]):
        for source in sorted((unit.listed_at.keys() & left_out.keys()) - {SHADOW}):
            message = f"the effect {source!r} is left out, as {left_out[source]}."
            toml = workspace.graph(unit.path).toml
            frame.diagnostics.append(toml.diagnostic(unit.listed_at[source], message, "warning"))
    return frame


def load_frame(
    pipeline: Path,
    scene: Path | None,
    debug: bool = False,
    stubs: Mapping[str, Sequence[str]] | None = None,
) -> tuple[Any, Unit]:
    """The class that draws a scene with a pipeline, and its unit. Raises `GraphError`."""
    workspace = Workspace(scene or pipeline, debug=debug, stubs=stubs)
    own = [each for each in (scene, pipeline) if each and root_of(each) == workspace.root]
    if bake_needed(workspace, [*map(workspace.compile, own)]):
        workspace = Workspace(scene or pipeline, debug=debug, stubs=stubs)
    objects = workspace.compile(scene) if scene else None
    if objects:
        workspace.require([objects])
        if objects.kind not in ("scene", "screen"):
            raise GraphError.at(objects.path, f"this is {a_graph(objects.kind)}, not a scene.")
    if objects and _effects_of(workspace, objects):
        unit = frame_of(workspace, workspace.compile(pipeline), objects)
    else:
        home = root_of(pipeline)
        if home != workspace.root and node_files(home):  # it has node types of its own
            workspace = Workspace(pipeline, debug=debug, stubs=stubs)
        unit = workspace.compile(pipeline)
    if unit.code and unit.kind != "render":
        raise GraphError.at(pipeline, f"this is {a_graph(unit.kind)}, not a render graph.")
    folder = variant_folder(workspace.root, stubs) if stubs else build_folder(workspace.root, debug)
    write(workspace, [unit], folder, stamp=False)
    stamp = Stamp(unit.module, unit.class_name, workspace.package)
    return import_build(folder, stamp, workspace.root), unit


def _effects_of(workspace: Workspace, scene: Unit) -> dict[str, Unit]:
    """What it can spawn counts too, since the frame is compiled before the game runs."""
    used = workspace.with_used([scene])
    return {name: each for unit in used for name, each in unit.effects.items() if name != SHADOW}
