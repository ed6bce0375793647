"""Saves the run as a trace, and opens one."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from .. import theme
from ..going import go_to
from ..play.moments import Moment
from .marking import show_place
from .notes import Place

if TYPE_CHECKING:
    from ..play.recorded import Recorded
    from ..window import StudioWindow

SUFFIX = ".trace"
_KINDS = f"Traces (*{SUFFIX})"
_MOST_CHANGES = 4


class Traces(QObject):
    """An opened trace shows the agent that its test's failure names, or else its only one."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._player = window, window.playing.player
        self._folder = window.project.root
        self._saving = ""
        self._is_opening = False
        self._awaited = ""  # the agent whose graph is to be opened
        self._player.heard.connect(self._hear)
        self._player.debugged.connect(self._show_graph)

    def ask_to_save(self) -> None:
        """Asks where."""
        suggested = str(self._folder / f"run{SUFFIX}")
        if chosen := QFileDialog.getSaveFileName(self._window, "Save Trace", suggested, _KINDS)[0]:
            self.save(Path(chosen))

    def save(self, path: Path) -> None:
        """Has the game write all that its timeline holds."""
        self._folder, self._saving = (
            path.parent,
            str(path if path.suffix else path.with_suffix(SUFFIX)),
        )
        self._player.send("save", path=self._saving)

    def ask_to_open(self) -> None:
        """It may be another project's, so it goes the way of any file."""
        kinds = f"{_KINDS};;All files (*)"
        if chosen := QFileDialog.getOpenFileName(
            self._window, "Open Trace", str(self._folder), kinds
        )[0]:
            self._folder = Path(chosen).parent
            self._window.trace_requested.emit(Path(chosen))

    def open(self, trace: "Recorded") -> None:
        """Takes one of this window's project."""
        self._window.playing.open_trace(trace)
        self._window.show_dock("Viewport")
        if trace.graph and trace.graph.is_file():
            go_to(self._window.tabs, trace.graph)

    def _hear(self, message: dict[str, Any]) -> None:
        trace = self._player.trace
        if message["is"] == "saved" and message["path"] == self._saving:
            self._saving = ""
            self._window.say(f"Saved {message['path']}")
        elif message["is"] == "opened" and trace:
            self._announce(trace, message["changes"])
            self._is_opening = True
            self._player.send("agents")
        elif message["is"] == "agents" and trace and self._is_opening:
            self._is_opening = False
            self._choose(trace, message["agents"])

    def _announce(self, trace: "Recorded", changes: list[str]) -> None:
        notes = list(trace.notes)
        if changes:
            more = f", and {len(changes) - _MOST_CHANGES} more" * (len(changes) > _MOST_CHANGES)
            listed = "; ".join(changes[:_MOST_CHANGES]) + more
            notes.append(f"It may go differently than it did, since {listed}.")
        explaining, failure = self._window.debugging.explaining, trace.failure
        if failure:
            lead, _, story = failure.message.partition("\n")
            more = "\n".join(filter(None, [story.strip(), *notes]))
            explaining.announce(f"Failed: {failure.test}", lead, more, theme.ERROR)
            self._window.log.add(f"{failure.test} failed: {failure.message}")
        elif notes:
            explaining.announce(trace.path.name, "\n".join(notes), "", theme.WARNING)
        self._window.say(f"Opened {trace.path}, at its end.")

    def _choose(self, trace: "Recorded", agents: list[dict[str, Any]]) -> None:
        named = [each for each in agents if f" {each['name']}/" in _lead_of(trace)]
        if found := named or (agents if len(agents) == 1 else []):
            agent = max(found, key=lambda each: len(each["name"]))
            self._player.send("choose", agent=agent["name"])
            self._awaited = agent["name"] if trace.graph is None else ""

    def _show_graph(self, moment: Moment | None) -> None:
        trace, agent = self._player.trace, moment and moment.agent
        if trace is None:
            self._awaited = ""
        elif agent and agent.name == self._awaited and agent.graphs:
            self._awaited, lead = "", _lead_of(trace)
            graph = max(agent.graphs, key=lambda each: len(each.name) * (f" {each.name}" in lead))
            show_place(self._window.tabs, Place(graph.source, ""))


def _lead_of(trace: "Recorded") -> str:
    """The first line of its failure, after a space."""
    return " " + trace.failure.message.partition("\n")[0] if trace.failure else ""
