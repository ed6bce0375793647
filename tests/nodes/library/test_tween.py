import math

import pytest

from support.games import alone, near, to
from support.graphs import through_json, toml, wire
from wirework.compiler import load
from wirework.runtime import Vec3
from wirework.runtime.maths import from_euler


def posed(write, kind, **ports):
    graph = alone(write, kind, **ports)
    thing = graph.context.object
    graph.send("stop")
    thing.position, thing.rotation, thing.scale = (1, 2, 3), from_euler(Vec3(0, 170, 0)), (2, 2, 2)
    graph.send("go")
    return graph, thing


@pytest.mark.parametrize(
    ("part", "relative", "quarter", "end"),
    [
        ("position", False, (0.775, 1.675, 4.25), (0.1, 0.7, 8)),
        ("position", True, (1.025, 2.175, 5), (1.1, 2.7, 11)),
        ("scale", False, (1.525, 1.675, 3.5), (0.1, 0.7, 8)),
        ("scale", True, (1.55, 1.85, 5.5), (0.2, 1.4, 16)),
    ],
)
def test_an_object_eases_from_where_it_is_to_exactly_its_end(write, part, relative, quarter, end):
    ports = {"end": [0.1, 0.7, 8], "seconds": 2, "shape": "quadratic", "ends": "in"}
    graph, thing = posed(write, f"tween.{part}", relative=relative, **ports)
    graph.advance(1)
    assert tuple(getattr(thing, part)) == near(*quarter)
    graph.advance(59 / 60)
    assert graph.states == ["busy"]
    graph.advance(1 / 60)
    assert getattr(thing, part) == Vec3(end) and graph.states == ["done"]


@pytest.mark.parametrize(
    ("ports", "half", "whole"),
    [({"end": [0, -150, 0]}, 190, 210), ({"end": [0, 400, 0], "relative": True}, 370, 570)],
)
def test_a_rotation_goes_the_short_way_or_all_the_way_round(write, ports, half, whole):
    graph, thing = posed(write, "tween.rotation", **ports)
    for degrees in (half, whole):
        graph.advance(0.5)
        angle = math.radians(degrees)
        assert tuple(thing.rotation * Vec3(0, 0, 1)) == near(math.sin(angle), 0, math.cos(angle))
    assert graph.states == ["done"]


def test_a_tween_of_no_time_ends_in_the_next_tick(write):
    graph, thing = posed(write, "tween.position", seconds=0, shape="elastic")
    graph.advance(1 / 60)
    assert thing.position == Vec3(0) and graph.states == ["done"]


@pytest.mark.parametrize(
    ("kind", "start", "end", "half"),
    [
        ("float", 0.1, 0.7, [0.4]),
        ("vec2", [0, 2], [0.7, 4], [0.35, 3]),
        ("color", "#000000", "#ff0000", [0.5, 0, 0, 1]),
    ],
)
def test_a_value_of_any_blendable_type_is_eased_and_saved(write, kind, start, end, half):
    nodes = {
        "s": {"type": "chart.state", "entry": to("fade"), "tick": to("show")},
        "fade": {"type": "tween.value", "start": start, "end": wire("inputs.end"), "shape": "sine"},
        "show": {"type": "variable.set", "variable": "shown", "value": wire("fade.value")},
    }
    sections = {"inputs": {"end": {"type": kind, "default": end}}, "variables": {}}
    sections["variables"]["shown"] = {"type": kind}
    first = load(write("fade.graph.toml", toml("statechart", nodes=nodes, **sections)))()
    first.advance(0.5)
    second = type(first)()
    second.restore(through_json(first.snapshot()))
    value = second._fade.value
    assert tuple([value] if kind == "float" else value) == near(*half)
    second.advance(1)
    assert second.shown == second.end and second.running == []
