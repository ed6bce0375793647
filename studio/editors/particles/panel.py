"""The tool of particle graphs: the effect as it plays, its clock, and its inputs to try."""

import functools
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSlider, QSplitter, QVBoxLayout

from ....nodes.ports import Port
from ...bench.forms import LiveForm
from ...bench.planning import as_plain
from ...diagram.values import default_of
from ...inspector.rows import Action, Buttons, Entry, Heading, Row
from ...plain_text import Elided
from ..material.ball_view import BallView
from ..previewing import PreviewPanel, Transport
from ..scene.bar import button
from .preview import Preview

if TYPE_CHECKING:
    from ...window import StudioWindow

_RATE = 60  # the slider's steps in a second
_LEAST_SPAN_S = 5.0
_COMPILING = "Compiling its kernels, for so many particles…"


class ParticlesPanel(PreviewPanel):
    """A value that is set here is only the preview's. The file doesn't change."""

    share = 0.42  # of the window's height

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self.preview = Preview(window, self)
        self.view, self.form, self.transport = BallView(), LiveForm(), Transport(self.preview)
        self.slider, self.clock, self.counts = (
            QSlider(Qt.Orientation.Horizontal),
            QLabel(),
            Elided(),
        )
        self.circle = button("Move", "Carry its object round a circle, to see trails", self._stage)
        self.night = button("Night", "Turn the lights down", self._stage)
        self._lay_out()
        self._show_preview(window, self.preview)
        self.view.changed.connect(self._stage)
        self.slider.actionTriggered.connect(self._scrub)
        self.preview.changed.connect(self._refresh)
        self.preview.follow()

    def _lay_out(self) -> None:
        self.slider.setToolTip("Drag to any moment")
        self.slider.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.clock.setMinimumWidth(self.clock.fontMetrics().horizontalAdvance("000.00 s"))
        self.form.setMinimumWidth(240)
        self.transport.addWidget(self.slider, 1)
        for each in (self.clock, self.circle, self.night):
            self.transport.addWidget(each)
        splitter = QSplitter(childrenCollapsible=False)
        splitter.addWidget(self.view)
        splitter.addWidget(self.form)
        splitter.setSizes([6600, 3400])
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addLayout(self.transport)
        whole.addWidget(splitter, 1)
        foot = QHBoxLayout()
        foot.setContentsMargins(8, 2, 8, 2)
        foot.addWidget(self.counts)
        whole.addLayout(foot)

    def _stage(self) -> None:
        staging = self.view.staging._replace(lights="Night" if self.night.isChecked() else "Studio")
        self.preview.staging = staging if self._is_seen else None
        self.preview.circles = self.circle.isChecked()
        self.preview.wake()

    def _scrub(self) -> None:
        seconds = self.slider.sliderPosition() / _RATE
        self.transport.hold()
        self.preview.go_to(seconds)

    def _refresh(self) -> None:
        preview, answer = self.preview, self.preview.answer
        if not (self.isVisible() and preview.editor):
            return
        note = preview.note or _COMPILING * (not answer.get("is_done", True))
        self.view.show_picture(preview.picture, note, is_fault=bool(preview.fault))
        self.form.show_rows(list(self._rows()))
        counts = (f"{name}: {count:,}" for name, count in answer.get("counts", {}).items())
        self.counts.show_text("     ".join(counts), "dim")
        self.clock.setText(f"{preview.time:.2f} s")
        if not self.slider.isSliderDown():
            span = answer.get("length", _LEAST_SPAN_S)
            if answer.get("is_endless"):
                span = max(span, _LEAST_SPAN_S)
                span *= max(1, math.ceil(preview.time / span))
            self.slider.setMaximum(round(span * _RATE))
            self.slider.setValue(round(preview.time * _RATE))

    def _rows(self) -> Iterator[Row]:
        preview = self.preview
        yield Buttons((Action("Burst", preview.burst),))
        yield Heading("Inputs", (Action("Reset All Values", self._reset, "restart"),))
        for name, port in preview.inputs.items():
            value, write = (
                preview.values.get(name, default_of(port)),
                functools.partial(self._set, port),
            )
            yield Entry(("values", name), name, port, (value,), write, name in preview.values)

    def _set(self, port: Port, value: Any) -> None:
        if value is None:
            self.preview.values.pop(port.name, None)
        else:
            self.preview.values[port.name] = as_plain(value, port)
        self.preview.wake()

    def _reset(self) -> None:
        self.preview.values.clear()
        self.preview.wake()
