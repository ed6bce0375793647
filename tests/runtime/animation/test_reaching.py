import numpy as np
import pytest

from support.gltf_formulas import matrix
from support.rigs import turn
from support.skeletons import STILL, body_of, joint, random_turns
from wirework.runtime.animation.poses import matrices, rest_pose
from wirework.runtime.animation.reaching import look_at, reach

COUNT, LIMB = 400, (1, 3, 4)
ARM = body_of(
    {
        "chest": joint(),
        "upper": joint("chest"),
        "twist": joint("upper", (0, 0.5, 0)),
        "elbow": joint("twist", (0, 0.5, 0)),
        "hand": joint("elbow", (0, 1, 0)),
    },
    base=matrix((0, 0, 0), turn(-90, (1, 0, 0)), (0.5, 0.5, 0.5)),
)
NECK = body_of(
    {
        "spine": joint(None, (0, 0, 0), turn(90, (1, 0, 0)), (-2, 2, 2)),
        "neck": joint("spine", (0, 0, -0.25), turn(70, (0, 0, 1))),
        "head": joint("neck", (0.02, 0, -0.1), turn(-40, (1, 2, 3))),
    }
)


def places(pose):
    return matrices(pose)[..., :3, 3][:, LIMB].astype(float).swapaxes(0, 1)


def length(vectors):
    return np.linalg.norm(vectors, axis=-1, keepdims=True)


def unit(vectors):
    return vectors / length(vectors)


def random_arms(random, bend="any", scale="even"):
    """Half have bones of one length, which can fold the hand onto the shoulder."""
    pose = rest_pose(ARM, COUNT)
    joints = pose.joints
    joints[:, :2, :3] = random.normal(size=(COUNT, 2, 3))
    joints[..., 3:7] = random_turns(random, COUNT, 5)
    joints[:, 2, 3:7] = turn(25, (0, 1, 0))
    joints[::2, 4, 1] = random.uniform(0.3, 2, COUNT // 2)
    if bend != "any":
        joints[:, 3, 3:7] = STILL if bend == "straight" else turn(180)
    joints[:, :2, 7:] = random.uniform(0.5, 2, (COUNT, 2, 3 if scale == "uneven" else 1))
    if scale == "mirrored":
        joints[..., 7:] *= random.choice([-1, 1], (COUNT, 5, 3))
        joints[:, 2, 8] = 1  # or the upper arm would double back to no length
    return pose


@pytest.mark.parametrize("has_pole", [False, True])
@pytest.mark.parametrize("scale", ["even", "mirrored", "uneven"])
@pytest.mark.parametrize("bend", ["any", "straight", "folded"])
def test_a_limb_reaches_any_target_in_range(bend, scale, has_pole):
    random = np.random.default_rng(5)
    pose = random_arms(random, bend, scale)
    # Range is measured in the chest's space, since uneven scale there makes it an ellipsoid.
    chest = matrices(pose)[:, 0, :3, :3].astype(float)
    upper, lower = abs(pose.joints[:, 1, 8:9]), abs(pose.joints[:, 1, 8:9] * pose.joints[:, 4, 1:2])
    shares = random.random((COUNT, 1))
    shares[:40], shares[40:80] = 0, 1
    ways = unit(random.normal(size=(COUNT, 3)))
    root, _, hand = places(pose)
    along = np.linalg.solve(chest, (hand - root)[..., None])[..., 0] + 1e-30
    ways[::5], ways[1::5] = unit(along[::5]), -unit(along[1::5])
    distances = abs(upper - lower) * (1 - shares) + (upper + lower) * shares
    targets = root + (chest @ (ways * distances)[..., None])[..., 0]
    poles = random.normal(size=(COUNT, 3)) * 3
    poles[::7] = targets[::7]
    found = reach(pose, LIMB, targets, poles if has_pole else None)
    assert length(places(found)[2] - targets).max() < 2e-5
    kept = np.ones((5, 10), bool)
    kept[[1, 3], 3:7] = False
    assert (found.joints[:, kept] == pose.joints[:, kept]).all()


@pytest.mark.parametrize("bend", ["any", "straight", "folded"])
def test_the_elbow_goes_to_the_poles_side(bend):
    random = np.random.default_rng(6)
    pose = random_arms(random, bend, "mirrored")
    root, elbow, hand = places(pose)
    axis, poles = unit(random.normal(size=(COUNT, 3))), random.normal(size=(COUNT, 3)) * 3
    targets = root + axis * np.maximum(length(elbow - root), length(hand - elbow))
    elbow = places(reach(pose, LIMB, targets, poles))[1]
    np.testing.assert_allclose(
        unit(np.cross(elbow - root, axis)), unit(np.cross(poles - root, axis)), atol=1e-3
    )


def test_a_limb_stretches_towards_a_target_out_of_range():
    random = np.random.default_rng(7)
    pose, targets = random_arms(random, scale="mirrored"), 30 * unit(random.normal(size=(COUNT, 3)))
    root, elbow, hand = places(pose)
    wanted = root + unit(targets - root) * (length(elbow - root) + length(hand - elbow))
    np.testing.assert_allclose(places(reach(pose, LIMB, targets))[2], wanted, atol=1e-5)


def test_a_limb_that_is_there_already_or_has_no_weight_or_target_stays():
    pose = random_arms(np.random.default_rng(8))
    np.testing.assert_allclose(
        matrices(reach(pose, LIMB, places(pose)[2])), matrices(pose), atol=2e-3
    )
    assert (reach(pose, LIMB, (1, 1, 1), weight=0).joints == pose.joints).all()
    assert (reach(pose, LIMB, [np.nan] * 3).joints == pose.joints).all()


def test_half_the_weight_turns_half_way():
    found = reach(rest_pose(ARM, 1), LIMB, (5, 0, 0), weight=0.5)
    np.testing.assert_allclose(places(found)[2], [(0.5**0.5, 0, -(0.5**0.5))], atol=1e-6)


def test_a_foot_can_keep_its_direction():
    random = np.random.default_rng(9)
    pose = random_arms(random, scale="mirrored")
    found = reach(pose, LIMB, random.normal(size=(COUNT, 3)), keep_end=True)
    np.testing.assert_allclose(
        matrices(found)[:, 4, :3, :3], matrices(pose)[:, 4, :3, :3], atol=1e-5
    )


def test_joints_that_are_no_limb_are_refused():
    with pytest.raises(ValueError, match="'upper' doesn't hang from 'elbow'"):
        reach(rest_pose(ARM, 1), (3, 1, 4), (0, 0, 0))
    with pytest.raises(LookupError, match="'hand'"):
        reach(rest_pose(ARM.only([3]), 1), LIMB, (0, 0, 0))


def turns_of(pose):
    """How each joint has turned from its rest, in the model's space."""
    return matrices(pose)[..., :3, :3] @ np.linalg.inv(NECK.skeleton.rest_matrices[:, :3, :3])


def test_a_head_faces_any_target_within_its_limits():
    targets = np.random.default_rng(10).uniform((-2, -1, 2), (2, 2, 4), (50, 3))
    found = look_at(rest_pose(NECK, 50), (0, 1, 2), targets)
    head = turns_of(found)[:, 2]
    np.testing.assert_allclose(
        head[:, :, 2], unit(targets - matrices(found)[:, 2, :3, 3]), atol=1e-5
    )
    assert abs(head[:, 1, 0]).max() < 1e-5  # its ears stay level


def test_a_look_is_shared_along_the_chain_weighed_and_limited():
    level = NECK.skeleton.rest_matrices[2, 1, 3]
    found = look_at(
        rest_pose(NECK, 2), (0, 1, 2), (900, level, -500), [1, 0.5], yaw_limit=np.pi / 3
    )
    ahead = turns_of(found)[..., 2]
    yaws = np.degrees(np.arctan2(ahead[..., 0], ahead[..., 2]))
    np.testing.assert_allclose(yaws, [(20, 40, 60), (10, 20, 30)], atol=1e-3)
    found = look_at(rest_pose(NECK, 1), [2], (-1, 50, 0), forward=(-1, 0, 0), pitch_limit=np.pi / 6)
    assert -turns_of(found)[0, 2, 1, 0] == pytest.approx(0.5)
