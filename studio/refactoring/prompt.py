"""Asks for a name."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from ...graphs import EditError, GraphError
from ..plain_text import label


class NamePrompt(QDialog):
    """It stays open, and says why, for as long as `attempt` refuses the name.

    `subjects` gives the present name of each thing that could be meant, by its title. `attempt` is
    given the chosen title, and the typed name.
    """

    def __init__(
        self,
        parent: QWidget,
        action: str,
        help: str,
        subjects: Mapping[str, str],
        attempt: Callable[[str, str], object],
        what: str = "Name",
    ) -> None:
        super().__init__(parent)
        self._subjects, self._attempt, self._what = subjects, attempt, what
        self.setWindowTitle(action)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.subject = QComboBox()
        self.subject.addItems(list(subjects))
        self.name = QLineEdit(placeholderText=what)
        self.message = label(look="error", wrap=True)
        buttons = QDialogButtonBox()
        buttons.addButton(action.split()[0], QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton("Cancel", QDialogButtonBox.ButtonRole.RejectRole)
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 14, 16, 14)
        column.setSpacing(8)
        texts = label(action, "heading"), label(help, "dim", wrap=True)
        fields = QFormLayout()
        fields.addRow("Rename", self.subject)
        fields.addRow("To" if any(subjects) else what, self.name)
        fields.setRowVisible(0, any(subjects))
        for widget in (*texts, self.message, buttons):
            column.addWidget(widget)
        column.insertLayout(len(texts), fields)

        buttons.accepted.connect(self._try)
        buttons.rejected.connect(self.reject)
        self.subject.currentTextChanged.connect(self._offer)
        self.name.textEdited.connect(self.message.hide)
        self._offer()
        self.subject.activated.connect(lambda: self.name.setFocus())
        self.name.setFocus()
        self.open()

    def _offer(self) -> None:
        self.name.setText(self._subjects[self.subject.currentText()])
        self.name.selectAll()
        self.message.hide()

    def _try(self) -> None:
        try:
            if not (name := self.name.text().strip()):
                raise EditError(f"type a {self._what.lower()}.")
            self._attempt(self.subject.currentText(), name)
        except (EditError, GraphError) as error:
            self.message.setText(str(error))
            self.message.show()
            self.resize(self.width(), self.heightForWidth(self.width()))
            self.name.setFocus()
        else:
            self.accept()
