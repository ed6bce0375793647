"""The lines and handles of the built-in scene nodes."""

import math
from collections.abc import Iterator

import numpy as np

from ...play.layers import JOINT, SOLID, TRIGGER
from . import shapes
from .marks import (
    AngleHandle,
    BoxHandle,
    DirectionHandle,
    Lines,
    Mark,
    RadiusHandle,
    Subject,
    as_built,
    marks,
)
from .space import is_flat, unit, vector

LIGHT, CAMERA, AREA = "#f2d574", "#9ec5ff", "#c79bf2"
SOUND, FAINT_SOUND = "#6fd8c0", "#4a9a8c"
PROBE, FOG = "#62c9c3", "#b8c4d6"
_AHEAD = vector([0, 0, -1])  # of cameras and lights
_LEVEL = (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1)
_WIDE = 16 / 9


@marks("scene.trigger")
def _trigger(node: Subject) -> Iterator[Mark]:
    if node.ports.value("shape") == "box":
        if (size := node.ports.vector("size")) is not None:
            yield Lines(shapes.box(size), TRIGGER)
            yield BoxHandle("size")
    elif (radius := node.ports.number("radius")) is not None:
        yield Lines(shapes.sphere(radius), TRIGGER)
        yield RadiusHandle("radius")


@marks("scene.collider")
def _collider(node: Subject) -> Iterator[Mark]:
    """Measures that are typed can be dragged. Any other shape is as the game would make it."""
    if not (node.is_selected or node.is_under_selection):
        return
    shape, size = node.ports.value("shape"), node.ports.vector("size")
    radius, height = node.ports.number("radius"), node.ports.number("height")
    if shape == "box" and size is not None:
        yield from (Lines(shapes.box(size), SOLID), BoxHandle("size"))
    elif shape == "sphere" and radius:
        yield from (Lines(shapes.sphere(radius), SOLID), RadiusHandle("radius"))
    elif shape == "capsule" and radius and height:
        yield Lines(shapes.capsule(radius, height), SOLID)
        yield RadiusHandle("radius", directions=_LEVEL)
        yield RadiusHandle("height", directions=((0, 1, 0), (0, -1, 0)), share=0.5)
    else:
        yield from as_built(node)


@marks("scene.character")
def _character(node: Subject) -> Iterator[Mark]:
    radius, height = node.ports.number("radius"), node.ports.number("height")
    if not (radius and height):
        yield from as_built(node)
    elif node.is_selected or node.is_under_selection:
        middle = vector([0, height / 2, 0])
        yield Lines(shapes.capsule(radius, height) + middle, SOLID)
        yield RadiusHandle("radius", middle, _LEVEL)
        yield RadiusHandle("height", directions=[(0, 1, 0)])


@marks("scene.joint")
def _joint(node: Subject) -> Iterator[Mark]:
    if not (node.is_selected or node.is_under_selection):
        return
    kind, axis, length = (
        node.ports.value("kind"),
        node.ports.vector("axis"),
        node.ports.number("length"),
    )
    yield Lines(shapes.sphere(0.08), JOINT)
    if kind in ("hinge", "slider") and axis is not None and axis.any():
        yield Lines(shapes.arrow(-1.5 * unit(axis), 1.5 * unit(axis)), JOINT)
        yield DirectionHandle("axis", length=1.5)
        if kind == "hinge":
            yield Lines(shapes.circle(0.4, axis), JOINT)
    elif kind in ("rope", "spring") and length:
        yield from (Lines(shapes.sphere(length), JOINT), RadiusHandle("length"))
    # With an `other`, the far end is in that one's space.
    far = None if node.ports.value("other") else node.ports.vector("other_point")
    if far is not None:
        yield Lines(shapes.line(node.space[:3, 3], far), JOINT, in_world=True)


@marks("scene.point_mass")
def _point_mass(node: Subject) -> Iterator[Mark]:
    """Its object's scale doesn't change it."""
    radius, is_shown = node.ports.number("radius"), node.is_selected or node.is_under_selection
    if radius and is_shown and not is_flat(node.space):
        yield Lines(shapes.sphere(radius, node.space[:3, 3]), SOLID, in_world=True)
        for way, scale in zip(np.eye(3), np.linalg.norm(node.space[:3, :3], axis=0), strict=True):
            yield RadiusHandle("radius", directions=[way, -way], share=1 / scale)


@marks("scene.point_masses")
def _point_masses(node: Subject) -> Iterator[Mark]:
    if (size := node.ports.vector("size")) is not None:
        outline = shapes.sphere(0.5) if node.ports.value("shape") == "sphere" else shapes.box(1)
        yield from (Lines(outline * size, AREA), BoxHandle("size"))


@marks("scene.crowd")
def _crowd(node: Subject) -> Iterator[Mark]:
    if (area := node.ports.vector("area", 2)) is not None:
        outline = shapes.circle(0.5) if node.ports.value("shape") == "disc" else shapes.box(1)
        yield Lines(outline * (area[0], 0, area[1]), AREA)
        yield BoxHandle("area", axes=(0, 2))


@marks("scene.path_map")
def _path_map(node: Subject) -> Iterator[Mark]:
    if node.is_selected and (width := node.ports.number("width")) is not None:
        yield Lines(shapes.line((-width / 2, 0, 0), (width / 2, 0, 0)), AREA)
        yield RadiusHandle("width", directions=((1, 0, 0), (-1, 0, 0)), share=0.5)


@marks("scene.probe")
def _probe(node: Subject) -> Iterator[Mark]:
    if node.ports.value("shape") == "box":
        if (size := node.ports.vector("size")) is not None:
            yield from (Lines(shapes.box(size), PROBE), BoxHandle("size"))
    elif (radius := node.ports.number("radius")) is not None:
        yield from (Lines(shapes.sphere(radius), PROBE), RadiusHandle("radius"))


@marks("scene.fog_volume")
def _fog_volume(node: Subject) -> Iterator[Mark]:
    if (size := node.ports.vector("size")) is not None:
        outline = shapes.sphere(0.5) if node.ports.value("shape") == "sphere" else shapes.box(1)
        yield from (Lines(outline * size, FOG), BoxHandle("size"))


@marks("scene.camera")
def _camera(node: Subject) -> Iterator[Mark]:
    depth = 4.0 if node.is_selected else 1.0
    is_parallel = node.ports.value("projection") == "orthographic"
    top = depth * math.tan(math.radians(min(node.ports.number("fov") or 50, 170) / 2))
    top = (node.ports.number("height") or 10) / 2 if is_parallel else top
    corners = vector([(x * _WIDE, y, 0) for x, y in ((1, 1), (1, -1), (-1, -1), (-1, 1))]) * top
    far = corners + depth * _AHEAD
    edges = np.stack([corners * is_parallel, far], axis=1)
    yield Lines(np.concatenate([edges, shapes.line(*far, far[0])]), CAMERA)


@marks("scene.sound")
def _sound(node: Subject) -> Iterator[Mark]:
    """Its distances are the world's, whatever its parent's scale."""
    near, reach, inner, outer = map(
        node.ports.number, ("near", "range", "cone_inner", "cone_outer")
    )
    if node.ports.value("flat") is True or is_flat(node.space):
        return
    scale = np.linalg.norm(node.space[:3, :3], axis=0)
    is_shown, has_cone = node.is_selected or node.is_under_selection, (outer or 360) < 360
    for port, radius, color in (("near", near, SOUND), ("range", reach, FAINT_SOUND)):
        if is_shown and radius:
            yield Lines(shapes.sphere(radius) / scale, color)
            for axis in (0, 2):
                ways = np.outer((1, -1), np.eye(3)[axis])
                yield RadiusHandle(port, directions=ways, share=1 / scale[axis])
    length = min(reach or math.inf, 3 * max(near or 1, 1)) if is_shown else 0.6
    for port, angle, color in (("cone_inner", inner, SOUND), ("cone_outer", outer, FAINT_SOUND)):
        if has_cone and angle is not None:
            yield Lines(shapes.cone(_AHEAD, length, min(angle, outer or 360) / 2) / scale, color)
            yield AngleHandle(port, length=length / scale[2], ahead=-1)


@marks("scene.sun")
def _sun(node: Subject) -> Iterator[Mark]:
    if node.is_selected:
        yield Lines(shapes.arrow((0, 0, 0), 3 * _AHEAD), LIGHT)


@marks("scene.point_light")
def _point_light(node: Subject) -> Iterator[Mark]:
    if node.is_selected and (reach := node.ports.number("range")) is not None:
        yield Lines(shapes.sphere(reach), LIGHT)
        yield RadiusHandle("range")


@marks("scene.spot_light")
def _spot_light(node: Subject) -> Iterator[Mark]:
    reach, angle = node.ports.number("range"), node.ports.number("angle")
    if reach is not None and angle is not None:
        yield Lines(shapes.cone(_AHEAD, reach if node.is_selected else 0.6, angle), LIGHT)
        yield RadiusHandle("range", directions=[_AHEAD])
