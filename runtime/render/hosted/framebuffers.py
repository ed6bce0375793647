"""Hands a picture to a framebuffer of the host's."""

from typing import Literal, NamedTuple

from ...errors import WireworkError
from ..bindings import Rectangle
from ..frame import Frame
from ..images import Target, Texture
from ..shaders import glsl
from ..state import State
from . import enums as GL
from .calls import Gl
from .device import HostDevice

Alpha = Literal["opaque", "keep", "over"]
Encoding = Literal["auto", "srgb", "linear"]

_WINDOW_BUFFERS = {GL.FRONT: GL.FRONT_LEFT, GL.BACK: GL.BACK_LEFT, GL.FRONT_AND_BACK: GL.BACK_LEFT}


class Destination(NamedTuple):
    """Where a picture goes, and how."""

    framebuffer: int
    viewport: Rectangle
    alpha: Alpha
    encoding: Encoding


def bind_framebuffer(gl: Gl, name: int, what: str) -> None:
    """Refuses one that can't be drawn on."""
    if name and not gl.IsFramebuffer(name):
        raise WireworkError(f"{what}: this context has no framebuffer {name}")
    gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, name)
    if (status := gl.CheckFramebufferStatus(GL.DRAW_FRAMEBUFFER)) != GL.FRAMEBUFFER_COMPLETE:
        problem = f"framebuffer {name} is incomplete (status {status:#06x})"
        raise WireworkError(
            f"{what}: {problem if name else 'this context has no window to draw on'}"
        )


def attached_texture(gl: Gl, point: int) -> int:
    """The bound framebuffer's, or 0."""
    is_texture = _ask(gl, point, GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL.TEXTURE
    return _ask(gl, point, GL.FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) if is_texture else 0


def present(device: HostDevice, frame: Frame, screen: Texture, to: Destination) -> None:
    """Draws on the first draw buffer, and on nothing else."""
    gl = device.calls
    bind_framebuffer(gl, to.framebuffer, "the target")
    point = gl.integer(GL.DRAW_BUFFER0)
    point = _WINDOW_BUFFERS.get(point, point)
    if not (point and _ask(gl, point, GL.FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)):
        raise WireworkError(f"the target: framebuffer {to.framebuffer} has no colour to draw on")
    numbers = _ask(gl, point, GL.FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE)
    if numbers in (GL.INT, GL.UNSIGNED_INT):
        raise WireworkError("the target holds integers. It must be normalised, or of floats")
    is_encoded = to.encoding == "srgb" or (to.encoding == "auto" and numbers != GL.FLOAT)
    # The shader encodes, as drivers misreport windows. But only OpenGL blends in linear light.
    is_srgb = _ask(gl, point, GL.FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL.SRGB
    by_opengl = is_encoded and is_srgb and to.alpha == "over"
    is_looped = screen._image.is_borrowed and screen._image.gl.glo == attached_texture(gl, point)
    device.bindings.forget()
    if is_looped:
        screen = frame.color(Target([screen], None), copy=True)
        gl.BindFramebuffer(GL.DRAW_FRAMEBUFFER, to.framebuffer)
        device.bindings.forget()
    (gl.Enable if by_opengl else gl.Disable)(GL.FRAMEBUFFER_SRGB)
    device.set_viewport(to.viewport)
    device.set_state(
        State("alpha" if to.alpha == "over" else "replace", "off", "none", False), None
    )
    gl.ColorMaski(0, 1, 1, 1, 1)
    macros = [to.alpha.upper(), *["LINEAR"] * (by_opengl or not is_encoded)]
    macros += ["SAME_SIZE"] * (screen.size == frame.size)
    shader = "".join(f"#define {each}\n" for each in macros) + glsl("present")
    device.fill("", shader, {"source": screen, "origin": to.viewport[:2]})
    device.ledger.current.draws += 1
    device.ledger.current.triangles += 1


def _ask(gl: Gl, point: int, name: int) -> int:
    return gl.result(gl.GetFramebufferAttachmentParameteriv, GL.DRAW_FRAMEBUFFER, point, name)
