"""The Audio dock. It measures the game, or with Audition the graph in front alone."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QSplitter,
    QStackedWidget,
    QToolButton,
    QVBoxLayout,
)
from shiboken6 import isValid

from ....runtime.audio.mixing.graph import STOCK_BUSES
from ... import theme
from ...graph_editor import GraphEditor
from ...icons import icon, icon_button
from ...plain_text import Elided
from ...play.live import Live
from ..pages import Pages
from ..previewing import PreviewPanel
from ..scene.bar import button
from .audition import Audition, bus_order
from .meters import Desk, Needle
from .playing_list import PlayingList
from .plots import Spectrum, Waveform
from .scales import BUS, INPUT, OUTPUT, WIRE
from .scrubbing import Scrubbing
from .sends import SendsForm
from .wires import name_of, show_needles

if TYPE_CHECKING:
    from ...window import StudioWindow

_SPANS = {"10 ms": 0.01, "50 ms": 0.05, "250 ms": 0.25, "1 s": 1.0, "5 s": 5.0}
_IDLE = "Press Audition to hear this graph alone, or Play (F5) to follow the game."
_NO_SIGNAL = "It carries no signal: it is a control value, or it doesn't lead to an output."


class AudioPanel(PreviewPanel):
    """Nothing is mixed for it while it is out of sight."""

    share = 0.42  # of the window's height

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(autoFillBackground=True)
        self._window, self._player = window, window.playing.player
        self.audition = Audition(window, self)
        self._scrubbing = Scrubbing(window, self.audition)
        self.needles: dict[str, Needle] = {}
        self.reading: Mapping[str, Any] = {}
        self.chosen = OUTPUT
        self._editor: GraphEditor | None = None
        self._follows_game = False
        self._asked: dict[str, Any] | None = None  # of the game
        self.desk, self.waveform, self.spectrum = Desk(), Waveform(), Spectrum()
        self.form, self.playing, self._side = (
            SendsForm(self.audition),
            PlayingList(),
            QStackedWidget(),
        )
        self.play = button("Audition", "Run this graph alone, and hear it", self._toggle)
        self.restart, self.use = icon_button("restart"), QToolButton()
        self.status, self.subject, self.span = Elided(), Elided(), QComboBox()
        self._lay_out()
        self._show_preview(window, self.audition)
        self.desk.clicked.connect(self._click_strip)
        self.span.activated.connect(self._stage)
        self.restart.clicked.connect(self.audition.restart)
        self.use.clicked.connect(self._use_as_mixer)
        self.playing.file_requested.connect(self._reveal)
        self.audition.changed.connect(self._refresh)
        self.audition.heard.connect(self._hear_audition)
        self._player.heard.connect(self._hear_game)
        self._player.started.connect(self._meet_game)
        self._player.state_changed.connect(self._follow_game)
        self.audition.follow()

    def choose(self, name: str) -> None:
        """Shows the waveform and the spectrum of a bus, a wire or the output."""
        if name != self.chosen:
            self.chosen = self.desk.chosen = name
            self.spectrum.bands = self.waveform.sides = ()
            self.desk.update()
            self._stage()

    def _lay_out(self) -> None:
        self.play.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.restart.setToolTip("Start the audition again")
        self.use.setText("Use as Mixer")
        self.use.setToolTip("Name this graph in wirework.toml")
        self.span.addItems(list(_SPANS))
        self.span.setCurrentIndex(1)
        self.span.setToolTip("The time across the waveform")
        self.span.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.subject.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        bar = QHBoxLayout()
        bar.setContentsMargins(4, 3, 4, 3)
        bar.setSpacing(8)
        widgets = self.play, self.restart, self.use, self.status, self.subject, self.span
        for widget, stretch in zip(widgets, (0, 0, 0, 3, 1, 0), strict=True):
            bar.addWidget(widget, stretch)
        plots = QSplitter(Qt.Orientation.Vertical)
        plots.addWidget(self.waveform)
        plots.addWidget(self.spectrum)
        plots.setSizes([3500, 6500])
        scope = QSplitter(childrenCollapsible=False)
        scope.addWidget(self.desk)
        scope.addWidget(plots)
        scope.setSizes([4600, 5400])
        self._side.addWidget(self.form)
        self._side.addWidget(self.playing)
        self._side.setMinimumWidth(240)
        self.pages = Pages(side_by_side=860)
        self.pages.add("Meters", scope, 73)
        self.pages.add("Sounds", self._side, 27)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addLayout(bar)
        whole.addWidget(self.pages, 1)

    def _toggle(self) -> None:
        self.audition.play(self.play.isChecked())

    def _stage(self) -> None:
        if not self._is_seen:
            self.audition.is_playing = False
        self.audition.wake()

    def _meet_game(self) -> None:
        self._asked = None

    def _follow_game(self, state: str) -> None:
        self.audition.is_playing &= state != "playing"
        self.audition.wake()

    def _refresh(self) -> None:
        audition, player = self.audition, self._player
        editor = audition.editor if self._is_seen else None
        has_game = player.state != "stopped" and not player.attached
        follows_game = bool(editor and has_game and not audition.is_playing)
        if (editor, follows_game) != (self._editor, self._follows_game):
            self._turn_to(editor, follows_game)
        span = _SPANS[self.span.currentText()]
        look = {"source": audition.source, "chosen": self.chosen, "seconds": span}
        audition.look = look if editor and not follows_game else {}
        if (asked := look if follows_game else None) != self._asked:
            self._asked = asked
            player.send("listen", look=asked)
        self.play.setChecked(audition.is_playing)
        self.play.setIcon(icon("stop") if audition.is_playing else icon("play", theme.ACTIVE))
        if editor:
            self.form.refresh()
            self._show_state()
            if not self.reading:
                self._show_desk()

    def _turn_to(self, editor: GraphEditor | None, follows_game: bool) -> None:
        self._show({})
        if editor is not self._editor:
            if self._editor and isValid(self._editor):
                self._editor.canvas.selected.disconnect(self._follow_selection)
                self._editor.canvas.value_scrubbed.disconnect(self._scrubbing.follow)
            if editor:
                editor.canvas.selected.connect(self._follow_selection)
                editor.canvas.value_scrubbed.connect(self._scrubbing.follow)
            self.chosen = self.desk.chosen = OUTPUT
        self._editor, self._follows_game = editor, follows_game
        self._side.setCurrentWidget(self.playing if follows_game else self.form)

    def _follow_selection(self) -> None:
        if not (editor := self._editor):
            return
        nodes = editor.selected_nodes()
        if link := editor.canvas.selected_link():
            self.choose(name_of(editor.diagram, link.source, self.needles))
        elif len(nodes) == 1:
            ends = (e.end for e in editor.diagram.boxes[nodes[0]].sockets if e.end.is_output)
            self.choose(
                name_of(editor.diagram, end, self.needles) if (end := next(ends, None)) else OUTPUT
            )

    def _click_strip(self, name: str) -> None:
        if self._editor:
            self._editor.canvas.select([name.removeprefix(WIRE)] if name.startswith(WIRE) else ())
        self.choose(name)

    def _use_as_mixer(self) -> None:
        if self._editor:
            self._window.refactoring.use_as_mixer(self._editor.document.path)

    def _reveal(self, source: str) -> None:
        if source in self.form.sounds():
            self._window.assets.reveal(self._window.project.root / source)

    def _hear_audition(self, reading: Mapping[str, Any]) -> None:
        if self._editor and not self._follows_game and (self.audition.is_playing or self.reading):
            self._show(reading)

    def _hear_game(self, message: Mapping[str, Any]) -> None:
        if message["is"] == "levels" and self._asked:
            self._player.send("listen", look=self._asked)
            self._show(message)

    def _show(self, reading: Mapping[str, Any]) -> None:
        self.reading, passed = reading, reading.get("seconds", 0.0)
        levels = reading.get("levels", {})
        self.needles = {name: self.needles.get(name) or Needle() for name in levels}
        for name, needle in self.needles.items():
            needle.follow(levels[name], passed)
        self._show_desk()
        span = _SPANS[self.span.currentText()]
        self.waveform.show_sides(reading.get("waveform", ()), span, passed)
        self.spectrum.response = reading.get("response", ())
        self.spectrum.strongest = reading.get("strongest", ())
        self.spectrum.show_bands(reading.get("spectrum", ()), passed)
        self.playing.show_sounds(reading.get("playing", ()))
        if self._editor and isValid(self._editor):
            show_needles(self._editor.canvas, self.needles)
        live = Live(0, frozenset(), reading.get("values", {}), {})
        self._window.playing.show_preview({self.audition.source: live} if reading else {})
        self._show_state()

    def _show_desk(self) -> None:
        buses = [name.removeprefix(BUS) for name in self.needles if name.startswith(BUS)]
        if not self.reading:
            buses = STOCK_BUSES if self._follows_game else self.audition.buses
        names = [BUS + each for each in sorted(buses, key=bus_order) if not each.startswith(INPUT)]
        needles = {name: self.needles.get(name) or Needle() for name in [*names, OUTPUT]}
        self.desk.show_strips(needles, self.reading.get("reductions", {}))

    def _show_state(self) -> None:
        audition, reading, project = self.audition, self.reading, self._window.project
        is_apart = self._follows_game and reading and not reading["is_used"]
        if is_apart:
            mixer = reading["mixer"] or "the stock mixer"
            status = f"The game is heard through {mixer}, and not this graph.", "warning"
        elif self._follows_game:
            status = (
                f"Following the game{', which is paused' * (self._player.state == 'paused')}.",
                "dim",
            )
        elif audition.fault:
            status = audition.fault, "error"
        elif audition.is_playing and not audition.answer:
            status = "Starting…", "dim"
        elif audition.is_playing and not audition.answer["has_device"]:
            status = "There is no sound device, so it can only be seen.", "dim"
        else:
            status = (
                "Stopped. This is the last reading." * bool(reading and not audition.is_playing),
                "dim",
            )
        self.status.show_text(*status)
        has_none = project.workspace.project and not project.workspace.project.mixer
        is_mixer = any(not each.startswith(INPUT) for each in audition.buses)
        self.use.setVisible(bool((is_apart or has_none) and is_mixer))
        kind, _, name = self.chosen.partition(":")
        self.subject.show_text(f"{name} ({kind})" if name else "Output", "heading")
        is_lacking = bool(reading.get("levels")) and "spectrum" not in reading and not is_apart
        is_idle = not (reading or audition.is_playing or self._follows_game)
        self.spectrum.note = _IDLE if is_idle else _NO_SIGNAL * is_lacking
        self.spectrum.update()
