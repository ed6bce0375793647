import json
import zlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from wirework.nodes.baking import Work
from wirework.nodes.baking.geometry.ordering import miss_ratio, strip_of
from wirework.nodes.baking.glb import glb_of
from wirework.nodes.library.bake.packing import cache_order, save_packed
from wirework.nodes.library.bake.uvs import project_uvs
from wirework.runtime.assets import Model, load_model
from wirework.runtime.assets.geometry import shaded_flat, unit
from wirework.runtime.packs.encoding import decode, encode


def turned_alike(triangles):
    return sorted(min(t[n:] + t[:n] for n in range(3)) for t in np.asarray(triangles).tolist())


def head_of(path):
    data = path.read_bytes()
    return json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")])


@pytest.mark.parametrize("strips", [False, True])
@pytest.mark.parametrize(("compress", "degrees"), [(False, 0.002), (True, 0.4)])
def test_packed_geometry_comes_back_within_its_errors(ball, tmp_path, strips, compress, degrees):
    part = project_uvs(Work(), ball, "planar", size=0.3).parts[0]
    large = replace(part, matrices=np.diag(np.float32([10, 10, 10, 1]))[None])
    path = tmp_path / "ball.glb"
    save_packed(Work(), Model((large,)), str(path), 0.01, degrees, 1e-3, strips, compress)
    (back,) = load_model(path).parts
    np.testing.assert_allclose(back.matrices, large.matrices)
    old, new = part.mesh, back.mesh
    gaps, same = KDTree(old.positions).query(new.positions)
    assert 0.002 < 10 * gaps.max() <= 0.01
    assert np.linalg.norm(new.uvs[0] - old.uvs[0][same], axis=1).max() <= 1e-3
    chords = np.linalg.norm(unit(new.normals.astype(float)) - old.normals[same], axis=1)
    assert np.degrees(chords.max()) <= degrees
    assert turned_alike(same[new.indices]) == turned_alike(old.indices)
    head = head_of(path)
    assert head["meshes"][0]["primitives"][0].get("mode", 4) == 4 + strips
    assert ("EXT_meshopt_compression" in head["extensionsRequired"]) == compress
    assert "KHR_mesh_quantization" in head["extensionsRequired"]
    assert head["asset"]["extras"]["errors"]["position"] == 0.01


def test_a_packed_model_keeps_its_rig(rigged, tmp_path, assert_still_rigged):
    save_packed(Work(), rigged, str(path := tmp_path / "ball.glb"), position_error=1e-3)
    assert_still_rigged(load_model(path), within=1e-3)


def test_a_packed_model_is_small_and_stays_so_in_a_pack(ball, tmp_path):
    save_packed(Work(), ball, str(path := tmp_path / "ball.glb"), position_error=0.002)
    stored = head_of(path)["buffers"][0]["byteLength"]
    assert stored < len(glb_of(ball)) / 3
    model = load_model(path)
    content = encode(model, str)
    assert len(zlib.compress(content.partition(b"\n")[2])) < stored
    mesh, again = model.parts[0].mesh, decode(content, None).parts[0].mesh
    for name in ("indices", "positions", "normals"):
        assert getattr(again, name).tobytes() == getattr(mesh, name).tobytes()


def test_cache_order_lowers_the_misses_and_keeps_each_triangle(ball):
    part = ball.parts[0]
    assert miss_ratio(Model((replace(part, mesh=shaded_flat(part.mesh)),))) == 3
    loose = part.mesh.picked(part.mesh.indices.ravel(), np.arange(396 * 3).reshape(-1, 3))
    work = Work(on_report=(reports := []).append)
    model, before, after = cache_order(work, Model((replace(part, mesh=loose),)))
    mesh = model.parts[0].mesh
    assert (before, len(mesh.positions)) == (3, 200)
    assert reports[0].endswith(f"from 3.00 to {after:.2f}")
    assert 200 / 396 <= after < 0.75
    assert turned_alike(mesh.positions[mesh.indices]) == turned_alike(
        loose.positions[loose.indices]
    )
    assert len(strip_of(mesh.indices)) < 2.2 * 396


def test_blended_triangles_keep_their_order(ball):
    part = ball.parts[0]
    glass = Model((replace(part, material=replace(part.material, alpha_mode="BLEND")),))
    mesh = cache_order(Work(), glass).model.parts[0].mesh
    assert np.array_equal(mesh.positions[mesh.indices], part.mesh.positions[part.mesh.indices])
