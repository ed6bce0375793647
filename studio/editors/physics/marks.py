"""What the built-in fields and probes show, besides the handles that their ports' gizmos give."""

import math
from collections.abc import Iterator

import numpy as np

from ...play.layers import FIELD, PROBE
from ..scene import shapes
from ..scene.marks import (
    AngleHandle,
    DirectionHandle,
    Lines,
    Mark,
    PointHandle,
    RadiusHandle,
    Subject,
    by_gizmos,
    marks,
)
from ..scene.space import AXES, Array, across, from_angles, unit

_AHEAD = AXES[2]
_SURFACE = np.linspace(-2, 2, 5)  # metres


@marks("field.sphere", "field.box")
def _volume(node: Subject) -> Iterator[Mark]:
    """A soft edge shows as a second, inner one."""
    yield from by_gizmos(node)
    ports, soft = node.ports, node.ports.number("soft")
    if not (soft and node.is_selected) or (centre := ports.vector("center")) is None:
        return
    radius, size, angles = ports.number("radius"), ports.vector("size"), ports.vector("rotation")
    if radius is not None and radius > soft:
        yield Lines(shapes.sphere(radius - soft, centre)[::2], FIELD)
    elif size is not None and angles is not None and size.min() > 2 * soft:
        yield Lines(shapes.box(size - 2 * soft, centre, from_angles(angles)), FIELD)


@marks("field.vortex")
def _vortex(node: Subject) -> Iterator[Mark]:
    yield from by_gizmos(node)
    centre, axis = node.ports.vector("center"), node.ports.vector("axis")
    if centre is not None and axis is not None and axis.any():
        ring = shapes.circle(1, axis, centre)
        ring = ring[::-1, ::-1] if (node.ports.number("swirl") or 0) < 0 else ring
        heads = (shapes.cone(start - end, 0.25, 20, end)[-4:] for start, end in ring[::16])
        yield Lines(np.concatenate([ring, *heads]), FIELD)


@marks("field.buoyancy")
def _buoyancy(node: Subject) -> Iterator[Mark]:
    yield from by_gizmos(node)
    if (surface := node.ports.vector("surface")) is not None:
        rows = np.concatenate([shapes.line((x, 0, -2), (x, 0, 2)) for x in _SURFACE])
        yield Lines(np.concatenate([rows, rows[..., ::-1]]) + surface, FIELD)


@marks("probe.ray")
def _ray(node: Subject) -> Iterator[Mark]:
    origin, way = node.ports.vector("origin"), node.ports.vector("direction")
    yield PointHandle("origin")
    if origin is not None and way is not None and way.any():
        reach = node.ports.number("reach")
        length = min(1.5, 0.6 * reach) if reach else 1.5  # short of the grip for its reach
        yield Lines(shapes.arrow(origin, origin + unit(way) * length), PROBE)
        yield DirectionHandle("direction", origin, length)
        if reach is not None:
            yield Lines(shapes.line(origin, origin + unit(way) * reach), PROBE)
            yield RadiusHandle("reach", origin, [way])


@marks("probe.view_cone")
def _view_cone(node: Subject) -> Iterator[Mark]:
    reach, angle = node.ports.number("reach"), node.ports.number("angle")
    if reach is None or angle is None:
        return
    height = node.ports.number("eye_height")
    eye = node.anchor if height is None else AXES[1] * height
    arcs = [_arc(side, math.radians(angle / 2)) * reach + eye for side in across(_AHEAD)]
    yield Lines(np.concatenate([shapes.cone(_AHEAD, reach, angle / 2, eye), *arcs]), PROBE)
    yield RadiusHandle("reach", eye, [_AHEAD])
    yield AngleHandle("angle", eye, reach)


def _arc(side: Array, half: float) -> Array:
    tilts = np.linspace(-half, half, 25)
    return shapes.line(*(np.outer(np.sin(tilts), side) + np.outer(np.cos(tilts), _AHEAD)))
