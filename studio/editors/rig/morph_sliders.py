"""A slider for each of the selected model's morphs."""

import functools

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QScrollArea, QSlider, QWidget

from ...plain_text import label, tooltip
from ..clip.addresses import Address
from .posing import Posing

_STEPS = 100
_NAME_WIDTH = 74


class MorphSliders(QScrollArea):
    """A drag shows as it goes, and is one step when it ends."""

    def __init__(self, posing: Posing) -> None:
        super().__init__(widgetResizable=True)
        self._posing = posing
        self.sliders: dict[Address, QSlider] = {}
        self._numbers: dict[Address, QLabel] = {}
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def follow(self) -> None:
        """Shows the weights that the view does."""
        if (morphs := self._posing.morphs()) != list(self.sliders):
            self._fill(morphs)
        for address, slider in self.sliders.items():
            weight = self._posing.tableau.value(address)
            self._numbers[address].setText(f"{weight:.2f}")
            if not slider.isSliderDown():
                with QSignalBlocker(slider):
                    slider.setValue(round(min(max(weight, 0), 1) * _STEPS))

    def _fill(self, morphs: list[Address]) -> None:
        grid = QGridLayout(holder := QWidget())
        grid.setContentsMargins(2, 4, 2, 2)
        grid.setVerticalSpacing(2)
        self.sliders, self._numbers = {}, {}
        for row, address in enumerate(morphs):
            name = label()
            middle = Qt.TextElideMode.ElideMiddle  # `mouthSmileLeft` and `mouthSmileRight`
            name.setText(name.fontMetrics().elidedText(address.morph, middle, _NAME_WIDTH))
            name.setToolTip(tooltip(address.morph))
            slider = self.sliders[address] = QSlider(Qt.Orientation.Horizontal)
            slider.setRange(0, _STEPS)
            slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            slider.setAccessibleName(address.morph)
            slider.valueChanged.connect(functools.partial(self._slide, address))
            slider.sliderReleased.connect(lambda: self._posing.drop("Set Morph"))
            self._numbers[address] = label(look="dim")
            for column, each in enumerate((name, slider, self._numbers[address])):
                grid.addWidget(each, row, column)
        grid.setRowStretch(len(morphs), 1)
        self.setWidget(holder)

    def _slide(self, address: Address, steps: int) -> None:
        self._posing.try_out({address: steps / _STEPS})
        if not self.sliders[address].isSliderDown():
            self._posing.drop("Set Morph")
