import subprocess
import sys

import numpy as np
import pytest

from support.gltf_formulas import Gltf
from support.rigs import arm, turn
from support.skeletons import body_of, by_the_specification, joint, random_turns, same_turns
from wirework.runtime.animation.binding import bind
from wirework.runtime.animation.poses import Body, matrices
from wirework.runtime.assets.clips import INTERPOLATIONS, Clip, Track
from wirework.runtime.assets.loading import load_rig
from wirework.runtime.crowds import uncompiled

BODY = body_of(
    {"root": joint(), "arm": joint("root", (1, 2, 3)), "leg": joint("root", (0, -1, 0))},
    {"smile": 0.25, "blink": 0.5},
)


def random_tracks(random, interpolation):
    """Each has its own times, and one has a single key."""
    rows, tracks = 3 if interpolation == "cubic" else 1, []
    channels = [("arm", "position", 3, 9), ("arm", "rotation", 4, 7), ("arm", "scale", 3, 1)]
    for target, part, size, count in [*channels, ("blink", "weight", 1, 40)]:
        values = random.normal(size=(count, rows, size))
        if part == "rotation":
            values[:, rows // 2] = random_turns(random, count)
        tracks.append(Track(target, part, np.sort(random.random(count)), values, interpolation))
    return tracks


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_tracks_follow_the_specification_at_between_and_beyond_their_keys(interpolation):
    random = np.random.default_rng(1)
    tracks = random_tracks(random, interpolation)
    times = np.concatenate([random.uniform(-0.2, 1.2, 50), *(each.times for each in tracks[:2])])
    pose = bind(Clip.of("any", tracks), BODY).sample(times)
    found = [*np.split(pose.joints[:, 1], [3, 7], axis=1), pose.morphs[:, 1:]]
    for track, ours in zip(tracks, found, strict=True):
        wanted = [by_the_specification(track, time) for time in times]
        np.testing.assert_allclose(ours, wanted, atol=2e-6)
        np.testing.assert_allclose(track.at(times), wanted, atol=1e-7)
    assert (pose.joints[:, [0, 2]] == BODY.rest[[0, 2]]).all()
    assert (pose.morphs[:, 0] == 0.25).all()


def test_a_rotation_goes_the_short_way_at_an_even_speed():
    track = Track("arm", "rotation", [0, 1], [turn(0), turn(200)])
    pose = bind(Clip.of("any", [track]), BODY).sample([0.25, 0.5])
    assert same_turns(pose.joints[:, 1, 3:7], [turn(-40), turn(-80)])


def test_a_step_is_taken_at_its_time_as_typed_and_two_keys_at_one_time_jump():
    step = Track("smile", "weight", [0, 0.1], [0, 1], "step")
    jump = Track("blink", "weight", [0, 0.1, 0.1, 0.2], [0, 1, 5, 6])
    pose = bind(Clip.of("any", [step, jump]), BODY).sample([0.099, 0.1, 0.15])
    np.testing.assert_allclose(pose.morphs, [[0, 0.99], [1, 5], [1, 5.5]], atol=1e-6)


def test_a_chain_and_a_lone_character_get_just_what_the_crowd_does():
    random = np.random.default_rng(2)
    bound = bind(Clip.of("any", random_tracks(random, "linear")), BODY)
    times, chain = random.random(70), BODY.only([1])
    whole, part = bound.sample(times), bound.sample(times, chain)
    assert chain.joints.tolist() == [0, 1]
    assert (matrices(part) == matrices(whole)[:, :2]).all()
    assert part.morphs.shape == (70, 0)
    assert (bound.sample(times[69]).joints == whole.joints[69:]).all()
    with uncompiled():
        np.testing.assert_allclose(bound.sample(times[:2]).joints, whole.joints[:2], atol=1e-6)


def test_a_character_of_no_weight_is_left_at_rest():
    bound = bind(Clip.of("any", [Track("arm", "position", [0], [7, 7, 7])]), BODY)
    assert bound.sample([0, 0], weights=[0, 0.1]).joints[:, 1, 0].tolist() == [1, 7]


@pytest.mark.parametrize("name", ["Fox", "RiggedFigure", "InterpolationTest"])
def test_sample_models_joints_are_where_the_specification_puts_them(conformance, tmp_path, name):
    path = tmp_path / "model.glb"
    path.write_bytes((conformance / "gltf" / name / f"{name}.glb").read_bytes())
    (tmp_path / "model.glb.import.toml").write_text("compression_error = 0")
    rig, gltf = load_rig(path), Gltf(path)
    nodes = [[each.get("name") for each in gltf.nodes].index(n) for n in rig.skeleton.names]
    for number, clip in enumerate(rig.clips.values()):
        times = np.array([0.13, 0.61, 0.97]) * clip.seconds
        for time, ours in zip(times, matrices(bind(clip, Body(rig)).sample(times)), strict=True):
            world = gltf.world_matrices(gltf.animated(number, time))
            np.testing.assert_allclose(ours, [world[each] for each in nodes], atol=2e-4)


def test_loading_an_animated_model_needs_no_numba(tmp_path):
    code = (
        "import sys; from wirework.runtime.assets.loading import load_rig;"
        "assert load_rig(sys.argv[1]).clips and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-P", "-c", code, arm().save(tmp_path / "a.glb")], check=True)
