"""Tells a renderer's own context from every other, so that it never touches another's objects."""

import contextlib
import secrets
from collections.abc import Iterator
from ctypes import c_uint

from ..hosts import current_context
from . import enums as GL
from .calls import Gl


class ContextMark:
    """A new context often gets the handle of one that has gone, so the handle isn't enough.

    The mark is a random number in a vertex array, which even contexts that share don't share.
    """

    def __init__(self, gl: Gl) -> None:
        self._gl, self._handle = gl, current_context()
        self._array = gl.result(gl.GenVertexArrays, 1)
        self._number = 2 + secrets.randbits(30)  # not `random`, whose sequence is the host's
        with self._bound():
            gl.VertexAttribDivisor(0, self._number)

    def is_current(self) -> bool:
        """Whether the context that it was made in is this thread's."""
        gl = self._gl
        if current_context() != self._handle or not gl.IsVertexArray(self._array):
            return False
        with self._bound():
            found = gl.result(gl.GetVertexAttribiv, 0, GL.VERTEX_ATTRIB_ARRAY_DIVISOR)
        return found == self._number

    def release(self) -> None:
        """Only while it is current."""
        self._gl.DeleteVertexArrays(1, (c_uint * 1)(self._array))

    @contextlib.contextmanager
    def _bound(self) -> Iterator[None]:
        theirs = self._gl.integer(GL.VERTEX_ARRAY_BINDING)
        self._gl.BindVertexArray(self._array)
        yield
        self._gl.BindVertexArray(theirs)
