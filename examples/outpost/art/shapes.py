"""A small kit for low-poly models: boxes, beams and turned shapes, in metres with Y up."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

Point = Sequence[float] | np.ndarray
ORIGIN = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Finish:
    """A material. Its picture, if it has one, repeats every `tile` metres."""

    name: str
    paint: Callable[[], np.ndarray] | None = None
    tile: float = 1.0
    metal: float = 0.0
    rough: float = 0.9
    glow: tuple[float, float, float] = (0.0, 0.0, 0.0)
    is_thin: bool = False


MATT = Finish("matt")
CLOTH = Finish("cloth", is_thin=True)
METAL = Finish("metal", metal=0.6, rough=0.4)


def srgb(color: str) -> np.ndarray:
    """The channels of `#rrggbb`, from 0 to 1."""
    return np.array(list(bytes.fromhex(color[1:]))) / 255


def rotation(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    """The matrix that rolls about Z, pitches about X, then turns about Y, in degrees."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians([x, y, z])), np.sin(np.radians([x, y, z]))
    yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    pitch = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    return yaw @ pitch @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])


class Shape:
    """A model being built. Its colours darken towards the ground, over `shade` metres."""

    def __init__(self, shade: float = 0.0) -> None:
        self.corners: dict[Finish, list[list[float]]] = {}  # position, colour, UV and weights
        self.random = np.random.RandomState(7)  # numpy keeps this generator's stream for ever
        self._shade = shade

    def face(self, points: Sequence[Point], color: str, finish: Finish = MATT) -> None:
        """A convex polygon, anticlockwise from the front."""
        polygon = np.array(points, float)
        normal = np.cross(polygon, np.roll(polygon, -1, axis=0)).sum(axis=0)
        if np.linalg.norm(normal) < 1e-9:
            return
        normal /= np.linalg.norm(normal)
        across = np.cross([0, 1, 0], normal) if abs(normal[1]) < 0.99 else np.array([1.0, 0, 0])
        across /= np.linalg.norm(across)
        axes = np.stack([across, np.cross(across, normal)], axis=1)
        uvs = polygon @ axes / finish.tile + 0.5 if finish.paint else np.zeros((len(polygon), 2))
        light = np.interp(polygon[:, 1:2], (0, self._shade), (0.5, 1)) if self._shade else 1.0
        colors = np.tile(srgb(color) ** 2.2, (len(polygon), 1)) * light
        rows = np.hstack([polygon, colors, uvs, self._weights(polygon)]).tolist()
        for second, third in itertools.pairwise(rows[1:]):
            if second[:3] != third[:3] and rows[0][:3] not in (second[:3], third[:3]):
                self.corners.setdefault(finish, []).extend([rows[0], second, third])

    def _weights(self, polygon: np.ndarray) -> np.ndarray:
        return np.zeros((len(polygon), 0))

    def loft(self, rings: np.ndarray, color: str, finish: Finish = MATT, caps: bool = True) -> None:
        """A skin over rings of points, which run upwards, anticlockwise from above."""
        for low, high in itertools.pairwise(rings):
            for i in range(len(low)):
                self.face([low[i - 1], low[i], high[i], high[i - 1]], color, finish)
        if caps:
            self.face(rings[0][::-1], color, finish)
            self.face(rings[-1], color, finish)

    def box(
        self, size: Point, at: Point, color: str, finish: Finish = MATT, taper: float = 1.0
    ) -> None:
        """A box that stands on a point. Its top is `taper` times as wide as its foot."""
        foot = np.array([[1, 0, 1], [1, 0, -1], [-1, 0, -1], [-1, 0, 1]]) * size / 2
        self.loft(np.array([foot, foot * taper + (0, size[1], 0)]) + at, color, finish)

    def beam(
        self, start: Point, end: Point, width: float, color: str, finish: Finish = MATT
    ) -> None:
        """A square bar between two points."""
        along = np.subtract(end, start) / np.linalg.norm(np.subtract(end, start))
        side = np.cross(along, (0, 0, 1) if abs(along[1]) > 0.95 else (0, 1, 0))
        side *= width / 2 / np.linalg.norm(side)
        other = np.cross(along, side)
        ring = np.array([side + other, other - side, -side - other, side - other])
        self.loft(np.array([ring + start, ring + end]), color, finish)

    def turned(
        self,
        profile: Sequence[tuple[float, float]],
        sides: int,
        color: str,
        finish: Finish = MATT,
        at: Point = ORIGIN,
        turn: Point = ORIGIN,
        stretch: Point = (1, 1, 1),
        rough: float = 0.0,
        caps: bool = True,
    ) -> None:
        """A profile of radii and heights, spun about Y. `rough` shakes each point by a share."""
        angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
        circle = np.stack([np.sin(angles), np.zeros(sides), np.cos(angles)], axis=1)
        rings = []
        for radius, height in profile:
            shaken = circle + rough * self.random.uniform(-1, 1, (sides, 3))
            rings.append(shaken * radius + (0, height, 0))
        self.loft((np.array(rings) * stretch) @ rotation(*turn).T + at, color, finish, caps)
