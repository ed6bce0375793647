"""The lines over the game's picture, with no process and no picture."""

import numpy as np
import pytest
from pyglm import glm

from support.games import game_of, thing
from support.graphs import wire
from support.physics_graphs import field, probe, rigged
from wirework.studio.play import outlining
from wirework.studio.play.layers import LAYERS, Outlines
from wirework.studio.play.outlining import Outliner
from wirework.studio.play.projecting import projected

# From the origin along -Z, with a right angle of view and its near plane at 1 m.
PERSPECTIVE = np.transpose(glm.frustum(-1, 1, -1, 1, 1, 100).to_list())
# Along -Z, showing X and Y from -10 to 10.
FLAT = np.transpose(glm.ortho(-10, 10, -10, 10, -50, 50).to_list())
FLOOR = {"type": "scene.collider", "size": [16, 1, 16], "position": [0, -0.5, 0]}


def in_metres(lines):
    """X and Y, of lines that were seen through `FLAT`."""
    return (lines - 0.5) * (20, -20)


def run(game, ticks, *layers):
    outliner = Outliner()
    outliner.layers = set(layers)
    for _ in range(ticks):
        outliner.watch_tick(game)
        game.step()
        found = outliner.outlines(game, FLAT)
    return Outlines.read(found.packed())


def ball(name, *position):
    return {
        name: thing(f"{name}_body", f"{name}_shape", position=list(position)),
        f"{name}_body": {"type": "scene.body"},
        f"{name}_shape": {"type": "scene.collider", "shape": "sphere"},
    }


@pytest.mark.parametrize(
    ("segment", "expected"),
    [
        ([(0, 0, -5), (1, 2, -4)], [[(0.5, 0.5), (0.625, 0.25)]]),
        ([(0.5, 0, -5), (0.5, 0, 5)], [[(0.55, 0.5), (0.75, 0.5)]]),  # cut at the near plane
        ([(-1e5, 0, -2), (1e5, 0, -2)], [[(0, 0.5), (1, 0.5)]]),
        ([(0, 0, 1), (1, 0, 9)], []),  # behind
        ([(-5, 0, -2), (0, 5, -2)], []),  # past a corner
        ([(0, 0, -5), (np.nan, 0, -5)], []),
    ],
)
def test_segments_are_cut_to_the_view(segment, expected):
    found, _ = projected(np.array([segment], float), PERSPECTIVE, 9)
    assert found == pytest.approx(np.reshape(expected, (-1, 2, 2)))


def test_all_is_shown_where_it_is_and_the_game_is_the_same(write):
    nodes = {
        "shaft": field("box", center=[0, 0, 4], size=[2, 2, 2]),
        "fan": field("wind", velocity=[0, 0, 9], within=wire("shaft")),
        "down": probe("ray", direction=[0, -1, 0], every=0.1),
        "up": probe("ray", direction=[0, 1, 0], reach=2),
    }
    scene = {"floor": FLOOR, "zone": {"type": "scene.trigger"}, **ball("ball", -5, 0.5, 0)}
    rig = {"position": [0, 3, 0], "rotation": [0, 90, 0]}  # so its +Z is the world's +X
    watched, plain = (rigged(write, nodes, scene, rig) for _ in range(2))
    lines = {sort: in_metres(each) for sort, each in run(watched, 7, *LAYERS).lines.items()}
    assert run(plain, 7).lines == {}
    assert watched.snapshot() == plain.snapshot()
    assert lines["hits"][0] == pytest.approx(np.array([(0, 3), (0, 0)]), abs=1e-4)
    assert lines["misses"] == pytest.approx(np.array([[(0, 3), (0, 5)]]), abs=1e-4)
    assert (len(lines["earlier hits"]), len(lines["earlier misses"])) == (1, 6)
    assert np.unique(lines["fields"][..., 0].round(3)).tolist() == [3, 5]
    shafts = lines["forces"][::5]
    assert (np.abs(shafts - (4, 3)) <= 1).all() and (shafts[:, 1, 0] > shafts[:, 0, 0]).all()
    assert lines["contacts"][0, 0] == pytest.approx([-5, 0], abs=0.02)
    assert np.abs(lines["triggers"]).max() == pytest.approx(1, abs=1e-4)
    assert run(watched, 1, "Fields").lines.keys() == {"fields"}
    assert watched.world._note_ray is None


def test_a_field_that_fails_for_the_test_body_stops_nothing(write):
    game = rigged(write, {"odd": field("expression", expression="position * sqrt(mass - 2)")})
    assert "not all can be outlined" in run(game, 2, "Forces").note


def test_of_many_bodies_the_nearest_in_view_are_outlined_and_so_is_the_floor(write, monkeypatch):
    monkeypatch.setattr(outlining, "MOST_PARTS", 1)
    balls = ball("far", -5, 3, 0) | ball("near", 5, 3, 6) | ball("aside", 30, 3, 45)
    found = run(game_of(write, {"floor": FLOOR, **balls}), 1, "Colliders")
    points = in_metres(found.lines["colliders"]).reshape(-1, 2)
    assert np.abs(points[points[:, 1] > 1] - (5, 3)).max() == pytest.approx(0.5, abs=0.01)
    assert points[:, 0].min() == pytest.approx(-8)
    assert found.note == "only the nearest are outlined"
