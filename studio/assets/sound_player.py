"""Plays one file as a game would, in the process that mixes a game's sound."""

import os
import time
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ...runtime.audio.output.sounding import VARIABLE
from ...runtime.audio.output.speaker import Speaker
from ...runtime.audio.playbacks import LINGER, Playback, Sound
from ...runtime.audio.soundscape import Soundscape
from .facts import Facts

_FRAME_MS = 30


class SoundPlayer(QObject):
    """With no device, only its playhead moves."""

    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.is_muted = False
        self.playback: Playback | None = None  # while it plays
        self._speaker: Speaker | None = None
        self._folder, self._serial = Path(), 0
        self._time, self._read_at = 0.0, 0.0
        self._timer = QTimer(self, interval=_FRAME_MS)
        self._timer.timeout.connect(self._go_on)
        self._quiet_at = 0.0

    @property
    def position(self) -> float | None:
        """Seconds into the file."""
        return self.playback.position(self._time) if self.playback else None

    @property
    def has_device(self) -> bool | None:
        """None, until that is known."""
        speaker = self._speaker
        return bool(speaker) and (speaker.has_device if speaker.has_answered else None)

    def play(self, path: Path, facts: Facts, start: float, *, loops: bool) -> None:
        """In place of what was playing."""
        self._folder, self._serial, now = path.parent, self._serial + 1, self._time
        sound, length = Sound(path.name, loop=loops), facts.loop_end if loops else facts.seconds
        self.playback = Playback(
            self._serial, sound, length, now, now, start, loop_start=facts.loop_start
        )
        if not self._speaker and (device := os.environ.get(VARIABLE, "default")) != "off":
            self._speaker = Speaker(Soundscape(now, now), device)
        self._read_at = time.monotonic()
        self._timer.start()
        self.moved.emit()

    def stop(self) -> None:
        """Fades out. The process is kept for the next file."""
        if self.playback:
            self.playback, self._quiet_at = None, self._time + LINGER
            self.moved.emit()

    def close(self) -> None:
        """Ends the process."""
        self.stop()
        self._timer.stop()
        if self._speaker:
            self._speaker.close()
        self._speaker = None

    def _go_on(self) -> None:
        last, self._read_at = self._read_at, time.monotonic()
        if self.has_device is None:  # so that its start isn't missed
            return
        self._time = now = self._time + self._read_at - last
        if self._speaker:
            flat, volumes = [*filter(None, [self.playback])], {"master": float(not self.is_muted)}
            self._speaker.play(
                Soundscape(now, now, flat=flat, volumes=volumes, folder=self._folder)
            )
        if self.playback is None and now > self._quiet_at:
            self._timer.stop()
        elif self.playback and now > self.playback.ends + 5 * _FRAME_MS / 1000:  # it is heard late
            self.stop()
        elif self.playback:
            self.moved.emit()
