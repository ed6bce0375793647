"""The nodes of a graph that an object has, as things to be marked in that object's space."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ....compiler.units import Unit
from ....graphs.model import split_reference
from ...diagram.model import Box
from ...diagram.values import default_of
from ..scene.arrangement import Arrangement, Inside, Pending
from ..scene.marks import Subject, has_marks
from ..scene.ports import Ports
from ..scene.poses import REST, Pose
from ..scene.space import Array, placed
from . import marks  # noqa: F401  # pyright: ignore[reportUnusedImport]


class Stand(NamedTuple):
    """What an object gives a graph."""

    matrix: Array  # in the world
    inputs: Mapping[str, Any]
    solid: list[Array]  # the lines of its colliders, in the world


def stand_of(scene: Arrangement, attachment: str | None) -> Stand:
    """That of a graph's node in the scene. With none, the graph stands at the origin."""
    owner, outlines = attachment and scene.parent(attachment), scene.survey.outlines
    parts = [owner, *scene.graph.children_of(owner)] if owner else []
    solid = [n for n in parts if n in outlines and scene.boxes[n].subtitle != "scene.joint"]
    lines = [placed(scene.matrix(name), outlines[name]) for name in solid]
    return Stand(
        scene.matrix(attachment), scene.boxes[attachment].keys if attachment else {}, lines
    )


def stand_inside(scene: Arrangement, name: str, inside: Inside, unit: Unit) -> Stand:
    """That of a graph in a node's prefab."""
    matrix, outline = scene.matrix(name), scene.survey.outlines.get(name)
    names = {keyword: port for port, keyword in unit.interface.keywords.items()}
    inputs = {names.get(keyword, keyword): value for keyword, value in inside.inputs.items()}
    is_outer = np.array_equal(inside.matrix, np.eye(4))  # the outline is of the whole prefab
    solid = [placed(matrix, outline)] if outline is not None and is_outer else []
    return Stand(matrix @ inside.matrix, inputs, solid)


def subjects_in(
    stand: Stand, unit: Unit, boxes: Mapping[str, Box], chosen: Collection[str], pending: Pending
) -> Iterator[Subject]:
    """A port that is wired straight from an input is drawn with the stand's value, with no handle.

    A node's volume counts as selected with it.
    """
    space = Pose.of(stand.matrix)._replace(scale=REST.scale).matrix
    inputs = {name: default_of(port) for name, port in unit.interface.inputs.items()}
    inputs |= stand.inputs
    marked = {name: box for name, box in boxes.items() if has_marks(box) and not box.bypass}
    fed = {name: _fed(box, inputs) for name, box in marked.items()}
    ports = {n: Ports(box, fed[n] | dict(pending.get(n, {}))) for n, box in marked.items()}
    volumes = {name: _source(box.keys.get("within"))[0] for name, box in boxes.items()}
    lit = {*chosen, *map(volumes.get, chosen)}
    for name, box in marked.items():
        anchor = ports[volumes[name]].vector("center") if volumes[name] in ports else None
        if box.subtitle == "probe.view_cone" and stand.solid:  # sight starts amid the colliders
            points = np.concatenate(stand.solid).reshape(-1, 3)
            anchor = placed(np.linalg.inv(space), (points.min(axis=0) + points.max(axis=0)) / 2)
        anchor = np.zeros(3) if anchor is None else anchor
        yield Subject(ports[name], space, name in lit, anchor=anchor, fixed=fed[name].keys())


def _source(written: Any) -> tuple[str, str | None]:
    wire = written.get("from") if isinstance(written, Mapping) else None
    return split_reference(wire) if isinstance(wire, str) else ("", None)


def _fed(box: Box, inputs: Mapping[str, Any]) -> dict[str, Any]:
    sources = {port: _source(written) for port, written in box.keys.items()}
    return {
        port: inputs[name]
        for port, (node, name) in sources.items()
        if node == "inputs" and name and name in inputs
    }
