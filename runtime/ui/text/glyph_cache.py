"""Turns the paragraphs of a picture into quads, and draws the glyphs that they need."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .atlas import Atlas, FullError
from .bitmaps import draw_glyph, spread
from .faces import Face
from .paragraphs import Paragraph
from .styles import Color, Ink

Quads = NDArray[np.float32]
_LARGEST_EM = 256.0  # in pixels; bigger text is magnified
_LARGEST_PHASED_EM = 40.0  # up to which glyphs are placed to a quarter of a pixel
_WIDEST_PEN = 16.0  # in pixels of a bitmap, for outlines and blurs
_SHORT = 200  # characters, of a text that is not worth clipping
_MOST_GLYPHS = 200_000  # counting those with nothing to draw, which fill no atlas


class PlacedText(NamedTuple):
    """A paragraph whose top left is at a place, in layout units."""

    paragraph: Paragraph
    x: float
    y: float
    ink: Ink = Ink()
    clip: tuple[float, float, float, float] | None = None  # left, top, right, bottom: to skip by


class _Pen(NamedTuple):
    """The size of an em, and how far a glyph is spread, in a bitmap's pixels."""

    size: float
    outline: float
    blur: float


class _Entry(NamedTuple):
    left: int  # from the glyph's origin
    top: int
    width: int
    height: int
    u: int
    v: int
    has_color: bool


class GlyphCache:
    """Bounded: when it is full it starts again, with what the picture needs now.

    If that is too much it grows, and at its largest it draws the glyphs more coarsely.
    """

    def __init__(self, side: int = 1024, largest_side: int = 4096) -> None:
        self.atlas = Atlas(side)  # a new object whenever it starts again
        self.drawn = 0  # how many bitmaps it has made
        self._largest_side = largest_side
        self._entries: dict[tuple[Face, int, _Pen, float, bool], _Entry | None] = {}
        self._recent: dict[tuple[PlacedText, float], Quads] = {}
        self._coarse_until = 0  # the area of a picture's text, below which detail returns
        self._detail = 1.0
        self._is_tight = False  # one picture took so much that it would start again too often

    def quads(self, texts: Sequence[PlacedText], scale: float) -> list[Quads]:
        """Each text's quads, from the back, at so many pixels to a unit.

        A row has left, top, right and bottom in pixels, the same in the atlas from 0 to 1, and the
        RGBA to multiply by. Give all of a picture's texts at once: a call may move every glyph.
        """
        if self._detail < 1 and self._load(texts, scale) < self._coarse_until:
            self._detail, self._recent = 1.0, {}
        if len(self._entries) > _MOST_GLYPHS:
            self._start_again(self.atlas.side)
        while True:
            is_fresh, side = not self._entries, self.atlas.side
            try:
                quads = self._placed(texts, scale)
            except FullError:
                if is_fresh and side >= self._largest_side:
                    self._detail /= 2
                    self._coarse_until = self._load(texts, scale) // 2
                grows = is_fresh or self._is_tight
                self._start_again(min(side * 2, self._largest_side) if grows else side)
            else:
                self._is_tight = self.atlas.is_crowded if is_fresh else self._is_tight
                return quads

    def _start_again(self, side: int) -> None:
        self.atlas, self._entries, self._recent = Atlas(side), {}, {}

    def _placed(self, texts: Sequence[PlacedText], scale: float) -> list[Quads]:
        """Texts start on whole pixels, so one that has only moved keeps its quads."""
        recent: dict[tuple[PlacedText, float], Quads] = {}
        placed = []
        for paragraph, x, y, ink, clip in texts:
            is_clipped = clip and len(paragraph.text) > _SHORT
            near = (
                (clip[0] - x, clip[1] - y, clip[2] - x, clip[3] - y)
                if clip and is_clipped
                else None
            )
            key = PlacedText(paragraph, 0, 0, ink, near), scale
            quads = recent.get(key, self._recent.get(key))
            recent[key] = quads = self._quads_of(*key) if quads is None else quads
            placed.append(quads := quads.copy())
            quads[:, :4] += (round(x * scale), round(y * scale)) * 2
        self._recent = recent
        return placed

    @staticmethod
    def _load(texts: Sequence[PlacedText], scale: float) -> int:
        return round(sum(len(t.paragraph.text) * (t.paragraph.size * scale) ** 2 for t in texts))

    def _quads_of(self, text: PlacedText, scale: float) -> Quads:
        ink, size = text.ink, text.paragraph.size * scale
        shrink = self._detail * min(1.0, _LARGEST_EM / size) if size > 0 else 0.0
        widest = max(ink.outline, ink.shadow_blur * (ink.shadow_color[3] > 0)) * scale
        shrink = min(shrink, _WIDEST_PEN / widest) if widest > 0 else shrink
        if not size * shrink >= 1:
            return np.zeros((0, 12), np.float32)
        left, top, right, bottom = text.clip or (-math.inf, -math.inf, math.inf, math.inf)
        margin = 4 * text.paragraph.size
        glyphs = [
            (face, glyph, x * scale, y * scale)
            for face, glyph, x, y in text.paragraph.glyphs()
            if left - margin < x < right + margin and top - margin < y < bottom + margin
        ]
        em, outline = (
            round(size * shrink * 8) / 8,
            round(max(ink.outline, 0) * scale * shrink * 4) / 4,
        )
        layers = [(_Pen(em, 0, 0), ink.color, (0, 0))]
        if outline and ink.outline_color[3] > 0:
            layers.insert(0, (_Pen(em, outline, 0), ink.outline_color, (0, 0)))
        if ink.shadow_color[3] > 0:
            blur = round(max(ink.shadow_blur, 0) * scale * shrink * 4) / 4
            offset = round(ink.shadow_offset[0] * scale), round(ink.shadow_offset[1] * scale)
            layers.insert(0, (_Pen(em, outline, blur), ink.shadow_color, offset))
        phases = 4 if shrink == 1 and size <= _LARGEST_PHASED_EM else 1
        rows = []
        for index, (pen, color, (across, down)) in enumerate(layers):
            is_fill = index == len(layers) - 1
            for face, glyph, x, y in glyphs:
                whole, phase = divmod(round(x * phases), phases)
                if entry := self._entry(face, glyph, pen, phase / phases, is_fill):
                    rows.append(self._row(entry, whole + across, round(y) + down, shrink, color))
        return np.array(rows, np.float32).reshape(-1, 12)

    def _row(self, entry: _Entry, x: int, y: int, shrink: float, color: Color) -> tuple[float, ...]:
        left, top, width, height, u, v, has_color = entry
        x0, y0, side = x + left / shrink, y + top / shrink, self.atlas.side
        corners = x0, y0, x0 + width / shrink, y0 + height / shrink
        texels = u / side, v / side, (u + width) / side, (v + height) / side
        return *corners, *texels, *((1, 1, 1, color[3]) if has_color else color)

    def _entry(
        self, face: Face, glyph: int, pen: _Pen, shift: float, is_fill: bool
    ) -> _Entry | None:
        if (key := (face, glyph, pen, shift, is_fill)) not in self._entries:
            entry = None
            if bitmap := draw_glyph(face, glyph, pen.size, shift):
                pixels, left, top = bitmap if is_fill else spread(bitmap, pen.outline, pen.blur)
                height, width = pixels.shape[:2]
                entry = _Entry(left, top, width, height, *self.atlas.add(pixels), pixels.ndim == 3)
                self.drawn += 1
            self._entries[key] = entry
        return self._entries[key]
