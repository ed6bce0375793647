"""The step that gives grass and fur fewer shells and fins with distance, and at last none."""

import dataclasses
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..render import Group, Made, PartShader, Sight, Viewer
from ..terrain.model import key_of
from .pelts import Pelt
from .strands import smoothstep
from .swards import (
    COARSE,
    FINE,
    FINS,
    SHELL_CELLS,
    SHELLS,
    TILE,
    Sward,
    fin_triangles,
    fins_in_tile,
    tiles_within,
)

_PROBES = np.indices((3, 3)).reshape(2, -1).T / 2  # where a tile's ground is looked at


@dataclass(frozen=True)
class Fading:
    """See `fur.shells`. `effort` is the tier's share of the shells and fins."""

    shells: int
    pixels: float
    texture: float
    fins: float
    effort: float = 1.0

    def __call__(self, sight: Sight, groups: Sequence[Group]) -> Iterator[Group]:
        """The step."""
        every = sight.view.made
        swards = [each for each in every.values() if isinstance(each, Sward)]
        for group in groups:
            made = every.get(group.path)
            if isinstance(made, Pelt | Sward) and group.form == group.path:
                if sight.is_cameras and isinstance(made, Sward):
                    yield from self._grass(sight, group, made)
                elif sight.is_cameras and isinstance(made, Pelt):
                    yield self._fur(sight.camera, group, made)
                continue
            for sward in swards if sight.is_cameras else ():
                ground = every.get(group.form) if isinstance(group.form, str) else group.form
                if ground and ground.shader and group.path == key_of(sward.land):
                    fade = {f"{sward.prefix}_fade": self._ranges(sight.camera, sward)}
                    group = dataclasses.replace(group, form=_with(ground, fade))
            yield group

    def _fur(self, camera: Viewer, group: Group, pelt: Pelt) -> Group:
        assert pelt.values is not None
        values, (middles, halves) = pelt.values[group.rows], group.spans()
        far = np.linalg.norm(middles - np.array(camera.eye), axis=1) - halves.min(axis=1)
        scale = camera.pixels_per_metre(far)
        spanned = values[:, 0, 2] * scale
        standing = smoothstep(self.texture / 4, self.texture, spanned)
        most = max(self.shells * self.effort, 1)
        count = 1 + np.minimum(spanned / self.pixels * self.effort, most - 1) * standing
        shown = standing * min(self.fins, 1) if pelt.is_fins else count - values[:, 1, 0]
        values[:, 0, 1], values[:, 0, 3], values[:, 1, 1] = shown.clip(0, 1), 1 / count, 2 / scale
        values[:, 0, 2] *= standing
        values[:, 1, 2] = standing
        return group.with_values(values).only(shown > 0)

    def _ranges(self, camera: Viewer, sward: Sward) -> tuple[float, float, float, float]:
        """As `ww_grass_fade`."""
        grass, scale = sward.grass, float(camera.pixels_per_metre(1.0))
        end = min(grass.reach, grass.height * scale / max(self.texture, 1e-3))
        full = grass.thickness * scale / self.pixels * (self.fins * self.effort) ** 0.5
        shells_end = grass.height * scale / (10 * self.pixels) * self.effort
        return max(full, 1e-3), max(end, 1e-3), shells_end, self.shells * self.effort**2 / 3

    def _grass(self, sight: Sight, group: Group, sward: Sward) -> Iterator[Group]:
        full, end, shells_end, most = fade = self._ranges(sight.camera, sward)
        tiles, far, steepness = _tiles_in_sight(sight, sward, end)
        one = group.only(np.zeros(1, np.intp)).drawn_as(_with(sward, {"ww_grass_fade": fade}))

        def laid(which: Any) -> Group:
            values = np.zeros((np.count_nonzero(which), 1, 4), np.float32)
            values[:, 0, :2] = tiles[which]
            return one.only(np.zeros(len(values), np.intp)).with_values(values)

        total = fins_in_tile(sward.grass)
        halvings = (np.log2(np.maximum((far / full) ** 2 / 1.25, 1)) * 2).clip(0, 28) // 1 / 2
        for each in np.unique(halvings).tolist() if self.fins else ():
            shape = FINE if each < 1 else COARSE
            ranges = [(0, math.ceil(total / 2**each) * len(shape))]
            fins = laid(halvings == each).with_indices(SHELLS, ranges=[])
            yield fins.with_indices(FINS, fin_triangles(total, shape), ranges)

        counts = most * (1 - smoothstep(0.2, 1, far / min(shells_end, end)))
        counts = np.ceil(counts * smoothstep(0.25, 0.7, steepness)).astype(int)
        for each in np.unique(counts[counts > 0]).tolist():
            shells = laid(counts == each).with_indices(FINS, ranges=[])
            yield shells.with_indices(SHELLS, ranges=[(0, each * 2 * SHELL_CELLS**2)])


def _tiles_in_sight(sight: Sight, sward: Sward, end: float) -> tuple[Any, Any, Any]:
    """Those that have grass, how near each comes, and the sine of the steepest look at it."""
    land, eye = sward.land, np.array(sight.camera.eye)
    margin = sward.reach * np.array([[-0.5, 0, -0.5], [0.5, 1, 0.5]])

    def seen(tiles: Any, lowest: Any, highest: Any) -> tuple[Any, Any]:
        low = np.insert(tiles * TILE, 1, lowest, axis=1)
        high = np.insert((tiles + 1) * TILE, 1, highest, axis=1)
        far = np.linalg.norm(eye - eye.clip(low, high), axis=1).clip(1e-3)
        boxes = np.hstack([low + margin[0], high + margin[1]]).T.astype(np.float32)
        return (far < end) & sight.sees(boxes), far

    tiles = tiles_within(math.ceil(end)) + np.floor(eye[::2] / TILE)
    tiles = tiles[seen(tiles, *land.terrain.box[:, 1] * land.matrix[1, 1] + land.matrix[1, 3])[0]]
    points = (tiles[:, None] + _PROBES) * TILE
    heights, (columns, rows) = land.heights(points), land.spots(points)
    last_row, last_column = np.subtract(sward.cover.shape, 1)
    cover = np.zeros(heights.shape, bool)
    for whole in np.floor, np.ceil:
        spots = whole(rows).clip(0, last_row), whole(columns).clip(0, last_column)
        cover |= sward.cover[spots[0].astype(int), spots[1].astype(int)] > 0
    is_drawn, far = seen(tiles, heights.min(axis=1), heights.max(axis=1))
    is_drawn &= (cover & land.holds(points)).any(axis=1)
    points = np.insert(points[is_drawn], 1, heights[is_drawn], axis=2)
    rise = (land.normals(points) * (eye - points)).sum(axis=2).max(axis=1)
    return tiles[is_drawn], far[is_drawn], rise / far[is_drawn]


def _with(made: Made, uniforms: dict[str, Any]) -> Made:
    def changed(shader: Any) -> PartShader:
        return dataclasses.replace(shader, uniforms={**shader.uniforms, **uniforms})

    if isinstance(made.shader, Mapping):
        return dataclasses.replace(made, shader={n: changed(e) for n, e in made.shader.items()})
    return dataclasses.replace(made, shader=changed(made.shader))
