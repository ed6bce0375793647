"""Shapes that come from models and images, and the path map that comes from shapes."""

import itertools

import numpy as np
import pytest
from pytest import approx

from support.model_files import png
from support.solids import (
    FLOOR,
    ask,
    ball,
    block,
    body,
    collider,
    crate,
    group,
    near,
    placing,
    playing,
    walk,
    walker,
    where,
)
from wirework.nodes.library.scene import place_path_map
from wirework.runtime import Vec3
from wirework.runtime.assets import AssetError
from wirework.runtime.physics.rigid.fitting import fit_collider

DOWN = Vec3(0, -1, 0)
# A pyramid that is 6 long, 2 wide and 2 high, and whose origin is at one end.
CORNERS = [(0, 0, -1), (6, 0, -1), (6, 0, 1), (0, 0, 1), (3, 2, 0)]
PYRAMID = "".join(f"v {x} {y} {z}\n" for x, y, z in CORNERS)
PYRAMID += "f 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n"
QUAD = "v -9 0 -9\nv -9 0 9\nv 9 0 9\nv 9 0 -9\nf 1 2 3 4\n"

path_map = placing(place_path_map)


def top_at(game, x, z=0):
    hit = game.world.cast_ray(Vec3(x, 50, z), DOWN, 99)
    return hit and hit.point.y


@pytest.mark.parametrize(
    ("shape", "top"),
    [
        ("box", 2),
        ("sphere", 1 + (11 - 1.5**2) ** 0.5),
        ("capsule", 1 + 2**0.5),
        ("hull", 1),
        ("mesh", 1),
    ],
)
def test_a_collider_with_no_measures_fits_its_parents_model(write, shape, top):
    folder = write("a.obj", PYRAMID).parent
    game = playing(folder, it=group(model="a.obj", scale=(2, 2, 2), shape=collider(shape=shape)))
    assert top_at(game, 3) == approx(2 * top, abs=1e-3)


@pytest.mark.parametrize("shape", ["box", "sphere", "capsule", "hull"])
def test_the_ports_that_are_fitted_to_a_file_give_the_same_collider(write, shape):
    file = write("a.obj", PYRAMID)
    ports = fit_collider(file, shape)
    keys = {k: tuple(v) if isinstance(v, list) else v for k, v in ports.items() if k != "points"}
    typed = playing(it=collider(points=[*map(Vec3, ports.get("points", ()))], **keys))
    fitted = playing(file.parent, it=collider(shape=shape, model="a.obj"))
    for x, z in itertools.product((0.1, 2, 5.5, 9), (0, 0.8)):
        assert top_at(typed, x, z) == approx(top_at(fitted, x, z), abs=0.01)
    for corner in CORNERS:
        assert typed.world.overlapping(
            "sphere", Vec3(0.01), Vec3(corner), typed.world.find("it").rotation
        )


@pytest.mark.parametrize("shape", ["box", "hull", "mesh"])
def test_a_flat_model_is_a_floor_with_no_seam(write, shape):
    floor = group(model="flat.obj", shape=collider(shape=shape, friction=0))
    game = playing(
        write("flat.obj", QUAD).parent,
        floor=floor,
        box=crate((-4, 0.5, 0), velocity=(4, 0, 0)),
        it=walker((-4, 0, 3)),
    )
    assert walk(game, 2, it=(5, 0, 0))[-1] in near(6, 0, 3, within=0.01)
    assert where(game, "box") in near(4, 0.5, 0, within=0.02)


def test_a_dynamic_mesh_is_its_hull(write):
    it = group(model="a.obj", position=(0, 1, 0), body=body(), shape=collider(shape="mesh"))
    game = playing(write("a.obj", PYRAMID).parent, floor=FLOOR, it=it)
    game.advance(2)
    assert ask(game, "mass", "it") == approx(100 * 6 * 2 * 2 / 3, rel=1e-3)
    assert where(game, "it").y == approx(0, abs=0.01)


def test_what_is_round_and_stretched_unevenly_keeps_its_look():
    game = playing(egg=group(scale=(3, 1, 1), shape=collider(shape="sphere", radius=1)))
    assert (top_at(game, 0), top_at(game, 2)) == approx((1, 5**0.5 / 3), abs=0.03)
    assert top_at(game, 0, 1.05) is None


@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_a_height_field_has_its_images_heights(tmp_path, dtype, white):
    greys = [[0, 0, white], [0, 100, 0]]
    (tmp_path / "hills.png").write_bytes(png(greys, dtype))
    game = playing(tmp_path, it=collider(shape="height_field", image="hills.png", size=(8, 50, 4)))
    assert top_at(game, 3.999, -1.999) == approx(50, abs=0.1)
    assert top_at(game, 0, 1.99999) == approx(50 * 100 / white, rel=0.01)
    assert top_at(game, 4.1) is None


def test_a_character_and_a_ball_keep_to_rolling_ground(tmp_path):
    x = np.linspace(0, 4 * np.pi, 65)
    (tmp_path / "hills.png").write_bytes(
        png(32767 * (1 + np.sin(x) * np.cos(x)[:, None]), np.uint16)
    )
    ground = collider(shape="height_field", image="hills.png", size=(32, 2, 32))
    game = playing(tmp_path, ground=ground, it=walker((-14, 2, -9)), ball=ball((9, 3, -9)))
    game.advance(1)
    for _ in range(300):
        [feet] = walk(game, 1 / 60, it=(4, 0, 3))
        hit = game.world.cast_ray(feet + Vec3(0, 1, 0), DOWN, 9, [game.world.find("it")])
        assert ask(game, "grounded", "it") and 0.99 < hit.distance < 1.04
    assert (feet.x, feet.z) == approx((6, 6), abs=0.1)
    assert 0.4 < where(game, "ball").y < 3


@pytest.mark.parametrize("shape", ["box", "capsule", "hull", "mesh", "height_field"])
def test_an_outline_lies_on_its_collider(write, shape):
    folder = write("a.obj", PYRAMID).parent
    (folder / "hills.png").write_bytes(png([[0, 0, 255], [0, 100, 0]]))
    file = {"image": "hills.png"} if shape == "height_field" else {"model": "a.obj"}
    it = group(rotation=(10, 20, 30), scale=(2, 2, 2), shape=collider(shape=shape, **file))
    bodies = playing(folder, it=it).world._systems["bodies"]
    points = bodies.outlines()["colliders"].reshape(-1, 3).tolist()
    nearest = [bodies._assembly.queries.project_point(each, False)[1].point for each in points]
    assert points and np.allclose([list(each) for each in nearest], points, atol=0.01)


def test_a_file_that_gives_no_shape_is_named(write):
    folder = write("dots.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n").parent
    with pytest.raises(AssetError, match=r"dots\.obj: it has no triangles"):
        playing(folder, it=collider(model="dots.obj"))
    with pytest.raises(AssetError, match=r"gone\.png: the file does not exist"):
        playing(folder, it=collider(shape="height_field", image="gone.png"))
    with pytest.raises(ValueError, match="'it' has no model"):
        playing(folder, it=collider(shape="hull"))


@pytest.mark.parametrize(
    "points", [[(1, 2, 3)], [(0, 0, 0), (1, 1, 1)], [(0, 0, 0), (1, 0, 0), (0, 1, 1)]]
)
def test_a_hull_of_too_few_points_is_thin_but_solid(points):
    game = playing(it=collider(shape="hull", points=[*map(Vec3, points)]))
    assert game.world.overlapping(
        "sphere", Vec3(0.1), Vec3(points[0]), game.world.find("it").rotation
    )


def open_at(game, *places):
    return [game.world.path_map().weight(Vec3(x, 0, z)) < 99 for x, z in places]


@pytest.mark.parametrize("floor", [{"floor": FLOOR, "kerb": block((3, 0, -3), (1, 0.6, 1))}, {}])
@pytest.mark.parametrize("yaw", [0, 30])
def test_a_map_has_the_fixed_colliders_widened_by_its_radius(floor, yaw):
    game = playing(
        paths=path_map(width=12, pixel=0.2, radius=0.5, yaw=yaw, layers=["default"]),
        sheet=block((0.03, 1, 0), (0.01, 2, 3)),
        house=crate((3, 0.5, 3), motion="fixed"),
        box=crate((-3, 0.5, 3)),
        guard=walker((-3, 0, -3)),
        bush=block((0, 1, 4), (1, 2, 1), layer="plants"),
        arch=block((-3, 2.5, 0), (1, 1, 1)),
        beam=block((3, 1.5, 0), (1, 0.1, 1)),
        **floor,
    )
    assert not any(open_at(game, (0, 0), (0.35, 0), (-0.3, 1), (3, 3), (3, 3.8), (3, 0)))
    assert all(open_at(game, (0.95, 0), (-0.9, 0), (-3, 3), (-3, -3), (3, -3), (0, 4), (-3, 0)))


def test_a_map_goes_up_a_ramp_and_stops_at_brinks():
    wedge = [Vec3(x, y, z) for x, y in ((-3, 0), (1, 0), (1, 2)) for z in (-1.5, 1.5)]
    game = playing(
        paths=path_map(width=16),
        floor=block((0, -0.5, 0), (14, 1, 14)),
        ramp=collider(shape="hull", points=wedge),
        terrace=block((3, 1, 0), (4, 2, 6)),
        roof=block((-4, 1, 5), (3, 2, 3)),
    )
    assert all(open_at(game, (-5, 0), (-1, 0), (3, 0), (3, 2), (3, 4)))
    assert not any(open_at(game, (0, 1.5), (3, 3), (4.9, 0), (-4, 5), (6.9, 0), (7.5, 0)))
    assert game.world.path_map().is_clear(Vec3(-5, 0, 0), Vec3(3, 0, 0))
