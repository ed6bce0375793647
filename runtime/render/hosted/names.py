"""Finds the OpenGL name of whatever a host's library calls a texture or a framebuffer."""

import operator
from typing import Any

from ...errors import WireworkError
from ..mistakes import described


def name_of(value: Any, kind: str, what: str) -> int:
    """Of a number, a ctypes number, or an object of moderngl's or pyglet's.

    `kind` is `Texture` or `Framebuffer`.
    """
    if hasattr(value, "mglo"):
        if type(value).__name__ != kind:  # each kind counts its names from 1
            raise WireworkError(f"{what} must be a {kind}, not {described(value)}")
        if type(value.mglo).__name__ == "InvalidObject":
            raise WireworkError(f"{what} has been released")
    elif type(value).__module__.startswith("pyglet.image"):
        if kind not in type(value).__name__:
            raise WireworkError(f"{what} must be a {kind}, not {described(value)}")
        whole = getattr(value, "owner", value)
        if (whole.width, whole.height) != (value.width, value.height):
            raise WireworkError(
                f"{what} is a region of a larger texture, such as an atlas. "
                "Give a texture of its own, as `pyglet.resource.texture` loads"
            )
    for attribute in ("glo", "id", "value"):
        value = getattr(value, attribute, value)
    try:
        return operator.index(value)
    except TypeError:
        problem = (
            f"must be a {kind} of moderngl's or pyglet's, or an OpenGL name, not {described(value)}"
        )
        raise WireworkError(f"{what} {problem}") from None
