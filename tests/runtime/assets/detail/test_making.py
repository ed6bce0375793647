"""Levels of detail as artists bring them, and as import settings ask for them."""

import numpy as np
import pytest

from support.detailed import globe, obj_of, sheet
from support.rigs import Figure, arm, column
from wirework.compiler.assets.in_files import _in_settings
from wirework.compiler.import_settings import check_asset
from wirework.runtime.assets import AssetError, cache, load_model
from wirework.runtime.assets.detail import simplifying
from wirework.runtime.assets.level_names import level_in, levels_among
from wirework.runtime.assets.loading import load_geometry
from wirework.runtime.packs.encoding import decode, encode

TENT, FLAT = sheet(2), sheet(1)
TENT.positions[4, 2] = 0.25


def settings(model, text):
    model.with_name(f"{model.name}.import.toml").write_text(text)
    return model


def counts(model):
    levels = model.detail.levels if model.detail else ()
    return [sum(len(p.mesh.indices) for p in model.parts), *(each.triangles for each in levels)]


def tents(*names, **more):
    figure = Figure()
    for name, mesh in zip(names, (TENT, FLAT), strict=True):
        figure.mesh(name, mesh.positions, mesh.indices, **more)
    return figure


@pytest.mark.parametrize(
    ("name", "mark"),
    [
        ("Rock_LOD1", ("Rock", 1)),
        ("rock.lod02", ("rock", 2)),
        ("Rock LOD 3", ("Rock", 3)),
        ("RockLOD0", ("Rock", 0)),
        ("Rock_LOD1.001", ("Rock.001", 1)),
        ("Rock_LOD1_Mesh", ("Rock_Mesh", 1)),
        ("LOD2", ("", 2)),
        ("Rock01LOD1", ("Rock01", 1)),
        ("Rock (LOD-1)", ("Rock", 1)),
        ("rock:lod1", ("rock", 1)),
        ("岩LOD1", ("岩", 1)),
        ("Clod1", None),
        ("CLOD1", None),
        ("Old_Lodge2", None),
    ],
)
def test_marks_in_names(name, mark):
    assert level_in(name) == mark


@pytest.mark.parametrize(
    ("names", "levels"),
    [
        ("a_LOD0 a_LOD1 bolt", ["a_LOD0 bolt", "a_LOD1 bolt"]),
        ("a a_LOD1", ["a", "a_LOD1"]),
        ("a_LOD1 a_LOD3", ["a_LOD1", "a_LOD3"]),
        ("a_LOD0 a_LOD1 door_LOD0", ["a_LOD0 door_LOD0", "a_LOD1 door_LOD0"]),
        ("trunk_LOD0 leaves_LOD0 card_LOD1", ["trunk_LOD0 leaves_LOD0", "card_LOD1"]),
    ],
)
def test_which_objects_make_each_level(names, levels):
    found = levels_among({each: level_in(each) or (each, None) for each in names.split()})
    assert list(found.values()) == [set(each.split()) for each in levels]


@pytest.mark.parametrize("suffix", [".glb", ".obj"])
def test_named_levels_are_not_drawn_at_once_and_their_error_is_measured(tmp_path, suffix):
    path = tmp_path / f"tent{suffix}"
    if suffix == ".obj":
        path.write_text(obj_of(tent_LOD1=FLAT, tent_LOD0=TENT))
    else:
        tents("tent_LOD0", "tent_LOD1").save(path)
    model = load_model(settings(path, "scale = 4"))
    assert counts(model) == [8, 2] and model.detail.levels[0].error == pytest.approx(1)
    assert counts(load_geometry(path))[0] == 8  # which colliders are made of
    assert counts(load_model(settings(path, "named_levels = false"))) == [10]


def test_a_material_that_only_a_level_has_can_be_remapped(tmp_path):
    path = tents("tent_LOD0", "tent_LOD1").save(tmp_path / "tent.glb")
    assert check_asset(settings(path, "[materials.tent_LOD1]\nmetallic = 1")) == []
    assert load_model(path).detail.levels[0].parts[0].material.metallic == 1


def test_a_mark_holds_for_all_that_is_below_it(tmp_path):
    figure = Figure()
    for name, mesh in ("LOD0", TENT), ("LOD1", FLAT):
        figure.joint(name)
        figure.mesh("cloth", mesh.positions, mesh.indices, name)
    assert counts(load_model(figure.save(tmp_path / "a.glb"))) == [8, 2]


def test_a_level_of_msft_lod_stands_under_its_full_nodes_parent(tmp_path):
    figure = Figure()
    figure.joint("camp", position=(5, 0, 0))
    figure.mesh("near", TENT.positions, TENT.indices, "camp", extensions={"MSFT_lod": {"ids": [2]}})
    figure.mesh("far", FLAT.positions, FLAT.indices)
    figure["scenes"][0]["nodes"], figure["extensionsRequired"] = [0], ["MSFT_lod"]
    model = load_model(figure.save(tmp_path / "a.glb"))
    assert counts(model) == [8, 2] and model.detail.levels[0].error == pytest.approx(0.25)
    for ids, cause in ([7], "node 7"), ([1], "has levels of its own"), ([0], "cycle|no tree"):
        figure["nodes"][1]["extensions"]["MSFT_lod"]["ids"] = ids
        figure["scenes"][0]["nodes"] = [0]
        with pytest.raises(AssetError, match=cause):
            load_model(figure.save(tmp_path / "b.glb"))


def test_level_files_take_the_models_settings_and_materials(tmp_path):
    path = tents("tent", "pole").save(tmp_path / "tent.glb")
    (tmp_path / "far.obj").write_text("usemtl tent\n" + obj_of(far=FLAT))
    text = 'scale = 2\nlevel_files = ["far.obj"]\n[materials.tent]\nroughness = 0.3'
    (level,) = (model := load_model(settings(path, text))).detail.levels
    assert (level.name, level.error) == ("far.obj", pytest.approx(0.5))
    assert level.parts[0].material is model.parts[0].material
    listed = b'level_files = [\n"a.obj", # near\n "b.obj"]\nup = "z"'
    assert [each.names[0] for each in _in_settings(listed)] == ["a.obj", "b.obj"]


def test_a_skinned_level_from_another_file_follows_the_joints_of_the_same_names(tmp_path):
    path = settings(arm().save(tmp_path / "arm.glb"), 'level_files = "far.glb"')
    far = Figure()
    for name in "elbow", "shoulder":
        far.joint(name)
    upper = np.repeat([0.0, 1.0], 4)
    far.mesh("far", *column([0, 2]), weights={"elbow": upper, "shoulder": 1 - upper})
    far.save(tmp_path / "far.glb")
    model = load_model(path)
    joints = model.detail.levels[0].moving[0].joints
    assert [model.rig.skeleton.names[each] for each in joints] == ["elbow", "shoulder"]
    arm(prefix="left ").save(tmp_path / "far.glb")
    with pytest.raises(AssetError, match=r"toml:1: the level 'far.glb': it has the joint 'left "):
        load_model(path)


def test_levels_in_a_rigged_file_share_its_skeleton_and_added_bones(tmp_path):
    figure, upper = arm(), np.repeat([0.0, 1.0], 4)
    figure.mesh("skin_LOD1", *column([0, 2]), weights={"elbow": upper, "shoulder": 1 - upper})
    path = settings(figure.save(tmp_path / "arm.glb"), '[bones.grip]\nparent = "hand"')
    model = load_model(path)
    assert counts(model) == [36, 12] and [len(e.mesh.indices) for e in model.rig.parts] == [36]
    assert [len(each.mesh.indices) for each in model.detail.levels[0].moving] == [12]


def test_generated_levels_go_on_from_authored_ones_and_are_cached_and_packed(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LEAST_SOURCE_BYTES", 0)
    (path := tmp_path / "ball.obj").write_text(obj_of(ball=globe(8), ball_LOD1=globe(6)))
    made = load_model(settings(path, "levels = 2\nlevel_share = 0.5\ncontinuous_detail = true"))
    assert counts(made) == [256, 144, 128, 64]
    monkeypatch.setattr(simplifying, "order_of", None)
    for again in load_model(path), decode(encode(made, None), None):
        assert counts(again) == counts(made)
        assert np.array_equal(again.detail.stops, made.detail.stops)
        indices, error = made.parts[0].mesh.indices, again.detail.levels[-1].cut
        assert len(again.detail.still[0].indices_at(indices, error)) == 64


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('levels = ["far.obj"]', "Files go in `level_files`"),
        ("levels = 99", "from 0 to 16"),
        ('level_files = ["fra.obj"]', "'fra.obj'"),
        ('level_files = ["tent.obj.import.toml"]', "must end in"),
        ('level_files = ["far.obj"]', "Export every level at the same place and size"),
        ('level_files = ["bad.obj"]', "the level 'bad.obj': it has no faces"),
        ("levels = 2", "no level of detail could be generated"),
    ],
)
def test_check_says_what_is_wrong(tmp_path, text, fault):
    (path := tmp_path / "tent.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3")
    (tmp_path / "far.obj").write_text("v 3 0 0\nv 4 0 0\nv 3 1 0\nf 1 2 3")
    (tmp_path / "bad.obj").write_text("v 0 0 0")
    (found,) = check_asset(settings(path, text))
    assert fault in found.message
