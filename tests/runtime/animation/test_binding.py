import gc
import weakref

import numpy as np
import pytest

from support.gltf_formulas import matrix
from support.rigs import Figure, column, turn
from support.skeletons import STILL, body_of, joint
from wirework.runtime.animation.binding import bind
from wirework.runtime.animation.poses import Body, matrices
from wirework.runtime.assets.clips import Clip, Track
from wirework.runtime.assets.compressing import compress
from wirework.runtime.assets.loading import load_rig

Z_UP = turn(90, (1, 0, 0))


def person(prefix="", legs=1.0, arms=1.0, is_mixamo=False, elbow=STILL, crouch=0.0, base=None):
    """As Blender exports Mixamo's, the armature lies on its back, and counts in centimetres."""
    unit, height = 100 if is_mixamo else 1, legs - crouch
    hips = joint("Armature", (0, height, 0))
    if is_mixamo:
        hips = joint("Armature", (0, 0, -100 * height), turn(-90, (1, 0, 0)))
    limbs = {
        "Knee": ("Hips", (0, -legs / 2, 0), STILL),
        "Foot": ("Knee", (0, -legs / 2, 0), STILL),
        "Elbow": ("Hips", (arms / 2, 0, 0), elbow),
        "Hand": ("Elbow", (arms / 2, 0, 0), STILL),
    }
    joints = {
        "Armature": joint(rotation=Z_UP if is_mixamo else STILL, scale=1 / unit),
        f"{prefix}Hips": hips,
        **{prefix + n: joint(prefix + a, unit * np.array(b), c) for n, (a, b, c) in limbs.items()},
    }
    return body_of(joints, base=base)


def stroll(source, error=1e-5):
    """Keys everything, as exporters do. The hips go 2 m along Z and a quarter turn about Y."""
    names, rest = source.skeleton.names, source.rest
    tracks = [
        Track(name, part, [0, 1], [value, value])
        for name, each in zip(names, rest, strict=True)
        for part, value in zip(
            ("position", "rotation", "scale"), np.split(each, [3, 7]), strict=True
        )
    ]
    below = np.linalg.inv(source.skeleton.rest_matrices[0])[:3, :3]
    tracks.append(Track(names[1], "position", [0, 1], np.array([(0, 1, 0), (0, 1, 2)]) @ below.T))
    quarter = (-0.5, 0.5, -0.5, 0.5) if rest[0, 3] else turn(90, (0, 1, 0))
    tracks.append(Track(names[1], "rotation", [0, 1], [rest[1, 3:7], quarter]))
    return compress(Clip.of("stroll", tracks), source.rig, error)


def places(clip, body, time=1.0):
    return matrices(bind(clip, body).sample(time))[0, 1:, :3, 3]


def strolled(legs=1.0, arms=1.0):
    hips = np.array([0, legs, 2 * legs])
    return hips + np.array(
        [(0, 0, 0), (0, -legs / 2, 0), (0, -legs, 0), (0, 0, -arms / 2), (0, 0, -arms)]
    )


@pytest.mark.parametrize("error", [0, 1e-5])
@pytest.mark.parametrize(
    ("theirs", "ours"), [(False, False), (True, False), (False, True), (True, True)]
)
def test_a_rig_keeps_its_own_proportions_units_and_axes(theirs, ours, error):
    clip = stroll(person("mixamorig:", is_mixamo=theirs), error)
    body = person("mixamorig1:", legs=0.5, arms=1.5, is_mixamo=ours)
    np.testing.assert_allclose(places(clip, body), strolled(0.5, 1.5), atol=1e-4)


def test_travel_grows_with_the_scale_that_the_model_is_imported_at():
    body = person(base=matrix((0, 0, 0), STILL, (3, 3, 3)))
    np.testing.assert_allclose(places(stroll(person()), body), strolled(3, 3), atol=1e-4)


def test_a_file_whose_rest_is_a_frame_of_its_clip_still_gives_that_pose():
    clip = stroll(person(elbow=turn(90), crouch=0.4))
    assert "Elbow" not in [clip.track_at(each).target for each in clip.starts]
    np.testing.assert_allclose(
        places(clip, person(), 0)[[0, 4]], [(0, 1, 0), (0.5, 1.5, 0)], atol=1e-4
    )


@pytest.mark.parametrize(
    "name", ["Elbow", "mixamorig:Elbow", "mixamorigElbow", "Rig|elbow", "a:b:ELBOW"]
)
def test_names_match_whatever_their_namespace_and_case(name):
    clip = Clip.of("wave", [Track(name, "rotation", [0], turn(90))])
    np.testing.assert_allclose(places(clip, person("hero:"))[4], (0.5, 1.5, 0), atol=1e-6)


def test_a_name_that_fits_two_joints_moves_neither_and_is_reported():
    body = body_of({"a:Hand": joint(), "b:Hand": joint()})
    bound = bind(
        Clip.of("wave", [Track(n, "position", [0], [1, 0, 0]) for n in ("Hand", "b:Hand")]), body
    )
    assert bound.sample(0).joints[0, :, 0].tolist() == [0, 1]
    assert bound.unmatched == ("Hand",)


def test_a_clip_that_moves_nothing_here_says_what_each_side_has():
    stranger = body_of({"Armature": joint(), "stem": joint("Armature")})
    with pytest.raises(
        LookupError, match=r"'stroll' moves nothing .* 'Hips', .* 'Armature', 'stem'"
    ):
        bind(stroll(person()), stranger)


def test_a_morph_keyed_to_zero_is_zero_though_it_rests_elsewhere():
    body = body_of({"face": joint()}, {"smile": 0.7, "blink": 0.3})
    clip = compress(Clip.of("blank", [Track("smile", "weight", [0, 1], [0, 0])]), body.rig)
    assert not len(clip.starts)
    np.testing.assert_allclose(bind(clip, body).sample(0).morphs, [[0, 0.3]])


def test_a_prop_that_hangs_below_the_feet_is_no_leg(tmp_path):
    def rig(sword):
        figure = Figure()
        figure.joint("Hips", None, (0, 1, 0))
        figure.joint("Foot", "Hips", (0, -0.9, 0))
        figure.joint("Sword", "Hips", (0, -sword, 0))
        figure.mesh("skin", *column([0, 1]), weights={"Hips": [0.5] * 8, "Foot": [0.5] * 8})
        figure.keys("walk", "Hips", "position", [0, 1], [(0, 1, 0), (0, 1, 2)])
        return load_rig(figure.save(tmp_path / f"{sword}.glb"))

    pose = bind(rig(0.5).clips["walk"], Body(rig(1))).sample(1)
    np.testing.assert_allclose(pose.joints[0, 0, :3], (0, 1, 2), atol=1e-3)


def test_a_clip_is_fitted_to_each_rig_once_and_neither_is_kept_alive(monkeypatch):
    source, tall = person(), person(legs=2.0)
    clip = stroll(source)
    first = [bind(clip, each).sample(1.0).joints for each in (source, tall)]
    assert not np.allclose(*first)
    with monkeypatch.context() as patch:
        patch.setattr(Clip, "tracks", lambda _: pytest.fail("it was unpacked again"))
        assert (bind(clip, Body(tall.rig)).sample(1.0).joints == first[1]).all()
    held = [weakref.ref(each) for each in (clip, tall.rig)]
    del clip, tall
    gc.collect()
    assert [each() for each in held] == [None, None]
