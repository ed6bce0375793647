"""What is traced on arrays, against what the renderer's shaders draw."""

import typing

import numpy as np
import pytest

from support.passes import drawn, through
from support.pictures import HERE, facing_view, pose
from wirework.nodes import Color
from wirework.nodes.baking import Image
from wirework.nodes.baking.photons.scattering import Optics, lamp_response
from wirework.nodes.baking.tracing import Tracer, unit
from wirework.nodes.baking.tracing.lamps import Lamp
from wirework.nodes.library.bake import picture
from wirework.nodes.library.render import tone
from wirework.nodes.library.render.drawing import clear, draw
from wirework.runtime.assets import load_model
from wirework.runtime.world import Light


@pytest.mark.parametrize("curve", typing.get_args(tone.Curve))
def test_tone_curves(curve):
    light = np.exp(np.random.default_rng(0).uniform(-6, 4, (8, 8, 4))).astype("f4")
    live = through(tone.tone_map, light, exposure=1.5, curve=curve)
    baked = picture.tone_map(Image(light[..., :3]), 1.5, curve)
    assert abs(baked.pixels - live[..., :3]).max() < 0.002


@pytest.mark.parametrize(
    ("light", "metallic", "roughness"),
    [
        (Light("sun", color=(1, 0.5, 0.2)), 1, 0.6),
        (Light("point", intensity=2, range=2.5), 0, 0.3),
        (Light("spot", intensity=2, angle=45, inner_angle=10), 0.5, 0.5),
    ],
)
def test_lamps_and_highlights(write, light, metallic, roughness):
    write("a.mtl", f"newmtl a\nKd 0.8 0.5 0.2\nPm {metallic}\nPr {roughness}\n")
    file = write("a.obj", "mtllib a.mtl\nusemtl a\nv -9 -3 0\nv 9 -3 0\nv 0 9 0\nf 1 2 3\n")
    matrix = pose((0.5, 0.2, 1), yaw=30)

    def make(frame):
        draw(frame, target := clear(frame, Color(0, 0, 0, 1), 1))
        return frame.color(target)

    lights = [(light, matrix), (Light("ambient", intensity=0), HERE)]
    live = drawn(make, (8, 8), facing_view({file: [HERE]}, lights))[..., :3].reshape(-1, 3)
    x, y = np.meshgrid(*[np.linspace(-7 / 8, 7 / 8, 8)] * 2)
    points = np.stack([x, y, 0 * x], axis=-1).reshape(-1, 3).astype("f4")
    rays = unit(points - np.array([0, 0, 100], "f4"))
    tracer, lamp = Tracer(load_model(file)), Lamp(light, matrix)
    ways, _, shares = lamp.seen_from(points)
    met = Optics(tracer).meet(tracer.hits(points - rays, rays), rays)
    traced = lamp_response(met, ways) * shares[:, None] * lamp.color
    assert live.max() > 0.3
    np.testing.assert_allclose(traced, live, rtol=0.01, atol=0.002)
