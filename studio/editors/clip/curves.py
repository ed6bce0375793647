"""The curves of the chosen tracks, as the game works them out, with their keys and tangents."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen, QWheelEvent

from ....compiler.kinds.clip.reading import TrackReading
from ....runtime.clips.curves import Curve, Doubles, Key, numbers
from ... import theme
from .area import REACH, Drag, KeyArea, Modifiers, Reviser, is_adding, wheel_factor
from .axis import Axis, round_step
from .board import Board
from .looks import CHOSEN, draw_key, faded, parts_of
from .revisions import Revision, Selection, keyed, limited, tidy_number, with_part

_HANDLE = 44  # pixels long
_MOST_HANDLED = 60  # selected keys that show their tangents
_LEVEL = 1e-6  # a curve that varies less than this is not stretched
_FAR = 1e5  # pixels, beyond which Qt draws slowly or wrongly


class Strand(NamedTuple):
    """One component of a track."""

    track: TrackReading
    curve: Curve
    part: int
    color: str
    middle: float = 0.0  # the value that is drawn at 0
    reach: float = 1.0  # how much more is drawn at 1

    @property
    def name(self) -> tuple[str, int]:
        """What the board knows it by."""
        return self.track.node.name, self.part


class Handle(NamedTuple):
    """The end of a tangent. `side` is 0 for the one that comes in."""

    strand: Strand
    key: int
    side: int
    root: QPointF
    tip: QPointF


class Curves(KeyArea):
    """A key's components share its time. A drag changes the values of those that were picked."""

    drags_upright = True

    def __init__(self, board: Board) -> None:
        super().__init__(board)
        self.values = Axis(1.0, -100, 1e-10, 1e8)
        self._picked: set[tuple[str, int]] = set()
        self._framed: object = None
        self._ranges: dict[str, tuple[TrackReading, list[tuple[float, float]]]] = {}

    def strands(self) -> list[Strand]:
        """Those that show."""
        every = (
            Strand(track, track.curve, part, color, *self._range_of(track, part))
            for track in self.board.curved_tracks()
            if isinstance(track.curve, Curve)
            for part, (_, color) in enumerate(parts_of(track))
        )
        return [each for each in every if each.name not in self.board.hidden]

    def axis_of(self, strand: Strand) -> Axis:
        """From its values to heights in the view."""
        start, scale = strand.middle + self.values.start * strand.reach, self.values.scale
        return replace(self.values, start=start, scale=scale / strand.reach)

    def everything(self) -> Selection:
        self._picked = set()
        return {each.name[0]: frozenset(range(len(each.track.keys))) for each in self.strands()}

    def frame(self, selection: Selection | None = None) -> None:
        self._fit_values(selection)
        super().frame(selection)

    def points(self, strand: Strand) -> tuple[Doubles, Doubles]:
        """Where its keys are in the view."""
        values = np.array([each[strand.part] for each in strand.curve.values])
        times = self.board.times(strand.name[0])
        return self.board.axis.pixel(times), self.axis_of(strand).pixel(values)

    def handles(self) -> Iterator[Handle]:
        """Those of the selected keys, on each side that has a cubic span."""
        selection = self.clip.selection
        if sum(map(len, selection.values())) > _MOST_HANDLED:
            return
        for strand in filter(self._is_picked, self.strands()):
            curve, upright = strand.curve, self.axis_of(strand)
            for index in selection.get(strand.name[0], ()):
                value = curve.values[index][strand.part]
                root = QPointF(self.board.axis.pixel(curve.times[index]), upright.pixel(value))
                for side, span in enumerate((index - 1, index)):
                    if 0 <= span < len(curve.keys) - 1 and curve.interpolations[span] == "cubic":
                        rise = curve.slopes[index][side][strand.part] * upright.scale
                        way = QPointF(self.board.axis.scale, rise) * (2 * side - 1)
                        tip = root + way * (_HANDLE / math.hypot(way.x(), way.y()))
                        yield Handle(strand, index, side, root, tip)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Modifiers.ShiftModifier:
            self.board.axis.zoom(wheel_factor(event), event.position().x())
        if not event.modifiers() & Modifiers.ControlModifier:
            self.values.zoom(wheel_factor(event), event.position().y())
        self.board.changed.emit()

    def _range_of(self, track: TrackReading, part: int) -> tuple[float, float]:
        """As it is written, so that a curve doesn't shrink under a drag."""
        if not self.board.normalises:
            return 0.0, 1.0
        track = self.clip.written.tracks[name := track.node.name]
        if name not in self._ranges or self._ranges[name][0] is not track:
            assert isinstance(track.curve, Curve)
            values = _outline(track.curve)
            low, reach = values.min(axis=0), np.ptp(values, axis=0) / 2
            usual = reach.max() if reach.max() > _LEVEL else 1.0  # for a component that is level
            reaches = np.where(reach > _LEVEL, reach, usual).tolist()
            self._ranges[name] = track, list(zip((low + reach).tolist(), reaches, strict=True))
        return self._ranges[name][1][part]

    def _upright(self) -> Axis:
        return self.values

    def _pan_down(self, pixels: float) -> None:
        self.values.pan(pixels)

    def _is_picked(self, strand: Strand) -> bool:
        """Keys that were selected elsewhere have all their components picked."""
        return strand.name in self._picked or all(n != strand.name[0] for n, _ in self._picked)

    def _keys_at(self, at: QPointF, modifiers: Modifiers) -> Selection:
        nearest, found = float(REACH), None
        for strand in sorted(self.strands(), key=lambda each: each.name in self._picked):
            xs, ys = self.points(strand)
            if (gaps := np.hypot(xs - at.x(), ys - at.y())).min() <= nearest:
                nearest, found = gaps.min(), (strand, int(gaps.argmin()))
        if found is None:
            return {}
        name, keys = found[0].name, {found[0].name[0]: frozenset({found[1]})}
        keeps = is_adding(modifiers) or (name in self._picked and self._are_selected(keys))
        self._picked = {name, *(self._picked if keeps else ())}
        return keys

    def _grab(self, at: QPointF, modifiers: Modifiers) -> Drag:
        before, drag = set(self._picked), super()._grab(at, modifiers)
        if is_adding(modifiers) and self._picked != before:  # one more component of a selected key
            drag.clicked = lambda: None
        return drag

    def _keys_in(self, box: QRectF, modifiers: Modifiers) -> Selection:
        found: dict[str, frozenset[int]] = {}
        self._picked = self._picked if is_adding(modifiers) else set()
        for strand in self.strands():
            xs, ys = self.points(strand)
            is_in = (box.left() <= xs) & (xs <= box.right())
            is_in &= (box.top() <= ys) & (ys <= box.bottom())
            if inside := frozenset(np.flatnonzero(is_in).tolist()):
                found[strand.name[0]] = inside.union(found.get(strand.name[0], ()))
                self._picked.add(strand.name)
        return found

    def _mover(self, grabbed: float) -> Reviser:
        shift, selection = self._shifter(grabbed), self.clip.selection
        strands = [s for s in self.strands() if s.name[0] in selection and self._is_picked(s)]

        def move(by: QPointF, modifiers: Modifiers) -> Revision:
            across, down = by.x(), by.y()
            if modifiers & Modifiers.ShiftModifier:
                across, down = (across, 0) if abs(across) > abs(down) else (0, down)
            revision = {name: dict(each) for name, each in shift(across, modifiers).items()}
            for strand in strands:
                track, part, upright = strand.track, strand.part, self.axis_of(strand)
                if not (rise := round(down / upright.scale, _digits(upright))):
                    continue
                for index, key in (changed := revision[track.node.name]).items():
                    assert key
                    number = limited(track, numbers(key.value)[part] + rise)
                    changed[index] = key._replace(value=with_part(key.value, part, number))
            return revision

        return move

    def _handle_at(self, at: QPointF) -> Drag | None:
        near = (each for each in self.handles() if (each.tip - at).manhattanLength() <= REACH + 2)
        if (handle := next(near, None)) is None:
            return None
        (track, curve, part, *_), index, side = handle[:3]
        slopes = [tuple(map(tidy_number, each)) for each in curve.slopes[index]]
        is_joined = slopes[0][part] == slopes[1][part]

        def turn(by: QPointF, modifiers: Modifiers) -> Revision:
            way = (handle.tip + by - handle.root) * (2 * side - 1)
            rise = way.y() / self.axis_of(handle.strand).scale
            slope = rise / (max(way.x(), 1) / self.board.axis.scale)
            slope = 0.0 if abs(way.y()) < 2 else float(f"{slope:.4g}")
            sides = (0, 1) if is_joined and not modifiers & Modifiers.ShiftModifier else (side,)
            turned = {Key._fields[3 + n]: with_part(slopes[n], part, slope) for n in sides}
            return {track.node.name: {index: track.keys[index]._replace(**turned)}}

        return Drag(at, "Turn Tangent", turn)

    def _add_key(self, at: QPointF, modifiers: Modifiers) -> None:
        """On the nearest curve."""
        time = self.board.axis.value(at.x())

        def gap(strand: Strand) -> float:
            return abs(self.axis_of(strand).pixel(strand.curve.at(time)[strand.part]) - at.y())

        if strand := min(self.strands(), key=gap, default=None):
            self._picked, time = {strand.name}, self.board.placed(time, modifiers)
            upright = self.axis_of(strand)
            there = round(upright.value(at.y()), _digits(upright))
            value = with_part(strand.curve.at(time), strand.part, there)
            changed = keyed(strand.track, time, value if gap(strand) > REACH else None)
            self.clip.revise("Insert Key", {strand.name[0]: changed})

    def _fit_values(self, selection: Selection | None) -> None:
        found: list[float] = []
        for strand in self.strands():
            curve, part = strand.curve, strand.part
            if not selection:
                values = _outline(curve)[:, part].tolist()
            else:
                indices = selection.get(strand.name[0], ()) if self._is_picked(strand) else ()
                values = [curve.values[each][part] for each in indices]
            found += [(each - strand.middle) / strand.reach for each in values]
        if found:
            room = 0 if selection or max(found) > min(found) else 1
            self.values.fit(min(found) - room, max(found) + room, self.height(), 22)

    def _draw(self, painter: QPainter) -> None:
        strands = self.strands()
        subject = [each.name for each in strands], self.height(), self.board.normalises
        if subject != self._framed:
            self._framed = subject
            self._fit_values(None)
        self._draw_times(painter)
        self._draw_values(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for strand in strands:
            painter.setOpacity(0.35 if strand.track.node.bypass else 1)
            self._draw_curve(painter, strand, is_thick=len(strands) <= 12)
        painter.setOpacity(1)
        for handle in self.handles():
            painter.setPen(QPen(faded(theme.TEXT, 150), 1))
            painter.drawLine(handle.root, handle.tip)
            painter.setPen(QPen(QColor(theme.TEXT), 1.2))
            painter.setBrush(QColor(theme.CANVAS))
            painter.drawEllipse(handle.tip, 3.2, 3.2)
        for strand in sorted(strands, key=lambda each: each.name in self._picked):
            self._draw_keys(painter, strand)
        if len(picked := [each for each in strands if each.name in self._picked]) == 1:
            self._draw_name(painter, picked[0])
        if not strands:
            painter.setPen(QColor(theme.DIM))
            painter.drawText(60, 28, "Choose a track whose keys are numbers.")

    def _draw_name(self, painter: QPainter, strand: Strand) -> None:
        """Several tracks' curves have the same colours."""
        text = f"{strand.name[0]} {parts_of(strand.track)[strand.part][0].upper()}"
        painter.setPen(QColor(strand.color))
        painter.drawText(self.width() - painter.fontMetrics().horizontalAdvance(text) - 8, 14, text)

    def _draw_values(self, painter: QPainter) -> None:
        step = round_step(-28 / self.values.scale)
        painter.setPen(QColor(theme.DIM))
        for count in self.values.multiples(step, self.height()):
            y = round(self.values.pixel(count * step))
            painter.fillRect(0, y, self.width(), 1, faded(theme.TEXT, 14 if count else 44))
            painter.drawText(4, y - 3, f"{count * step:.7g}")

    def _draw_curve(self, painter: QPainter, strand: Strand, *, is_thick: bool) -> None:
        axis, keys = self.board.axis, self.board.times(strand.name[0])
        times = axis.value(np.arange(0, self.width() + 3, 3.0))
        keys = keys[(keys > times[0]) & (keys < times[-1])][: 4 * self.width()]
        times = np.unique(np.concatenate([times, keys, keys - 0.01 / axis.scale]))  # for steps
        values = strand.curve.sample(times)[:, strand.part]
        ys = np.clip(self.axis_of(strand).pixel(values), -_FAR, _FAR)
        points = [QPointF(*each) for each in zip(axis.pixel(times) + 0.5, ys, strict=True)]
        painter.setPen(QPen(QColor(strand.color), 1.6 if is_thick and len(keys) < 80 else 1))
        painter.drawPolyline(points)

    def _draw_keys(self, painter: QPainter, strand: Strand) -> None:
        xs, ys = self.points(strand)
        is_seen = (np.abs(xs) < self.width() + REACH) & (np.abs(ys) < self.height() + REACH)
        is_seen &= (xs > -REACH) & (np.diff(xs // 3, append=np.inf) > 0)
        chosen = self.clip.selection.get(strand.name[0], ()) if self._is_picked(strand) else ()
        for index in np.flatnonzero(is_seen).tolist():
            look = ("cubic", CHOSEN) if index in chosen else ("point", strand.color)
            draw_key(painter, xs[index], ys[index], *look)


def _outline(curve: Curve) -> Doubles:
    """Its values at its keys, and enough between them to show how far it goes."""
    return curve.sample(np.append(np.linspace(curve.times[0], curve.times[-1], 200), curve.times))


def _digits(axis: Axis) -> int:
    """Those that a pixel is worth."""
    return math.ceil(math.log10(-axis.scale))
