import itertools

import numpy as np
import pytest
from pyglm import glm

from support.games import game_of, near, thing
from support.graphs import toml
from support.model_files import Gltf
from support.scenery import sphere
from wirework.compiler import load
from wirework.runtime import Context, Vec3, World
from wirework.runtime.assets import AssetError
from wirework.runtime.maths import from_euler
from wirework.runtime.render.lenses import projection_matrix, view_matrix
from wirework.runtime.world import Camera

CORNERS = list(itertools.product((-1, 1), repeat=3))
FACES = "1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"
CUBE = "".join([*(f"v {x} {y} {z}\n" for x, y, z in CORNERS), *(f"f {f}\n" for f in FACES)])


@pytest.fixture
def world(write):
    return World(write("cube.obj", CUBE).parent)


def put(world, name, position, angles=(0, 0, 0), scale=1, parent=None, model="cube.obj", **more):
    made = world.add(name, parent, model=model, **more)
    made.position, made.rotation, made.scale = Vec3(position), from_euler(Vec3(angles)), Vec3(scale)
    return made


def paths(found):
    return [getattr(each, "object", each).path for each in found]


def test_regions_meet_a_turned_box_and_not_the_square_one_round_it(world):
    put(world, "wall", (0, 0, 0), (0, 45, 0), (10, 1, 0.1))  # along x = -z
    gap = 2 * 2**0.5 - 0.1  # from (2, 0, 2) to its face
    assert not world.in_region(Vec3(2, 0, 2), gap - 0.01)
    assert world.in_region(Vec3(2, 0, 2), gap + 0.01)
    assert not world.in_region(Vec3(2, 0, 2), size=Vec3(gap * 2**0.5 - 0.01))
    assert world.in_region(Vec3(2, 0, 2), size=Vec3(gap * 2**0.5 + 0.01))
    assert tuple(world.bounds(world.find("wall"))[1]) == near(10.1 / 2**0.5, 1, 10.1 / 2**0.5)


def test_searches_follow_changes_and_skip_what_is_hidden_bare_or_otherwise_tagged(world):
    cart = put(world, "z", (50, 0, 0), model=None)
    put(world, "load", (0, 0, 0), parent=cart, tags=["cargo"])
    put(world, "marker", (0, 3, 0), model=None, tags=["post"])
    put(world, "b", (2, 0, 0)).visible = False
    assert paths(world.in_region(Vec3(), 3)) == ["marker"]
    cart.position = Vec3()
    put(world, "a", (-2, 0, 0))
    assert paths(world.in_region(Vec3(), float("inf"), hidden=True)) == [
        "a",
        "b",
        "marker",
        "z/load",
    ]
    assert paths(world.in_region(Vec3(), 2.9)) == ["a", "z/load"]
    assert paths(world.in_region(Vec3(), 9, tag="cargo")) == ["z/load"]
    world._remove(world.find("marker"))
    assert paths(world.on_ray(Vec3(9, 0, 0), Vec3(-5, 0, 0))) == ["z/load", "a"]
    assert paths(world.on_ray(Vec3(9, 0, 0), Vec3(-1, 0, 0), ignore=[cart])) == ["a"]
    assert paths(world.on_ray(Vec3(9, 0, 0), Vec3(-1, 0, 0), 9.9)) == ["z/load"]
    assert world.on_ray(Vec3(), Vec3()) == []


def test_a_ray_meets_the_triangles_of_a_stretched_sphere_where_the_formula_says(world, tmp_path):
    sphere().save(tmp_path / "ball.gltf")
    egg = put(world, "egg", (1, 2, 3), (30, 50, 0), (1, 2, 0.5), model="ball.gltf")
    inverse, random, hits = glm.inverse(egg.matrix()), np.random.default_rng(0), 0
    for _ in range(40):
        origin = Vec3(1, 2, 3) + 6 * glm.normalize(Vec3(random.normal(size=3)))
        way = glm.normalize(Vec3(1, 2, 3) + Vec3(random.uniform(-1, 1, 3)) - origin)
        start, step = inverse * origin, glm.mat3(inverse) * way
        closest = -glm.dot(start, step) / glm.length2(step)
        miss, found = glm.length(start + step * closest), world.on_ray(origin, way)
        if miss > 1.001:
            assert not found
        elif miss < 0.9:
            distance, hits = closest - (1 - miss**2) ** 0.5 / glm.length(step), hits + 1
            normal = glm.normalize((start + step * distance) * glm.mat3(inverse))
            assert found[0].distance == pytest.approx(distance, abs=0.03)
            assert glm.dot(found[0].normal, normal) > 0.97
    assert 10 < hits < 40


def test_the_first_hit_is_by_triangles_and_a_tie_goes_by_path(world, tmp_path):
    put(world, "room", (0, 0, 0), scale=20)
    for name in "cab":
        put(world, name, (0, 0, -5))
    [hit] = world.on_ray(Vec3(), Vec3(0, 0, -1), limit=1)  # along the edge of two triangles
    assert (hit.object.path, hit.point, hit.normal) == ("a", Vec3(0, 0, -4), Vec3(0, 0, 1))
    file = Gltf()
    file.pbr["baseColorTexture"] = file.texture(np.zeros((1, 1, 3)))
    file["images"][0]["uri"] = "never read.png"
    file["nodes"][0]["translation"] = [0, 0, -2]
    file.save(tmp_path / "flat.gltf")
    put(world, "sign", (0, 0, 0), model="flat.gltf")
    assert world.on_ray(Vec3(0.1, 0, 0), Vec3(0, 0, -1), limit=1)[0].distance == 2
    put(world, "lost", (0, 0, 0), model="lost.glb")
    with pytest.raises(AssetError, match=r"lost\.glb"):
        world.in_region(Vec3(), 1)


@pytest.mark.parametrize("lens", [Camera(40, 1, 12), Camera(far=12, projection="orthographic")])
def test_a_frustum_holds_the_points_that_the_renderer_would_project_into_the_picture(world, lens):
    eye = put(world, "eye", (1, 2, 6), (-20, 15, 10), 3, model=None, camera=lens)
    clip = projection_matrix(lens, 1.5) * view_matrix(world.matrices()[eye.index])
    expected = []
    for number, point in enumerate(np.random.default_rng(1).uniform(-8, 8, (300, 3))):
        put(world, f"p{number:03}", point, model=None, tags=["dot"])
        x, y, z, w = clip * glm.vec4(*point, 1)
        expected += [f"p{number:03}"] * (max(abs(x), abs(y), abs(z)) <= w)
    assert len(expected) > 20
    assert paths(world.in_frustum(eye, 1.5)) == paths(world.in_frustum(clip)) == expected
    put(world, "huge", (0, 0, 40), scale=39)  # its middle is behind the camera
    assert "huge" in paths(world.in_frustum(eye, 1.5))


def test_nodes_search_the_game_and_miss_what_has_just_been_destroyed(write):
    write("cube.obj", CUBE)
    game = game_of(write, {
        "me": thing(model="cube.obj", tags=["foe"]),
        "near": thing(model="cube.obj", position=[0, 0, 4], tags=["foe"]),
        "far": thing(model="cube.obj", position=[0, 0, 9], scale=2),
        "eye": {"type": "scene.camera", "position": [0, 0, 2], "look_at": [0, 0, 9]},
    })  # fmt: skip
    nodes = {
        "foes": {"type": "object.tagged", "tag": "foe"},
        "round": {"type": "object.in_region", "radius": 3.5},
        "seen": {"type": "object.in_view"},
        "ray": {"type": "object.on_ray"},
        "box": {"type": "object.bounds", "object": "far"},
    }
    wires = "foes", "round", "seen", "ray.object", "ray.distance", "box.size"
    outputs = {f"o{number}": {"from": each} for number, each in enumerate(wires)}
    graph = load(write("ask.graph.toml", toml(nodes=nodes, outputs=outputs)))
    ask = graph(Context(world=game.world, object=game.world.find("me")))
    assert ask() == (["me", "near"], ["near"], ["far", "near"], "near", 3, Vec3(4))
    game.world.destroy(game.world.find("near"))
    assert ask()[:5] == (["me"], [], ["far"], "far", 7)
