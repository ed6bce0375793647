"""The tools above a map."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QHBoxLayout,
    QSlider,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from ....runtime.paths.lines import weight
from ....runtime.paths.search import WALL
from ... import theme
from ...plain_text import label
from .strokes import Tool

MOST_SIZE = 512
TOOLS: dict[Tool, str] = {"brush": "B", "line": "L", "rectangle": "R"}
PAINTS = {"wall": "1", "grey": "2", "eraser": "3"}


class Bar(QWidget):
    """`buttons` has the tools and the paints, by name."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(theme.CHECKED_LOOK)
        self.buttons: dict[str, QToolButton] = {}
        self.brush_size = QSpinBox(minimum=1, maximum=MOST_SIZE, value=5, suffix=" px")
        self.brush_size.setToolTip("The width of the brush and of a line ([ and ])")
        self.brush_size.setAccessibleName("Size")
        self.greyness = QSlider(Qt.Orientation.Horizontal)
        self.greyness.setRange(1, WALL - 1)
        self.greyness.setValue(64)
        self.greyness.setToolTip("How grey. Alt+click takes it from the map")
        self.greyness.setAccessibleName("Greyness")
        self.greyness.setMinimumWidth(40)
        self.greyness.setMaximumWidth(160)
        self._weight = label(look="dim")
        self.flow, self.objects = QCheckBox("Flow field"), QCheckBox("Objects")
        self.flow.setToolTip("The way to the goal from everywhere. Red has none (F)")
        self.objects.setToolTip("Where the scene puts its objects (O)")
        self.objects.setChecked(True)
        rows = QVBoxLayout(self)
        rows.setContentsMargins(6, 4, 6, 4)
        rows.setSpacing(2)
        rows.addLayout(_row([*self._choices(TOOLS), self.brush_size], [self.flow]))
        rows.addLayout(_row([*self._choices(PAINTS), self.greyness, self._weight], [self.objects]))
        for widget in (self.greyness, self.flow, self.objects):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # so that the keys stay with the map
        self.greyness.valueChanged.connect(self._take_greyness)
        for signal in (self.brush_size.valueChanged, self.flow.toggled, self.objects.toggled):
            signal.connect(self.changed)
        self._show_weight()

    @property
    def tool(self) -> Tool:
        """The chosen one."""
        return next(name for name in TOOLS if self.buttons[name].isChecked())

    @property
    def grey(self) -> int:
        """What the chosen paint lays down."""
        paint = next(name for name in PAINTS if self.buttons[name].isChecked())
        return {"wall": WALL, "eraser": 0}.get(paint, self.greyness.value())

    def pick(self, grey: int) -> None:
        """Chooses the paint that lays down a grey."""
        if 0 < grey < WALL:
            self.greyness.setValue(grey)
        self.buttons[{WALL: "wall", 0: "eraser"}.get(grey, "grey")].click()

    def take_key(self, text: str) -> bool:
        """Does what a key stands for, and says whether it stands for anything."""
        buttons = {key: self.buttons[name] for name, key in {**TOOLS, **PAINTS}.items()}
        if button := {**buttons, "F": self.flow, "O": self.objects}.get(text.upper()):
            button.click()
        elif way := {"[": -1, "]": 1}.get(text):
            size = self.brush_size.value()
            self.brush_size.setValue(size + way * max(1, size // 4))
        else:
            return False
        return True

    def _choices(self, keys: dict[Tool, str] | dict[str, str]) -> list[QToolButton]:
        group, made = QButtonGroup(self), []
        for name, key in keys.items():
            button = self.buttons[name] = QToolButton()
            button.setText(name.capitalize())
            button.setCheckable(True)
            button.setToolTip(f"{name.capitalize()} ({key})")
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            button.setChecked(not made)
            group.addButton(button)
            made.append(button)
        group.buttonClicked.connect(self.changed)
        return made

    def _take_greyness(self) -> None:
        self._show_weight()
        self.buttons["grey"].click()

    def _show_weight(self) -> None:
        grey = self.greyness.value()
        self._weight.setText(f"{grey}: \N{MULTIPLICATION SIGN}{weight(grey):.2f}")


def _row(left: Iterable[QWidget], right: Iterable[QWidget]) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in left:
        row.addWidget(widget)
    row.addStretch()
    for widget in right:
        widget.setFixedWidth(90)
        row.addWidget(widget)
    return row
