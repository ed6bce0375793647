from dataclasses import replace

import numpy as np
import pytest

from support.gltf_formulas import skinned
from support.rigs import arm, turn
from support.skeletons import posed_plainly, random_turns
from wirework.runtime.assets.clips import INTERPOLATIONS, Clip, Track
from wirework.runtime.assets.compressing import compress
from wirework.runtime.assets.loading import load_rig

TIMES = np.arange(91) / 30


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    return load_rig(arm().save(tmp_path_factory.mktemp("arm") / "arm.glb"))


def dance(interpolation):
    """Every kind of track, on a skeleton whose scale magnifies the errors below it."""

    def turning(speed, axis):
        return lambda t: turn(80 * np.sin(speed * t), (axis, np.cos(t), 1))

    curves = {
        ("root", "position"): lambda t: (t, np.sin(3 * t), 0),
        ("root", "scale"): lambda t: (2 + np.sin(t), 2, 2),
        ("shoulder", "rotation"): turning(2, 1),
        ("elbow", "rotation"): turning(3, -1),
        ("bulge", "weight"): lambda t: [1 + np.sin(2 * t)],
    }
    tracks = []
    for channel, curve in curves.items():
        values = np.array([curve(time) for time in TIMES])
        if interpolation == "cubic":
            slopes = (np.array([curve(time + 1e-6) for time in TIMES]) - values) / 1e-6
            values = np.stack([slopes, values, slopes], axis=1)
        tracks.append(Track(*channel, TIMES, values, interpolation))
    return tracks


def worst_vertex(rig, tracks, clip, times):
    (part,), unpacked = rig.parts, clip.tracks()

    def vertices(tracks, time):
        matrices, weights = posed_plainly(rig, tracks, time)
        positions = part.mesh.positions.astype(float)
        for target in part.targets:
            positions[target.vertices] += weights[target.slot] * target.positions
        joints = matrices[part.joints] @ part.inverse_binds
        return skinned(positions, part.skin.joints, part.skin.weights, joints)

    apart = [vertices(tracks, time) - vertices(unpacked, time) for time in times]
    return np.linalg.norm(apart, axis=-1).max()


@pytest.mark.parametrize("error", [0.001, 0.02])
@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_no_vertex_strays_beyond_the_error_though_much_of_it_is_used(rig, interpolation, error):
    tracks = dance(interpolation)
    clip = compress(Clip.of("dance", tracks), rig, error)
    worst = worst_vertex(rig, tracks, clip, np.random.default_rng(0).uniform(0, 3, 50))
    assert error / 5 < worst <= error
    assert clip.size * 2 < sum(4 * each.values.size for each in tracks)


def test_the_error_holds_between_far_apart_keys_of_wild_turns(rig):
    random = np.random.default_rng(1)
    tracks = [
        Track(name, "rotation", np.sort(random.random(6)), random_turns(random, 6))
        for name in ("root", "shoulder", "elbow")
    ]
    clip = compress(Clip.of("wild", tracks), rig, 0.01)
    assert 0.002 < worst_vertex(rig, tracks, clip, np.linspace(0, 1, 100)) <= 0.01


def test_still_tracks_are_dropped_and_needless_keys_thinned_but_jumps_stay(rig):
    jump = np.insert(TIMES, 30, 1)
    tracks = [
        Track("hand", "position", TIMES, [(0, 1, 0)] * 91),
        Track("hand", "scale", TIMES, [(2, 2, 2)] * 91),
        Track("shoulder", "rotation", TIMES, [turn(50 * time) for time in TIMES]),
        Track("root", "position", jump, [(int(n > 30), 0, 0) for n in range(92)]),
        Track("bulge", "weight", TIMES, TIMES >= 2, "step"),
    ]
    clip = compress(Clip.of("few", tracks, 4, [(0.5, "step")]), rig)
    kept = {
        (each.target, each.part): each.times.tolist() for each in map(clip.track_at, clip.starts)
    }
    assert kept == {
        ("hand", "scale"): [0],
        ("shoulder", "rotation"): [0, 3],
        ("root", "position"): [0, 1, 1, 3],
        ("bulge", "weight"): [0, 2],
    }
    assert (clip.name, clip.seconds, clip.marks) == ("few", 4, ((0.5, "step"),))


def test_a_cubic_bump_between_two_equal_keys_is_not_taken_for_stillness(rig):
    tracks = [Track("bulge", "weight", [0, 1], [(0, 0, 4), (-4, 0, 0)], "cubic")]
    assert compress(Clip.of("bump", tracks), rig).tracks()[0].at(0.5)[0, 0] == pytest.approx(
        1, abs=0.01
    )


@pytest.mark.parametrize("error", [0, 1e-14])
def test_an_error_of_nothing_keeps_every_key(rig, error):
    tracks = [Track("elbow", "rotation", TIMES[:9], random_turns(np.random.default_rng(2), 9))]
    clip = compress(Clip.of("exact", tracks), rig, error)
    np.testing.assert_allclose(clip.tracks()[0].values, tracks[0].values, atol=1e-8)


def test_a_file_with_no_skin_is_still_held_to_the_error_round_its_joints(rig):
    tracks = dance("linear")
    clip = compress(Clip.of("dance", tracks), replace(rig, parts=()))
    assert worst_vertex(rig, tracks, clip, TIMES[::5]) < 0.001


@pytest.mark.parametrize(
    ("times", "values", "fault"),
    [
        ([], [], "no keys"),
        ([0, 1], [(0, 0, 0, 1)], "needs 8 numbers for its keys, not 4"),
        ([0], [(0, np.nan, 0, 1)], "not a number"),
        ([1, 0], [(0, 0, 0, 1)] * 2, "backwards"),
        ([0], [(0, 0, 0, 0)], "zero length"),
    ],
)
def test_an_unsound_track_is_refused_by_name(times, values, fault):
    with pytest.raises(ValueError, match=f"the rotation of 'hand' .*{fault}"):
        Track("hand", "rotation", times, values)
