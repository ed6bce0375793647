"""Many lamps, against the plain formula summed over all of them."""

import math

import numpy as np
import pytest
from pyglm import glm

from support.model_files import Gltf
from support.passes import drawn
from support.pictures import pose
from support.scenery import aimed
from wirework.nodes import Color
from wirework.nodes.library.render.deferred import deferred, gbuffer
from wirework.nodes.library.render.depth import depth
from wirework.nodes.library.render.drawing import clear, draw, transparent
from wirework.nodes.library.render.shadows import point_shadow
from wirework.runtime.render import Viewport
from wirework.runtime.world import Camera, Light, View

SIZE = 24, 16
WALL = pose(scale=(40, 40, 40))[None]  # at z = 0
ABOVE = Camera(50, 1, 50), aimed((0, -6, 12), (0, 0, 0))
AMONG = Camera(80, 0.05, 100), aimed((0.3, -5, 0.5), (0.2, -4, 0))
FLAT = Camera(projection="orthographic", height=12, near=1, far=50), ABOVE[1]
PLACES = "void main() { pixel = vec4(surface().position, 1.0); }"


@pytest.fixture(scope="module")
def walls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walls")
    modes = "OPAQUE", "BLEND"
    return {mode: str(Gltf(alphaMode=mode).save(folder / f"{mode}.gltf")) for mode in modes}


def scattered(count):
    """Points and spots of every width, and one that reaches everything."""
    random, lamps = np.random.default_rng(count), []
    for number in range(count - 1):
        position = random.uniform((-12, -8, 0.2), (12, 8, 1))
        kind = "spot" if number % 3 == 0 else "point"
        reach, angle = random.uniform((0.8, 10), (2.5, 90)).tolist()
        light = Light(kind, tuple(random.random(3).tolist()), 0.2, reach, angle)
        lamps.append((light, aimed(position, position + random.normal((0, 0, -1), 0.5))))
    return [*lamps, (Light("point", intensity=20, range=math.inf), pose((0, -30, 20)))]


def summed(lamps, points, to_eye):
    """KHR_lights_punctual on glTF's white, wholly rough dielectric, which faces +Z."""
    lights, poses = [light for light, _ in lamps], np.array([matrix for _, matrix in lamps], float)
    reach, angle = np.array([(each.range, math.radians(each.angle)) for each in lights]).T
    offsets = poses[:, :3, 3] - points[:, None]
    distances = np.linalg.norm(offsets, axis=2)
    to_light = offsets / distances[..., None]
    edge, core = np.cos(angle), np.cos(0.8 * angle)
    cone = np.clip(((to_light * poses[:, :3, 2]).sum(axis=2) - edge) / (core - edge), 0, 1) ** 2
    cone[:, [each.kind == "point" for each in lights]] = 1
    arriving = np.maximum(1 - (distances / reach) ** 4, 0) / distances**2 * cone
    halfway = to_light + to_eye[:, None]
    fresnel = 0.04 + 0.96 * (1 - np.linalg.norm(halfway, axis=2) / 2) ** 5
    nl, nv = to_light[..., 2], to_eye[:, 2:]
    response = (1 - fresnel + fresnel / ((nl + 1) * (nv + 1))) * nl
    return (arriving * response) @ [np.multiply(each.color, each.intensity) for each in lights]


def check(view, light, viewports=None):
    def places(frame):
        target = frame.target(colors=["color32"], depth=True, viewports=viewports)
        frame.draw_models(target, PLACES, parts="all")
        return frame.color(target)

    def lit(frame):
        return frame.color(light(frame, frame.target(depth=True, viewports=viewports)))

    found, (lens, camera) = drawn(places, SIZE, view), view.camera
    is_wall = found[..., 3] == 1
    points = found[is_wall][:, :3]
    to_eye = camera[:3, 3] - points if lens.projection == "perspective" else camera[None, :3, 2]
    to_eye = to_eye / np.linalg.norm(to_eye, axis=1, keepdims=True)
    assert len(points) > 200
    expected = summed(view.lights, points, to_eye)
    np.testing.assert_allclose(drawn(lit, SIZE, view)[is_wall][:, :3], expected, 0.01, 0.002)


def by_gbuffer(frame, target, **shadows):
    return deferred(frame, target, gbuffer(frame), **shadows)


@pytest.mark.parametrize("camera", [ABOVE, AMONG, FLAT], ids=["above", "among", "orthographic"])
def test_a_thousand_lamps_add_up_wherever_the_camera_is(walls, camera):
    lamps = [*scattered(999), (Light("point", range=3), pose((0.3, -5.5, 0.6)))]  # round AMONG
    check(View(camera, lamps, {walls["OPAQUE"]: WALL}), by_gbuffer)


@pytest.mark.parametrize(("mode", "light"), [("OPAQUE", draw), ("BLEND", transparent)])
def test_forward_and_blended_parts_have_them_all_too(walls, mode, light):
    check(View(ABOVE, scattered(300), {walls[mode]: WALL}), light)


def test_lamps_that_cast_shadows_count_once(walls):
    def light(frame, target):
        shadow = depth(frame, point_shadow(frame, 64))
        assert len(shadow.viewports) == 4 * 6
        return by_gbuffer(frame, target, point_shadow=shadow)

    check(View(ABOVE, scattered(300), {walls["OPAQUE"]: WALL}), light)


def test_a_viewport_of_a_passs_own_is_lit_where_the_camera_cannot_see(walls):
    narrow = Camera(5, 1, 50), ABOVE[1]
    wide = [Viewport(glm.ortho(-12, 12, -8, 8, -1, 1), (0, 0, *SIZE))]
    check(View(narrow, scattered(300), {walls["OPAQUE"]: WALL}), draw, wide)


def test_lamps_that_are_all_out_of_sight_leave_it_dark(walls):
    behind = [(Light("spot", range=1), pose((0, -12, 24)))] * 20
    view = View(ABOVE, behind, {walls["OPAQUE"]: WALL})
    target = lambda frame: by_gbuffer(frame, clear(frame, Color(1, 0, 1, 1), 1))  # noqa: E731
    assert drawn(lambda frame: frame.color(target(frame)), (1, 1), view).tolist() == [
        [[0, 0, 0, 1]]
    ]


def test_past_the_limit_suns_and_lamps_in_sight_are_kept(monkeypatch):
    monkeypatch.setattr("wirework.runtime.render.lights.MAX_ALL_LIGHTS", 150)
    behind = [(Light("point", range=1), pose((0, -7, 14)))] * 200
    view = View(ABOVE, [*behind, (Light("spot"), pose()), (Light("sun"), pose())], {})
    kinds = []
    drawn(lambda frame: kinds.extend(frame.stage.all_lights["kind"]) or frame.blank(), view=view)
    assert kinds == [0, 2] + [1] * 148
