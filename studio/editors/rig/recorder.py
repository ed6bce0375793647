"""Record Macro: the scene is edited as usual, and then its edits become a clip."""

import functools
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from ....compiler.finding import source_name, stem_of
from ....compiler.refactoring.file_names import check_new_file
from ....graphs import EditError
from ....graphs.files import write_atomically
from ...diagram.values import toml_line
from ...refactoring.performer import file_named
from ...refactoring.prompt import NamePrompt
from .macros import Macro, Moment, macro_of
from .materials import models_own
from .posing import Posing

_MOST_LISTED = 6
_HOW = (
    "To play it, add it to an activity as a node: press Tab there and type {}, or paste this. "
    "Wire a trigger or an action to it, and go on from its `done`."
)


class Recorder(QObject):
    """An edit that is undone leaves the recording too."""

    changed = Signal()
    recorded = Signal(object)  # the path of the new clip

    def __init__(self, posing: Posing) -> None:
        super().__init__(posing)
        self._posing, self._editor = posing, posing.scene.editor
        # Each with the depths of the scene's history and the pose's.
        self._moments: list[tuple[tuple[int, int], Moment]] = []
        self.macro = Macro()
        posing.scene.changed.connect(self._note)
        posing.keying.changed.connect(self._note)

    @property
    def is_on(self) -> bool:
        """Whether it is recording."""
        return bool(self._moments)

    def start(self) -> None:
        """From the scene as it is written."""
        self._posing.edit_bones(False)
        self._posing.keying.forget()
        self._moments, self.macro = [self._now()], Macro()
        self.changed.emit()

    def stop(self) -> None:
        """Asks for a name. Cancelling that goes on with the recording."""
        project = self._editor.project
        if not self.macro.steps:
            self.leave()
            self._editor.say("No edit could be recorded, so no macro was made.")
            return
        folder = project.root / "graphs" if project.workspace.project else project.root
        help = f"It is saved in {source_name(folder, project.root)}/, and the scene is put back."
        view = self._posing.view
        NamePrompt(view, "Save the Macro", help, {"": ""}, lambda _, n: self.save(folder, n))

    def save(self, folder: Path, name: str) -> None:
        """Writes the clip, and puts the scene back. Raises `EditError`."""
        project, macro = self._editor.project, self.macro
        check_new_file(project.workspace, path := file_named(folder, name, ".graph.toml"))
        macro.start_from(functools.partial(models_own, self._moments[0][1].scene, project.root))
        content = macro.content(path, source_name(self._posing.scene.path, project.root))
        try:
            folder.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
        except OSError as error:
            raise EditError(f"can't write the file: {error.strerror}.") from None
        self.discard()
        self.recorded.emit(path)
        self._explain(path, macro)

    def discard(self) -> None:
        """Undoes the edits, so Redo still has them."""
        document, (start, _) = self._editor.document, self._moments[0][0]
        self.leave()
        self._posing.keying.forget()
        for _ in range(document.depth - start):
            depth = document.depth
            self._editor.project.history.undo(document)
            if document.depth == depth:  # which the history has explained
                break

    def leave(self) -> None:
        """Stops, and keeps the edits in the scene."""
        self._moments = []
        self.changed.emit()

    def _now(self) -> tuple[tuple[int, int], Moment]:
        keying = self._posing.keying
        depths = self._editor.document.depth, keying.depth
        return depths, Moment(self._posing.scene.arrangement, keying.held)

    def _note(self) -> None:
        if not self.is_on:
            return
        depths, moment = self._now()
        last_depths, last = self._moments[-1]
        is_same = moment.scene.boxes is last.scene.boxes and moment.held is last.held
        if is_same and depths == last_depths:
            return
        earlier = [
            (then, each)
            for then, each in self._moments
            if then != depths and then[0] <= depths[0] and then[1] <= depths[1]
        ]
        self._moments, posing = [*earlier, (depths, moment)], self._posing
        moments = [each for _, each in self._moments]
        self.macro = macro_of(moments, posing.armatures, posing.scene.model_path)
        self.changed.emit()

    def _explain(self, path: Path, macro: Macro) -> None:
        source, count = source_name(path, self._editor.project.root), len(macro.steps)
        name = stem_of(path)
        key = name if name.isascii() and name.isidentifier() else toml_line(name)
        node = f"[nodes.{key}]\ntype = {toml_line(source)}\n"
        lines = [
            f"{source} has {count} edit{'s' * (count > 1)}, and the scene is as it was.",
            _HOW.format(name),
            node.strip(),
        ]
        if macro.left_out:
            lines.append(f"Not recorded: {listed(macro.left_out)}. Redo brings those back.")
        if unstarted := [f"{each.title()} of {each.object}" for each in macro.unstarted()]:
            lines.append(f"There was no one value for {listed(unstarted)}, so it is set at once.")
        box = QMessageBox(self._posing.view)
        box.setWindowTitle("Macro Recorded")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText("\n\n".join(lines))
        copy = box.addButton("Copy the Node", QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QGuiApplication.clipboard().setText(node))
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Close))
        box.open()


def listed(items: list[str]) -> str:
    """The first few."""
    more = len(items) - _MOST_LISTED
    return ", ".join(items[:_MOST_LISTED]) + f" and {more} more" * (more > 0)
