"""Point masses against the formulas of mechanics, through scene and physics graph files."""

import math

import numpy as np
import pytest

from support.masses import FLOOR, G, ball, collider, in_space, on_earth, position, track, velocity
from support.physics_graphs import field
from wirework.nodes import Vec3


def crossings(values):
    """The moments, in ticks, at which some values fall through zero."""
    ticks = np.flatnonzero((values[:-1] > 0) & (values[1:] <= 0))
    return ticks + values[ticks] / (values[ticks] - values[ticks + 1])


@pytest.mark.parametrize("angle", [20, 45])
def test_a_projectile_has_its_range(write, angle):
    turn = math.radians(angle)
    launch = [20 * math.cos(turn), 20 * math.sin(turn), 0]
    places, _ = track(on_earth(write, ball("shot", velocity=launch)), "shot", 180)
    (landing,) = crossings(places[:, 1])
    reached = np.interp(landing, np.arange(181), places[:, 0])
    assert reached == pytest.approx(20**2 * math.sin(2 * turn) / G, rel=2e-4)
    assert places[120] == pytest.approx([2 * launch[0], 2 * launch[1] - 2 * G, 0], abs=1e-5)


def test_quadratic_drag_gives_its_whole_curve_to_terminal_velocity(write):
    game = on_earth(write, ball("drop", mass=2), air=field("drag", linear=0, quadratic=0.4))
    places, speeds = track(game, "drop", 400)
    terminal, seconds = math.sqrt(2 * G / 0.4), np.arange(401) / 60
    assert -speeds[:, 1] == pytest.approx(terminal * np.tanh(G * seconds / terminal), abs=1e-3)
    assert -speeds[-1, 1] == pytest.approx(terminal, rel=1e-6)
    fallen = terminal**2 / G * np.log(np.cosh(G * seconds / terminal))
    assert -places[:, 1] == pytest.approx(fallen, abs=1e-3)


@pytest.mark.parametrize(
    ("drag", "terminal"),
    [
        (field("drag", linear=1e5), G / 1e5),
        (field("drag", linear=0, quadratic=1000), math.sqrt(G / 1000)),
        (field("expression", expression="velocity * -5000"), G / 5000),
    ],
)
def test_a_drag_far_too_strong_for_the_tick_is_stable(write, drag, terminal):
    game = on_earth(write, ball("mote", velocity=[50, 0, 0]), syrup=drag)
    _, speeds = track(game, "mote", 60)
    assert speeds[:, 0].min() > -0.05 and np.abs(speeds[1:]).max() < 50
    assert speeds[-1] == pytest.approx([0, -terminal, 0], abs=terminal * 1e-3)


def test_a_spring_has_its_period_and_keeps_its_swing(write):
    game = in_space(write, ball("bob", (1, 0, 0), mass=2), coil=field("spring", stiffness=8))
    places, _ = track(game, "bob", 650)
    assert np.diff(crossings(places[:, 0])) / 60 == pytest.approx(math.tau * 0.5, rel=1e-4)
    assert np.abs(places[-200:, 0]).max() == pytest.approx(1, abs=2e-4)


def test_an_orbit_keeps_its_energy_over_ten_thousand_steps(write):
    planet = field("attractor", strength=400)
    game = in_space(write, ball("moon", (10, 0, 0), velocity=[0, 0, 5.5]), planet=planet)
    places, speeds = track(game, "moon", 10_000)
    energy = (speeds**2).sum(axis=1) / 2 - 400 / np.linalg.norm(places, axis=1)
    assert energy == pytest.approx(5.5**2 / 2 - 40, rel=1e-4)
    assert np.cross(places, speeds)[:, 1] == pytest.approx(-55, rel=1e-5)
    kepler = math.tau * math.sqrt((400 / (2 * -energy[0])) ** 3 / 400)
    periods = np.diff(crossings(places[:, 2])) / 60
    assert len(periods) > 20 and periods == pytest.approx(kepler, rel=3e-4)


def test_a_force_across_the_velocity_turns_it_and_keeps_the_speed(write):
    magnet = field("expression", expression="cross(velocity, vec3(0, 2, 0))")
    places, speeds = track(in_space(write, ball("ion", velocity=[3, 0, 0]), b=magnet), "ion", 400)
    assert np.linalg.norm(speeds, axis=1) == pytest.approx(3, rel=1e-3)
    assert np.ptp(places[:, 2]) == pytest.approx(2 * 3 / 2, rel=1e-3)


@pytest.mark.parametrize("bounce", [0, 0.5, 1])
@pytest.mark.parametrize("speed", [0.25, 900])
def test_a_head_on_blow_keeps_momentum_and_has_its_bounce(write, bounce, speed):
    scene = ball("a", mass=3, velocity=[speed, 0, 0], bounce=bounce) | ball("b", (0.3, 0, 0))
    game = in_space(write, scene)
    game.advance(0.5)
    after = [speed * (3 - bounce) / 4, speed * 3 * (1 + bounce) / 4]
    assert [velocity(game, each)[0] for each in "ab"] == pytest.approx(after, rel=1e-6)
    since = 0.5 - 0.1 / speed
    places = [0.1 + after[0] * since, 0.3 + after[1] * since]
    assert [position(game, each)[0] for each in "ab"] == pytest.approx(places, rel=1e-5)


def test_a_glancing_blow_of_equals_sends_them_off_at_a_right_angle(write):
    cue = ball("a", (-1, 0, 0.1), velocity=[200, 0, 0], bounce=1, friction=0)
    game = in_space(write, cue | ball("b"))
    game.step()
    a, b = velocity(game, "a"), velocity(game, "b")
    assert a + b == pytest.approx([200, 0, 0], abs=1e-4)
    assert b == pytest.approx([150, 0, -200 * math.sqrt(3) / 4], rel=1e-5)


def test_a_cradle_passes_the_blow_to_its_last_ball(write):
    scene = ball("z", (-1, 0, 0), velocity=[2, 0, 0], radius=0.125, bounce=1)
    for index, name in enumerate("dcba"):
        scene |= ball(name, (index / 4, 0, 0), radius=0.125, bounce=1)
    game = in_space(write, scene)
    game.advance(0.5)
    assert [velocity(game, each)[0] for each in "zdcba"] == pytest.approx([0, 0, 0, 0, 2], abs=1e-6)


def test_a_bullet_strikes_the_nearest_of_those_in_its_way(write):
    scene = ball("shot", velocity=[2000, 0, 0], bounce=1)
    game = in_space(write, scene | ball("a", (5, 0, 0)) | ball("b", (2, 0, 0)))
    game.step()
    assert position(game, "shot")[0] == pytest.approx(1.8, abs=1e-4)


def test_each_bounce_rises_by_the_square_of_its_share(write):
    game = on_earth(write, FLOOR | ball("ball", (0, 2.1, 0), bounce=0.8))
    places, speeds = track(game, "ball", 420)
    peaks = [places[round(tick), 1] - 0.1 for tick in crossings(speeds[:, 1])[:3]]
    assert peaks == pytest.approx([2 * 0.64, 2 * 0.64**2, 2 * 0.64**3], abs=2e-3)
    assert places[-1] == pytest.approx([0, 0.1, 0], abs=1e-6)
    assert speeds[-1] == pytest.approx([0, 0, 0], abs=1e-9)


def test_a_push_from_the_ground_has_the_same_range(write):
    game = on_earth(write, FLOOR | ball("ball", (0, 0.125, 0), mass=2, radius=0.125))
    game.advance(0.1)
    game.world.apply_impulse(game.world.find("ball"), Vec3(10, 10, 0))
    game.advance(1)
    assert position(game, "ball") == pytest.approx([5, 5.125 - G / 2, 0], abs=1e-4)


def test_friction_stops_a_slide_where_coulomb_says(write):
    game = on_earth(write, FLOOR | ball("puck", (0, 0.1, 0), velocity=[6, 0, 0], friction=0.18))
    game.advance(2.5)
    assert position(game, "puck")[0] == pytest.approx(6**2 / (2 * 0.3 * G), rel=1e-3)


@pytest.mark.parametrize("slope", [25, 35])
def test_it_stays_on_a_slope_only_within_the_angle_of_friction(write, slope):
    sine, cosine = math.sin(math.radians(slope)), math.cos(math.radians(slope))
    start = np.array([-sine, cosine, 0]) * 0.6
    ramp = {"ramp": collider((50, 1, 50), rotation=[0, 0, slope])}
    game = on_earth(write, ramp | ball("puck", start.tolist()))
    game.advance(2)
    slid = max(G * (sine - 0.5 * cosine), 0) * 2**2 / 2
    assert np.linalg.norm(position(game, "puck") - start) == pytest.approx(slid, abs=1e-3)
