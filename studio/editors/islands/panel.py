"""The UV view of the selected `bake.move_islands`, with its bar and its ties to the graph."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QHideEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from ....compiler.report import Problem
from ....graphs import Node
from ....nodes.baking.geometry.islands import IslandMove
from ...graph_editor import GraphEditor
from ...icons import icon
from ...plain_text import Elided
from ..bake.node_values import NodeValues, inputs_key
from ..network.widgets import column_over
from ..scene.bar import button
from .entries import MOVES, read_moves, write_moves
from .painting import backdrop
from .sheet import Gesture, Sheet
from .survey import Survey, surveyed
from .view import TITLES, IslandsView, Tool

if TYPE_CHECKING:
    from ...window import StudioWindow

NODE_TYPE = "bake.move_islands"
_KEYS: dict[Tool, str] = {"move": "W", "rotate": "E", "scale": "R"}


class IslandsPanel(QWidget):
    """It asks for the node's input only when that may differ, and makes the moves itself."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window = window
        self._subject: tuple[GraphEditor, str] | None = None
        self._asked: object = None  # all that the survey depends on, but for source files
        self._drawn: object = None  # all that the sheet does
        self._survey: Survey | None = None
        self._note = "", ""  # why there is no survey, and the look of that
        self.values, self.view, self.status = (
            NodeValues(self, window.project),
            IslandsView(),
            Elided(),
        )
        self.materials = QComboBox()
        self.materials.setToolTip("Whose islands are shown")
        self.materials.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.materials.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.texture = button(
            "Texture", "The model's texture, or else a checker", self._set_backdrop
        )
        self.texture.setChecked(True)
        self._snap = button(
            "Snap", "Snap to steps. Ctrl does the opposite in a drag", self._set_tool
        )
        self._tools = {
            tool: button("", f"{TITLES[tool]} ({key})", partial(self._set_tool, tool))
            for tool, key in _KEYS.items()
        }
        self._lay_out()
        self._connect()
        self._set_tool()

    def reset(self) -> None:
        """Takes the selected islands' entries out of the list."""
        if sheet := self.view.sheet:
            places = (p for n, own in sheet.entries.items() if self.view.chosen[n] for p in own)
            self._write("Reset Islands", dict.fromkeys(places))

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    def hideEvent(self, event: QHideEvent) -> None:
        self._asked = None
        self.values.rest()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.values.stop()

    def _lay_out(self) -> None:
        def command(text: str, tip: str, run: Callable[[], object]) -> QToolButton:
            made = button(text, tip, run)
            made.setCheckable(False)
            return made

        reset = command("Reset", "Put the selected islands back (Delete)", self.reset)
        frame = command(
            "Frame", "Bring the selection into view (F), or all (Home)", self.view.frame
        )
        bar = QHBoxLayout()
        bar.setContentsMargins(4, 3, 4, 3)
        bar.setSpacing(2)
        for tool, each in self._tools.items():
            each.setIcon(icon(tool))
        for each in (*self._tools.values(), self._snap, reset, self.materials, self.texture, frame):
            bar.addWidget(each, each is self.materials)
        column = column_over(self.status, self)
        column.addLayout(bar)
        column.addWidget(self.view, 1)

    def _connect(self) -> None:
        view = self.view
        keys: dict[str, Callable[[], object]] = {
            **{key: partial(self._set_tool, tool) for tool, key in _KEYS.items()},
            **dict.fromkeys(("Del", "Backspace"), self.reset),
            "F": view.frame,
            "Home": partial(view.frame, only_selected=False),
            "Ctrl+A": lambda: view.select(view.chosen | True),
            "U": partial(view.flip, (-1, 1)),
            "V": partial(view.flip, (1, -1)),
        }
        for key, run in keys.items():
            shortcut = QShortcut(QKeySequence(key), view)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
            shortcut.activated.connect(run)
        view.gestured.connect(self._take_gesture)
        view.changed.connect(self._tell)
        self.materials.activated.connect(self._choose_material)
        self.values.answered.connect(self._take_survey)
        self.values.failed.connect(lambda why: self._go_without(why, "error"))
        self.values.progressed.connect(self._go_without)
        self.values.worker.printed.connect(self._window.log.add)
        self._window.tabs.shown.connect(self._follow)

    @property
    def _node(self) -> Node | None:
        return self._subject and self._subject[0].document.graph.nodes.get(self._subject[1])

    def _follow(self) -> None:
        editor = self._window.tabs.editor
        names = editor.selected_nodes() if editor and self.isVisible() else []
        node = editor.document.graph.nodes[names[0]] if editor and len(names) == 1 else None
        if not (editor and node and node.type == NODE_TYPE):
            self._subject = None
            return
        self._subject = editor, node.name
        if (asked := inputs_key(editor, node, MOVES)) != self._asked:
            self._asked = asked
            self._ask(editor, node)
        self._draw()

    def _ask(self, editor: GraphEditor, node: Node) -> None:
        wire, uv_set = node.keys.get("model"), node.keys.get("uv_set", 0)
        self.values.rest()
        if not (isinstance(wire, Mapping) and isinstance(wire.get("from"), str)):
            self._go_without("Wire a model to this node.")
        elif not isinstance(uv_set, int):
            self._go_without("Type this node's uv_set as a number, to see its islands.")
        else:
            self._go_without("Working…")
            self.values.ask(editor.document.path, wire["from"], surveyed, uv_set)

    def _go_without(self, why: str, look: str = "dim") -> None:
        self._survey, self._note = None, (why, look)
        self._draw()

    def _take_survey(self, survey: Survey | None) -> None:
        if survey is None:
            self._go_without(
                "The model has no UVs in this set. Put bake.unwrap before it.", "error"
            )
            return
        self._survey, former = survey, self.materials.currentData()
        self.materials.clear()
        self.materials.addItem("All materials", None)
        for name in sorted({each.material for each in survey.islands}):
            self.materials.addItem(name or "(unnamed)", name)
        self.materials.setCurrentIndex(max(0, self.materials.findData(former)))
        self._choose_material()

    def _choose_material(self) -> None:
        self._set_backdrop()
        self._draw()

    def _set_backdrop(self) -> None:
        textures, material = (
            self._survey.textures if self._survey else {},
            self.materials.currentData(),
        )
        texture = next((e for name, e in textures.items() if material in (None, name)), None)
        self.texture.setEnabled(texture is not None)
        self.view.backdrop = backdrop(texture if self.texture.isChecked() else None)
        self.view.update()

    def _set_tool(self, tool: Tool | None = None) -> None:
        self.view.tool, self.view.snaps = tool or self.view.tool, self._snap.isChecked()
        for name, each in self._tools.items():
            each.setChecked(name == self.view.tool)

    def _draw(self) -> None:
        node, survey, material = self._node, self._survey, self.materials.currentData()
        written = node.keys.get(MOVES, []) if node else []
        if (drawn := (survey, written, material)) != self._drawn:
            self._drawn, sheet = drawn, None
            try:
                moves = read_moves(written)
                sheet = survey and Sheet(survey, moves, material)
            except Problem as problem:
                self._note = f"{MOVES}: {problem}", "error"
            self.view.show_sheet(sheet)
        self._tell()

    def _take_gesture(self, label: str, gesture: Gesture) -> None:
        if sheet := self.view.sheet:
            self._write(label, sheet.revised(gesture, self.view.chosen))

    def _write(self, label: str, revised: Mapping[int, IslandMove | None]) -> None:
        if self._subject and revised:
            editor, name = self._subject
            editor.apply(label, lambda changes: write_moves(changes, name, revised))

    def _tell(self) -> None:
        sheet, chosen, node = self.view.sheet, self.view.chosen, self._node
        if sheet is None:
            self.status.show_text(*self._note)
        elif gesture := self.view.gesture:
            self.status.show_text(
                {
                    "move": "Move by {:.6g}, {:.6g}".format(*gesture.move),
                    "rotate": f"Turn by {gesture.turn:g}°",
                    "scale": f"Scale by {gesture.scale[0]:g}",
                }[self.view.tool]
            )
        else:
            count, picked = np.count_nonzero(sheet.shown), np.flatnonzero(chosen)
            counts = {
                "{:,} overlapping": np.count_nonzero(sheet.overlapping),
                "{:,} outside the square": np.count_nonzero(sheet.outside(sheet.points)),
                "{:,} listed but gone": len(sheet.lost),
                "the node is bypassed": bool(node and node.bypass),
            }
            faults = [text.format(number) for text, number in counts.items() if number]
            text = ", ".join([f"{count:,} island{'s' * int(count != 1)}", *faults])
            if len(picked):
                name = sheet.survey.islands[picked[0]].name
                text += f". Selected: {name if len(picked) == 1 else len(picked)}"
            self.status.show_text(text, "warning" if faults else "dim")
