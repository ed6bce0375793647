"""The widget that shows the game."""

import time
from collections import deque

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, QSizeF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ...compiler.projects import Project
from .controls import Controls
from .overlay import paint_marker, paint_outlines
from .pixels import Size
from .player import Player

BACKGROUND, HINT = QColor("#15171b"), QColor("#8a919e")
BADGE, BADGE_TEXT = QColor(0, 0, 0, 150), QColor("#d7dbe2")
BANNER, BANNER_TEXT = QColor(58, 42, 10, 225), QColor("#f2c879")
FOCUS = QColor("#5c9dff")  # round the badge, while the game has the keyboard
PAST = QColor("#f2b84b")  # round the picture, while there is a future to lose
MARGIN = 8
INVITATION = "Press Play to run the game here."
RATE_SECONDS = 2.0  # the frame rate is the mean over this long
SILENT_SECONDS = 3.0  # with no frame for this long, the game is said not to respond
_RESIZING = (QEvent.Type.Resize, QEvent.Type.Show, QEvent.Type.DevicePixelRatioChange)


class Viewport(QWidget):
    """Shows a player's frames, one pixel to each of the screen's."""

    def __init__(self, player: Player, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._player = player
        self.invitation = INVITATION  # what it says while no game runs
        self._fixed: Size | None = None
        self._arrivals: deque[float] = deque()
        self._last_news = time.monotonic()
        self._watch = QTimer(self, interval=1_000)
        self._watch.timeout.connect(self.update)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.installEventFilter(Controls(player, self, self.place))
        self.setAccessibleName("Game viewport")
        player.shown.connect(self._show_frame)
        player.warned.connect(self.update)
        player.state_changed.connect(self._follow_state)

    def sizeHint(self) -> QSize:
        """A size that software rendering can keep up with."""
        return QSize(640, 360)

    def fix_size(self, size: Size | None) -> None:
        """Gives the frames one size, or with None the widget's."""
        self._fixed = size
        self._ask_for_size()
        self.update()

    def place(self) -> QRectF:
        """Where the frames go. One of a fixed size is centred, and shrunk if it doesn't fit."""
        whole, ratio = QRectF(self.rect()), self.devicePixelRatioF()
        if self._fixed is None:
            return whole
        size = QSizeF(*self._fixed) / ratio
        size *= min(1, whole.width() / size.width(), whole.height() / size.height())
        margin = ((whole.size() - size) * ratio / 2).toSize()  # in whole pixels, or it would blur
        return QRectF(QPointF(margin.width(), margin.height()) / ratio, size)

    def invite_to(self, project: Project | None) -> None:
        """Only a project with a scene can be played."""
        if project is None:
            self.invitation = (
                "A graph outside a project has no game. File ▸ New Project starts one."
            )
        elif project.scene is None:
            self.invitation = (
                "This project has no scene to play. If your own program runs its graphs, have that "
                "call runner.debug(), and choose Debug ▸ Attach to Game."
            )
        else:
            self.invitation = INVITATION
        self.update()

    def hint(self) -> str:
        """What is written in place of a picture."""
        if self._player.state == "stopped":
            return self._player.notice or self.invitation
        if self._player.picture is not None:
            return ""
        if place := self._player.attached:
            is_there = self._player.moment is not None
            own = " The game draws in its own window." * self._player.is_hosted
            return (
                f"Attached to the game at {place}.{own}" if is_there else f"Attaching to {place}…"
            )
        if self._player.moment and (trace := self._player.trace):
            return f"{trace.recipe.target} ran alone, so it has no picture."
        why, wait = (
            self._player.warning,
            "Replaying the trace…" if self._player.trace else "Starting…",
        )
        return (
            f"The first frame can't be drawn. Mend it, and the game goes on.\n{why}"
            if why
            else self._player.busy or wait
        )

    def status(self) -> str:
        """What is written in the corner of a picture."""
        tick, times = f"tick {self._player.tick:,}", self._arrivals
        if self._player.busy:
            return f"{tick} · {self._player.busy}"
        moment, is_paused = self._player.moment, self._player.state == "paused"
        if moment and (stop := moment.stop):
            return f"{tick} · {stop.agent} has stopped at {stop.node}"
        if moment and moment.is_past:
            return f"{tick} · {'in the past' if is_paused else 'replaying'}"
        if is_paused:
            return f"{tick} · paused"
        if time.monotonic() - self._last_news > SILENT_SECONDS:
            return f"{tick} · not responding"
        if len(times) < 2 or times[-1] == times[0]:
            return tick
        return f"{tick} · {(len(times) - 1) / (times[-1] - times[0]):.0f} fps"

    def banner(self) -> str:
        """What is written across the top of a picture."""
        why = self._player.warning
        state = "The game runs the last good code."
        if self._player.is_stand_in:
            state = f"Showing {self._player.running}, as {self._player.asked} can't run."
        if why:
            return f"{state} {why.splitlines()[0][:300]}"
        is_past = self._player.state == "paused" and self._is_past()
        if is_past and (moment := self._player.moment) and moment.timeline.is_fixed:
            return (
                "In the past. Playing or editing goes on from the present, as the program's world "
                "has no snapshot and restore."
            )
        return "In the past. Playing or editing from here drops the future." * is_past

    def event(self, event: QEvent) -> bool:
        """Keeps the frames as large as the widget, unless their size is fixed."""
        if event.type() in _RESIZING:
            self._ask_for_size()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The picture and its status, or else the hint."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKGROUND)
            if (picture := self._player.picture) is None:
                painter.setPen(HINT)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                room = self.rect().adjusted(3 * MARGIN, 0, -3 * MARGIN, 0)
                painter.drawText(room, flags, self.hint()[:500])
            else:
                self._paint_picture(painter, picture)
            if picture is not None or self._player.moment:
                self._paint_status(painter)
                self._paint_banner(painter)
            if self._is_past():
                painter.setPen(QPen(PAST, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect().adjusted(1, 1, -1, -1))

    def _is_past(self) -> bool:
        return bool(self._player.moment and self._player.moment.is_past)

    def _ask_for_size(self) -> None:
        size = self.size() * self.devicePixelRatioF()
        self._player.resize(*self._fixed or (size.width(), size.height()))

    def _paint_picture(self, painter: QPainter, picture: QImage) -> None:
        ratio, room = self.devicePixelRatioF(), self.place()
        place = QRectF(room.topLeft(), picture.size().toSizeF() / ratio)
        if picture.size() != (room.size() * ratio).toSize():  # it is shrunk, or of a former size
            keep = Qt.AspectRatioMode.KeepAspectRatio
            place.setSize(place.size().scaled(room.size(), keep))
            place.moveCenter(room.center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(place, picture)
        paint_outlines(painter, self._player.outlines, place)
        if (moment := self._player.moment) and moment.agent:
            paint_marker(painter, moment.agent, place)

    def _paint_status(self, painter: QPainter) -> None:
        text = " · ".join(filter(None, [self.status(), self._player.outlines.note]))
        metrics = painter.fontMetrics()
        width, height = metrics.horizontalAdvance(text) + 2 * MARGIN, metrics.height() + MARGIN / 2
        badge = QRectF(MARGIN, self.height() - MARGIN - height, width, height)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(FOCUS if self.hasFocus() else Qt.PenStyle.NoPen)
        painter.setBrush(BADGE)
        painter.drawRoundedRect(badge, 4, 4)
        painter.setPen(BADGE_TEXT)
        painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_banner(self, painter: QPainter) -> None:
        if text := self.banner():
            room = self.rect().adjusted(MARGIN, MARGIN // 2, -MARGIN, 0)
            used = painter.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            painter.fillRect(0, 0, self.width(), used.height() + MARGIN, BANNER)
            painter.setPen(BANNER_TEXT)
            painter.drawText(room, Qt.TextFlag.TextWordWrap, text)

    def _show_frame(self) -> None:
        self._last_news = now = time.monotonic()
        self._arrivals.append(now)
        while now - self._arrivals[0] > RATE_SECONDS:
            self._arrivals.popleft()
        self.update()

    def _follow_state(self, state: str) -> None:
        self._arrivals.clear()
        self._last_news = time.monotonic()
        if state == "playing":
            self._watch.start()
        else:
            self._watch.stop()
        self.update()
