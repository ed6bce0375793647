"""Particle graphs that run alone, against formulas."""

import math
import re
import threading

import numpy as np
import pytest

from support.graphs import code_of, faults, ruff, wire
from support.particle_graphs import alone, emitting, part, particles, torch
from support.physics_graphs import field
from wirework.compiler import load
from wirework.compiler.places import STOCK
from wirework.nodes import Color, CurveKey, GradientStop
from wirework.nodes.library.color import gradient
from wirework.nodes.library.curve import keyed
from wirework.runtime.crowds import uncompiled
from wirework.runtime.particles import compiling
from wirework.runtime.particles.kernels import chance

DT = 1 / 60


def test_a_rate_spaces_particles_evenly_however_they_fall_among_ticks(write):
    graph = alone(write, emitting(rate=100, speed=2, life=0.5), 1.0)
    found = graph.living("a")
    assert found.ages[:50] == pytest.approx(np.arange(50)[::-1] / 100, abs=1e-5)
    assert found.positions[:, 1] == pytest.approx(2 * found.ages, abs=1e-5)


def test_bursts_keep_to_their_delay_interval_and_duration(write):
    graph = alone(write, emitting(burst=3, delay=0.1, every=0.2, duration=0.5, life=9), 1.0)
    births = sorted({round(60 - age * 60) for age in graph.living("a").ages})
    assert births == [7, 19, 31]
    assert len(graph.living("a").ages) == 9


def test_shapes_are_filled_evenly_and_a_cone_keeps_to_its_angle(write):
    nodes = emitting(burst=400, speed=1, spread=30, direction=[1, 0, 0])
    nodes["ball"] = part("emitter", burst=400, shape="sphere", radius=2, center=[5, 0, 0])
    nodes["ring"] = part("emitter", burst=50, shape="disc", radius=2, hollow=1, outward=3)
    nodes["box"] = part("emitter", burst=400, shape="box", size=[2, 4, 6])
    graph = alone(write, nodes, DT)
    ahead = graph.living("a").velocities[:, 0]
    assert (ahead.min(), ahead.mean()) == pytest.approx((0.866, 0.933), abs=0.006)
    radii = np.linalg.norm(graph.living("ball").positions - [5, 0, 0], axis=1)
    assert radii.max() <= 2 and np.median(radii) == pytest.approx(2 * 0.5 ** (1 / 3), abs=0.06)
    ring = graph.living("ring")
    assert np.hypot(ring.positions[:, 0], ring.positions[:, 2]) == pytest.approx(2)
    assert ring.velocities == pytest.approx(ring.positions * 1.5, abs=1e-5)
    assert np.ptp(graph.living("box").positions, axis=0) == pytest.approx([2, 4, 6], rel=0.03)


def test_fields_reach_particles_by_tag_volume_and_attribute(write):
    nodes = {
        name: part("emitter", burst=1, life=9, **more)
        for name, more in {
            "falling": {"gravity": 0.5},
            "lunar": {"gravity": 1, "tags": ["moon"]},
            "sinking": {"gravity": 1, "mass": 2},
            "stiff": {"speed": 100},
            "inside": {"center": [50, 0, 0]},
            "late": {},
        }.items()
    }
    nodes["moon"] = field("gravity", acceleration=[0, -1, 0], tag="moon")
    nodes["oil"] = field("drag", linear=40, tag="sinking")
    nodes["tar"] = field("drag", linear=1e4, quadratic=100, tag="stiff")
    nodes["zone"] = field("sphere", center=[50, 0, 0], radius=5)
    nodes["fan"] = field("expression", expression="vec3(0, 0, 2)", within=wire("zone"))
    nodes["kick"] = field(
        "expression", expression="vec3(k, 0, 0)", k=4, tag="late", enabled={"expr": "age > 0.49"}
    )
    graph = alone(write, nodes, 1 + DT)
    velocities = [graph.living(name).velocities[0] for name in list(nodes)[:6]]
    terminal = 2 * 9.81 / 40 * (1 + 40 / 2 * DT)  # the tick's own gravity has yet to be slowed
    expected = [0, -4.905, 0], [0, -1, 0], [0, -terminal, 0], [0, 0, 0], [0, 0, 2], [2, 0, 0]
    assert np.array(velocities) == pytest.approx(np.array(expected), abs=1e-3)


def test_a_plane_bounces_and_fires_sub_emitters_at_each_moment(write):
    nodes = {
        "a": part("emitter", burst=1, center=[0, 0.95, 0], direction=[0, -1, 0], speed=6, life=0.5),
        "floor": part("plane", "a", bounce=0.5),
        "flash": part("sub_emitter", "a", at="birth", life=9),
        "splash": part("sub_emitter", "floor", at="collision", count=2, life=9),
        "ash": part("sub_emitter", "a", at="death", count=3, life=9, inherit=1),
        "wake": part("sub_emitter", "a", at="trail", rate=20, life=9),
    }
    graph = alone(write, nodes, 31 * DT)
    assert not len(graph.living("a").ages)
    assert graph.living("flash").positions == pytest.approx(np.array([[0, 0.95, 0]]))
    assert graph.living("splash").positions == pytest.approx(np.zeros((2, 3)), abs=1e-6)
    assert graph.living("ash").positions == pytest.approx(np.array([[0, 1, 0]] * 3), abs=1e-5)
    assert graph.living("ash").velocities[:, 1] == pytest.approx(3)
    heights = [0.65, 0.35, 0.05, 0.1, 0.25, 0.4, 0.55, 0.7, 0.85]
    assert graph.living("wake").positions[:, 1] == pytest.approx(heights, abs=1e-4)


def test_particles_end_where_a_rule_says(write):
    nodes = emitting(rate=60, speed=1, life=9)
    nodes["far"] = part("remove", "a", when={"expr": "position.y > 0.49"})
    nodes["b"] = part("emitter", rate=60, speed=1, life=9)
    nodes["roof"] = part("plane", "b", point=[0, 0.26, 0], normal=[0, -1, 0], dies=True)
    graph = alone(write, nodes, 1)
    assert [len(graph.living(name).ages) for name in "ab"] == [31, 16]


def test_curves_and_gradients_agree_with_their_nodes(write):
    keys = [(0.7, 3, "linear"), (0.1, 1, "smooth"), (0.4, 2, "step"), (0.9, 0, "linear")]
    stops = [(0.2, [1, 0, 0, 1]), (0.5, [0, 1, 0, 0.5]), (0.5, [0, 0, 1, 1]), (0.8, [0, 0, 0, 0])]
    look = {"size": wire("twice"), "angle": wire("turn"), "spin": 90}
    look["color_over_life"] = [{"at": at, "color": color} for at, color in stops]
    nodes = emitting(look, rate=37)
    nodes["me"], nodes["turn"] = part("attributes"), part("random", low=10, high=20)
    written = [dict(zip(("at", "value", "interpolation"), key, strict=True)) for key in keys]
    nodes["grow"] = {"type": "curve.keyed", "at": wire("me.progress"), "keys": written}
    nodes["twice"] = {"type": "math.multiply", "a": wire("grow"), "b": 2}
    graph = alone(write, nodes, 1)
    ages, shown = graph.living("a").ages.tolist(), graph.shown("look")
    curve, ramp = [CurveKey(*e) for e in keys], [GradientStop(a, Color(c)) for a, c in stops]
    assert shown.sizes == pytest.approx([2 * keyed(age, curve) for age in ages], abs=1e-5)
    assert shown.colors == pytest.approx(np.array([gradient(e, ramp) for e in ages]), abs=1e-5)
    turns = shown.angles - 90 * np.array(ages)
    assert 10 <= turns.min() < 12 and 18 < turns.max() <= 20


def test_a_particles_numbers_are_even_and_unrelated():
    draws = np.array([[chance(seed, salt) for seed in range(1000)] for salt in range(-1, 8)])
    assert np.abs(draws.mean(axis=1) - 0.5).max() < 0.04
    assert np.abs(np.corrcoef([*draws[:, 1:], draws[0, :-1]]) - np.eye(10)).max() < 0.13


def test_only_the_attributes_in_use_are_kept(write):
    nodes = emitting(rate=1) | {"b": part("emitter", speed=1, life_spread=0.5)}
    nodes["c"] = part("sprites", "b", size={"expr": "random"})
    emitters = type(alone(write, nodes)).EMITTERS
    assert emitters["a"].attributes == ["positions", "ages"]
    assert emitters["b"].attributes == ["positions", "velocities", "ages", "lives", "seeds"]


def test_editing_numbers_and_curves_changes_no_kernel(write):
    def kernels(n):
        keys = [{"at": at, "value": n} for at in range(n)]
        look = {"size": wire("wide"), "size_over_life": keys, "color": [n, 0, 0, 1]}
        nodes = emitting(look, rate=n, speed=n, life=n, gravity=n, shape="disc", radius=n)
        nodes["wide"] = {"type": "math.multiply", "a": {"expr": "age"}, "b": n}
        nodes["air"], nodes["floor"] = field("drag", linear=n), part("plane", "a", bounce=1 / n)
        code = code_of(particles(write, nodes))
        return code[code.index("@kernel") : code.index("class Fire")]

    assert kernels(2) == kernels(3)
    assert kernels(2).count("@kernel") == 3


def test_machine_code_gives_the_same_bits_as_python(write):
    nodes = {"a": part("emitter", burst=501, gravity=1, life=9), "air": field("drag", quadratic=1)}
    nodes["floor"] = part("plane", "a", normal=[0.3, 1, 0])
    graph = load(particles(write, nodes))
    with uncompiled():
        (plain := graph()).advance(4 * DT)
        expected = plain.living("a")
    (fast := graph()).advance(4 * DT)
    assert graph.EMITTERS["a"].step.__globals__["move_a"].compiled.signatures
    assert expected.positions.any() and all(map(np.array_equal, fast.living("a"), expected))


def test_a_live_game_goes_on_while_its_kernels_are_compiled(write, monkeypatch):
    may_end = threading.Event()

    def compile_slowly(machine, kernel, arguments, source):
        assert may_end.wait(30)
        machine._entries[tuple(map(type, arguments))] = kernel.function

    monkeypatch.setattr(compiling.Machine, "compile", compile_slowly)
    monkeypatch.setattr(compiling, "_BY_FINGERPRINT", {})
    game = torch(write, emitting(burst=600, life=9))
    game.threaded = True

    def drawn(seconds):
        game.advance(seconds)
        return sum(len(rows) for each in game.view().fixtures for _, rows in each.data.sprites)

    try:
        assert drawn(2 * DT) == 600 and compiling.is_busy()  # Python can keep up with so few
        assert drawn(20 * DT) == 0
    finally:
        may_end.set()
        compiling.give_way(30)
    assert drawn(0) == 600
    compiling.give_way(30)


def test_noise_is_compiled_to_the_same_numbers(write):
    nodes = emitting({"size": wire("grain")}, burst=501, shape="box", size=[9, 9, 9])
    nodes["grain"] = {"type": "noise.perlin", "position": {"expr": "position"}, "seed": -3}
    with uncompiled():
        graph = alone(write, nodes, DT)
        expected = graph.shown("look").sizes
    assert expected.std() > 0.1 and np.array_equal(graph.shown("look").sizes, expected)
    assert graph.LOOKS["look"].show.__globals__["show_look"].compiled.signatures


def test_stock_graphs_are_clean_and_need_no_machine_code(tmp_path):
    for path in sorted((STOCK / "particles").glob("*.graph.toml")):
        assert not faults(path)
        (tmp_path / f"{path.name.partition('.')[0]}.py").write_text(code_of(path), "utf-8")
    assert ruff("check", "--select", "E,F,I,B", tmp_path) + ruff("format", "--diff", tmp_path) == ""
    sparks = load(STOCK / "particles/sparks.graph.toml")(count=20)
    sparks.advance(0.1)
    assert len(sparks.shown("streaks").sizes) == 20
    assert "compiled" not in vars(sparks.EMITTERS["sparks"].step.__globals__["move_sparks"])


def test_an_authors_names_may_be_those_that_kernels_use(write):
    nodes = {"step": part("emitter", burst=1, speed={"expr": "row"}, life=9)}
    nodes["position"] = {"type": "math.expression", "expression": "age * row"}
    nodes["ages"] = part("sprites", "step", size=wire("position"))
    graph = alone(write, nodes, 0.5 + DT, inputs={"row": {"default": 4.0}})
    assert graph.shown("ages").sizes == pytest.approx([2])


def test_an_error_in_a_kernel_names_its_node(write):
    graph = alone(write, emitting({"size": {"expr": "1 / age"}}, burst=1), DT)
    with pytest.raises(ZeroDivisionError) as caught:
        graph.shown("look")
    assert "node 'look'" in " ".join(caught.value.__notes__)
    with pytest.raises(LookupError, match="Did you mean 'look'"):
        graph.shown("lock")


@pytest.mark.parametrize(
    ("nodes", "fault"),
    [
        (emitting(rate={"expr": "age"}), "'a': port 'rate': it is the same for all"),
        (emitting(speed={"expr": "progress"}), "no `progress` before it is born"),
        (emitting(life={"expr": "time"}), "it can't change with time"),
        (emitting(life=math.pi * 100), "port 'life'.*60"),
        (emitting({"size_over_life": []}), "'size_over_life': it needs at least one"),
        (emitting(space="local", wind=1), "keeps its particles in local space"),
        (emitting() | {"f": field("drag", tag="look2")}, "warning: no emitter has the tag"),
        ({"a": part("emitter")}, "warning: nothing draws"),
        (emitting() | {"r": {"type": "random.number"}}, "Use particles.random"),
        (emitting() | {"t": {"type": "time.oscillator"}}, "no memory or world"),
        (emitting() | {"p": part("plane", "a", normal=[0, 0, 0])}, "must point somewhere"),
    ],
)
def test_mistakes_are_explained(write, nodes, fault):
    (found,) = faults(particles(write, nodes))
    assert re.search(fault, found), found


def test_the_manuals_example_runs(write, tmp_path, monkeypatch):
    page = (STOCK.parents[1] / "docs/particles.md").read_text("utf-8")
    graph, program = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert not faults(write("embers.graph.toml", graph))
    monkeypatch.chdir(tmp_path)
    exec(program, {})  # noqa: S102
