"""Starts a path map as a black image."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFormLayout, QLabel, QLineEdit, QSpinBox, QWidget

from ....compiler.refactoring.file_names import check_new_file
from ....graphs import EditError
from ....runtime.paths.images import MAP_SUFFIXES, MAX_SIDE
from ...new_file import NewFileDialog
from ...open_project import OpenProject
from .map_file import MapFile, is_map


class NewMapDialog(NewFileDialog):
    """Asks for a file and a size."""

    def __init__(
        self, parent: QWidget, project: OpenProject, file: str = "", why: str = ""
    ) -> None:
        super().__init__(parent, project)
        self.file = QLineEdit(file or "assets/paths.png")
        self.columns, self.rows = (
            QSpinBox(minimum=1, maximum=MAX_SIDE, value=128, suffix=" px") for _ in "xy"
        )
        form = QFormLayout(self)
        form.setContentsMargins(16, 16, 16, 16)
        if why:
            form.addRow(QLabel(why, wordWrap=True))
        for title, widget in (("File", self.file), ("Width", self.columns), ("Height", self.rows)):
            form.addRow(title, widget)
        form.addRow(self.note)
        form.addRow(self._buttons)
        self.setWindowTitle("New Path Map")
        self.setMinimumWidth(400)
        self.file.textChanged.connect(self._check)
        self._check()
        self.file.selectAll()

    def _destination(self) -> Path:
        """Raises `EditError`."""
        typed = self.file.text().strip().replace("\\", "/")
        if not typed.rpartition("/")[2]:
            raise EditError("Type a name. A / puts it in a folder.")
        path = self._project.root / (typed if is_map(Path(typed)) else f"{typed}.png")
        path = path.with_suffix(path.suffix.lower())
        check_new_file(self._project.workspace, path, suffixes=MAP_SUFFIXES)
        return path

    def _write(self, path: Path) -> None:
        file = MapFile(path, on_disk=False)
        file.replace(np.zeros((self.rows.value(), self.columns.value()), np.uint8))
        file.save()
