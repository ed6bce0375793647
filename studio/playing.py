"""Ties the running game to the documents: edits go to it, and its faults and values come back."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from ..compiler.units import Unit
from ..graphs import Diagnostic
from .diagram.animation_marks import ANIMATION
from .graph_editor import GraphEditor
from .open_project import MANY_NODES, OpenProject
from .play.constants import constants_of
from .play.live import Live
from .play.player import Player
from .tabs import Tabs

if TYPE_CHECKING:
    from ..runtime.debugging import Address
    from .play.recorded import Recorded


class Playing(QObject):
    """Owns the player."""

    def __init__(self, project: OpenProject, tabs: Tabs, parent: QObject) -> None:
        super().__init__(parent)
        self._project, self._tabs = project, tabs
        self._sent: object = None
        self._live: Mapping[str, Live] = {}
        self._tried: Mapping[str, Live] = {}  # which is shown in place of the game's
        self._previewed: Mapping[str, Live] = {}  # likewise, by a tool
        self._part: tuple[str, str, str] | None = None
        self._constants: tuple[Unit | None, dict[str, str]] = None, {}
        self.player = Player(project.root, self)
        self.player.drafts = project.stroke_drafts
        self.player.faulted.connect(project.add_run_fault)
        self.player.assets.changed.connect(lambda _: project.clear_run_faults())
        self.player.traced.connect(self._trace)
        self.player.state_changed.connect(self._follow_state)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._reload)
        project.changed.connect(self._hurry)
        project.settled.connect(self._reload)
        tabs.shown.connect(self._show_live)
        tabs.shown.connect(self._show_walkers)
        self.player.shown.connect(self._show_walkers)

    def play(self) -> None:
        """Starts the game, or goes on with it."""
        self._project.clear_run_faults()
        self._sent = self.all_code()
        self.player.play(self._project.unsaved_texts(), self._project.workspace)

    def play_from(self, scene: str) -> None:
        """Starts the game afresh in a scene, given by its source, in place of the project's."""
        self.player.stop()
        self.player.scene = scene
        self.play()

    def open_trace(self, trace: "Recorded") -> None:
        """Starts a recorded game in place of any other, paused at its end."""
        self._project.clear_run_faults()
        self._sent = self.all_code()
        self.player.open_trace(trace, self._project.unsaved_texts())

    def attach(self, address: "Address") -> None:
        """Takes on a game that runs in a process of its own, in place of any other."""
        self._project.clear_run_faults()
        self._sent = self.all_code()
        self.player.attach(address, self._project.unsaved_texts())

    def preview(self) -> None:
        """Starts the game paused, unless it is running."""
        if self.player.state == "stopped":
            self._project.clear_run_faults()
            self._sent = self.all_code()
            self.player.preview(self._project.unsaved_texts(), self._project.workspace)

    def draw_with(self, pipeline: str) -> None:
        """Chooses the pipeline by its source, or with none the project's."""
        if pipeline != self.player.pipeline:
            self.player.pipeline, self._sent = pipeline, None
            self._reload()

    def show_part(self, part: tuple[str, str, str] | None) -> None:
        """For a render graph in front: its pipeline, its nodes' prefix there, and one to mark."""
        if part != self._part:
            self._part = part
            self._show_live()

    def show_trial(self, live: Mapping[str, Live]) -> None:
        """Lights the graphs that are being tried alone."""
        if live is not self._tried and (live or self._tried):
            self._tried = live
            self._show_live()

    def show_preview(self, live: Mapping[str, Live]) -> None:
        """Lights the graph that its tool is running."""
        if live or self._previewed:
            self._previewed = live
            self._show_live()

    def live_of(self, source: str) -> Live | None:
        """What a graph is doing in the game."""
        return self._live.get(source)

    def add_fault(self, fault: Diagnostic) -> None:
        """Marks a fault of a graph that is being tried, until any code changes."""
        if self.player.state == "stopped":
            self._sent = self.all_code()
        self._project.add_run_fault(fault)

    def constants(self, editor: GraphEditor) -> dict[str, str]:
        """The outputs of a graph that never change, as text, by `node.port`."""
        if (unit := self._project.unit(editor.document.path)) is not self._constants[0]:
            self._constants = unit, constants_of(self._project.workspace, editor.document.graph)
        return self._constants[1]

    def all_code(self) -> object:
        """It differs after any change that counts: to any graph, to the Python or to strokes."""
        workspace = self._project.workspace
        units = map(self._project.unit, workspace.graphs)
        graphs = [unit.code or [fault.message for fault in unit.diagnostics] for unit in units]
        return (
            graphs,
            dict(workspace.common),
            [each.edition for each in self._project.strokes.values()],
        )

    def _hurry(self) -> None:
        """A small project's edit goes to the game without waiting for a pause in editing."""
        if sum(len(each.graph.nodes) for each in self._project.documents.values()) < MANY_NODES:
            self._soon.start()

    def _reload(self) -> None:
        if self.player.state == "stopped" and not self._project.run_faults:
            return
        if (code := self.all_code()) != self._sent:  # moving a node or saving mends nothing
            self._sent = code
            self._project.clear_run_faults()
            self.player.reload(self._project.unsaved_texts(), self._project.workspace)

    def _follow_state(self, state: str) -> None:
        if state == "stopped":
            self._trace({})

    def _trace(self, live: Mapping[str, Live]) -> None:
        self._live = live
        self._show_live()

    def _show_live(self) -> None:
        editor = self._tabs.editor
        unit = editor and self._project.unit(editor.document.path)
        self.player.weigh(unit.source if unit and unit.kind == ANIMATION else "")
        if editor and unit:
            alone = self._tried.get(unit.source) or self._previewed.get(unit.source)
            live = alone or self._live_part() or self._live.get(unit.source)
            editor.canvas.show_live(live)
            editor.canvas.show_values(self._values(editor, live) if self._live or live else {})

    def _show_walkers(self) -> None:
        if editor := self._tabs.map_editor:
            editor.show_game(self.player.ground)

    def _live_part(self) -> Live | None:
        if self._part is None or (whole := self._live.get(self._part[0])) is None:
            return None
        _, prefix, marked = self._part
        values = {
            k.removeprefix(prefix): v for k, v in whole.values.items() if k.startswith(prefix)
        }
        return Live(whole.tick, frozenset([marked]), values, {})

    def _values(self, editor: GraphEditor, live: Live | None) -> dict[str, str]:
        values = dict(live.values) if live else {}
        for name in editor.document.graph.inputs:
            if f"variables.{name}" in values:
                values[f"inputs.{name}"] = values[f"variables.{name}"]
        return values | self.constants(editor)
