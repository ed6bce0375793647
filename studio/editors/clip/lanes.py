"""Draws one row of the dope sheet."""

from pathlib import PurePosixPath

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QLinearGradient, QPainter

from ....compiler.kinds.clip.reading import TrackReading
from ....runtime.clips.curves import Curve, Doubles
from ... import theme
from .board import ROW_HEIGHT, Board
from .looks import CHOSEN, KEY, SPRITE, draw_key, draw_text, faded, shown_color
from .rows import Row

_CROWDED = 3  # pixels, within which one key is drawn for all
_SPANS = ("#3f7f9f", "#7a62b0", "#3f8f6f", "#a8703f", "#a85577")
_GROUPED = "#8d95a5"


class Lane:
    """Between keys it shows what holds: a colour, a model, a camera, or an unchanging value."""

    def __init__(self, board: Board, painter: QPainter, top: int, width: int) -> None:
        self._board, self._painter, self._width = board, painter, width
        self._middle = top + ROW_HEIGHT // 2

    def draw(self, row: Row) -> None:
        """A bypassed track is faint."""
        if row.is_group:
            self._draw_group(row)
        elif (track := self._board.clip.reading.tracks[row.tracks[0]]).keys:
            self._painter.setOpacity(0.35 if track.node.bypass else 1)
            self._draw_track(track)
            self._painter.setOpacity(1)

    def _draw_group(self, row: Row) -> None:
        board, selection = self._board, self._board.clip.selection
        chosen = [board.times(n)[list(selection[n])] for n in row.tracks if n in selection]
        both = board.all_times(row.tracks), np.unique(np.concatenate([np.empty(0), *chosen]))
        for times, color in zip(both, (_GROUPED, CHOSEN), strict=True):
            xs = self._pixels(times)
            for x in xs[self._drawn(xs)].tolist():
                draw_key(self._painter, x, self._middle, "linear", color)

    def _draw_track(self, track: TrackReading) -> None:
        assert track.channel
        name, sort = track.node.name, track.channel.sort
        xs = self._pixels(self._board.times(name))
        drawn = self._drawn(xs).tolist()
        before = int(xs.searchsorted(-SPRITE)) - 1
        ends = [*xs.tolist(), self._width + SPRITE]
        if sort == "color":
            self._draw_colors(track, ends[0], ends[-2])
        else:
            for index in [before] * (before >= 0) + drawn:
                if ends[index + 1] - ends[index] > _CROWDED:
                    self._draw_span(track, index, ends[index], ends[index + 1])
        is_curved = bool(track.channel.components)
        chosen = np.array(sorted(self._board.clip.selection.get(name, ())), np.intp)
        for indices, color in ((drawn, KEY), (chosen[self._drawn(xs[chosen])].tolist(), CHOSEN)):
            for index in indices:
                shape = "mark" if sort == "event" else "step"
                if is_curved:
                    shape = track.keys[index].interpolation or track.settings["interpolation"]
                draw_key(self._painter, ends[index], self._middle, shape, color)

    def _draw_span(self, track: TrackReading, index: int, left: float, right: float) -> None:
        painter, key, sort = self._painter, track.keys[index], track.channel and track.channel.sort
        band = QRectF(left, self._middle - 8, right - left, 16)
        if sort == "event":
            draw_text(painter, band.adjusted(9, 0, -6, 0), key.value, theme.TEXT)
        elif sort in ("model", "image", "camera"):
            values = list(dict.fromkeys(each.value for each in track.keys))
            color = _SPANS[values.index(key.value) % len(_SPANS)]
            fade = track.settings.get("fade", 0) if key.fade is None else key.fade
            start = self._board.axis.pixel(key.at)
            paint = QLinearGradient(start, 0, start + max(fade * self._board.axis.scale, 1), 0)
            paint.setColorAt(0, faded(color, 30 if index else 170))
            paint.setColorAt(1, faded(color, 170))
            if key.value:
                painter.fillRect(band, paint)
            title = PurePosixPath(key.value).name if sort != "camera" else key.value
            band.setLeft(max(left + 10, 4))
            if sort != "camera" and key.value and band.width() > ROW_HEIGHT:
                band.setLeft(band.left() + self._draw_portrait(key.value, band.left()))
            draw_text(painter, band.adjusted(0, 0, -6, 0), title or "none", theme.TEXT)
        elif sort == "bool":
            if key.value:
                painter.fillRect(band.adjusted(0, 5, 0, -5), faded(theme.ACTIVE, 110))
        elif index + 1 < len(track.keys) and track.keys[index + 1].value == key.value:
            painter.fillRect(band.adjusted(0, 5, 0, -5), faded(KEY, 60))

    def _draw_portrait(self, model: str, left: float) -> int:
        """Gives the room that it took."""
        portraits, side = self._board.portraits, ROW_HEIGHT - 2
        pixels = round(side * self._painter.device().devicePixelRatioF())
        if picture := portraits and portraits.of(model, self._board.clip.document.path, pixels):
            self._painter.drawPixmap(round(left), self._middle - side // 2, side, side, picture)
        return side + 4 if picture else 0

    def _draw_colors(self, track: TrackReading, left: float, right: float) -> None:
        curve = track.curve
        assert isinstance(curve, Curve)
        paint, shares = QLinearGradient(QPointF(left, 0), QPointF(right, 0)), np.linspace(0, 1, 128)
        values = curve.sample(self._board.axis.value(left + shares * (right - left)))
        paint.setStops(list(zip(shares.tolist(), map(shown_color, values.tolist()), strict=True)))
        self._painter.fillRect(QRectF(left, self._middle - 4, right - left, 8), paint)

    def _pixels(self, times: Doubles) -> Doubles:
        return np.clip(self._board.axis.pixel(times), -2 * SPRITE, self._width + 2 * SPRITE)

    def _drawn(self, xs: Doubles) -> NDArray[np.intp]:
        """The keys in view, less those that another all but covers."""
        is_last = np.diff(xs // _CROWDED, append=np.inf) > 0
        return np.flatnonzero(is_last & (xs >= -SPRITE) & (xs <= self._width + SPRITE))
