from types import SimpleNamespace

import numpy as np
import pytest

from support.tubes import tube, write_tube
from wirework.compiler.baking import bake
from wirework.nodes import Vec3
from wirework.nodes.baking import BakeError, Model, Work
from wirework.nodes.baking.glb import glb_of
from wirework.nodes.baking.skinning.painting import Weights, WeightStroke
from wirework.nodes.library.bake.skin import paint_weights, skin
from wirework.runtime.assets import load_model
from wirework.runtime.assets.clips import Track
from wirework.runtime.assets.model import Material, Part
from wirework.runtime.assets.rigs import Morphs, MorphTarget, MovingPart, Rig, Skeleton


def chain(count=2):
    """Joints up the tube, which is 2 m tall, and no mesh."""
    rest = np.array([[0, 2 / count * (n > 0), 0, 0, 0, 0, 1, 1, 1, 1] for n in range(count)], "f4")
    names = ("lower", "upper", *map(str, range(2, count)))
    return Model((), rig=Rig(Skeleton(names, np.arange(count, dtype="i4") - 1, rest)))


def skinned(mesh=None, joints=2):
    return skin(Work(), Model((Part(mesh or tube(), Material()),)), chain(joints))


def painted(model, *strokes):
    return Weights(paint_weights(Work(), model, list(strokes)))


def dab(joint, y, mode="add", radius=0.3, strength=0.8):
    return WeightStroke(joint, [Vec3(0.2, y, 0)], radius, strength, mode)


def fade(points, y, radius=0.3):
    return (1 - (((points - (0.2, y, 0)) / radius) ** 2).sum(axis=1)).clip(0) ** 2


@pytest.fixture(scope="module")
def arm():
    return skinned()


def test_heat_along_a_tube_follows_its_formula(arm):
    # Along a tube w'' = (w - source) / r², so a weight nears its source's as exp(-distance / r).
    weights = Weights(arm)
    past = (weights.points[:, 1] - 1) / 0.2
    expected = 0.5 + np.sign(past) * (1 - np.exp(-abs(past))) / 2
    assert weights.of(1) == pytest.approx(expected, abs=0.04)
    assert weights.points == pytest.approx(tube().positions, abs=1e-5)


@pytest.mark.parametrize("rings", [21, 34])
def test_a_stroke_adds_the_same_to_any_export(rings):
    model = skinned(tube(rings))
    before, after = Weights(model), painted(model, dab("upper", 0.5))
    gain = 0.8 * fade(before.points, 0.5) * (1 - before.of(1))
    assert gain.max() > 0.7
    assert after.of(1) == pytest.approx(before.of(1) + gain, abs=2e-4)


def test_what_is_subtracted_from_a_lone_joint_goes_to_its_parent(arm):
    before, after = Weights(arm), painted(arm, dab("upper", 1.9, "subtract"))
    left = before.of(1) * (1 - 0.8 * fade(before.points, 1.9))
    assert after.of(1) == pytest.approx(left, abs=2e-4)
    assert after.of(0) == pytest.approx(1 - left, abs=2e-4)


def test_smoothing_flattens_a_spike_and_keeps_the_seam_shut(arm):
    spike = dab("upper", 0.3, radius=0.05, strength=1)
    assert painted(arm, spike).of(1)[tube().positions[:, 1] < 0.6].max() == pytest.approx(1)
    after = painted(arm, spike, dab("", 0.3, "smooth", strength=1))
    grid = after.of(1).reshape(21, -1)
    assert 0.02 < grid[3, 0] < 0.2
    assert (grid[:, 0] == grid[:, -1]).all()


def test_many_joints_leave_four_weights_that_add_up_to_one():
    model = skinned(joints=6)
    strokes = [dab(name, 1, strength=0.3) for name in model.rig.skeleton.names]
    result = paint_weights(Work(), model, strokes)
    weights = result.rig.parts[0].skin.weights
    assert weights.shape[1] == 4 and weights.min() >= 0 and weights[:, 3].max() > 0.1
    assert weights.sum(axis=1) == pytest.approx(1, abs=1e-6)


def test_a_joint_that_was_left_out_can_be_painted_in_without_moving_the_mesh():
    model = skin(Work(), Model((Part(tube(), Material()),)), chain(), ["upper"])
    assert not Weights(model).of(1).any()
    after = painted(model, dab("upper", 1.5))
    assert after.of(1).max() == pytest.approx(0.8)
    assert after.points == pytest.approx(tube().positions, abs=1e-5)


def test_a_stroke_does_not_jump_a_gap():
    mesh = tube()  # folded into a U, whose ends are 0.1 m apart
    x, y, z = mesh.positions.T.copy()
    mesh.positions[:] = np.column_stack([x + 0.25 * np.tanh(10 * (y - 1)), abs(y - 1), z])
    model = skin(Work(), Model((Part(mesh, Material()),)), chain(), ["upper"])
    weights = painted(model, WeightStroke("upper", [Vec3(-0.05, 0.9, 0)], 0.25)).of(1)
    assert weights[y < 1].max() > 0.4 and not weights[y > 1].any()


def test_a_stroke_takes_a_button_and_a_shirt_along_but_not_the_other_leg():
    def placed(scale, move):
        mesh = tube()
        mesh.positions[:] = mesh.positions * scale + move
        return Part(mesh, Material())

    parts = (
        placed(1, 0),
        placed((1.1, 1, 1.1), 0),
        placed(0.02, (0.3, 1, 0)),
        placed(1, (0.55, 0, 0)),
    )
    model = skin(Work(), Model(parts), chain(), ["upper"])
    leg, shirt, button, other = painted(model, dab("upper", 1)).of(1).reshape(4, -1).max(axis=1)
    assert min(leg, shirt, button) > 0.5 and other == 0


def test_strokes_that_no_longer_fit_are_warned_of_and_bad_ones_refused(arm):
    warnings = []
    paint_weights(Work(on_warning=warnings.append), arm, [dab("uper", 1), dab("upper", 9)])
    assert "stroke 1" in warnings[0] and "'upper'" in warnings[0] and "no vertex" in warnings[1]
    with pytest.raises(BakeError, match="stroke 1: its radius"):
        painted(arm, dab("upper", 1, radius=0))
    with pytest.raises(BakeError, match="no joints"):
        skin(Work(), Model(arm.parts))
    with pytest.raises(BakeError, match=r"bake\.skin"):
        painted(Model(arm.parts))


def test_a_graph_skins_to_import_settings_paints_and_saves(tmp_path):
    stroke = '{ joint = "upper", at = [[0.2, 0.2, 0]], radius = 0.3, strength = 1 }'
    (saved,) = bake(write_tube(tmp_path, f"strokes = [{stroke}]"))
    weights = Weights(load_model(saved))
    upper = weights.of(weights.skeleton.numbers["upper"])
    assert upper[fade(weights.points, 0.2).argmax()] == pytest.approx(1, abs=1e-3)
    assert upper[(weights.points[:, 0] < 0) & (weights.points[:, 1] < 0.3)].max() < 0.05


def test_a_skeletons_clips_come_with_it(tmp_path):
    times, turns = np.array([0, 1], "f4"), np.array([[0, 0, 0, 1], [0, 0, 0.6, 0.8]], "f4")
    wave = SimpleNamespace(tracks=lambda: [Track("upper", "rotation", times, turns, "linear")])
    (tmp_path / "moves.glb").write_bytes(
        glb_of(Model((), rig=Rig(chain().rig.skeleton, clips={"Wave": wave})))
    )
    result = skin(Work(), Model(skinned().parts), load_model(tmp_path / "moves.glb"))
    (tmp_path / "arm.glb").write_bytes(glb_of(result))
    (track,) = load_model(tmp_path / "arm.glb").rig.clips["Wave"].tracks()
    assert track.target == "upper" and track.values == pytest.approx(turns, abs=1e-3)


def test_morphs_survive_a_new_skeleton_a_stroke_and_the_file(tmp_path):
    swell = MorphTarget(0, np.array([5], "u4"), np.array([[0.1, 0, 0]], "f4"))
    at_root = np.array([0], "i4"), np.eye(4, dtype="f4")[None]
    part = MovingPart(tube(), Material(), *at_root, targets=(swell,))
    rig = Rig(chain(2).rig.skeleton, Morphs(("swell",), np.zeros(1, "f4")), (part,))
    model = skin(Work(), Model((Part(part.mesh, part.material),), rig=rig), chain(3))
    (tmp_path / "a.glb").write_bytes(glb_of(paint_weights(Work(), model, [dab("upper", 0.2)])))
    rig = load_model(tmp_path / "a.glb").rig
    (part,) = rig.parts
    (target,) = part.targets
    assert rig.morphs.names == ("swell",) and part.skin
    assert part.mesh.positions[target.vertices] == pytest.approx(tube().positions[[5]])
    assert target.positions == pytest.approx(swell.positions)
