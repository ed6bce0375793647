"""The Asset dock's part for a sound or a video: its waveform, and the buttons that play it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from .. import theme
from ..editors.scene.bar import button
from ..icons import icon
from ..plain_text import Elided
from .facts import Facts
from .sound_marks import SoundMarks
from .sound_player import SoundPlayer
from .sound_strip import SoundStrip


class SoundView(QWidget):
    """It stops when another asset is selected, and ends its process when it is hidden."""

    def __init__(self) -> None:
        super().__init__()
        self.strip, self.player, self.note = SoundStrip(), SoundPlayer(self), Elided()
        self.play = button("Play", "Play it from the cursor (Space)", self.toggle)
        self.loop = button("Loop", "Go round from its end to the loop's start", self._play_on)
        self._path: Path | None = None
        self._is_awaited = False  # it plays once it has been read
        self.loop.setIcon(icon("loop"))
        bar = QHBoxLayout()
        for each in (self.play, self.loop):
            each.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            bar.addWidget(each)
        bar.addWidget(self.note, 1)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 4, 10, 0)
        column.setSpacing(2)
        column.addWidget(self.strip)
        column.addLayout(bar)
        self.strip.cursor_moved.connect(self._seek)
        self.player.moved.connect(self._follow_player)

    def show_sound(self, path: Path | None, facts: Facts, marks: SoundMarks | None) -> None:
        """With no path, or until it has been read, there is nothing to see."""
        is_relooped = facts.loop_start != self.strip.facts.loop_start
        if path != self._path:
            self._path, self._is_awaited = path, False
            self.player.stop()
        self.strip.show_sound(facts, marks)
        for each in (self.strip, self.play, self.loop, self.note):
            each.setVisible(bool(path and facts.band))
        if self._is_awaited and facts.band:
            self.toggle()
        elif is_relooped:
            self._play_on()
        self._follow_player()

    def toggle(self) -> None:
        """Plays from the cursor, or stops."""
        self._is_awaited = not self.strip.facts.band
        if self.player.playback:
            self.player.stop()
        else:
            self._play_from(self.strip.start)

    def mute(self, is_muted: bool) -> None:
        """As the studio is."""
        self.player.is_muted = is_muted

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.close()

    def _seek(self) -> None:
        if self.player.playback:
            self._play_from(self.strip.start)

    def _play_on(self) -> None:
        if (position := self.player.position) is not None:
            self._play_from(position)

    def _play_from(self, seconds: float) -> None:
        if self._path and self.strip.facts.band:
            self.player.play(self._path, self.strip.facts, seconds, loops=self.loop.isChecked())

    def _follow_player(self) -> None:
        player, is_playing = self.player, self.player.playback is not None
        self.play.setChecked(is_playing)
        self.play.setIcon(icon("stop") if is_playing else icon("play", theme.ACTIVE))
        is_deaf = player.has_device is False
        note = "Muted" if player.is_muted else "No sound device" * is_deaf
        self.note.show_text(note * is_playing, "dim")
        self.strip.playhead = player.position
        self.strip.update()
