"""Keeps the open work in step with the disk, and safe from a crash."""

import contextlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from ..compiler.finding import source_name
from ..compiler.stamps import digest_of
from ..graphs import Document, GraphError
from . import mishaps, saving
from .editors.network.table_file import TableFile, is_table
from .editors.paths.map_file import MapFile, is_map
from .editors.terrain.first_strokes import clear_away
from .editors.terrain.stroke_file import StrokeFile
from .going import go_to
from .open_project import OpenFile
from .plain_text import ask, tell
from .recovery import Autosave, Draft
from .scripts.script import Script
from .watching.outside_changes import OutsideChanges

if TYPE_CHECKING:
    from .window import StudioWindow

AUTOSAVE_MS = 1_000
_UNKNOWN = "unknown"  # as a draft's base, which no file then matches


class Files(QObject):
    """One window's files."""

    def __init__(self, window: "StudioWindow") -> None:
        super().__init__(window)
        self._window, self._project, self._tabs = window, window.project, window.tabs
        self._autosave = Autosave.new(self._project.root)
        self._is_closed = False
        self._due = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._due.timeout.connect(self.autosave)
        self._mishap: mishaps.MishapBox | None = None
        self.outside = OutsideChanges(self._project, window)
        self.outside.reloaded.connect(window.say)
        moves = window.refactoring.moves
        self.outside.watcher.noticed.connect(lambda found: moves.notice_moves(found.moved))
        self._project.changed.connect(self._autosave_soon)
        self._tabs.typed.connect(self._autosave_soon)
        self._tabs.written.connect(self.autosave)
        self._tabs.written.connect(self.outside.look)
        window.playing.player.logged.connect(self._project.note_logged)
        mishaps.hook().raised.connect(self._survive)
        QTimer.singleShot(0, self, self._offer_recovery)

    def may_close(self) -> bool:
        """Asks about unsaved work, and says whether it has been saved or given up."""
        files = self._project.open_files()
        if not (self._is_closed or saving.may_close(self._window, self._project, files)):
            return False
        self._is_closed = True
        self._project.python.stop()
        clear_away(self._project, files, counts_unsaved=False)
        with contextlib.suppress(OSError):
            self._autosave.delete()
        return True

    def autosave(self) -> bool:
        """Copies the unsaved work to the recovery folder now, and says whether it could."""
        if self._is_closed:
            return True
        try:
            self._autosave.write(
                map(self._draft, filter(saving.is_unsaved, self._project.open_files()))
            )
        except OSError as error:
            self._window.say(f"Autosave failed, so a crash would lose work: {error}")
            return False
        return True

    def _autosave_soon(self) -> None:
        if not self._due.isActive():  # or steady typing would put it off for ever
            self._due.start()

    def _draft(self, file: OpenFile) -> Draft:
        base = _UNKNOWN
        with contextlib.suppress(GraphError):
            base = _UNKNOWN if file.changed_on_disk() else digest_of(file.path)
        scene = file.scene.path.as_posix() if isinstance(file, StrokeFile) and file.scene else ""
        return Draft(file.path.as_posix(), file.text, base, isinstance(file, Script), scene)

    def _survive(self, error: BaseException) -> None:
        if self._window.isVisible():
            is_autosaved = self.autosave()
            self._mishap = self._mishap or mishaps.MishapBox(self._window)
            self._mishap.tell(error, is_autosaved=is_autosaved)

    def _offer_recovery(self) -> None:
        for orphan in Autosave.orphans(self._project.root):
            try:
                if self._recover(orphan.read()):
                    orphan.delete()
            except (OSError, ValueError, GraphError) as error:
                kept = orphan.path.with_suffix(".damaged")
                with contextlib.suppress(OSError):
                    orphan.path.rename(kept)
                tell(self._window, f"Some work can't be recovered: {error}\n\nIt is in {kept}.")
            finally:
                orphan.release()

    def _recover(self, drafts: list[Draft]) -> bool:
        """Says whether the drafts are needed no more."""
        names = "\n".join(source_name(Path(draft.path), self._project.root) for draft in drafts)
        question = f"The studio ended with work that was not saved, in:\n\n{names}"
        answer = ask(self._window, question, "Recover", "Discard", "Later")
        if answer != "Recover":
            return answer == "Discard"
        for draft in drafts:
            self._restore(draft)
        self._window.say("The work is back, and not saved yet. Undo takes it away again.")
        return self.autosave()

    def _restore(self, draft: Draft) -> None:
        project, path = self._project, Path(draft.path)
        sort: type[Script | TableFile | MapFile | StrokeFile] | None
        if draft.is_script:
            sort, read, show = Script, project.open_script, self._tabs.open_script
        elif draft.scene:
            sort, read = StrokeFile, partial(self._strokes_in, Path(draft.scene))
            show = partial(self._show_strokes, Path(draft.scene))
        elif is_table(path):  # which its network's tab shows
            sort, read, show = TableFile, project.open_table, partial(go_to, self._tabs)
        elif is_map(path):
            sort, read, show = MapFile, project.open_map, self._tabs.open_map
        else:
            sort, read, show = None, project.open, self._tabs.open
        try:
            file = read(path)
        except GraphError:  # it has gone, or is past reading, so the draft is all there is
            if sort:
                (file := sort(path, on_disk=False)).replace_text(draft.text)
            else:
                file = Document(path, draft.text.encode())
            project.peers_of(file)[path] = file
        else:
            is_clash = digest_of(path) != draft.base and file.text != draft.text
            file.replace_text(draft.text, "Recover")
            if is_clash:
                saving.settle_clash(self._window, project, file)
        project.recompile()
        show(path)

    def _strokes_in(self, scene: Path, image: Path) -> StrokeFile:
        file, editor = self._project.open_strokes(image), self._tabs.open(scene)
        return editor.take_strokes(file) if editor else file

    def _show_strokes(self, scene: Path, image: Path) -> None:
        self._strokes_in(scene, image)
        self._project.recompile()
