"""Finds the lamps that may reach each part of the camera's view, for clusters.glsl to read.

The view is cut into columns, rows and slices of depth. Each of those has a bit for every lamp, and
a point's lamps are those in all three of its own. So the work doesn't grow with the lamps' sizes,
and no cluster can overflow.

The table has a line for each `GROUP` lamps, nearest first. It holds their three texels each; then a
texel of bits for each column, row and slice; then, in the first line, each slice's span of lines.
"""

from collections.abc import Collection, Hashable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ....runtime.assets.model import Floats
from ....runtime.render import Frame, Stage

COLUMNS, ROWS, SLICES = 128, 72, 128
GROUP = 96  # a float holds 24 bits exactly
MARGIN = 1.05  # pixels just outside the picture are shaded too, for derivatives
LIMITS = (
    *(f"COLUMNS {COLUMNS}", f"ROWS {ROWS}", f"SLICES {SLICES}"),
    *(f"GROUP {GROUP}", f"MARGIN {MARGIN}"),
)
SUN, SPOT = 0, 2  # as in stage.glsl

_made = WeakKeyDictionary[Stage, dict[Hashable, dict[str, Any]]]()


def cluster_uniforms(frame: Frame, without: Collection[int]) -> dict[str, Any]:
    """The table of the stage's lamps, but for some indices. A frame's passes share it."""
    made = _made.setdefault(frame.stage, {})
    key = frozenset(without), frame.stage.view_projection.to_bytes()
    if key not in made:
        table, depth = lamp_table(frame.stage, without)
        made[key] = {"ww_lamps": frame.upload(table, format="color32"), "ww_lamp_depth": depth}
    return made[key]


def lamp_table(stage: Stage, without: Collection[int]) -> tuple[Floats, tuple[float, ...]]:
    """The table, and the plane whose distance is 0 before the first slice and 1 after the last."""
    is_wanted = stage.all_lights["kind"] != SUN
    is_wanted[list(without)] = False
    indices = np.flatnonzero(is_wanted)
    centers, radii = _spheres(stage.all_lights[indices])
    ahead = -np.array(stage.view.to_list())[:, 2]
    depths = ahead[:3] @ centers.T + ahead[3]
    order = depths.argsort(kind="stable")
    indices, centers, radii, depths = indices[order], centers[order], radii[order], depths[order]

    x, y, _, w = np.array(stage.view_projection.to_list()).T
    columns, rows = _strips(x, w, COLUMNS, centers, radii), _strips(y, w, ROWS, centers, radii)
    is_seen = columns.any(axis=0) & rows.any(axis=0)
    start = max(float(np.min(depths - radii, where=is_seen, initial=1e30)), 0) * is_seen.any()
    length = float(np.max(depths - start, where=is_seen, initial=0)) + 1e-3
    # Slices grow with their distance, and the outer two have no end.
    cuts = (start + length * np.linspace(0, 1, SLICES + 1)[:, None] ** 2).astype(np.float32)
    cuts[0], cuts[-1] = -np.inf, np.inf
    nearest, farthest = np.array([depths - radii, depths + radii], np.float32)
    slices = (farthest >= cuts[:-1]) & (nearest <= cuts[1:]) & is_seen

    lines = max(-(-len(indices) // GROUP), 1)
    lamps = np.zeros((lines * GROUP, 3, 4), np.float32)
    lamps[: len(indices)] = _texels(stage.all_lights[indices], indices)
    bits = _words(np.concatenate([columns, rows, slices]), lines)
    is_used = bits[:, -SLICES:].max(axis=2) > 0
    spans = np.zeros((lines, SLICES, 4), np.float32)
    spans[0, :, 0] = is_used.argmax(axis=0)
    spans[0, :, 1] = (lines - is_used[::-1].argmax(axis=0)) * is_used.any(axis=0)
    table = np.concatenate([lamps.reshape(lines, -1, 4), bits, spans], axis=1)
    return table, tuple(((ahead - [0, 0, 0, start]) / length).tolist())


def _spheres(lamps: NDArray[np.void]) -> tuple[Floats, Floats]:
    """The smallest sphere round the light of each."""
    cosine = np.where(lamps["kind"] == SPOT, np.maximum(lamps["cos_edge"], 0), 0)
    is_narrow = cosine * cosine > 0.5
    along = np.where(is_narrow, 0.5 / np.maximum(cosine, 0.5), cosine)
    radii = np.where(is_narrow, along, np.sqrt(1 - cosine * cosine))
    reach = np.minimum(np.abs(lamps["range"]), 1e18)  # glTF's default is infinite
    # The centre of a vast cone's sphere would be too coarse a number.
    is_vast = reach > 1e4
    along[is_vast], radii[is_vast] = 0, 1
    return lamps["position"] + lamps["direction"] * (along * reach)[:, None], radii * reach


def _strips(
    axis: NDArray[np.float64], w: NDArray[np.float64], count: int, centers: Floats, radii: Floats
) -> NDArray[np.bool_]:
    """Whether each sphere touches each strip of the picture, along one axis of clip space."""
    planes = axis - np.linspace(-MARGIN, MARGIN, count + 1)[:, None] * w
    planes = (planes / np.linalg.norm(planes[:, :3], axis=1, keepdims=True)).astype(np.float32)
    past = planes[:, :3] @ centers.T + planes[:, 3:]
    return (past[:-1] >= -radii) & (past[1:] <= radii)


def _texels(lamps: NDArray[np.void], indices: NDArray[np.intp]) -> Floats:
    """Position and range; colour and index; and the plane that gives the cone's fade."""
    texels = np.zeros((len(lamps), 3, 4), np.float32)
    texels[:, 0, :3], texels[:, 0, 3] = lamps["position"], lamps["range"]
    texels[:, 1, :3], texels[:, 1, 3] = lamps["color"], indices
    is_spot = lamps["kind"] == SPOT
    steepness = is_spot / np.maximum(lamps["cos_core"] - lamps["cos_edge"], 1e-3)
    texels[:, 2, :3] = lamps["direction"] * steepness[:, None]
    texels[:, 2, 3] = np.where(is_spot, -lamps["cos_edge"] * steepness, 1)
    return texels


def _words(touches: NDArray[np.bool_], lines: int) -> Floats:
    """(strips, lamps) truths as (lines, strips, 4) whole numbers of 24 bits."""
    packed = np.packbits(touches, axis=1, bitorder="little")
    whole = np.zeros((len(touches), lines * GROUP // 8), np.float32)
    whole[:, : packed.shape[1]] = packed
    words = whole.reshape(-1, 3) @ np.array([1, 1 << 8, 1 << 16], np.float32)
    return words.reshape(-1, lines, 4).swapaxes(0, 1)
