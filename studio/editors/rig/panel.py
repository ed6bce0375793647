"""Beside the 3D view: the selected model's joints and morphs."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QLineEdit,
    QSplitter,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ...plain_text import label, tooltip
from ..scene.bar import button
from .models import Armature
from .morph_sliders import MorphSliders
from .posing import Posing

_OWN_SKIN = "It has a skin. A bone on one of its joints deforms it once Socket is off."


class RigPanel(QWidget):
    """It shows for a model that has joints, or is being given some."""

    def __init__(self, posing: Posing, run: Callable[[str], object]) -> None:
        """`run` takes a command's name."""
        super().__init__(autoFillBackground=True)
        self._posing = posing
        self._listed: object = None
        self.rows: dict[str, QTreeWidgetItem] = {}
        self.buttons: dict[str, QToolButton] = {}
        self.filter = QLineEdit(placeholderText="Filter the joints", clearButtonEnabled=True)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(8)
        self.tree.setUniformRowHeights(True)
        self.tree.setStyleSheet("QTreeView::item { padding: 1px 2px }")
        self.tree.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # so that keys go on reaching the view
        self.morphs, self.note = MorphSliders(posing), label(look="dim", wrap=True)

        def row_of(*commands: tuple[str, str, str]) -> QWidget:
            row = QHBoxLayout(holder := QWidget())
            row.setContentsMargins(0, 0, 0, 0)
            row.setSpacing(0)
            for text, name, tip in commands:
                self.buttons[name] = button(text, tip, lambda name=name: self._press(run, name))
                row.addWidget(self.buttons[name])
            row.addStretch()
            return holder

        top = row_of(
            ("Bones", "Edit Bones", "Add bones to the model, and change them (Shift+B)"),
            ("Rest", "Reset to Rest", "Put the selected joints at rest, or all (Alt+R)"),
            ("Key All", "Key Whole Pose", "Key every joint and morph (Shift+P)"),
        )
        self._bone_row = row_of(
            ("Add", "Add Bones by Clicking", "Each click in the model adds a bone (B)"),
            ("Extrude", "Extrude Bone", "Add one at the end of the selected joint (Shift+E)"),
            ("Socket", "Socket", "Only a place to anchor things, which deforms nothing"),
        )
        self._lists = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self._lists.addWidget(self.tree)
        self._lists.addWidget(self.morphs)
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 3, 4, 3)
        column.setSpacing(2)
        for each in (top, self._bone_row, self.filter, self._lists, self.note):
            column.addWidget(each, each is self._lists)
        self.hide()
        self.filter.textChanged.connect(self._narrow)
        self.tree.itemSelectionChanged.connect(self._choose)
        posing.changed.connect(self._follow)

    def _press(self, run: Callable[[str], object], name: str) -> None:
        run(name)
        self._posing.view.setFocus()
        self._follow()

    def _follow(self) -> None:
        posing, bones, armature = self._posing, self._posing.bones, self._posing.armature
        self.setVisible(bool(armature and (armature.names or bones.is_on)))
        if not armature:
            return
        with QSignalBlocker(self.tree):
            if (listed := (armature.names, armature.parents, len(armature.morphs))) != self._listed:
                self._listed = listed
                self._fill(armature)
            if {each.text(0) for each in self.tree.selectedItems()} != set(posing.joints):
                for name, row in self.rows.items():
                    row.setSelected(name in posing.joints)
                if posing.joints:
                    self.tree.scrollToItem(self.rows[posing.joints[-1]])
        added = armature.added.keys() & posing.joints
        states = {  # whether each can be pressed, and is
            "Edit Bones": (True, bones.is_on),
            "Reset to Rest": (not bones.is_on, False),
            "Key Whole Pose": (posing.is_keying, False),
            "Add Bones by Clicking": (True, bones.is_adding),
            "Extrude Bone": (bool(posing.joints), False),
            "Socket": (bool(added), bool(added) and added <= armature.sockets),
        }
        for name, (is_enabled, is_checked) in states.items():
            self.buttons[name].setEnabled(is_enabled)
            self.buttons[name].setChecked(is_checked)
        self._bone_row.setVisible(bones.is_on)
        self.morphs.setVisible(bool(armature.morphs) and not bones.is_on)
        self.morphs.follow()
        self.note.setText(_OWN_SKIN)
        self.note.setVisible(bones.is_on and armature.has_own_skin)

    def _fill(self, armature: Armature) -> None:
        self.tree.clear()
        self.rows = {}
        for name in armature.names:
            parent = armature.parent(name)
            self.rows[name] = QTreeWidgetItem(self.rows[parent] if parent else self.tree, [name])
            self.rows[name].setToolTip(0, tooltip(name))
        self.tree.expandAll()
        self._lists.setSizes([1000 * (len(each) + 2) for each in (armature.names, armature.morphs)])
        self._narrow()

    def _narrow(self) -> None:
        wanted, kept = self.filter.text().strip().casefold(), set()
        for name, row in reversed(self.rows.items()):  # children first
            is_kept = name in kept or wanted in name.casefold()
            row.setHidden(not is_kept)
            if is_kept and (parent := row.parent()):
                kept.add(parent.text(0))

    def _choose(self) -> None:
        self._posing.select([each.text(0) for each in self.tree.selectedItems()])
        self._posing.view.setFocus()
