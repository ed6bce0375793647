"""Sets the host's state aside for a frame, and puts it back."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from . import enums as GL
from .calls import Gl
from .pieces import Piece

_NO_SUCH_NAME = 0xFFFFFFFF
_ERROR_FLAGS = 8


class SavedState:
    """State that few frames touch is saved only as one is about to."""

    def __init__(self, gl: Gl) -> None:
        self._gl = gl
        self._groups: dict[Hashable, list[Piece]] = {}
        self._saved: set[Hashable] = set()
        self._undo: list[tuple[Callable[..., object], Sequence[Any]]] = []
        # Reading an error flag clears it, and only the same mistake sets it again.
        self._mistakes = {
            GL.INVALID_ENUM: (gl.Enable, [0]),
            GL.INVALID_VALUE: (gl.LineWidth, [-1]),
            GL.INVALID_OPERATION: (gl.BindVertexArray, [_NO_SUCH_NAME]),
        }

    def save_errors(self) -> None:
        """Takes the errors that the host has yet to read, so that they aren't taken for ours."""
        self._undo += [self._mistakes[each] for each in self._errors() if each in self._mistakes]

    def save(self, group: Callable[..., Iterable[Piece]], *arguments: int) -> None:
        """Notes some state, unless it has already, and makes it what a frame needs."""
        if (key := (group, *arguments)) in self._saved:
            return
        self._saved.add(key)
        if key not in self._groups:
            self._groups[key] = list(group(self._gl, *arguments))
        note = self._undo.append
        for read, write, needed, changes in self._groups[key]:
            theirs = read()
            if needed is not None and theirs != needed:
                write(*needed)
            elif not changes:
                continue
            note((write, theirs))

    def restore(self) -> None:
        """Puts back all that was saved, and clears the errors that the frame has raised."""
        self._errors()
        for write, theirs in reversed(self._undo):
            write(*theirs)
        self._undo.clear()
        self._saved.clear()

    def _errors(self) -> list[int]:
        return list(itertools.islice(iter(self._gl.GetError, 0), _ERROR_FLAGS))
