"""Draws terrains with fewer triangles the farther they are. The three nodes are interchangeable."""

from typing import Annotated

from ...runtime.render import EVERYTHING, Frame, Objects
from ...runtime.terrain.meshing import Chunked, Geomipmap, Roam, with_mesher
from .. import Range, node

Pixels = Annotated[
    float, Range(0.1, 64), "The farthest that any point of the ground may move on screen."
]


@node("terrain.geomipmap")
def geomipmap(frame: Frame, objects: Objects = EVERYTHING, pixels: Pixels = 2.0) -> Objects:
    """Draws terrains as equal patches, each a grid that is coarser with distance."""
    return with_mesher(frame, objects, pixels, Geomipmap)


@node("terrain.chunked")
def chunked(frame: Frame, objects: Objects = EVERYTHING, pixels: Pixels = 2.0) -> Objects:
    """Draws terrains as simplified chunks, which are larger with distance and have skirts."""
    return with_mesher(frame, objects, pixels, Chunked)


@node("terrain.roam")
def roam(
    frame: Frame,
    objects: Objects = EVERYTHING,
    pixels: Pixels = 2.0,
    triangles: Annotated[
        int, Range(512, 4_000_000), "The most for each terrain. It comes before `pixels`."
    ] = 300_000,
) -> Objects:
    """Draws terrains as triangles that split and merge one by one, within a budget."""
    return with_mesher(frame, objects, pixels, Roam, triangles)
