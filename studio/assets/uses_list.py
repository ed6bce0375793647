"""The places that use an asset."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from ...compiler.assets import Use
from ...compiler.finding import source_name, stem_of
from ..icons import file_icon
from ..plain_text import tooltip
from ..project_files import sort_of

MOST_USES = 500
_MOST_ROWS = 6  # in sight at once


class UsesList(QListWidget):
    """A click or Enter chooses one."""

    chosen = Signal(object)  # a Use

    def __init__(self, root: Path) -> None:
        super().__init__()
        self._root = root
        self.uses: list[Use] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setUniformItemSizes(True)
        self.hide()
        for signal in (self.itemClicked, self.itemActivated):
            signal.connect(lambda item: self.chosen.emit(self.uses[self.row(item)]))

    def show_uses(self, uses: list[Use]) -> None:
        """With none, it hides."""
        if uses[:MOST_USES] == self.uses:
            return
        self.uses = uses[:MOST_USES]
        self.clear()
        for use in self.uses:
            item = QListWidgetItem(file_icon(sort_of(use.file)), place_of(use))
            where = source_name(use.file, self._root) + f":{use.line}" * bool(use.line)
            item.setToolTip(tooltip(where, str(use)))
            self.addItem(item)
        self.setFixedHeight(max(0, self.sizeHintForRow(0)) * min(len(uses), _MOST_ROWS) + 2)
        self.setVisible(bool(uses))


def place_of(use: Use) -> str:
    """A use in a few words."""
    file = stem_of(use.file) if sort_of(use.file) == "graph" else use.file.name
    inside = ".".join(filter(None, (use.node, use.port))) or f"line {use.line}"
    return f"{file}  ▸  {inside}{'' if use.is_certain else '  (perhaps)'}"
