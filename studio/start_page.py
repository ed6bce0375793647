"""What the studio shows when it has no project."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from .plain_text import label


class StartPage(QWidget):
    """Offers to start a project, or to open one."""

    new_requested = Signal()
    open_requested = Signal()

    def __init__(self) -> None:
        super().__init__(windowTitle="Wirework")
        self.new_button = QPushButton("New Project…", autoDefault=True)
        self.open_button = QPushButton("Open a Project or a Graph…", autoDefault=True)
        self.new_button.clicked.connect(self.new_requested)
        self.open_button.clicked.connect(self.open_requested)
        column = QVBoxLayout(self)
        column.setContentsMargins(90, 60, 90, 60)
        column.setSpacing(10)
        centre = Qt.AlignmentFlag.AlignCenter
        column.addWidget(label("Wirework", "title"), alignment=centre)
        column.addWidget(label("Node graphs for real-time 3D", "dim"), alignment=centre)
        column.addSpacing(24)
        column.addWidget(self.new_button)
        column.addWidget(self.open_button)
