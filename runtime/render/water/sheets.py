"""Draws a grid of vertices, which a shader lays out as a lake or a river."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...water.courses import Course
from ...world.made import MadeTexture
from ..device import LINGER
from ..frame import Frame
from ..gl_device import GlDevice
from ..images import Target
from ..shaders import glsl
from ..state import Blend, State

SECTIONS_IN_ROW = 256  # OpenGL 3.3 promises textures of only 1,024 texels a side


@functools.lru_cache(maxsize=64)
def sections_of(course: Course) -> MadeTexture:
    """Three texels for each cross-section, as river.glsl reads them."""
    count = len(course.middles)
    metres = np.arange(count) * course.spacing
    own = course.middles, course.drops, course.ways, course.speeds, course.froth, course.seconds
    table = np.zeros((-(-count // SECTIONS_IN_ROW) * SECTIONS_IN_ROW, 12), np.float32)
    table[:count, :10] = np.column_stack([*own, np.minimum(metres, metres[::-1])])
    return MadeTexture(table.reshape(-1, 3 * SECTIONS_IN_ROW, 4), filter="nearest")


def draw_sheet(
    frame: Frame,
    target: Target,
    grid: tuple[int, int],
    vertex: str,
    shader: str,
    uniforms: Mapping[str, Any],
    blend: Blend = "alpha",
) -> None:
    """The vertex stage has its column and row by `gl_VertexID` and `grid`."""
    device = frame._device
    if not isinstance(device, GlDevice):
        return
    prelude = f"{glsl('stage')}layout(location = 0) out vec4 pixel;"
    program = device.program(frame.name, glsl("stage") + vertex, prelude, shader)
    frame._bind(target)
    # A sea reaches past the far plane. But another camera's near plane may be a mirror's cut.
    device.bindings.state(State(blend, "write", "none", clamp=not frame.stage.nesting))
    device.bindings.winding(False)
    own = {"grid": grid, "to_clip": frame.stage.view_projection}
    program.use(frame.name, {**uniforms, **own})
    gl = device.gl
    indices = device.keep(("sheet", grid), lambda: gl.buffer(_triangles(*grid)), LINGER)
    key = "sheet", program, indices.glo, grid
    device.keep(key, lambda: gl.vertex_array(program.gl, [], indices), LINGER).render()
    cost, triangles = device.ledger.current, 2 * (grid[0] - 1) * (grid[1] - 1)
    cost.draws, cost.triangles = cost.draws + 1, cost.triangles + triangles


def _triangles(columns: int, rows: int) -> bytes:
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1, None]
    steps = np.array([0, columns, 1, 1, columns, columns + 1])
    return (corners + steps).astype(np.uint32).tobytes()
