"""Gives the program that hosts a renderer its own OpenGL context back."""

import contextlib
import ctypes
import functools
import sys
from collections.abc import Callable, Iterator
from ctypes import c_int, c_void_p
from typing import Any, NamedTuple

_EGL_DRAW, _EGL_READ = 0x3059, 0x305A


class _Api(NamedTuple):
    """One of a system's ways to have a context."""

    context: Callable[[], int | None]
    place: Callable[[], tuple[int | None, ...]]  # its display, and any surfaces
    make_current: Callable[..., object]  # takes the place, then the context


@contextlib.contextmanager
def host_context_set_aside() -> Iterator[None]:
    """Starts with no context current, and ends with the one that was, if any.

    It is set aside because EGL refuses a thread that has a context of GLX's, and vice versa.
    """
    restore = _let_go()
    try:
        yield
    finally:
        _let_go()
        restore()


def current_context() -> int | None:
    """The system's handle of this thread's context, if it has one."""
    return next(filter(None, (api.context() for api in _apis())), None)


@contextlib.contextmanager
def default_context_kept() -> Iterator[None]:
    """moderngl makes each new context the one that `get_context` gives, which is the host's."""
    import moderngl

    store = vars(moderngl)["_store"]
    theirs = store.default_context
    try:
        yield
    finally:
        store.default_context = theirs


def _let_go() -> Callable[[], object]:
    """Leaves the thread with no context, and gives the call that undoes that."""
    for api in _apis():
        if context := api.context():
            place = api.place()
            api.make_current(*place[:1], *[None] * len(place[1:]), None)
            return functools.partial(api.make_current, *place, context)
    return lambda: None


@functools.cache
def _apis() -> list[_Api]:
    found = []
    for load in {"win32": [_wgl], "darwin": [_cgl]}.get(sys.platform, [_egl, _glx]):
        with contextlib.suppress(OSError):  # no host can be using a library that isn't there
            found.append(load())
    return found


def _egl() -> _Api:
    egl = ctypes.CDLL("libEGL.so.1")
    display, surface = _getter(egl.eglGetCurrentDisplay), _getter(egl.eglGetCurrentSurface, c_int)
    return _Api(
        _getter(egl.eglGetCurrentContext),
        lambda: (display(), surface(_EGL_DRAW), surface(_EGL_READ)),
        _setter(egl.eglMakeCurrent, 4),
    )


def _glx() -> _Api:
    glx = ctypes.CDLL("libGL.so.1")
    parts = [_getter(glx[f"glXGetCurrent{x}"]) for x in ("Display", "Drawable", "ReadDrawable")]
    return _Api(
        _getter(glx.glXGetCurrentContext),
        lambda: tuple(part() for part in parts),
        _setter(glx.glXMakeContextCurrent, 4),
    )


def _wgl() -> _Api:
    wgl = ctypes.WinDLL("opengl32")  # pyright: ignore[reportAttributeAccessIssue]
    device = _getter(wgl.wglGetCurrentDC)
    return _Api(
        _getter(wgl.wglGetCurrentContext), lambda: (device(),), _setter(wgl.wglMakeCurrent, 2)
    )


def _cgl() -> _Api:
    cgl = ctypes.CDLL("/System/Library/Frameworks/OpenGL.framework/OpenGL")
    return _Api(_getter(cgl.CGLGetCurrentContext), tuple, _setter(cgl.CGLSetCurrentContext, 1))


def _getter(function: Any, *arguments: Any) -> Any:
    function.argtypes, function.restype = arguments, c_void_p
    return function


def _setter(function: Any, handles: int) -> Any:
    function.argtypes = [c_void_p] * handles
    return function
