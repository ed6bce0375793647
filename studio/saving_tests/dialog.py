"""Asks what to save, and shows how the work goes."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ...compiler.emit.names import identifier
from ..plain_text import ask, label, set_look
from ..play.process import ChildProcess
from ..saving import is_unsaved, save

if TYPE_CHECKING:
    from ..window import StudioWindow

_HINT = "With none ticked, it follows the few graphs that do the most."


class SaveAsTestDialog(QDialog):
    """It pauses the game. Closing it cancels the work, which writes nothing until its end."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("Save as Test")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._player = window, window.playing.player
        self._root = window.project.root.absolute()
        self._scratch: Path | None = None  # while it works
        self._child: ChildProcess | None = None
        self._order: dict[str, Any] = {}
        self._agents: list[str] | None = None
        self._is_ready = False  # the game has said what its timeline holds
        self.name = QLineEdit(self._free_name())
        self.first, self.last = QSpinBox(), QSpinBox()
        self.agents = QListWidget()
        self.bar = QProgressBar(textVisible=False)
        self.status = label(look="dim", wrap=True)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        self.save_button = self.buttons.button(QDialogButtonBox.StandardButton.Save)
        self._lay_out()
        self.buttons.accepted.connect(self._begin)
        self.buttons.rejected.connect(self.reject)
        self.name.textChanged.connect(self._show_path)
        self._player.heard.connect(self._hear_game)
        self._player.state_changed.connect(self._follow_state)
        self._player.pause()
        self._player.send("agents")
        self._rest("Waiting for the game…")

    @property
    def path(self) -> Path:
        """Where the test goes."""
        word = self.name.text().strip().removesuffix(".py").removeprefix("test_")
        return self._root / "tests" / f"{identifier(f'test_{word}')}.py"

    def done(self, result: int) -> None:
        if self._scratch and result == QDialog.DialogCode.Rejected:
            self._window.log.add("Save as Test was cancelled.")
        self._player.heard.disconnect(self._hear_game)
        self._player.state_changed.disconnect(self._follow_state)
        self._rest("")
        super().done(result)

    def _lay_out(self) -> None:
        ticks = QHBoxLayout()
        ticks.addWidget(self.first, 1)
        ticks.addWidget(label("to"))
        ticks.addWidget(self.last, 1)
        self._form = QWidget()
        form = QFormLayout(self._form)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Name", self.name)
        form.addRow("Ticks", ticks)
        form.addRow("Follow", self.agents)
        form.addRow("", label(_HINT, "dim", wrap=True))
        layout = QVBoxLayout(self)
        for each in (self._form, self.bar, self.status, self.buttons):
            layout.addWidget(each)
        self.resize(460, 380)

    def _free_name(self) -> str:
        taken = {each.stem for each in (self._root / "tests").glob("test_run*.py")}
        names = (f"run_{n}" if n > 1 else "run" for n in range(1, len(taken) + 2))
        return next(each for each in names if f"test_{each}" not in taken)

    def _show_path(self) -> None:
        self._rest(f"It will be {self.path.relative_to(self._root).as_posix()}.")

    def _rest(self, text: str, look: str = "dim") -> None:
        """Ends any work, and lets the user try again."""
        if self._child:
            self._child.kill()
        if self._scratch:
            shutil.rmtree(self._scratch, ignore_errors=True)
        self._child = self._scratch = None
        self._form.setEnabled(self._is_ready)
        self.save_button.setEnabled(self._is_ready and bool(self.name.text().strip()))
        self.bar.hide()
        self.status.setText(text)
        set_look(self.status, look)

    def _fail(self, why: str) -> None:
        self._window.log.add(text := f"No test was saved: {why}")
        self._rest(text[:1_000], "error")

    def _follow_state(self, state: str) -> None:
        if state == "stopped" and not self._child:
            self._is_ready = False
            self._fail("the game has stopped, and its run is gone.")

    def _hear_game(self, message: Mapping[str, Any]) -> None:
        if message["is"] == "agents" and self._agents is None:
            self._agents = [each["name"] for each in message["agents"]]
        elif "debug" in message and self._agents is not None and not self._is_ready:
            self._offer(self._agents, message["debug"])
        elif message["is"] == "saved" and message["path"] == self._order.get("trace"):
            self._start_child()
        elif message["is"] == "refused" and message["do"] == "save" and self._scratch:
            self._fail(message["text"])

    def _offer(self, agents: list[str], debug: Mapping[str, Any]) -> None:
        timeline, chosen = debug["timeline"], debug["chosen"]
        for box, tick in (self.first, "first"), (self.last, "at"):
            box.setRange(timeline["first"], timeline["last"])
            box.setValue(timeline[tick])
        for name in dict.fromkeys(filter(None, [chosen, *agents])):
            item = QListWidgetItem(name, self.agents)
            item.setCheckState(Qt.CheckState.Checked if name == chosen else Qt.CheckState.Unchecked)
        self._is_ready = True
        self._show_path()
        self.name.setFocus()
        self.name.selectAll()

    def _begin(self) -> None:
        project, path = self._window.project, self.path
        if self.last.value() <= self.first.value():
            self._rest(
                "Choose a stretch of at least one tick. The game may have yet to play.", "error"
            )
            return
        question = f"{path.name} is there already. Overwrite it?"
        overwrite = path.exists()
        if overwrite and ask(self, question, "Cancel", "Overwrite", escape="Cancel") == "Cancel":
            return
        for file in [each for each in project.open_files() if is_unsaved(each)]:
            if not save(self, project, file) or is_unsaved(file):
                self._fail(f"a test runs the files on disk, and {file.path.name} isn't saved.")
                return
        items = map(self.agents.item, range(self.agents.count()))
        self._scratch = Path(tempfile.mkdtemp(prefix="wirework-"))
        self._order = {
            "trace": str(self._scratch / "run.trace"),
            "root": str(self._root),
            "test": str(path),
            "graphs": [each.text() for each in items if each.checkState() == Qt.CheckState.Checked],
            "first": self.first.value(),
            "last": self.last.value(),
            "overwrite": overwrite,
        }
        self._form.setEnabled(False)
        self.save_button.setEnabled(False)
        self._show_progress("Loading", 0)
        self._player.send("save", path=self._order["trace"])

    def _start_child(self) -> None:
        if self._scratch and not self._child:
            order = json.dumps(self._order)
            self._child = ChildProcess(self, "The test", f"{__package__}.child", order)
            self._child.told.connect(self._hear_child)
            self._child.ended.connect(self._fail)
            self._child.printed.connect(self._pass_on)

    def _pass_on(self, text: str) -> None:
        """Graphs that print have had their say in the game, but a crash is news."""
        if "Traceback" in text:
            self._window.log.add(text)

    def _show_progress(self, text: str, share: float) -> None:
        self.bar.show()
        self.bar.setValue(round(100 * share))
        self.status.setText(f"{text}…")
        set_look(self.status, "dim")

    def _hear_child(self, message: Mapping[str, Any]) -> None:
        if message["is"] == "progress":
            self._show_progress(message["label"], message["share"])
        elif message["is"] == "failed":
            self._fail(message["text"])
        else:
            self._window.log.add("\n".join(message["lines"]))
            self._window.show_dock("Log")
            self._window.say(f"Saved {self.path.name}, which passes.")
            self.accept()
