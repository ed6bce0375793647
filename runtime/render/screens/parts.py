"""Keeps the rows of each widget that shows, and finds the part of the picture that has changed."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...assets.model import Floats
from ...ui.painting.shapes import Box, Clip, Edges, Image, Line, Painting, Placed, Shadow, Text
from ..frame import Frame
from ..images import Texture
from .pictures import Pictures
from .quads import BOUNDS, COLUMNS, LINEAR, Pen, Row, Source, in_pixels

if TYPE_CHECKING:
    from ...ui.text.glyph_cache import GlyphCache

_NO_ROWS = np.zeros((0, COLUMNS, 4), np.float32)
_NOWHERE: Edges = np.inf, np.inf, -np.inf, -np.inf


class Part:
    """One `Placed`, in pixels.

    Attributes:
        feeds: The slot and the stamp of each of its feeds that can be seen, by the shape's index.
    """

    __slots__ = ("bounds", "feeds", "files", "pen", "placed", "rows", "slots")

    def __init__(self, placed: Placed, pen: Pen) -> None:
        self.placed, self.pen = placed, pen
        self.rows: Floats = _NO_ROWS
        self.bounds = _NOWHERE
        self.files: list[str] = []
        self.slots: list[int] = []
        self.feeds: dict[int, tuple[int, Hashable]] = {}
        for index, shape in enumerate(placed.painted.shapes):
            if isinstance(shape, Image) and isinstance(shape.source, str):
                self.files.append(shape.source)
            elif isinstance(shape, Image) and _overlap(pen.pixels(shape.edges), pen.clip.edges):
                self.feeds[index] = 0, None


class _Fit(NamedTuple):
    """How a view's paintings, which share a size, lie in the picture: whole, and in the middle."""

    x: float
    y: float
    scale: float
    whole: Edges


class Parts:
    """For pictures of one size."""

    def __init__(self, size: tuple[int, int]) -> None:
        self.size, self.pictures = size, Pictures()
        self.glyphs: GlyphCache | None = None
        self.shown: list[Part] = []
        self._paintings: Sequence[Painting] = ()
        self._fit: _Fit | None = None
        self._with_feeds: list[Part] = []
        self._files: set[str] = set()

    def update(self, frame: Frame, paintings: Sequence[Painting]) -> Edges | None:
        """Gives the box round all that has changed, if anything has."""
        stale: list[Part] = []
        changed: list[Edges] = []
        if list(paintings) != self._paintings:
            stale, changed = self._take(paintings)
        if self.pictures.follow(frame, self._files):
            stale += [part for part in self.shown if part.files]
        stale += [part for part in self._with_feeds if self._feed(frame, part)]
        stale = list(dict.fromkeys(stale))
        changed += [part.bounds for part in stale]
        if not changed:
            return None
        while self._build(frame, stale):
            stale = self.shown
        self.pictures.keep_only(self._files, (slot for part in self.shown for slot in part.slots))
        lefts, tops, rights, bottoms = zip(*changed, *(each.bounds for each in stale), strict=True)
        region = min(lefts), min(tops), max(rights), max(bottoms)
        return region if region[0] < region[2] else None

    def rows_in(self, region: Edges) -> Floats:
        """Those that reach into it, from back to front."""
        near = [part.rows for part in self.shown if _overlap(part.bounds, region)]
        rows = np.concatenate([_NO_ROWS, *near])
        bounds = rows[:, BOUNDS]
        return rows[((bounds[:, :2] < region[2:]) & (bounds[:, 2:] > region[:2])).all(axis=1)]

    def _take(self, paintings: Sequence[Painting]) -> tuple[list[Part], list[Edges]]:
        """Gives the new parts, and the bounds of those that have gone or changed their order."""
        before, fresh = self.shown, []
        fit, clips = self._fit_of(paintings[0]), dict[Clip, Clip]()
        known = {id(part.placed): part for part in before} if fit == self._fit else {}
        self.shown, self._fit = [], fit
        for placed in (each for painting in paintings for each in painting.parts):
            if (part := known.pop(id(placed), None)) is None:
                fresh.append(part := Part(placed, _pen(placed, fit, clips)))
            self.shown.append(part)
        self._files = {name for part in self.shown for name in part.files}
        self._paintings = list(paintings)
        self._with_feeds = [part for part in self.shown if part.feeds]
        old, new = set(before), set(self.shown)
        is_in_order = [e for e in before if e in new] == [e for e in self.shown if e in old]
        return fresh, [part.bounds for part in (old - new if is_in_order else before)]

    def _fit_of(self, painting: Painting) -> _Fit:
        (width, height), (across, down) = self.size, painting.size
        scale = min(width / across, height / down)
        x, y = (width - across * scale) / 2, (height - down * scale) / 2
        return _Fit(x, y, scale, (0, 0, width, height))

    def _feed(self, frame: Frame, part: Part) -> bool:
        """Asks each of its feeds for its picture, and says whether any is another."""
        before = dict(part.feeds)
        for index, (slot, _) in before.items():
            shape: Any = part.placed.painted.shapes[index]
            left, top, right, bottom = part.pen.pixels(shape.edges)
            texture, stamp = shape.source.picture(frame, (int(right - left), int(bottom - top)))
            slot = slot or self.pictures.new_slot()
            self.pictures.textures.pop(slot, None)
            if texture:
                self.pictures.textures[slot] = texture
            part.feeds[index] = slot, (stamp, texture and texture.size)
        return part.feeds != before

    def _build(self, frame: Frame, parts: Sequence[Part]) -> bool:
        """Says whether an atlas has started again, which has moved what other parts show."""
        glyphs, restarts = self.glyphs and self.glyphs.atlas, self.pictures.restarts
        texts = iter(self._glyphs_of(parts))
        for part in parts:
            pen, blocks, rows = part.pen, list[Any](), list[Row]()
            part.slots = [slot for slot, _ in part.feeds.values()]
            for index, shape in enumerate(part.placed.painted.shapes):
                if isinstance(shape, Box):
                    rows += pen.box(shape)
                elif isinstance(shape, Text):
                    assert self.glyphs
                    blocks += rows, pen.glyphs(next(texts), self.glyphs.atlas.side, shape.clip)
                    rows = []
                elif isinstance(shape, Shadow):
                    rows += pen.shadow(shape)
                elif isinstance(shape, Line):
                    rows += pen.line(shape)
                elif source := self._source(frame, part, index, shape):
                    part.slots.append(source.slot)
                    rows += pen.image(shape, source)
            arrays = [np.asarray(each, np.float32) for each in (*blocks, rows) if len(each)]
            part.rows, part.bounds = _seen(np.concatenate([_NO_ROWS, *arrays]))
        have_glyphs_moved = glyphs and self.glyphs and glyphs is not self.glyphs.atlas
        return bool(have_glyphs_moved) or restarts != self.pictures.restarts

    def _glyphs_of(self, parts: Sequence[Part]) -> list[Floats]:
        shapes = [(e.pen, s) for e in parts for s in e.placed.painted.shapes if isinstance(s, Text)]
        if not shapes:
            return []
        from ...ui.text.glyph_cache import GlyphCache, PlacedText

        self.glyphs, texts = self.glyphs or GlyphCache(), []
        for pen, text in shapes:
            left, top, right, bottom = pen.within(text.clip).edges
            edges = left - pen.x, top - pen.y, right - pen.x, bottom - pen.y
            a, b, c, d = (each / pen.scale for each in edges)
            texts.append(PlacedText(text.paragraph, text.x, text.y, text.ink, (a, b, c, d)))
        return self.glyphs.quads(texts, shapes[0][0].scale)

    def _source(self, frame: Frame, part: Part, index: int, shape: Image) -> Source | None:
        if not isinstance(shape.source, str):
            slot = part.feeds.get(index, (0,))[0]
            texture: Texture | None = self.pictures.textures.get(slot)
            return texture and Source(slot, texture.size, _upright(texture), LINEAR)
        if not (size := self.pictures.size_of(frame, shape.source)):
            return None
        left, top, right, bottom = part.pen.copy_of(shape, size)
        zoom = (right - left) / size[0], (bottom - top) / size[1]
        if any(shape.slices):
            zoom = shape.scale * part.pen.scale, shape.scale * part.pen.scale
        return self.pictures.source(frame, shape.source, zoom)


def _pen(placed: Placed, fit: _Fit, clips: dict[Clip, Clip]) -> Pen:
    if placed.clip not in clips:
        clips[placed.clip] = in_pixels(placed.clip, fit.x, fit.y, fit.scale).within(fit.whole)
    x, y = fit.x + placed.x * fit.scale, fit.y + placed.y * fit.scale
    return Pen(x, y, fit.scale, placed.opacity, clips[placed.clip])


def _upright(texture: Texture) -> Edges:
    return 0, texture.size[1], texture.size[0], 0


def _overlap(a: Edges, b: Edges) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _seen(rows: Floats) -> tuple[Floats, Edges]:
    """The rows that aren't clipped away, and the box round them."""
    bounds = rows[:, BOUNDS].tolist()
    kept = [n for n, (a, b, c, d) in enumerate(bounds) if a < c and b < d]
    if not kept:
        return _NO_ROWS, _NOWHERE
    lefts, tops, rights, bottoms = zip(*(bounds[n] for n in kept), strict=True)
    rows = rows if len(kept) == len(rows) else rows[kept]
    return rows, (min(lefts), min(tops), max(rights), max(bottoms))
