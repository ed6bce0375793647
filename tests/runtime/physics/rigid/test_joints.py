"""Joints against formulas, with their limits and motors."""

import itertools
import math

import pytest
from pyglm import glm
from pytest import approx

from support.solids import G, ask, ball, crate, group, joint, near, playing, where
from wirework.runtime import Vec3

AWAKE = {"can_sleep": False, "angular_damping": 0}


def trail_of(game, path, seconds):
    return [game.step() or where(game, path) for _ in range(round(seconds * 60))]


def period_of(values):
    ups = [n + a / (a - b) for n, (a, b) in enumerate(itertools.pairwise(values)) if a < 0 <= b]
    return (ups[-1] - ups[0]) / (len(ups) - 1) / 60


def door(**keys):
    """It reaches along +X from a post at the origin."""
    hinge = joint(kind="hinge", position=(-1, 0, 0), **keys)
    return crate((1, 0, 0), (2, 2, 0.1), mass=20, children={"hinge": hinge})


def angle_of(game):
    x, _, z = where(game, "door")
    return math.degrees(math.atan2(-z, x))


@pytest.mark.parametrize("kind", ["hinge", "ball", "rope"])
def test_a_pendulum_has_the_period_of_the_formula(kind):
    if kind == "rope":
        tie = joint(kind=kind, other_point=(0, 0, 0))
    else:
        tie = joint(kind=kind, position=(0, 2, 0), axis=(0, 0, 1))
    bob = ball((0, -2, 0), 0.05, velocity=(0.3, 0, 0), children={"tie": tie}, **AWAKE)
    trail = trail_of(playing(bob=bob), "bob", 9)
    assert period_of([each.x for each in trail]) == approx(math.tau * math.sqrt(2 / G), rel=0.01)
    assert all(glm.length(each) == approx(2, abs=0.005) for each in trail)


def test_a_spring_has_the_sag_and_the_period_of_the_formulas():
    def hung(damping):
        tie = joint(kind="spring", other="hook", stiffness=50, damping=damping)
        weight = ball((0, -1, 0), mass=2, children={"tie": tie}, **AWAKE)
        return trail_of(playing(hook=group(), weight=weight), "weight", 5)

    rest = -1 - 2 * G / 50
    assert hung(20)[-1].y == approx(rest, abs=0.005)
    expected = math.tau * math.sqrt(2 / 50)
    assert period_of([each.y - rest for each in hung(0)]) == approx(expected, rel=0.01)


def test_a_slack_rope_lets_a_body_fall_to_its_length():
    tie = joint(kind="rope", other_point=(0, 0, 0), length=6)
    trail = trail_of(playing(it=ball((0, -1, 0), children={"tie": tie})), "it", 3)
    assert trail[29].y == approx(-1 - G / 8, abs=0.02) and trail[-1].y == approx(-6, abs=0.01)


def test_a_hinge_stops_at_its_limits():
    game = playing(door=door(limits=(-20, 70)))
    for spin, limit in ((3, 70), (-9, -20)):
        ask(game, "set_angular_velocity", "door", Vec3(0, spin * 4, 0))
        game.advance(1)
        assert angle_of(game) == approx(limit, abs=1)
    assert where(game, "door").y == approx(0, abs=0.005)


def test_a_motor_keeps_a_speed_goes_to_a_target_and_lets_go():
    game = playing(door=door(speed=45))
    game.advance(2)
    assert angle_of(game) == approx(90, abs=1.5)
    ask(game, "drive_joint", "door/hinge", None, -30)
    game.advance(5)  # and it falls asleep
    assert angle_of(game) == approx(-30, abs=0.5)
    ask(game, "drive_joint", "door/hinge", 60, None)
    game.advance(0.5)
    ask(game, "drive_joint", "door/hinge", None, None)
    ask(game, "set_angular_velocity", "door", Vec3(0, -4, 0))
    ask(game, "set_velocity", "door", Vec3(0))
    game.advance(0.5)
    assert ask(game, "angular_velocity", "door").y == approx(-1, abs=0.05)  # a quarter is spin


@pytest.mark.parametrize(("strength", "end"), [(120, 2), (80, -1)])
def test_a_slider_lifts_what_its_motor_is_strong_enough_for(strength, end):
    rail = joint(kind="slider", limits=(-1, 2), speed=1, strength=strength)
    game = playing(it=crate((0, 0, 0), mass=10, velocity=(5, 0, 0), children={"rail": rail}))
    game.advance(4)
    assert where(game, "it") in near(0, end, 0, within=0.01)


def test_two_bodies_that_are_fixed_together_share_a_push_until_one_is_destroyed():
    weld = {"weld": joint(other="../a")}
    game = playing(
        a=crate((0, 0, 0), mass=1, gravity_scale=0, rotation=(10, 20, 30)),
        b=crate((0.5, 0, 0), mass=3, gravity_scale=0, children=weld),
    )
    ask(game, "apply_impulse", "a", Vec3(8, 0, 0))
    game.advance(1)
    assert where(game, "b") - where(game, "a") in near(0.5, 0, 0)
    assert ask(game, "velocity", "b") in near(2, 0, 0)
    game.destroy("a")
    game.advance(1)
    assert ask(game, "velocity", "b") in near(2, 0, 0)


def test_a_body_drops_when_the_plain_object_that_it_hangs_from_is_destroyed():
    game = playing(hook=group(), it=ball((0, -1, 0), children={"tie": joint(other="hook")}))
    game.advance(3)
    game.destroy("hook")
    game.advance(1)
    assert where(game, "it").y == approx(-1 - G / 2, abs=0.1)


def test_a_joint_that_ties_nothing_is_refused():
    with pytest.raises(ValueError, match="'post/tie' is on no body"):
        playing(post=group(tie=joint()))
    with pytest.raises(LookupError, match="is to 'hok', which is not in the world"):
        playing(it=ball((0, 0, 0), children={"tie": joint(other="hok")}))
    with pytest.raises(ValueError, match="the same body at both ends"):
        playing(it=ball((0, 0, 0), children={"tie": joint(other=".")}))
