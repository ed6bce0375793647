"""What a user's own pass is told of the light in the air."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from pyglm import glm

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import pose
from support.scenery import matrix
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.shadows import point_shadow, shadow_map, spot_shadow
from wirework.nodes.lighting import light_in_air, lighting
from wirework.runtime.world import Camera, Light, View

DOWN = glm.rotate(-np.pi / 2, glm.vec3(1, 0, 0))


def level(x, y, z, half=1):
    return matrix(glm.translate(glm.vec3(x, y, z)) * DOWN * glm.scale(glm.vec3(half)))


@pytest.fixture(scope="module")
def view(tmp_path_factory):
    """A roof over the left half. A red spot and a green point light are 2 m above that."""
    square = str(Gltf(doubleSided=True).save(tmp_path_factory.mktemp("air") / "square.gltf"))
    lights = [
        (Light("sun"), level(0, 0, 0)),
        (Light("spot", (1, 0, 0), 8, range=20, angle=50, inner_angle=45), level(0, 4, -5)),
        (Light("point", (0, 1, 0), 4, range=20), level(0, 4, -5)),
    ]
    models = {square: np.array([level(-3, 2, -5, 3), level(0, -5, -5, 6)])}
    return View((Camera(60, 0.1, 100), pose()), lights, models)


def maps_of(frame):
    makers = {"shadow": shadow_map, "spot_shadow": spot_shadow, "point_shadow": point_shadow}
    return {name: depth(frame, make(frame, 128)) for name, make in makers.items()}


def test_each_light_reaches_only_the_air_that_it_sees(view):
    main = """
    void main() {
        vec3 point = vec3(4.0 * uv.x - 2.0, 0.0, -5.0);
        pixel = vec4(0.0, 0.0, sun_between(point, point, 0.5), 1.0);
        for (int i = 0; i < mapped_lamp_count(); i++) pixel.rgb += lamplight_at(i, point);
    }
    """

    def make(frame):
        maps = maps_of(frame)
        shader, uniforms = light_in_air(main, **maps)
        shader, more = lighting(frame, shader, **maps)  # the two can share a shader
        return frame.fullscreen(shader, uniforms | more)

    dark, bright = drawn(make, (2, 1), view)[0, :, :3]
    assert dark == pytest.approx([0, 0, 0], abs=1e-3)
    fading = (1 - (17 / 400) ** 2) / 17
    assert bright == pytest.approx([8 * fading, 4 * fading, 1], rel=0.005)


def test_the_manuals_dust_is_darker_under_a_roof(view, write):
    manual = (Path(__file__).parents[4] / "docs/fog.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    dust = runpy.run_path(str(write("dust.py", example)))["dust"]

    def make(frame):
        target = frame.target(depth=True)
        return frame.color(dust(frame, depth(frame, target), maps_of(frame)["shadow"]))

    left, right = drawn(make, (2, 1), view)[0, :, 0]
    assert 0 < left < 0.9 * right
