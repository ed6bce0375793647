"""The lines and handles of what lies outdoors."""

from collections.abc import Iterator

import numpy as np

from ..scene import shapes
from ..scene.marks import BoxHandle, Lines, Mark, PointsHandle, Subject, marks

GROWTH, WATER, WIND = "#9ccc65", "#5fb6e8", "#b8c4d6"


@marks("scene.water")
def _water(node: Subject) -> Iterator[Mark]:
    if node.is_selected and (size := node.ports.vector("size", 2)) is not None and size.all():
        yield Lines(shapes.box((size[0], 0, size[1])), WATER)
        yield BoxHandle("size", axes=(0, 2))


@marks("scene.river")
def _river(node: Subject) -> Iterator[Mark]:
    if node.is_selected and (points := node.ports.points("points")) is not None and len(points) > 1:
        yield Lines(shapes.line(*points), WATER)
        yield PointsHandle("points")


@marks("scene.vegetation")
def _vegetation(node: Subject) -> Iterator[Mark]:
    area, middle = node.ports.vector("area", 2), node.ports.vector("center", 2)
    if node.is_selected and area is not None and middle is not None:
        outline = shapes.circle(0.5) if node.ports.value("shape") == "disc" else shapes.box(1)
        centre = np.insert(middle, 1, 0)
        yield Lines(outline * (area[0], 0, area[1]) + centre, GROWTH)
        yield BoxHandle("area", centre, axes=(0, 2))


@marks("scene.wind")
def _wind(node: Subject) -> Iterator[Mark]:
    """Its arrow is as long as the air moves in a second."""
    if node.is_selected and (speed := node.ports.number("speed")):
        yield Lines(shapes.arrow((0, 0, 0), (0, 0, speed)), WIND)
