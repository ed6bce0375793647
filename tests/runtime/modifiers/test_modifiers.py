import math

import numpy as np
import pytest
from pyglm import glm

from support.games import game_of, near, thing, to
from support.graphs import faults, through_json, toml, wire
from wirework.compiler import load, load_game
from wirework.compiler.refactoring.renaming import rename_node
from wirework.compiler.refactoring.writing import carry_out
from wirework.compiler.workspace import Workspace
from wirework.runtime import Game, Settings, Vec3, WireworkError
from wirework.runtime.modifiers import batches
from wirework.runtime.reloading import carry_over


def tie(kind, target=None, **keys):
    return {"type": f"scene.{kind}", **({"target": target} if target else {}), **keys}


def at(game, path):
    return tuple(game.world.position(game.world.find(path)))


def front(game, path):
    return tuple(game.world.forward(game.world.find(path)))


def director(write, variables=None, **actions):
    """A chart that runs each action on the event of its name."""
    transitions = [{"on": name, "do": [to(f"do_{name}")]} for name in actions]
    nodes = {f"do_{name}": each for name, each in actions.items()}
    nodes["s"] = {"type": "chart.state", "transitions": transitions}
    write("director.graph.toml", toml("statechart", variables=variables or {}, nodes=nodes))
    return {"director": thing("brain"), "brain": {"type": "director.graph.toml"}}


def after(game, event):
    game.send(event)
    game.step()
    return game


def test_everything_is_in_place_for_the_first_picture_whatever_the_order_of_names(write):
    nodes = {
        "a": thing("to_b"),
        "to_b": tie("follow", "b/tail", offset=[0, 1, 0], smoothing=2),
        "b": thing("tail", "to_c"),
        "tail": thing(position=[0, 0, -1]),
        "to_c": tie("anchor", "c", offset=[0, 0, 1]),
        "c": thing(position=[10, 0, 0], rotation=[0, 90, 0], scale=3),
    }
    game = game_of(write, nodes)
    assert at(game, "b") == near(13, 0, 0)
    assert game.world.matrices(0.0)[game.world.find("a").index, :3, 3] == near(12, 1, 0)


@pytest.mark.parametrize("rate", [10, 60, 240])
def test_smoothing_meets_the_formula_at_any_tick_rate(write, rate):
    nodes = {"a": thing("f"), "f": tie("follow", "b", smoothing=0.5), "b": thing()}
    scene = write("main.scene.toml", toml("scene", nodes=nodes))
    game = Game(Settings("test", load(scene), None, tick_rate=rate), scene.parent)
    for tick in range(1, rate + 1):
        game.world.find("b").position = Vec3(4 * tick / rate, 0, 0)
        game.step()
    assert at(game, "a") == near(4 - 4 * 0.5 * (1 - math.exp(-2)), 0, 0, within=1e-4)


def test_a_follower_that_turns_keeps_behind_the_heading_and_ignores_the_pitch(write):
    nodes = {"a": thing("f"), "f": tie("follow", "b", offset=[0, 2, -5], turns=True)}
    game = game_of(write, nodes | {"b": thing(position=[1, 0, 0], rotation=[40, 90, 0])})
    assert at(game, "a") == near(-4, 2, 0)


def test_lenses_look_along_minus_z_and_models_along_plus_z_under_any_parent(write):
    nodes = {
        "rig": thing("eye", "lamp", "man", "tower", rotation=[20, 50, 10], scale=2),
        "eye": {"type": "scene.camera", "position": [0, 0, 0], "children": ["l1"]},
        "lamp": {"type": "scene.spot_light", "children": ["l2"]},
        "man": thing("l3"),
        "tower": thing("l4"),
        **{name: tie("look_at", "goal", offset=[0, 1, 0]) for name in ("l1", "l2", "l3")},
        "l4": tie("look_at", "goal", tilts=False),
        "goal": thing(position=[3, 3, 0]),
    }
    game = game_of(write, nodes)
    assert front(game, "rig/eye") == front(game, "rig/lamp") == near(-0.6, -0.8, 0)
    assert (front(game, "rig/man"), front(game, "rig/tower")) == (near(0.6, 0.8, 0), near(1, 0, 0))
    assert game.world.find("rig/eye").matrix()[0].y == pytest.approx(0, abs=1e-5)  # no roll


def test_a_smooth_look_turns_the_short_way_round(write):
    nodes = {"a": thing("l"), "l": tie("look_at", "b", smoothing=1)}
    game = game_of(write, nodes | {"b": thing(position=[1, 0, -5])})
    game.world.find("b").position = Vec3(-1, 0, -5)
    for _ in range(600):
        game.step()
        assert front(game, "a")[2] < -0.98
    assert front(game, "a") == near(*glm.normalize(Vec3(-1, 0, -5)))


def test_an_orbit_goes_round_and_is_steered_at_once_within_its_limits(write):
    steer = {"type": "modifier.steer", "modifier": "eye/o", "angle": 90, "pitch": 70, "radius": -9}
    stop = {"type": "modifier.set", "modifier": "eye/o", "speed": 0}
    limits = {"pitch_limits": [0, 30], "radius_limits": [2, 9]}
    nodes = {
        "eye": {"type": "scene.camera", "children": ["o"]},
        "o": tie("orbit", "b", radius=4, speed=90, faces=True, smoothing=3, **limits),
        "b": thing(position=[0, 1, 0]),
    }
    game = game_of(write, nodes | director(write, steer=steer, stop=stop))
    assert at(game, "eye") == near(0, 1, 4)
    game.advance(1)
    assert (at(game, "eye"), front(game, "eye")) == (near(4, 1, 0), near(1, 0, 0))
    after(after(game, "stop"), "steer")
    assert at(game, "eye") == near(0, 2, -math.sqrt(3))
    assert front(game, "eye") == near(0, 0.5, -math.sqrt(3) / 2)


UNEVEN = [[0, 0, 0], [1, 0, 0], [9, 2, 1], [9, 0, 7], [2, 0, 5]]


@pytest.mark.parametrize("ends", ["loop", "stop"])
def test_a_smooth_ride_passes_its_points_at_a_constant_speed_facing_ahead(write, ends):
    game = game_of(write, {"a": thing("r"), "r": tie("ride", points=UNEVEN, speed=3, ends=ends)})
    trail, fronts = [at(game, "a")], []
    for _ in range(480):
        game.step()
        trail.append(at(game, "a"))
        fronts.append(front(game, "a"))
    steps = np.diff(trail, axis=0)[:440]
    assert np.linalg.norm(steps, axis=1) == pytest.approx(0.05, rel=0.01)
    assert (steps * fronts[:440]).sum(axis=1).min() > 0.049
    assert all(np.linalg.norm(np.subtract(trail, each), axis=1).min() < 0.03 for each in UNEVEN)


@pytest.mark.parametrize(
    ("ends", "places", "arrivals"),
    [
        ("loop", [(3, 0, 2), (1.2, 0, 1.6), (3, 0, 0)], 1),
        ("back_and_forth", [(3, 0, 2), (3, 0, 1), (1, 0, 0)], 2),
        ("stop", [(3, 0, 2), (3, 0, 4), (3, 0, 4)], 1),
    ],
)
def test_a_straight_ride_ends_as_it_is_told_and_says_so(write, ends, places, arrivals):
    count = {"type": "variable.set", "variable": "n", "value": {"expr": "n + 1"}}
    director(write, {"n": 0}, modifier=count)
    ride = tie("ride", points=[[0, 0, 0], [3, 0, 0], [3, 0, 4]], speed=5, smooth=False, ends=ends)
    game = game_of(
        write, {"a": thing("r", "ear"), "r": ride, "ear": {"type": "director.graph.toml"}}
    )
    for place in places:
        game.advance(1)
        assert at(game, "a") == near(*place)
    assert game.graphs["a/ear"].n == arrivals


def test_a_ride_through_objects_follows_them_and_goes_on_with_those_that_are_left(write):
    ride = tie("ride", targets=["p", "q", "s"], smooth=False, ends="stop", speed=0, progress=0.5)
    posts = {"p": thing(), "q": thing(position=[0, 3, 4]), "s": thing(position=[0, 0, 8])}
    game = game_of(write, {"a": thing("r"), "r": ride} | posts)
    assert at(game, "a") == near(0, 3, 4)
    for gone, place in (("q", (0, 0, 4)), ("p", (0, 0, 8)), ("s", (0, 0, 8))):
        game.destroy(gone)
        game.step()
        assert at(game, "a") == near(*place)


def test_a_modifier_rests_while_it_is_off_or_its_target_is_missing(write):
    write("ball.scene.toml", toml("scene", nodes={"ball": thing(position=[0, 7, 0])}))
    actions = {
        "make": {"type": "object.spawn", "prefab": "ball.scene.toml"},
        "aim": {"type": "modifier.retarget", "modifier": "a/f", "target": "b"},
        "off": {"type": "modifier.switch", "modifier": "a/f", "on": False},
        "on": {"type": "modifier.switch", "modifier": "a/f", "snap": True},
        "slip": {"type": "modifier.switch", "modifier": "a"},
    }
    nodes = {"a": thing("f", position=[1, 1, 1]), "f": tie("follow", "ball.1", smoothing=1)}
    game = game_of(write, nodes | {"b": thing(position=[1, 7, 0])} | director(write, **actions))
    assert at(after(game, "nothing"), "a") == (1, 1, 1)
    assert at(after(game, "make"), "a") == (0, 7, 0)
    game.destroy("ball.1")
    assert at(after(game, "nothing"), "a") == (0, 7, 0)
    glided = at(after(game, "aim"), "a")
    assert glided == near(1 - math.exp(-1 / 60), 7, 0, within=1e-6)
    assert at(after(game, "off"), "a") == glided
    assert at(after(game, "on"), "a") == (1, 7, 0)
    with pytest.raises(Exception, match=r"'a' is no modifier\. Did you mean 'a/f'"):
        after(game, "slip")


def test_looks_are_no_loop_but_follows_are_and_the_compiler_names_it(write):
    nodes = {"cat": thing("chase", "l1"), "dog": thing("l2", "flee"), "chase": tie("follow", "dog")}
    nodes |= {"l1": tie("look_at", "dog"), "l2": tie("look_at", "cat")}
    game_of(write, nodes | {"flee": tie("follow", "cat", on=False)}).step()
    path = write("loop.scene.toml", toml("scene", nodes=nodes | {"flee": tie("orbit", "cat")}))
    (fault,) = faults(path)
    assert "cat/chase -> dog/flee -> cat/chase" in fault


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        ({"a": thing("m", "b"), "b": thing(), "m": tie("follow", "./b")}, "a/m -> a/m"),
        ({"a": thing("m"), "m": tie("look_at", ".")}, "the very object that it modifies"),
        ({"m": tie("follow", "m")}, "it modifies nothing"),
        ({"a": thing("m"), "m": tie("ride", points=[[0, 0, 0]], targets=["a"])}, "has both"),
        ({"a": thing("m"), "m": tie("orbit", pitch_limits=[9, 1])}, "the lower one first"),
    ],
)
def test_mistakes_are_found_when_compiling(write, nodes, message):
    (fault,) = faults(write("bad.scene.toml", toml("scene", nodes=nodes)))
    assert message in fault


def test_the_compiler_sees_a_loop_through_placed_prefabs_and_their_overrides(write):
    write("pet.scene.toml", toml("scene", nodes={"pet": thing("heel"), "heel": tie("follow")}))
    rex, tom = ({"type": "pet.scene.toml", "heel.target": name} for name in ("tom", "rex"))
    (fault,) = faults(write("loop.scene.toml", toml("scene", nodes={"rex": rex, "tom": tom})))
    assert "node 'rex'" in fault and "rex/heel -> tom/heel -> rex/heel" in fault
    for way_out in ({"heel.on": False}, {"heel.bypass": True}):
        game_of(write, {"rex": rex, "tom": tom | way_out}).step()


def test_a_loop_that_an_action_or_a_spawn_closes_is_an_error_and_the_game_goes_on(write):
    pet = {"pet": thing("heel"), "heel": tie("follow", "a")}
    write("pet.scene.toml", toml("scene", nodes=pet))
    actions = {
        "knot": {"type": "modifier.retarget", "modifier": "b/g", "target": "a"},
        "make": {"type": "object.spawn", "prefab": "pet.scene.toml"},
    }
    nodes = {"a": thing("f"), "f": tie("follow", "b"), "b": thing("g"), "g": tie("follow", "pet.1")}
    game = game_of(write, nodes | director(write, **actions))
    before = game.snapshot()
    with pytest.raises(WireworkError, match=r"a/f -> b/g -> a/f"):
        after(game, "knot")
    assert game.world._systems.snapshot() == before["systems"]
    game.restore(before)
    with pytest.raises(WireworkError, match=r"a/f -> b/g -> pet.1/heel -> a/f"):
        after(game, "make")
    game.world.find("pet.1").position = Vec3(5, 0, 0)
    assert at(after(game, "nothing"), "a") == (5, 0, 0)


def circus(write, count):
    """A copy of each kind for each `count`, all under parents that are turned and scaled."""
    kinds = {
        "f": tie("follow", "../r", offset=[1, 2, 3], turns=True, smoothing=0.3),
        "l": tie("look_at", "../o", smoothing=0.2),
        "o": tie("orbit", "../f", speed=70, pitch=20, faces=True, smoothing=0.1),
        "r": tie("ride", points=UNEVEN, speed=40, ends="back_and_forth"),
        "n": tie("anchor", "../l", offset=[0, 1, 0], rotation=[10, 0, 0]),
    }
    nodes = {name: thing(f"{name}_tie") for name in kinds}
    nodes |= {f"{name}_tie": each for name, each in kinds.items()}
    write("ring.scene.toml", toml("scene", nodes=nodes | {"ring": thing(*kinds, scale=1.5)}))
    actions = {
        "make": {"type": "object.spawn", "prefab": "ring.scene.toml"},
        "turn": {"type": "modifier.steer", "modifier": "ring.2/o/o_tie", "angle": 33},
        "aim": {"type": "modifier.retarget", "modifier": "ring.2/f/f_tie", "target": "ring.3/n"},
    }
    game = game_of(write, director(write, **actions))
    for index in range(count):
        game.spawn("ring.scene.toml", Vec3(index, 0, 0), Vec3(index, 9 * index, 0))
    return game


def perform(game):
    after(after(game, "turn"), "aim").destroy("ring.1")
    after(game, "make").advance(0.5)
    return game.snapshot()


def test_arrays_and_floats_agree(write, monkeypatch):
    poses = []
    for many in (1, 99):
        monkeypatch.setattr(batches, "MANY", many)
        objects = perform(circus(write, 4))["objects"]
        poses.append([each["position"] + each["rotation"] for each in objects.values()])
    assert np.array(poses[0]) == pytest.approx(np.array(poses[1]), abs=1e-4)


def test_a_restored_game_goes_on_bit_for_bit(write):
    game = circus(write, batches.MANY + 2)
    game.advance(0.1)
    game.destroy("ring.4")
    after(game, "aim")
    saved = through_json(game.snapshot())
    expected = perform(game)
    for other in (Game(game.settings, game.folder), game):
        other.restore(saved)
        assert perform(other) == expected


def test_a_graph_reads_a_modifier_and_a_reload_keeps_what_was_not_edited(write):
    copy = {"type": "variable.set", "variable": "angle", "value": wire("do_state.angle")}
    nodes = {"a": thing("o"), "o": tie("orbit", "b", radius=1, speed=90), "b": thing()}
    nodes |= director(write)
    states = {"s": {"type": "chart.state", "transitions": [{"on": "look", "do": [to("copy")]}]}}
    states |= {"copy": copy, "do_state": {"type": "modifier.read", "modifier": "a/o"}}
    write("director.graph.toml", toml("statechart", variables={"angle": 0.0}, nodes=states))
    game = game_of(write, nodes)
    game.advance(1)
    nodes["o"]["radius"] = 7
    new, _ = carry_over(game, game_of(write, nodes).settings)
    assert at(new, "a") == near(7, 0, 0)
    assert after(new, "look").graphs["director/brain"].angle == pytest.approx(90)


def test_a_renamed_target_is_followed(write):
    nodes = {"a": thing("r"), "r": tie("ride", targets=["b"]), "b": thing(position=[1, 2, 3])}
    folder = game_of(write, nodes).folder
    carry_out(rename_node(Workspace(folder), folder / "main.scene.toml", "b", "post"))
    assert at(load_game(folder), "a") == (1, 2, 3)


def solid(name, size, *more, motion=None, **keys):
    nodes = {f"{name}_box": {"type": "scene.collider", "shape": "box", "size": size}}
    nodes |= {f"{name}_body": {"type": "scene.body", "motion": motion}} if motion else {}
    return nodes | {name: thing(*nodes, *more, **keys)}


def test_a_kinematic_lift_starts_on_its_path_without_a_sweep_and_carries_a_crate(write):
    ride = tie("ride", points=[[0, 0, 0], [0, 1, 0]], ends="stop", faces=False)
    nodes = solid("lift", [4, 1, 4], "ride", motion="kinematic", position=[0, -3, 0])
    nodes |= solid("crate", [1, 1, 1], motion="dynamic", position=[0, 1, 0])
    game = game_of(write, nodes | {"ride": ride})
    game.advance(0.5)
    assert at(game, "crate") == near(0, 1.5, 0, within=0.04)
    assert tuple(game.world.velocity(game.world.find("crate"))) == near(0, 1, 0, within=0.05)


def test_an_orbit_keeps_off_a_wall_beside_it_and_passes_through_other_layers(write):
    orbit = tie("orbit", "hero", radius=6, clearance=0.4, layers=["default"])
    nodes = solid("wall", [1, 2, 9], position=[0.55, 0, 6]) | solid("hero", [1, 1, 1])
    nodes |= solid("pane", [4, 4, 1], position=[0, 0, 3])
    nodes["pane_box"]["layer"] = "glass"
    assert at(game_of(write, nodes | {"eye": thing("o"), "o": orbit}), "eye") == near(-0.15, 0, 6)


def test_an_orbit_comes_in_front_of_a_wall_and_goes_out_again(write):
    orbit = tie("orbit", "hero", radius=6, speed=90, clearance=0.25, smoothing=0.2)
    nodes = solid("wall", [2, 2, 1], position=[0, 0, 3]) | solid("hero", [1, 1, 1])
    game = game_of(write, nodes | {"eye": thing("o"), "o": orbit})
    assert at(game, "eye") == near(0, 0, 2.25)
    game.advance(1)
    assert at(game, "eye") == near(6, 0, 0)
