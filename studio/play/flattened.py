"""Finds the files behind a running pipeline's names, such as `bloom/blur` and `outline/mask`."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from ...compiler.frames import frame_of
from ...compiler.levels import levels_from
from ...compiler.report import Problem
from ...compiler.units import Unit
from ...compiler.workspace import Workspace


class Use(NamedTuple):
    """A graph, as a part of a pipeline."""

    prefix: str  # of its nodes' names: empty, or ending in `/`
    unit: Unit


def uses_of(workspace: Workspace, source: str = "") -> list[Use]:
    """A pipeline, or else the project's, and each use of a render graph in it, outer ones first."""
    project = workspace.project
    assert project
    try:
        pipeline = workspace.subgraph(source or project.pipeline, project.file.path)
        scene = workspace.subgraph(project.scene or "", project.file.path)
    except Problem:
        return []
    scenes = [scene]
    for written in project.levels:
        with contextlib.suppress(Problem):
            scenes.append(workspace.subgraph(written, project.file.path))
    levels = levels_from(workspace, scenes) if pipeline.kind == "render" else []
    effects = (use for each in levels for use in _effects_in(frame_of(workspace, pipeline, each)))
    uses = [Use("", pipeline), *dict.fromkeys(effects)]
    for use in uses:
        for name, node_type in sorted(use.unit.nodes.items()):
            if isinstance(inner := node_type.definition, Unit) and inner.kind == "render":
                uses.append(Use(f"{use.prefix}{name}/", inner))
    return uses


def pipeline_of(workspace: Workspace, source: str = "") -> str:
    """A pipeline's source, or else that of the project's, however that is written."""
    project = workspace.project
    assert project
    try:
        path = workspace.find(source or project.pipeline, project.file.path)
    except Problem:
        return source or project.pipeline
    return workspace.compile(path).source


def _effects_in(frame: Unit) -> Iterator[Use]:
    units = {each.source: each for each in frame.subgraphs.values()}
    for name, (outermost, *_) in sorted(frame.origins.items()):
        if outermost.source != frame.source:
            yield Use(f"{name.partition('/')[0]}/", units[outermost.source])


def way_to(name: str, uses: list[Use]) -> list[tuple[Unit, str]]:
    """Each graph that a node is in, outermost first, with the node of that graph that holds it."""
    way = [(unit, node_of(name, prefix)) for prefix, unit in uses]
    return [(unit, node) for unit, node in way if node in unit.nodes]


def node_of(name: str, prefix: str) -> str:
    """In the graph with a prefix, the node that a pass or a `node.port` is or is in, if any."""
    rest = name.removeprefix(prefix) if name.startswith(prefix) else ""
    return rest.partition("/")[0].partition(".")[0]
