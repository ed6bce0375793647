import shutil

import meshopt
import numpy as np
import pytest

from support import gltf_formulas as formulas
from support.model_files import SQUARE, Gltf
from support.rig_shapes import (
    assert_same_shapes,
    corners,
    imported,
    morphed,
    pose_of,
    still_corners,
)
from support.rigs import Figure, arm, column, turn
from wirework.compiler.import_settings import check_asset
from wirework.runtime.assets import AssetError, load_model
from wirework.runtime.assets.gltf import animations, joints, naming, rigging

SAMPLES = "Fox RiggedFigure SimpleSkin SimpleMorph AnimatedMorphCube InterpolationTest"
LENS = {"yfov": 1, "znear": 0.1}
FACES = [(0, 1, 2), (0, 2, 3)]
LIFT = [(0, 0, 0), (0, 0, 0), (0, 0, 2), (0, 0, 0)]


@pytest.fixture
def load(tmp_path):
    return lambda figure: imported(figure.save(tmp_path / "figure.gltf"))


def assert_moves_as_specified(path, within=1e-5):
    model, reference = imported(path), formulas.Gltf(path)
    rig = model.rig
    assert_same_shapes(corners(rig), still_corners(model.parts), within)
    assert len(rig.clips) == len(reference.json["animations"])
    for number, clip in enumerate(rig.clips.values()):
        for time in 0.37 * clip.seconds, 0.9 * clip.seconds:
            wanted = [
                positions[reference.accessor(each["indices"]).ravel()]
                if "indices" in each
                else positions
                for _, each, positions, _ in reference.vertices(number, time)
            ]
            assert_same_shapes(corners(rig, clip.tracks(), time), wanted, within)
    return rig


@pytest.mark.parametrize("name", SAMPLES.split())
def test_a_sample_moves_as_the_specification_says(conformance, tmp_path, name):
    folder = shutil.copytree(conformance / "gltf" / name, tmp_path / name)
    folder.chmod(0o700)
    assert_moves_as_specified(next(folder.glob("*.gl[bt]*")), 1e-3 if name == "Fox" else 1e-5)


def test_a_character_with_all_that_exporters_write_moves_as_the_specification_says(tmp_path):
    figure, random = Figure(), np.random.default_rng(0)
    figure.joint("Armature", scale=[0.01] * 3, rotation=turn(90, (1, 0, 0)))
    bones = [f"mixamorig:bone{n}" for n in range(9)]
    for parent, bone in zip(["Armature", *bones], bones, strict=False):
        figure.joint(bone, parent, (0, 20, 0), rotation=turn(10, random.normal(size=3)))
        turns = [turn(50, random.normal(size=3)) for _ in range(3)]
        figure.keys("wave", bone, "rotation", [0.1, 0.5, 1], turns)
    figure.keys("wave", bones[1], "scale", [0, 0.5], [(1, 1, 1), (1, 2, 3)], "step")
    figure.keys("wave", bones[0], "position", [0, 1], random.normal(size=(6, 3)) * 9, "cubic")
    positions, triangles = column([0, 1, 2])
    shares = random.random((9, 12))
    moves = {name: random.normal(size=(12, 3)) for name in ("jaw", "blink")}
    weights = dict(zip(bones, shares / shares.sum(axis=0), strict=True))
    figure.mesh("body", positions, triangles, "Armature", weights=weights, morphs=moves)
    figure.keys("wave", "body", "morphs", [0, 1], random.random((6, 2)), "cubic")
    figure.mesh("coat", positions * 2, triangles, weights={bones[4]: np.ones(12)}, scale=[7] * 3)
    figure.mesh("sword", positions * 30, triangles, bones[-1], position=(5, 0, 0))
    figure.mesh("floor", SQUARE, FACES)
    figure.joint("shield", bones[2], mesh=figure["nodes"][-1]["mesh"])
    mirror = formulas.matrix((1, 2, 3), turn(130, (1, 2, 3)), (10, -20, 30))
    figure["nodes"][-1]["matrix"] = mirror.T.ravel().tolist()

    rig = assert_moves_as_specified(figure.save(tmp_path / "figure.glb"))
    assert rig.skeleton.names == ("Armature", *bones, "sword", "shield")
    assert [part.skin.weights.shape[1] for part in rig.parts if part.skin] == [12, 4]
    assert [part.material.name for part in rig.fixed] == ["floor"]


def test_a_large_scene_has_only_the_joints_that_it_needs(tmp_path, monkeypatch):
    monkeypatch.setattr(joints, "MOST_SPARE_JOINTS", 3)
    figure = Figure()
    figure.joint("level", scale=[2, 2, 2])
    figure.mesh("wall", SQUARE, FACES, "level")
    figure.joint("fan", "level", (0, 3, 0))
    figure.joint("hub", "fan", (1, 0, 0), rotation=turn(40, (1, 1, 0)))
    figure.joint("blade", "hub", (0, 2, 0), mesh=0)
    figure.joint("eye", "fan", camera=figure.add("cameras", type="perspective", perspective=LENS))
    figure.keys("spin", "fan", "rotation", [0, 1], [turn(0), turn(90)])
    rig = assert_moves_as_specified(figure.save(tmp_path / "level.glb"))
    assert (rig.skeleton.names, rig.cameras, len(rig.fixed)) == (("level", "fan", "eye"), {0: 2}, 1)


def test_instances_and_cameras_and_lights_ride_on_their_nodes(load):
    figure = Figure()
    figure.camera("perspective", {"name": "still", "translation": [0] * 3}, yfov=1, znear=0.1)
    figure.camera("perspective", {"name": "crane", "translation": [0] * 3}, yfov=1, znear=0.1)
    figure.light("point", {"name": "torch"})
    offsets = {"attributes": {"TRANSLATION": figure.accessor([(1, 0, 0), (5, 0, 0)])}}
    figure.mesh("fan", SQUARE, FACES, extensions={"EXT_mesh_gpu_instancing": offsets})
    for name in "crane", "torch", "fan":
        figure.keys("go", name, "position", [0, 1], [(0, 0, 0), (0, 4, 0)])
    rig = load(figure).rig
    numbers = rig.skeleton.numbers
    assert (rig.cameras, rig.lights) == ({1: numbers["crane"]}, {0: numbers["torch"]})
    square = np.array(SQUARE)[np.ravel(FACES)]
    wanted = [np.add(square, (x, 2, 0)) for x in (1, 5)]
    assert_same_shapes(corners(rig, rig.clips["go"].tracks(), 0.5), wanted)


def test_a_still_model_has_no_rig_and_a_file_of_animation_has_no_parts(load):
    assert load(Gltf()).rig is None
    model = load(arm(with_mesh=False))
    assert (model.parts, model.rig.parts, model.rig.fixed) == ((), (), ())
    matrices, _ = pose_of(model.rig, model.rig.clips["bend"].tracks(), 1)
    assert matrices[model.rig.skeleton.numbers["hand"], :3, 3] == pytest.approx(
        (-1, 1, 0), abs=1e-6
    )


def test_every_joint_and_clip_gets_a_name_of_its_own_and_a_bone_keeps_its_own(load):
    figure = Figure()
    figure.joint("")
    for name in "head", "head", "head_2", "head":
        figure.joint(name, 0)
    figure.add("skins", joints=[2])
    for clip in "abc":
        figure.keys(clip, 0, "scale", [0], [(1, 1, 1)])
    for animation, name in zip(figure["animations"], ("", "run", "run"), strict=True):
        animation["name"] = name
    rig = load(figure).rig
    assert rig.skeleton.names == ("node_0", "head_3", "head", "head_2", "head_4")
    assert list(rig.clips) == ["clip_0", "run", "run_2"]


def test_meshes_share_a_morph_unless_the_file_drives_them_apart(load):
    figure = Figure()
    for name, blink in ("face", 1), ("teeth", 0.5):
        figure.mesh(name, SQUARE, FACES, morphs={"jaw": LIFT, "blink": LIFT})
        figure.keys("talk", name, "morphs", [0, 1], [(0, 0), (1, blink)])
    figure.mesh("hat", SQUARE, FACES, morphs={"": LIFT})
    figure["meshes"][-1] |= {"extras": "anything", "weights": [0.25]}
    rig = load(figure).rig
    assert rig.morphs.names == ("jaw", "blink", "teeth.blink", "hat.0")
    assert [[each.slot for each in part.targets] for part in rig.parts] == [[0, 1], [0, 2], [3]]
    assert pose_of(rig, rig.clips["talk"].tracks(), 1)[1] == pytest.approx([1, 1, 0.5, 0.25])


@pytest.mark.parametrize("given", [(), ("NORMAL",), ("NORMAL", "TANGENT")])
def test_a_full_morph_has_the_normals_and_tangents_of_a_still_mesh_of_its_shape(load, given):
    def model(weight):
        figure = Figure()
        primitive = figure.mesh("sheet", SQUARE, FACES, morphs={"lift": LIFT})
        figure.attributes, target = primitive["attributes"], primitive["targets"][0]
        figure["materials"][0]["normalTexture"] = figure.texture([[9]])
        if "NORMAL" in given:
            figure.attributes["NORMAL"] = figure.accessor([(0, 0, 1)] * 4)
            target["NORMAL"] = figure.accessor([(-0.6, 0, -0.2)] * 4)
        if "TANGENT" in given:
            figure.attributes["TANGENT"] = figure.accessor([(1, 0, 0, 1)] * 4)
            target["TANGENT"] = figure.accessor([(-0.2, 0, 0.6)] * 4)
        figure["meshes"][0]["weights"] = [weight]
        return load(figure)

    [part], [still] = model(0.3).rig.parts, model(1).parts
    for name in "positions", "normals", "tangents":
        wanted = getattr(still.mesh, name)[still.mesh.indices, :3]
        assert morphed(part, name, [1])[part.mesh.indices] == pytest.approx(wanted, abs=1e-6)
        assert morphed(part, name, [0])[part.mesh.indices] != pytest.approx(wanted, abs=0.1)


def test_a_sparse_target_keeps_only_the_vertices_that_it_moves(load):
    figure = Figure()
    primitive = figure.mesh("sheet", [(9, 9, 9), *SQUARE], np.add(FACES, 1))  # the first is unused
    primitive["attributes"]["NORMAL"] = figure.accessor([(0, 0, 1)] * 5)
    sparse = {
        "count": 1,
        "indices": {"bufferView": figure.view(bytes([3])), "componentType": 5121},
        "values": {"bufferView": figure.view(np.float32([0, 0, 2]).tobytes())},
    }
    moves = figure.add("accessors", componentType=5126, count=5, type="VEC3", sparse=sparse)
    primitive["targets"] = [{"POSITION": moves}]
    [target] = load(figure).rig.parts[0].targets
    assert (target.vertices.tolist(), target.positions.tolist()) == ([2], [[0, 0, 2]])


def test_keys_may_be_normalised_integers_or_packed_by_meshopt(load):
    figure, turns = arm(), np.array([turn(0), turn(-90)])
    rest, bend, _, _, flex = (each["samplers"][0] for each in figure["animations"])
    rest["output"] = figure.accessor(np.rint(turns * 127), "i1", normalized=True)
    flex["output"] = figure.accessor([0, 51], "u1", normalized=True)
    bend["output"] = figure.accessor(turns, "i2", normalized=True)
    rows = meshopt.encode_filter_quat(turns.astype(np.float32), 8, 16)
    view = figure["bufferViews"][figure.view(meshopt.encode_gltf_buffer(rows, "ATTRIBUTES", 0))]
    packing = view | {"byteStride": 8, "count": 2, "mode": "ATTRIBUTES", "filter": "QUATERNION"}
    figure["bufferViews"][-2]["extensions"] = {"EXT_meshopt_compression": packing}
    rig = load(figure).rig
    for clip in "rest", "bend":
        hand = pose_of(rig, rig.clips[clip].tracks(), 1)[0][3, :3, 3]
        assert hand == pytest.approx((1, 1, 0), abs=1e-3)
    assert pose_of(rig, rig.clips["flex"].tracks(), 1)[1] == pytest.approx([0.2])


def test_pointers_move_nodes_and_those_to_materials_and_lenses_are_warned_of(load, tmp_path):
    figure = arm()
    figure["extensionsRequired"] = ["KHR_animation_pointer"]
    pointers = "/materials/0/emissiveFactor", "/nodes/2/rotation", "/cameras/0/perspective/yfov"
    for animation, pointer in zip(figure["animations"], pointers, strict=False):
        extensions = {"KHR_animation_pointer": {"pointer": pointer}}
        animation["channels"][0]["target"] = {"path": "pointer", "extensions": extensions}
    clips = load(figure).rig.clips
    assert list(clips) == ["bend", "walk", "flex"]
    assert [(each.target, each.part) for each in clips["bend"].tracks()] == [("elbow", "rotation")]
    first, second = (each.message for each in check_asset(figure.save(tmp_path / "pointers.glb")))
    assert "'rest' keys '/materials/0/emissiveFactor', which won't be played" in first
    assert "'swing' keys '/cameras/0/perspective/yfov'" in second and "left out" in second


def test_keys_before_zero_slide_and_two_at_one_time_are_a_jump(load):
    figure = arm(with_mesh=False)
    figure.keys("odd", "root", "position", [-1, 0, 0, 1], [(x, 0, 0) for x in (0, 1, 5, 6)])
    clip = load(figure).rig.clips["odd"]
    assert clip.seconds == 2
    assert clip.tracks()[0].at([0.5, 1, 1.5])[:, 0] == pytest.approx([0.5, 5, 5.5])


def test_a_vertex_with_no_weight_follows_a_joint(load):
    figure = Figure()
    figure.joint("bone")
    figure.mesh("sheet", SQUARE, FACES, weights={"bone": [0.5, 1, 0, 2]})
    assert load(figure).rig.parts[0].skin.weights.tolist() == [[1, 0, 0, 0]] * 6


@pytest.mark.parametrize(
    ("times", "values", "change", "cause"),
    [
        ([1, 0.5], None, {}, "in the rotation of 'elbow': .* go back from 1 to 0.5 seconds"),
        ([0, 1e9], None, {}, "a key at 1e.09 seconds, past the limit"),
        ([0, np.nan], None, {}, "not finite"),
        ([0, 1, 2], None, {}, "has 2 values, where its 3 LINEAR keys need 3"),
        (None, None, {"interpolation": "CUBICSPLINE"}, "2 CUBICSPLINE keys need 6"),
        (None, [(0, 0, 0)] * 2, {}, "is 'VEC3' where VEC4 is needed"),
        (None, [(0, 0, 0, 0)] * 2, {}, "of 'elbow' has a quaternion of zero length"),
        (None, [(0, 0, 0, 1e12)] * 2, {}, "holds 1e.12, which is no part of a quaternion"),
        (None, None, {"input": 999}, "refers to accessor 999"),
        (None, None, {"sampler": 7}, "refers to sampler 7"),
        (None, None, {"node": 70}, "refers to node 70"),
    ],
)
def test_a_broken_animation_is_named_with_its_cause(load, times, values, change, cause):
    figure = arm()
    [sampler], [channel] = (figure["animations"][1][each] for each in ("samplers", "channels"))
    for key, numbers in ("input", times), ("output", values):
        sampler[key] = figure.accessor(numbers) if numbers else sampler[key]
    for entry in sampler, channel, channel["target"]:
        entry |= {key: value for key, value in change.items() if key in entry}
    with pytest.raises(AssetError, match=f"figure.gltf: animation 'bend'.*{cause}"):
        load(figure)


def test_a_morph_that_would_overflow_a_pose_is_refused(load):
    figure = Figure()
    figure.mesh("sheet", SQUARE, FACES, morphs={"far": np.multiply(LIFT, 1e38)})
    with pytest.raises(AssetError, match="too large to pose"):
        load(figure)


def test_two_channels_for_one_thing_are_refused(load):
    figure = arm()
    figure.keys("bend", "elbow", "rotation", [0], [turn(5)])
    with pytest.raises(AssetError, match="two channels for the rotation of node 2"):
        load(figure)


def test_too_many_keys_are_refused_before_any_is_read(load, monkeypatch):
    figure = arm()
    endless = figure.add("accessors", componentType=5126, count=2_000_000_000, type="SCALAR")
    figure["animations"][-1]["samplers"][0]["input"] = endless
    monkeypatch.delattr(animations, "_channels")
    with pytest.raises(AssetError, match="2,000,000,008 keys, over the limit"):
        load(figure)


@pytest.mark.parametrize(("module", "limit"), [(rigging, "MAX_JOINTS"), (naming, "MAX_MORPHS")])
def test_too_many_joints_or_morphs_are_refused(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 0)
    with pytest.raises(AssetError, match="the limit of 0"):
        load_model(arm().save(tmp_path / "arm.glb"))
