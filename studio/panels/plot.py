"""Plots numbers of the running game against time."""

from PySide6.QtWidgets import QWidget

from ..playing import Playing
from ..tabs import Tabs


class Plot(QWidget):
    """The Plot dock."""

    def __init__(self, playing: Playing, tabs: Tabs) -> None:
        super().__init__()
        self._playing, self._tabs = playing, tabs
