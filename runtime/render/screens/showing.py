"""Puts the interface on a picture, once. A picture with none pays nothing, not even an import."""

from typing import TYPE_CHECKING, NamedTuple

from ..device import LINGER
from ..gl_device import GlDevice
from ..images import Texture
from ..shaders import glsl

if TYPE_CHECKING:
    from ..frame import Frame
    from .layer import Layer


class Shown(NamedTuple):
    """A frame's note that it has the interface."""

    node: str
    before: Texture
    after: Texture


def with_screens(frame: "Frame", color: Texture) -> Texture:
    """Other cameras' pictures are left alone, and so is one that has the interface already."""
    if not frame.stage._view.screens or frame.stage.nesting or Shown in frame.notes:
        return color
    if isinstance(frame._device, GlDevice):
        result = _layer_of(frame).over(frame, color)
    else:  # which counts a frame in which no screen has changed
        result = frame.fullscreen(glsl("copy"), {"source": color})
    frame.notes[Shown] = Shown(frame.name, color, result)
    return result


def finished(frame: "Frame", screen: Texture, node: str = "screens") -> Texture:
    """A pipeline's picture, with the interface on it even if none of its passes drew that."""
    if not frame.stage._view.screens or Shown in frame.notes:
        return screen
    screen = with_screens(frame.at(node), screen)
    frame._device.ledger.turn_to("")
    return screen


def _layer_of(frame: "Frame") -> "Layer":
    from .layer import Layer

    kept = frame._device.keep("screens", list[Layer], LINGER)  # a menu may soon open again
    if not (kept and kept[0].is_whole and kept[0].size == frame.size):
        kept[:] = [Layer(frame)]
    kept[0].update(frame)
    return kept[0]
