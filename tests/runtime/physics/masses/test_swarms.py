"""Many point masses, which need the compiled kernels."""

import json

import numpy as np
import pytest

from support.games import game_of, thing
from support.masses import FLOOR, ball, collider, in_space, on_earth, swarm, table
from support.physics_graphs import field
from wirework.compiler import load_game
from wirework.nodes import Vec3
from wirework.runtime.crowds import uncompiled
from wirework.runtime.physics.masses.grid import touching_pairs
from wirework.runtime.physics.masses.showing import BALL


def tank(width):
    walls = {}
    for name, x, z in ("n", 0, 1), ("s", 0, -1), ("e", 1, 0), ("w", -1, 0):
        size = 0.01 if x else width, 20, 0.01 if z else width
        walls[name] = collider(size, (x * width / 2, 10, z * width / 2))
    return walls | {"floor": collider((width, 0.01, width))}


def overlapping(game, share=1.0):
    state = table(game).state
    return len(touching_pairs(state.position, state.radius * share))


def momentum(game):
    return table(game).matter.mass @ table(game).state.velocity


def energy(game):
    return table(game).matter.mass @ (table(game).state.velocity ** 2).sum(axis=1) / 2


@pytest.mark.parametrize("shape", ["box", "sphere"])
def test_the_seed_scatters_them_apart_in_their_volume(write, shape):
    ports = {"velocity": [0, 0, 5], "velocity_spread": [1, 0, 0], "radius_spread": 0.5}
    cloud = swarm(
        600, shape=shape, size=[8, 4, 2], position=[0, 5, 0], rotation=[0, 90, 0], **ports
    )
    games = [game_of(write, {"cloud": cloud}, seed) for seed in (1, 1, 2)]
    state, same, other = (table(each).state for each in games)
    assert (state.position == same.position).all() and (state.position != other.position).all()
    shares = (state.position - [0, 5, 0]) / [1, 2, 4]
    reach = np.abs(shares).max(axis=1) if shape == "box" else np.linalg.norm(shares, axis=1)
    assert 0.95 < reach.max() <= 1.0001 and np.abs(shares.mean(axis=0)).max() < 0.05
    assert overlapping(games[0]) == 0
    assert state.velocity[:, 0] == pytest.approx(5) and 1.9 < np.ptp(state.velocity[:, 2]) <= 2
    assert 0.095 < np.ptp(state.radius) <= 0.1
    assert table(games[0]).matter.mass == pytest.approx((state.radius / 0.1) ** 3)


@pytest.mark.long
def test_a_pour_settles_in_a_tank_with_thin_walls(write):
    balls = swarm(1000, position=[0, 6, 0], size=[2.5, 8, 2.5], bounce=0.3, radius_spread=0.2)
    game = on_earth(write, tank(3) | {"balls": balls})
    game.advance(7)
    state = table(game).state
    assert (np.abs(state.position[:, ::2]).max(axis=1) + state.radius).max() <= 1.4951
    assert (state.position[:, 1] - state.radius).min() == pytest.approx(0.005, abs=1e-5)
    assert overlapping(game, 0.9) == 0 and overlapping(game, 0.97) < overlapping(game) / 50
    assert np.linalg.norm(state.velocity, axis=1).mean() < 0.03
    packing = (4 / 3 * np.pi * state.radius**3).sum() / (9 * 2 * state.position[:, 1].mean())
    assert 0.5 < packing < 0.64  # that of spheres poured at random


@pytest.mark.parametrize("bounce", [0.2, 1])
def test_two_clouds_that_meet_keep_their_momentum(write, bounce):
    own = {
        "size": [4, 4, 4],
        "velocity_spread": [2, 2, 2],
        "friction": 1 - bounce,
        "bounce": bounce,
    }
    left = swarm(500, position=[-2.2, 0, 0], velocity=[6, 1, 0], radius_spread=0.6, **own)
    right = swarm(30, position=[2.5, 0, 0], velocity=[-3, 0, 0], radius=0.4, mass=20, **own)
    game = in_space(write, {"left": left, "right": right})
    before, had, speeds = momentum(game), energy(game), table(game).state.velocity.copy()
    game.advance(1)
    assert (table(game).state.velocity != speeds).any(axis=1).mean() > 0.5
    assert momentum(game) == pytest.approx(before, abs=1e-8)
    assert energy(game) == pytest.approx(had, rel=1e-3) if bounce == 1 else energy(game) < 0.7 * had


def test_those_in_one_spot_part_and_gain_no_speed(write):
    game = in_space(write, {"knot": swarm(300, size=[0, 0, 0])})
    game.advance(2)
    assert overlapping(game, 0.9) == 0 and energy(game) < 1
    assert table(game).state.position.mean(axis=0) == pytest.approx([0, 0, 0], abs=1e-9)


def test_nor_does_gravity_make_them_burst(write):
    game = on_earth(write, FLOOR | {"knot": swarm(300, size=[0, 0, 0], position=[0, 1, 0])})
    for _ in range(150):
        game.step()
        assert np.abs(table(game).state.velocity).max() < 7  # a fall of 2.5 m
    assert overlapping(game, 0.9) == 0


def test_many_move_as_one_does(write):
    start = {"velocity": [3, 4, 0], "bounce": 0.7, "collides": "colliders"}
    ends = []
    for count in (1, 70):
        many = {"many": swarm(count, size=[0, 0, 0], position=[0, 1, 0], **start)}
        game = on_earth(write, FLOOR | many, air=field("drag", quadratic=0.2))
        game.advance(2)
        ends.append(table(game).state.position[-1])
    assert ends[0] == pytest.approx(ends[1], abs=1e-9) and ends[0][0] > 2


def test_machine_code_and_python_give_the_same_bits(write, tmp_path):
    balls = swarm(40, position=[0, 0.6, 0], size=[0.8, 1, 0.8], bounce=0.4, radius_spread=0.3)
    game, twin = on_earth(write, tank(1) | {"balls": balls}), load_game(tmp_path)
    game.advance(0.4)
    with uncompiled():
        twin.advance(0.4)
    assert overlapping(game, 1.01) > 10 and twin.snapshot() == game.snapshot()


def test_a_restored_run_is_identical(write, tmp_path):
    balls = swarm(400, position=[0, 3, 0], size=[2, 4, 2], bounce=0.4, radius_spread=0.3)
    crate = {"crate": thing("body", "sides", position=[0, 0.6, 0]), "body": {"type": "scene.body"}}
    scene = tank(3) | crate | {"balls": balls, "sides": collider((1, 1, 1))}
    game = on_earth(write, scene | ball("big", (0, 7, 0), radius=0.3))
    game.advance(0.9)
    game.destroy("balls#7")
    text = json.dumps(game.snapshot())
    assert len(json.dumps(game.snapshot()["systems"]["masses"])) < 120 * 400
    twin = load_game(tmp_path, seed=5)
    twin.restore(json.loads(text))
    assert json.dumps(twin.snapshot()) == text
    for each in game, twin:
        each.advance(1)
    end = game.snapshot()
    assert twin.snapshot() == end and twin.world.find("balls#7") is None
    game.restore(json.loads(text))
    game.advance(1)
    assert game.snapshot() == end


def test_a_picture_shows_them_between_two_ticks(write):
    hail = swarm(3, velocity=[60, 0, 0], radius=0.25, tint=[1, 0, 0, 1], collides="nothing")
    game = on_earth(write, {"hail": hail, "unseen": swarm(2, visible=False, collides="nothing")})
    start = game.view().models[BALL]
    game.step()
    view = game.view(0.25)
    assert view.models[BALL][:, 0, 3] == pytest.approx(start[:, 0, 3] + 0.25)
    assert (view.models[BALL][:, :3, :3] == np.eye(3) / 4).all()
    assert view.tints[BALL].tolist() == [[1, 0, 0, 1]] * 3
    game.world.teleport(game.world.find("hail#1"), Vec3(0, 50, 0))
    assert game.view(0.25).models[BALL][1, :3, 3].tolist() == [0, 50, 0]


def test_preparing_a_level_changes_nothing(write):
    game = on_earth(write, {"balls": swarm(50)})
    before = game.snapshot()
    game.world._systems.prepare()
    assert game.snapshot() == before
