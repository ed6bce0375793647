"""Writes a project: a floor of 100 furnished offices along five corridors, with every door open."""

import itertools
import json
import math
from pathlib import Path
from typing import Any

import numpy as np
import tomlrt

SIDE, HEIGHT, WALL, AISLE = 5.0, 3.0, 0.2, 2.5  # metres
LAP = 0.004  # by which blocks overlap, or a sample would now and then slip between two
ACROSS, CORRIDORS = 10, 5
WING = 2 * SIDE + AISLE  # two rows of offices, and the corridor between them
LENGTH, DEPTH = ACROSS * SIDE, CORRIDORS * WING
DOOR, WINDOW = (1.0, 0.0, 2.1), (2.4, 0.9, 2.3)  # the width, sill and head of each

Nodes = dict[str, dict[str, Any]]
Hole = tuple[float, float, float]


def _block(middle: Any, size: Any) -> Any:
    """(12, 3, 3) triangles."""
    corners = np.array(list(itertools.product((-0.5, 0.5), repeat=3))) * size + middle
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4]])
    return corners[np.vstack([quads, [1, 5, 7, 3]])[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]


def _turned(foot: Any, height: float, radii: list[float], sides: int, rings: int) -> Any:
    """A solid that is spun about Y, through some radii at even heights."""
    shares, angles = np.linspace(0, 1, rings + 1), np.linspace(0, math.tau, sides + 1)
    radius = np.interp(shares, np.linspace(0, 1, len(radii)), radii)[:, None]
    parts = radius * np.sin(angles), height * shares[:, None], radius * np.cos(angles)
    grid = np.stack(np.broadcast_arrays(*parts), axis=2) + foot
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    return np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3, 3)


def _legs(x: float, z: float, height: float) -> list[Any]:
    feet = itertools.product((-x, x), [0], (-z, z))
    return [_turned(foot, height, [0.015, 0.03, 0.02, 0.035], 12, 9) for foot in feet]


def models() -> dict[str, Any]:
    """The triangles of each, about as many as a game's props have."""
    random = np.random.default_rng(1)
    rails = [_turned((x, 0.45, -0.2), 0.45, [0.012, 0.02, 0.012], 8, 6) for x in (-0.15, 0, 0.15)]
    seat = _block((0, 0.45, 0), (0.44, 0.04, 0.44)), _block((0, 0.9, -0.2), (0.44, 0.08, 0.04))
    boards = [_block((0, y, 0), (1.2, 0.03, 0.32)) for y in np.linspace(0.05, 1.85, 5)]
    ends = [_block((x, 0.95, 0), (0.03, 1.9, 0.32)) for x in (-0.6, 0.6)]
    spots = random.uniform((-0.25, 0.35, -0.25), (0.25, 1.2, 0.25), (40, 3))
    leaves = [_turned(spot, 0.25, [0, 0.07, 0.05, 0], 6, 5) for spot in spots]
    pieces = {
        "block": [_block(0, 1)],
        "desk": [_block((0, 0.73, 0), (1.6, 0.04, 0.8)), *_legs(0.72, 0.32, 0.72)],
        "chair": [*seat, *rails, *_legs(0.19, 0.19, 0.44)],
        "shelf": [*boards, *ends],
        "book": [_turned((0, 0, 0), 0.26, [0, *[0.04] * 20, 0], 6, 4)],
        "plant": [_turned((0, 0, 0), 0.4, [0.14, 0.2, 0.22], 24, 6), *leaves],
        "lamp": [_turned((0, 0, 0), 0.5, [0.1, 0.01, 0.02, 0.01, 0.16, 0.08], 24, 20)],
        "cup": [_turned((0, 0, 0), 0.1, [0.03, 0.045, 0.04], 20, 8)],
    }
    return {name: np.concatenate(each) for name, each in pieces.items()}


def _thing(model: str, position: Any, tint: str, **more: Any) -> dict[str, Any]:
    return {
        "type": "scene.object",
        "model": f"{model}.obj",
        "position": position,
        "tint": tint,
    } | more


def furniture() -> Nodes:
    """An office's, about the middle of its floor: 38 objects."""
    things = [_thing("plant", [x, 0, z], "#4f8f4a") for x, z in ((-1.9, 1.9), (1.9, -1.9))]
    for x in (-1.1, 1.1):
        things += [
            _thing("desk", [x, 0, 0.2], "#a9794a"),
            _thing("lamp", [x - 0.6, 0.75, 0.3], "#e8d9a8"),
            _thing("cup", [x + 0.4, 0.75, 0], "#f0f0f0"),
            _thing("chair", [x, 0, -0.5], "#6b4a2f"),
            _thing("chair", [x, 0, 0.9], "#6b4a2f", rotation=[0, 180, 0]),
            _thing("shelf", [2 * x, 0, -0.6], "#8a6a48", rotation=[0, 90, 0]),
        ]
        places = itertools.product((0.52, 0.97, 1.42), (-1, -0.8, -0.5, -0.3))
        things += [_thing("book", [2 * x, y, z], "#a8453a") for y, z in places]
    return {f"thing_{number}": each for number, each in enumerate(things)}


class Floor:
    """The scene's nodes. `stands` are the middles of its offices, and places in its corridors."""

    def __init__(self) -> None:
        self.nodes: Nodes = {}
        self.stands: list[tuple[float, float]] = []
        self._add("ground", _thing("block", [25, -0.3, 30], "#5d7a48", scale=[200, 0.2, 200]))
        self._room(-AISLE, 0, AISLE, DEPTH)
        for start, end in ((0, 0), (DEPTH, DEPTH)):
            self._wall((-AISLE, start), (0, end), DOOR)
        for wing in range(CORRIDORS):
            self._wing(wing * WING, is_first=wing == 0)
        self._add("sun", {"type": "scene.sun", "direction": [0.5, -0.6, 0.6], "intensity": 2})
        self._add("sky", {"type": "scene.ambient", "intensity": 0.5})
        self.nodes["camera"] = {"type": "scene.camera", "fov": 60}

    def _wing(self, north: float, *, is_first: bool) -> None:
        aisle, south = north + SIDE, north + WING
        self._room(0, aisle, LENGTH, AISLE)
        self._wall((-AISLE, north), (-AISLE, south), WINDOW)
        self._wall((0, aisle), (0, aisle + AISLE), (2, 0, 2.4))
        self._wall((LENGTH, aisle), (LENGTH, aisle + AISLE), (1.6, 0.9, 2.3))
        self.stands += [(x, aisle + AISLE / 2) for x in np.linspace(2, LENGTH - 2, 5).tolist()]
        for west, top in itertools.product(np.arange(ACROSS) * SIDE, (north, aisle + AISLE)):
            west, is_north = float(west), top == north
            east, middle = west + SIDE, (west + SIDE / 2, top + SIDE / 2)
            self._room(west, top, SIDE, SIDE)
            self._add(
                "things", {"type": "office.scene.toml", "position": [middle[0], 0, middle[1]]}
            )
            lamp = {"position": [middle[0], 2.6, middle[1]], "range": 4, "intensity": 2}
            self._add("light", {"type": "scene.point_light", **lamp})
            self.stands.append(middle)
            inner = aisle if is_north else top
            self._wall((west, inner), (east, inner), DOOR)
            self._wall((east, top), (east, top + SIDE), WINDOW if east == LENGTH else None)
            if not west:
                self._wall((0, top), (0, top + SIDE), None)
            if is_first and is_north:
                self._wall((west, north), (east, north), WINDOW)
            elif not is_north:
                self._wall((west, south), (east, south), WINDOW if south == DEPTH else None)

    def _add(self, name: str, node: dict[str, Any]) -> None:
        self.nodes[f"{name}_{len(self.nodes)}"] = node

    def _room(self, west: float, north: float, width: float, depth: float) -> None:
        x, z = west + width / 2, north + depth / 2
        box = {"position": [x, HEIGHT / 2, z], "size": [width, HEIGHT, depth]}
        self._add("room", {"type": "scene.region", **box})
        for y, tint in ((-WALL / 2, "#9c8468"), (HEIGHT + WALL / 2, "#f0f0f0")):
            self._add(
                "slab", _thing("block", [x, y, z], tint, scale=[width + LAP, WALL, depth + LAP])
            )

    def _wall(self, start: Any, end: Any, hole: Hole | None) -> None:
        (x, z), half = np.add(start, end) / 2, math.dist(start, end) / 2
        along = np.subtract(end, start) / (2 * half)
        turn = [0, 90 * int(along[1]), 0]
        pieces = [(-half, half, 0, HEIGHT)]
        if hole:
            edge, sill, head = hole[0] / 2, hole[1], hole[2]
            pieces = [(-half, -edge, 0, HEIGHT), (edge, half, 0, HEIGHT)]
            pieces += [(-edge, edge, head, HEIGHT), *[(-edge, edge, 0, sill)] * bool(sill)]
            gap = {"position": [x, (sill + head) / 2, z], "size": [hole[0], head - sill, 1]}
            self._add("opening", {"type": "scene.portal", "rotation": turn, **gap})
        for left, right, low, high in pieces:
            across, down = (x, z) + along * (left + right) / 2
            size, middle = [right - left + LAP, high - low, WALL], [across, (low + high) / 2, down]
            self._add("wall", _thing("block", middle, "#ddd6c8", rotation=turn, scale=size))


def write(folder: Path) -> Floor:
    """Writes the project there. An office has 16,000 triangles."""
    for name, triangles in models().items():
        lines = [f"v {x:.4f} {y:.4f} {z:.4f}" for x, y, z in triangles.reshape(-1, 3).tolist()]
        lines += [f"f {n} {n + 1} {n + 2}" for n in range(1, 3 * len(triangles), 3)]
        (folder / f"{name}.obj").write_text("\n".join(lines), "utf-8")
    floor = Floor()
    for name, nodes in (("office", furniture()), ("floor", floor.nodes)):
        plain = json.loads(json.dumps({"format": 1, "kind": "scene", "nodes": nodes}))  # no numpy
        (folder / f"{name}.scene.toml").write_text(tomlrt.dumps(plain), "utf-8")
    (folder / "wirework.toml").write_text('scene = "floor.scene.toml"\n', "utf-8")
    return floor
