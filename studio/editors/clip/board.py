"""What the parts of one timeline share: its clip, its rows, and where it is looking."""

from collections.abc import Collection, Iterable

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal

from ....compiler.kinds.clip.reading import ClipReading, TrackReading
from ....runtime.clips.curves import Doubles
from .axis import Axis
from .open_clip import OpenClip
from .portraits import Portraits
from .revisions import SAME_TIME, Selection, on_frame, tidy_time
from .rows import Place, Row, rows_of

ROW_HEIGHT = 22
MARGIN = 36  # pixels beside what is framed
_MOST_CURVED = 24  # tracks whose curves show at once


class Board(QObject):
    """It is made anew for each clip."""

    changed = Signal()  # anything that is drawn, but for the playhead

    def __init__(self, clip: OpenClip, portraits: Portraits | None) -> None:
        super().__init__()
        self.clip, self.portraits = clip, portraits
        self.axis = Axis(-0.1, 300, 1e-3, 60_000)
        self.scroll = 0  # in pixels, down the rows
        self.snaps, self.shows_curves, self.normalises = True, False, False
        self.folded: set[Place] = set()
        self.hidden: set[tuple[str, int]] = set()  # curves, by track and component
        self.query = ""
        self.rows: list[Row] = []
        self._listed: ClipReading | None = None
        self._times: dict[str, tuple[TrackReading, Doubles]] = {}
        self._follow()
        clip.changed.connect(self._follow)
        clip.selected.connect(self.changed)
        if portraits:
            portraits.arrived.connect(self.changed)

    def list_rows(self) -> None:
        """Call it when `folded` or `query` has changed."""
        self._listed = self.clip.written
        self.rows = rows_of(self._listed, self.folded, self.query)
        self.changed.emit()

    def row_at(self, y: float) -> Row | None:
        """The one at a height in the view."""
        index = int((y + self.scroll) // ROW_HEIGHT)
        return self.rows[index] if 0 <= index < len(self.rows) else None

    def rows_between(self, top: float, bottom: float) -> list[tuple[int, Row]]:
        """Those between two heights in the view, each with that of its top."""
        first, last = (int((y + self.scroll) // ROW_HEIGHT) for y in (top, bottom))
        indices = range(max(first, 0), min(last + 1, len(self.rows)))
        return [(index * ROW_HEIGHT - self.scroll, self.rows[index]) for index in indices]

    def times(self, name: str) -> Doubles:
        """Those of a track's keys."""
        track, known = self.clip.reading.tracks[name], self._times.get(name)
        if not known or known[0] is not track:
            known = self._times[name] = track, np.array([key.at for key in track.keys], np.float64)
        return known[1]

    def all_times(self, names: Iterable[str]) -> Doubles:
        """Each time at which one of some tracks has a key, in order."""
        return np.unique(np.concatenate([np.empty(0), *map(self.times, names)]))

    def keys_between(self, names: Iterable[str], first: float, last: float) -> Selection:
        """Those of some tracks."""
        ends = first - SAME_TIME, last + SAME_TIME
        found = {name: frozenset(range(*self.times(name).searchsorted(ends))) for name in names}
        return {name: each for name, each in found.items() if each}

    def scroll_time(self, pixels: float) -> None:
        """Pans for a drag, which has nowhere to go before the start."""
        self.axis.pan(min(pixels, max(MARGIN - self.axis.pixel(0), 0)))

    def is_snapping(self, modifiers: Qt.KeyboardModifier) -> bool:
        """Ctrl does the opposite of the switch."""
        return self.snaps != bool(modifiers & Qt.KeyboardModifier.ControlModifier)

    def placed(self, time: float, modifiers: Qt.KeyboardModifier) -> float:
        """Where a thing that is dragged to a time lands."""
        return (on_frame if self.is_snapping(modifiers) else tidy_time)(time, self.clip.written.fps)

    def listed_tracks(self) -> Collection[str]:
        """All that the filter lets through."""
        return self.rows[0].tracks if self.rows else ()

    def curved_tracks(self) -> list[TrackReading]:
        """Whose curves show: the chosen rows', or else the first of all."""
        tracks = map(self.clip.reading.tracks.__getitem__, self.clip.tracks or self.listed_tracks())
        curved = [each for each in tracks if each.keys and each.channel and each.channel.components]
        return curved[:_MOST_CURVED]

    def _follow(self) -> None:
        if self.clip.written is self._listed:
            self.changed.emit()
        else:
            self.list_rows()
