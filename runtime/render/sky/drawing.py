"""Images that repeat, and quads that a vertex stage makes from nothing but their numbers."""

from collections.abc import Mapping
from typing import Any

from ...world.made import MadeTexture
from ..frame import Frame
from ..gl_device import GlDevice
from ..images import Target
from ..made_parts import made_texture
from ..shaders import glsl
from ..state import State


def uploaded(frame: Frame, texture: MadeTexture) -> Any:
    """A value for a sampler of any pass. A plan has none."""
    device = frame._device
    return made_texture(device, texture) if isinstance(device, GlDevice) else None


def draw_quads(
    frame: Frame, target: Target, vertex: str, shader: str, uniforms: Mapping[str, Any], count: int
) -> None:
    """Blends so many, of six vertices each, over what isn't in front of them."""
    device = frame._device
    if not isinstance(device, GlDevice):
        return
    prelude = f"{glsl('stage')}layout(location = 0) out vec4 pixel;"
    program = device.program(frame.name, glsl("stage") + vertex, prelude, shader)
    frame._bind(target)
    device.bindings.state(State("alpha", "test" if target._depth else "off", "none"))
    program.use(frame.name, uniforms)
    device.keep(program, lambda: device.gl.vertex_array(program.gl, [])).render(vertices=6 * count)
    cost = device.ledger.current
    cost.draws, cost.triangles = cost.draws + 1, cost.triangles + 2 * count
