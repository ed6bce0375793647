"""The move, rotate and scale gizmo: its shape in the view, and what dragging a part of it means."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from .eye import Eye, Pixel
from .space import AXES, Array, about, across, size_of, snapped, unit, vector, wrapped

Tool = Literal["move", "rotate", "scale"]
Axes = tuple[int, ...]  # those that a part acts on. All three: the middle, or the outer ring

ALL: Axes = (0, 1, 2)
LENGTH = 90.0  # of an axis, in pixels
REACH = 8.0  # how near the pointer must be to a line
LEAST_FACTOR = 0.01
_EDGE_ON = 0.2  # a part that the view foreshortens to less than this can't be aimed with
_SQUARE = vector([[0.25, 0.25], [0.45, 0.25], [0.45, 0.45], [0.25, 0.45]])
_ROUND = np.linspace(0, 2 * math.pi, 65)


class Steps(NamedTuple):
    """What drags snap to. Zero is no snapping."""

    metres: float = 0.0
    degrees: float = 0.0
    factor: float = 0.0


class Part(NamedTuple):
    """Something to drag, in pixels."""

    axes: Axes
    form: Literal["arrow", "square", "middle", "ring"]
    points: Array  # an arrow's ends, a square's corners, the middle, or a ring's (n, 2, 2) lines

    def distance(self, pixel: Pixel) -> float:
        """From the pointer. Inside a square or the middle it is nothing."""
        if self.form == "middle":
            return 0.0 if size_of(self.points - pixel) <= REACH + 2 else math.inf
        if self.form == "square":
            edges, offsets = np.roll(self.points, -1, axis=0) - self.points, pixel - self.points
            sides = edges[:, 0] * offsets[:, 1] - edges[:, 1] * offsets[:, 0]
            return 0.0 if (sides >= 0).all() or (sides <= 0).all() else math.inf
        return distance_to_lines(self.points.reshape(-1, 2, 2), pixel)


class Motion(NamedTuple):
    """What a drag does to the world: a stretch, a turn about the pivot, and a shift."""

    shift: Array = np.zeros(3)
    turn: Array = AXES
    stretch: Array = AXES
    text: str = ""
    lands: bool = False  # the shift already has any rise of the ground in it


def distance_to_lines(lines: Array, pixel: Pixel) -> float:
    """To the nearest of some (n, 2, 2) segments."""
    along, offsets = lines[:, 1] - lines[:, 0], pixel - lines[:, 0]
    shares = (offsets * along).sum(axis=1) / np.maximum((along * along).sum(axis=1), 1e-12)
    gaps = offsets - shares.clip(0, 1)[:, None] * along
    return float(np.linalg.norm(gaps, axis=1).min(initial=math.inf))


def along_line(eye: Eye, point: Array, axis: Array, pixel: Pixel) -> float | None:
    """How far from a point along a unit axis the pointer is. None beyond the vanishing point."""
    ends = eye.project(np.stack([point, point + axis * eye.pixel_size(point)]))
    if not (way := unit(ends[1] - ends[0])).any():
        return None
    x, y = ends[0] + way * (way @ (pixel - ends[0]))
    facing = unit(np.cross(axis, np.cross(eye.towards(point), axis)))
    met = eye.ray((x, y)).on_plane(point, facing)
    return None if met is None else float((met - point) @ axis)


@dataclass(frozen=True)
class Gizmo:
    """It has the same size in the view wherever it is."""

    tool: Tool
    pivot: Array
    axes: Array  # (3, 3), as columns
    eye: Eye

    def parts(self) -> list[Part]:
        """Those that can be aimed with from where the eye is."""
        eye = self.eye
        if not eye.sees(self.pivot):
            return []
        length = LENGTH * float(eye.pixel_size(self.pivot))
        facing = eye.towards(self.pivot) @ self.axes
        if self.tool == "rotate":
            rings = [self._ring((n,), self.axes[:, n], length) for n in ALL]
            return [*rings, self._ring(ALL, eye.axes[:, 2], 1.2 * length)]
        parts = [Part(ALL, "middle", eye.project(self.pivot))]
        for n in ALL:
            others = [each for each in ALL if each != n]
            if abs(facing[n]) > _EDGE_ON:
                sides = self.axes[:, others] * np.where(facing[others] < -1e-6, -length, length)
                corners = eye.project(self.pivot + _SQUARE @ sides.T)
                parts.append(Part(tuple(others), "square", corners))
        for n in ALL:
            if math.hypot(*np.delete(facing, n)) > _EDGE_ON:
                ends = self.pivot + np.outer([0.15, 1.0], self.axes[:, n] * length)
                parts.append(Part((n,), "arrow", eye.project(ends)))
        return parts

    def part_at(self, pixel: Pixel) -> Axes | None:
        """What a press there would take hold of."""
        away = [(part.distance(pixel), part.axes) for part in self.parts()]
        distance, axes = min(away, key=lambda each: each[0], default=(math.inf, ALL))
        return axes if distance <= REACH else None

    def _ring(self, axes: Axes, normal: Array, radius: float) -> Part:
        """Its far half is left out, unless it is seen almost face on."""
        first, second = across(normal)
        spokes = np.outer(np.cos(_ROUND), first) + np.outer(np.sin(_ROUND), second)
        lines = np.stack([spokes[:-1], spokes[1:]], axis=1)
        towards = self.eye.towards(self.pivot)
        if axes != ALL and abs(towards @ normal) < 0.95:
            lines = lines[lines.mean(axis=1) @ towards > -0.1]
        return Part(axes, "ring", self.eye.project(self.pivot + radius * lines))


class Pull:
    """One drag of a part of a gizmo."""

    def __init__(self, gizmo: Gizmo, axes: Axes, start: Pixel) -> None:
        self.gizmo, self.axes, self._start = gizmo, axes, start
        self._centre = gizmo.eye.project(gizmo.pivot)
        self._degrees = 0.0  # so far, which may be several turns
        self._last = Motion()

    def to(self, pixel: Pixel, steps: Steps) -> Motion:
        """The whole motion from the start. Where the pointer means nothing, the last one stays."""
        follow = {"move": self._move, "rotate": self._rotate, "scale": self._scale}
        self._last = follow[self.gizmo.tool](pixel, steps) or self._last
        return self._last

    def _point(self, pixel: Pixel) -> Array | None:
        """The pointer, on the part's line or plane."""
        eye, pivot, axes = self.gizmo.eye, self.gizmo.pivot, self.gizmo.axes
        if len(self.axes) == 1:
            distance = along_line(eye, pivot, axis := axes[:, self.axes[0]], pixel)
            return None if distance is None else pivot + distance * axis
        normal = eye.axes[:, 2] if self.axes == ALL else axes[:, 3 - sum(self.axes)]
        return eye.ray(pixel).on_plane(pivot, normal)

    def _move(self, pixel: Pixel, steps: Steps) -> Motion | None:
        start, now = self._point(self._start), self._point(pixel)
        if start is None or now is None:
            return None
        axes = self.gizmo.axes
        amounts = (now - start) @ axes
        # Along the world's axes the pivot lands on the grid. Along others it goes by whole steps.
        base = self.gizmo.pivot @ axes * np.allclose(np.abs(axes).max(axis=0), 1)
        amounts = np.where(np.abs(amounts) > 1e-9, snapped(base + amounts, steps.metres) - base, 0)
        text = "   ".join(f"{'XYZ'[n]} {amounts[n]:+.3f} m" for n in self.axes)
        return Motion(shift=axes @ amounts, text=text)

    def _rotate(self, pixel: Pixel, steps: Steps) -> Motion | None:
        eye, pivot = self.gizmo.eye, self.gizmo.pivot
        axis = eye.axes[:, 2] if self.axes == ALL else self.gizmo.axes[:, self.axes[0]]
        towards = eye.towards(pivot)
        if abs(towards @ axis) < _EDGE_ON:  # the ring is almost a line, and rolls like a wheel
            rolling = unit(np.cross(axis, towards) @ eye.axes[:, :2] * (1, -1))
            self._degrees = math.degrees(rolling @ np.subtract(pixel, self._start) / LENGTH)
        else:
            start, now = (eye.ray(each).on_plane(pivot, axis) for each in (self._start, pixel))
            if start is None or now is None:
                return None
            start, now = start - pivot, now - pivot
            angle = math.degrees(math.atan2(np.cross(start, now) @ axis, start @ now))
            self._degrees += float(wrapped(angle - self._degrees))
        degrees = float(snapped(self._degrees, steps.degrees or 0.1))
        return Motion(turn=about(axis, degrees), text=f"{self._title} {degrees:+.1f}°".strip())

    def _scale(self, pixel: Pixel, steps: Steps) -> Motion | None:
        if self.axes == ALL:
            factor = 2 ** (np.subtract(pixel, self._start) @ (1, -1) / LENGTH)
        else:
            start, now = self._start - self._centre, pixel - self._centre
            factor = now @ start / max(float(start @ start), 1.0)
        factor = max(float(snapped(factor, steps.factor or 0.01)), steps.factor, LEAST_FACTOR)
        factors, axes = np.where(np.isin(ALL, self.axes), factor, 1.0), self.gizmo.axes
        text = f"{self._title} \N{MULTIPLICATION SIGN}{factor:.2f}".strip()
        return Motion(stretch=axes * factors @ axes.T, text=text)

    @property
    def _title(self) -> str:
        return "" if self.axes == ALL else "".join("XYZ"[n] for n in self.axes)
