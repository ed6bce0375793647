"""Narrows a sight through portals, to the windows in which it sees each region.

A window is a rectangle of the picture, from some depth on. So any projection will do, and ways that
lead to one region can be merged, which bounds the work where portals make loops.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pyglm import glm

from .region_boxes import Doubles
from .region_layout import Layout

_MOST_WINDOWS = 4  # of one region. More are merged
_BRIM = 0.005  # metres round a portal, for rounding
_ROUNDING = np.outer([1e-3] * 4 + [4e-6] * 2, (0, 0, 0, 1))  # the device's differs from ours
_NEAR_PLANE = [glm.dvec4(x, y, -1, 1) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
_SIDES = [glm.dvec4(*each, 1) for each in ((0, 0, 1), (1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0))]


class Window(NamedTuple):
    """In normalised device coordinates."""

    left: float = -1.0
    bottom: float = -1.0
    right: float = 1.0
    top: float = 1.0
    near: float = -1.0

    def holds(self, other: "Window") -> bool:
        """Whether all that the other shows is in this."""
        return (
            self.left <= other.left
            and self.bottom <= other.bottom
            and self.right >= other.right
            and self.top >= other.top
            and self.near <= other.near
        )

    def planes(self, matrix: Doubles) -> Doubles:
        """(6, 4), in the world and facing inwards. The matrix is from there to clip space."""
        left, bottom, right, top, near = self
        rows = [1, 0, 0, -left], [-1, 0, 0, right], [0, 1, 0, -bottom], [0, -1, 0, top]
        return (np.array([*rows, [0, 0, 1, -near], [0, 0, -1, 1]]) + _ROUNDING) @ matrix

    def misses(self, matrix: Doubles, planes: Doubles, metres: float) -> bool:
        """Whether all that it shows lies that far outside one of some planes in the world."""
        left, bottom, right, top, near = self
        corners = [(x, y, z, 1) for x in (left, right) for y in (bottom, top) for z in (near, 1)]
        points = np.linalg.solve(matrix, np.array(corners).T)  # whose w may be 0, with no far plane
        slack = metres * np.linalg.norm(planes[:, :3], axis=1)[:, None] * points[3]
        return bool((planes @ points + slack < 0).all(axis=1).any())


Windows = dict[int, list[Window]]  # by region
WHOLE = Window()


class Walker:
    """Walks the portals of one layout."""

    def __init__(self, layout: Layout) -> None:
        self._layout, cubes = layout, layout.portal_cubes
        self._box_planes = layout.boxes.slabs.planes(layout.margin)
        self._planes = [glm.dvec4(*each) for each in np.linalg.inv(cubes)[:, 2].tolist()]
        sides = cubes[:, :, :2] * (1 + _BRIM / np.linalg.norm(cubes[:, :, :2], axis=1))[:, None]
        corners = cubes[:, :, 3:] + sides @ [[-1, 1, 1, -1], [-1, -1, 1, 1]]
        self._corners = [
            [glm.dvec4(*each) for each in portal] for portal in corners.transpose(0, 2, 1).tolist()
        ]

    def windows(self, matrix: Doubles, is_open: Sequence[bool]) -> Windows:
        """What a matrix from the world to clip space sees. `is_open` is for each portal."""
        inverse, to_clip = np.linalg.inv(matrix), glm.dmat4(*matrix.T.ravel().tolist())
        # The point that all rays come from. An orthographic camera's is infinitely far back.
        eye = glm.dvec4(*(-inverse[:, 2]).tolist())
        starts, openings = self._starts(inverse), dict[int, tuple[Window, float] | None]()
        found: Windows = {region: [window] for region, window in starts.items()}
        waiting = deque(starts.items())
        while waiting:
            region, window = waiting.popleft()
            if window not in found[region]:  # a wider one has taken its place
                continue
            for portal, side, beyond in self._layout.links[region]:
                if not is_open[portal] or glm.dot(self._planes[portal], eye) * side <= 0:
                    continue
                if portal not in openings:
                    openings[portal] = _opening([to_clip * each for each in self._corners[portal]])
                narrowed = (opening := openings[portal]) and _through(window, *opening)
                if narrowed and (added := _add(found.setdefault(beyond, []), narrowed)):
                    waiting.append((beyond, added))
        return found

    def _starts(self, inverse: Doubles) -> dict[int, Window]:
        """Rays start on the near plane, and not at the eye: a mirror's is behind the wall."""
        layout, touched = self._layout, dict[int, Window]()
        planes = (self._box_planes.reshape(-1, 4) @ inverse).reshape(-1, 6, 4)
        highest = (
            np.abs(planes[:, :, 0]) + np.abs(planes[:, :, 1]) - planes[:, :, 2] + planes[:, :, 3]
        )
        for box in np.flatnonzero(highest.min(axis=1) >= 0).tolist():
            if cut := _clipped(_NEAR_PLANE, [glm.dvec4(*each) for each in planes[box].tolist()]):
                touched[box] = _bounds(cut)
        boxes = np.array(list(touched), np.intp)
        regions = layout.regions_of(1, np.zeros_like(boxes), boxes)[1].tolist()
        own: Windows = {}
        for box, window in touched.items():
            if box < layout.own_boxes:
                own.setdefault(int(layout.labels[box]), []).append(window)
        return {region: _merged(own[region]) if region in own else WHOLE for region in regions}


def _opening(corners: list[glm.dvec4]) -> tuple[Window, float] | None:
    """The window that a polygon in clip space makes, and its greatest depth."""
    if not (corners := _clipped(corners, _SIDES)):
        return None
    if min(each.w for each in corners) < 1e-9:
        return WHOLE, 1.0
    return _bounds(corners), max(each.z / each.w for each in corners)


def _clipped(polygon: list[glm.dvec4], planes: list[glm.dvec4]) -> list[glm.dvec4]:
    for plane in planes:
        heights = [glm.dot(plane, each) for each in polygon]
        if min(heights) >= 0:
            continue
        if max(heights) < 0:
            return []
        kept, last, below = [], polygon[-1], heights[-1]
        for point, height in zip(polygon, heights, strict=True):
            if (height < 0) != (below < 0):
                kept.append(glm.mix(last, point, below / (below - height)))
            if height >= 0:
                kept.append(point)
            last, below = point, height
        polygon = kept
    return polygon


def _bounds(polygon: list[glm.dvec4]) -> Window:
    xs, ys, zs = zip(*((x / w, y / w, z / w) for x, y, z, w in polygon), strict=True)
    return Window(min(xs), min(ys), max(xs), max(ys), min(zs))


def _through(window: Window, opening: Window, deepest: float) -> Window | None:
    left, bottom = max(window.left, opening.left), max(window.bottom, opening.bottom)
    right, top = min(window.right, opening.right), min(window.top, opening.top)
    if left >= right or bottom >= top or deepest < window.near or opening.near > 1:
        return None
    return Window(left, bottom, right, top, max(window.near, opening.near))


def _merged(windows: list[Window]) -> Window:
    left, bottom, right, top, near = zip(*windows, strict=True)
    return Window(min(left), min(bottom), max(right), max(top), min(near))


def _add(windows: list[Window], new: Window) -> Window | None:
    """Gives the window that came in, if it shows anything more."""
    if any(each.holds(new) for each in windows):
        return None
    windows[:] = [*(each for each in windows if not new.holds(each)), new]
    if len(windows) > _MOST_WINDOWS:
        windows[:] = [_merged(windows)]
    return windows[-1]
