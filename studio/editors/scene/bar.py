"""The row of tools over the 3D view."""

import dataclasses
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QMenu, QToolButton, QWidget

from ... import theme
from ...icons import icon
from .eye import SIDES
from .gizmo import Steps, Tool
from .view import SceneView

# Each tool's key, and the field, unit and range of its step.
_TOOLS: dict[Tool, tuple[str, int, str, float, float]] = {
    "move": ("W", 0, " m", 0.001, 1000),
    "rotate": ("E", 1, "°", 0.1, 180),
    "scale": ("R", 2, "", 0.01, 10),
}
_PENS = {
    "region": "Draw regions (Shift+G): drag over a floor. With Shift, add to the selected one",
    "portal": "Draw portals (Shift+O): drag over an opening, or from the top along a wall",
    "terrain": "Sculpt and paint terrain (Shift+T)",
}


def button(text: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    """One that can show as pressed, and leaves the keyboard where it is."""
    made = QToolButton()
    made.setText(text)
    made.setToolTip(tip)
    made.setCheckable(True)
    made.setStyleSheet(theme.CHECKED_LOOK)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.clicked.connect(lambda: clicked())
    return made


class Bar(QWidget):
    """It sets the view's options. `set` is also how the keyboard does."""

    def __init__(self, view: SceneView) -> None:
        super().__init__()
        self._view = view
        row = QHBoxLayout(self)
        row.setContentsMargins(4, 3, 4, 3)
        row.setSpacing(2)
        self._tools: dict[Tool, QToolButton] = {}
        for tool, (key, *_) in _TOOLS.items():
            tip = f"{tool.capitalize()} ({key})"
            self._tools[tool] = button("", tip, lambda tool=tool: self.set("tool", tool))
            self._tools[tool].setIcon(icon(tool))
        self._pens: dict[str, QToolButton] = {}
        for pen, tip in _PENS.items() if view.scene.is_edited else ():
            self._pens[pen] = button("", tip, lambda pen=pen: self.toggle_pen(pen))
            self._pens[pen].setIcon(icon(pen))
        switches = {
            "is_local": ("Local", "The object's own axes, and not the world's (X)"),
            "snaps": ("Snap", "Snap to steps (S). Ctrl does the opposite during a drag"),
            "has_grid": ("Grid", "Show the grid (G)"),
            "has_lamp": ("Lamp", "Add a light at the eye, to see into the dark (Shift+L)"),
            "has_marks": ("Icons", "Show the icons and lines of what isn't selected"),
        }
        self._switches = {
            name: button(text, tip, lambda name=name: self.toggle(name))
            for name, (text, tip) in switches.items()
        }
        self.step = QDoubleSpinBox()
        self.step.setKeyboardTracking(False)
        self.step.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.step.setFixedWidth(68)
        self.step.setToolTip("The step that this tool snaps to")
        self.step.valueChanged.connect(self._take_step)
        self.step.editingFinished.connect(view.setFocus)
        self._side = button("", "Where the view is from", lambda: None)
        self._side.setCheckable(False)
        self._side.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._side.setMenu(sides := QMenu(self))
        sides.addAction("Perspective", lambda: self.flatten(False))
        sides.addAction("Orthographic", lambda: self.flatten(True))
        sides.addSeparator()
        for side in SIDES:
            sides.addAction(side, lambda side=side: view.look_from(side))
        sides.addSeparator()
        sides.addAction("Camera", view.look_through_camera)
        local, snap, *shown = self._switches.values()
        for each in (*self._tools.values(), *self._pens.values(), local, snap, self.step):
            row.addWidget(each)
        row.addStretch()
        for each in (*shown, self._side):
            row.addWidget(each)
        view.looked.connect(self._show_side)
        view.pen_dropped.connect(lambda: self.set("pen", ""))
        self._show()

    def set(self, option: str, value: object) -> None:
        """Changes one of the view's attributes."""
        setattr(self._view, option, value)
        if option == "tool":
            self._view.pen = ""
        self._view.scene.changed.emit()
        self._show()

    def toggle(self, option: str) -> None:
        """Turns one on or off."""
        self.set(option, not getattr(self._view, option))

    def toggle_pen(self, pen: str) -> None:
        """Takes one up, or puts it down."""
        self.set("pen", "" if self._view.pen == pen else pen)

    def flatten(self, is_flat: bool) -> None:
        """Chooses between an orthographic view and perspective."""
        self._view.look(dataclasses.replace(self._view.eye, is_flat=is_flat))

    def _take_step(self, value: float) -> None:
        steps = list(self._view.steps)
        steps[_TOOLS[self._view.tool][1]] = value
        self._view.steps = Steps(*steps)

    def _show(self) -> None:
        view = self._view
        for tool, each in self._tools.items():
            each.setChecked(tool == view.tool and not view.pen)
        for pen, each in self._pens.items():
            each.setChecked(pen == view.pen)
        view.setCursor(Qt.CursorShape.CrossCursor) if view.pen else view.unsetCursor()
        for option, each in self._switches.items():
            each.setChecked(getattr(view, option))
        _, field, unit, low, high = _TOOLS[view.tool]
        self.step.blockSignals(True)
        self.step.setDecimals(len(str(low)) - 2)
        self.step.setRange(low, high)
        self.step.setSuffix(unit)
        self.step.setValue(view.steps[field])
        self.step.blockSignals(False)
        self._show_side()

    def _show_side(self) -> None:
        eye = self._view.eye
        self._side.setText(f"{(eye.side or 'Orthographic') if eye.is_flat else 'Perspective'} ▾")
