import numpy as np
import pytest

from support.model_files import SQUARE
from support.rig_shapes import assert_same_shapes, corners, imported, still_corners
from support.rigs import Figure, arm, column, turn
from wirework.runtime.assets import AssetError, bone_weights
from wirework.runtime.assets.clips import Track

TAIL = """
    bones.base.length = 1
    bones.tip = { parent = "base", position = [0, 1, 0], length = 1 }
"""
TUBE = column(np.linspace(0, 2, 21))


def obj(path, *meshes):
    lines, count = [], 1
    for number, (positions, triangles) in enumerate(meshes):
        lines += [f"usemtl m{number}", *(f"v {x} {y} {z}" for x, y, z in positions)]
        lines += [f"f {a} {b} {c}" for a, b, c in np.add(triangles, count)]
        count += len(positions)
    path.write_text("\n".join(lines))
    return path


def shares(rig, part, bone):
    is_its = part.joints[part.skin.joints] == rig.skeleton.numbers[bone]
    return (part.skin.weights * is_its).sum(axis=1)


@pytest.mark.parametrize("winding", [1, -1])
def test_a_tail_bends_smoothly_at_its_joint_and_is_rigid_far_from_it(tmp_path, winding):
    positions, triangles = TUBE
    halves = [(positions, each[:, ::winding]) for each in np.array_split(triangles, 2)]
    model = imported(obj(tmp_path / "tail.obj", *halves), "scale = 3\n" + TAIL)
    rig = model.rig
    assert_same_shapes(corners(rig), still_corners(model.parts))
    heights = np.concatenate([part.mesh.positions[:, 1] for part in rig.parts])
    tip = np.concatenate([shares(rig, part, "tip") for part in rig.parts])
    rings = [tip[np.isclose(heights, height)] for height in np.linspace(0, 2, 21)]
    assert max(map(np.ptp, rings)) < 1e-3  # so no seam of normals or materials opens
    curve = np.array([each[0] for each in rings])
    assert (
        (curve[:5] == 0).all()
        and (curve[-5:] == 1).all()
        and curve[10] == pytest.approx(0.5, abs=1e-3)
    )
    assert (np.diff(curve[8:13]) > 0.05).all()
    bent = np.vstack(corners(rig, [Track("tip", "rotation", [0], turn(90))]))
    assert bent[:, 0].min() == pytest.approx(-3)


def test_a_thin_arm_takes_nothing_from_the_thick_body_beside_it(tmp_path):
    body, limb = column(np.linspace(0, 2, 9), 0.5), TUBE
    path = obj(tmp_path / "figure.obj", body, (np.add(limb[0], (0.7, 0, 0.5)), limb[1]))
    text = "bones.body.length = 2\nbones.arm = { position = [0.7, 0, 0.5], length = 2 }"
    rig = imported(path, text).rig
    flank = np.abs(rig.parts[0].mesh.positions[:, 1] - 1) < 0.8
    assert shares(rig, rig.parts[0], "arm")[flank].max() == 0
    assert shares(rig, rig.parts[1], "arm").min() == 1


def test_sockets_deform_nothing(tmp_path):
    path = obj(tmp_path / "tail.obj", TUBE)
    rig = imported(path, "bones.grip.socket = true").rig
    assert (rig.skeleton.names, len(rig.parts), len(rig.fixed)) == (("grip",), 0, 1)
    rig = imported(path, TAIL + "bones.grip = { position = [0.1, 1, 0], socket = true }").rig
    assert shares(rig, rig.parts[0], "grip").max() == 0


def test_bones_take_copies_morphs_lines_and_flat_sheets_but_not_what_clips_move(tmp_path):
    figure = Figure()
    figure.mesh("face", *TUBE, morphs={"swell": TUBE[0]}, scale=[-1, 1, 1])
    figure.keys("go", "face", "morphs", [0, 1], [0, 1])
    figure.mesh("cape", SQUARE, [(0, 1, 2), (0, 2, 3), (1, 1, 1)], position=(0, 1, -0.2))
    figure.joint("copy", position=(0, 5, 0), mesh=1)
    figure.mesh("whisker", SQUARE, [0, 1, 2, 3])["mode"] = 1
    figure.mesh("fan", *TUBE)
    figure.keys("go", "fan", "rotation", [0, 1], [turn(0), turn(90)])
    path = figure.save(tmp_path / "figure.glb")
    plain, rig = imported(path).rig, imported(path, TAIL).rig
    assert [part.material.name for part in rig.parts if not part.skin] == ["fan"] and not rig.fixed
    assert_same_shapes(*(corners(each, each.clips["go"].tracks(), 0.5) for each in (rig, plain)))


def test_a_mesh_too_dense_to_weight_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(bone_weights, "MAX_VERTICES", 10)
    with pytest.raises(AssetError, match="can deform 10 at most"):
        imported(obj(tmp_path / "tail.obj", TUBE), TAIL)


@pytest.mark.parametrize("is_skinned", [False, True])
def test_a_bone_takes_a_share_of_what_the_files_joint_moves(tmp_path, is_skinned):
    figure = arm(with_mesh=False)
    if is_skinned:
        lower = np.clip(TUBE[0][:, 1] * 5 - 4.5, 0, 1)
        figure.mesh("skin", *TUBE, weights={"shoulder": 1 - lower, "elbow": lower})
    else:
        figure.mesh("upper", *column(np.linspace(0, 1, 11)), "shoulder")
        figure["nodes"][figure.number("elbow")]["mesh"] = 0
    path = figure.save(tmp_path / "arm.glb")
    text = """
        scale = 2
        bones.wrist = { parent = "elbow", position = [0, 0.5, 0], length = 0.25, socket = false }
        bones.finger = { parent = "wrist", position = [0, 0.25, 0], length = 0.25 }
    """
    plain, rig = imported(path, "scale = 2").rig, imported(path, text).rig
    assert_same_shapes(*(corners(each, each.clips["bend"].tracks(), 0.5) for each in (rig, plain)))
    rest = np.vstack(corners(rig))
    for bone, tip, still in ("wrist", (-1, 3, 0), 2.1), ("finger", (-0.5, 3.5, 0), 2.7):
        bent = np.vstack(corners(rig, [Track(bone, "rotation", [0], turn(90))]))
        assert bent[rest[:, 1] < still] == pytest.approx(rest[rest[:, 1] < still], abs=0.02)
        top = bent[rest[:, 1] > 3.99]
        assert (top.min(axis=0) + top.max(axis=0)) / 2 == pytest.approx(tip, abs=0.08)
