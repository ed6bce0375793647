"""A small modelling kit: sheets of points, and the solids made of them. Metres, with Y up."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

Point = Sequence[float] | np.ndarray
Profile = Sequence[Sequence[float]] | np.ndarray
ORIGIN = (0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Paint:
    """A plain material. The scenes' material graphs build on it."""

    name: str
    color: str
    rough: float = 0.8
    metal: float = 0.0
    glow: float = 0.0
    is_thin: bool = False
    picture: bytes = b""  # a PNG, which may have holes


def unit(vectors: np.ndarray) -> np.ndarray:
    """Each made one long. Zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def rotation(x: float, y: float, z: float) -> np.ndarray:
    """The matrix that rolls about Z, pitches about X, then turns about Y, in degrees."""
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.radians([x, y, z])), np.sin(np.radians([x, y, z]))
    yaw = np.array([[cy, 0, sy], [0, 1, 0], [-sy, 0, cy]])
    pitch = np.array([[1, 0, 0], [0, cx, -sx], [0, sx, cx]])
    return yaw @ pitch @ np.array([[cz, -sz, 0], [sz, cz, 0], [0, 0, 1]])


def rounded(profile: Profile, times: int = 2) -> list[list[float]]:
    """A line with its corners cut off, by Chaikin's method. Its ends stay."""
    points = np.array(profile, float)
    for _ in range(times):
        a, b = points[:-1], points[1:]
        cuts = np.stack([0.75 * a + 0.25 * b, 0.25 * a + 0.75 * b], axis=1).reshape(-1, a.shape[1])
        points = np.vstack([points[:1], cuts[1:-1], points[-1:]])
    return points.tolist()


def bead(radius: float, height: float, steps: int = 9) -> list[list[float]]:
    """The profile of a ball whose middle is at a height."""
    angles = np.linspace(0, np.pi, steps)
    return np.stack([radius * np.sin(angles), height - radius * np.cos(angles)], axis=1).tolist()


class Model:
    """A model being built: for each paint, triangles of corners with a position, normal and UV."""

    def __init__(self, has_uvs: bool = False) -> None:
        self.triangles: dict[Paint, list[np.ndarray]] = {}
        self.has_uvs = has_uvs
        self.shade: Callable[[np.ndarray], np.ndarray] | None = None  # colours, by position
        self.random = np.random.RandomState(7)  # numpy keeps this generator's stream for ever
        self._matrix, self._origin = np.eye(3), np.zeros(3)

    @contextlib.contextmanager
    def at(
        self, place: Point = ORIGIN, turn: Point = ORIGIN, scale: Point | float = 1.0
    ) -> Iterator[None]:
        """Places whatever is added inside it."""
        before = self._matrix, self._origin
        self._origin = self._origin + self._matrix @ np.array(place)
        self._matrix = self._matrix @ (rotation(*turn) * np.array(scale))
        yield
        self._matrix, self._origin = before

    def sheet(self, paint: Paint, points: np.ndarray, normals: np.ndarray | None = None) -> None:
        """Rows of points, which run to the right and upwards as its front is seen."""
        rows, columns, _ = points.shape
        if normals is None:
            across, up = np.gradient(points, axis=1), np.gradient(points, axis=0)
            if np.allclose(points[:, 0], points[:, -1]):  # a closed sheet has no seam
                across[:, 0] = across[:, -1] = points[:, 1] - points[:, -2]
            for pole, beside in ((0, 1), (-1, -2)):
                if np.allclose(across[pole], 0):
                    across[pole] = across[beside]
            normals = np.cross(across, up)
        uvs = np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(1, 0, rows)))
        normals = unit(np.broadcast_to(normals, points.shape) @ np.linalg.inv(self._matrix))
        grid = np.dstack([points @ self._matrix.T + self._origin, normals, uvs * self.has_uvs])
        a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
        faces = np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 8)
        sides = faces[:, 1:, :3] - faces[:, :1, :3]
        has_area = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) > 1e-10
        self.triangles.setdefault(paint, []).append(faces[has_area])

    def panel(self, paint: Paint, width: float, height: float, cells: int = 1) -> None:
        """A rectangle round the origin, which faces +Z."""
        steps = np.linspace(-0.5, 0.5, cells + 1)
        x, y = np.meshgrid(steps * width, steps * height)
        self.sheet(paint, np.dstack([x, y, 0 * x]))

    def box(self, paint: Paint, size: Point, foot: Point = ORIGIN, bevel: float = 0.0) -> None:
        """A box that stands on a point. A bevel lets its edges catch the light."""
        half = np.array(size) / 2
        ends = np.array([-1, -1, 1, 1] if bevel else [-1, 1])
        leans = np.array([-1, 0, 0, 1] if bevel else [0, 0])
        for turn in ((0, 0), (0, 90), (0, 180), (0, 270), (90, 0), (-90, 0)):
            axes = rotation(*turn, 0).T.round()
            corners, lean = (
                np.dstack([*np.meshgrid(each, each), np.ones((len(each),) * 2)]) @ axes
                for each in (ends, leans)
            )
            points = corners * (half - bevel) + unit(lean) * bevel
            self.sheet(paint, points + foot + (0, half[1], 0), lean)

    def lathe(self, paint: Paint, profile: Profile, sides: int = 24, lumps: float = 0.0) -> None:
        """Radii and heights, spun about Y. Sharp corners stay sharp, and `lumps` dents it."""
        line = np.array(profile, float)
        angles = np.arange(sides + 1) % sides * 2 * np.pi / sides
        circle = np.stack([np.sin(angles), 0 * angles, np.cos(angles)], axis=1)
        points = line[:, :1, None] * circle + line[:, 1:, None] * (0, 1, 0)
        for _ in range(8 if lumps else 0):
            wave = self.random.normal(size=3) * 2.2 / line[:, 0].max()
            swell = np.sin(points @ wave + self.random.uniform(0, 6))
            points = points + lumps * swell[..., None] * unit(wave)
        ways = unit(np.diff(line, axis=0))
        corners = np.flatnonzero((ways[:-1] * ways[1:]).sum(axis=1) < 0.6) + 1
        for first, last in itertools.pairwise([0, *corners, len(line) - 1]):
            self.sheet(paint, points[first : last + 1])

    def prism(self, paint: Paint, profile: Profile, sides: int = 4) -> None:
        """As `lathe`, with flat sides. The radii are to the middle of a side."""
        slant = np.tan(np.pi / sides)
        for side, (low, high) in itertools.product(range(sides), itertools.pairwise(profile)):
            with self.at(turn=(0, side * 360 / sides, 0)):
                edges = [[(-r * slant, y, r), (r * slant, y, r)] for r, y in (low, high)]
                self.sheet(paint, np.array(edges))

    def hoop(self, paint: Paint, radius: float, width: float, height: float, sides: int) -> None:
        """A ring about Y, of a rectangular section."""
        inner, y = radius - width, height / 2
        self.lathe(paint, [(inner, -y), (radius, -y), (radius, y), (inner, y), (inner, -y)], sides)

    def tube(self, paint: Paint, path: Profile, radius: Point | float, sides: int = 6) -> None:
        """A pipe along a line, with one radius or one for each point."""
        line = np.array(path, float)
        along = np.gradient(line, axis=0)
        if np.allclose(line[0], line[-1]):
            along[0] = along[-1] = line[1] - line[-2]
        side = unit(np.cross(along, (0.01, 0.02, 1)))
        other = np.cross(unit(along), side)
        angles = (np.arange(sides + 1) % sides * 2 * np.pi / sides)[:, None]
        out = side[:, None] * np.cos(angles) + other[:, None] * np.sin(angles)
        self.sheet(paint, line[:, None] + out * np.reshape(radius, (-1, 1, 1)), out)

    def arch(self, paint: Paint, span: float, top: float, depth: float, point: float = 0.0) -> None:
        """The wall above an opening, from where that springs. `point` makes it Gothic."""
        x, y = arch_line(span, point).T
        low, high = np.stack([x, y, 0 * x], axis=1), np.stack([x, 0 * x + top, 0 * x], axis=1)
        forward = np.array([0, 0, depth / 2])
        for turn in (0, 180):
            with self.at(turn=(0, turn, 0)):
                self.sheet(paint, np.array([low, high]) + forward, np.array([0, 0, 1.0]))
        self.sheet(paint, np.array([low - forward, low + forward]))
        self.sheet(paint, np.array([high + forward, high - forward])[:, [0, -1]])

    def leaf(self, paint: Paint, length: float, width: float, droop: float, steps: int = 2) -> None:
        """A blade that grows along +Y, and bends towards +Z."""
        t = np.linspace(0, 1, steps + 1)
        spine = np.stack([0 * t, t - 0.4 * droop * t * t, droop * t * t], axis=1) * length
        half = (np.sin(np.pi * t**0.7) * width / 2)[:, None] * (1, 0, 0)
        face = np.cross((1, 0, 0), np.gradient(spine, axis=0))[:, None]
        self.sheet(paint, np.stack([spine - half, spine + half], axis=1), face)


def arch_line(span: float, point: float = 0.0) -> np.ndarray:
    """The X and Y of an arch, from left to right."""
    x, radius = -np.cos(np.linspace(0, np.pi, 25)) * span / 2, span / 2 * (1 + point)
    y = np.sqrt(np.maximum(radius**2 - (abs(x) + radius - span / 2) ** 2, 0))
    return np.stack([x, y], axis=1)
