"""Gives the screen the view's mouse and keyboard, as the viewport does the game."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtWidgets import QWidget

from ...play.controls import Controls
from .preview import Preview

if TYPE_CHECKING:
    from ...play.player import Player


class Trial(QObject):
    """As much of a `Player` as `Controls` asks for."""

    shown = Signal()
    state_changed = Signal()

    state, copied = "playing", ""
    is_typing = has_menu = True  # so that the keys which edit text, and Escape, are the screen's
    captures_pointer = False
    moment = picture = None

    def __init__(self, preview: Preview, view: QWidget, place: Callable[[], QRectF]) -> None:
        super().__init__(view)
        self._preview = preview
        self.controls = Controls(cast("Player", self), view, place)

    def hand_over(self, kind: str, *values: float | str) -> None:
        """Gives the screen a signal of its input."""
        if kind != "focus":
            self._preview.signals.append([kind, *values])
