import dataclasses

import numpy as np
import pytest
from PIL import Image

from support.games import game_of
from support.passes import drawn, renderer
from support.rigs import Figure
from support.scenery import aimed, sphere
from support.solids import placing, playing
from wirework.nodes import Color
from wirework.nodes.library.fur import shells
from wirework.nodes.library.render.drawing import clear
from wirework.nodes.library.scene import place_object
from wirework.nodes.library.scene_fur import place_fur
from wirework.runtime.assets import load_model
from wirework.runtime.errors import WireworkError
from wirework.runtime.render import EVERYTHING
from wirework.runtime.world import Camera
from wirework.runtime.world.view import Posed

# One shader shows all, since each takes a while to compile.
SHOW = """
uniform bool places;
void main() { Surface s = surface(); pixel = vec4(places ? s.position : s.color, 1.0); }
"""
SQUARE, QUAD = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [0, 1, 2, 0, 2, 3]


def seen(view, eye, target, *, places=False, fov=50, time=0.0, plain=False, **ports):
    def make(frame):
        if not plain:
            frame.narrow(shells(frame.at("fur"), EVERYTHING, tiers=False, **ports))
        canvas = clear(frame, Color(0, 0, 0, 0), 1)
        frame.draw_models(canvas, SHOW, {"places": places})
        return frame.color(canvas)

    camera = Camera(fov, 0.05, 500), aimed(eye, target)
    return drawn(make, (96, 96), dataclasses.replace(view, camera=camera), time)


def triangles():
    return sum(each.triangles for each in renderer().costs.values())


def meadow(write, **ports):
    land = {"type": "scene.terrain", "heights": {"from": "flat"}, "width": 64, "resolution": 65}
    nodes = {
        "flat": {"type": "heights.level"},
        "land": land | {"position": [0, 1, 0], "children": ["turf", "grass"]},
        "turf": {"type": "scene.terrain_layer", "color": "#708040", "variation": 0},
        "grass": {"type": "scene.grass", "patchiness": 0, "thickness": 0.04, "density": 150},
        "wind": {"type": "scene.wind", "speed": 1},
    }
    nodes["grass"] |= {"reach": 12, "height": 0.4} | ports
    return game_of(write, nodes).view()


def furry(model, **ports):
    fur = placing(place_fur)(length=0.2, density=2000, droop=0, **ports)
    return playing(it=placing(place_object)(model=str(model), fur=fur)).view()


@pytest.fixture(scope="module")
def ball(tmp_path_factory):
    return sphere().save(tmp_path_factory.mktemp("fur") / "ball.gltf")


def test_grass_stands_on_its_ground_but_not_in_a_clearing(write):
    view = meadow(write, clearings=[{"at": [-20, 0], "radius": 20}])
    x, y, _, _ = seen(view, (0, 4, 3), (0, 1, 0), places=True).reshape(-1, 4).T
    assert (y[x > 1.2] > 1.05).mean() > 0.3
    assert y.max() < 1 + 0.4 * 1.5
    assert y[x < -1.5] == pytest.approx(1, abs=0.01)


def test_blades_have_the_mean_colour_of_the_texture_that_they_fade_to(write):
    view = meadow(write)
    far = seen(view, (0, 60, 1), (0, 1, 0))[..., :3].mean(axis=(0, 1))
    assert triangles() < 10_000  # the terrain's
    for eye in (0, 2.7, 0.5), (0, 2.7, 3), (0, 5, 4), (0, 9, 4):
        near = seen(view, eye, (0, 1, 0), fov=40)[..., :3]
        assert near.mean(axis=(0, 1)) == pytest.approx(far, rel=0.12)
        assert eye[1] > 3 or near[..., 1].std() > 0.15 * far[1]


def test_fins_hold_grass_up_at_a_grazing_angle_and_the_node_draws_far_fewer(write):
    view, look = meadow(write), ((0, 1.7, 5), (0, 1, 0))
    covered, drawn_ = {}, {}
    for name, ports in {"plain": {"plain": True}, "faded": {}, "finless": {"fins": 0}}.items():
        covered[name] = (seen(view, *look, places=True, **ports)[46:56, :, 1] > 1.02).mean()
        drawn_[name] = triangles()
    assert covered["plain"] >= covered["faded"] > 0.7
    assert covered["finless"] < 0.1
    assert drawn_["faded"] < drawn_["plain"] / 5


def test_wind_moves_grass_and_a_small_step_of_the_eye_across_a_tile_does_not(write):
    view = meadow(write)

    def heights(x, time=0.0):
        return seen(view, (x, 2.5, 2), (x, 1, 0), places=True, time=time)[..., 1]

    before = heights(-1e-4)
    assert (abs(heights(1e-4) - before) > 0.02).mean() < 0.02
    assert (abs(heights(-1e-4, 1.0) - before) > 0.02).mean() > 0.1


def test_fur_stands_out_by_its_length_and_fades_to_a_texture_of_the_same_colour(ball):
    view = furry(ball, color=Color(0.5, 0.205, 0.05, 1))
    points = seen(view, (0, 0, 3.5), (0, 0, 0), places=True)
    radii = np.linalg.norm(points[points[..., 3] > 0, :3], axis=1)
    assert 1.15 < radii.max() < 1.21
    assert radii.min() > 0.95

    means, counts = [], []
    for far in 3.5, 10, 40:
        picture = seen(view, (0, 0, far), (0, 0, 0))
        means.append(picture[picture[..., 3] > 0, :3].mean(axis=0))
        counts.append(triangles())
    assert means[0] == pytest.approx(means[2], rel=0.15)
    assert means[1] == pytest.approx(means[2], rel=0.15)
    assert means[2] / means[2][0] == pytest.approx([1, 0.41, 0.1], abs=0.02)
    assert counts[0] > counts[1] > 2 * counts[2]


def test_fins_fill_in_the_silhouette(ball):
    view = furry(ball)
    bare, finned = (seen(view, (0, 0, 3.5), (0, 0, 0), shells=0, fins=e)[..., 3] for e in (0, 1))
    assert finned.sum() > 1.1 * bare.sum()


def test_fur_follows_joints_and_morphs_and_is_bare_where_its_mask_is_black(tmp_path):
    file = Figure()
    file.joint("bone")
    file.keys("move", "bone", "position", [0, 1], [(0, 0, 0), (0, 0, 1)])
    bent = {"weights": {"bone": [1] * 4}, "morphs": {"out": [(0, 0, 1)] * 4}}
    skin = file.mesh("skin", SQUARE, QUAD, **bent)
    path = str(file.save(tmp_path / "skin.glb"))
    Image.fromarray(np.uint8([[0] * 8 + [255] * 8])).save(tmp_path / "mask.png")
    with pytest.raises(WireworkError, match=r"'it/fur'.*has no UVs"):
        furry(path, mask="mask.png")

    skin["attributes"]["TEXCOORD_0"] = file.accessor(np.array(SQUARE)[:, :2] / 2 + 0.5)
    path = str(file.save(tmp_path / "mapped.glb"))
    view = furry(path, mask=str(tmp_path / "mask.png"))
    joints = load_model(path).rig.skeleton.rest_matrices[None].copy()
    joints[..., 2, 3] -= 3
    view = dataclasses.replace(view, poses={path: Posed(np.arange(1), joints, np.float32([[0.5]]))})
    x, _, z, alpha = seen(view, (0, 0, 0), (0, 0, -1), places=True).reshape(-1, 4).T
    assert z[(alpha > 0) & (abs(x + 0.5) < 0.3)] == pytest.approx(-2.5, abs=0.01)
    assert -2.35 < z[(alpha > 0) & (x > 0.2)].max() < -2.29


def test_a_scene_that_misplaces_them_is_told_what_to_do(write, ball):
    with pytest.raises(WireworkError, match="List it in a terrain's `children`"):
        game_of(write, {"grass": {"type": "scene.grass"}})
    with pytest.raises(WireworkError, match=r"no layer 'moss'\. It has turf"):
        meadow(write, layers=["moss"])
    with pytest.raises(WireworkError, match="its parent has no model"):
        game_of(write, {"fur": {"type": "scene.fur"}})
    with pytest.raises(WireworkError, match="has no material 'mane'"):
        furry(ball, materials=["mane"])


def test_passes_pick_out_grass_by_its_tags(write):
    view = meadow(write, tags=["soft"])
    assert "soft" in view.looks[view.model_looks["grass:land/grass"][0]].tags
