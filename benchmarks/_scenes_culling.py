"""Frustum culling in a small field and a large one, and occlusion queries in a town."""

from pathlib import Path
from typing import Any

import _render_cubes as cubes
import numpy as np
from _measure import Scorecard, Times
from pyglm import glm

from wirework.compiler import load, load_game
from wirework.runtime.render import Renderer
from wirework.runtime.render.meter import measure
from wirework.runtime.world import Camera, Light, View, World, view_of

FEW, MANY, MOVING, MODELS = 10_000, 100_000, 100, 4
SPACING = 3.0
FRAMES = 8  # of a path for the meter
UP = glm.vec3(0, 1, 0)

# The picture, the shadow map and the models are tiny, so that the device's share hides nothing.
PIPELINE = """kind = "render"
[nodes.cull]
type = "visible.frustum"
index = "INDEX"
[nodes.canvas]
type = "render.clear"
samples = 1
[nodes.sun]
type = "render.shadow_map"
size = 64
[nodes.casters]
type = "render.depth"
target = { from = "sun" }
[nodes.lit]
type = "render.draw"
target = { from = "canvas" }
shadow = { from = "casters.target" }
[outputs]
objects = { from = "cull" }
screen = { from = "lit.color" }
"""
HIDDEN = """kind = "render"
[nodes.cull]
type = "visible.frustum"
[nodes.hide]
type = "visible.occlusion"
objects = { from = "cull" }
[nodes.canvas]
type = "render.clear"
samples = 4
[nodes.lit]
type = "render.draw"
target = { from = "canvas" }
[outputs]
objects = { from = "hide" }
screen = { from = "lit.color" }
"""


class Field:
    """A game of rocks at one density, in no order. The middle of a large one is a small one."""

    def __init__(self, folder: Path, count: int) -> None:
        folder.mkdir()
        random = np.random.default_rng(0)
        radii = SPACING * np.sqrt(np.arange(MANY) / np.pi)[:count]
        angles = random.uniform(0, 2 * np.pi, MANY)[:count]
        homes = np.array([radii * np.cos(angles), 0 * radii, radii * np.sin(angles)]).T
        order, scene = random.permutation(count), 'kind = "scene"\n'
        for model in range(MODELS):
            places = homes[order[order % MODELS == model]].tolist()
            files = {
                f"rocks{model}.csv": "position.x,position.z\n"
                + "".join(f"{x:.3f},{z:.3f}\n" for x, _, z in places),
                f"rock{model}.obj": "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\nf 1 3 2\n",
                f"rock{model}.scene.toml": 'kind = "scene"\n[nodes.rock]\ntype = "scene.object"\n'
                f'model = "rock{model}.obj"\n',
            }
            for name, text in files.items():
                (folder / name).write_text(text, "utf-8")
            scene += f'[nodes.rocks{model}]\ntype = "rock{model}.scene.toml"\n'
            scene += f'table = "rocks{model}.csv"\n'
        (folder / "field.scene.toml").write_text(scene, "utf-8")
        (folder / "wirework.toml").write_text('scene = "field.scene.toml"', "utf-8")
        cubes.save_cube(folder / "spark.gltf")
        self.folder, self.game = folder, load_game(folder)
        world = self.world = self.game.world
        self.camera = world.add("camera", camera=Camera(fov=60, near=0.5, far=60))
        self.camera.position = glm.vec3(0, 4, 0)
        world.add("sun", light=Light("sun")).rotation = glm.quatLookAt(-cubes.TO_SUN, UP)
        self.spark = world.add("spark", model="spark.gltf")
        rocks = np.flatnonzero(world.models[: len(world.objects)] >= 0)[:-1]
        self.rocks = rocks[np.linalg.norm(world.poses[rocks, :3], axis=1).argsort(kind="stable")]
        self.homes = world.poses[self.rocks, :3].copy()

    def start(self, index: str, moving: Any, *, culls: bool = True, blinks: str = "") -> None:
        """`moving` picks rocks, of which the nearest come first."""
        (graph := self.folder / f"{index}.graph.toml").write_text(
            PIPELINE.replace("INDEX", index), "utf-8"
        )
        self.renderer = Renderer(load(graph)(), self.folder, (64, 36))
        self.renderer.skipped = () if culls else ["cull"]
        self.world.set_poses(self.rocks, position=self.homes)
        rock = self.world.objects[self.rocks[FEW - 1]]
        self.spark.visible = rock.visible = True
        self._blinking = {"spark": self.spark, "rock": rock}.get(blinks)
        self._moving, self._frames = moving, 0
        self.culling = list[float]()
        for _ in range(10):
            self.frame()

    def frame(self) -> None:
        """A tick, a view half way through it, and the draws. The camera turns."""
        self._frames += 1
        self.game.step()
        lift = np.array([0, 1 + np.sin(self._frames), 0])
        self.world.set_poses(self.rocks[self._moving], position=self.homes[self._moving] + lift)
        self.camera.rotation = glm.angleAxis(self._frames / 10, UP)
        if self._blinking:
            self._blinking.visible = self._frames % 2 == 0
        self.renderer.draw(self.game.view(0.5))
        self.culling.append(self.renderer.costs["cull"].seconds)


def fields(card: Scorecard, folder: Path) -> None:
    """The same things are in view, and the same hundred move, unless a line says otherwise."""
    few, many = both = Field(folder / "few", FEW), Field(folder / "many", MANY)

    def race(moving: Any, index: str = "octree", **options: Any) -> tuple[Any, Any]:
        for each in both:
            each.start(index, moving, **options)
        calls = 10 if options.get("culls", True) else 1
        times = Times({"few": (few.frame, calls), "many": (many.frame, calls)}, rounds=15)
        if options.get("culls", True):
            drawn = [each.renderer.costs["lit"].triangles for each in both]
            assert drawn[0] == drawn[1] > 500, drawn
        for each in both:
            each.renderer.close()
        steps = [np.array(each.culling[10:]) for each in (many, few)]
        whole = times.ratio("many", "few"), _against(times.of("many"), times.of("few"))
        return whole, (np.median(steps[0] / steps[1]), _against(*map(np.median, steps)))

    same = slice(0, FEW, FEW // MOVING)
    whole, step = race(same)
    card.add(f"culling {MANY:,} over {FEW:,}: the step", step[0], "<=", 3, step[1])
    card.add("the same: a tick, a view and the draws", whole[0], "<=", 3, whole[1])
    whole, step = race(slice(0, None, 100))
    card.note("with 1% of each field moving: the step", *step)
    card.note("the same: the whole", *whole)
    for blinks in "spark", "rock":  # a rock has its whole model listed and boxed again
        card.note(
            f"with a {blinks} shown or hidden each frame: the whole", *race(same, blinks=blinks)[0]
        )
    card.note("with a list for an octree: the step", *race(same, "list")[1])
    card.note("a control, with no culling: the whole", *race(same, culls=False)[0])


def _against(ours: float, other: float) -> str:
    return f"{ours * 1e3:.2f} ms against {other * 1e3:.2f} ms"


def _gain(renderer: Renderer, node: str, views: list[View]) -> tuple[float, str]:
    """The meter's efficiency over some frames in a row, of a node that must change no pixel."""
    (reading,) = measure(renderer, views, node, moving=True, seconds=10)
    assert reading.worst_loss == reading.unsteady == 0, reading
    ours = reading.own_seconds + reading.simplified_seconds
    return reading.efficiency, _against(ours, reading.plain_seconds)


def all_in_view(card: Scorecard, folder: Path) -> None:
    """The `render` benchmark's cubes all move and nearly all show, so the node can only cost."""
    scene = cubes.Wirework(folder)
    with scene.renderer as renderer:
        renderer.pipeline = load("wirework:forward.graph.toml")()
        views = []
        for frame in range(FRAMES):
            scene.world.begin_tick()
            scene.world.set_poses(scene.rows, position=cubes.positions(frame))
            views.append(view_of(scene.world))
        what = f"{cubes.COUNT:,} moving cubes, stock pipeline: efficiency"
        card.note(what, *_gain(renderer, "visibility", views))


def town(card: Scorecard, folder: Path) -> None:
    """Houses, and 600 balls of 2,048 triangles between them, seen from a street and from above."""
    cubes.save_cube(folder / "house.gltf")
    _save_ball(folder / "ball.obj")
    (graph := folder / "hidden.graph.toml").write_text(HIDDEN, "utf-8")
    world, random = World(), np.random.default_rng(0)
    for x, z in 12 * (np.indices((10, 10)).reshape(2, -1).T - 4.5):
        house = world.add(f"house {x} {z}", model="house.gltf")
        house.position = glm.vec3(x + random.uniform(-2, 2), 3, z + random.uniform(-2, 2))
        house.scale = glm.vec3(7, 6, 7)
    for number, (x, z) in enumerate(random.uniform(-60, 60, (600, 2))):
        world.add(f"ball{number}", model="ball.obj").position = glm.vec3(x, 1, z)
    camera = world.add("camera", camera=Camera(fov=60, near=0.2, far=300))

    def view(height: float, frame: int) -> View:
        camera.position = glm.vec3(0, height, 0)
        down = glm.angleAxis(-np.arctan(height / 60), glm.vec3(1, 0, 0))
        camera.rotation = glm.angleAxis(frame * 0.77, UP) * down
        return view_of(world)

    with Renderer(load(graph)(), folder, (640, 360)) as renderer:
        for what, height in ("in a street", 1.7), ("from above, where little hides", 60):
            views = [view(height, frame) for frame in range(FRAMES)]
            card.note(f"occlusion's efficiency {what}", *_gain(renderer, "hide", views))


def _save_ball(path: Path, side: int = 32) -> None:
    down, around = np.indices((side + 1, side + 1)).reshape(2, -1) * [[np.pi], [2 * np.pi]] / side
    points = np.array([np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)])
    firsts = [row * (side + 1) + column + 1 for row in range(side) for column in range(side)]
    lines = [f"v {x} {y} {z}" for x, y, z in points.T.tolist()]
    lines += [f"f {n} {n + 1} {n + side + 2} {n + side + 1}" for n in firsts]
    path.write_text("\n".join(lines), "utf-8")


PARTS = (fields, all_in_view, town)
