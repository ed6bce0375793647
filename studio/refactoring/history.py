"""Undo and redo, for a step that may span files.

A step in one file is an unsaved edit like any other. A step that spans files is written to all of
them at once, and so are its undo and its redo, so the disk never holds half of it.
"""

import codecs
import contextlib
import os
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from ...compiler.assets.views import moved
from ...compiler.refactoring import Plan
from ...compiler.refactoring.moving import as_they_stand
from ...compiler.refactoring.plans import verified
from ...compiler.refactoring.writing import write_together
from ...graphs import Document, EditError, GraphError
from ...graphs.files import read_bytes
from ..editors.terrain.first_strokes import bring_back, clear_undone
from ..editors.terrain.stroke_file import Strokes
from . import open_files
from .steps import Blocked, Reach, State, Step

if TYPE_CHECKING:
    from ..open_project import OpenProject


class History(QObject):
    """Every undo and redo goes through here."""

    travelled = Signal(str)  # what an undo or a redo did to the disk
    undoing = Signal()
    refused = Signal(str, object)  # what couldn't be done, and the error
    moved = Signal(Path, Path)
    files_moved = Signal(object)  # each old path of a file or a folder, with its new one
    deleted = Signal(Document)  # one that is open, and is to be closed

    def __init__(self, project: "OpenProject") -> None:
        super().__init__(project)
        self._project = project
        # The documents of every file in such a step, also of those that are closed or deleted.
        self._kept: dict[Path, Document] = {}
        self._file_steps: list[Step] = []  # those that move files or mend their paths, oldest first
        project.changed.connect(self._hand_over)

    @property
    def move_to_undo(self) -> Step | None:
        """The last move that stands."""
        return next((step for step in reversed(self._file_steps) if step.is_done), None)

    @property
    def move_to_redo(self) -> Step | None:
        """The move that was last undone."""
        return next((step for step in self._file_steps if not step.is_done), None)

    def undo_move(self) -> None:
        """Takes back the last move, whichever graph is in front."""
        if step := self.move_to_undo:
            self.undoing.emit()
            self._try(step, self._project.root, is_undo=True)

    def redo_move(self) -> None:
        """Brings back the move that was last undone."""
        if step := self.move_to_redo:
            self._try(step, self._project.root, is_undo=False)

    def move(self, plan: Plan, reach: Reach | None, front: Document | None) -> None:
        """As `perform`, for a plan of `move_files`. Undo also works in the graph in front."""
        step = self._step_of(plan, reach, list(plan.texts))
        step.anchor = front if front and front.path not in plan.texts else None
        self._travel(step, is_undo=False)
        self._file_steps = [*(each for each in self._file_steps if each.is_done), step]

    def perform(self, plan: Plan, reach: Reach | None = None) -> int:
        """Makes a change as one step, and says how many files it saved.

        Raises `EditError` or `GraphError`, and then nothing has changed.
        """
        paths = list({**plan.texts, **plan.moves})
        is_one_text = not (plan.moves or plan.files or plan.splices) and len(paths) <= 1
        if is_one_text and self._project.documents.keys() >= set(paths):
            for path, text in plan.texts.items():
                self._project.documents[path].replace_text(text, plan.label)
            self._project.recompile()
            return 0
        self._travel(self._step_of(plan, reach, paths), is_undo=False)
        return len(paths) + len(plan.splices)

    def _step_of(self, plan: Plan, reach: Reach | None, paths: list[Path]) -> Step:
        step = Step(plan.label, [], [], reach or Reach(), moves=plan.moves)
        step.splices, step.unsaved = open_files.with_unsaved(self._project, plan.splices)
        step.files = {path: (_on_disk(path), new) for path, new in plan.files.items()}
        for path in paths:
            if path in self._project.documents or os.path.exists(path):
                document = self._document(path)
                old, text = document.content, plan.texts.get(path, document.text)
            else:
                old, text = None, plan.texts[path]
            new = codecs.BOM_UTF8 * (old or b"").startswith(codecs.BOM_UTF8) + text.encode()
            step.before.append(State(path, old, _on_disk(path)))
            step.after.append(State(moved(path, plan.moves), new, new))
        return step

    def undo(self, document: Document) -> None:
        """Takes back a document's last step, in every file that it spans."""
        self.undoing.emit()
        if isinstance(step := document.undo_link, Step) and not _is_past(step, document, True):
            self._try(step, document.path, is_undo=True)
        elif document.undo():
            if isinstance(step, Strokes):
                step.travel(is_undo=True)
                clear_undone(self._project)
            self._project.recompile()

    def redo(self, document: Document) -> None:
        """Brings back the step that was last undone."""
        if isinstance(step := document.redo_link, Step) and not _is_past(step, document, False):
            self._try(step, document.path, is_undo=False)
        elif isinstance(step, Strokes):
            self._redo_strokes(step, document)
        elif document.redo():
            self._project.recompile()

    def _redo_strokes(self, step: Strokes, document: Document) -> None:
        try:
            bring_back(self._project, step.made, document)
        except GraphError as error:
            self.refused.emit(f"Can't redo “{document.redo_label}”", error)
            return
        document.redo()
        step.travel(is_undo=False)
        self._project.recompile()

    def _try(self, step: Step, path: Path, *, is_undo: bool) -> None:
        try:
            self._project.recompile()  # which sees closed files as they are now
            stays = self._staying(step, path, is_undo=is_undo)
            if stays is None or stays != step.made:
                self._check_others(step, stays, is_undo=is_undo)
            elif not is_undo:
                self._check_fit(step, path)
            self._travel(step, stays, is_undo=is_undo)
        except (EditError, GraphError) as error:
            self.refused.emit(f"Can't {'undo' if is_undo else 'redo'} “{step.label}”", error)
            return
        step.is_parted = is_undo and stays is not None and stays == step.made
        count = len({*(s.path for s in step.before), *step.splices, *step.moves}) - bool(stays)
        note = f" {stays.name} stays, as it has been edited or used since." if stays else ""
        self.travelled.emit(
            f"{'Undid' if is_undo else 'Redid'} “{step.label}” in {count} file{'s' * (count > 1)}."
            + note * step.is_parted
        )

    def _staying(self, step: Step, path: Path, *, is_undo: bool) -> Path | None:
        """The file to leave alone. A subgraph with a life of its own outlasts its collapse."""
        if (made := step.made) is None:
            return None
        if step.is_parted:
            return made if path != made else next(s.path for s in step.after if s.path != made)
        if not is_undo or path == made or not os.path.exists(made):
            return None
        is_used = bool(set(step.reach.new(self._project.workspace)) - {path})
        return made if is_used or self._document(made).undo_link is not step else None

    def _check_others(self, step: Step, stays: Path | None, *, is_undo: bool) -> None:
        """A file that has begun to use a name since the step would be left with a stale one."""
        own = step.paths - {stays}
        search = step.reach.new if is_undo else step.reach.old
        if others := sorted(set(search(self._project.workspace)) - own):
            raise Blocked(dict.fromkeys(others, "has begun to use it. Take that use out first."))

    def _check_fit(self, step: Step, path: Path) -> None:
        """The subgraph that stayed may have lost a port, or its name."""
        texts = {s.path: s.content.decode("utf-8-sig") for s in step.after if s.content}
        verified(self._project.workspace, Plan(step.label, {path: texts[path]}), path)

    def _travel(self, step: Step, stays: Path | None = None, *, is_undo: bool) -> None:
        pairs = [(a, b) for a, b in zip(step.before, step.after, strict=True) if a.path != stays]
        pairs = [(b, a) for a, b in pairs] if is_undo else pairs
        reasons = {
            now.path if now.content is not None else then.path: why
            for now, then in pairs
            if (why := self._obstacle(step if is_undo else None, now, then))
        }
        files = {path: both[::-1] if is_undo else both for path, both in step.files.items()}
        for path, (now, _) in files.items():
            is_twin = now is None and any(
                _is_same_file(path, each) for each in files.keys() - {path}
            )
            if _on_disk(path) != now and not is_twin:
                reasons[path] = "has changed since, and that would be lost. Make the change anew."
        moves, splices = step.changes(is_undo=is_undo)
        moves = moves if step.files else as_they_stand(moves)
        reasons |= open_files.obstacles(self._project, step, pairs, is_undo=is_undo)
        if reasons:
            raise Blocked(reasons)
        if not is_undo:  # the user may have saved since the step was undone
            step.before = [
                state if state.path == stays else state._replace(on_disk=_on_disk(state.path))
                for state in step.before
            ]
        # Edits that were unsaved become so again, but only an open document can hold them.
        contents = {
            now.path: then.on_disk if now.path in self._project.documents else then.content
            for now, then in pairs
        }
        changed = {path: new for path, new in contents.items() if new != _on_disk(path)}
        # Deleting comes first, since two names that differ in case alone may be one file.
        changed |= {p: files[p][1] for p in sorted(files, key=lambda p: files[p][1] is not None)}
        lacking = {up for new in moves.values() for up in new.parents if not up.exists()}
        write_together(changed, moves, splices)
        step.is_done = not is_undo
        for folder in step.folders if is_undo else ():
            with contextlib.suppress(OSError):  # it has other files by now
                folder.rmdir()
        step.folders = sorted(lacking, reverse=True)
        _follow_in_anchor(step)
        for now, then in pairs:
            self._follow(step, now, then, is_undo=is_undo)
            self._kept[now.path].note_saved(
                contents[now.path] or then.content or now.content or b""
            )
        # Only now may the views look, since every document has its new text.
        for now, then in pairs:
            self._relocate(self._kept[now.path], then)
        self._carry(moves)
        open_files.follow(self._project, step, is_undo=is_undo)
        if moves:
            self.files_moved.emit(moves)
        self._project.recompile()

    def _obstacle(self, last: Step | None, now: State, then: State) -> str:
        is_new_name = now.content is None or now.path != then.path
        if is_new_name and (then.path in self._project.documents or os.path.exists(then.path)):
            is_itself = now.content is not None and _is_same_file(now.path, then.path)
            if not is_itself:
                return f"can't be made, since there is another {then.path.name} in the way."
        if now.content is None:
            return ""
        if not os.path.exists(now.path):
            return "is not on disk. Save it, or put it back, first."
        document = self._document(now.path)
        if document.changed_on_disk():
            return "has changed on disk. Reload it or save it first."
        if document.content != now.content or (last and document.undo_link is not last):
            return "has been edited since. Undo those edits first."
        return ""

    def _follow(self, step: Step, now: State, then: State, *, is_undo: bool) -> None:
        """Brings a document in line with its file."""
        document = self._kept.get(now.path)
        if is_undo:
            self._kept[now.path].undo()
        elif document and document.redo_link is step:
            document.redo()
        else:
            assert then.content is not None
            if document is None or now.content is None:
                document = self._kept[now.path] = Document(now.path, then.content)
            document.replace_text(then.content.decode("utf-8-sig"), step.label, step)

    def _relocate(self, document: Document, then: State) -> None:
        path, is_open = document.path, document.path in self._project.documents
        if path != then.path:
            self._kept[then.path] = self._kept.pop(path)
            self.moved.emit(path, then.path)
            if is_open:
                self._project.move(document, then.path)
            else:
                document.path = then.path
        elif then.content is None and is_open:
            self.deleted.emit(document)

    def _carry(self, moves: dict[Path, Path]) -> None:
        """Takes along the files, open or remembered, that have moved and are otherwise the same."""
        for path, document in {**self._kept, **self._project.documents}.items():
            if str(new := moved(path, moves)) != str(path):
                self._kept[path] = document
                self._relocate(document, State(new, document.content, None))
        for file in self._project.open_files():
            if str(new := moved(file.path, moves)) != str(file.path):
                self._project.move(file, new)

    def _document(self, path: Path) -> Document:
        """A file's open document, or else one that nobody sees. Raises `GraphError`."""
        if path in self._project.documents:
            self._kept[path] = self._project.documents[path]
        elif path in self._kept:
            _catch_up(self._kept[path])
        else:
            self._kept[path] = Document.open(path)
        return self._kept[path]

    def _hand_over(self) -> None:
        """A file that is opened gets the steps that it was part of while it was closed."""
        for path, document in self._project.documents.items():
            if (kept := self._kept.get(path, document)) is not document:
                _rewind(kept, document.content)
                kept.replace_text(document.text, "Reload")
                document.take_history(kept)
                self._kept[path] = document


def _is_past(step: Step, document: Document, is_undo: bool) -> bool:
    """Whether a step has gone that way without its anchor, which then has only an empty one."""
    return step.anchor is not None and step.anchor.path == document.path and step.is_done != is_undo


def _follow_in_anchor(step: Step) -> None:
    if anchor := step.anchor:
        if not step.is_done:
            if anchor.undo_link is step:
                anchor.undo()
        elif anchor.redo_link is step:
            anchor.redo()
        elif anchor.undo_link is not step:
            anchor.replace_text(anchor.text, step.label, step)


def _catch_up(closed: Document) -> None:
    _rewind(closed, read_bytes(closed.path))
    closed.reload()


def _rewind(closed: Document, content: bytes) -> None:
    """Drops the edits that were discarded when a document was closed."""
    while closed.content != content and closed.undo_link is None and closed.undo():
        pass


def _on_disk(path: Path) -> bytes | None:
    return read_bytes(path) if os.path.exists(path) else None


def _is_same_file(one: Path, other: Path) -> bool:
    """As with two names that differ in case alone, on Windows and macOS."""
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)
