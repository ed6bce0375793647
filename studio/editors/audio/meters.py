"""Level meters as on a mixing desk, and the needles that they share with the canvas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QLinearGradient, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from ... import theme
from ...canvas.lettering import MIDDLE, RIGHT, draw_text
from ...plain_text import tooltip
from .scales import FLOOR, OUTPUT, WIRE

HOLD_SECONDS = 2.0
FALL = 20.0  # dB a second
BOTTOM, TOP = -60.0, 6.0  # of the scale
_CLIPS_FROM = -0.0005  # dB: full scale, or one step of 16 bits under it
_TICKS = 6, 0, -6, -12, -18, -24, -30, -36, -48, -60
_ZONES = (BOTTOM, theme.ACTIVE), (-12.0, "#e3d26f"), (-3.0, "#f2a06b"), (0.0, theme.ERROR)
_SCALE_WIDTH, _STRIP_WIDTH, _HEAD, _FOOT = 28, 56, 26, 38
_NARROW, _LINE = 46, 11  # a narrower strip has whole decibels, and names take two lines in turn
_REDUCING = "#f2a06b"


@dataclass
class Needle:
    """One signal's meter, in dB, left and right. It moves in the sound's time, so it can stand."""

    peaks: list[float] = field(default_factory=lambda: [FLOOR, FLOOR])
    rms: Sequence[float] = (FLOOR, FLOOR)
    holds: list[float] = field(default_factory=lambda: [FLOOR, FLOOR])
    has_clipped: bool = False
    _ages: list[float] = field(default_factory=lambda: [0.0, 0.0])

    def follow(self, levels: Sequence[float], seconds: float) -> None:
        """Takes the peaks of so many seconds, and the RMS at their end."""
        self.rms = levels[2:]
        for side, peak in enumerate(levels[:2]):
            self.peaks[side] = max(peak, self.peaks[side] - FALL * seconds)
            self._ages[side] += seconds
            if peak >= self.holds[side]:
                self.holds[side], self._ages[side] = peak, 0.0
            elif self._ages[side] > HOLD_SECONDS:
                self.holds[side] = max(peak, self.holds[side] - 2 * FALL * seconds)
            self.has_clipped |= peak >= _CLIPS_FROM

    def reset(self) -> None:
        """Puts out the clip light, and lets go of the hold."""
        self.holds, self.has_clipped = list(self.peaks), False


def level_text(decibels: float, places: int = 1) -> str:
    """With a proper minus."""
    rounded = round(decibels, places) + 0.0
    text = "-∞" if decibels <= FLOOR + 20 else f"{rounded:{'+' if rounded else ''}.{places}f}"
    return text.replace("-", "\N{MINUS SIGN}")


def share_of(decibels: float) -> float:
    """How far up the scale it is."""
    return min(1.0, max(0.0, (decibels - BOTTOM) / (TOP - BOTTOM)))


def zones(start: QPointF, end: QPointF) -> QLinearGradient:
    """The colours of a bar, from its foot to its head."""
    gradient = QLinearGradient(start, end)
    for (level, color), (after, _) in zip(_ZONES, [*_ZONES[1:], (TOP, "")], strict=True):
        gradient.setColorAt(share_of(level), QColor(color))
        gradient.setColorAt(share_of(after) - 1e-4, QColor(color))
    return gradient


class Desk(QWidget):
    """A strip for each bus and the output, and one for each node that turns the sound down."""

    clicked = Signal(str)  # what to look at

    def __init__(self) -> None:
        super().__init__()
        self.needles: Mapping[str, Needle] = {}
        self.reductions: Mapping[str, float] = {}
        self.chosen = OUTPUT

    def show_strips(self, needles: Mapping[str, Needle], reductions: Mapping[str, float]) -> None:
        """They are shown in their order, with the reductions before the last."""
        self.needles, self.reductions = needles, reductions
        self.update()

    def strips(self) -> dict[str, QRectF]:
        """Where each is, by the name of what it measures."""
        names = list(self.needles)
        names[-1:-1] = [WIRE + node for node in self.reductions]
        width = min(1.4 * _STRIP_WIDTH, (self.width() - _SCALE_WIDTH - 4) / max(len(names), 1))
        return {
            name: QRectF(_SCALE_WIDTH + at * width, 4, width, self.height() - 8)
            for at, name in enumerate(names)
        }

    def minimumSizeHint(self) -> QSize:
        return QSize(_SCALE_WIDTH + 3 * _STRIP_WIDTH, 0)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not (name := self._name_at(event.position())):
            return
        if event.position().y() < _HEAD and name in self.needles:
            self.needles[name].reset()
            self.update()
        else:
            self.clicked.emit(name)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (name := self._name_at(QPointF(event.pos()))):
            words = "How far it turns the sound down, in dB."
            if name in self.needles:
                words = "Above: the held peak. Click it to put out the clip light.\nBelow: the RMS."
            QToolTip.showText(event.globalPos(), tooltip(_title(name), words), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.PANEL))
            strips = self.strips()
            is_narrow = any(room.width() < _NARROW for room in strips.values())
            height = self.height() - 8 - _HEAD - _FOOT - _LINE * is_narrow
            top, last = 4 + _HEAD, -99.0
            for tick in _TICKS:
                if (y := top + height * (1 - share_of(tick))) - last >= 11:
                    text, last = level_text(tick, 0), y
                    draw_text(painter, QRectF(0, y - 7, 24, 14), text, theme.DIM, RIGHT, 9)
            for name, room in strips.items():
                self._paint_strip(painter, name, room, is_narrow)
            for at, (name, room) in enumerate(strips.items()):
                title = QRectF(room.left(), top + height + 20, room.width(), 14)
                if is_narrow:
                    spare = min(room.width() / 2 - 2, self.width() - room.right())
                    title.adjust(-room.width() / 2 + 2, 0, spare, 0)
                    title.translate(0, _LINE * (at % 2))
                size, is_output = 9 if is_narrow else 11, name == OUTPUT
                draw_text(painter, title, _title(name), theme.TEXT, MIDDLE, size, bold=is_output)

    def _paint_strip(self, painter: QPainter, name: str, room: QRectF, is_narrow: bool) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        if name == self.chosen:
            painter.setBrush(QColor(theme.SELECTION))
            painter.drawRoundedRect(room.adjusted(1, -2, -1, 2), 4, 4)
        left, width = room.left(), room.width()
        half = min(11, int(width / 2 - 5))
        bars = QRectF(round(room.center().x()) - half, room.top() + _HEAD, 2 * half, 0)
        bars.setBottom(room.bottom() - _FOOT - _LINE * is_narrow)
        head = QRectF(left + 2, room.top() + 1, width - 4, 17)
        under = QRectF(left, bars.bottom() + 4, width, 14)
        size, places = (9, 0) if is_narrow else (11, 1)
        if needle := self.needles.get(name):
            painter.setBrush(QColor(theme.ERROR if needle.has_clipped else theme.FIELD))
            painter.drawRoundedRect(head, 3, 3)
            ink = theme.SEAM if needle.has_clipped else theme.TEXT
            held, rms = (level_text(max(each), places) for each in (needle.holds, needle.rms))
            draw_text(painter, head, held, ink, MIDDLE, size)
            draw_text(painter, under, rms, theme.DIM, MIDDLE, size - 1)
            for side in (0, 1):
                bar = QRectF(bars.left() + side * half, bars.top(), half - 1, bars.height())
                _paint_bar(painter, bar, needle, side)
        else:
            reduction, bar = self.reductions[name.removeprefix(WIRE)], bars.adjusted(6, 0, -6, 0)
            painter.fillRect(bar, QColor(theme.SEAM))
            above, below = 1 - share_of(0), share_of(-reduction)  # it hangs from 0 dB
            bar.adjust(0, bar.height() * above, 0, -bar.height() * below)
            painter.fillRect(bar, QColor(_REDUCING))
            draw_text(painter, head, level_text(-reduction, places), _REDUCING, MIDDLE, size)
            draw_text(painter, under, "GR", theme.DIM, MIDDLE, size - 1)

    def _name_at(self, point: QPointF) -> str:
        return next((name for name, room in self.strips().items() if room.contains(point)), "")


def _title(name: str) -> str:
    return name.partition(":")[2] or "Output"


def _paint_bar(painter: QPainter, bar: QRectF, needle: Needle, side: int) -> None:
    def up_to(decibels: float) -> QRectF:
        return bar.adjusted(0, bar.height() * (1 - share_of(decibels)), 0, 0)

    def line_at(decibels: float, thickness: int) -> QRectF:
        return QRectF(bar.left(), up_to(decibels).top(), bar.width(), thickness)

    colors = zones(bar.bottomLeft(), bar.topLeft())
    painter.fillRect(bar, QColor(theme.SEAM))
    for tick in _TICKS[1:-1]:
        painter.fillRect(line_at(tick, 1), QColor(theme.HOVER if tick else theme.FAINT))
    painter.setOpacity(0.45)
    painter.fillRect(up_to(needle.peaks[side]), colors)
    painter.setOpacity(1)
    painter.fillRect(up_to(needle.rms[side]), colors)
    if needle.holds[side] > BOTTOM + 1:
        painter.fillRect(line_at(needle.holds[side], 2), QColor(theme.TEXT))
