"""Rigid bodies against formulas, and under parents that move."""

import math

import numpy as np
import pytest
import rapier3d as rapier
from pyglm import glm
from pytest import approx

from support.games import game_of, thing
from support.graphs import toml
from support.solids import (
    FLOOR,
    G,
    ask,
    ball,
    block,
    body,
    collider,
    crate,
    group,
    near,
    playing,
    walk,
    walker,
    where,
)
from wirework.runtime import Vec3, WireworkError
from wirework.runtime.physics.rigid.conversions import pose_rows, vector_rows

FREE = {"gravity_scale": 0, "can_sleep": False, "angular_damping": 0}


def test_many_values_are_read_from_their_bytes_as_they_are_one_by_one():
    poses = [rapier.Isometry3((n, 2, 3), (0.5, -0.5, 0.1, 0.7)) for n in range(3)]
    positions, rotations = pose_rows(poses)
    assert positions.tolist() == [list(each.translation) for each in poses]
    assert rotations.tolist() == [list(each.rotation.to_tuple()) for each in poses]
    assert vector_rows([rapier.Point3(1, 2, 3)], rapier.Point3).tolist() == [[1, 2, 3]]


@pytest.mark.parametrize("degrees", [30, 45, 70])
def test_a_projectile_has_the_range_of_the_formula(degrees):
    angle = math.radians(degrees)
    game = playing(shot=ball((0, 0, 0), velocity=(20 * math.cos(angle), 20 * math.sin(angle), 0)))
    before = now = Vec3()
    while now.y >= 0:
        game.step()
        before, now = now, where(game, "shot")
    landing = before.x + (now.x - before.x) * before.y / (before.y - now.y)
    assert landing == approx(20**2 * math.sin(2 * angle) / G, rel=0.003)


@pytest.mark.parametrize("bounce", [0, 0.5, 1])
def test_a_collision_keeps_momentum_and_parts_at_the_bounce(bounce):
    game = playing(
        a=ball((0, 0, 0), mass=2, velocity=(6, 0, 0), surface={"bounce": bounce}, **FREE),
        b=ball((3, 0, 0), mass=6, velocity=(-1, 0, 0), **FREE),
    )
    game.advance(1)
    a, b = (ask(game, "velocity", each).x for each in "ab")
    assert 2 * a + 6 * b == approx(2 * 6 - 6, rel=1e-4)
    assert b - a == approx(7 * bounce, abs=0.1)


@pytest.mark.parametrize(
    ("motion", "continuous", "passes"),
    [
        ("fixed", False, False),
        ("kinematic", False, True),
        ("kinematic", True, False),
        ("dynamic", False, True),
        ("dynamic", True, False),
    ],
)
def test_a_bullet_does_not_pass_a_thin_wall(motion, continuous, passes):
    game = playing(
        wall=crate((20, 0, 0), (0.02, 4, 4), motion=motion, mass=500, gravity_scale=0),
        bullet=ball((0, 0, 0), 0.005, mass=0.01, velocity=(900, 0, 0), continuous=continuous),
    )
    game.step()
    assert where(game, "bullet").x == approx(15, rel=1e-3)
    game.advance(0.2)
    assert (where(game, "bullet").x > where(game, "wall").x) == passes


@pytest.mark.parametrize("friction", [0.0, 0.3, 0.9])
def test_a_block_slides_down_a_slope_as_friction_lets_it(friction):
    angle, turn = math.radians(30), (0, 0, -30)
    game = playing(
        slope=block((0, 0, 0), (60, 1, 9), turn, friction=friction),
        box=crate(
            (math.sin(angle), math.cos(angle), 0), rotation=turn, surface={"friction": friction}
        ),
    )
    game.advance(1)
    expected = G * max(0, math.sin(angle) - friction * math.cos(angle))
    assert glm.length(ask(game, "velocity", "box")) == approx(expected, abs=0.05)


def test_mass_comes_from_density_and_scale_or_is_shared_out():
    halves = {
        "light": block((-1, 0, 0), (1, 1, 1), density=100),
        "heavy": block((1, 0, 0), (1, 1, 1), density=300),
    }
    game = playing(
        big=group(scale=(2, 3, 1), body=body(), shape=collider(size=(1, 1, 1), density=50)),
        bar=group(position=(9, 0, 0), body=body(mass=8, **FREE), **halves),
        bare=group(position=(20, 0, 0), body=body()),
        wall=crate((30, 0, 0), motion="fixed"),
    )
    assert [ask(game, "mass", n) for n in ("big", "bar", "bare", "wall")] == approx([300, 8, 1, 0])
    ask(game, "apply_impulse", "bar", Vec3(0, 8, 0), Vec3(9.5, 0, 0))  # at its centre of mass
    assert ask(game, "velocity", "bar") in near(0, 1, 0)
    assert ask(game, "angular_velocity", "bar") in near(0, 0, 0)
    game.destroy("bar/heavy")
    assert ask(game, "mass", "bar") == approx(8)


def test_it_tells_its_acceleration_force_and_energy():
    game = playing(
        floor=FLOOR,
        falling=ball((0, 50, 0), mass=3, angular_velocity=(0, 360, 0), angular_damping=0),
        resting=crate((5, 0.5, 0)),
    )
    game.advance(1)
    assert ask(game, "acceleration", "falling") in near(0, -G, 0, within=0.01)
    assert ask(game, "force", "falling") in near(0, -3 * G, 0, within=0.03)
    spin = 0.4 * 3 * 0.5**2 * math.tau**2 / 2
    assert ask(game, "kinetic_energy", "falling") == approx(3 * G**2 / 2 + spin, rel=1e-3)
    assert ask(game, "force", "resting") in near(0, 0, 0, within=0.1)
    assert ask(game, "grounded", "resting") and not ask(game, "grounded", "falling")


def test_damping_and_locked_axes():
    game = playing(
        slowed=ball((0, 0, 0), velocity=(10, 0, 0), damping=1, **FREE),
        railed=ball((0, 0, 9), lock_position=["y", "z"], lock_rotation=["z"]),
    )
    ask(game, "apply_impulse", "railed", Vec3(50), Vec3(0, 0.5, 9))
    game.advance(1)
    assert ask(game, "velocity", "slowed").x == approx(10 / math.e, rel=0.02)
    x, y, z = where(game, "railed")
    assert x > 0.5 and (y, z) == (0, 9)
    assert (
        ask(game, "angular_velocity", "railed").z == 0 != ask(game, "angular_velocity", "railed").x
    )


def test_the_velocity_at_the_start_is_along_its_own_axes():
    game = playing(arrow=crate((0, 0, 0), rotation=(0, 90, 0), velocity=(0, 0, 5)))
    assert ask(game, "velocity", "arrow") in near(5, 0, 0)


@pytest.mark.parametrize(
    ("surface", "floor", "lands"),
    [
        ({"layer": "ghost"}, {}, True),
        ({"layer": "ghost"}, {"ignores": ["ghost"]}, False),
        ({"ignores": ["ground"]}, {"layer": "ground"}, False),
        ({"collides_with": ["wall"]}, {"layer": "ground"}, False),
        ({"collides_with": ["wall", "ground"]}, {"layer": "ground"}, True),
    ],
)
def test_two_things_collide_if_each_admits_the_others_layer(surface, floor, lands):
    game = playing(floor=block((0, 0, 0), (9, 1, 9), **floor), it=ball((0, 2, 0), surface=surface))
    game.advance(1)
    assert (where(game, "it").y > 0) == lands


def test_a_33rd_layer_is_refused():
    with pytest.raises(ValueError, match=r"32 layers at most.*'layer32'"):
        playing(**{f"c{n:02}": collider(layer=f"layer{n}") for n in range(33)})


@pytest.mark.parametrize("count", [1, 20])  # many are written in bulk
@pytest.mark.parametrize("scale", [(2, 2, 2), (-2, 2, 2)])
def test_bodies_under_a_turned_and_scaled_parent_fall_in_the_worlds_space(count, scale):
    spinning = {"angular_velocity": (40, 50, 60), "angular_damping": 0}
    crates = {f"c{n}": crate((3 * n, 0, 0), **spinning) for n in range(count)}
    game = playing(shelf=group(position=(0, 90, 0), rotation=(10, 20, 30), scale=scale, **crates))
    start = where(game, "shelf/c0")
    game.advance(1)
    assert where(game, "shelf/c0") - start in near(0, -G / 2, 0, within=0.03)
    assert ask(game, "mass", "shelf/c0") == approx(800)
    # What is drawn is what collides: a ray meets the model's face.
    matrix = game.world.find("shelf/c0").matrix()
    face, outside = matrix * Vec3(0.3, 0.5, 0.2), matrix * Vec3(0.3, 1, 0.2)
    hit = game.world.cast_ray(outside, glm.normalize(face - outside), 5)
    assert hit.point in near(*face)


def test_a_body_under_a_body_keeps_its_own_place():
    rider = crate((3, 0, 0), gravity_scale=0)
    game = playing(cart=crate((0, 0, 0), angular_velocity=(0, 90, 0), children={"rider": rider}))
    game.advance(3)
    assert where(game, "cart").y < -40
    assert where(game, "cart/rider") in near(3, 0, 0)


def test_what_graphs_move_or_scale_takes_its_colliders_along():
    game = playing(
        house=group(porch=group(deck=block((0, 0, 0), (2, 1, 2))), box=crate((0, 1, 0))),
    )
    game.advance(3)
    game.world.find("house").position = Vec3(50, 0, 0)
    game.advance(1)
    assert where(game, "house/box") in near(50, 1, 0, within=0.01)
    game.world.find("house/box").scale = Vec3(2)
    game.advance(3)
    assert where(game, "house/box").y == approx(1.5, abs=0.01)
    assert ask(game, "mass", "house/box") == approx(800)
    game.world.find("house/porch").position = Vec3(0, 0, 9)
    game.advance(1)
    assert where(game, "house/box").y < -2


def test_a_sleeping_body_falls_when_its_support_is_destroyed():
    game = playing(other=group(), shelf=block((0, 0, 0), (2, 1, 2)), box=crate((0, 1, 0)))
    game.advance(3)
    game.destroy("other")  # which gives the box's collider another row
    game.destroy("shelf")
    game.advance(1)
    assert where(game, "box").y == approx(1 - G / 2, abs=0.2)


def test_many_bodies_keep_their_own_poses_as_scenery_is_destroyed():
    bare = {f"b{n:02}": group(position=(n, 0, 0), body=body()) for n in range(12)}
    game = playing(a=group(position=(0, 0, 9), body=body(motion="fixed"), post=collider()), **bare)
    game.destroy("a/body")
    game.advance(0.5)
    game.destroy("a")
    game.advance(0.5)
    assert all(where(game, f"b{n:02}") in near(n, -G / 2, 0, within=0.03) for n in range(12))


def test_a_collider_that_is_turned_off_holds_nothing_up_and_stops_no_ray():
    game = playing(trap=block((0, 0, 0), (9, 1, 9)), box=crate((0, 1, 0)), it=walker((3, 0.5, 0)))
    game.advance(3)
    ask(game, "set_solid", "trap", False)
    assert game.world.cast_ray(Vec3(-3, 5, 0), Vec3(0, -1, 0), 9) is None
    game.advance(1)
    assert where(game, "box").y < -3 and where(game, "it").y < -3
    ask(game, "set_solid", "trap", True)
    assert game.world.cast_ray(Vec3(-3, 5, 0), Vec3(0, -1, 0), 9).distance == approx(4.5)


def test_a_body_is_carried_and_thrown():
    game = playing(floor=FLOOR, box=crate((0, 0.5, 0), mass=7))
    game.advance(3)
    ask(game, "set_kinematic", "box", True)
    assert walk(game, 1, box=(2, 6, 0))[-1] in near(2, 6.5, 0, within=0.01)
    ask(game, "set_kinematic", "box", False)
    game.advance(1)
    assert where(game, "box") in near(4, 12.5 - G / 2, 0, within=0.05)
    assert ask(game, "mass", "box") == approx(7)


def test_colliders_are_scenery_once_their_body_is_destroyed():
    game = playing(box=crate((0, 5, 0)), it=ball((0, 7, 0)))
    game.step()
    game.destroy("box/body")
    game.advance(2)
    assert where(game, "it").y == approx(6, abs=0.02)


def test_a_kinematic_body_carries_what_is_on_it():
    game = playing(
        lift=crate((0, 0, 0), (4, 1, 4), motion="kinematic", velocity=(1, 0.5, 0)),
        box=crate((0, 1, 0)),
    )
    game.advance(2)
    assert where(game, "lift") in near(2, 1, 0)
    assert ask(game, "velocity", "box") in near(1, 0.5, 0, within=0.01)
    assert ask(game, "velocity", "lift") in near(1, 0.5, 0)
    ask(game, "set_velocity", "lift", Vec3(0))
    game.advance(1)
    assert ask(game, "velocity", "box") in near(0, 0, 0, within=0.01)


@pytest.mark.parametrize("keep", [False, True])
def test_a_teleport_is_seen_at_once(keep):
    game = playing(it=ball((0, 0, 0), velocity=(3, 0, 0), **FREE))
    game.step()
    ask(game, "teleport", "it", Vec3(0, 0, 40), keep)
    assert game.world.cast_ray(Vec3(0, 9, 40), Vec3(0, -1, 0), 20).distance == approx(8.5)
    game.advance(1)
    assert where(game, "it") in near(3 * keep, 0, 40)


def test_what_is_not_finite_or_cannot_move_is_refused():
    game = playing(it=ball((0, 0, 0)), wall=crate((9, 0, 0), motion="fixed"), flag=group())
    with pytest.raises(ValueError, match="'it' can't be given"):
        ask(game, "apply_impulse", "it", Vec3(np.nan, 0, 0))
    with pytest.raises(LookupError, match="'wall' is a fixed body"):
        ask(game, "set_velocity", "wall", Vec3(1))
    with pytest.raises(LookupError, match="'flag' can't be given a velocity"):
        ask(game, "set_velocity", "flag", Vec3(1))


def test_an_object_with_no_body_has_the_velocity_of_its_moves():
    game = playing(flag=group())
    flag = game.world.find("flag")
    assert ask(game, "velocity", "flag") == Vec3(0)
    for tick in range(1, 11):
        flag.position = Vec3(2 * (tick / 60) ** 2, 0, 0)
        flag.rotation = glm.angleAxis(tick / 60, Vec3(0, 1, 0))
        game.step()
    assert ask(game, "velocity", "flag") in near(4 * 9.5 / 60, 0, 0)
    assert ask(game, "acceleration", "flag") in near(4, 0, 0)
    assert ask(game, "angular_velocity", "flag") in near(0, 1, 0)
    assert "bodies" not in game.world._systems.loaded


def test_a_rapier_that_lays_its_values_out_otherwise_is_refused(monkeypatch):
    monkeypatch.setattr("wirework.runtime.physics.rigid.conversions._HEADER", 1)
    with pytest.raises(WireworkError, match="can't read the poses of rapier3d"):
        playing(floor=FLOOR)


@pytest.mark.parametrize(
    ("field", "speed", "potential"),
    [
        ({"type": "field.spring", "stiffness": 40, "damping": 0}, 0, lambda r: 20 * r * r),
        ({"type": "field.attractor", "strength": 100}, 5, lambda r: -100 / r),
    ],
)
def test_a_spring_and_an_orbit_keep_their_energy(write, field, speed, potential):
    write("pull.graph.toml", toml("physics", nodes={"pull": field}))
    body = {"type": "scene.body", "mass": 1, "velocity": [0, 0, speed], **FREE}
    nodes = {"it": thing("body", position=[4, 0, 0]), "body": body}
    game = game_of(write, nodes | {"sun": thing("pull"), "pull": {"type": "pull.graph.toml"}})
    game.advance(10)
    energy = ask(game, "kinetic_energy", "it") + potential(glm.length(where(game, "it")))
    assert energy == approx(speed**2 / 2 + potential(4), rel=0.02)
