"""Empty shadow maps, each with its lights' views. `render.depth` draws the casters on them."""

import itertools
import math
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

from pyglm import glm

from ....runtime.render import Frame, ShadowMap, Viewport
from ... import Range, Unit, node
from .cascades import MAX_CASCADES, fit_cascades

MAX_LAMPS = 8
MIN_SIDE = 16
WIDEST_CONE = 60  # degrees; one flat map would spend nearly all its texels on a wider one's rim
_BORDER = 4  # texels round a lamp's view, so that the filter finds no seam between faces
_X, _Y, _Z = glm.vec3(1, 0, 0), glm.vec3(0, 1, 0), glm.vec3(0, 0, 1)
_FACES = [  # in the order of shadows.glsl
    glm.lookAt(glm.vec3(), side * axis, up)
    for axis, up in ((_Z, _Y), (_X, _Z), (_Y, _X))
    for side in (-1, 1)
]

Side = Annotated[int, Range(MIN_SIDE, 8192), Unit("px"), "The side of one view."]
Lamps = Annotated[int, Range(0, MAX_LAMPS), "How many lights in sight cast, nearest first."]
Map = TypeVar("Map", bound=ShadowMap)


class SunShadow(ShadowMap):
    """The first sun's cascades."""


class SpotShadow(ShadowMap):
    """The views of some spot lights."""


class PointShadow(ShadowMap):
    """The six views of each of some point lights."""


@node("render.shadow_map")
def shadow_map(
    frame: Frame,
    size: Side = 2048,
    cascades: Annotated[int, Range(1, MAX_CASCADES), "At most: a small scene needs one."] = 4,
    distance: Annotated[
        float, Range(0), Unit("m"), "How far shadows must reach. With 0, as far as the camera sees."
    ] = 0.0,
) -> SunShadow:
    """The first sun's shadows, in cascades that are finest near the camera."""
    sun, size = frame.stage.sun, max(size, MIN_SIDE)
    count = max(1, min(cascades, MAX_CASCADES))
    matrices = [] if sun is None else fit_cascades(frame.stage, sun, size, count, distance)
    return _atlas(frame, SunShadow, size, [(0, each) for each in matrices])


@node("render.spot_shadow")
def spot_shadow(frame: Frame, size: Side = 1024, lights: Lamps = 4) -> SpotShadow:
    """The shadows of spot lights."""
    size = max(size, MIN_SIDE)
    return _atlas(frame, SpotShadow, size, _lamp_views(frame, "spot", size, lights))


@node("render.point_shadow")
def point_shadow(frame: Frame, size: Side = 512, lights: Lamps = 4) -> PointShadow:
    """The shadows of point lights. Each has six views: the faces of a cube."""
    size = max(size, MIN_SIDE)
    return _atlas(frame, PointShadow, size, _lamp_views(frame, "point", size, lights))


def lamp_layout(atlas: ShadowMap | None, *, skips_dark: bool = False) -> dict[str, Any]:
    """What shaders read: each lamp's index, first tile and count of tiles, and that tile's view.

    With `skips_dark`, lamps that are all in shadow are left out. Shaders need one.
    """
    views, tiles, first = (atlas and atlas.viewports) or [], [], 0
    for light, faces in itertools.groupby(views, lambda each: each.light):
        tiles.append((light, first, count := len(list(faces))))
        first += count
    if atlas and skips_dark:
        lit = [each for each in tiles if not atlas.dark.issuperset(range(each[1], sum(each[1:])))]
        tiles = lit or tiles[:1]
    return {
        "atlas": atlas,
        "side": float(views[0].rectangle[2]) if views else 1.0,
        "count": len(tiles),
        "tiles": tiles,
        "matrices": [views[first].view_projection for _, first, _ in tiles],
    }


def _lamp_views(frame: Frame, kind: str, size: int, most: int) -> list[tuple[int, glm.mat4]]:
    stage, views = frame.stage, []
    lamps = [
        (index, each)
        for index, each in enumerate(stage.lights)
        if each.light.kind == kind
        and each.light.intensity * each.light.range > 0
        and _in_sight(stage.view_projection, each.position, each.light.range)
    ][: max(0, min(most, MAX_LAMPS))]
    if not lamps:
        return []
    low, high = stage.bounds()
    for index, (light, position, direction) in lamps:
        far = min(light.range, 1.1 * glm.length(glm.max(high - position, position - low)) + 1e-6)
        if kind == "spot" and light.angle <= WIDEST_CONE:
            up = _Y if abs(direction.y) < 0.99 else _Z
            slope = math.tan(math.radians(max(light.angle, 0.1)))
            turns = [glm.lookAt(glm.vec3(), direction, up)]
        else:
            slope, turns = 1, _FACES
        fov = 2 * math.atan(slope * size / (size - 2 * _BORDER))
        lens = glm.perspective(fov, 1, far / 1000, far)
        views += [(index, lens * turn * glm.translate(-position)) for turn in turns]
    return views


def _in_sight(view_projection: glm.mat4, center: glm.vec3, radius: float) -> bool:
    """False for a sphere that is wholly beyond a side of the picture."""
    x, y, _, w = glm.transpose(view_projection)
    return all(
        glm.dot(plane, glm.vec4(center, 1)) >= -radius * glm.length(glm.vec3(plane))
        for plane in (w + x, w - x, w + y, w - y)
    )


def _atlas(frame: Frame, kind: type[Map], size: int, views: Sequence[tuple[int, glm.mat4]]) -> Map:
    """Square tiles, in rows from the bottom left."""
    if not views:
        return frame.shadow_map((1, 1), [], kind)
    rows = math.isqrt(len(views))
    columns = math.ceil(len(views) / rows)
    viewports = [
        Viewport(matrix, (tile % columns * size, tile // columns * size, size, size), light)
        for tile, (light, matrix) in enumerate(views)
    ]
    return frame.shadow_map((columns * size, rows * size), viewports, kind)
