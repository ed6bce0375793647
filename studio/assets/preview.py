"""The Asset dock's picture. A model's can be turned, and plays its clips."""

import base64
from pathlib import Path

from PySide6.QtCore import QElapsedTimer, QPointF, QRect, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPixmap, QWheelEvent
from PySide6.QtWidgets import QWidget

from .entries import Entry
from .facts import Turn
from .library import Library
from .tiles import draw_asset
from .worker import Answer

_MARGIN = 10
_PAUSE_MS = 20
_DEGREES_A_PIXEL = 0.7
_ZOOM_A_NOTCH, _LEAST_ZOOM, _MOST_ZOOM = 1.2, 0.3, 10.0
_PICTURED = "model", "image", "material", "video", "font"
_HELP = "Drag to turn it, scroll to come nearer, and double-click to put it back"


class Preview(QWidget):
    """It shows the thumbnail until it is turned. It stays turned as the model changes."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._entry: Entry | None = None
        self.turn: Turn | None = None
        self.turned: QPixmap | None = None  # the picture of the last turn to be answered
        self._held_at = QPointF()
        self._clock, self._next = QElapsedTimer(), QTimer(self, singleShot=True)
        self._next.timeout.connect(self._play_on)
        self._is_playing_on = True
        self.setFixedHeight(190)
        library.learned.connect(self._follow_facts)

    def show_entry(self, entry: Entry | None) -> None:
        """Another asset starts as its thumbnail."""
        if entry != self._entry:
            self._entry, self.turn, self.turned = entry, None, None
        can_turn = entry is not None and entry.kind == "model"
        self.setCursor(Qt.CursorShape.OpenHandCursor if can_turn else Qt.CursorShape.ArrowCursor)
        self.setToolTip(_HELP * can_turn)
        self.setVisible(entry is not None and entry.kind in _PICTURED)
        self.update()

    @property
    def clip(self) -> str | None:
        """The one that is playing."""
        return self.turn.clip if self.turn else None

    def play(self, clip: str | None) -> None:
        """Loops one of the model's clips while it is in sight, or with None stops."""
        self._clock.start()
        self._turn_to((self.turn or Turn())._replace(clip=clip, seconds=0.0))

    @property
    def level(self) -> int:
        """The level of detail that it shows. 0 is the full model."""
        return self.turn.level if self.turn else 0

    def show_level(self, level: int) -> None:
        """From the same side."""
        self._turn_to((self.turn or Turn())._replace(level=level))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.clip is not None and not self._is_playing_on:  # it has been out of sight
            self._next.start(0)
        if entry := self._entry:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                draw_asset(painter, self._room, self._library, entry.path, entry.kind, self.turned)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        way, self._held_at = (event.position() - self._held_at) * _DEGREES_A_PIXEL, event.position()
        turn = self.turn or Turn()
        pitch = min(120, max(-120, turn.pitch - way.y()))
        self._turn_to(turn._replace(yaw=turn.yaw - way.x(), pitch=pitch))

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = self.turn or Turn()
        zoom = turn.zoom * _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120)
        self._turn_to(turn._replace(zoom=min(_MOST_ZOOM, max(_LEAST_ZOOM, zoom))))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._held_at = event.position()
        if self.clip is None and not self.level:
            self.turn = self.turned = None
        else:
            self._turn_to(Turn(clip=self.clip, level=self.level))
        self.update()

    @property
    def _room(self) -> QRect:
        return self.rect().adjusted(_MARGIN, 0, -_MARGIN, 0)

    def _turn_to(self, turn: Turn) -> None:
        facts = (entry := self._entry) and self._library.facts.get(entry.path)
        if not (entry and entry.kind == "model" and facts and facts.picture) or facts.fault:
            return

        def take(answer: Answer) -> None:
            if self.turn and entry == self._entry and "png" in answer:
                self.turned = QPixmap()
                self.turned.loadFromData(base64.b64decode(answer["png"]))
                self.update()
                if self.clip is not None:  # the pause lets the thumbnails have their turn
                    self._next.start(_PAUSE_MS)

        self.turn = turn
        self._library.draw_turned(
            entry.path, turn, self._room.size() * self.devicePixelRatioF(), take
        )

    def _play_on(self) -> None:
        is_seen = not (self.visibleRegion().isEmpty() or self.window().isMinimized())
        self._is_playing_on = is_seen
        if self.turn and self.clip is not None and is_seen:
            self._turn_to(self.turn._replace(seconds=self._clock.elapsed() / 1000))

    def _follow_facts(self, path: Path) -> None:
        if self.turn and self._entry and path == self._entry.path:
            self._turn_to(self.turn)
