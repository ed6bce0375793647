"""Fields against their formulas, on arrays that nothing moves."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from support.games import thing
from support.graphs import through_json, toml, wire
from support.physics_graphs import RIG, field, physics, rigged
from wirework.compiler import load_game
from wirework.runtime import Vec3
from wirework.runtime.crowds import uncompiled
from wirework.runtime.crowds.fingerprints import fingerprint
from wirework.runtime.physics.fields import Matter

EARTH = (0, -9.81, 0)


def matter_of(positions, velocity=(0, 0, 0), mass=2.0, radius=0.5, tags=None):
    matter = Matter([SimpleNamespace(tags=each) for each in tags or [()] * len(positions)])
    matter.position[:], matter.velocity[:] = positions, velocity
    matter.mass[:], matter.radius[:] = mass, radius
    return matter


def acted_on(game, *positions, **more):
    """At the instant, without the system's averaging of drag over a tick."""
    matter, fields = matter_of(positions, **more), game.world._systems["fields"]
    matter.gravity[:] = fields.gravity().to_list()
    for source in fields.sources:
        source.apply_fields(matter)
    return matter


def close(array, *rows):
    return np.allclose(array, rows, atol=1e-4, rtol=1e-5)


HALF_SUNK = 1000 * 9.81 * (2 / 3) * math.pi * 0.5**3


@pytest.mark.parametrize(
    ("node", "force"),
    [
        (field("drag", linear=0.5, quadratic=2), (0, -3 * 10.5, -4 * 10.5)),
        (field("wind", velocity=[1, 3, 4], linear=3), (3, 0, 0)),
        (field("attractor", strength=8), (-2 * 8 / 4, 0, 0)),
        (field("attractor", strength=8, falloff=0, center=[2, 5, 0]), (0, 16, 0)),
        (field("attractor", strength=8, core=4), (-2 * 8 / 16 / 2, 0, 0)),
        (field("attractor", center=[2, 0, 0]), (0, 0, 0)),
        (field("vortex", swirl=3, pull=1, lift=2, center=[0, 9, 0]), (-2, 4, -6)),
        (field("spring", stiffness=4, rest_length=0.5), (-6, 0, 0)),
        (field("spring", anchor=[2, -1, 0], stiffness=4, damping=2), (0, -4 - 6, 0)),
        (field("buoyancy", damping=0), (0, HALF_SUNK, 0)),
        (field("buoyancy", damping=0, surface=[0, 9, 0]), (0, 2 * HALF_SUNK, 0)),
        (field("buoyancy", surface=[0, -0.5, 0]), (0, 0, 0)),
        (field("expression", expression="position * k - velocity", k=3), (6, -3, -4)),
        (field("expression", expression="vec3(1, 0, 0)", gives="acceleration"), (2, 0, 0)),
        (field("expression", expression="-gravity * mass"), (0, 2 * 9.81, 0)),
        (field("drag", enabled=False), (0, 0, 0)),
    ],
)
def test_a_field_gives_its_formulas_force(write, node, force):
    matter = acted_on(rigged(write, {"it": node}), (2, 0, 0), velocity=(0, 3, 4))
    assert close(matter.force, force) and close(matter.gravity, EARTH)


def test_volumes_and_directions_move_and_turn_with_the_object(write):
    nodes = {
        "duct": field("box", center=[0, 0, 3], size=[4, 1, 1], rotation=[0, 90, 0]),
        "fan": field("wind", velocity=[0, 0, 2], linear=1, within=wire("duct")),
    }
    game = rigged(write, nodes, rig={"position": [10, 0, 0], "rotation": [0, 90, 0], "scale": 3})
    points = (11.1, 0, 0), (14.9, 0, 0.4), (10.9, 0, 0), (13, 0, 0.6), (10, 0, 3)
    assert close(acted_on(game, *points).force[:, 0], 2, 2, 0, 0, 0)


def test_a_soft_edge_fades_inwards_and_a_tag_picks(write):
    nodes = {"ball": field("sphere", radius=4, soft=2)}
    nodes["up"] = field("expression", expression="vec3(0, 8, 0)", within=wire("ball"), tag="leaf")
    points = (1, 0, 0), (0, 3, 0), (0, 0, 4), (0, 0, 0)
    matter = acted_on(rigged(write, nodes), *points, tags=[("leaf",)] * 3 + [("rock",)])
    assert close(matter.force[:, 1], 8, 4, 0, 0)


def test_gravity_is_replaced_before_any_graphs_buoyancy_reads_it(write):
    moon = {"moon": field("gravity", acceleration=[0, -2, 0])}
    moon["light"] = field("gravity", acceleration=[0, -1, 0], tag="light")
    physics(write, moon, "moon")
    scene = {"z": thing("last"), "last": {"type": "moon.graph.toml"}}
    game = rigged(write, {"water": field("buoyancy", damping=0)}, scene)
    matter = acted_on(game, (0, 0, 0), (0, 0, 0), tags=[(), ("light",)])
    assert close(matter.gravity[:, 1], -2, -1)
    assert close(matter.force[:, 1], 2 * HALF_SUNK / 9.81, HALF_SUNK / 9.81)


def test_fields_follow_time_and_shared_variables_and_end_with_their_object(write):
    nodes = {"flip": field("gravity", acceleration=[0, 1, 0], enabled={"expr": "flipped"})}
    nodes["now"] = {"type": "time.now"}
    nodes["grows"] = field("expression", expression="vec3(t, time, 0)", t=wire("now"))
    nodes["grows"]["enabled"] = {"expr": "not flipped"}
    game = rigged(write, nodes, variables={"flipped": {"type": "bool", "scope": "agent"}})
    fields = game.world._systems["fields"]
    game.advance(0.5)
    assert close(acted_on(game, (0, 0, 0)).force, (0.5, 0.5, 0)) and not fields.uniform_gravity()
    game.world.variables(game.world.find("rig")).values["flipped"] = True
    game.step()
    assert fields.uniform_gravity() == Vec3(0, 1, 0)
    saved = through_json(game.snapshot())
    game.destroy("rig")
    assert fields.uniform_gravity() == Vec3(*EARTH)
    game.restore(saved)
    assert fields.uniform_gravity() == Vec3(0, 1, 0)
    game.graphs[RIG].stop()
    game.step()
    assert fields.uniform_gravity() == Vec3(*EARTH)


def test_asking_for_gravity_between_ticks_changes_nothing_also_after_a_restore(write, tmp_path):
    nodes = {"dice": {"type": "random.number"}, "g": field("gravity", acceleration=wire("down"))}
    nodes["down"] = {"type": "math.expression", "expression": "vec3(0, -d, 0)", "d": wire("dice")}
    game, other = rigged(write, nodes), load_game(tmp_path)
    game.advance(0.1)
    other.restore(through_json(game.snapshot()))
    for _ in range(2):
        assert other.world._systems["fields"].gravity() == game.world._systems["fields"].gravity()
        assert other.snapshot() == game.snapshot()
        game.step()
        other.step()


def test_an_attractor_can_follow_another_object(write):
    nodes = {"at": field("point_of", object="lure")}
    nodes["pull"] = field("attractor", center=wire("at"), falloff=0, strength=1)
    rig = {"position": [5, 1, 0], "rotation": [20, 70, 0]}
    game = rigged(write, nodes, {"lure": thing(position=[0, 0, 7])}, rig)
    assert close(acted_on(game, (0, 0, 0)).force, (0, 0, 2))


@pytest.mark.filterwarnings("ignore:Uh oh")
def test_a_division_by_zero_in_a_formula_is_an_error_that_names_the_graph(write):
    game = rigged(write, {"bad": field("expression", expression="position * (1 / position.x)")})
    with pytest.raises(ZeroDivisionError) as raised:
        acted_on(game, (0, 1, 0))
    assert raised.value.__notes__ == ["rig.graph.toml: in node 'bad'"]
    game = rigged(write, {"bad": field("expression", expression="position / length(position)")})
    with pytest.raises(ValueError, match=r"rig.graph.toml: a field gives a value that isn't fin"):
        acted_on(game, (0, 0, 0))


MAGNET = """
from wirework.nodes import Body, Vec3, clamp, cross, node

@node("game.magnet")
def magnet(body: Body, flux: Vec3 = Vec3(0, 1, 0), charge: float = 1.0) -> Vec3:
    return cross(body.velocity, flux) * clamp(charge, -1.0, 1.0)

@node("game.odd")
def odd(body: Body) -> Vec3:
    return Vec3(*body.position.to_list())
"""


def everything(strength):
    nodes = {kind: field(kind) for kind in ("drag", "wind", "vortex", "spring", "buoyancy")}
    return nodes | {
        "ball": field("sphere", radius=2, soft=1),
        "crate": field("box", size=[3, 2, 4], rotation=[10, 20, 30], soft=0.3),
        "pull": field("attractor", strength=strength, falloff=1.5, within=wire("ball")),
        "own": {"type": "game.magnet", "charge": strength, "tag": "iron", "within": wire("crate")},
        "typed": field("expression", expression="position * sin(time + k) / mass", k=strength),
    }


def test_machine_code_agrees_with_python_and_survives_an_edit(write):
    write("nodes/own.py", MAGNET)
    random = np.random.default_rng(1)
    points, velocities = random.normal(size=(2, 300, 3))
    more = {"velocity": velocities, "tags": [("iron",), (), ()] * 100}
    game = rigged(write, everything(3.0), rig={"position": [0.2, 0.3, 0], "rotation": [5, 40, 0]})
    compiled = acted_on(game, *points, **more).force
    kernel = game.graphs[RIG]._fields.sources[1].kernel
    assert len(kernel.compiled.signatures) == 1
    with uncompiled():
        assert np.allclose(acted_on(game, *points, **more).force, compiled, rtol=1e-6, atol=1e-6)
    edited = rigged(write, everything(0.5))
    assert not np.allclose(acted_on(edited, *points[:9]).force, acted_on(game, *points[:9]).force)
    other = edited.graphs[RIG]._fields.sources[1].kernel
    assert other is not kernel and fingerprint(other.function) == fingerprint(kernel.function)


def test_a_field_that_numba_refuses_runs_in_python_with_a_warning(write):
    write("nodes/own.py", MAGNET)
    game = rigged(write, {"odd": {"type": "game.odd"}})
    with pytest.warns(RuntimeWarning, match="rig.graph.toml: numba can't compile"):
        assert close(acted_on(game, *[(1, 2, 3)] * 100).force, (1, 2, 3))


def test_inputs_are_set_for_each_object_and_volumes_have_outlines(write):
    nodes = {"ball": field("sphere", radius=wire("inputs.reach"))}
    nodes["up"] = field("expression", expression="vec3(0, reach, 0)", within=wire("ball"))
    physics(write, nodes, inputs={"reach": {"type": "float"}})
    scene = {"a": thing("x"), "b": thing("y", position=[9, 0, 0])}
    scene |= {name: {"type": "rig.graph.toml", "reach": r} for name, r in (("x", 1), ("y", 2))}
    write("main.scene.toml", toml("scene", nodes=scene))
    game = load_game(write("wirework.toml", 'scene = "main.scene.toml"').parent)
    game.step()
    assert close(acted_on(game, (0, 0, 0), (1.5, 0, 0), (7.5, 0, 0)).force[:, 1], 1, 0, 2)
    points = game.world._systems["probes"].outlines()["fields"].reshape(-1, 3)
    gaps = np.linalg.norm(np.where(points[:, :1] > 5, (points - (9, 0, 0)) / 2, points), axis=1)
    assert len(points) and np.allclose(gaps, 1, atol=1e-5)
