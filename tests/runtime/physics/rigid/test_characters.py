"""The character controller, on walls, slopes, steps and platforms, and among others."""

import itertools
import math
import random

import pytest
from pyglm import glm
from pytest import approx

from support.solids import (
    FLOOR,
    G,
    ask,
    block,
    character,
    crate,
    group,
    near,
    playing,
    walk,
    walker,
    where,
)
from wirework.runtime import Vec3


def ramp(degrees):
    """It rises towards +X from x = 2."""
    angle = math.radians(degrees)
    centre = Vec3(2, 0, 0) + glm.rotateZ(Vec3(15, -0.5, 0), angle)
    return block(tuple(centre), (30, 1, 20), (0, 0, degrees))


def test_it_falls_as_the_formula_says_and_stands_still_on_the_floor():
    game = playing(floor=FLOOR, it=walker((3, 10, 4)))
    game.advance(1)
    assert where(game, "it") in near(3, 10 - G / 2, 4) and not ask(game, "grounded", "it")
    game.advance(1)
    rested = where(game, "it")
    game.advance(1)
    assert where(game, "it") == rested in near(3, 0, 4) and ask(game, "grounded", "it")


def test_it_walks_at_the_speed_that_it_wishes_across_seams():
    tiles = {f"tile{n}": block((n, -0.5, 0), (1, 1, 30)) for n in range(12)}
    game = playing(it=walker(), **tiles)
    trail = walk(game, 3, it=(3, 0, 1))
    assert trail[-1] in near(9, 0, 3, within=0.005)
    assert max(abs(each.y) for each in trail) < 2e-3
    assert ask(game, "velocity", "it") in near(3, 0, 1, within=0.01)


def test_it_slides_along_a_wall_and_rests_in_a_corner():
    walls = {"east": block((2.5, 1, 0), (1, 2, 30)), "south": block((0, 1, 6.5), (30, 2, 1))}
    game = playing(floor=FLOOR, it=walker(), **walls)
    assert walk(game, 2, it=(2, 0, 2))[-1] in near(1.6, 0, 4, within=0.01)
    trail = walk(game, 2, it=(2, 0, 2))
    assert trail[-1] in near(1.6, 0, 5.6, within=0.01)
    assert glm.distance(trail[-1], trail[-30]) < 1e-3


def test_no_move_takes_it_through_a_thin_wall_but_a_teleport_does():
    game = playing(floor=FLOOR, wall=block((5, 1, 0), (0.01, 2, 30)), it=walker())
    assert walk(game, 0.1, it=(900, 0, 0))[-1] in near(4.595, 0, 0, within=0.01)
    ask(game, "teleport", "it", Vec3(9, 0, 0))
    game.advance(0.1)
    assert where(game, "it") in near(9, 0, 0) and ask(game, "velocity", "it") in near(0, 0, 0)


@pytest.mark.parametrize("degrees", [10, 30, 44])
def test_it_walks_up_and_down_a_slope_and_stands_on_it(degrees):
    game = playing(floor=FLOOR, ramp=ramp(degrees), it=walker())
    top = walk(game, 3, it=(3, 0, 0))[-1]
    angle = math.radians(degrees)
    assert top in near(9, 7 * math.tan(angle) + 0.4 / math.cos(angle) - 0.4, 0, within=0.03)
    game.advance(1)
    assert where(game, "it") in near(*top)
    for _ in range(90):
        walk(game, 1 / 60, it=(-6, 0, 0))
        assert ask(game, "grounded", "it")
    assert where(game, "it") in near(0, 0, 0, within=0.03)


@pytest.mark.parametrize("degrees", [47, 60, 80])
def test_it_cannot_climb_a_steep_slope_and_slides_off_one(degrees):
    game = playing(floor=FLOOR, ramp=ramp(degrees), it=walker(), dropped=walker((3, 9, 5)))
    assert max(each.y for each in walk(game, 3, it=(3, 0, 0.5))) < 0.02
    assert ask(game, "grounded", "it") and where(game, "it").z == approx(1.5, abs=0.02)
    assert where(game, "dropped").y < 0.02 and ask(game, "grounded", "dropped")


@pytest.mark.parametrize("speed", [0.2, 1, 8])
@pytest.mark.parametrize(
    ("height", "climbs"), [(0.05, 1), (0.2, 1), (0.35, 1), (0.38, 0), (0.7, 0)]
)
def test_it_climbs_a_step_at_any_speed_if_that_is_low_enough(speed, height, climbs):
    game = playing(floor=FLOOR, step=block((5.5, 0, 0), (10, 2 * height, 9)), it=walker())
    game.step()
    end = walk(game, 0.8 / speed, it=(speed, 0, speed / 2))[-1]
    assert end.y == approx(height * climbs, abs=0.002)
    assert end.x == approx(0.8 if climbs else 0.1, abs=0.02)


def test_it_takes_stairs_both_ways_but_no_step_under_a_low_ceiling():
    stairs = {f"s{n}": block((11 + 0.28 * n, 0.09 + 0.18 * n, 0), (20, 0.18, 2)) for n in range(10)}
    low = {"step": block((3, 0, 9), (4, 0.6, 2)), "roof": block((0, 2, 9), (20, 0.1, 2))}
    game = playing(floor=FLOOR, it=walker(), other=walker((0, 0, 9)), **stairs, **low)
    assert walk(game, 3, it=(2, 0, 0), other=(2, 0, 0))[-1] in near(6, 1.8, 0, within=0.03)
    assert where(game, "other").x < 0.7
    for _ in range(120):
        walk(game, 1 / 60, it=(-3, 0, 0))
        assert ask(game, "grounded", "it")
    assert where(game, "it").y == approx(0, abs=1e-3)


def test_it_falls_off_a_ledge():
    game = playing(floor=FLOOR, ledge=block((0, 1.5, 0), (2, 3, 2)), it=walker((0, 3, 0)))
    trail = walk(game, 2, it=(2, 0, 0))
    assert trail[-1].y == approx(0, abs=1e-3)
    assert max(a.y - b.y for a, b in itertools.pairwise(trail)) < math.sqrt(2 * G * 3) / 60 + 0.01


@pytest.mark.parametrize("loss", ["destroyed", "moved"])
def test_one_that_has_stood_for_a_while_falls_when_its_floor_goes(loss):
    game = playing(floor=FLOOR, it=walker())
    game.advance(1)
    game.destroy("floor") if loss == "destroyed" else ask(game, "move", "floor", Vec3(500, 0, 0))
    game.advance(1)
    assert where(game, "it") in near(0, -G / 2, 0)


def test_a_jump_rises_as_far_as_it_is_told_or_to_the_ceiling():
    roof = block((9, 2.8, 0), (3, 1, 3))
    game = playing(floor=FLOOR, roof=roof, free=walker(), cramped=walker((9, 0, 0)))
    for path, top in (("free", 1.5), ("cramped", 0.5)):
        ask(game, "jump", path, 1.5)
        trail = walk(game, 1.5, **{path: (0, 0, 0)})
        assert max(each.y for each in trail) == approx(top, abs=0.005)
        assert ask(game, "grounded", path)


def test_a_push_throws_it_and_the_ground_stops_it():
    game = playing(floor=FLOOR, it=walker(mass=50))
    game.step()
    ask(game, "apply_impulse", "it", Vec3(200, 0, 0))
    game.advance(2)
    assert where(game, "it").x == approx(4**2 / (2 * 8), rel=0.05)


@pytest.mark.parametrize(("mass", "moves"), [(20, True), (400, False)])
def test_it_shoves_a_body_as_far_as_its_strength_goes(mass, moves):
    game = playing(floor=FLOOR, box=crate((1.5, 0.5, 0), mass=mass), it=walker())
    end = walk(game, 3, it=(1.5, 0, 0))[-1]
    assert end.x > 3.8 if moves else end.x < 0.65
    assert where(game, "box") in near(end.x + 0.9, 0.5, end.z, within=0.1)


def test_characters_never_overlap_and_two_that_meet_head_on_pass():
    game = playing(floor=FLOOR, a=walker((-2, 0, 0)), b=walker((2, 0, 0)))
    for _ in range(180):
        walk(game, 1 / 60, a=(3, 0, 0), b=(-3, 0, 0))
        assert glm.distance(where(game, "a"), where(game, "b")) > 0.78
    assert where(game, "a").x > 5 and where(game, "b").x < -5


def test_one_that_stands_is_a_wall_unless_its_layer_is_ignored():
    others = {"post": walker((2, 0, 0)), "ghost": walker((1, 0, 0), layer="ghost")}
    game = playing(floor=FLOOR, it=walker(ignores=["ghost"]), **others)
    assert walk(game, 1, it=(3, 0, 0))[-1] in near(1.2, 0, 0, within=0.01)
    assert where(game, "post") in near(2, 0, 0)


def test_it_comes_out_of_what_it_starts_in():
    heap = {f"w{n}": walker() for n in range(5)}
    game = playing(floor=FLOOR, sunk=walker((9, -0.3, 0)), **heap)
    game.advance(2)
    assert where(game, "sunk") in near(9, 0, 0, within=0.01)
    places = [where(game, each) for each in heap]
    assert all(abs(each.y) < 0.002 and glm.length(each) < 1.5 for each in places)
    assert min(itertools.starmap(glm.distance, itertools.combinations(places, 2))) > 0.75


@pytest.mark.parametrize("velocity", [(2, 0, 0), (0, 3, 0), (1, -3, 0)])
def test_a_platform_carries_it(velocity):
    lift = crate((0, -0.5, 0), (3, 1, 3), motion="kinematic")
    game = playing(lift=lift, it=walker())
    game.step()
    ask(game, "set_velocity", "lift", Vec3(velocity))
    game.advance(2)
    assert where(game, "it") in near(*(2 * Vec3(velocity)), within=0.01)


@pytest.mark.parametrize("radius", [0, 2])
def test_a_turning_platform_turns_it_also_after_a_restore(radius):
    disc = crate((0, -0.5, 0), (9, 1, 9), motion="kinematic")
    game, other = (playing(disc=disc, it=walker((0, 0, radius))) for _ in range(2))
    game.step()
    ask(game, "set_angular_velocity", "disc", Vec3(0, math.pi / 2, 0))
    game.advance(0.5)
    other.restore(game.snapshot())
    for each in (game, other):
        each.advance(0.5)
    assert where(game, "it") in near(radius, 0, 0, within=0.02)
    assert ask(game, "forward", "it") in near(1, 0, 0, within=0.01)
    assert other.snapshot() == game.snapshot()


def test_a_moving_wall_shoves_it():
    wall = crate((-2, 1, 0), (1, 2, 9), motion="kinematic", velocity=(2, 0, 0))
    game = playing(floor=FLOOR, wall=wall, it=walker())
    game.advance(3)
    assert where(game, "it") in near(4.9, 0, 0, within=0.06)


@pytest.mark.parametrize("velocity", [(0, -4, 0), (2, 0, 0)])
def test_nothing_squeezes_it_through_a_floor_or_a_wall(velocity):
    start = tuple(Vec3(0, 0.5, 0) - Vec3(velocity) * 0.75)
    size = (9, 1, 9) if velocity[1] else (1, 9, 9)
    press = crate(start, size, motion="kinematic", velocity=velocity)
    game = playing(floor=FLOOR, wall=block((1, 1, 0), (0.1, 2, 9)), press=press, it=walker())
    trail = walk(game, 2, it=(0, 0, 0))
    assert all(each.y > -0.1 and each.x < 0.56 for each in trail)
    assert trail[-1].y == approx(0, abs=1e-3)


def test_a_lift_that_sinks_into_the_floor_leaves_it_on_the_floor():
    lift = crate((0, -0.3, 0), (4, 1, 4), motion="kinematic", velocity=(0, -1, 0))
    game = playing(floor=FLOOR, lift=lift, it=walker((0.37, 0.2, 0.74)))
    game.advance(0.5)
    assert where(game, "it") in near(0.37, 0, 0.74)


def test_it_lands_on_top_of_a_floor_that_is_kilometres_wide():
    walkers = {f"w{n}": walker((n * 3 - 6, [0, -0.13, 1][n % 3], n * 3 - 6)) for n in range(6)}
    game = playing(floor=block((0, -0.5, 0), (4000, 1, 4000)), **walkers)
    game.advance(1)
    assert [where(game, each).y for each in walkers] == approx([0] * 6, abs=1e-3)


def test_a_giant_takes_a_giants_steps():
    giant = group(scale=(3, 3, 3), legs=character())
    game = playing(floor=FLOOR, it=giant, step=block((5, 0, 0), (4, 1.8, 9)))
    assert walk(game, 1, it=(4, 0, 0))[-1] in near(4, 0.9, 0, within=0.01)


def test_no_blow_throws_it_faster_than_a_save_can_hold():
    game = playing(it=walker(gravity_scale=0))
    ask(game, "apply_impulse", "it", Vec3(1e38, 0, 0))
    game.restore(game.snapshot())
    game.step()
    assert ask(game, "velocity", "it") in near(10_000, 0, 0, within=1)


def test_it_walks_in_the_worlds_space_under_a_parent_and_past_what_it_carries():
    shield = crate((0.4, 1, 0), (0.2, 1, 1), motion="kinematic")
    it = group(legs=character(), shield=shield)
    party = group(position=(1, 0, 1), rotation=(0, 40, 0), scale=(2, 2, 2), it=it)
    game = playing(floor=FLOOR, wall=block((6.5, 1, 0), (1, 9, 30)), party=party)
    assert walk(game, 3, **{"party/it": (3, 0, 0)})[-1] in near(5.2, 0, 1, within=0.01)


def test_with_no_gravity_it_flies():
    game = playing(roof=block((0, 5.5, 0), (30, 1, 30)), it=walker(gravity_scale=0))
    assert walk(game, 2, it=(1, 3, 0))[-1] in near(2, 3.2, 0, within=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_in_a_walled_yard_of_rubble_it_never_sinks_escapes_or_leaps(seed):
    draw = random.Random(seed).uniform
    nodes = {
        f"rock{n}": block(
            (draw(-4, 4), 0, draw(-4, 4)),
            (draw(0.3, 2), draw(0.1, 1.2), draw(0.3, 2)),
            (draw(-30, 30), draw(0, 90), draw(-30, 30)),
        )
        for n in range(25)
    }
    for n, (x, z) in enumerate([(5, 0), (-5, 0), (0, 5), (0, -5)]):
        nodes[f"wall{n}"] = block((x, 2, z), (0.1 if x else 11, 8, 0.1 if z else 11))
    game = playing(floor=FLOOR, it=walker((0, 2, 0)), **nodes)
    trail = []
    for _ in range(20):
        trail += walk(game, 0.5, it=(draw(-4, 4), 0, draw(-4, 4)))
    assert all(each.y > -0.01 and max(abs(each.x), abs(each.z)) < 4.58 for each in trail)
    assert max(glm.distance(a, b) for a, b in itertools.pairwise(trail)) < 0.45
