"""Times a graph material beside the same shader written by hand, in a pass of its own.

Both sides are lit alike, give each object its own colour, and must draw the same pixels.
"""

import itertools
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from _measure import Scorecard, Times
from _render_cubes import save_cube
from PIL import Image

from wirework.compiler import load
from wirework.nodes.library.render.drawing import clear, draw
from wirework.nodes.lighting import lighting
from wirework.runtime.render import Frame, Renderer
from wirework.runtime.world import Camera, Light, MaterialOverride, World, view_of

SIZE = 1280, 720
GRAPH = """
kind = "material"

[inputs]
paint = { type = "color", default = [1, 1, 1] }
glow = { type = "float", default = 0.6 }
density = { type = "float", default = 3.0 }

[nodes.point]
type = "material.position"

[nodes.clock]
type = "material.time"

[nodes.place]
type = "math.expression"
expression = "vec2(p.x + p.y, p.z + p.y) * 0.25"
p = { from = "point" }

[nodes.grain]
type = "material.texture"
image = { path = "grain.png", content = "data", filter = "linear" }
uv = { from = "place" }

[nodes.stripes]
type = "math.expression"
expression = "smoothstep(-0.3, 0.3, sin((p.x + p.z) * density + 4 * g.r + t))"
p = { from = "point" }
g = { from = "grain.color" }
t = { from = "clock" }

[nodes.base]
type = "math.expression"
expression = "paint * (0.3 + 0.7 * s)"
s = { from = "stripes" }

[nodes.finish]
type = "math.expression"
expression = "0.25 + 0.5 * g.g"
g = { from = "grain.color" }

[nodes.rim]
type = "material.fresnel"
power = 3
facing = 0

[nodes.shine]
type = "math.expression"
expression = "vec3(0.2, 0.5, 1.0) * rim * glow"
rim = { from = "rim" }

[outputs]
color = { from = "base" }
metallic = { from = "stripes" }
roughness = { from = "finish" }
emissive = { from = "shine" }
"""
BY_HAND = """
uniform sampler2D grain;
uniform float glow, density, time;

void main() {
    Surface s = ww_plain_surface();  // the least that `lit` needs: it reads no material
    vec4 g = texture(grain, (s.position.xz + s.position.y) * 0.25);
    float phase = (s.position.x + s.position.z) * density + 4.0 * g.r + time;
    s.metallic = smoothstep(-0.3, 0.3, sin(phase));
    s.color = ww_vertex_color.rgb * (0.3 + 0.7 * s.metallic);
    s.roughness = 0.25 + 0.5 * g.g;
    float away = 1.0 - clamp(dot(s.normal, direction_to_eye(s.position)), 0.0, 1.0);
    s.emissive = vec3(0.2, 0.5, 1.0) * away * away * away * glow;
    pixel = vec4(lit(ww_finished(s)), 1.0);
}
"""
GRAIN = np.random.default_rng(0).integers(0, 256, (32, 32, 3), np.uint8)


def with_graph(frame: Frame) -> Any:
    """The stock pass."""
    target = draw(frame, clear(frame, samples=1))
    return SimpleNamespace(screen=frame.color(target))


def by_hand(frame: Frame) -> Any:
    """A pass that has the material written into it."""

    def upload() -> Any:
        texture = frame.upload(GRAIN, format="color8")
        texture._image.gl.repeat_x = texture._image.gl.repeat_y = True
        return texture

    target, (shader, uniforms) = clear(frame, samples=1), lighting(frame, BY_HAND)
    own = {"grain": frame.keep("grain", upload), "glow": 0.6, "density": 3.0, "time": frame.time}
    frame.draw_models(target, shader, {**uniforms, **own})
    return SimpleNamespace(screen=frame.color(target))


class Side:
    """A square of cubes that fills the picture, each of which changes colour in every frame."""

    def __init__(self, folder: Path, side: int, graph: Any) -> None:
        self.world = world = World()
        self.graph, self.frames = graph, itertools.count()
        eye = world.add("eye", camera=Camera(fov=40))
        world.set_poses([eye.index], position=(0, 13, 7.5), rotation=(-0.5, 0, 0, 0.75**0.5))
        sun = world.add("sun", light=Light("sun"))
        world.set_poses([sun.index], rotation=(-0.6, 0.2, 0, 0.6**0.5))
        world.add("sky", light=Light("ambient", intensity=0.3))
        group = world.add("cubes")
        group.materials = (MaterialOverride(graph=graph),) if graph else ()
        self.rows = np.array(
            [world.add(str(n), group, model="cube.gltf").index for n in range(side * side)]
        )
        places = np.zeros((side * side, 3))
        places[:, ::2] = (np.indices((side, side)).reshape(2, -1).T + 0.5) * 24 / side - (12, 14)
        world.set_poses(self.rows, position=places, scale=(22 / side,) * 3)
        self.colors = np.random.default_rng(1).uniform(0.2, 1, (2, side * side, 3))
        self.renderer = Renderer(with_graph if graph else by_hand, folder, SIZE)

    def frame(self) -> Any:
        """Draws the next, and reads it back."""
        number, world = next(self.frames), self.world
        colors = self.colors[number % 2]
        if self.graph:
            world.set_material_inputs(self.rows, "paint", colors)
        view = view_of(world, number / 10)
        if not self.graph:  # the cheapest way to a colour for each, which goes round the world
            view.tints["cube.gltf"] = np.c_[colors, np.ones(len(colors))].astype(np.float32)
        self.renderer.draw(view)
        return self.renderer.read()


def graphs(card: Scorecard, folder: Path) -> None:
    """Adds the goal, with pixels as most of the work and then with objects."""
    save_cube(folder / "cube.gltf")
    Image.fromarray(GRAIN).save(folder / "grain.png")
    (folder / "stripes.graph.toml").write_text(GRAPH, "utf-8")
    graph = load(folder / "stripes.graph.toml")
    for side in 10, 100:
        ours, theirs = Side(folder, side, graph), Side(folder, side, None)
        with ours.renderer, theirs.renderer:
            first, second = (
                [each.frame().astype(int) for each in (ours, theirs)] for _ in range(2)
            )
            assert np.mean(np.abs(first[0] - second[0]).max(axis=2) > 2) > 0.5
            assert all(np.abs(a - b).max() <= 1 for a, b in (first, second))
            times = Times({"graph": (ours.frame, 2), "by hand": (theirs.frame, 2)}, rounds=21)
        detail = f"{1e3 * times.of('graph'):.1f} ms against {1e3 * times.of('by hand'):.1f}"
        what = f"a graph / by hand, on {side * side:,} objects"
        card.add(what, times.ratio("graph", "by hand"), "<=", 1.1, detail)
