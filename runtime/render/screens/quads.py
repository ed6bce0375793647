"""Turns shapes into rows of numbers for the shader, in pixels, with y down.

A row is ten columns of four numbers. Edges are put on whole pixels, so they are sharp at any scale.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...assets.model import Floats
from ...maths import Color
from ...ui.painting.shapes import UNCLIPPED, Box, Clip, Edges, Four, Image, Line, Shadow, shown

COLUMNS = 10
BOUNDS, EDGES, RADIUS, COLOR, OTHER, BORDER, MANNER, TEXELS, WINDOW, WINDOW_RADIUS = range(COLUMNS)
BOX, SHADOW, LINE, IMAGE = range(4)  # the first number of MANNER
TILED, SHARP, LINEAR, GLYPH = 1, 2, 4, 8  # an image's flags, the third. Its slot is the second
MACROS = {"BOX": BOX, "SHADOW": SHADOW, "IMAGE": IMAGE, "COLUMNS": COLUMNS}
MACROS |= {"TILED": TILED, "SHARP": SHARP, "LINEAR": LINEAR, "GLYPH": GLYPH}

Row = tuple[Four, ...]
_ZERO: Four = 0, 0, 0, 0


class Source(NamedTuple):
    """An image on the GPU."""

    slot: int  # the number of its texture
    size: tuple[int, int]  # its own, though fewer pixels may have been uploaded
    texels: Edges  # where its left, top, right and bottom are in the texture
    flags: int = 0


class Pen:
    """Makes the rows of one widget's shapes, whose top left is at `x`, `y` in pixels."""

    def __init__(self, x: float, y: float, scale: float, opacity: float, clip: Clip) -> None:
        """The clip is in pixels already."""
        self.x, self.y, self.scale, self.opacity, self.clip = x, y, scale, opacity, clip

    def box(self, shape: Box) -> Iterator[Row]:
        """A fill, with its border."""
        edges, way = self.pixels(shape.edges), (0.0, 0.0)
        radius = _fitted(shape.radius, self.scale, edges)
        border = max(_whole(shape.border * self.scale), 1) if shape.border else 0
        if shape.gradient != shape.color:  # as in CSS, it ends in the corners
            x, y = math.sin(math.radians(shape.angle)), -math.cos(math.radians(shape.angle))
            length = abs(x) * (edges[2] - edges[0]) + abs(y) * (edges[3] - edges[1])
            way = x / length, y / length
        colors = (shape.color, shape.gradient, shape.border_color)
        inks = [self.ink(each, shape.brightness) for each in colors]
        yield self._row(edges, shape.clip, edges, radius, *inks, (BOX, border, *way), _ZERO)

    def shadow(self, shape: Shadow) -> Iterator[Row]:
        """As in CSS, its deviation is half its blur."""
        edges, deviation = self.pixels(shape.edges), shape.blur * self.scale / 2
        x, y = (each * self.scale for each in shape.offset)
        reach = 2.75 * deviation + 1
        bounds = _grown((edges[0] + x, edges[1] + y, edges[2] + x, edges[3] + y), reach)
        look = _fitted(shape.radius, self.scale, edges), self.ink(shape.color), _ZERO, _ZERO
        yield self._row(bounds, shape.clip, edges, *look, (SHADOW, deviation, x, y), _ZERO)

    def line(self, shape: Line) -> Iterator[Row]:
        """Its ends count from the widget's first whole pixel, so it looks the same anywhere."""
        x, y, width = _whole(self.x), _whole(self.y), shape.width * self.scale
        a, b, c, d = (each * self.scale for each in shape.ends)
        ends = x + a, y + b, x + c, y + d
        bounds = _grown((x + min(a, c), y + min(b, d), x + max(a, c), y + max(b, d)), width / 2 + 1)
        look = _ZERO, self.ink(shape.color), _ZERO, _ZERO
        yield self._row(bounds, shape.clip, ends, *look, (LINE, width, 0, 0), _ZERO)

    def image(self, shape: Image, source: Source) -> Iterator[Row]:
        """One quad, or up to nine."""
        edges = self.pixels(shape.edges)
        flags = source.flags | SHARP * (not shape.is_smooth) | TILED * (shape.fit == "tile")
        if any(shape.slices):
            pieces = list(_slices(shape, source, edges, self.scale))
        else:
            copy = self.copy_of(shape, source.size)
            edges = edges if shape.fit == "tile" else _shared(edges, copy)
            pieces = [(edges, copy, source.texels)]
        look = _fitted(shape.radius, self.scale, edges), self.ink(shape.tint)
        for bounds, copy, texels in pieces:
            manner = IMAGE, source.slot, flags, 0
            yield self._row(bounds, shape.clip, edges, *look, copy, _ZERO, manner, texels)

    def copy_of(self, shape: Image, size: tuple[int, int]) -> Edges:
        """Where one whole copy of an image lies, which may be past its box."""
        left, top, right, bottom = edges = self.pixels(shape.edges)
        if shape.fit == "stretch":
            return edges
        ratios = (right - left) / size[0], (bottom - top) / size[1]
        zooms = {"contain": min(ratios), "cover": max(ratios)}
        zoom = zooms.get(shape.fit, shape.scale * self.scale)
        width, height = (max(_whole(side * zoom), 1) for side in size)
        if shape.fit != "tile":
            left, top = _whole((left + right - width) / 2), _whole((top + bottom - height) / 2)
        return left, top, left + width, top + height

    def glyphs(self, quads: Floats, side: int, clip: Clip) -> Floats:
        """The rows of a text, from the glyph cache's quads, whose texture is the first slot's."""
        rows = np.empty((len(quads), COLUMNS, 4), np.float32)
        x, y, within = _whole(self.x), _whole(self.y), self.within(clip)
        manner = IMAGE, 0, GLYPH, 0
        rows[:] = _ZERO, within.edges, _ZERO, _ZERO, _ZERO, _ZERO, manner, _ZERO, *within[1:]
        rows[:, OTHER] = places = quads[:, :4] + np.array([x, y, x, y], np.float32)
        rows[:, BOUNDS, :2] = np.maximum(np.floor(places[:, :2]), within.edges[:2])
        rows[:, BOUNDS, 2:] = np.minimum(np.ceil(places[:, 2:]), within.edges[2:])
        rows[:, COLOR, 3] = alpha = quads[:, 11] * self.opacity
        rows[:, COLOR, :3] = quads[:, 8:11] * alpha[:, None]
        rows[:, TEXELS] = quads[:, 4:8] * side
        return rows

    def pixels(self, edges: Edges) -> Edges:
        """A box of the widget's on whole pixels. However thin, it keeps one."""
        left, top, right, bottom = edges
        x, y, scale = self.x, self.y, self.scale
        a, b = _whole(x + left * scale), _whole(y + top * scale)
        if right - left <= 2:  # or like lines would differ in width from place to place
            x, right = a, right - left
        if bottom - top <= 2:
            y, bottom = b, bottom - top
        return a, b, max(_whole(x + right * scale), a + 1), max(_whole(y + bottom * scale), b + 1)

    def ink(self, color: Color, brightness: float = 1.0) -> Four:
        """In sRGB, multiplied by its alpha."""
        red, green, blue, alpha = shown(color)
        alpha *= self.opacity
        share, white = (1 - abs(brightness - 1)) * alpha, max(brightness - 1, 0) * alpha
        return red * share + white, green * share + white, blue * share + white, alpha

    def within(self, clip: Clip) -> Clip:
        """A shape's own clip, inside the widget's."""
        if clip == UNCLIPPED:
            return self.clip
        rounded, both = self.pixels(clip.rounded), self.clip.within(self.pixels(clip.edges))
        if not any(clip.radius):
            return both
        return Clip(both.edges, rounded, _fitted(clip.radius, self.scale, rounded))

    def _row(self, bounds: Edges, clip: Clip, *middle: Four) -> Row:
        within = self.within(clip)
        return _shared(bounds, within.edges), *middle, *within[1:]


def in_pixels(clip: Clip, x: float, y: float, scale: float) -> Clip:
    """A screen's clip, where the screen's top left is at `x`, `y`."""
    pen = Pen(x, y, scale, 1.0, UNCLIPPED)
    return pen.within(clip)


def _whole(pixels: float) -> int:
    """Halves go up, unlike `round`'s, and a float's error doesn't tip them."""
    return math.floor(pixels + 0.501)


def _fitted(radius: Four, scale: float, edges: Edges) -> Four:
    most = max(min(edges[2] - edges[0], edges[3] - edges[1]) / 2, 0)
    a, b, c, d = (min(each * scale, most) for each in radius)
    return a, b, c, d


def _grown(edges: Edges, by: float) -> Edges:
    left, top, right, bottom = edges
    return (
        math.floor(left - by),
        math.floor(top - by),
        math.ceil(right + by),
        math.ceil(bottom + by),
    )


def _shared(a: Edges, b: Edges) -> Edges:
    return max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])


def _slices(
    shape: Image, source: Source, edges: Edges, scale: float
) -> Iterator[tuple[Edges, Edges, Edges]]:
    """Each piece's bounds, its first copy, and its texels. Corners shrink if they don't fit."""
    top, right, bottom, left = shape.slices
    room = edges[2] - edges[0], edges[3] - edges[1]
    zoom = min(shape.scale * scale, room[0] / (left + right or 1), room[1] / (top + bottom or 1))

    def cuts(axis: int, first: float, last: float) -> Iterator[tuple[float, ...]]:
        start, end, side = edges[axis], edges[axis + 2], source.size[axis]
        first = min(first, side - 1)
        last = min(last, side - 1 - first)
        places = start, start + _whole(first * zoom), end - _whole(last * zoom), end
        own = 0, first, side - last, side
        low, high = source.texels[axis], source.texels[axis + 2]
        for n in (n for n in range(3) if places[n] < places[n + 1]):
            tile = max(_whole((own[2] - own[1]) * zoom), 1) if shape.fit == "tile" and n == 1 else 0
            texels = (low + (high - low) * each / side for each in own[n : n + 2])
            yield places[n], places[n + 1], places[n] + tile if tile else places[n + 1], *texels

    for y0, y1, y2, v0, v1 in cuts(1, top, bottom):
        for x0, x1, x2, u0, u1 in cuts(0, left, right):
            yield (x0, y0, x1, y1), (x0, y0, x2, y2), (u0, v0, u1, v1)
