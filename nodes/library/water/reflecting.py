"""The scene as water mirrors it."""

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from ....runtime.render import Frame, Quality, Texture
from ....runtime.water.courses import FALL
from ....runtime.water.waters import LyingLake, Water
from ..render.mirrors import mirrored
from ..render.sights import redrawn

_TIERS: dict[Quality, tuple[float, Quality]] = {"high": (0.75, "medium"), "medium": (0.4, "low")}
_ALIKE = 0.4  # metres, within which levels share a picture
_MARGIN = 0.15  # of the picture, for what waves bring in from the side


class Reflection(NamedTuple):
    """A picture from under a level."""

    level: float
    picture: Texture
    to_picture: glm.mat4


def reflections(frame: Frame, waters: Sequence[Water], limit: int) -> list[Reflection | None]:
    """One for each, or None if it mirrors only the sky. Lakes have theirs first."""
    if frame.stage.nesting or not frame.allows("medium"):
        return [None] * len(waters)
    wishes = [_wish(frame, each) for each in waters]
    groups: dict[float, list[Water]] = {}
    for _, _, level, number in sorted((*e, n) for n, e in enumerate(wishes) if e):
        level = next((each for each in groups if abs(each - level) < _ALIKE), level)
        groups.setdefault(level, []).append(waters[number])
    taken = [_taken(frame, *each) for each in list(groups.items())[:limit]]
    return [
        next((each for each in taken if abs(each.level - wish[2]) < _ALIKE), None) if wish else None
        for wish in wishes
    ]


def reflection_uniforms(reflection: Reflection | None) -> dict[str, Any]:
    """What surface.glsl reads of one."""
    level, picture, to_picture = reflection or (1e9, None, glm.mat4())
    return {"mirror_level": level, "mirror": picture, "to_mirror": to_picture}


def _wish(frame: Frame, water: Water) -> tuple[bool, float, float] | None:
    """Whether it is a river, how far off it is, and the level at which it would be mirrored."""
    eye = np.array(frame.stage.eye.to_list())
    if not water.data.liquid.reflects:
        return None
    if isinstance(water, LyingLake):
        gap, level = math.dist(eye, eye.clip(*water.boxes[0])), water.middle[1]
        return (False, gap, level) if eye[1] > level + 0.01 else None
    # A mean that favours what is near and ahead, so that it doesn't jump as the camera moves.
    course, ahead = water.course, -np.array(glm.row(frame.stage.view, 2).to_list()[:3])
    offsets = course.middles - eye
    gaps = np.linalg.norm(offsets, axis=1) + 1
    weights = ((offsets * ahead).sum(axis=1) / gaps).clip(min=0.01) ** 6 / gaps**3
    weights *= (course.drops < FALL) * (-offsets[:, 1] - 0.02).clip(0, 0.5)
    if not weights.any():
        return None
    return True, float(gaps.min()), float(np.average(course.middles[:, 1], weights=weights))


def _taken(frame: Frame, level: float, waters: list[Water]) -> Reflection:
    scale, quality = _TIERS[frame.quality]
    clearance = -min(0.03, (frame.stage.eye.y - level) / 2)  # or a crack would show at the shore
    with mirrored(frame, glm.vec4(0, 1, 0, -level), scale, clearance) as other:
        to_picture = other.stage.view_projection
        boxes = np.concatenate([each.boxes for each in waters])
        low, high = boxes[:, 0].min(axis=0).tolist(), boxes[:, 1].max(axis=0).tolist()
        sides = itertools.product((low[0], high[0]), (low[2], high[2]))
        corners = [to_picture * glm.vec4(x, level, z, 1) for x, z in sides]
        if min(each.w for each in corners) > 0:
            xs, ys = ([0.5 + 0.5 * each[axis] / each.w for each in corners] for axis in (0, 1))
            other.window = (
                min(xs) - _MARGIN,
                min(ys) - _MARGIN,
                max(xs) + _MARGIN,
                max(ys) + _MARGIN,
            )
        frame.notes[Reflection] = level + _ALIKE
        try:
            return Reflection(level, other.color(redrawn(other, quality)), to_picture)
        finally:
            del frame.notes[Reflection]
