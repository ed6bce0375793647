"""What the game keeps of particles, and what they feel of it."""

import numpy as np
import pytest

from support.games import doing, thing
from support.graphs import through_json
from support.packs import packed
from support.particle_graphs import FIRE, emitting, part, particles, torch
from support.physics_graphs import field, physics
from wirework.compiler import load_game
from wirework.runtime.packs import open_pack
from wirework.runtime.particles.showing import Emission
from wirework.runtime.reloading import carry_over
from wirework.runtime.replay import Recorder, Replay, Trace

DT = 1 / 60
SPRAY = emitting(rate=40, speed=3, spread=60, life=0.2, life_spread=0.5, gravity=1)
SPRAY |= {"ash": part("sub_emitter", "a", speed=1, spread=180, life=0.1)}
SPRAY |= {"specks": part("sprites", "ash")}


def sprites(game):
    found = [each.data for each in game.view().fixtures if isinstance(each.data, Emission)]
    rows = [row for each in found for _, rows in each.sprites for row in rows.tolist()]
    return np.array(sorted(rows)).reshape(-1, 16)


def driven(write, nodes, kind, ports=None, **keys):
    write("brain.graph.toml", doing(kind, **keys))
    brain = {"brain": {"type": "brain.graph.toml"}}
    return torch(write, nodes, brain, {"children": ["brain"]}, ports)


def test_catching_up_gives_what_watching_does_and_a_tick_steps_nothing(write):
    game = torch(write, SPRAY)
    start, fire = through_json(game.snapshot()), game.graphs[FIRE]
    for _ in range(70):
        game.step()
        watched = sprites(game)
    end = game.snapshot()
    game.restore(start)
    game.advance(70 * DT)
    fire = game.graphs[FIRE]
    assert game.snapshot() == end and fire._flight.steps == 0
    assert len(watched) > 8 and np.array_equal(sprites(game), watched)
    assert fire._flight.steps <= 27  # a parent's life, and then a child's


def test_a_restore_brings_back_the_orders(write):
    game = torch(write, SPRAY, ports={"playing": False})
    game.advance(0.1)
    assert not len(sprites(game))
    game.graphs[FIRE].burst(5)
    game.advance(0.05)
    saved, seen = through_json(game.snapshot()), sprites(game)
    game.graphs[FIRE].play()
    game.advance(1)
    assert len(sprites(game)) > len(seen) == 5
    assert game.view().fixtures == game.view().fixtures != game.view(0.5).fixtures
    game.restore(saved)
    assert np.array_equal(sprites(game), seen) and not game.graphs[FIRE].is_playing


@pytest.mark.parametrize(
    ("kind", "keys", "playing", "count"),
    [
        ("particles.start", {}, False, 8),
        ("particles.stop", {"object": "./fire"}, True, 0),
        ("particles.burst", {"object": "torch/fire"}, False, 2),
        ("particles.burst", {"count": 7, "emitter": "a"}, False, 7),
    ],
)
def test_logic_drives_a_graph(write, kind, keys, playing, count):
    game = driven(write, emitting(rate=60, burst=2), kind, {"playing": playing}, **keys)
    game.advance(0.1)
    assert len(game.graphs[FIRE].living("a").ages) == count


def test_events_fire_bursts_and_shared_variables_reach_ports(write):
    nodes = emitting({"size": {"expr": "heat * hit.power + 0 * age"}}, burst=3, on="hit")
    events = {"hit": {"fields": {"power": {"type": "float"}}}}
    game = torch(write, nodes, events=events, variables={"heat": {"default": 2.0, "scope": "game"}})
    game.advance(0.1)
    assert not len(sprites(game))
    game.send("hit", power=3.0)
    game.advance(0.1)
    assert sprites(game)[:, 3].tolist() == [6] * 3


def test_one_played_at_a_point_is_saved_and_then_forgotten(write):
    look = {"size": {"expr": "wide"}}
    particles(write, emitting(look, burst=2, life=0.2), "puff", inputs={"wide": {"default": 1.0}})
    keys = {"graph": "puff.graph.toml", "position": [1, 2, 3], "wide": 4, "scale": 2, "seconds": 0}
    game = driven(write, emitting(), "particles.play", **keys)
    game.advance(0.1)
    game.restore(through_json(game.snapshot()))
    assert sprites(game)[:, :4].tolist() == [[1, 2, 3, 8]] * 2
    game.advance(0.2)
    assert not len(sprites(game)) and not game.world._systems.snapshot()


def test_particles_outlive_their_object(write):
    nodes, shared = emitting(rate={"expr": "n"}, life=0.5), {"default": 60.0, "scope": "agent"}
    game = torch(write, nodes, place={"position": [5, 0, 0]}, variables={"n": shared})
    game.advance(0.1)
    game.world.destroy(game.world.find("torch"))
    game.advance(0.2)
    game.restore(through_json(game.snapshot()))
    assert game.world.find("torch") is None and len(sprites(game)) in (6, 7)
    assert (sprites(game)[:, 0] == 5).all()


@pytest.mark.parametrize(("space", "x"), [("world", 0), ("local", 3)])
def test_only_local_particles_follow_their_object(write, space, x):
    place = {"rotation": [90, 0, 0], "scale": [2, 2, 2]}
    game = torch(write, emitting(burst=1, speed=1, space=space), place=place)
    game.step()
    sprites(game)
    game.world.find("torch").position = (3, 0, 0)
    game.advance(0.5)
    assert sprites(game)[0, :4] == pytest.approx([x, 0, 1, 0.4], abs=1e-4)


def test_the_scenes_wind_and_fields_reach_only_those_that_ask(write):
    physics(write, {"fan": field("expression", expression="vec3(0, 0, 6)", tag="leaf")})
    nodes = emitting(burst=1, life=9, tags=["leaf"])
    nodes["blown"] = part("emitter", burst=1, life=9, wind=30)
    nodes["pushed"] = part("emitter", burst=1, life=9, scene_fields=True, mass=2, tags=["leaf"])
    scene = {"rig": thing("physics"), "physics": {"type": "rig.graph.toml"}}
    scene["breeze"] = {"type": "scene.wind", "speed": 4, "yaw": 90, "gustiness": 0}
    game = torch(write, nodes, scene)
    game.advance(0.5 + DT)
    before = game.snapshot()
    found = [game.graphs[FIRE].living(name).velocities[0] for name in ("a", "blown", "pushed")]
    assert np.array(found) == pytest.approx(np.array([[0, 0, 0], [4, 0, 0], [0, 0, 1.5]]), abs=1e-4)
    assert game.snapshot() == before


def test_a_thin_wall_and_a_terrain_stop_fast_particles(write):
    nodes = emitting(burst=1, speed=100, direction=[1, 0, 0], life=9)
    nodes["walls"] = part("colliders", "a", bounce=0.5)
    nodes["drop"] = part("emitter", burst=1, gravity=1, life=9, particle_radius=0.1)
    nodes["land"] = part("terrain", "drop", bounce=0)
    nodes["dust"] = part("sub_emitter", "drop", at="collision", life=9)
    scene = {"wall": {"type": "scene.collider", "size": [0.02, 9, 9], "position": [4, 0, 0]}}
    scene["ground"] = {"type": "scene.terrain", "resolution": 3, "position": [0, -0.5, 0]}
    game = torch(write, nodes, scene)
    game.advance(0.5)
    fire = game.graphs[FIRE]
    assert fire.living("a").velocities[0] == pytest.approx([-50, 0, 0], abs=1e-3)
    assert fire.living("a").positions[0, 0] == pytest.approx(
        3.99 - 50 * (29 * DT - 0.0399), abs=0.01
    )
    assert fire.living("drop").positions[0] == pytest.approx([0, -0.4, 0], abs=1e-5)
    assert len(fire.living("dust").ages) == 1


def test_meshes_of_all_instances_are_one_model_and_point_along_their_way(write):
    nodes = {"a": part("emitter", burst=2, speed=1, direction=[1, 0, 0])}
    nodes["darts"] = part("meshes", "a", size=0.5, turn="ahead", spin=100, color=[1, 0, 0, 1])
    scene = {"other": thing("again"), "again": {"type": "fire.graph.toml"}}
    game = torch(write, nodes, scene)
    game.advance(0.5 + DT)
    ((path, matrices),) = (view := game.view()).models.items()
    assert matrices[:, :3, 2:] == pytest.approx(np.tile([[0.5], [0], [0]], (4, 1, 2)), abs=1e-5)
    assert np.linalg.det(matrices) == pytest.approx(0.125, abs=1e-5)
    assert view.tints[path].tolist() == [[1, 0, 0, 1]] * 4


def test_a_reload_keeps_the_orders_and_takes_the_new_numbers(write):
    game = torch(write, emitting(burst=1, speed=1, life=9), ports={"playing": False})
    game.advance(1)
    game.graphs[FIRE].burst(2)
    game.advance(0.5 + DT)
    edited = torch(write, emitting(burst=1, speed=4, life=9), ports={"playing": False})
    new, notes = carry_over(game, edited.settings)
    assert notes == [] and sprites(new)[:, 1] == pytest.approx([2, 2], abs=1e-4)
    lit, _ = carry_over(new, torch(write, emitting(rate=60, life=0.1)).settings)
    assert lit.graphs[FIRE].is_playing


def test_a_watched_recording_replays_unwatched_and_a_pack_plays_it(write, tmp_path):
    particles(write, emitting(burst=2), "puff")
    driven(write, SPRAY, "particles.play", graph="puff.graph.toml")
    with Recorder(lambda: load_game(tmp_path), tmp_path / "a.trace", every=4) as recorder:
        for _ in range(3):
            recorder.game.advance(0.05)
            recorder.game.send("go")
            watched = sprites(recorder.game)
    replay = Replay(Trace(tmp_path / "a.trace"), lambda: load_game(tmp_path))
    replay.run()
    assert (replay.finding, replay.hidden) == (None, None)
    assert len(watched) > 8 and np.array_equal(sprites(replay.game), watched)
    shipped = open_pack(packed(tmp_path)).game()
    shipped.advance(0.05)
    assert len(sprites(shipped)) == 4
