"""The bar over a render graph's canvas: quality, thumbnails, the meter, and stepping through."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QSlider, QToolButton, QWidget

from ....runtime.render.capabilities import QUALITIES
from ...icons import icon_button
from ...plain_text import Elided, label, tooltip


class PreviewBar(QWidget):
    """There is one, which goes to the render graph in front."""

    stepped = Signal(int)  # by one pass, either way
    slid = Signal(int)  # to a pass

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, autoFillBackground=True)
        self.quality, self.thumbnails = QComboBox(), QCheckBox("Thumbnails")
        self.previous, self.next = icon_button("previous"), icon_button("next")
        self.measure = QToolButton()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.step, self.note = label(), Elided()
        self.fallback = label(look="warning")
        self.measure.setText("Measure")
        self.quality.addItems(QUALITIES)
        self.quality.setCurrentIndex(len(QUALITIES) - 1)
        tips = {
            self.quality: "The quality of the preview",
            self.previous: "Previous pass (Shift+F8)",
            self.next: "Next pass (F8)",
            self.measure: "Measure what culling and detail lose and save in this view (Ctrl+F8)",
            self.slider: "Step through the frame",
        }
        for widget, tip in tips.items():
            widget.setToolTip(tip)
            widget.setAccessibleName(tip)
        for widget in (self.measure, self.quality, self.thumbnails):  # the canvas keeps its keys
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setPageStep(1)
        self.slider.setFixedWidth(130)
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.step.setMinimumWidth(1)  # a long name mustn't widen the window
        row = QHBoxLayout(self)
        row.setContentsMargins(8, 2, 8, 2)
        row.setSpacing(4)
        for widget in (self.previous, self.slider, self.next):
            row.addWidget(widget)
        row.addWidget(self.step)
        row.addSpacing(6)
        row.addWidget(self.note, 1)
        for widget in (self.fallback, self.measure, self.quality, self.thumbnails):
            row.addSpacing(6)
            row.addWidget(widget)
        self.previous.clicked.connect(lambda: self.stepped.emit(-1))
        self.next.clicked.connect(lambda: self.stepped.emit(1))
        self.slider.valueChanged.connect(lambda value: self.slid.emit(value - 1))
        self.hide()

    def show_step(self, passes: list[str], name: str) -> None:
        """With a name that is no pass, the slider is before the first."""
        number = passes.index(name) + 1 if name in passes else 0
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(passes))
            self.slider.setValue(number)
        for widget in (self.previous, self.slider, self.next):
            widget.setEnabled(bool(passes))
        count = f"{len(passes)} pass{'es' * (len(passes) != 1)}" if passes else ""
        self.step.setText(f"{number} of {len(passes)}: {name}" if number else count)

    def show_fallback(self, quality: str, why: str) -> None:
        """Says that another quality than the chosen one is in use, if there is a reason."""
        self.fallback.setText(f"Fell back to {quality}" if why else "")
        self.fallback.setToolTip(tooltip(why))
