"""What is under the pointer, or in a rectangle. Models count by their triangles."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from .arrangement import Arrangement
from .eye import Eye, Pixel
from .space import Array, Ray, is_flat, placed, vector

ICON_RADIUS = 11.0  # pixels


class Hit(NamedTuple):
    """Where a ray meets a node's model."""

    distance: float
    name: str


def hits_on(scene: Arrangement, ray: Ray, without: Collection[str] = ()) -> list[Hit]:
    """The nodes whose models a ray meets, nearest first."""
    nearest: dict[str, float] = {}
    for name, solid, matrix in scene.pieces(scene.shown.difference(without)):
        if not is_flat(matrix):
            inverse = np.linalg.inv(matrix)
            way = placed(inverse, ray.origin), inverse[:3, :3] @ ray.direction
            if (distance := solid.distance(*way)) < nearest.get(name, np.inf):
                nearest[name] = distance
    return sorted(Hit(distance, name) for name, distance in nearest.items())


def under(scene: Arrangement, icons: Collection[str], eye: Eye, pixel: Pixel) -> list[str]:
    """The nodes at a pixel: icons, which are drawn over all else, then models."""
    away = {name: float(np.hypot(*(at - pixel))) for name, at in icon_places(scene, icons, eye)}
    near = sorted((name for name in away if away[name] <= ICON_RADIUS), key=away.__getitem__)
    return list(dict.fromkeys([*near, *(hit.name for hit in hits_on(scene, eye.ray(pixel)))]))


def within(
    scene: Arrangement, icons: Collection[str], eye: Eye, corner: Pixel, other: Pixel
) -> set[str]:
    """The nodes that lie wholly in a rectangle, so that the ground under them is left out."""
    low, high = np.minimum(corner, other), np.maximum(corner, other)

    def holds(points: Array) -> bool:
        pixels = eye.project(points)
        return bool(eye.sees(points).all() and ((low <= pixels) & (pixels <= high)).all())

    verdicts = {name: holds(scene.origin(name)) for name in icons}
    for name, solid, matrix in scene.pieces(scene.shown):
        corners = placed(matrix, solid.corners)
        is_in = holds(corners) or (
            holds(corners.mean(axis=0)) and holds(placed(matrix, solid.triangles))
        )
        verdicts[name] = verdicts.get(name, True) and is_in
    return {name for name, is_in in verdicts.items() if is_in}


def landing(scene: Arrangement, eye: Eye, pixel: Pixel, without: Collection[str] = ()) -> Array:
    """The point of the nearest model at a pixel, or else of the grid."""
    hits = hits_on(scene, ray := eye.ray(pixel), without)
    return ray.at(hits[0].distance) if hits else eye.on_floor(pixel)


def icon_places(scene: Arrangement, icons: Collection[str], eye: Eye) -> list[tuple[str, Array]]:
    """The pixel of each icon that is in front of the eye."""
    origins = vector([scene.origin(name) for name in icons]).reshape(-1, 3)
    places = zip(icons, eye.project(origins), eye.sees(origins), strict=True)
    return [(name, at) for name, at, is_seen in places if is_seen]
