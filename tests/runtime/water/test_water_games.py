from types import SimpleNamespace

import numpy as np
import pytest

from support.games import game_of, thing
from wirework.nodes.library.water.asking import surface
from wirework.runtime import Vec3
from wirework.runtime.particles.showing import Emission
from wirework.runtime.water.waters import fixtures_in, level_at, waters_among
from wirework.runtime.water.waves import waves_of

LAKE = {"type": "scene.water", "position": [0, 2, 0], "size": [20, 4], "wave_height": 0}
RIVER = {"type": "scene.river", "points": [[0, 5, -20], [0, 5, 0], [0, 0, 0], [0, 0, 20]]}


def level(game, *points):
    return level_at(waters_among(fixtures_in(game.world)), np.array(points, float), 0)


def ball(name, position, density):
    return {
        name: thing(f"{name}_body", f"{name}_shape", position=position),
        f"{name}_body": {"type": "scene.body", "mass": density * np.pi / 6},
        f"{name}_shape": {"type": "scene.collider", "shape": "sphere", "radius": 0.5},
    }


def where(game, path):
    return game.world.position(game.world.find(path))


def test_waves_have_their_height_and_are_found_where_their_water_has_moved_to():
    waves, rest = waves_of(1.0, 12, 0.3), np.random.default_rng(1).uniform(-500, 500, (2000, 2))
    moved = waves.moved(rest, waves.phases(7))
    assert 4 * moved[:, 1].std() == pytest.approx(1, rel=0.12)
    assert waves.over(rest + moved[:, ::2], 7)[0] == pytest.approx(moved[:, 1], abs=0.02)


def test_a_lake_turns_ends_and_can_be_hidden(write):
    game = game_of(write, {"lake": LAKE | {"yaw": 45, "depth": 3}})
    found = level(game, (5, 0, -5), (5, 0, 5), (0, -2, 0)).heights
    assert found == pytest.approx([2, np.nan, np.nan], nan_ok=True)
    game.world.find("lake").visible = False
    assert np.isnan(level(game, (0, 0, 0)).heights).all()
    assert not game_of(write, {"lake": LAKE | {"visible": False}}).view().fixtures


def test_waves_grow_with_the_wind_and_run_with_it(write):
    lake = LAKE | {"wave_height": 0.2, "heading": 0}
    (calm,) = waters_among(game_of(write, {"lake": lake}).view().fixtures)
    game = game_of(write, {"lake": lake, "wind": {"type": "scene.wind", "speed": 16, "yaw": 90}})
    (blown,), (asked,) = waters_among(game.view().fixtures), waters_among(fixtures_in(game.world))
    assert blown.waves.reach == pytest.approx(2 * calm.waves.reach)
    assert blown.waves.table[:, 0].mean() > 0.7 and calm.waves.table[:, 1].mean() > 0.7
    assert asked.waves is blown.waves


def test_a_river_flows_along_its_points_and_falls_where_they_drop(write):
    game = game_of(write, {"river": RIVER | {"speed": 2}})
    found = level(game, (0, 5, -10), (0, 0, 15), (2.5, 0, 15), (0, 0, 20.4))
    assert found.heights == pytest.approx([5, 0, np.nan, np.nan], abs=1e-3, nan_ok=True)
    assert found.flows[0] == pytest.approx([0, 0, 2], abs=1e-3)
    (river,) = waters_among(game.view().fixtures)
    (foot,), froth = river.course.plunges, river.course.froth
    assert foot[:3] == pytest.approx((0, 0, 0), abs=0.7)
    assert froth[0] == 0 and froth.max() == 1 and froth[-1] < 0.01


def test_light_things_float_heavy_ones_sink_and_a_river_carries_them(write):
    scene = {"lake": LAKE, "river": RIVER | {"position": [50, 0, 0]}}
    scene |= ball("cork", [0, 2.3, 0], 500) | ball("stone", [4, 2, 0], 2500)
    game = game_of(write, scene | ball("log", [50, 5, -18], 500))
    game.advance(3)
    assert where(game, "cork").y == pytest.approx(2, abs=0.03) and where(game, "stone").y < -3
    assert tuple(where(game, "log")) == pytest.approx((50, 5, -15.5), abs=0.1)


def test_logic_asks_for_the_surface(write):

    context = SimpleNamespace(world=game_of(write, {"lake": LAKE}).world, time=1.0)
    wet, dry = surface(context, Vec3(1, 0.5, 1)), surface(context, Vec3(1, 0.5, 9))
    assert (wet.found, wet.height, wet.depth, wet.normal) == (True, 2, 1.5, Vec3(0, 1, 0))
    assert (dry.found, dry.height) == (False, 0.5)


def test_the_path_map_closes_deep_water_and_leaves_the_shallows(write):
    scene = {
        "ramp": {"type": "heights.formula", "formula": "x / 4"},
        "land": {"type": "scene.terrain", "heights": {"from": "ramp"}, "width": 32},
        "paths": {"type": "scene.path_map", "pixel": 0.5},
        "lake": LAKE | {"size": [32, 8], "wade": 1},
    }
    scene["land"] |= {"resolution": 9, "children": ["paths"]}
    paths = game_of(write, scene).world.path_map()
    is_open = [np.isfinite(paths.weight(Vec3(x, 0, z))) for x, z in [(2, 0), (6, 0), (2, 8)]]
    assert is_open == [False, True, True]


@pytest.mark.parametrize(
    ("water", "words"),
    [(LAKE | {"size": [5, 0]}, "both sides"), (RIVER | {"points": [[0, 1, 0]]}, "two `points`")],
)
def test_water_with_no_area_is_refused(write, water, words):
    with pytest.raises(ValueError, match=words):
        game_of(write, {"water": water})


def test_particles_burn_beside_a_lake(write):
    fire = {"camp": thing("fire"), "fire": {"type": "wirework:particles/fire.graph.toml"}}
    game = game_of(write, {"lake": LAKE, **fire})
    game.advance(0.2)
    (emission,) = (e.data for e in game.view().fixtures if isinstance(e.data, Emission))
    assert any(len(rows) for _, rows in emission.sprites)


@pytest.mark.parametrize(("depth", "mass", "feet"), [(1, 70, -1), (3, 70, -1.44), (3, 2000, -3)])
def test_a_character_wades_swims_or_sinks_and_still_walks(write, depth, mass, feet):
    scene = {
        "lake": LAKE | {"position": [0, 0, 0]},
        "bed": {"type": "scene.collider", "size": [20, 1, 4], "position": [0, -depth - 0.5, 0]},
        "man": thing("legs", position=[0, feet + 0.1, 0]),
        "legs": {"type": "scene.character", "mass": mass},
    }
    game = game_of(write, scene)
    man = game.world.find("man")
    for _ in range(60):
        man.position += Vec3(0.05, 0, 0)
        game.advance(1 / 60)
    assert tuple(where(game, "man")) == pytest.approx((3, feet, 0), abs=0.06)


def test_a_point_mass_floats(write):
    weight = {"type": "scene.point_mass", "radius": 0.5, "mass": 500 * np.pi / 6}
    scene = {"lake": LAKE, "buoy": thing("weight", position=[0, 2.1, 0]), "weight": weight}
    game = game_of(write, scene)
    game.advance(2)
    assert where(game, "buoy").y == pytest.approx(2, abs=0.02)
