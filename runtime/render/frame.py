"""What a render pass draws with."""

from collections import Counter
from typing import Any, Literal

from pyglm import glm

from .device import Device, Size
from .shaders import fill, glsl, program_of
from .stage import Stage
from .targets import Target, Texture

_BLEND, _DEPTH_TEST, _CULL_FACE = 1, 2, 4  # moderngl's flags
_PREMULTIPLIED = 0x0001, 0x0303  # ONE, ONE_MINUS_SRC_ALPHA


class Frame:
    """One picture in the making, as one node sees it.

    Attributes:
        name: The node's path in the graph, such as `bloom/blur`.
        size: The picture's width and height.
        time: The game's time, in seconds.
        stage: The camera, the sun and the bounds of what there is to draw.
    """

    def __init__(self, device: Device, stage: Stage, size: Size, time: float) -> None:
        self.name = ""
        self.size = size
        self.time = time
        self.stage = stage
        self._device = device
        self._made: Counter[str] = Counter()  # each node's targets so far

    def at(self, name: str) -> "Frame":
        """The frame for a node, or for a node of this subgraph."""
        inner = Frame(self._device, self.stage, self.size, self.time)
        inner.name, inner._made = f"{self.name}/{name}" if self.name else name, self._made
        return inner

    def target(
        self, size: Size | None = None, *, color: bool = True, depth: bool = False, samples: int = 1
    ) -> Target:
        """A target of the node's own, kept for as long as each frame asks for it. Clear it first.

        Colour is 16-bit floating point. The size is the picture's unless one is given, and the
        device may allow fewer samples.
        """
        size = size or self.size
        self._device.check_size(size, f"node {self.name!r}: its target")
        samples = max(1, min(samples, self._device.max_samples))
        form = size, "f2" if color else None, depth, 1 << samples.bit_length() - 1
        self._made[self.name] += 1
        key = self.name, self._made[self.name], form
        return self._device.keep(key, lambda: Target(self._device, *form))

    def fullscreen(self, shader: str, size: Size | None = None, /, **uniforms: Any) -> Texture:
        """Runs a fragment shader, which reads `uv` and sets `pixel`, over a new image."""
        target = self.target(size)
        target._framebuffer.use()
        fill(self._device, self.name, shader, uniforms)
        assert target._color
        return Texture(target._color)

    def resolve(self, target: Target) -> Texture:
        """A target's colour as it is now, with its samples merged. Later drawing spares it."""
        if target._color is None:
            raise ValueError("a target with no colour can't be resolved")
        shader = f"#define SAMPLES {target.samples}\n{glsl('resolve')}"
        return self.fullscreen(shader, target.size, source=Texture(target._color))

    def draw_models(
        self,
        target: Target,
        shader: str,
        parts: Literal["opaque", "blended"] = "opaque",
        /,
        *,
        view_projection: glm.mat4 | None = None,
        **uniforms: Any,
    ) -> None:
        """Draws every instance of the stage's models with a fragment shader.

        The shader can call `surface()` and read the lights, and sets `pixel`, with its colour
        multiplied by its alpha. Blended parts are drawn farthest first, and write no depth.
        """
        gl, blended = self._device.gl, parts == "blended"
        chosen = [part for part in self.stage._parts if part.blended == blended]
        chosen.sort(key=lambda part: (-part.distance, part.macros))
        if view_projection is None:
            view_projection = self.stage.view_projection
        uniforms["view_projection"] = view_projection
        target._framebuffer.depth_mask = not blended
        target._framebuffer.use()
        gl.blend_func = _PREMULTIPLIED
        for part in chosen:
            culled = not part.source.material.double_sided
            gl.enable_only(_DEPTH_TEST | _BLEND * blended | _CULL_FACE * culled)
            prelude = part.macros + glsl("stage") + glsl("surface")
            program = program_of(
                self._device, self.name, part.macros + glsl("mesh"), prelude, shader
            )
            program.set(self.name, uniforms | part.uniforms)
            part.draw(program)
