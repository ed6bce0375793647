import numpy as np
import pytest

from wirework.nodes.baking import Work
from wirework.nodes.baking.glb import glb_of
from wirework.nodes.library.bake.geometry import hull, lod_chain, simplify
from wirework.runtime.assets import load_model
from wirework.runtime.assets.levels import triangles_in


def test_a_simpler_model_is_within_its_error_and_keeps_its_rig(ball, rigged, assert_still_rigged):
    model, error = simplify(Work(), rigged, share=0.25)
    assert_still_rigged(model)
    mesh = model.parts[0].mesh
    assert 90 < len(mesh.indices) <= 99
    assert len(np.unique(mesh.indices)) == len(mesh.positions)
    depth = 1 - np.linalg.norm(mesh.positions[mesh.indices].mean(axis=1), axis=1).min()
    assert depth - 0.025 <= error < 3 * depth  # the ball itself sags by 0.025
    finer, kept = simplify(Work(), ball, share=0, tolerance=0.05)
    assert kept <= 0.05
    assert 99 < triangles_in(finer.parts) < 396


def test_a_saved_chain_loads_as_levels_of_detail(rigged, tmp_path, assert_still_rigged):
    (path := tmp_path / "ball.glb").write_bytes(glb_of(lod_chain(Work(), rigged, count=2)))
    model = load_model(path)
    first, second = model.detail.levels
    assert (triangles_in(model.parts), first.triangles, second.triangles) == (396, 198, 98)
    assert 0 < first.error < second.error < 0.3
    assert_still_rigged(second.model(model))


@pytest.mark.parametrize("node", [simplify, lod_chain, hull])
def test_slow_nodes_say_how_far_they_are_as_they_go(ball, node):
    shares = []
    node(Work(on_progress=lambda share, note: shares.append(share)), ball)
    assert len(set(shares)) > 5
    assert shares == sorted(shares)
