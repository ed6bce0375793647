"""Gathers sprites by their pictures, sorts them, and draws each batch at once."""

import typing
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from pyglm import glm

from ...assets.frames import Frames
from ...assets.model import Floats
from ...particles.kernels import SHOWN
from ...particles.tables import Facing, Shape, Sprites
from ...world.looks import Reel
from ..frame import Frame
from ..frame_stacks import stack_for
from ..gl_device import GlDevice
from ..images import Target
from ..shaders import glsl
from ..state import State

_CORNERS = Path(__file__).with_name("corners.glsl").read_text("utf-8")
_NUMBERS, _IN_ROW = SHOWN + 4, 200  # OpenGL 3.3 promises textures of only 1,024 texels a side
_SHAPES, _FACINGS = typing.get_args(Shape), typing.get_args(Facing)


class SpriteBatch(NamedTuple):
    """Sprites of one material, farthest first."""

    frames: Frames
    rows: Floats
    macros: str
    is_lit: bool  # any of them
    is_soft: bool
    depth: float  # their mean


def batches_of(sprites: Sequence[tuple[Sprites, Floats]], view: glm.mat4) -> list[SpriteBatch]:
    """Farthest first. All that differs but the pictures goes with each sprite."""
    alike: dict[Frames, list[tuple[Sprites, Floats]]] = {}
    for look, rows in (each for each in sprites if len(each[1])):
        frames = Frames(look.texture, look.columns, look.rows, look.cells)
        alike.setdefault(frames if look.texture else Frames(""), []).append((look, rows))
    ahead = -np.array(glm.row(view, 2).to_list()[:3], np.float32)
    batches = []
    for frames, members in alike.items():
        rows = np.concatenate([_styled(look, rows, frames) for look, rows in members])
        depths = rows[:, 0] * ahead[0] + rows[:, 1] * ahead[1] + rows[:, 2] * ahead[2]
        looks = [look for look, _ in members]
        is_lit, is_soft = any(each.lit for each in looks), any(each.softness for each in looks)
        macros = {each.shape.upper() for each in looks} & {"PUFF", "FLAME"}
        macros = ({"TEXTURED"} if frames.path else macros) | ({"LIT"} if is_lit else set())
        text = "".join(f"#define {each}\n" for each in sorted(macros))
        rows = rows.take(_farthest_first(depths, rows[:, 14]), axis=0)
        batches.append(SpriteBatch(frames, rows, text, is_lit, is_soft, float(depths.mean())))
    return sorted(batches, key=lambda each: -each.depth)


def _farthest_first(depths: Floats, progress: Floats) -> Any:
    """Of two that are as far, the older comes first, so that their rows' order doesn't show."""
    bits = (depths - depths.min()).view(np.int32).astype(np.int64)
    return np.argsort(-(bits << 32 | np.abs(progress).view(np.int32)))


def _styled(look: Sprites, shown: Floats, frames: Frames) -> Floats:
    rows = np.empty((len(shown), _NUMBERS), np.float32)
    rows[:, :SHOWN] = shown
    rows[:, 8:11] *= look.stretch
    if frames.path and not look.has_frame:
        rows[:, 12] = np.minimum(shown[:, 14], 1) * (frames.length - 1)
    style = look.softness, look.additive, look.lit, _FACINGS.index(look.facing)
    rows[:, SHOWN - 1 :] = _SHAPES.index(look.shape), *style
    return rows


def draw_sprites(
    frame: Frame, target: Target, batch: SpriteBatch, shader: str, uniforms: Mapping[str, Any]
) -> None:
    """One draw, with a fragment shader that reads what corners.glsl gives."""
    device, stage, count = frame._device, frame.stage, len(batch.rows)
    if not isinstance(device, GlDevice):
        return
    # A power of two rows, so that the pool can lend the same image in the next frame.
    table = np.zeros((1 << ((count - 1) // _IN_ROW).bit_length(), _IN_ROW * _NUMBERS), np.float32)
    table.reshape(-1, _NUMBERS)[:count] = batch.rows
    axes, frames = glm.inverse(stage.view), batch.frames
    sampler = Reel(frames.path, frames[1:]).sampler
    own = {
        "ww_sprites": frame.upload(table.reshape(len(table), -1, 4), format="color32"),
        "ww_view_projection": stage.view_projection,
        "ww_right": glm.vec3(axes[0]),
        "ww_up": glm.vec3(axes[1]),
        "frames": stack_for(device, stage._folder, sampler) if frames.path else None,
        "target_size": target.size,
    }
    prelude = f"{glsl('stage')}layout(location = 0) out vec4 pixel;"
    program = device.program(frame.name, glsl("stage") + _CORNERS, prelude, shader)
    frame._bind(target)
    device.bindings.state(State("alpha", "test" if target._depth else "off", "none"))
    program.use(frame.name, {**uniforms, **own})
    device.keep(program, lambda: device.gl.vertex_array(program.gl, [])).render(vertices=6 * count)
    cost = device.ledger.current
    cost.draws, cost.triangles = cost.draws + 1, cost.triangles + 2 * count
