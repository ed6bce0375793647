"""A MIDI file with its import settings: its events, and the times at which they are heard."""

import os
import unicodedata
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from ...assets.files import Fault, naming
from ...assets.settings import read_settings
from ...node_packs import on_disk
from ..lengths import Facts, cue, facts_of
from .events import CONTROL, CUE_POINT, MARKER, read_events
from .timing import sync_map, tempo_map

MAX_SECONDS = 3 * 3600
TAIL = 2.0  # seconds for which the last notes may ring on
_LOOP_CONTROL = 111  # RPG Maker's way to mark where a loop starts


class Piece:
    """Raises an `AssetError` that names the file.

    Attributes:
        end: The time of its last event.
        recording: The file that it plays along with.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.settings = path, read_settings(path)
        with naming(path):
            events = self.events = read_events(path)
            self._labels = [
                (tick, _text(content))
                for tick, kind, content in events.metas
                if kind in (MARKER, CUE_POINT)
            ]
            self._tempo = tempo_map(events)
            self._sync = sync_map(self.settings.sync, events.division, self._tempo, self._labels)
            self.end = max(float(self.seconds(events.end)), 0.0)
            if self.end > MAX_SECONDS:
                hours = f"{self.end / 3600:,.1f} hours"
                raise Fault(f"it lasts {hours}, and the limit is {MAX_SECONDS // 3600}")
        self.recording = self._beside(self.settings.recording)
        self.soundfont = self._beside(self.settings.soundfont)

    def seconds(self, ticks: ArrayLike) -> Any:
        """Sync points may put the first of them before 0."""
        return self._sync(self._tempo(ticks))

    def facts(self) -> Facts:
        """A recording sets the loop, since it can't be cut just anywhere."""
        times = self.seconds([tick for tick, _ in self._labels]).tolist()
        labels = [(time, each[1]) for time, each in zip(times, self._labels, strict=True)]
        markers = tuple(cue(max(time, 0.0), label) for time, label in labels if time > -1e-6)
        loop = {"".join(filter(str.isalpha, label)).lower(): max(t, 0.0) for t, label in labels}
        start = loop.get("loopstart", self._loop_control())
        if self.recording is None:
            end = min(loop.get("loopend") or self.end, self.end)
            return Facts(self.end + TAIL, markers, start, end)
        wave = facts_of(self.recording)
        length = max(wave.length, self.end + TAIL)
        return Facts(length, markers + wave.markers, wave.loop_start or start, wave.length)

    def _loop_control(self) -> float:
        for tick, status, number, _ in self.events.messages:
            if number == _LOOP_CONTROL and status & 0xF0 == CONTROL:
                return max(float(self.seconds(tick)), 0.0)
        return 0.0

    def _beside(self, written: str) -> Path | None:
        return Path(os.path.normpath(on_disk(self.path.parent, written))) if written else None


def midi_facts(path: Path) -> Facts:
    """See `lengths.READERS`."""
    return Piece(path).facts()


def _text(content: bytes) -> str:
    return unicodedata.normalize("NFC", content.decode("utf-8-sig", "replace").strip("\0 \t\r\n"))
