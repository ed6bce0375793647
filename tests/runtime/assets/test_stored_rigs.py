import dataclasses
from collections.abc import Mapping

import numpy as np
import pytest

from support.games import thing
from support.graphs import toml, wire
from support.model_files import SQUARE, SQUARE_UVS
from support.packs import packed, project
from support.rig_shapes import imported
from support.rigs import arm
from wirework.runtime.assets import cache, clip_cache, formats, load_model
from wirework.runtime.assets.loading import load_rig
from wirework.runtime.packs import open_pack

SETTINGS = 'scale = 2\nclips.walk.marks.step = 0.5\nbones.grip.parent = "hand"'


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    figure = arm()
    figure.attributes = figure["meshes"][0]["primitives"][0]["attributes"]
    figure["materials"][0]["normalTexture"] = figure.texture([[9]], SQUARE_UVS * 5)
    figure.mesh("sword", SQUARE, [(0, 1, 2)], "hand")
    figure.mesh("floor", SQUARE, [(0, 1, 2)])
    figure.joint(
        "eye",
        "hand",
        camera=figure.add("cameras", type="perspective", perspective={"yfov": 1, "znear": 1}),
    )
    nodes = {"it": thing("moves", model="arm.glb"), "moves": {"type": "moves.graph.toml"}}
    clip = {"type": "animation.clip", "file": "moves.glb", "clip": "bend"}
    graph = toml("animation", model="arm.glb", nodes={"bend": clip}, outputs={"pose": wire("bend")})
    files = {"arm.glb.import.toml": SETTINGS, "moves.graph.toml": graph}
    root = project(tmp_path_factory.mktemp("rigs") / "game", nodes, files=files)
    figure.save(root / "arm.glb")
    arm(with_mesh=False).save(root / "moves.glb")
    return root


def plain(value):
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tolist()
    if dataclasses.is_dataclass(value):
        return {each.name: plain(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return [(key, plain(each)) for key, each in value.items()]
    return list(map(plain, value)) if isinstance(value, tuple) else value


def assert_shares_its_pieces(model):
    rig = model.rig
    assert all(clip.skeleton is rig.skeleton for clip in rig.clips.values())
    assert [part.material for part in (*rig.parts, *rig.fixed)] == [p.material for p in model.parts]
    assert rig.parts[1].mesh is model.parts[1].mesh and rig.fixed[0] is model.parts[2]
    assert rig.parts[0].mesh.indices is model.parts[0].mesh.indices


def test_a_rig_comes_whole_from_the_cache(root, tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "LEAST_SOURCE_BYTES", 0)
    first = [load_model(root / name) for name in ("arm.glb", "moves.glb")]
    monkeypatch.delattr(formats, "read_model")
    again = [load_model(root / name) for name in ("arm.glb", "moves.glb")]
    assert plain(tuple(again)) == plain(tuple(first))
    assert_shares_its_pieces(again[0])


def test_a_pack_has_the_finished_rig_and_the_file_of_clips_that_a_graph_names(root):
    folder = open_pack(packed(root)).folder
    alone, model = load_rig(folder / "arm.glb"), load_model(folder / "arm.glb")
    assert plain(model) == plain(load_model(root / "arm.glb"))
    assert_shares_its_pieces(model)
    for name in "arm.glb", "moves.glb":
        assert plain(load_rig(folder / name).clips) == plain(load_rig(root / name).clips)
    assert alone.clips["walk"].marks == ((0.5, "step"),) and "grip" in alone.skeleton.names
    assert not any(each.parts[0].material.maps for each in (alone, load_rig(folder / "arm.glb")))


def test_a_clip_is_compressed_again_only_for_an_edit_that_matters(tmp_path, monkeypatch):
    monkeypatch.setenv("WIREWORK_CACHE", str(tmp_path))
    monkeypatch.setattr(cache, "LEAST_SOURCE_BYTES", 0)
    done, compress = [], clip_cache.compress
    monkeypatch.setattr(
        clip_cache, "compress", lambda clip, *more: done.append(clip.name) or compress(clip, *more)
    )
    figure = arm()
    figure.keys("bend", "skin", "morphs", [0, 1], [0, 0])
    path = figure.save(tmp_path / "arm.glb")

    def compressed_for(settings):
        done.clear()
        return imported(path, settings, exact=False).rig, sorted(done)

    first, names = compressed_for("")
    assert names == sorted(first.clips) and load_rig(path) and len(done) == len(names)
    rig, names = compressed_for('bones.grip.parent = "hand"\nclips.walk.marks.step = 0.5')
    assert not names and rig.clips["walk"].marks == ((0.5, "step"),)
    for name, clip in rig.clips.items():
        ours, theirs = (
            [(e.target, e.part, e.values.tolist()) for e in each.tracks()]
            for each in (clip, first.clips[name])
        )
        assert ours == theirs and clip.skeleton is rig.skeleton
    assert compressed_for("clips.walk.end = 0.5")[1] == ["walk"]
    assert (
        len(compressed_for("scale = 2")[1]) == len(compressed_for("compression_error = 1")[1]) == 5
    )
