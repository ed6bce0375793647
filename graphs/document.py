"""An open graph file: its text, its history, and saving."""

import codecs
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from .diagnostics import EditError, GraphError
from .files import decode, read_bytes, write_atomically
from .migrations import current_format
from .model import GraphFile

if TYPE_CHECKING:
    from .edits import Edit


class _Step(NamedTuple):
    label: str
    text: str
    link: object = None  # the same in each document that one change spans


class Document:
    """The text is the truth: `graph` is read from it, and undo brings back an earlier one."""

    def __init__(self, path: str | PathLike[str], content: bytes, *, on_disk: bool = False) -> None:
        self.path = Path(path)
        self.lock = ""  # why `edit` refuses for now, if it does
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._saved = content if on_disk else None
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._displaced: list[_Step] = []  # what could be redone before the last step
        self._parsed: tuple[str, Edit] | None = None
        self._show(decode(content, self.path))

    @classmethod
    def open(cls, path: str | PathLike[str]) -> "Document":
        """Opens a file. Only bad TOML, a newer format or a limit raises `GraphError`."""
        return cls(path, read_bytes(Path(path)), on_disk=True)

    @classmethod
    def new(cls, path: str | PathLike[str], kind: str) -> "Document":
        """An empty graph, not yet saved."""
        document = cls(path, f"format = {current_format()}\n".encode())
        with document.edit("New") as edit:
            edit.set(("kind",), kind)
        document._undo.clear()
        return document

    @property
    def content(self) -> bytes:
        """What saving would write."""
        return self._mark + self.text.encode()

    @property
    def modified(self) -> bool:
        """Whether saving would change the file."""
        return self.content != self._saved

    @property
    def depth(self) -> int:
        """How many steps can be undone."""
        return len(self._undo)

    @property
    def undo_label(self) -> str | None:
        """The edit that `undo` would take back, if there is one."""
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        """The edit that `redo` would bring back, if there is one."""
        return self._redo[-1].label if self._redo else None

    @property
    def undo_link(self) -> object:
        """What ties the step that `undo` would take back to other documents, or None."""
        return self._undo[-1].link if self._undo else None

    @property
    def redo_link(self) -> object:
        """What ties the step that `redo` would bring back to other documents, or None."""
        return self._redo[-1].link if self._redo else None

    @contextmanager
    def edit(self, label: str) -> Iterator["Edit"]:
        """Makes the block's changes as one step, or none of them if it raises."""
        from .edits import Edit

        if self.lock:
            raise EditError(self.lock)
        before = self.graph.toml.text  # in the current format, which the file may not be yet
        # Parsing for editing is most of a small edit's time, so the last sound parse is kept.
        parsed, self._parsed = self._parsed, None
        edit = parsed[1] if parsed and parsed[0] == before else Edit(before)
        yield edit
        if (after := edit.text()) != before:
            self.replace_text(after, label)
        self._parsed = after, edit

    def replace_text(self, text: str, label: str, link: object = None) -> None:
        """Takes a whole new text as one step. With a link, it is a step even if nothing changes."""
        if text != self.text or link is not None:
            step = _Step(label, self.text, link)
            self._show(text)
            self._undo.append(step)
            self._displaced, self._redo = self._redo, []

    def retract(self) -> None:
        """Takes back the step that has just been made, and leaves the history as it was before."""
        self._show(self._undo.pop().text)
        self._redo, self._displaced = self._displaced, []

    def undo(self) -> bool:
        """Goes back one step, and says whether there was one."""
        return self._travel(self._undo, self._redo)

    def redo(self) -> bool:
        """Goes forward one step, and says whether there was one."""
        return self._travel(self._redo, self._undo)

    def take_history(self, earlier: "Document") -> None:
        """Goes on with the steps of an earlier document of this file, which has the same text."""
        self._undo = [*earlier._undo, *self._undo]
        self._redo = self._redo or list(earlier._redo)

    def note_saved(self, content: bytes) -> None:
        """Takes note of what the caller has written to the file."""
        self._saved = content

    def changed_on_disk(self) -> bool:
        """Whether the file holds something that this document has not seen."""
        return self.path.exists() and read_bytes(self.path) not in (self._saved, self.content)

    def reload(self) -> None:
        """Takes the file as it is on disk, as a step that can be undone."""
        content = read_bytes(self.path)
        self.replace_text(decode(content, self.path), "Reload")
        self._mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
        self._saved = content

    def save(self, *, overwrite: bool = False) -> None:
        """Writes the file atomically. Someone else's change is only lost with `overwrite`."""
        if not overwrite and self.changed_on_disk():
            raise GraphError.at(self.path, "not saved: the file has changed on disk.")
        try:
            write_atomically(self.path, self.content)
        except OSError as error:
            raise GraphError.at(self.path, f"not saved: {error.strerror}.") from None
        self._saved = self.content

    def _travel(self, source: list[_Step], sink: list[_Step]) -> bool:
        if not source:
            return False
        step = source.pop()
        sink.append(step._replace(text=self.text))
        self._show(step.text)
        return True

    def _show(self, text: str) -> None:
        self.graph = GraphFile(self.path, text)
        self.text = text
