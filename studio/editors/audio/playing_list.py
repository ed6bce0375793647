"""The list of the sounds that the game is playing."""

import math
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ...assets.facts import clock_text
from ...plain_text import tooltip
from .meters import level_text

_COLUMNS = {"Playing": 108, "Bus": 62, "Time": 112, "dB": 46, "Away": 54, "Object": 80}


class PlayingList(QTreeWidget):
    """In the order in which they began."""

    file_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setHeaderLabels(list(_COLUMNS))
        for column, width in enumerate(_COLUMNS.values()):
            self.setColumnWidth(column, width)
        self._files: list[str] = []
        self.doubleClicked.connect(lambda at: self.file_requested.emit(self._files[at.row()]))

    def show_sounds(self, sounds: Sequence[Mapping[str, Any]]) -> None:
        """Rows are kept, and only their text changes."""
        self._files = [each["file"] for each in sounds]
        while self.topLevelItemCount() > len(sounds):
            self.takeTopLevelItem(len(sounds))
        for row, sound in enumerate(sounds):
            item = self.topLevelItem(row) or QTreeWidgetItem(self)
            times = " / ".join(clock_text(sound[key], 1) for key in ("position", "length"))
            texts = (
                PurePosixPath(sound["file"]).name,
                sound["bus"],
                f"{times} {sound['state']}".strip(),
                level_text(20 * math.log10(max(sound["volume"], 1e-9))),
                "" if sound["distance"] is None else f"{sound['distance']:.1f} m",
                sound["object"],
            )
            for column, text in enumerate(texts):
                item.setText(column, text)
            item.setToolTip(0, tooltip(sound["file"], sound["object"]))
