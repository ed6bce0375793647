"""Lines and handles for a node. The package's docstring says how to add some."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...diagram.model import Box
from ...play.layers import FIELD, PROBE, SOLID
from . import shapes
from .eye import Eye, Pixel
from .gizmo import along_line
from .ports import Ports
from .space import (
    AXES,
    Array,
    Numbers,
    from_angles,
    is_flat,
    placed,
    size_of,
    snapped,
    unit,
    vector,
)

_ORIGIN = (0.0, 0.0, 0.0)
_LEAST = 0.001  # of a radius or a side
_ARROW = 1.5  # metres
_CROSS = 0.15 * np.stack([AXES, -AXES], axis=1)


@dataclass(frozen=True)
class Subject:
    """A node that is being marked. During a drag its ports have the values so far."""

    ports: Ports
    space: Array  # from the space of its marks to the world's
    is_selected: bool
    is_under_selection: bool = False
    outline: Array | None = None  # of its colliders and joints, as the last build had them
    # Where a direction starts that has no point of its own, such as the middle of a wind's volume.
    anchor: Array = field(default_factory=lambda: np.zeros(3))
    fixed: Collection[str] = ()  # ports whose values come from elsewhere, and so have no handles


@dataclass(frozen=True)
class Lines:
    """An (n, 2, 3) array of segments. `shapes` makes the usual ones."""

    segments: Array
    color: str
    in_world: bool = False  # and not in the subject's space


@dataclass(frozen=True, eq=False)
class Grip:
    """A dot to drag: along an axis, or else across the view, or with Shift over the ground."""

    subject: Subject
    port: str
    at: Array  # in the subject's space, as `axis` is
    axis: Array | None
    value_at: Callable[[Array, float], Any]  # of the port, for a new `at` and a step to snap to
    normal: Array | None = None  # of the one plane that it moves in, if it has one
    # The node's `position` for a new value, if that changes too. Its children stay where they are.
    position_for: Callable[[Any], Array] | None = None

    @property
    def place(self) -> Array:
        """In the world."""
        return placed(self.subject.space, self.at)

    def is_end_on(self, eye: Eye) -> bool:
        """Whether its axis points at the eye, so that it can't be dragged."""
        if self.axis is None:
            return False
        axis = unit(self.subject.space[:3, :3] @ self.axis)
        return abs(float(axis @ eye.towards(self.place))) > 0.98

    def pulled(
        self, eye: Eye, start: Pixel, pixel: Pixel, step: float, *, is_level: bool = False
    ) -> dict[str, Any] | None:
        """The port, if a drag changes it. None where the pointer means nothing."""
        space, place = self.subject.space, self.place
        if is_flat(space):
            return None
        if self.axis is None:
            normal = AXES[eye.floor] if is_level else eye.axes[:, 2]
            normal = normal if self.normal is None else unit(space[:3, :3] @ self.normal)
            first, last = (eye.ray(each).on_plane(place, normal) for each in (start, pixel))
            shift = None if first is None or last is None else last - first
        else:
            axis = unit(space[:3, :3] @ self.axis)
            first, last = (along_line(eye, place, axis, each) for each in (start, pixel))
            shift = None if first is None or last is None else (last - first) * axis
        if shift is None:
            return None
        at = placed(np.linalg.inv(space), place + shift)
        ports, value = self.subject.ports, self.value_at(at, step)
        moved = ports.changed("position", self.position_for(value)) if self.position_for else {}
        return moved | ports.changed(self.port, value)


@dataclass(frozen=True)
class PointHandle:
    """Drags a `Vec3` port. `centre` is what the port counts from."""

    port: str
    centre: Numbers = _ORIGIN

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """None, if the port is wired."""
        if (point := subject.ports.vector(self.port)) is not None:

            def value_at(at: Array, step: float) -> Array:
                return _snapped_where_moved(at - self.centre, point, step)

            yield Grip(subject, self.port, point + self.centre, None, value_at)


@dataclass(frozen=True)
class PointsHandle:
    """Drags each point of a `list[Vec3]` port."""

    port: str

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """None, if any of it is wired."""
        if (points := subject.ports.points(self.port)) is None:
            return
        for index in range(len(points)):

            def value_at(at: Array, step: float, index: int = index) -> Array:
                new = points.copy()
                new[index] = _snapped_where_moved(at, new[index], step)
                return new

            yield Grip(subject, self.port, points[index], None, value_at)


def _snapped_where_moved(new: Array, old: Array, step: float) -> Array:
    return np.where(np.abs(new - old) > 1e-9, snapped(new, step), old)


@dataclass(frozen=True)
class DirectionHandle:
    """Turns a `Vec3` port, which keeps its size. The grip is `length` from `centre`."""

    port: str
    centre: Numbers = _ORIGIN
    length: float = 1.0

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """None, if the port is wired or zero."""
        if (way := subject.ports.vector(self.port)) is not None and way.any():

            def value_at(at: Array, step: float) -> Array:
                new = unit(snapped(unit(at - self.centre), 0.5 * bool(step)))
                return new * size_of(way) if new.any() else way

            yield Grip(subject, self.port, unit(way) * self.length + self.centre, None, value_at)


@dataclass(frozen=True)
class RadiusHandle:
    """Drags a `float` port, by a grip that far from `centre` in each direction."""

    port: str
    centre: Numbers = _ORIGIN
    directions: Numbers = ((1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1))
    share: float = 1.0  # how far a grip is for each unit of the port: 0.5 suits a width

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """None, if the port is wired."""
        if (radius := subject.ports.number(self.port)) is None:
            return
        for way in map(unit, vector(self.directions)):

            def value_at(at: Array, step: float, way: Array = way) -> float:
                return max(float(snapped((at - self.centre) @ way / self.share, step)), _LEAST)

            yield Grip(subject, self.port, way * radius * self.share + self.centre, way, value_at)


@dataclass(frozen=True)
class BoxHandle:
    """Drags a port that is a box's size from side to side, by its faces. The centre stays."""

    port: str
    centre: Numbers = _ORIGIN
    axes: tuple[int, ...] = (0, 1, 2)  # of the port's components: (0, 2) for an area on the ground
    turn: Numbers = ((1, 0, 0), (0, 1, 0), (0, 0, 1))  # the box's own, as `from_angles` gives it

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """None, if the port is wired."""
        if (size := subject.ports.vector(self.port, len(self.axes))) is None:
            return
        for part, axis in enumerate(self.axes):
            for way in np.outer((1, -1), vector(self.turn)[:, axis]):

                def value_at(at: Array, step: float, way: Array = way, part: int = part) -> Array:
                    new = size.copy()
                    new[part] = max(float(snapped(2 * (at - self.centre) @ way, step)), _LEAST)
                    return new

                yield Grip(subject, self.port, way * size[part] / 2 + self.centre, way, value_at)


@dataclass(frozen=True)
class FaceHandle:
    """Drags one face of a box that is centred on its node. The others stay, so the node moves."""

    port: str

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """With a wired `position` or `rotation`, those of a `BoxHandle`."""
        size, position, angles = map(subject.ports.vector, (self.port, "position", "rotation"))
        if size is None or position is None or angles is None:
            yield from BoxHandle(self.port).grips(subject)
            return
        for way in (*AXES, *-AXES):

            def value_at(at: Array, step: float, way: Array = way) -> Array:
                side = max(float(snapped(at @ way + size @ np.abs(way) / 2, step)), _LEAST)
                return np.where(way, side, size)

            def position_for(new: Array, way: Array = way) -> Array:
                return position + from_angles(angles) @ (way * (new - size) / 2)

            yield Grip(subject, self.port, way * size / 2, way, value_at, None, position_for)


@dataclass(frozen=True)
class AngleHandle:
    """Drags a port that is the whole width, in degrees, of a cone round +Z, by its rim."""

    port: str
    tip: Numbers = _ORIGIN
    length: float = 1.0
    ahead: float = 1.0  # -1 for a cone round -Z

    def grips(self, subject: Subject) -> Iterator[Grip]:
        """None, if the port is wired."""
        if (angle := subject.ports.number(self.port)) is None:
            return
        half = math.radians(angle / 2)

        def value_at(at: Array, step: float) -> float:
            x, y, z = at - self.tip
            return float(
                snapped(
                    2 * math.degrees(math.atan2(math.hypot(x, y), z * self.ahead)), 5 if step else 1
                )
            )

        for side in (AXES[0], -AXES[0]):
            way = side * math.sin(half) + AXES[2] * math.cos(half) * self.ahead
            yield Grip(subject, self.port, way * self.length + self.tip, None, value_at, AXES[1])


Mark = (
    Lines
    | PointHandle
    | PointsHandle
    | DirectionHandle
    | RadiusHandle
    | BoxHandle
    | FaceHandle
    | AngleHandle
)
Marker = Callable[[Subject], Iterable[Mark]]

_MARKERS: dict[str, Marker] = {}


def marks(*types: str) -> Callable[[Marker], Marker]:
    """Has a function mark the nodes of some types. `field.*` stands for a whole family."""

    def register(marker: Marker) -> Marker:
        _MARKERS.update(dict.fromkeys(types, marker))
        return marker

    return register


def marker_of(node_type: str) -> Marker | None:
    """What marks a type's nodes, if anything does."""
    return _MARKERS.get(node_type) or _MARKERS.get(f"{node_type.rpartition('.')[0]}.*")


def has_marks(box: Box) -> bool:
    """Whether a node has a marker, or a port with a `Gizmo`."""
    ports = box.node_type.inputs.values() if box.node_type else ()
    return bool(marker_of(box.subtitle)) or any(port.gizmo for port in ports)


def by_gizmos(subject: Subject) -> Iterator[Mark]:
    """A shape and a handle for each port that has a `Gizmo`."""
    ports = subject.ports
    color = PROBE if ports.category == "probe" else FIELD
    for name, gizmo in ((name, port.gizmo) for name, port in ports.inputs.items() if port.gizmo):
        start = subject.anchor if gizmo.shape == "direction" else np.zeros(3)
        at, value = ports.vector(gizmo.at) if gizmo.at else start, ports.vector(name)
        if at is None or value is None:
            continue
        if gizmo.shape == "point":
            yield from (Lines(_CROSS + at + value, color), PointHandle(name, at))
        elif gizmo.shape == "direction" and value.any():
            yield Lines(shapes.arrow(at, at + unit(value) * _ARROW), color)
            yield DirectionHandle(name, at, _ARROW)
        elif gizmo.shape == "radius" and value[0] > 0:  # at 0 its grips would hide the point's
            yield from (Lines(shapes.sphere(value[0], at), color), RadiusHandle(name, at))
        elif gizmo.shape == "box":
            angles = ports.vector(gizmo.turn) if gizmo.turn else np.zeros(3)
            if angles is not None:
                yield Lines(shapes.box(value, at, turn := from_angles(angles)), color)
                yield BoxHandle(name, at, turn=turn)


def as_built(subject: Subject) -> Iterator[Mark]:
    """The marker of other nodes: gizmos, and colliders while they or their owners are selected."""
    yield from by_gizmos(subject)
    if subject.outline is not None and (subject.is_selected or subject.is_under_selection):
        yield Lines(subject.outline, SOLID)


def marked(subject: Subject) -> tuple[list[Lines], list[Grip]]:
    """A node's lines, in the world, and the grips of its handles."""
    lines, grips = [], []
    for mark in (marker_of(subject.ports.type) or as_built)(subject):
        if not isinstance(mark, Lines):
            grips += (
                mark.grips(subject)
                if subject.is_selected and mark.port not in subject.fixed
                else ()
            )
        elif mark.in_world:
            lines.append(mark)
        else:
            lines.append(Lines(placed(subject.space, mark.segments), mark.color, in_world=True))
    return lines, grips
