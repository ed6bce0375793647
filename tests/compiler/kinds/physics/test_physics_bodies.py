"""The same fields and probes, on point masses and on rigid bodies."""

import math

import numpy as np
import pytest

from support.games import near, thing
from support.graphs import through_json, toml, wire
from support.herds import SHEEP, herd
from support.physics_graphs import RIG, field, probe, rigged, sent_in
from wirework.compiler import load_game
from wirework.runtime import Vec3
from wirework.runtime.crowds import uncompiled

WEIGHTLESS = {"space": field("gravity", acceleration=[0, 0, 0])}
CRASH = {"crash": {"fields": {"impulse": 0.0, "other": {"type": "str"}, "normal": [0, 0, 0]}}}


@pytest.fixture(params=["point mass", "rigid body"])
def ball(request):
    """Gives the nodes of a ball that is half a metre in radius."""

    def ball(name, mass=2.0, velocity=(0, 0, 0), bounce=0.0, **keys):
        moving = {"mass": mass, "velocity": list(velocity)}
        shape = {"radius": 0.5, "bounce": bounce}
        if request.param == "point mass":
            parts = {f"{name}_mass": {"type": "scene.point_mass", **moving, **shape}}
        else:
            parts = {f"{name}_body": {"type": "scene.body", "can_sleep": False, **moving}}
            parts[f"{name}_solid"] = {"type": "scene.collider", "shape": "sphere", **shape}
        return {name: thing(*parts, **keys), **parts}

    return ball


def wall(name, position, size):
    return {name: {"type": "scene.collider", "position": position, "size": size}}


def readings(game):
    return game.graphs[RIG].readings


def test_drag_gives_a_terminal_velocity_and_a_threshold_tells_of_it(write, ball):
    nodes = {"air": field("drag", linear=0, quadratic=0.8), "v": probe("velocity", object="b")}
    nodes["fast"] = probe("threshold", reading=wire("v.length"), limit=4, event="fast")
    game, terminal = rigged(write, nodes, ball("b")), math.sqrt(2 * 9.81 / 0.8)
    ((tick, _, _),) = sent_in(game, 180)
    assert tick == pytest.approx(60 * terminal / 9.81 * math.atanh(4 / terminal), abs=1.5)
    assert tuple(readings(game).v.vector) == near(0, -terminal, 0, within=0.01)


def test_a_spring_has_its_period(write, ball):
    nodes = WEIGHTLESS | {"spring": field("spring", stiffness=50), "at": probe("position", tag="b")}
    nodes["right"] = probe("when", condition=wire("x"), end_event="crossed")
    nodes["x"] = {"type": "math.expression", "expression": "p.x > 0", "p": wire("at.vector")}
    game = rigged(write, nodes, ball("b", position=[1, 0, 0], tags=["b"]))
    first, _, _, last = (tick for tick, _, _ in sent_in(game, 280))
    assert (last - first) / 3 / 60 == pytest.approx(math.tau * math.sqrt(2 / 50), abs=0.01)


def test_a_ball_half_as_dense_as_water_floats_half_sunk(write, ball):
    nodes = {"pond": field("box", size=[9, 9, 9]), "at": probe("position", object="b")}
    nodes["water"] = field("buoyancy", within=wire("pond"), damping=4)
    mass = 500 * 4 / 3 * math.pi * 0.5**3
    game = rigged(write, nodes, ball("b", mass, position=[0, 1, 0]), {"position": [0, -1, 0]})
    game.advance(5)
    assert tuple(readings(game).at.vector) == near(0, -1, 0, within=0.01)


def test_measures_over_a_tag(write, ball):
    kinds = "position velocity acceleration force momentum mass kinetic_energy"
    nodes = {kind: probe(kind, tag="pair") for kind in kinds.split()}
    scene = ball("a", 1.0, (4, 0, 0), position=[0, 0, 8], tags=["pair"])
    scene |= ball("b", 3.0, (0, 0, 0), tags=["pair"]) | ball("c", position=[9, 0, 0])
    game = rigged(write, nodes, scene)
    game.advance(0.5)
    read, fall = readings(game), -9.81 / 2
    assert tuple(read.position.vector) == near(0.5, fall / 4, 2, within=0.05)
    assert tuple(read.velocity.vector) == near(1, fall, 0)
    assert tuple(read.acceleration.vector) == near(0, -9.81, 0, within=0.01)
    assert read.force.length == pytest.approx(4 * 9.81, abs=0.05)
    assert tuple(read.momentum.vector) == near(4, 4 * fall, 0)
    assert (read.mass, read.kinetic_energy) == near(4, 8 + 2 * fall**2, within=0.01)
    game.destroy("a")
    game.destroy("b")
    game.step()
    assert (read.mass, read.position.length) == (0, 0)


def test_a_swarm_is_measured_whole(write):
    swarm = {"type": "scene.point_masses", "count": 20, "mass": 0.5, "tags": ["hail"]}
    nodes = {"mass": probe("mass", tag="hail"), "v": probe("velocity", object="hail")}
    nodes["energy"] = probe("kinetic_energy", tag="hail")
    game = rigged(write, nodes, {"hail": swarm | {"collides": "nothing"}})
    game.advance(1)
    read = readings(game)
    assert (read.mass, read.v.length, read.energy) == near(10, 9.81, 5 * 9.81**2, within=0.01)


@pytest.mark.parametrize("every", [0, 1.5])
def test_a_hard_contact_sends_its_impulse_and_an_interval_misses_none(write, ball, every):
    nodes = WEIGHTLESS | {"bump": probe("contact", object="b", every=every, min_impulse=5)}
    payload = {name: wire(f"bump.{name}") for name in CRASH["crash"]["fields"]}
    nodes["tell"] = probe("send", event="crash", **payload)
    scene = wall("east", [2, 0, 0], [1, 9, 9]) | wall("west", [-2, 0, 0], [1, 9, 9])
    game = rigged(write, nodes, scene | ball("b", 1.0, (8, 0, 0), bounce=0.5), events=CRASH)
    first, second = (payload for _, _, payload in sent_in(game, 185))  # the third is 3 N·s
    assert (first["other"], second["other"]) == ("east", "west")
    assert (first["impulse"], second["impulse"]) == near(12, 6, within=0.3)
    assert first["normal"] == near(-1, 0, 0)


def test_a_contact_with_a_tag_tells_of_its_end_when_the_other_is_destroyed(write, ball):
    nodes = {"bump": probe("contact", object="b", phase="any", tag="ice")}
    nodes["tell"] = probe("send", event="now", value=wire("bump.phase"))
    floor = {"floor": thing("slab", tags=["ice"])} | wall("slab", [0, -1, 0], [9, 1, 9])
    game = rigged(write, nodes, floor | ball("b"), events={"now": {"type": "str"}})
    phases = [payload["value"] for _, _, payload in sent_in(game, 5)]
    game.destroy("floor")
    phases += [payload["value"] for _, _, payload in sent_in(game, 5)]
    assert phases == ["enter", *["stay"] * (len(phases) - 2), "leave"]


def test_a_contact_too_gentle_to_tell_of_has_no_end_either(write, ball):
    nodes = WEIGHTLESS | {"bump": probe("contact", object="b", phase="leave", min_impulse=9)}
    nodes["tell"] = probe("send", event="left", value=wire("bump.other"))
    scene = wall("east", [2, 0, 0], [1, 9, 9]) | wall("west", [-2, 0, 0], [1, 9, 9])
    scene |= ball("b", 1.0, (8, 0, 0), bounce=0.5)  # with blows of 12 and 6 N·s
    game = rigged(write, nodes, scene, events={"left": {"type": "str"}})
    assert [payload["value"] for _, _, payload in sent_in(game, 60)] == ["east"]
    assert game.world.velocity(game.world.find("b")).x == pytest.approx(2, abs=0.2)


def test_a_volume_tells_who_enters_and_leaves_also_across_a_restore(write, ball, tmp_path):
    nodes = WEIGHTLESS | {"gate": field("box", center=[0, 0, 3], size=[4, 4, 2])}
    for phase in ("enter", "leave"):
        nodes[phase] = probe("overlap", within=wire("gate"), phase=phase)
        nodes[f"tell_{phase}"] = probe("send", event=phase, value=wire(f"{phase}.other"))
    events = {phase: {"type": "str"} for phase in ("enter", "leave")}
    scene = ball("b", velocity=(6, 0, 0), position=[0.05, 0, 0])
    game = rigged(write, nodes, scene, {"rotation": [0, 90, 0]}, events=events)
    assert sent_in(game, 30) == [(15, "enter", {"value": "b"})]
    other = load_game(tmp_path)
    other.restore(through_json(game.snapshot()))
    assert sent_in(game, 30) == sent_in(other, 30) == [(45, "leave", {"value": "b"})]
    assert game.snapshot() == other.snapshot()


def test_a_view_cone_sees_the_nearest_that_no_wall_hides(write):
    nodes = {"eyes": probe("view_cone", tag="foe", angle=90, reach=10)}
    nodes["tell"] = probe("when", condition=wire("eyes.seen"), event="saw", end_event="lost")
    nodes["tell"]["value"] = wire("eyes.position")
    nodes["all_round"] = probe("line_of_sight", target="behind")
    scene = wall("wall", [0, 0, 2], [1, 4, 0.2])
    places = {"hidden": [0, 0, 3], "behind": [0, 0, -1], "far": [5, 0, 9], "foe": [5, 0, 1]}
    scene |= {name: thing(position=at, tags=["foe"]) for name, at in places.items()}
    game = rigged(write, nodes, scene, events={"saw": {"type": "vec3"}})
    assert sent_in(game, 2) == [] and readings(game).all_round.seen
    game.world.find("foe").position = Vec3(4, 0, 5)
    assert sent_in(game, 2) == [(3, "saw", {"value": [4, 0, 5]})]
    cone = game.world._systems["probes"].outlines()["probes"].reshape(-1, 3)
    rim = cone[np.isclose(np.linalg.norm(cone, axis=1), 10)]
    assert rim[:, 2].min() == pytest.approx(10 * math.cos(math.pi / 4), abs=1e-4)
    game.destroy("foe")
    assert sent_in(game, 2) == [(5, "lost", {"value": [4, 0, 5]})]


@pytest.mark.parametrize("many", ["hail", "herd/brain"])
def test_a_tag_finds_the_members_of_swarms_and_crowds(write, many):
    nodes = WEIGHTLESS | {"eyes": probe("view_cone", tag="foe", angle=90, reach=10)}
    nodes |= {"all_round": probe("line_of_sight", tag="foe"), "at": probe("position", tag="foe")}
    scene = {"hail": {"type": "scene.point_masses", "count": 4, "tags": ["foe"]}}
    if many != "hail":
        write("sheep.graph.toml", toml("statechart", **SHEEP))
        scene = herd({"speed": 0}, count=4, tags=["foe"], model="")
    with uncompiled():
        game = rigged(write, nodes, scene | wall("wall", [0, 0, 2], [1, 4, 0.2]))
        for number, place in enumerate([(0, 0, 3), (0, 0, -1), (5, 0, 7), (3, 0, 5)]):
            game.world.teleport(game.world.find(f"{many}#{number}"), Vec3(place))
        game.step()
    read = readings(game)
    assert (read.eyes.object, read.all_round.object) == (f"{many}#3", f"{many}#1")
    assert tuple(read.at.vector) == near(2, 0, 3.5)


def test_a_ray_turns_with_its_object(write, ball):
    nodes = WEIGHTLESS | {"ahead": probe("ray", origin=[0, 0, 1])}
    game = rigged(write, nodes, ball("b", position=[6, 0, 0]), {"rotation": [0, 90, 0]})
    game.step()
    hit = readings(game).ahead
    assert (hit.object, hit.distance) == ("b", pytest.approx(4.5, abs=1e-3))
    (line,) = game.world._systems["probes"].outlines()["probes"]
    assert np.allclose(line, [(1, 0, 0), (5.5, 0, 0)], atol=1e-3)
