"""The interface's own image, of which only the part that has changed is drawn again."""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...assets.model import Floats
from ...ui.painting.shapes import Edges
from ..frame import Frame
from ..gl_device import GlDevice
from ..images import Target, Texture
from ..memory import Form
from ..state import State
from .parts import Parts
from .pictures import ATLAS, GLYPHS, AtlasTexture
from .quads import COLUMNS, IMAGE, MACROS, MANNER

SAMPLERS = 16  # that OpenGL 3.3 promises one shader
_IN_ROW = 100  # quads: it promises textures of only 1,024 texels a side
_WIPE = "void main() { pixel = vec4(0.0); }"


@functools.cache
def _glsl(name: str) -> str:
    return Path(__file__).with_name(f"{name}.glsl").read_text("utf-8")


class Layer:
    """It holds sRGB, multiplied by its alpha."""

    def __init__(self, frame: Frame) -> None:
        self._target: Target = frame.target(colors=["color8"])
        self.size, self._parts = frame.size, Parts(frame.size)
        self._glyphs, self._atlas = AtlasTexture(), AtlasTexture()
        self.is_whole = True  # or a frame failed while it was being drawn
        self._is_blank = True

    def update(self, frame: Frame) -> None:
        """Brings it up to date with the view."""
        self.is_whole = False
        if region := self._parts.update(frame, frame.stage._view.screens):
            self._draw(frame, region)
        self.is_whole = True

    def over(self, frame: Frame, color: Texture | None) -> Texture:
        """A picture with the interface on it."""
        macros = "#define SAME_SIZE\n" if color and color.size == frame.size else ""
        uniforms = {"color": color, "layer": self._target._colors[0]}
        return frame.fullscreen(macros + _glsl("srgb") + _glsl("over"), uniforms)

    def _draw(self, frame: Frame, region: Edges) -> None:
        device, parts, cost = frame._device, self._parts, frame._device.ledger.current
        assert isinstance(device, GlDevice)
        textures: dict[int, Texture | None] = {
            GLYPHS: self._glyphs.of(frame, parts.glyphs and parts.glyphs.atlas),
            ATLAS: self._atlas.of(frame, parts.pictures.atlas),
            **parts.pictures.textures,
        }
        left, top, right, bottom = map(int, region)
        frame._bind(self._target, (left, frame.size[1] - bottom, right - left, bottom - top))
        if not self._is_blank:
            device.bindings.state(State(cull="none"))
            device.fill(frame.name, _WIPE, {})
            cost.draws, cost.triangles = cost.draws + 1, cost.triangles + 1
        self._is_blank = False
        device.bindings.state(State("alpha", cull="none"))
        for rows, slots in _batches(parts.rows_in(region)):
            has_linear = bool(slots[2:])
            count = next(each for each in (2, 4, SAMPLERS - 1) if each >= len(slots))
            program = device.program(frame.name, *_shaders(count, has_linear))
            given = {f"image{n}": None for n in range(count)}
            given |= {f"image{n}": textures[slot] for n, slot in enumerate(slots)}
            table = _table(frame, rows)
            places = {"table": table, "region": region, "height": frame.size[1]}
            program.use(frame.name, given | places)
            corners = device.keep(
                program, functools.partial(device.gl.vertex_array, program.gl, [])
            )
            corners.render(vertices=6 * len(rows))
            cost.draws, cost.triangles = cost.draws + 1, cost.triangles + 2 * len(rows)


def _batches(rows: Floats) -> Iterator[tuple[Floats, list[int]]]:
    """Runs of rows that one draw's samplers can serve, with their slots. It renumbers them."""
    start, slots = 0, [GLYPHS, ATLAS]
    manner = rows[:, MANNER]
    for index in np.flatnonzero((manner[:, 0] == IMAGE) & (manner[:, 1] > ATLAS)).tolist():
        if (slot := int(manner[index, 1])) not in slots:
            if len(slots) == SAMPLERS - 1:  # the table takes one
                yield rows[start:index], slots
                start, slots = index, [GLYPHS, ATLAS]
            slots.append(slot)
        manner[index, 1] = slots.index(slot)
    if len(rows):
        yield rows[start:], slots


def _table(frame: Frame, rows: Floats) -> Texture:
    """A power of two high, so that the pool can lend the same image again."""
    height = 1 << ((len(rows) - 1) // _IN_ROW).bit_length()
    table = np.zeros((height * _IN_ROW, COLUMNS, 4), np.float32)
    table[: len(rows)] = rows
    texture = Texture(frame._lend(Form((_IN_ROW * COLUMNS, height), "color32")))
    frame._device.write_image(texture._image, [table])
    return texture


@functools.cache
def _shaders(images: int, has_linear: bool) -> tuple[str, str, str]:
    """The vertex shader, the prelude and the fragment shader."""
    macros = MACROS | {"IN_ROW": _IN_ROW} | ({"HAS_LINEAR": 1} if has_linear else {})
    defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
    names = [f"image{n}" for n in range(images)]
    cases = "".join(
        f"    if (slot == {n})\n"
        f"        return textureLod({name}, place / vec2(textureSize({name}, 0)), 0.0);\n"
        for n, name in enumerate(names)
    )
    texel = f"vec4 texel(int slot, vec2 place) {{\n{cases}    return vec4(0.0);\n}}\n"
    samplers = f"uniform sampler2D {', '.join(names)};\n"
    prelude = f"{defines}layout(location = 0) out vec4 pixel;\n{samplers}{texel}{_glsl('srgb')}"
    return defines + _glsl("corners"), prelude, _glsl("shapes")
