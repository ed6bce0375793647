"""Every library node gives the same in a compiled graph as when Python calls it."""

import importlib
import json
import re

import pytest

from wirework.compiler import load
from wirework.nodes import Color, CurveKey, GradientStop, Quat, Vec2, Vec3
from wirework.nodes.node_types import declaration_of, node_type_of
from wirework.nodes.port_types import FLOAT, STR, VEC3, Choice, Generic, ListOf, Maybe, core
from wirework.runtime import Clock, Context

MODULES = ["math", "vector", "rotation", "color", "logic", "curve", "noise", "random", "list"]
MODULES += ["text", "time"]
TYPES = [
    node_type_of(value)
    for module in MODULES
    for value in vars(importlib.import_module(f"wirework.nodes.library.{module}")).values()
    if declaration_of(value)
]
SAMPLES = {
    "bool": lambda n: n % 3 != 1,
    "int": lambda n: (2, 1, 3)[n % 3],
    "float": lambda n: (0.3, 0.9, 0.02, 0.55, 0.7)[n % 5],
    "str": lambda n: ("#f80", "#00FF00", "#123")[n % 3],
    "vec2": lambda n: Vec2(n + 0.5, -1.25),
    "vec3": lambda n: Vec3(1.5, n - 2.25, 0.3 * n * n + 1),
    "color": lambda n: Color(0.2, 0.1 * n + 0.1, 0.9, 0.5),
    "quat": lambda n: (Quat(0.8, 0, 0.6, 0), Quat(0.5, -0.5, 0.5, 0.5))[n % 2],
    "CurveKey": lambda n: CurveKey(0.2 * n, n * n),
    "GradientStop": lambda n: GradientStop(0.2 * n, Color(n)),
}


def concrete(port_type, choice):
    if isinstance(port_type, ListOf | Maybe):
        return type(port_type)(concrete(port_type.item, choice))
    return choice if isinstance(port_type, Generic) else port_type


def sample(port_type, n):
    if isinstance(port_type, ListOf):
        return [sample(port_type.item, n + index) for index in range(4)]
    if isinstance(port_type, Maybe):
        return sample(port_type.item, n) if n % 2 else None
    return SAMPLES[str(port_type)](n)


def choices(node_type):
    """The types to try for its generic ports."""
    for port in node_type.inputs.values():
        if isinstance(generic := core(port.type), Generic):
            return generic.options or (FLOAT, STR, VEC3)
    return (None,)


def flat(value):
    if isinstance(value, list | Vec2 | Vec3 | Color | Quat):
        return [part for item in value for part in flat(item)]
    return [value]


def assert_same(found, result):
    expected = flat(list(result) if isinstance(result, tuple) else result)
    assert flat(found) == [
        pytest.approx(each, rel=1e-5, abs=1e-5) if isinstance(each, float) else each
        for each in expected
    ]


def steps(write, node_type, wired, typed):
    """For each of a few ticks: the graph's outputs, and how to ask the node itself."""
    lines = ['format = 1\nkind = "function"\n[inputs]']
    lines += [f'in_{name} = {{ type = "{each}" }}' for name, each in wired.items()]
    lines += [f'[nodes.it]\ntype = "{node_type.name}"']
    lines += [f'{name} = {{ from = "inputs.in_{name}" }}' for name in wired]
    lines += [f"{name} = {json.dumps(value)}" for name, value in typed.items()]
    lines += [
        "[outputs]",
        *(f'out_{name} = {{ from = "it.{name}" }}' for name in node_type.outputs),
    ]
    compiled = load(write("one.graph.toml", "\n".join(lines)))

    graph, clock = compiled(), Clock()
    direct = node_type.definition() if node_type.has_state else node_type.definition
    supplied = {"context": Context(clock=clock).at("it")} if node_type.needs else {}
    for clock.tick in range(4):
        values = {
            name: sample(each, index + clock.tick)
            for index, (name, each) in enumerate(wired.items())
        }
        found = graph(**{f"in_{name}": value for name, value in values.items()})
        yield list(found), direct, {**supplied, **values, **typed}
        if node_type.has_state or node_type.needs:
            saved, graph = json.dumps(graph.snapshot()), compiled()
            graph.restore(json.loads(saved))


@pytest.mark.parametrize("node_type", TYPES, ids=lambda each: each.name)
def test_wired_on_every_port_and_saved_between_steps(write, node_type):
    enums = {n: p.type.values for n, p in node_type.inputs.items() if isinstance(p.type, Choice)}
    ports = {n: p for n, p in node_type.inputs.items() if n not in enums and not p.setting}
    for number, choice in enumerate(choices(node_type)):
        wired = {name: concrete(port.type, choice) for name, port in ports.items()}
        typed = {name: values[-1 - number] for name, values in enums.items()}
        for found, direct, arguments in steps(write, node_type, wired, typed):
            assert_same(found, direct(**arguments))


@pytest.mark.parametrize("node_type", TYPES, ids=lambda each: each.name)
def test_freshly_placed_it_needs_at_most_its_lists(write, node_type):
    required = {name: port.type for name, port in node_type.inputs.items() if port.required}
    assert all(isinstance(each, ListOf) for each in required.values())
    wired = {name: concrete(each, FLOAT) for name, each in required.items()}
    # Only the compiler widens the 0 that a port for either size of vector starts with.
    zeros = {
        name: Vec2(0)
        for name, port in node_type.inputs.items()
        if isinstance(port.type, Generic) and port.type.name == "Vector"
    }
    for found, direct, arguments in steps(write, node_type, wired, {}):
        assert_same(found, direct(**arguments, **zeros))


@pytest.mark.parametrize("node_type", TYPES, ids=lambda each: each.name)
def test_it_has_a_plain_name_and_one_line_of_help(node_type):
    topic, name = node_type.name.split(".")
    assert topic in (*MODULES, "steer")
    assert name.replace("_", "") == node_type.definition.__name__.replace("_", "").lower()
    assert re.fullmatch(r".+\.", node_type.doc)


def test_a_template_is_filled_from_wires_and_literals(write):
    graph = """
        format = 1
        kind = "function"
        inputs.gold = { type = "int" }
        outputs.line = { from = "line" }

        [nodes.line]
        type = "text.format"
        template = "{class} has {gold:,} at {at}, {share:.0%}"
        class = "Thief"
        gold = { from = "inputs.gold" }
        at = [1, 2, 3]
        share = 0.5
    """
    assert load(write("say.graph.toml", graph))()(gold=1200).line == (
        "Thief has 1,200 at (1, 2, 3), 50%"
    )
