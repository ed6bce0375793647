"""A ring of standing stones at night, in plain moderngl. It knows nothing of Wirework."""

import itertools
import math
import random
from pathlib import Path

import moderngl
import numpy as np
from pyglm import glm

SHADERS = Path(__file__).with_name("shaders")
NIGHT = 0.004, 0.005, 0.018
LAMP_COLORS = [(9.0, 2.6, 0.5), (0.5, 4.5, 8.0), (8.0, 0.8, 3.5)] * 2
DARK = 0.0, 0.0, 0.0

Box = tuple[float, ...]  # its place, size, glow and turn


class Stones:
    """Draws linear light into `color`, and distance into `depth`."""

    def __init__(self, ctx: moderngl.Context, size: tuple[int, int]) -> None:
        self.ctx = ctx
        self.view = self.projection = glm.mat4()
        vertex, fragment = (
            (SHADERS / name).read_text("utf-8") for name in ("stones.vert", "stones.frag")
        )
        self._program = ctx.program(vertex, fragment)
        self._boxes = ctx.buffer(np.array([*lamps(0.0), *ruins()], "f4"), dynamic=True)
        self._array = ctx.vertex_array(
            self._program,
            [
                (ctx.buffer(cube()), "3f 3f", "corner", "corner_normal"),
                (self._boxes, "3f 3f 3f 1f/i", "place", "size", "instance_glow", "turn"),
            ],
        )
        self._make_target(size)

    def resize(self, size: tuple[int, int]) -> None:
        if size != self.color.size:
            old = self._target, self.color, self.depth
            self._make_target(size)  # first, since moderngl binds the old one again meanwhile
            for each in old:
                each.release()

    def draw(self, seconds: float) -> None:
        angle = 0.3 + 0.08 * seconds
        eye = glm.vec3(11.5 * math.sin(angle), 3.4, 11.5 * math.cos(angle))
        self.view = glm.lookAt(eye, glm.vec3(0, 1.3, 0), glm.vec3(0, 1, 0))
        aspect = self.color.width / self.color.height
        self.projection = glm.perspective(glm.radians(42), aspect, 0.5, 120)

        moving = np.array(lamps(seconds), "f4")
        self._boxes.write(moving)
        self._program["view_projection"] = np.ravel((self.projection * self.view).to_list())
        self._program["lamp_places"] = moving[:, :3].tolist()
        self._program["lamp_colors"] = LAMP_COLORS
        self._target.use()
        self._target.clear(*NIGHT, 1.0)
        self.ctx.enable_only(moderngl.DEPTH_TEST | moderngl.CULL_FACE)
        self._array.render(instances=self._boxes.size // moving[0].nbytes)

    def _make_target(self, size: tuple[int, int]) -> None:
        self.color, self.depth = self.ctx.texture(size, 4, dtype="f2"), self.ctx.depth_texture(size)
        self._target = self.ctx.framebuffer(self.color, self.depth)


def lamps(seconds: float) -> list[Box]:
    """They circle the middle, and bob."""
    boxes = []
    for number, color in enumerate(LAMP_COLORS):
        angle = 0.4 * seconds + math.tau * number / len(LAMP_COLORS)
        height = 1.5 + 0.6 * math.sin(seconds + 2.4 * number)
        place = 3.3 * math.sin(angle), height, 3.3 * math.cos(angle)
        boxes.append((*place, 0.26, 0.26, 0.26, *color, 3 * angle))
    return boxes


def ruins() -> list[Box]:
    """The ground, its paving, a stepped altar, the ring, and stones far off."""
    dice = random.Random(7)
    boxes: list[Box] = [(0, -0.7, 0, 200, 1, 200, *DARK, 0)]
    for x, z in itertools.product(range(-8, 9), repeat=2):
        if math.hypot(x, z) < dice.uniform(6.5, 8.5):
            boxes.append((x, dice.uniform(-0.25, -0.17), z, 0.93, 0.4, 0.93, *DARK, 0))
    for step, side in enumerate((2.6, 1.8, 1.0)):
        boxes.append((0, 0.15 + 0.3 * step, 0, side, 0.3, side, *DARK, 0.3 * step))
    boxes.append((0, 1.9, 0, 0.4, 2.0, 0.4, *DARK, 0.9))
    for number in range(10):
        angle, height = math.tau * number / 10, dice.uniform(2.8, 4.2)
        height *= 0.3 if number < 2 or number == 9 else 1  # broken, so that one can see in
        place = 5.4 * math.sin(angle), height / 2, 5.4 * math.cos(angle)
        boxes.append((*place, 1.0, height, 0.6, *DARK, angle + dice.uniform(-0.15, 0.15)))
    for _ in range(70):
        angle, far, height = dice.uniform(0, math.tau), dice.uniform(16, 55), dice.uniform(2, 9)
        place = far * math.sin(angle), height / 2 - 0.2, far * math.cos(angle)
        boxes.append((*place, 1.4, height, 1.1, *DARK, dice.uniform(0, 3)))
    return boxes


def cube() -> np.ndarray:
    """The corners and normals of twelve triangles."""
    rows = []
    for axis, sign in itertools.product(range(3), (1, -1)):
        normal, across, up = np.roll(np.eye(3), axis, axis=1) * [[sign], [sign], [1]]
        for a, b in ((-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)):
            rows.append([*(normal + a * across + b * up) / 2, *normal])
    return np.array(rows, "f4")
