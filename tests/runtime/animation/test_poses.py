import numpy as np
import pytest

from support.gltf_formulas import matrix, model_matrices, slerp
from support.rigs import turn
from support.skeletons import body_of, joint, random_turns, same_turns
from wirework.runtime.animation.poses import Mask, add, blend, blend_many, matrices, rest_pose

BODY = body_of(
    {
        "rig:hips": joint(),
        "rig:spine": joint("rig:hips"),
        "rig:leg": joint("rig:hips"),
        "rig:neck": joint("rig:spine"),
        "rig:head": joint("rig:neck"),
    },
    {"smile": 0, "blink": 0},
    matrix((1, 2, 3), turn(-90, (1, 0, 0)), (2, 2, 2)),
)


def random_pose(seed, count=4):
    random, pose = np.random.default_rng(seed), rest_pose(BODY, count)
    pose.joints[:] = random.uniform(0.5, 1.5, pose.joints.shape)
    pose.joints[..., 3:7] = random_turns(random, count, 5)
    pose.morphs[:] = random.random(pose.morphs.shape)
    return pose


def turned(degrees, axis=(0, 0, 1), x=0):
    pose = rest_pose(BODY, 1)
    pose.joints[..., 0], pose.joints[..., 3:7] = x, turn(degrees, axis)
    return pose


def test_matrices_go_through_the_hierarchy_with_uneven_and_mirrored_scale():
    pose = random_pose(0)
    pose.joints[:, 1, 7] *= -1
    wanted = [model_matrices(each, BODY.parents, BODY.base) for each in pose.joints]
    np.testing.assert_allclose(matrices(pose), wanted, atol=1e-5)


def test_a_blend_slerps_rotations_and_lerps_the_rest_by_each_characters_share():
    first, second = random_pose(1), random_pose(2)
    second.joints[..., 3:7] *= -1  # which is the same turn
    for pose in (first, second):  # within a right angle of rest, where every way is the short way
        pose.joints[..., 6] += np.sign(pose.joints[..., 6])
        pose.joints[..., 3:7] /= np.linalg.norm(pose.joints[..., 3:7], axis=-1, keepdims=True)
    before = first.joints.copy()
    found = blend(first, second, [-1, 0.3, 0.8, 2])
    assert (found.joints[0] == first.joints[0]).all() and (
        found.joints[3] == second.joints[3]
    ).all()
    for row, share in ((1, 0.3), (2, 0.8)):
        wanted = first.joints[row] * (1 - share) + second.joints[row] * share
        pairs = zip(first.joints[row, :, 3:7], second.joints[row, :, 3:7], strict=True)
        wanted[:, 3:7] = [slerp(*pair, share) for pair in pairs]
        np.testing.assert_allclose(found.joints[row], wanted, atol=1e-5)
        morphs = first.morphs[row] * (1 - share) + second.morphs[row] * share
        np.testing.assert_allclose(found.morphs[row], morphs, atol=1e-6)
    assert (first.joints == before).all()


@pytest.mark.parametrize(
    ("first", "second", "middle"),
    [(-19, 160, 70.5), (-19, 164, 72.5), (170, -150, 190), (0, 50, 25), (0, 53, 26.5)],
)
def test_a_wrist_blends_by_way_of_its_rest_and_a_wheel_the_short_way(first, second, middle):
    for share in (0.5, 0.2):
        found = blend(turned(first), turned(second), share).joints[0, :, 3:7]
        assert same_turns(found, turn(first + (middle - first) * 2 * share))


def test_many_poses_blend_by_their_shares_of_the_sum():
    poses = [turned(0), turned(40, x=4), turned(100, x=10)]
    found = blend_many(poses, [1, 1, 2])
    assert same_turns(found.joints[0, :, 3:7], turn(60))
    assert found.joints[0, 0, 0] == pytest.approx(6)
    assert (blend_many(poses, [0, 0, 0]).joints == poses[0].joints).all()
    assert (blend_many(poses, [0, 0, 0.1]).joints == poses[2].joints).all()


def test_a_layer_added_to_its_own_reference_gives_the_layer():
    layer, reference = random_pose(3), random_pose(4)
    found = add(reference, layer, reference)
    np.testing.assert_allclose(matrices(found), matrices(layer), atol=1e-4)
    np.testing.assert_allclose(found.morphs, layer.morphs, atol=1e-6)


@pytest.mark.parametrize("amount", [0.5, 2, -1])
def test_a_layer_is_added_in_each_joints_own_space(amount):
    found = add(turned(90, (1, 0, 0), x=1), turned(50, x=5), turned(10, x=2), amount).joints[0, 0]
    wanted = matrix((1 + 3 * amount, 0, 0), turn(90, (1, 0, 0)), (1, 1, 1))
    wanted = wanted @ matrix((0, 0, 0), turn(40 * amount), (1, 1, 1))
    np.testing.assert_allclose(matrix(*np.split(found, [3, 7])), wanted, atol=1e-6)


def test_a_mask_reaches_down_the_skeleton_and_holds_on_a_chain():
    mask = Mask(BODY, {"spine": 1, "head": 0.5, "blink": 1})
    layer = turned(0, x=8)
    layer.morphs[:] = 1
    found = blend(turned(0), layer, 0.5, mask)
    assert found.joints[0, :, 0].tolist() == [0, 4, 0, 4, 2]
    assert found.morphs.tolist() == [[0, 0.5]]
    assert mask.over(BODY.only([4])).tolist() == [0, 1, 1, 0.5]


def test_an_unknown_joint_is_refused_with_a_hint():
    with pytest.raises(LookupError, match="no joint 'haed': did you mean 'head'"):
        Mask(BODY, {"haed": 1})


def test_poses_that_do_not_fit_together_are_refused():
    with pytest.raises(ValueError, match="numbers of characters"):
        blend(rest_pose(BODY, 3), rest_pose(BODY, 2), 0.5)
    with pytest.raises(ValueError, match=r"shape \(n, 5, 10\)"):
        matrices(rest_pose(BODY, 2)._replace(joints=np.zeros((2, 3, 10))))
    with pytest.raises(ValueError, match="different bodies"):
        blend(rest_pose(BODY, 2), rest_pose(BODY.only([1]), 2), 0.5)
