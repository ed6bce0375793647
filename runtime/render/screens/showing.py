"""Puts the interface on a picture, once. A picture with none costs nothing, not even an import."""

from typing import TYPE_CHECKING

from ..frame import Frame
from ..gl_device import GlDevice
from ..images import Texture
from ..shaders import glsl

if TYPE_CHECKING:
    from .layer import Layer

_SHOWN = "screens shown"


def with_screens(frame: Frame, color: Texture) -> Texture:
    """At the picture's own size. Other cameras' pictures, and those that have it, are left alone."""
    stage = frame.stage
    if not stage._view.screens or stage.nesting or _SHOWN in frame.notes:
        return color
    frame.notes[_SHOWN] = True
    if not isinstance(frame._device, GlDevice):  # it counts a frame in which none has changed
        return frame.fullscreen(glsl("copy"), {"source": color})
    from .layer import Layer

    kept = frame._device.keep(("screens", frame.size), list["Layer"])
    if not (kept and kept[0].is_whole):
        kept[:] = [Layer(frame)]
    kept[0].update(frame)
    return kept[0].over(frame, color)


def finished(frame: Frame, screen: Texture) -> Texture:
    """A pipeline's picture, with the interface on it even if no pass of the pipeline drew that."""
    if not frame.stage._view.screens or _SHOWN in frame.notes:
        return screen
    screen = with_screens(frame.at("screens"), screen)
    frame._device.ledger.turn_to("")
    return screen
