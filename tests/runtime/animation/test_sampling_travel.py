import numpy as np
import pytest

from support.gltf_formulas import matrix
from support.rigs import turn
from support.skeletons import body_of, joint
from wirework.runtime.animation.binding import bind
from wirework.runtime.animation.poses import matrices
from wirework.runtime.animation.sampling_travel import RootMotion
from wirework.runtime.assets.clips import Clip, Track

UP = (0, 1, 0)
LIMBS = {
    "left": joint("hips", (1, 0, 0)),
    "left_foot": joint("left", (0, -1, 0)),
    "right": joint("hips", (-1, 0, 0)),
    "right_foot": joint("right", (0, -1, 0)),
}
PLAIN = body_of({"armature": joint(), "hips": joint("armature", UP), **LIMBS})
AWKWARD = body_of(
    {
        "armature": joint(None, (0.2, 0, 0.1), turn(90, (1, 0, 0)), (-0.5, 0.5, 0.5)),
        "hips": joint("armature", (0.3, 0.2, -2)),
        **LIMBS,
        "prop": joint("armature"),
    },
    base=matrix((0, 0, 0), turn(30, UP), (2, 2, 2)),
)


def motion_of(*tracks, body=PLAIN, **options):
    return RootMotion(bind(Clip.of("any", tracks), body), **options)


def ground(x, z, yaw):
    return matrix((x, 0, z), turn(np.degrees(yaw), UP), (1, 1, 1))


def wandering():
    random, times = np.random.default_rng(0), [0, 0.3, 0.9, 1.5]
    places = random.normal(size=(2, 4, 3))
    places[0, 0] = AWKWARD.rest[1, :3]
    turns = [turn(40 * n, (0.1, 0.2, 1)) for n in range(4)]
    return [
        Track("hips", "position", times, places[0]),
        Track("hips", "rotation", times, turns),
        Track("prop", "position", times, places[1]),
    ]


def test_travel_adds_up_across_loops_and_backwards_and_leaves_height_in_the_pose():
    motion = motion_of(Track("hips", "position", [0, 1, 2], [(0, 1, 0), (0, 2, 1), (0, 1, 4)]))
    found = motion.between([0, 1, 1.5, 0.5, 3], [1, 2, 6.5, -0.5, 3])
    np.testing.assert_allclose(found, [(0, z, 0) for z in (1, 3, 10, -2, 0)], atol=1e-6)
    np.testing.assert_allclose(motion.in_place.sample(1).joints[0, 1, :3], (0, 2, 0), atol=1e-6)


def test_four_loops_of_a_quarter_circle_come_home():
    place = Track("hips", "position", [0, 1], [(0, 1, 0), (1, 1, 1)])
    facing = Track("hips", "rotation", [0, 1], [turn(0), turn(90, UP)])
    wanted = [(2, 0, np.pi), (0, 0, 2 * np.pi), (1, -1, -np.pi / 2)]
    np.testing.assert_allclose(
        motion_of(place, facing).between([0] * 3, [2, 4, -1]), wanted, atol=1e-5
    )
    np.testing.assert_allclose(motion_of(place, facing, turns=False).between(0, 2), [(2, 2, 0)])


def test_the_travel_and_the_pose_in_place_make_the_clip_on_an_awkward_rig():
    bound, times = bind(Clip.of("any", wandering()), AWKWARD), np.linspace(0, 1.49, 23)
    motion = RootMotion(bound)
    held = matrices(motion.in_place.sample(times))[:, 1:]
    moved = np.array([ground(*each) for each in motion.between(0 * times, times)])
    np.testing.assert_allclose(
        moved[:, None] @ held, matrices(bound.sample(times))[:, 1:], atol=2e-3
    )
    assert np.ptp(held[:, 0, [0, 2], 3], axis=0).max() < 1e-5


def test_many_short_steps_go_where_one_long_step_does():
    motion, times = motion_of(*wandering(), body=AWKWARD), np.linspace(-2.2, 5.3, 100)
    steps = [ground(*each) for each in motion.between(times[:-1], times[1:])]
    whole = ground(*motion.between(times[0], times[-1])[0])
    np.testing.assert_allclose(np.linalg.multi_dot(steps), whole, atol=1e-6)


def test_a_turn_on_the_spot_may_pass_a_whole_circle():
    spin = Track("hips", "rotation", range(5), [turn(100 * n, UP) for n in range(5)])
    assert np.degrees(motion_of(spin).between(0, 8)[0, 2]) == pytest.approx(800, abs=1e-3)


def test_a_somersault_and_a_wave_turn_nobody():
    roll = Track("hips", "rotation", range(5), [turn(90 * n, (1, 0.01, 0)) for n in range(5)])
    assert abs(motion_of(roll).between(np.zeros(40), np.linspace(0, 4, 40))).max() < 0.01
    wave = Track("left", "rotation", [0, 1], [turn(0), turn(90, UP)])
    assert not motion_of(wave).between(0, 0.5).any()


def test_a_clip_of_no_length_goes_nowhere():
    assert not motion_of(Track("hips", "position", [0], (1, 1, 1))).between(0, 3).any()
