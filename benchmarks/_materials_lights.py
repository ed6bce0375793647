"""Times whole frames of the stock deferred pipeline, with 100 and with 1,000 moving lamps.

The lamps have the same size and the same ground to spread over, however many there are. All of
that ground is in sight, and it fills the picture. With 1,000, about four reach each pixel.
Much of a frame is the same for any count, so a frame with one lamp shows what the lamps alone take.
"""

import colorsys
import dataclasses
import math
from pathlib import Path
from typing import Any

import numpy as np
from _measure import Scorecard, Times
from _render_cubes import save_cube
from pyglm import glm

from wirework.compiler import load_game
from wirework.runtime.render import Renderer
from wirework.runtime.world import View

SIZE = 640, 360
COUNTS = {"one": 1, "few": 100, "many": 1000}
RANGE, HEIGHT, SWING = 1.5, 0.6, 0.4  # of each lamp, in metres
EYE, FOV = glm.vec3(0, 24, 16), 45

PROJECT = """
name = "{name}"
scene = "scenes/hall.scene.toml"
pipeline = "wirework:deferred.graph.toml"
"""
HALL = f"""
kind = "scene"

[nodes.camera]
type = "scene.camera"
position = {list(EYE)}
look_at = [0, 0, 0]
fov = {FOV}

[nodes.floor]
type = "scene.object"
model = "cube.gltf"
position = [0, -0.5, 0]
scale = [100, 1, 100]
"""
BLOCK = """
[nodes.block{number}]
type = "scene.object"
model = "cube.gltf"
position = [{x}, 0.2, {z}]
scale = [0.5, 0.4, 0.5]
"""
POINT, SPOT = 'type = "scene.point_light"', 'type = "scene.spot_light"\nangle = 55'
LAMP = """
[nodes.lamp{number}]
{kind}
color = {color}
intensity = 0.15
range = {range}
position = [{x}, {y}, {z}]
"""


def camera_matrix() -> Any:
    """From the world to clip space, for column vectors."""
    lens = glm.perspective(math.radians(FOV), SIZE[0] / SIZE[1], 1, 100)
    return np.array((lens * glm.lookAt(EYE, glm.vec3(), glm.vec3(0, 1, 0))).to_list()).T


def pixels_of(points: Any) -> Any:
    """The column and the row, from the top, in which each point shows."""
    clip = np.c_[points, np.ones(len(points))] @ camera_matrix().T
    return ((0.5 + (0.5, -0.5) * clip[:, :2] / clip[:, 3:]) * SIZE).astype(int)


def homes(count: int) -> Any:
    """Points spread evenly over the ground that is in sight. Fewer are the first of more."""
    points = np.random.default_rng(0).uniform((-40, HEIGHT, -40), (40, HEIGHT, 40), (20_000, 3))
    pixels = pixels_of(points)
    return points[((pixels > 20) & (pixels < np.subtract(SIZE, 20))).all(axis=1)][:count]


class Hall:
    """A game with some lamps, of which every fourth is a spot, and its renderer."""

    def __init__(self, folder: Path, count: int) -> None:
        self.homes, self.phases = homes(count), np.arange(count)
        (folder / "scenes").mkdir(parents=True)
        save_cube(folder / "cube.gltf")
        (folder / "wirework.toml").write_text(PROJECT.format(name=folder.name), "utf-8")
        (folder / "scenes" / "hall.scene.toml").write_text(self._scene(), "utf-8")
        self.game = game = load_game(folder)
        self.rows = np.fromiter(game.world.lights, int)
        self.renderer = Renderer(game.settings.pipeline(), game.folder, SIZE)
        self.renderer.skips_unchanged = False

    def _scene(self) -> str:
        grid = [(3 * x, 3 * z) for x in range(-10, 11) for z in range(-8, 5)]
        blocks = [BLOCK.format(number=n, x=x, z=z) for n, (x, z) in enumerate(grid)]
        lamps = [
            LAMP.format(
                number=number,
                kind=POINT if number % 4 else SPOT,
                color=list(colorsys.hsv_to_rgb(number * 0.618 % 1, 0.8, 1)),
                range=RANGE,
                **dict(zip("xyz", home, strict=True)),
            )
            for number, home in enumerate(self.homes.tolist())
        ]
        return "".join([HALL, *blocks, *lamps])

    def frame(self) -> Any:
        """Moves every lamp, runs a tick, draws it and reads it back."""
        self.phases = self.phases + 0.05
        swing = np.c_[np.cos(self.phases), 0 * self.phases, np.sin(self.phases)]
        self.game.world.set_poses(self.rows, position=self.homes + SWING * swing)
        self.game.step()
        return self._picture(self.game.view())

    def _picture(self, view: View) -> Any:
        self.renderer.draw(view)
        assert not self.renderer.fault
        return self.renderer.read()

    def shining(self) -> int:
        """How many lamps brighten the ground beneath them, each against a picture without it."""
        view, count = self.game.view(), 0
        whole = self._picture(view).sum(axis=2, dtype=int)
        feet = np.array([matrix[:3, 3] for _, matrix in view.lights]) * (1, 0, 1)
        left = set(range(len(feet)))
        while left:  # lamps that are well apart are put out together
            out: list[int] = []
            for each in sorted(left):
                if (np.linalg.norm(feet[out] - feet[each], axis=1) > 2 * RANGE).all():
                    out.append(each)
            left -= set(out)
            kept = [light for number, light in enumerate(view.lights) if number not in out]
            lost = whole - self._picture(dataclasses.replace(view, lights=kept)).sum(
                axis=2, dtype=int
            )
            count += sum(
                lost[y - 3 : y + 4, x - 3 : x + 4].max() > 12 for x, y in pixels_of(feet[out])
            )
        return int(count)


def many_lights(card: Scorecard, folder: Path) -> None:
    """Adds the goal."""
    halls = {name: Hall(folder / name, count) for name, count in COUNTS.items()}
    with halls["one"].renderer, halls["few"].renderer, halls["many"].renderer:
        # The low tier is the harder test: it has no shadows or bloom, which cost the same in both.
        for quality in "high", "low":
            for hall in halls.values():
                hall.renderer.quality = quality
                hall.frame()
            times = Times({name: (hall.frame, 2) for name, hall in halls.items()}, rounds=9)
            one, few, many = (1e3 * times.of(name) for name in COUNTS)
            detail = f"{many:.1f} ms against {few:.1f} ms, and {one:.1f} ms with one lamp"
            what = f"a frame with 1,000 lamps / with 100, {quality} tier"
            card.add(what, times.ratio("many", "few"), "<=", 5, detail)
        card.add("of the 1,000, those seen to shine", halls["many"].shining(), ">=", 1000, "")
