"""Asks for a new node type's name and template, and writes its file."""

from pathlib import Path

from PySide6.QtWidgets import (
    QButtonGroup,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from ...graphs import EditError
from ..open_project import OpenProject
from ..plain_text import label
from . import templates


class NewTypeDialog(QDialog):
    """Once it is accepted, `path` is the new file."""

    def __init__(self, project: OpenProject, parent: QWidget) -> None:
        super().__init__(parent)
        self._project = project
        self.path: Path | None = None
        self.setWindowTitle("New Node Type")
        self.setMinimumWidth(460)
        self.name = QLineEdit("game.my_node")
        self.name.setSelection(len("game."), len("my_node"))
        self.note = label(look="dim", wrap=True)
        self.choices = QButtonGroup(self)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(3)
        for widget in (label("Name", "heading"), self.name, self.note):
            column.addWidget(widget)
        for title, (_, purpose) in templates.TEMPLATES.items():
            choice, help_line = QRadioButton(title), label(purpose, "dim")
            help_line.setIndent(21)
            self.choices.addButton(choice)
            column.addSpacing(7)
            column.addWidget(choice)
            column.addWidget(help_line)
        self.choices.buttons()[0].setChecked(True)
        buttons = QDialogButtonBox()
        self._create = buttons.addButton("Create", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        column.addSpacing(10)
        column.addWidget(buttons)
        buttons.accepted.connect(self._write)
        buttons.rejected.connect(self.reject)
        self.name.textChanged.connect(self._check)
        self.name.setFocus()
        self._check()

    def _check(self) -> None:
        root, catalog = self._project.root, self._project.workspace.catalog
        try:
            path = templates.path_for(root, self.name.text().strip(), catalog)
        except (EditError, OSError) as error:
            self.note.setText(str(error))
            self._create.setEnabled(False)
        else:
            self.note.setText(f"It goes in nodes/{path.name}.")
            self._create.setEnabled(True)

    def _write(self) -> None:
        root, catalog = self._project.root, self._project.workspace.catalog
        template = next(each.text() for each in self.choices.buttons() if each.isChecked())
        try:
            self.path = templates.create(root, self.name.text().strip(), template, catalog)
        except (EditError, OSError) as error:
            self.note.setText(f"It can't be written: {error}")
        else:
            self.accept()
