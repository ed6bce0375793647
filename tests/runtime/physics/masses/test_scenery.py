"""Point masses among the scene's colliders and bodies."""

import numpy as np
import pytest
from PIL import Image

from support.games import near, thing
from support.masses import (
    FLOOR,
    G,
    ball,
    collider,
    in_space,
    on_earth,
    position,
    swarm,
    table,
    track,
    velocity,
)
from wirework.nodes import Vec3

SHEET = "v 0 -5 -5\nv 0 5 -5\nv 0 5 5\nv 0 -5 5\nf 1 2 3\nf 1 3 4\n"
WALLS = {
    "box": collider((0.002, 10, 10), (7, 0, 0)),
    "mesh": collider(position=(7, 0, 0), shape="mesh", model="sheet.obj"),
}


@pytest.mark.parametrize("wall", WALLS)
@pytest.mark.parametrize("speed", [900, 1e6])
def test_a_bullet_does_not_pass_through_a_thin_wall(write, wall, speed):
    write("sheet.obj", SHEET)
    shot = ball("shot", radius=0.004, mass=0.01, velocity=[speed, 0, 0])
    game = on_earth(write, {"wall": WALLS[wall]} | shot)
    game.step()
    assert position(game, "shot")[0] == pytest.approx(7 - 0.004, abs=0.0011)
    (hit,) = game.world.contacts(game.world.find("wall"))
    assert (hit.phase, hit.other, tuple(hit.normal)) == ("enter", "shot", near(1, 0, 0))
    assert hit.impulse == pytest.approx(0.01 * speed)


def test_nor_does_what_it_strikes(write):
    scene = ball("shot", mass=50, velocity=[900, 0, 0], bounce=1) | ball("target", (6, 0, 0))
    game = in_space(write, scene | {"wall": WALLS["box"]})
    assert track(game, "target", 20)[0][:, 0].max() <= 6.9 and position(game, "shot")[0] < 6.9


def test_it_keeps_its_speed_between_two_thin_walls(write):
    walls = {"a": collider((0.01, 9, 9), (1, 0, 0)), "b": collider((0.01, 9, 9), (-1, 0, 0))}
    game = in_space(write, walls | ball("shot", velocity=[5000, 0, 0], bounce=1))
    places, speeds = track(game, "shot", 30)
    assert np.abs(places[:, 0]).max() < 0.9 and np.abs(speeds[:, 0]) == pytest.approx(5000)


@pytest.mark.parametrize(
    "shape",
    [
        collider((3, 1, 2)),
        collider(shape="sphere", radius=1.5),
        collider(shape="capsule", radius=1, height=4),
        collider(shape="hull", points=[[-3, 0, -3], [3, 0, -3], [0, 0, 4], [0, 2, 0]]),
        collider((6, 2, 5), shape="height_field", image="hills.png"),
    ],
    ids=lambda each: each.get("shape", "box"),
)
def test_each_shape_is_where_rapier_has_it(write, tmp_path, shape):
    hills = np.random.default_rng(0).integers(0, 256, (5, 7), np.uint8)
    Image.fromarray(hills).save(tmp_path / "hills.png")
    rock = {"rock": thing("shape", position=[0.2, 1, 0], rotation=[10, 30, 20], scale=1.5)}
    own = {"radius": 1e-4, "friction": 100, "collides": "colliders", "layer": "rain"}
    rain = swarm(24, position=[0, 9, 0], size=[2, 0, 2], velocity=[0, -900, 0], **own)
    game = in_space(write, rock | {"shape": shape, "rain": rain})
    rays = [
        game.world.cast_ray(Vec3(start), Vec3(0, -1, 0), 15, (), ["default"])
        for start in table(game).state.position.tolist()
    ]
    game.step()
    assert sum(map(bool, rays)) > 18
    for number, ray in enumerate(rays):
        hits = game.world.contacts(game.world.find(f"rain#{number}"))
        assert [each.other for each in hits] == ["rock"] * bool(ray)
        if ray:
            assert tuple(hits[0].point) == pytest.approx(tuple(ray.point), abs=2e-3)


def test_it_slides_over_a_meshs_seam_without_a_hop(write):
    write("sheet.obj", SHEET)
    floor = collider(shape="mesh", model="sheet.obj", rotation=[0, 0, 90], friction=0)
    game = on_earth(write, {"floor": floor} | ball("puck", (-3, 0.1, 0.3), velocity=[6, 0, 0]))
    places, speeds = track(game, "puck", 60)
    assert places[:, 1] == pytest.approx(0.1, abs=1e-5) and speeds[-1, 0] == pytest.approx(6, 1e-4)


def test_it_slides_along_a_narrow_groove(write):
    sides = {f"side{n}": collider((9, 0.1, 40), rotation=[0, 0, n], friction=0) for n in (70, 110)}
    game = on_earth(write, sides | ball("puck", (0, 1, 0), velocity=[0, 0, 2]))
    game.advance(2)
    assert position(game, "puck") == pytest.approx([0, 0.15 / np.cos(np.radians(70)), 4], abs=0.01)
    assert velocity(game, "puck") == pytest.approx([0, 0, 2], abs=1e-3)


def test_layers_and_choices_let_it_through(write):
    floor = {"floor": collider((20, 1, 20), (0, -0.5, 0), ignores=["ghost"])}
    scene = ball("a", (0, 1, 0), layer="ghost") | ball("b", (2, 1, 0), collides="nothing")
    scene |= ball("c", (4, 1, 0), collides="colliders") | ball("d", (4, 2, 0))
    game = on_earth(write, floor | scene)
    game.advance(1)
    heights = [position(game, each)[1] for each in "abcd"]
    assert heights == pytest.approx([1 - G / 2, 1 - G / 2, 0.1, 0.1], abs=1e-4)


def test_its_own_collider_does_not_stop_it(write):
    scene = ball("a") | {"a": thing("a_mass", "shell"), "shell": collider((1, 1, 1))}
    game = on_earth(write, scene)
    game.advance(1)
    assert position(game, "a") == pytest.approx([0, -G / 2, 0], abs=1e-4)


def test_scenery_that_moves_is_switched_or_goes_is_noticed(write):
    game = on_earth(write, FLOOR | ball("a", (0, 0.1, 0)))
    game.step()
    game.world.find("floor").position = Vec3(0, -0.25, 0)
    game.step()
    assert position(game, "a")[1] == pytest.approx(0.35)
    game.world.set_solid(game.world.find("floor"), False)
    game.advance(0.1)
    assert position(game, "a")[1] == pytest.approx(0.35 - G / 200, abs=0.01)
    game.world.set_solid(game.world.find("floor"), True)
    game.step()
    assert position(game, "a")[1] == pytest.approx(0.35)
    game.destroy("floor")
    game.advance(1)
    assert position(game, "a")[1] < -4


def crate(motion="dynamic", size=(1, 1, 1), **ports):
    body = {"type": "scene.body", "motion": motion, "angular_damping": 0, **ports}
    return {"crate": thing("body", "sides"), "body": body, "sides": collider(size)}


@pytest.mark.parametrize("mass", [0.1, 40])
def test_it_shares_its_momentum_with_a_body(write, mass):
    game = in_space(write, crate(mass=4) | ball("shot", (-2, 0, 0), mass=mass, velocity=[30, 0, 0]))
    game.advance(0.2)
    shared = [30 * mass / (mass + 4), 0, 0]
    assert velocity(game, "shot") == pytest.approx(shared, abs=1e-3)
    assert velocity(game, "crate") == pytest.approx(shared, abs=1e-3)


def test_a_blow_off_centre_spins_a_body(write):
    shot = ball("shot", (-2, 0.4, 0), mass=0.1, velocity=[30, 0, 0], friction=0, bounce=1)
    game = in_space(write, crate(mass=6) | shot)
    game.advance(0.1)
    impulse = 2 * 30 / (1 / 0.1 + 1 / 6 + 0.4**2 / 1)  # a cube's inertia is m a² / 6
    assert velocity(game, "crate")[0] == pytest.approx(impulse / 6, rel=1e-3)
    spin = game.world.angular_velocity(game.world.find("crate"))
    assert spin.z == pytest.approx(-0.4 * impulse, rel=1e-3)


def test_a_moving_platform_carries_it(write):
    platform = crate("kinematic", (8, 1, 8), velocity=[1, 0.5, 0])
    game = on_earth(write, platform | ball("rider", (0, 0.6, 0)))
    game.advance(1)
    assert velocity(game, "rider") == pytest.approx([1, 0.5, 0], abs=1e-3)
    assert position(game, "rider")[1] - position(game, "crate")[1] == pytest.approx(0.6, abs=1e-3)
