"""The brushes and their settings, over the 3D view."""

import math
from collections.abc import Callable, Mapping

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QButtonGroup, QComboBox, QHBoxLayout, QSlider, QVBoxLayout, QWidget

from ...plain_text import label
from ..scene.bar import button
from .brushes import Brush, Tool

TOOLS: dict[Tool, str] = {
    "raise": "With Ctrl it lowers, and with Shift it smooths",
    "lower": "With Ctrl it raises, and with Shift it smooths",
    "smooth": "Evens out bumps and creases",
    "flatten": "Levels the ground to the height at which the stroke begins",
    "roughen": "Adds bumps, which go by the brush's size",
    "paint": "Lays the chosen layer over the others. With Ctrl it erases",
    "erase": "Takes off the chosen layer's paint, so that the rules show again",
}
_NOTCHES = 16  # of the size's slider, for twice the size
# Each key's slider, and how far it moves that.
_KEYS = {"[": ("Size", -4), "]": ("Size", 4), "{": ("Softness", -10), "}": ("Softness", 10)}
_KEYS |= {"-": ("Strength", -10), "=": ("Strength", 10), "+": ("Strength", 10)}


class BrushBar(QWidget):
    """It leaves the keyboard with the view."""

    changed = Signal()
    layer_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        rows, tools, self._settings = QVBoxLayout(self), QHBoxLayout(), QHBoxLayout()
        rows.setContentsMargins(4, 0, 4, 3)
        rows.setSpacing(2)
        rows.addLayout(tools)
        rows.addLayout(self._settings)
        group = QButtonGroup(self)
        self.buttons = {
            tool: button(tool.capitalize(), f"{tip}. Comma and full stop choose", self.changed.emit)
            for tool, tip in TOOLS.items()
        }
        for each in self.buttons.values():
            group.addButton(each)
            tools.addWidget(each)
        self.buttons["raise"].setChecked(True)
        self.layers = QComboBox()
        self.layers.setToolTip("The layer to paint")
        self.layers.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.layers.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.layers.activated.connect(lambda: self.start_painting())
        self.add = button("+", "Add a layer to paint with", self.layer_requested.emit)
        self.add.setCheckable(False)
        tools.addWidget(self.layers)
        tools.addWidget(self.add)
        tools.addStretch()
        self.sliders: dict[str, QSlider] = {}
        self._add_slider("Size", "[ and ]", (-2 * _NOTCHES, 11 * _NOTCHES, 72), _width_text)
        self._add_slider("Strength", "- and =", (1, 100, 50), "{}%".format)
        self._add_slider("Softness", "{ and }", (0, 100, 80), "{}%".format)
        self._settings.addStretch()

    @property
    def brush(self) -> Brush:
        """As it is set."""
        size, strength, softness = (each.value() for each in self.sliders.values())
        tool: Tool = next(each for each in TOOLS if self.buttons[each].isChecked())
        return Brush(tool, _width(size) / 2, strength / 100, softness / 100)

    def fit(self, width: float) -> None:
        """Makes the brush about so many metres wide."""
        self.sliders["Size"].setValue(round(_NOTCHES * math.log2(width)))

    def show_layers(self, colors: Mapping[str, str], chosen: str) -> None:
        """Lists some, by their names."""
        with QSignalBlocker(self.layers):
            self.layers.clear()
            for name, color in colors.items():
                (swatch := QPixmap(12, 12)).fill(QColor(color))
                self.layers.addItem(QIcon(swatch), name)
            self.layers.setCurrentIndex(self.layers.findText(chosen))
        self.layers.setVisible(bool(colors))

    def start_painting(self) -> None:
        """Takes up the paint brush, unless the eraser is in hand."""
        self.buttons["erase" if self.brush.tool == "erase" else "paint"].click()

    def take_key(self, text: str) -> bool:
        """Does what a key stands for, and says whether it stands for anything."""
        if text in _KEYS:
            slider = self.sliders[_KEYS[text][0]]
            slider.setValue(slider.value() + _KEYS[text][1])
        elif way := {",": -1, ".": 1}.get(text):
            tools = list(TOOLS)
            self.buttons[tools[(tools.index(self.brush.tool) + way) % len(tools)]].click()
        else:
            return False
        return True

    def _add_slider(
        self, name: str, keys: str, numbers: tuple[int, int, int], text: Callable[[int], str]
    ) -> None:
        slider, shown = QSlider(Qt.Orientation.Horizontal), label(text(numbers[2]))
        slider.setRange(*numbers[:2])
        slider.setValue(numbers[2])
        slider.setAccessibleName(name)
        slider.setToolTip(f"{name} ({keys})")
        slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        slider.setMinimumWidth(30)
        slider.setMaximumWidth(140)
        slider.valueChanged.connect(lambda value: shown.setText(text(value)))
        slider.valueChanged.connect(self.changed)
        shown.setFixedWidth(shown.fontMetrics().horizontalAdvance("2048 m") + 6)
        self._settings.addWidget(label(f" {name} ", look="dim"))
        self._settings.addWidget(slider, 5)
        self._settings.addWidget(shown)
        self.sliders[name] = slider


def _width(notch: int) -> float:
    return 2 ** (notch / _NOTCHES)


def _width_text(notch: int) -> str:
    return f"{_width(notch):.{0 if notch > 53 else 1 if notch >= 0 else 2}f} m"
