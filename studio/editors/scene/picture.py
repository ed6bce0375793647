"""Keeps a view's picture up to date, at the cost of sharpness while things move."""

import math

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from .open_scene import OpenScene
from .painter import Sitting

QUICK_S = 0.035  # what a frame may take while things move
SETTLING_MS = 200
_SCALES = (1.0, 0.7, 0.5, 0.35)  # few, since each new size costs the child new images


class Picture(QObject):
    """The last one that was drawn of a scene, with what was asked for."""

    arrived = Signal()

    def __init__(self, scene: OpenScene, parent: QObject) -> None:
        super().__init__(parent)
        self._scene = scene
        self.image: QImage | None = None
        self.sitting: Sitting | None = None
        self._wanted: Sitting | None = None
        self._full_seconds: list[float] = []  # of the last few sharp frames
        self._is_moving = False  # until the picture has caught up, and stayed so for a moment
        self._settling = QTimer(self, singleShot=True, interval=SETTLING_MS)
        self._settling.timeout.connect(self._sharpen)
        scene.painter.painted.connect(self._take)

    @property
    def is_current(self) -> bool:
        """Whether no other is to come."""
        return self.sitting == self._wanted and not self._scene.painter.is_busy

    def ask(self, sitting: Sitting) -> None:
        """If only the eye or a drag has moved, a rough picture may come first."""
        former, self._wanted = self._wanted, sitting
        if former and _motion_of(former) != _motion_of(sitting):
            self._is_moving = True
            self._settling.stop()
        if self._is_moving:
            share = math.sqrt(QUICK_S / min(self._full_seconds, default=QUICK_S))
            scale = next((each for each in _SCALES if each <= share), _SCALES[-1])
            width, height = (max(1, round(side * scale)) for side in sitting.size)
            sitting = sitting._replace(size=(width, height))
        self._scene.painter.draw(sitting)

    def rest(self) -> None:
        """The view is off the screen."""
        self._settling.stop()
        self._wanted, self._is_moving = None, False

    def _sharpen(self) -> None:
        self._is_moving = False
        if self._wanted:
            self._scene.painter.draw(self._wanted)

    def _take(self, sitting: Sitting, image: QImage, seconds: float) -> None:
        if self._wanted and sitting.scene == self._scene.path:
            if sitting.size == self._wanted.size:
                self._full_seconds = [*self._full_seconds[-3:], max(seconds, 1e-4)]
            if self._is_moving and sitting._replace(size=self._wanted.size) == self._wanted:
                self._settling.start()
            self.image, self.sitting = image, sitting
            self.arrived.emit()


def _motion_of(sitting: Sitting) -> object:
    return sitting.eye, sitting.poses, sitting.posing, sitting.wet
