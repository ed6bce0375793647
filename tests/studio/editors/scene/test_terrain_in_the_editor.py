import numpy as np
import pytest

from wirework.compiler import load
from wirework.runtime.blueprints import Blueprint
from wirework.runtime.physics.rigid.imported import ImportedColliders
from wirework.studio.editors.scene.picking import hits_on
from wirework.studio.editors.scene.space import Ray
from wirework.studio.editors.scene.surveying import Surveyor, read_survey


def test_terrain_is_picked_and_what_stands_on_it_is_found_there(bench, cube, tmp_path):
    desk = bench(
        slope={"type": "heights.formula", "formula": "10 + x / 2"},
        land={"type": "scene.terrain", "heights": {"from": "slope"}, "width": 16, "resolution": 3},
        props={"type": "scene.on_ground", "children": ["crate"]},
        crate={"model": cube.name, "position": [4, 1, 0]},
    )
    made = Blueprint(load(desk.path))
    made.add_colliders(ImportedColliders(tmp_path))
    objects = {name: made.world.find(name) for name in ("land", "props")}
    objects["crate"] = made.world.find("props/crate")
    (build := tmp_path / "surveyed").mkdir()
    desk.survey = read_survey(
        Surveyor().survey(made.world, objects, [], tmp_path, build), desk.scene, {}
    )
    assert desk.scene.origin("crate").tolist() == [4, 13, 0]
    hits = hits_on(desk.scene, Ray(np.array([4.0, 20, 0.1]), np.array([0.0, -1, 0])))
    assert hits == [(pytest.approx(6), "crate"), (pytest.approx(8), "land")]
