"""Scrolls one form at a time."""

from collections.abc import Collection, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QVBoxLayout, QWidget

from .form import Form
from .rows import Key, Row
from .widgets import Widgets


class FormArea(QScrollArea):
    """A form is made in its place, since Qt styles every widget again at each change of parent."""

    def __init__(self, widgets: Widgets) -> None:
        super().__init__(widgetResizable=True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._widgets, self._holder = widgets, QWidget()
        self._column = QVBoxLayout(self._holder)
        self._column.setContentsMargins(0, 0, 0, 0)
        self.setWidget(self._holder)
        self.form = Form([], (), widgets, self._holder)
        self._column.addWidget(self.form)

    def replace(self, rows: Sequence[Row], as_toml: Collection[Key] = ()) -> Form:
        """Shows a new form. The old one outlives the call, which its own signal may have made."""
        old, self.form = self.form, Form(rows, as_toml, self._widgets, self._holder)
        self._column.replaceWidget(old, self.form)
        old.hide()
        old.deleteLater()
        self.form.show()
        return self.form
