"""A model's clips, morphs and joints, in the Asset dock."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from ..icons import icon
from ..plain_text import tooltip
from .facts import Facts

MOST_LISTED = 2_000  # of each sort
_MOST_IN_SIGHT = 16


class RigList(QTreeWidget):
    """It is as tall as its open rows, up to a limit, and is hidden for a model with no rig."""

    clip_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.clips: dict[str, QTreeWidgetItem] = {}
        self._shown: object = None
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(10)
        self.setUniformRowHeights(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setExpandsOnDoubleClick(False)
        self.itemClicked.connect(self._follow_click)
        self.itemExpanded.connect(self._fit)
        self.itemCollapsed.connect(self._fit)

    def show_facts(self, facts: Facts) -> None:
        """The clips start open."""
        if (shown := (facts.clips, facts.morphs, facts.joints)) == self._shown:
            return
        self._shown, self.clips = shown, {}
        self.clear()
        self.setVisible(bool(facts.joints))
        sizes = {"Clips": facts.clips, "Morphs": facts.morphs, "Joints": facts.joints}
        tops = {n: QTreeWidgetItem(self, [n, f"{len(e):,}"]) for n, e in sizes.items() if e}
        for name, (seconds, marks) in list(facts.clips.items())[:MOST_LISTED]:
            item = self.clips[name] = QTreeWidgetItem(tops["Clips"], [name, f"{seconds:.2f} s"])
            item.setToolTip(0, tooltip(name, *marks, "Click to play it, or to stop."))
        for name in facts.morphs[:MOST_LISTED]:
            QTreeWidgetItem(tops["Morphs"], [name]).setToolTip(0, tooltip(name))
        joints: list[QTreeWidgetItem] = []
        self.blockSignals(True)
        for name, parent in facts.joints[:MOST_LISTED]:
            joints.append(
                QTreeWidgetItem(joints[parent] if parent >= 0 else tops["Joints"], [name])
            )
            joints[-1].setToolTip(0, tooltip(name))
            joints[-1].setExpanded(True)
        if facts.clips:
            tops["Clips"].setExpanded(True)
        self.blockSignals(False)
        self._fit()

    def mark(self, playing: str | None) -> None:
        """Gives each clip the sign of what a click on it does."""
        for name, item in self.clips.items():
            item.setIcon(0, icon("stop" if name == playing else "play"))

    def _follow_click(self, item: QTreeWidgetItem) -> None:
        if self.clips.get(item.text(0)) is item:
            self.clip_chosen.emit(item.text(0))
        else:
            item.setExpanded(not item.isExpanded())

    def _fit(self) -> None:
        count, item = 0, self.topLevelItem(0)
        while item and count < _MOST_IN_SIGHT:
            count, item = count + 1, self.itemBelow(item)
        self.setFixedHeight(count * max(0, self.sizeHintForRow(0)) + 4)
